#include "projection.h"

#include <float.h>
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

/* ---- The last bits ----
 * Far out in a wide box, rounding alone is a wide band around an equality, and a search would run
 * there for the band's better side. So where the numbers allow it, the miss becomes exactly 0. */

enum { FEW_ROUNDINGS = 64 };

static bool is_far_out(const variable_space *space, int d, double x)
{
    return fabs(x) > 1e4 && variable_range(space, d) > 1e-3 * fabs(x) &&
           !(flags_of(space, d) & THRONG_INTEGER);
}

typedef enum gap { NO_GAP, GAP_OF_ROUNDING, WIDER_GAP } gap;

static gap widest_gap(projector *own, linearisation *linearise, void *subject, const double *x)
{
    const size_t dim = (size_t)own->space->dim;
    memset(own->slopes, 0, (size_t)own->count * dim * sizeof *x);
    linearise(subject, x, own->values, own->slopes);
    gap widest = NO_GAP;
    for (int j = 0; j < own->count; j++) {
        double whole = 0;
        double capped = 0;
        for (size_t d = 0; d < dim; d++) {
            whole += fabs(own->slopes[j * dim + d] * x[d]);
            capped += fabs(own->slopes[j * dim + d]) * fmin(fabs(x[d]), 1);
        }
        if (!(fabs(own->values[j]) <= FEW_ROUNDINGS * DBL_EPSILON * whole))
            return WIDER_GAP;
        widest = fabs(own->values[j]) > 1e-12 * capped ? GAP_OF_ROUNDING : widest;
    }
    return widest;
}

/* Moves the next variable after `last` that can take up the miss, by at least its last bit. Returns
 * which that was. */
static int take_up_miss(projector *own, int equality, int last, bool is_placed, double *x)
{
    const int dim = own->space->dim;
    for (int turn = 1; turn <= dim && own->values[equality] != 0; turn++) {
        const int d = (last + turn) % dim;
        const double step = -own->values[equality] / own->slopes[(size_t)equality * dim + d];
        const double moved = x[d] + step != x[d] ? x[d] + step : nextafter(x[d], step * INFINITY);
        const bool is_slight = is_far_out(own->space, d, x[d]) &&
                               fabs(step) <= FEW_ROUNDINGS * DBL_EPSILON * fabs(x[d]);
        if (!isfinite(step) || flags_of(own->space, d) & THRONG_INTEGER ||
            !is_in_bounds(own->space, d, moved) || (is_placed && !is_slight))
            continue;
        for (int j = 0; j < own->count; j++)
            own->values[j] += own->slopes[(size_t)j * dim + d] * (moved - x[d]);
        x[d] = moved;
        return d;
    }
    return last;
}

bool close_gaps(projector *own, int count, linearisation *linearise, void *subject, bool is_placed,
                double *x)
{
    enum { MOST_SWEEPS = 24 };
    const int dim = own->space->dim;
    bool has_far_variable = false;
    for (int d = 0; d < dim; d++)
        has_far_variable |= is_far_out(own->space, d, x[d]);
    own->count = count;
    if (!has_far_variable || widest_gap(own, linearise, subject, x) != GAP_OF_ROUNDING)
        return false;
    memcpy(own->earlier, x, (size_t)dim * sizeof *x);
    int moved_last[MOST_PROJECTED] = {0};
    gap widest = GAP_OF_ROUNDING;
    for (int sweep = 0; sweep < MOST_SWEEPS && widest == GAP_OF_ROUNDING; sweep++) {
        for (int j = 0; j < count; j++)
            moved_last[j] = take_up_miss(own, j, moved_last[j], is_placed, x);
        widest = widest_gap(own, linearise, subject, x);
    }
    if (widest != NO_GAP)
        memcpy(x, own->earlier, (size_t)dim * sizeof *x);
    return widest == NO_GAP;
}
