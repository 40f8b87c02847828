/* A whole search in one call. */
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/options.h>

static throng_status set_option(void *solver, const char *name, const char *value)
{
    return throng_solver_set(solver, name, value);
}

static throng_status search(throng_problem *problem, const char *options, throng_solver **solver,
                            const throng_result **result)
{
    TRY(throng_solver_create(problem, NULL, solver));
    TRY(throng_each_option(options, set_option, *solver));
    TRY(throng_solver_run(*solver));
    return (*result = throng_solver_result(*solver)) ? THRONG_OK : THRONG_ERROR_MEMORY;
}

throng_status throng_minimize(throng_function function, int dim, double lower, double upper,
                              const char *options, double *best_point, double *best_value)
{
    if (!function)
        return fail_null();
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    throng_status status = THRONG_OK;
    if (!(status = throng_context_create(&context)) &&
        !(status = throng_problem_create(context, dim, &problem)) &&
        !(status = throng_problem_set_box(problem, lower, upper)) &&
        !(status = throng_problem_set_function(problem, function, 0)) &&
        !(status = search(problem, options, &solver, &result))) {
        if (best_point)
            memcpy(best_point, result->best_point, (size_t)dim * sizeof *best_point);
        if (best_value)
            *best_value = result->best_value;
    }
    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return status;
}
