/* Checks an objective's gradient against finite differences. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

#include "probe.h"

/* No one step suits every objective, so each variable gets several. Each step has two pairs of
 * points, the second twice as far out. */
static const double steps[] = {1e-3, 1e-5, 1e-7, 1e-9};
enum { STEP_COUNT = sizeof steps / sizeof *steps, PER_STEP = 4, PROBES = PER_STEP * STEP_COUNT };

typedef struct difference_plan {
    const throng_problem *problem;
    const double *centre;
    double *values; /* the centre's, and then the variables' */
} difference_plan;

/* To either side, or both inward at a bound. */
static double offset_of(const difference_plan *plan, int d, int which)
{
    const throng_problem *problem = plan->problem;
    const double x = plan->centre[d];
    const double unit = steps[which / PER_STEP] * variable_scale(problem, d, x);
    const double step = which % PER_STEP < 2 ? unit : 2 * unit;
    const double room = 2 * unit;
    const int inward = !is_in_bounds(&problem->space, d, x) ? 0
                       : x - room < problem->space.lower[d] ? 1
                       : x + room > problem->space.upper[d] ? -1
                                                            : 0;
    return (x + (inward ? inward * (1 + which % 2) * step : which % 2 ? -step : step)) - x;
}

static void move_one(const void *subject, int64_t index, double *point)
{
    if (index > 0) {
        const int d = (int)((index - 1) / PROBES);
        point[d] += offset_of(subject, d, (int)((index - 1) % PROBES));
    }
}

static void take_value(void *subject, int64_t index, const double *numbers)
{
    ((difference_plan *)subject)->values[index] = *numbers;
}

/* Through the centre and a pair. */
typedef struct parabola {
    double slope, curvature;
} parabola;

static parabola parabola_of(const difference_plan *plan, int d, int first)
{
    const double a = offset_of(plan, d, first);
    const double b = offset_of(plan, d, first + 1);
    const double *values = plan->values + 1 + (size_t)PROBES * (size_t)d + first;
    const double to_a = (values[0] - *plan->values) / a;
    const double to_b = (values[1] - *plan->values) / b;
    return (parabola){(to_a * b - to_b * a) / (b - a), 2 * (to_b - to_a) / (b - a)};
}

/* A derivative is right if any step agrees with it closely, or the step whose two pairs agree best
 * does within their difference. `difference` gets that step's slope, or NaN if none is finite. */
static bool agrees(const difference_plan *plan, int d, double derivative, double *difference)
{
    double least_doubt = INFINITY;
    *difference = NAN;
    for (int i = 0; i < STEP_COUNT; i++) {
        const double step = fabs(offset_of(plan, d, PER_STEP * i));
        const parabola near = parabola_of(plan, d, PER_STEP * i);
        const double close =
            1e-6 * fabs(near.slope) + (i > 0 ? 1e-3 * fabs(near.curvature) * step : 0);
        if (fabs(derivative - near.slope) <= close && isfinite(close)) {
            *difference = near.slope;
            return true;
        }
        const double doubt = 4 * fabs(parabola_of(plan, d, PER_STEP * i + 2).slope - near.slope) +
                             16 * DBL_EPSILON * fabs(*plan->values) / step;
        if (doubt < least_doubt) {
            least_doubt = doubt;
            *difference = near.slope;
        }
    }
    return fabs(derivative - *difference) <= least_doubt;
}

/* `own` is the value and the gradient that the objective's gradient gave. */
static throng_status compare(const difference_plan *plan, const double *own, double *differences)
{
    const throng_problem *problem = plan->problem;
    const double value = *plan->values;
    if (!isfinite(value))
        return fail(THRONG_ERROR_INPUT, "the objective is not finite at that point");
    int wrong = -1;
    double size = fabs(value);
    for (int d = problem->space.dim - 1; d >= 0; d--) {
        const bool is_fixed =
            problem->space.lower && problem->space.lower[d] == problem->space.upper[d];
        if (!agrees(plan, d, own[1 + d], &differences[d]) && !is_fixed)
            wrong = d;
        size = fmax(size, fabs(plan->values[1 + (size_t)PROBES * (size_t)d]));
    }
    if (!(fabs(*own - value) <= 1e-9 * size))
        return fail(THRONG_ERROR_GRADIENT,
                    "the gradient's function returns %.12g, but the objective is %.12g", *own,
                    value);
    if (wrong >= 0 && isnan(differences[wrong]))
        return fail(THRONG_ERROR_INPUT,
                    "%s: the objective is not finite on both sides of the point",
                    label_variable(&problem->space, wrong).text);
    if (wrong >= 0)
        return fail(THRONG_ERROR_GRADIENT, "%s: the gradient is %.9g, but differences give %.9g",
                    label_variable(&problem->space, wrong).text, own[1 + wrong],
                    differences[wrong]);
    return THRONG_OK;
}

throng_status throng_solver_check_gradient(throng_solver *solver, const double *point,
                                           double *gradient, double *differences)
{
    if (!solver || !point)
        return fail_null();
    TRY(check_can_probe(solver, point));
    const throng_problem *problem = solver->problem;
    if (!has_own_gradient(problem))
        return fail(THRONG_ERROR_INPUT,
                    problem->objective.has_gradient
                        ? "a gradient cannot be checked where the objective gives constraints"
                        : "the objective has no gradient");
    const size_t dim = (size_t)problem->space.dim;
    difference_plan plan = {problem, point, calloc(1 + (PROBES + 1) * dim, sizeof(double))};
    if (!plan.values)
        return fail_memory();
    evaluation_batch own = {.points = point, .count = 1};
    throng_status status = score_in_f64(solver, true, &own);
    if (status == THRONG_OK)
        status = probe(solver, &(probe_plan){point, 1 + PROBES * (int64_t)dim, false, move_one,
                                             take_value, &plan});
    if (status == THRONG_OK) {
        if (gradient)
            memcpy(gradient, own.numbers + 1, dim * sizeof *gradient);
        status =
            compare(&plan, own.numbers, differences ? differences : plan.values + 1 + PROBES * dim);
    }
    release_batch(&own);
    free(plan.values);
    return status;
}
