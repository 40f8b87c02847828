#include "qp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vectors.h"

/* With the Hessian H and the active limits' normals N, the vectors of `basis` are the columns of a
 * J for which J J' is the inverse of H, and J' N is `triangle` above zeros. So the vectors past the
 * first `count` span the moves that keep those limits. */
typedef struct active_set {
    const quadratic_program *program;
    int n, count;
    double *basis, *triangle; /* column after column */
    double *multipliers;
    double *normal, *dual_step, *step; /* of the limit that is being added; its normal times J */
    int *limits;
    int *sides; /* of each limit: 1 if its lower side is active, -1 its upper, or else 0 */
} active_set;

static double *column(double *matrix, const active_set *set, int index)
{
    return matrix + (size_t)index * (size_t)set->n;
}

static double limited_value(const quadratic_program *program, int limit, const double *x)
{
    const int n = program->n;
    return limit < n ? x[limit] : dot(program->rows + (size_t)(limit - n) * (size_t)n, x, n);
}

/* By conjugating the unit vectors, which inverts Cholesky's factor. */
static bool open_basis(const active_set *set)
{
    const int n = set->n;
    for (int j = 0; j < n; j++) {
        const double *hessian = set->program->hessian + (size_t)j * (size_t)n;
        double *own = column(set->basis, set, j);
        double pivot = hessian[j];
        own[j] = 1;
        for (int k = 0; k < j; k++) {
            const double *earlier = column(set->basis, set, k);
            const double overlap = dot(earlier, hessian, k + 1);
            if (overlap != 0)
                add_multiple(own, -overlap, earlier, k + 1);
            pivot -= overlap * overlap;
        }
        if (!(pivot > 1e-15 * hessian[j]))
            return false;
        scale(own, 1 / sqrt(pivot), j + 1);
    }
    return true;
}

/* Givens's rotation of vectors i and i + 1 of the basis that moves pair[1] into pair[0]. It also
 * turns the same two rows of `columns` more columns that follow that pair's. */
static void rotate(const active_set *set, int i, double *pair, int columns)
{
    if (pair[1] == 0)
        return;
    const double length = hypot(pair[0], pair[1]);
    const double cosine = pair[0] / length;
    const double sine = pair[1] / length;
    for (int k = 0; k <= columns; k++, pair += set->n) {
        const double first = pair[0];
        pair[0] = cosine * first + sine * pair[1];
        pair[1] = cosine * pair[1] - sine * first;
    }
    double *restrict a = column(set->basis, set, i);
    double *restrict b = column(set->basis, set, i + 1);
#pragma omp simd
    for (int k = 0; k < set->n; k++) {
        const double first = a[k];
        a[k] = cosine * first + sine * b[k];
        b[k] = cosine * b[k] - sine * first;
    }
}

static void activate(active_set *set, int limit, int side, double multiplier)
{
    for (int i = set->n - 2; i >= set->count; i--)
        rotate(set, i, set->normal + i, 0);
    memcpy(column(set->triangle, set, set->count), set->normal, (set->count + 1U) * sizeof(double));
    set->multipliers[set->count] = multiplier;
    set->limits[set->count++] = limit;
    set->sides[limit] = side;
}

static void deactivate(active_set *set, int place)
{
    set->sides[set->limits[place]] = 0;
    set->count--;
    for (int i = place; i < set->count; i++) {
        memcpy(column(set->triangle, set, i), column(set->triangle, set, i + 1),
               (i + 2U) * sizeof(double));
        set->multipliers[i] = set->multipliers[i + 1];
        set->limits[i] = set->limits[i + 1];
    }
    for (int i = place; i < set->count; i++)
        rotate(set, i, column(set->triangle, set, i) + i, set->count - 1 - i);
}

/* How x and the multipliers change with the new limit's multiplier. Returns how that limit's own
 * value does: 0 if the active ones already fix it. */
static double find_steps(const active_set *set, int limit, int side)
{
    const int n = set->n;
    memset(set->step, 0, (size_t)n * sizeof(double));
    for (int j = 0; j < n; j++) {
        const double *vector = column(set->basis, set, j);
        set->normal[j] = side * limited_value(set->program, limit, vector);
        if (j >= set->count && set->normal[j] != 0)
            add_multiple(set->step, set->normal[j], vector, n);
    }
    memcpy(set->dual_step, set->normal, (size_t)set->count * sizeof(double));
    for (int j = set->count - 1; j >= 0; j--) {
        const double *entries = column(set->triangle, set, j);
        set->dual_step[j] /= entries[j];
        add_multiple(set->dual_step, -set->dual_step[j], entries, j);
    }
    const double rate = dot(set->normal + set->count, set->normal + set->count, n - set->count);
    return rate > 1e-28 * dot(set->normal, set->normal, n) ? rate : 0;
}

