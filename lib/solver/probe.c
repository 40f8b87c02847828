#include "probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

enum { BATCH_NUMBERS = 1 << 22 };

throng_status probe(throng_solver *solver, const probe_plan *plan)
{
    const size_t dim = (size_t)solver->problem->space.dim;
    const int64_t most = (int64_t)fmin(BATCH_NUMBERS / (double)dim, (double)plan->count);
    double *points = calloc((size_t)most + 1, dim * sizeof *points);
    evaluation_batch batch = {.points = points};
    throng_status status = points ? THRONG_OK : fail_memory();
    for (int64_t first = 0; status == THRONG_OK && first < plan->count; first += most) {
        batch.count = plan->count - first < most ? plan->count - first : most;
        for (int64_t i = 0; i < batch.count; i++)
            plan->move(plan->subject, first + i,
                       memcpy(points + (size_t)i * dim, plan->centre, dim * sizeof *points));
        status = score_in_f64(solver, plan->with_gradient, &batch);
        for (int64_t i = 0; status == THRONG_OK && i < batch.count; i++)
            plan->take(plan->subject, first + i, numbers_of(&batch, i));
    }
    release_batch(&batch);
    free(points);
    return status;
}

double variable_scale(const throng_problem *problem, int d, double value)
{
    const double range = variable_range(&problem->space, d);
    const bool is_logarithmic = throng_problem_variable_flags(problem, d) & THRONG_LOG_SCALE;
    return fmin(range, is_logarithmic && value > 0 ? value : fmax(fabs(value), 1));
}

throng_status check_can_probe(const throng_solver *solver, const double *point)
{
    const throng_problem *problem = solver->problem;
    if (!is_real(problem))
        return fail(THRONG_ERROR_INPUT, "%s have no derivatives", problem->type.plural);
    if (has_front(problem))
        return fail_input("gradients and modes are for a problem with one objective");
    TRY(check_objective(solver));
    TRY(check_form_suits(solver, false));
    for (int d = 0; point && d < problem->space.dim; d++)
        if (!isfinite(point[d]))
            return fail(THRONG_ERROR_INPUT, "%s is not finite",
                        label_variable(&problem->space, d).text);
    return THRONG_OK;
}
