/* Sequential quadratic programming, with Powell's damped BFGS and his merit function (1978).
 *
 * The value and each constraint are divided by the length of their slopes, so their units do not
 * matter. Each constraint has a slack at a steep price, so the quadratic program has a solution
 * even where the linearised constraints are redundant or contradict each other.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "qp.h"
#include "steps.h"
#include "vectors.h"

#define SLACK_PRICE 1e8
/* A multiplier above this means that the slacks, and not the step, meet the constraints. */
#define LARGEST_MULTIPLIER 1e4

/* Multipliers and penalties are in scaled values for each unit of a raw constraint. */
typedef struct sqp_memory {
    double *value_scale, *restores; /* the second: only the violations count in this step */
    double *hessian, *last_slopes;  /* of the Lagrangian */
    double *multipliers, *penalties;
    double *norms, *least, *most; /* of each constraint: its slopes' length, and what it may be */
} sqp_memory;

static size_t memory_size(int n, int m)
{
    return 2 + (size_t)n * ((size_t)n + 1) + 5 * (size_t)m;
}

static sqp_memory memory_of(const descent_view *view)
{
    const size_t n = (size_t)view->n;
    const size_t m = (size_t)view->m;
    double *next = view->memory;
    sqp_memory own;
    own.value_scale = take(&next, 1);
    own.restores = take(&next, 1);
    own.hessian = take(&next, n * n);
    own.last_slopes = take(&next, n);
    own.multipliers = take(&next, m);
    own.penalties = take(&next, m);
    own.norms = take(&next, m);
    own.least = take(&next, m);
    own.most = take(&next, m);
    return own;
}

static const double *slopes_of(const descent_view *view, int constraint)
{
    return view->slopes + (1 + (size_t)constraint) * (size_t)view->n;
}

static void reset_hessian(const sqp_memory *own, int n)
{
    memset(own->hessian, 0, (size_t)n * (size_t)n * sizeof(double));
    for (int i = 0; i < n; i++)
        own->hessian[(size_t)i * (size_t)n + i] = 1;
}

/* The value's scale is that at the start, until its slopes grow far steeper. */
static void scale_value(const descent_view *view, const sqp_memory *own)
{
    const double length = sqrt(dot(view->slopes, view->slopes, view->n));
    if (*own->value_scale == 0) {
        *own->value_scale = length > 0 ? length : 1;
        reset_hessian(own, view->n);
    } else if (length > 10 * *own->value_scale) {
        const double factor = *own->value_scale / length;
        *own->value_scale = length;
        scale(own->hessian, factor, view->n * view->n);
        scale(own->last_slopes, factor, view->n);
        scale(own->multipliers, factor, view->m);
        scale(own->penalties, factor, view->m);
    }
}

/* It aims a little inside each limit, so that the last point is feasible despite rounding. */
static void scale_constraints(const descent_view *view, const sqp_memory *own)
{
    for (int j = 0; j < view->m; j++) {
        const double *slopes = slopes_of(view, j);
        const double length = sqrt(dot(slopes, slopes, view->n));
        double margin = 0;
        for (int i = 0; i < view->n; i++)
            margin += view->own->margin * fabs(slopes[i]) * view->sizes[i] / view->units[i];
        const bool is_equality = view->shape->is_equality[j];
        own->norms[j] = length > 0 ? length : 1;
        own->most[j] = is_equality ? fmax(view->shape->equality_tolerance - margin, 0) : -margin;
        own->least[j] = is_equality ? -own->most[j] : -INFINITY;
    }
}

static void find_lagrangian_slopes(const descent_view *view, const sqp_memory *own, double *slopes)
{
    for (int i = 0; i < view->n; i++)
        slopes[i] = view->slopes[i] / *own->value_scale;
    for (int j = 0; j < view->m; j++)
        add_multiple(slopes, own->multipliers[j], slopes_of(view, j), view->n);
}

static void update_hessian(const descent_view *view, const sqp_memory *own)
{
    const int n = view->n;
    double *change = view->direction; /* which is free until the next is found */
    double *expected = own->last_slopes;
    find_lagrangian_slopes(view, own, change);
    add_multiple(change, -1, own->last_slopes, n);
    for (int i = 0; i < n; i++)
        expected[i] = dot(own->hessian + (size_t)i * (size_t)n, view->step, n);
    const double modelled = dot(expected, view->step, n);
    const double found = dot(change, view->step, n);
    if (!(modelled > 0) || !isfinite(found))
        return;
    const double trust = found < 0.2 * modelled ? 0.8 * modelled / (modelled - found) : 1;
    scale(change, trust, n);
    add_multiple(change, 1 - trust, expected, n);
    const double damped = dot(change, view->step, n);
    for (int i = 0; i < n; i++) {
        add_multiple(own->hessian + (size_t)i * (size_t)n, change[i] / damped, change, n);
        add_multiple(own->hessian + (size_t)i * (size_t)n, -expected[i] / modelled, expected, n);
    }
    view->own->updates++;
}

