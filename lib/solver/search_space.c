/* The box that a method searches, and its starts. A whole variable is a real one there, with an
 * equal stretch for each of its values; a logarithmic one is the binary logarithm of its ratio to
 * an anchor. terms.h has the way back. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/terms.h>

#include "../error.h"
#include "../text.h"
#include "solver.h"

/* Bounds leave headroom, so that a method's sums of distances cannot overflow. In f32 they move
 * inward to the nearest float. */
static throng_status fit_precision(const char *label, throng_scale *scale)
{
    const bool f32 = scale->is_f32;
    const double limit = scale->is_whole ? f32 ? 4e6 : 1e15 : f32 ? 1e30 : 1e300;
    if (scale->lower < -limit || scale->upper > limit)
        return fail(THRONG_ERROR_INPUT, "%s: in %s %s bounds must lie within +-%g", label,
                    f32 ? "f32" : "f64", scale->is_whole ? "an integer's" : "the", limit);
    if (!f32 || scale->is_whole)
        return THRONG_OK;
    float low = (float)scale->lower;
    float high = (float)scale->upper;
    low = low < scale->lower ? nextafterf(low, INFINITY) : low;
    high = high > scale->upper ? nextafterf(high, -INFINITY) : high;
    if (low > high)
        return fail(THRONG_ERROR_INPUT,
                    "%s: no f32 number lies in [%s, %s]; use f64, or fix it at %s", label,
                    spell_number(scale->lower).text, spell_number(scale->upper).text,
                    spell_number((float)scale->lower).text);
    scale->lower = low;
    scale->upper = high;
    return THRONG_OK;
}

static double nearest_value(const throng_scale *scale, double x)
{
    return fmin(fmax(scale->is_f32 ? (float)x : x, scale->lower), scale->upper);
}

/* The first start is the anchor, so that it comes back exactly. */
static throng_status plan_scale(const throng_solver *solver, bool f32, int d, throng_scale *scale)
{
    const throng_problem *problem = solver->problem;
    const unsigned flags = throng_problem_variable_flags(problem, d);
    *scale = (throng_scale){problem->lower[d], problem->upper[d], 0, flags & THRONG_INTEGER, f32};
    if (!flags && !f32 && scale->lower >= -1e300 && scale->upper <= 1e300)
        return THRONG_OK; /* spares a million variables their labels */
    const variable_label label = label_variable(problem, d);
    TRY(fit_precision(label.text, scale));
    if (scale->is_whole) {
        scale->lower = ceil(scale->lower) + 0.0;
        scale->upper = floor(scale->upper);
    }
    if (scale->lower > scale->upper)
        return fail(THRONG_ERROR_INPUT, "%s: no integer lies in [%s, %s]", label.text,
                    spell_number(problem->lower[d]).text, spell_number(problem->upper[d]).text);
    if (!(flags & THRONG_LOG_SCALE))
        return THRONG_OK;
    if (!(scale->lower >= 1e-300))
        return fail(THRONG_ERROR_INPUT,
                    "%s: a log scale needs a lower bound above 0 (1e-300 at least), not %s",
                    label.text, spell_number(problem->lower[d]).text);
    scale->anchor = solver->starts ? nearest_value(scale, solver->starts[d]) : scale->lower;
    return THRONG_OK;
}

static double coordinate_of(const throng_scale *scale, double x)
{
    const double coordinate = scale->anchor > 0 ? log2(x) - log2(scale->anchor) : x;
    return scale->is_f32 ? (float)coordinate : coordinate;
}

/* A logarithm's range is a hair wider, so that the bounds themselves can be reached. */
static void plan_range(const throng_scale *scale, bool is_fixed, double *lower, double *upper)
{
    const double margin = is_fixed ? 0 : scale->is_whole ? 0.5 : 0;
    *lower = coordinate_of(scale, scale->lower - margin);
    *upper = coordinate_of(scale, scale->upper + margin);
    if (scale->anchor > 0 && !is_fixed) {
        const double hair = scale->is_f32 ? 0x1p-15 : 0x1p-39;
        *lower = scale->is_f32 ? (float)(*lower - hair) : *lower - hair;
        *upper = scale->is_f32 ? (float)(*upper + hair) : *upper + hair;
    }
}

throng_status plan_search_space(const throng_solver *solver, job_plan *plan)
{
    const throng_problem *problem = solver->problem;
    throng_job *job = &plan->job;
    const size_t dim = (size_t)job->dim;
    const size_t start_count = (size_t)solver->start_count;
    double *lower = plan->points =
        calloc((2 + start_count + solver->takes_guests) * dim, sizeof *lower);
    plan->scales = problem->flags ? calloc(dim, sizeof *plan->scales) : NULL;
    if (!lower || (problem->flags && !plan->scales))
        return fail_memory();
    double *upper = lower + dim;
    double *starts = upper + dim;
    for (size_t d = 0; d < dim; d++) {
        throng_scale scale;
        TRY(plan_scale(solver, job->f32, (int)d, &scale));
        plan_range(&scale, problem->lower[d] == problem->upper[d], &lower[d], &upper[d]);
        for (size_t at = d; at < start_count * dim; at += dim)
            starts[at] = coordinate_of(&scale, nearest_value(&scale, solver->starts[at]));
        if (plan->scales)
            plan->scales[d] = scale;
    }
    job->lower = lower;
    job->upper = upper;
    job->start = start_count > 0 || solver->takes_guests ? starts : NULL;
    plan->guest = solver->takes_guests ? starts + start_count * dim : NULL;
    plan->rules.takes_guests = solver->takes_guests;
    job->scales = plan->scales;
    plan->rules.start_count = solver->start_count;
    return THRONG_OK;
}

void decode_points(const throng_job *job, const double *coordinates, int64_t count, double *points)
{
    for (int64_t row = 0; row < count; row++)
        for (int d = 0; d < job->dim; d++)
            *points++ = throng_decoded(&job->scales[d], *coordinates++);
}
