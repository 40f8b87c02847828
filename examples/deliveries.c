/* The shortest round trip through a few stops, and the best one when they have deadlines and are
 * not all there every day. */
#include <math.h>
#include <stdio.h>

#include <throng/throng.h>

enum { STOPS = 6 };
static const double places[STOPS][2] = {{0, 0}, {12, 3}, {-8, 9}, {5, 14}, {-14, -2}, {3, -11}};
static const double probabilities[STOPS] = {1, 1, 0.9, 0.6, 1, 0.3};
static const double deadlines[STOPS] = {0, 60, 15, 45, 30, INFINITY};
static const double per_minute_late[STOPS] = {0, 2, 2, 2, 2, 2};

static throng_status solve(throng_problem *problem)
{
    throng_solver *solver = NULL;
    throng_status status = throng_solver_create(problem, NULL, &solver);
    if (status == THRONG_OK)
        status = throng_solver_run(solver);
    if (status == THRONG_OK) {
        const throng_result *result = throng_solver_result(solver);
        printf("%s: %.0f for", result->algorithm, result->best_value);
        for (int i = 0; i < STOPS; i++) printf(" %.0f", result->best_point[i]);
        putchar('\n');
    }
    throng_solver_free(solver);
    return status;
}

int main(void)
{
    throng_context *context = NULL;
    throng_problem *tour = NULL;
    throng_problem *timed = NULL;
    const int failed = throng_context_create(&context) ||
                       throng_problem_create_tour(context, STOPS, *places, 2, "euclidean", &tour) ||
                       solve(tour) ||
                       throng_problem_create_deadlines(tour, probabilities, deadlines, NULL,
                                                       per_minute_late, 0, &timed) ||
                       solve(timed);
    if (failed)
        fprintf(stderr, "%s\n", throng_last_error());
    throng_problem_free(timed);
    throng_problem_free(tour);
    throng_context_free(context);
    return failed;
}
