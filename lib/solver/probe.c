#include "probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

enum { BATCH_NUMBERS = 1 << 22 };

static throng_status probe_batch(throng_solver *solver, const probe_plan *plan, int64_t first,
                                 int64_t count, double *points)
{
    const size_t dim = (size_t)solver->problem->space.dim;
    for (int64_t i = 0; i < count; i++)
        plan->move(plan->subject, first + i,
                   memcpy(points + (size_t)i * dim, plan->centre, dim * sizeof *points));
    scored_rows rows = {0};
    const throng_status status = score_in_f64(solver, plan->with_gradient, points, count, &rows);
    for (int64_t i = 0; status == THRONG_OK && i < count; i++)
        plan->take(plan->subject, first + i, rows.numbers + i * rows.width);
    free(rows.numbers);
    return status;
}

throng_status probe(throng_solver *solver, const probe_plan *plan)
{
    const int64_t most = BATCH_NUMBERS / solver->problem->space.dim;
    const int64_t batch = plan->count < most ? plan->count : most;
    double *points = calloc((size_t)batch + 1, (size_t)solver->problem->space.dim * sizeof *points);
    throng_status status = points ? THRONG_OK : fail_memory();
    for (int64_t first = 0; status == THRONG_OK && first < plan->count; first += batch)
        status = probe_batch(solver, plan, first,
                             plan->count - first < batch ? plan->count - first : batch, points);
    free(points);
    return status;
}

double variable_scale(const throng_problem *problem, int d, double value)
{
    const double range =
        problem->space.lower ? problem->space.upper[d] - problem->space.lower[d] : INFINITY;
    const bool is_logarithmic = throng_problem_variable_flags(problem, d) & THRONG_LOG_SCALE;
    return fmin(range, is_logarithmic && value > 0 ? value : fmax(fabs(value), 1));
}

throng_status check_can_probe(const throng_solver *solver, const double *point)
{
    const throng_problem *problem = solver->problem;
    if (!is_real(problem))
        return fail(THRONG_ERROR_INPUT, "%s have no derivatives", problem->type.plural);
    TRY(check_objective(solver));
    TRY(check_form_suits(solver, false));
    for (int d = 0; point && d < problem->space.dim; d++)
        if (!isfinite(point[d]))
            return fail(THRONG_ERROR_INPUT, "%s is not finite",
                        label_variable(&problem->space, d).text);
    return THRONG_OK;
}
