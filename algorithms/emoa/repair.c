/* A step's length goes by shares of the variables' ranges. An equality that holds arrives as 0. */
#include "repair.h"

#include <throng/support/survival.h>

int count_equalities_of(const throng_shape *shape)
{
    int count = 0;
    for (int i = 0; i < shape->constraint_count; i++)
        count += shape->is_equality[i];
    return count;
}

int count_repaired(const throng_shape *shape, bool with_inequalities)
{
    enum { MOST_SLOPES = 4096 }; /* more would take longer than most objectives */
    return with_inequalities && (int64_t)shape->constraint_count * shape->dim <= MOST_SLOPES
               ? shape->constraint_count
               : count_equalities_of(shape);
}

/* Inequalities wait until the search has settled among feasible points. Corrections before then
 * would draw it to the nearest local minimum of the violation. */
int most_corrections(const throng_host_search *search, int64_t generation)
{
    const throng_shape *shape = search->shape;
    if (count_equalities_of(shape) > 0)
        return 6;
    const size_t worst =
        (size_t)((const int32_t *)search->state[EMOA_ORDER])[shape->population - 1];
    const double cost =
        ((const double *)search->state[EMOA_COSTS])[worst * (size_t)shape->objective_count];
    return generation >= 20 * (int64_t)shape->dim && cost < THRONG_INFEASIBLE_COST ? 3 : 0;
}

static bool repairs_all(const throng_shape *shape)
{
    return shape->constants[EMOA_REPAIRED] == shape->constraint_count;
}

size_t repair_bytes(const throng_shape *shape)
{
    return (size_t)shape->constants[EMOA_REPAIRED] * (1 + (size_t)shape->dim) * sizeof(double);
}

typedef struct linear_model {
    size_t count, dim;
    double *point, *values, *slopes;
} linear_model;

static linear_model model_in(const throng_host_search *search, int slot)
{
    const size_t count = (size_t)search->shape->constants[EMOA_REPAIRED];
    const size_t dim = (size_t)search->shape->dim;
    double *values = (double *)search->state[EMOA_SLOPES] + (size_t)slot * count * (1 + dim);
    return (linear_model){count, dim, (double *)search->state[EMOA_POINTS] + (size_t)slot * dim,
                          values, values + count};
}

void inherit_slopes(const throng_host_search *search, int slot, int parent_slot)
{
    const linear_model own = model_in(search, slot);
    const linear_model parent = model_in(search, parent_slot);
    if (own.count == 0)
        return;
    memcpy(own.point, parent.point, own.dim * sizeof *own.point);
    memcpy(own.values, parent.values, own.count * (1 + own.dim) * sizeof *own.values);
}

static double range_of(const throng_host_search *search, size_t d)
{
    return search->upper[d] - search->lower[d];
}

/* What the slopes expect of one constraint at x. Two sums halve the wait for each addition. */
static double expected_at(linear_model own, size_t row, const double *x)
{
    const double *slopes = own.slopes + row * own.dim;
    double sums[2] = {own.values[row], 0};
    size_t d = 0;
    for (; d + 1 < own.dim; d += 2)
        for (size_t lane = 0; lane < 2; lane++)
            sums[lane] += slopes[d + lane] * (x[d + lane] - own.point[d + lane]);
    return sums[0] + sums[1] + (d < own.dim ? slopes[d] * (x[d] - own.point[d]) : 0);
}

void update_slopes(const throng_host_search *search, int slot, const double *x,
                   const throng_evaluation *evaluation)
{
    const linear_model own = model_in(search, slot);
    double *direction = search->state[EMOA_ROOM];
    double square = 0;
    for (size_t d = 0; own.count > 0 && d < own.dim; d++) {
        const double step = x[d] - own.point[d];
        direction[d] = step == 0 ? 0 : step / (range_of(search, d) * range_of(search, d));
        square += step * direction[d];
    }
    for (size_t i = 0, row = 0; row < own.count; i++) {
        if (!search->shape->is_equality[i] && !repairs_all(search->shape))
            continue;
        const double now = evaluation->cost < INFINITY ? evaluation->constraints[i] : NAN;
        const double change = (now - expected_at(own, row, x)) / square;
        if (search->generation > 0 && isfinite(change))
            for (size_t d = 0; d < own.dim; d++)
                own.slopes[row * own.dim + d] += change * direction[d];
        own.values[row++] = now;
    }
}

static bool may_move(const throng_host_search *search, size_t d, double x, double direction)
{
    const unsigned char *flags = search->shape->flags;
    return !(flags && flags[d] & THRONG_INTEGER) &&
           (direction < 0 ? x > search->lower[d] : x < search->upper[d]);
}

/* How far a value is from holding. An inequality aims a little inside, since slopes err. */
static double miss_of(const throng_shape *shape, linear_model own, size_t row, double value)
{
    if (!repairs_all(shape) || shape->is_equality[row])
        return value;
    const double aimed = value + 0.02 * fmax(own.values[row], 0);
    return aimed > 0 ? aimed : 0;
}

/* The shortest step that the slopes say will meet one constraint, within the box. Returns false if
 * it is met. */
static bool project(const throng_host_search *search, linear_model own, size_t row, double *x)
{
    const double *slopes = own.slopes + row * own.dim;
    const double miss = miss_of(search->shape, own, row, expected_at(own, row, x));
    if (miss == 0)
        return false;
    double *direction = search->state[EMOA_ROOM];
    double square = 0;
    for (size_t d = 0; d < own.dim; d++) {
        const double range = may_move(search, d, x[d], -miss * slopes[d]) ? range_of(search, d) : 0;
        direction[d] = slopes[d] * range * range;
        square += slopes[d] * direction[d];
    }
    const double length = miss / square;
    for (size_t d = 0; isfinite(length) && d < own.dim; d++) {
        const double moved = x[d] - length * direction[d];
        const double above = moved > search->lower[d] ? moved : search->lower[d];
        x[d] = above < search->upper[d] ? above : search->upper[d];
    }
    return true;
}

/* An inequality can be met roughly, which spares time if there are many. */
static int most_sweeps(const throng_shape *shape, linear_model own)
{
    const bool are_many = own.count * own.dim > 128 && count_equalities_of(shape) == 0;
    return own.count == 1 || are_many ? 2 : 24;
}

/* Kaczmarz's sweeps, since the bounds make it no linear system. */
bool write_correction(const throng_host_search *search, int slot, double *x)
{
    const linear_model own = model_in(search, slot);
    bool misses = false;
    for (size_t row = 0; row < own.count; row++)
        misses |= fabs(miss_of(search->shape, own, row, own.values[row])) > 0;
    memcpy(x, own.point, own.dim * sizeof *x);
    for (int left = most_sweeps(search->shape, own); misses && left > 0; left--) {
        misses = false;
        for (size_t row = 0; row < own.count; row++)
            misses |= project(search, own, row, x);
    }
    return memcmp(x, own.point, own.dim * sizeof *x) != 0;
}
