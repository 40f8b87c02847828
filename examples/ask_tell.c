/* The program keeps the loop: it asks for points, scores them as it likes and tells the values. */
#include <inttypes.h>
#include <stdio.h>

#include <throng/throng.h>

enum { DIM = 2, POPULATION = 30 };

static double rosenbrock(const double *x)
{
    const double off_the_floor = x[1] - x[0] * x[0];
    return 100 * off_the_floor * off_the_floor + (1 - x[0]) * (1 - x[0]);
}

static int report(const throng_result *summary, void *user)
{
    fprintf(user, "%" PRId64 " evaluations, best %.3g, %s\n", summary->evaluations,
            summary->best_value, throng_stop_name(summary->stop));
    return 0; /* anything else stops the search */
}

static throng_status search(throng_solver *solver)
{
    throng_status status = THRONG_OK;
    while (status == THRONG_OK && !throng_solver_done(solver)) {
        const double *points;
        int64_t count;
        status = throng_solver_ask(solver, &points, &count);
        if (status != THRONG_OK)
            break;
        double values[POPULATION]; /* an ask gives at most population x runs rows */
        for (int64_t row = 0; row < count; row++) values[row] = rosenbrock(points + row * DIM);
        status = throng_solver_tell(solver, values);
    }
    return status;
}

int main(void)
{
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    const int failed =
        throng_context_create(&context) || throng_problem_create(context, DIM, &problem) ||
        throng_problem_set_box(problem, -2, 2) || throng_solver_create(problem, NULL, &solver) ||
        throng_solver_set_number(solver, "population", POPULATION) ||
        throng_solver_set(solver, "evals", "1e5") || throng_solver_set(solver, "target", "1e-10") ||
        throng_solver_set_progress(solver, report, stderr, 0.5) || search(solver) ||
        !(result = throng_solver_result(solver));
    if (failed)
        fprintf(stderr, "%s\n", throng_last_error());
    else
        printf("minimum at (%.3f, %.3f)\n", result->best_point[0], result->best_point[1]);

    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return failed;
}