/* Moves x onto a limit that it misses, and drops those whose multipliers reach 0 on the way. */
static bool enforce(active_set *set, int limit, double *x)
{
    const quadratic_program *program = set->program;
    const bool is_below = limited_value(program, limit, x) < program->lower[limit];
    const int side = is_below ? 1 : -1;
    const double goal = is_below ? program->lower[limit] : program->upper[limit];
    for (double multiplier = 0;;) {
        const double rate = find_steps(set, limit, side);
        double length =
            rate > 0 ? side * (goal - limited_value(program, limit, x)) / rate : INFINITY;
        int blocking = -1;
        for (int j = 0; j < set->count; j++)
            if (set->dual_step[j] > 0 && set->multipliers[j] / set->dual_step[j] < length) {
                length = set->multipliers[j] / set->dual_step[j];
                blocking = j;
            }
        if (!(length < INFINITY))
            return false;
        if (rate > 0)
            add_multiple(x, length, set->step, set->n);
        add_multiple(set->multipliers, -length, set->dual_step, set->count);
        multiplier += length;
        if (blocking < 0) {
            activate(set, limit, side, multiplier);
            return true;
        }
        deactivate(set, blocking);
    }
}

/* Or -1, if none is missed by more than rounding. */
static int most_missed(const active_set *set, const double *x)
{
    const quadratic_program *program = set->program;
    double worst = 1e-14 * sqrt(dot(x, x, set->n));
    int found = -1;
    for (int limit = 0; limit < set->n + program->row_count; limit++) {
        if (set->sides[limit] != 0)
            continue;
        const double value = limited_value(program, limit, x);
        const double miss = fmax(program->lower[limit] - value, value - program->upper[limit]);
        if (miss > worst) {
            worst = miss;
            found = limit;
        }
    }
    return found;
}

/* The way began at the unconstrained minimum. If that is far off, its rounding errors leave x
 * beside the active limits. */
static void refine(const active_set *set, double *x)
{
    const quadratic_program *program = set->program;
    double *weights = set->dual_step;
    for (int j = 0; j < set->count; j++) {
        const int limit = set->limits[j];
        const double goal = set->sides[limit] > 0 ? program->lower[limit] : program->upper[limit];
        const double miss = set->sides[limit] * (goal - limited_value(program, limit, x));
        const double *entries = column(set->triangle, set, j);
        weights[j] = (miss - dot(entries, weights, j)) / entries[j];
    }
    for (int j = 0; j < set->count; j++)
        add_multiple(x, weights[j], column(set->basis, set, j), set->n);
}

static bool solve(active_set *set, double *x)
{
    const int n = set->n;
    if (!open_basis(set))
        return false;
    memset(x, 0, (size_t)n * sizeof *x);
    for (int j = 0; j < n; j++) {
        const double *vector = column(set->basis, set, j);
        add_multiple(x, -dot(vector, set->program->gradient, j + 1), vector, j + 1);
    }
    /* Rounding can make it cycle. */
    for (int turns = 10 * (n + set->program->row_count); turns > 0; turns--) {
        const int limit = most_missed(set, x);
        if (limit < 0) {
            refine(set, x);
            return true;
        }
        if (!enforce(set, limit, x))
            return false;
    }
    return false;
}

bool solve_qp(const quadratic_program *program, double *x)
{
    const size_t n = (size_t)program->n;
    double *numbers = calloc(2 * n * n + 4 * n, sizeof *numbers);
    active_set set = {.program = program,
                      .n = program->n,
                      .limits = calloc(n, sizeof(int)),
                      .sides = calloc(n + (size_t)program->row_count, sizeof(int))};
    bool is_solved = false;
    if (numbers && set.limits && set.sides) {
        double *next = numbers;
        set.basis = take(&next, n * n);
        set.triangle = take(&next, n * n);
        set.multipliers = take(&next, n);
        set.normal = take(&next, n);
        set.dual_step = take(&next, n);
        set.step = take(&next, n);
        is_solved = solve(&set, x);
    }
    free(set.sides);
    free(set.limits);
    free(numbers);
    return is_solved;
}
