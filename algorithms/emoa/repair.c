/* Slopes and steps go by shares of the variables' ranges. An equality that holds arrives as 0. */
#include "repair.h"

int count_equalities_of(const throng_shape *shape)
{
    int count = 0;
    for (int i = 0; i < shape->constraint_count; i++)
        count += shape->is_equality[i];
    return count;
}

size_t repair_bytes(const throng_shape *shape)
{
    return (size_t)count_equalities_of(shape) * (1 + (size_t)shape->dim) * sizeof(double);
}

typedef struct linear_model {
    size_t count, dim;
    double *point, *values, *slopes;
} linear_model;

static linear_model model_in(const throng_host_search *search, int slot)
{
    const size_t count = (size_t)search->shape->constants[EMOA_EQUALITIES];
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

static double share_of_range(const throng_host_search *search, size_t d, double step)
{
    return step == 0 ? 0 : step / (search->upper[d] - search->lower[d]);
}

void update_slopes(const throng_host_search *search, int slot, const double *x,
                   const throng_evaluation *evaluation)
{
    const linear_model own = model_in(search, slot);
    double *slopes = own.slopes;
    double *value = own.values;
    for (int i = 0; own.count > 0 && i < search->shape->constraint_count; i++) {
        if (!search->shape->is_equality[i])
            continue;
        const double now = evaluation->cost < INFINITY ? evaluation->constraints[i] : NAN;
        double surprise = now - *value;
        double square = 0;
        for (size_t d = 0; d < own.dim; d++) {
            const double step = share_of_range(search, d, x[d] - own.point[d]);
            surprise -= slopes[d] * step;
            square += step * step;
        }
        for (size_t d = 0; search->generation > 0 && isfinite(surprise / square) && d < own.dim;
             d++)
            slopes[d] += surprise / square * share_of_range(search, d, x[d] - own.point[d]);
        *value++ = now;
        slopes += own.dim;
    }
}

static bool may_move(const throng_host_search *search, size_t d, double x, double direction)
{
    const unsigned char *flags = search->shape->flags;
    return !(flags && flags[d] & THRONG_INTEGER) &&
           (direction < 0 ? x > search->lower[d] : x < search->upper[d]);
}

/* The shortest step that the slopes say will meet one equality, within the box. */
static void project(const throng_host_search *search, linear_model own, size_t equality, double *x)
{
    const double *slopes = own.slopes + equality * own.dim;
    double miss = own.values[equality];
    for (size_t d = 0; d < own.dim; d++)
        miss += slopes[d] * share_of_range(search, d, x[d] - own.point[d]);
    double square = 0;
    for (size_t d = 0; d < own.dim; d++)
        square += may_move(search, d, x[d], -miss * slopes[d]) ? slopes[d] * slopes[d] : 0;
    for (size_t d = 0; isfinite(miss / square) && d < own.dim; d++) {
        const double moved =
            x[d] - miss / square * slopes[d] * (search->upper[d] - search->lower[d]);
        if (may_move(search, d, x[d], -miss * slopes[d]))
            x[d] = fmin(fmax(moved, search->lower[d]), search->upper[d]);
    }
}

/* Kaczmarz's sweeps, since the bounds make it no linear system. */
bool write_correction(const throng_host_search *search, int slot, double *x)
{
    const linear_model own = model_in(search, slot);
    bool misses = false;
    for (size_t equality = 0; equality < own.count; equality++)
        misses |= fabs(own.values[equality]) > 0;
    if (!misses)
        return false;
    memcpy(x, own.point, own.dim * sizeof *x);
    for (int sweep = 0; sweep < (own.count > 1 ? 24 : 2); sweep++)
        for (size_t equality = 0; equality < own.count; equality++)
            project(search, own, equality, x);
    return memcmp(x, own.point, own.dim * sizeof *x) != 0;
}
