/* The whole job in one call, by way of the public API. */
#include <stdlib.h>
#include <string.h>

#include "error.h"

static throng_status set_options(throng_solver *solver, const char *options)
{
    char *copy = strdup(options);
    if (!copy)
        return fail_memory();
    throng_status status = THRONG_OK;
    for (char *rest = copy; rest && status == THRONG_OK;) {
        char *value = strsep(&rest, " \t\r\n,");
        const char *name = strsep(&value, "=");
        if (value)
            status = throng_solver_set(solver, name, value);
        else if (*name)
            status = fail(THRONG_ERROR_INPUT, "options are written NAME=VALUE, not '%s'", name);
    }
    free(copy);
    return status;
}

static throng_status solve(throng_solver *solver, int dim, const char *options, double *best_point,
                           double *best_value)
{
    TRY(set_options(solver, options ? options : ""));
    TRY(throng_solver_run(solver));
    const throng_result *result = throng_solver_result(solver);
    if (!result)
        return THRONG_ERROR_MEMORY;
    if (best_point)
        memcpy(best_point, result->best_point, (size_t)dim * sizeof *best_point);
    if (best_value)
        *best_value = result->best_value;
    return THRONG_OK;
}

throng_status throng_minimize(throng_function function, int dim, double lower, double upper,
                              const char *options, double *best_point, double *best_value)
{
    if (!function)
        return fail_null();
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    throng_status status = THRONG_OK;
    if (!(status = throng_context_create(&context)) &&
        !(status = throng_problem_create(context, dim, &problem)) &&
        !(status = throng_problem_set_box(problem, lower, upper)) &&
        !(status = throng_problem_set_function(problem, function, 0)) &&
        !(status = throng_solver_create(problem, NULL, &solver)))
        status = solve(solver, dim, options, best_point, best_value);
    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return status;
}
