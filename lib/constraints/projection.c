#include "projection.h"

#include <stdlib.h>
#include <string.h>

#define THRONG_CHOLESKY_ORDER MOST_PROJECTED
#include <throng/kernel/cholesky.h>

struct projector {
    const variable_space *space;
    int count;
    double *slopes;  /* a row for each equality */
    double *metric;  /* the square of each variable's scale, or 0 once it cannot move */
    double *earlier; /* the point before a step */
    double values[MOST_PROJECTED], first_values[MOST_PROJECTED], multipliers[MOST_PROJECTED];
    double products[MOST_PROJECTED * MOST_PROJECTED]; /* of the rows, in that metric */
    throng_cholesky factor;
    double arrays[];
};

projector *create_projector(const variable_space *space, int most)
{
    const size_t dim = (size_t)space->dim;
    projector *own = malloc(sizeof *own + ((size_t)most + 2) * dim * sizeof(double));
    if (!own)
        return NULL;
    own->space = space;
    own->metric = own->arrays;
    own->earlier = own->metric + dim;
    own->slopes = own->earlier + dim;
    return own;
}

static double range_of(const variable_space *space, int d)
{
    const double range = variable_range(space, d);
    return range < 1e100 ? range : 1e100;
}

/* A range that dwarfs the point would leave the other variables no part in the steps. */
static void set_metric(const projector *own, const double *x)
{
    const variable_space *space = own->space;
    for (int d = 0; d < space->dim; d++) {
        const unsigned flags = flags_of(space, d);
        const double most = flags & THRONG_INTEGER     ? 0
                            : flags & THRONG_LOG_SCALE ? x[d]
                                                       : 1e3 * (1 + fabs(x[d]));
        const double range = range_of(space, d);
        own->metric[d] = range < most ? range * range : most * most;
    }
}

/* A variable at a time, since most are in few of the equalities. */
static void multiply_rows(projector *own)
{
    const int count = own->count;
    const size_t dim = (size_t)own->space->dim;
    memset(own->products, 0, (size_t)count * (size_t)count * sizeof *own->products);
    for (size_t d = 0; d < dim; d++) {
        int rows[MOST_PROJECTED];
        int found = 0;
        for (int j = 0; own->metric[d] > 0 && j < count; j++)
            if (own->slopes[j * dim + d] != 0)
                rows[found++] = j;
        for (int a = 0; a < found; a++) {
            const double weighted = own->metric[d] * own->slopes[rows[a] * dim + d];
            for (int b = 0; b < found; b++)
                own->products[rows[a] * count + rows[b]] +=
                    weighted * own->slopes[rows[b] * dim + d];
        }
    }
}

/* Takes the shortest step that meets the linearised equalities. A variable that it would take past
 * a bound stops just short, where a logarithm still has a value, and stays there from then on.
 * Returns whether there was one. */
static bool step_within_bounds(projector *own, double *x)
{
    const variable_space *space = own->space;
    const size_t dim = (size_t)space->dim;
    multiply_rows(own);
    throng_factorise(own->count, own->products, 1e-13, &own->factor);
    memcpy(own->multipliers, own->values, (size_t)own->count * sizeof *own->values);
    throng_solve(own->count, &own->factor, own->multipliers);
    bool is_held = false;
    for (size_t d = 0; d < dim; d++) {
        if (own->metric[d] == 0)
            continue;
        double pull = 0;
        for (int j = 0; j < own->count; j++)
            pull += own->multipliers[j] * own->slopes[j * dim + d];
        const double wanted = isfinite(pull) ? x[d] - own->metric[d] * pull : x[d];
        const double held = wanted < space->lower[d]   ? space->lower[d]
                            : wanted > space->upper[d] ? space->upper[d]
                                                       : wanted;
        const double reached = held == wanted ? wanted : held + 1e-9 * (x[d] - held);
        for (int j = 0; j < own->count; j++)
            own->values[j] += own->slopes[j * dim + d] * (reached - x[d]);
        x[d] = reached;
        if (reached != wanted) {
            own->metric[d] = 0;
            is_held = true;
        }
    }
    return is_held;
}

static double longest_move(const projector *own, const double *x)
{
    double longest = 0;
    for (int d = 0; d < own->space->dim; d++) {
        const double move = fabs(x[d] - own->earlier[d]);
        if (move > longest * range_of(own->space, d))
            longest = move / range_of(own->space, d);
    }
    return longest;
}

/* The largest value, against each one's first; NaN if one is not finite. */
static double measure_miss(projector *own, bool is_first)
{
    double largest = 0;
    for (int j = 0; j < own->count; j++) {
        if (!isfinite(own->values[j]))
            return NAN;
        if (is_first)
            own->first_values[j] = fabs(own->values[j]);
        if (fabs(own->values[j]) > largest * own->first_values[j] && own->first_values[j] > 0)
            largest = fabs(own->values[j]) / own->first_values[j];
    }
    return largest;
}

/* From far out in a wide box, or near a pole, a step only halves the distance or the miss. So it
 * goes on while either shrinks. One that leads where an equality has no value is halved. */
bool project_point(projector *own, int count, linearisation *linearise, void *subject, double *x)
{
    enum { MOST_STEPS = 80, MOST_SETBACKS = 3 };
    const int dim = own->space->dim;
    const size_t row_bytes = (size_t)dim * sizeof *x;
    own->count = count;
    double shortest = INFINITY;
    double last_miss = INFINITY;
    for (int steps = 0, setbacks = 0;; steps++) {
        memset(own->slopes, 0, (size_t)count * row_bytes);
        const bool holds = linearise(subject, x, own->values, own->slopes);
        const double miss = measure_miss(own, steps == 0);
        if (isnan(miss) && steps > 0) {
            for (int d = 0; d < dim; d++)
                x[d] = steps < MOST_STEPS ? (x[d] + own->earlier[d]) / 2 : own->earlier[d];
            if (steps < MOST_STEPS)
                continue;
        }
        if (holds || isnan(miss) || steps >= MOST_STEPS || setbacks >= MOST_SETBACKS ||
            shortest == 0)
            return steps > 0;
        memcpy(own->earlier, x, row_bytes);
        set_metric(own, x);
        while (step_within_bounds(own, x))
            continue;
        const double move = longest_move(own, x);
        setbacks += !(move < 0.9 * shortest || miss < 0.9 * last_miss);
        shortest = fmin(move, shortest);
        last_miss = miss;
    }
}