/* Its variables are the step, and then each slack times the root of its price. The last multipliers
 * shift the constraints, so that the slacks leave no error at a solution. */
static bool solve_subproblem(const descent_view *view, const sqp_memory *own)
{
    const size_t n = (size_t)view->n;
    const size_t m = (size_t)view->m;
    const size_t size = n + m;
    double *block = calloc((size + m + 4) * size + 2 * m, sizeof *block);
    if (!block)
        return false;
    double *next = block;
    double *hessian = take(&next, size * size);
    double *rows = take(&next, m * size);
    double *gradient = take(&next, size);
    double *solution = take(&next, size);
    double *lower = take(&next, size + m);
    double *upper = take(&next, size + m);
    for (size_t i = 0; i < n; i++) {
        memcpy(hessian + i * size, own->hessian + i * n, n * sizeof *hessian);
        gradient[i] = view->slopes[i] / *own->value_scale;
        lower[i] = descent_room(view, (int)i, view->lower);
        upper[i] = descent_room(view, (int)i, view->upper);
    }
    for (size_t j = 0; j < m; j++) {
        const double norm = own->norms[j];
        const double shift = own->multipliers[j] * norm / SLACK_PRICE;
        hessian[(n + j) * (size + 1)] = 1;
        lower[n + j] = -(upper[n + j] = INFINITY);
        add_multiple(rows + j * size, 1 / norm, slopes_of(view, (int)j), view->n);
        rows[j * size + n + j] = -1 / sqrt(SLACK_PRICE);
        lower[size + j] = (own->least[j] - view->numbers[1 + j]) / norm - shift;
        upper[size + j] = (own->most[j] - view->numbers[1 + j]) / norm - shift;
    }
    const quadratic_program program = {(int)size, view->m, hessian, gradient, rows, lower, upper};
    const bool is_solved = solve_qp(&program, solution);
    if (is_solved) {
        memcpy(view->direction, solution, n * sizeof *solution);
        *own->restores = false;
        for (size_t j = 0; j < m; j++) {
            const double multiplier = sqrt(SLACK_PRICE) * solution[n + j];
            own->multipliers[j] = multiplier / own->norms[j];
            *own->restores = *own->restores || fabs(multiplier) > LARGEST_MULTIPLIER;
        }
    }
    free(block);
    return is_solved;
}

/* What a constraint adds to the merit, at a value. */
static double penalty_of(const sqp_memory *own, int j, double value)
{
    const double violation = fmax(0, fmax(value - own->most[j], own->least[j] - value));
    const double scaled = violation / own->norms[j];
    return *own->restores ? scaled * scaled : own->penalties[j] * violation;
}

static double merit(const descent_view *view, const double *numbers)
{
    const sqp_memory own = memory_of(view);
    double sum = *own.restores ? 0 : numbers[0] / *own.value_scale;
    for (int j = 0; j < view->m; j++)
        sum += penalty_of(&own, j, numbers[1 + j]);
    return sum;
}

static bool direct(const descent_view *view)
{
    const sqp_memory own = memory_of(view);
    scale_value(view, &own);
    if (view->own->has_moved && !*own.restores)
        update_hessian(view, &own);
    scale_constraints(view, &own);
    if (!solve_subproblem(view, &own)) {
        reset_hessian(&own, view->n);
        if (!solve_subproblem(view, &own))
            return false;
    }
    double slope =
        *own.restores ? 0 : dot(view->slopes, view->direction, view->n) / *own.value_scale;
    for (int j = 0; j < view->m; j++) {
        const double size = fabs(own.multipliers[j]);
        if (*own.restores)
            own.multipliers[j] = 0;
        else
            own.penalties[j] = fmax(1.5 * size, (own.penalties[j] + size) / 2);
        const double value = view->numbers[1 + j];
        const double linearised = value + dot(slopes_of(view, j), view->direction, view->n);
        slope += penalty_of(&own, j, linearised) - penalty_of(&own, j, value);
    }
    find_lagrangian_slopes(view, &own, own.last_slopes);
    view->own->merit = merit(view, view->numbers);
    view->own->slope = slope;
    return isfinite(slope) && (!*own.restores || -slope > 1e-3 * view->own->merit);
}

const descent_model sqp_model = {memory_size, direct, merit, .takes_any_length = false};
