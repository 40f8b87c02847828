/* Whole jobs in one call each. */
#include <string.h>

#include "../error.h"
#include "../problem/point_set.h"
#include "solver.h"

static throng_status set_option(void *subject, const char *name, const char *value)
{
    throng_solver *solver = subject;
    return is_clustering_option(solver->problem, name) ? THRONG_OK
                                                       : throng_solver_set(solver, name, value);
}

static throng_status search(throng_problem *problem, const char *options, throng_solver **solver,
                            const throng_result **result)
{
    TRY(throng_solver_create(problem, NULL, solver));
    TRY(for_each_option(options, set_option, *solver));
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

throng_status throng_cluster(const double *points, int count, int dim, const char *options,
                             int *labels, int *clusters, double *fitness)
{
    if (!points || !labels)
        return fail_null();
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    throng_status status = THRONG_OK;
    if (!(status = throng_context_create(&context)) &&
        !(status = create_clustering(context, points, count, dim, options, true, &problem)) &&
        !(status = search(problem, options, &solver, &result)) &&
        !(status = throng_problem_labels(problem, result->best_point, labels, clusters)) && fitness)
        *fitness = result->best_value;
    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return status;
}
