/* Searches for fronts through the C API, as a shared object for the benchmark to call. Each writes
 * the front's values, and returns its size or -1. */
#include <string.h>

#include <throng/throng.h>

THRONG_API int search_named(const char *name, const char *method, int population, double evals,
                            int seed, double *values);
THRONG_API int search_callback(int dim, const double *lower, const double *upper, int objectives,
                               int constraints, throng_batch_callback callback, double evals,
                               int seed, double *values);

/* It frees the problem. */
static int search(throng_problem *problem, const char *method, int population, double evals,
                  int seed, double *values)
{
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    if (!throng_solver_create(problem, method, &solver) &&
        !throng_solver_set(solver, "backend", "cpu") &&
        !throng_solver_set(solver, "threads", "1") &&
        !throng_solver_set_number(solver, "population", population) &&
        !throng_solver_set_number(solver, "evals", evals) &&
        !throng_solver_set_number(solver, "seed", seed)) {
        const throng_status status = throng_solver_run(solver);
        if (status == THRONG_OK || status == THRONG_ERROR_INFEASIBLE)
            result = throng_solver_result(solver);
    }
    const int size = result ? result->front_size : -1;
    if (size > 0)
        memcpy(values, result->front_values,
               (size_t)size * (size_t)result->objective_count * sizeof *values);
    throng_solver_free(solver);
    throng_problem_free(problem);
    return size;
}

int search_named(const char *name, const char *method, int population, double evals, int seed,
                 double *values)
{
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_context_create(&context);
    throng_problem_create_named(context, name, 0, &problem);
    throng_context_free(context);
    return search(problem, method, population, evals, seed, values);
}

int search_callback(int dim, const double *lower, const double *upper, int objectives,
                    int constraints, throng_batch_callback callback, double evals, int seed,
                    double *values)
{
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_context_create(&context);
    throng_problem_create(context, dim, &problem);
    throng_context_free(context);
    throng_problem_set_bounds(problem, lower, upper);
    throng_problem_set_objective_count(problem, objectives);
    throng_problem_set_constraints(problem, constraints, 0);
    throng_problem_set_batch_callback(problem, callback, NULL, 0);
    return search(problem, NULL, 100, evals, seed, values);
}
