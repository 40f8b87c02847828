/* An objective that scores many points per call, on several threads: where should a depot stand so
 * that the farthest town is as near as can be? */
#include <math.h>
#include <stdio.h>

#include <throng/throng.h>

enum { TOWNS = 4 };

typedef struct place {
    double east, north;
} place;

static int farthest_town(const double *points, int64_t count, int dim, double *values, void *user)
{
    const place *towns = user;
    for (int64_t row = 0; row < count; row++) {
        const double *depot = points + row * dim;
        double farthest = 0;
        for (int t = 0; t < TOWNS; t++)
            farthest = fmax(farthest, hypot(depot[0] - towns[t].east, depot[1] - towns[t].north));
        values[row] = farthest;
    }
    return 0; /* anything else fails the search */
}

int main(void)
{
    place towns[TOWNS] = {{0, 0}, {8, 0}, {4, 8}, {5, 2}};
    const double lower[] = {0, 0}, upper[] = {8, 9};

    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    const int failed =
        throng_context_create(&context) || throng_problem_create(context, 2, &problem) ||
        throng_problem_set_bounds(problem, lower, upper) ||
        throng_problem_set_batch_callback(problem, farthest_town, towns, THRONG_THREAD_SAFE) ||
        throng_solver_create(problem, "pso", &solver) ||
        throng_solver_set(solver, "population", "200") ||
        throng_solver_set(solver, "evals", "5e4") || throng_solver_run(solver) ||
        !(result = throng_solver_result(solver));
    if (failed)
        fprintf(stderr, "%s\n", throng_last_error());
    else
        printf("depot at (%.3f, %.3f), no town beyond %.3f\n", result->best_point[0],
               result->best_point[1], result->best_value);

    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return failed;
}
