/* Fits a damped wave with an objective that is compiled at run time, for the CPU or the GPU.
 * Usage: decay_fit decay_objective.c [auto|cpu|cuda] */
#include <math.h>
#include <stdio.h>

#include <throng/throng.h>

enum { SAMPLES = 100 };

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: decay_fit decay_objective.c [auto|cpu|cuda]\n", stderr);
        return 2;
    }
    double times[SAMPLES], readings[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        times[i] = 0.05 * i;
        readings[i] = 2.5 * exp(-0.7 * times[i]) * cos(4 * times[i]);
    }
    const double lower[] = {0, 0, 0}, upper[] = {10, 5, 20};

    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    const int failed = throng_context_create(&context) ||
                       throng_problem_create(context, 3, &problem) ||
                       throng_problem_set_bounds(problem, lower, upper) ||
                       throng_problem_load_source(problem, argv[1]) ||
                       throng_problem_add_data(problem, "times", times, SAMPLES, 1) ||
                       throng_problem_add_data(problem, "readings", readings, SAMPLES, 1) ||
                       throng_solver_create(problem, NULL, &solver) ||
                       throng_solver_set(solver, "backend", argc > 2 ? argv[2] : "auto") ||
                       throng_solver_run(solver) || !(result = throng_solver_result(solver));
    if (failed)
        fprintf(stderr, "%s\n", throng_last_error());
    else
        printf("amplitude %.3f, damping %.3f, frequency %.3f (%s)\n", result->best_point[0],
               result->best_point[1], result->best_point[2], result->backend);

    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return failed;
}
