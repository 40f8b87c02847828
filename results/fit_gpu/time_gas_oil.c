/* Times one objective, which integrates a system, at the same points in a plain loop and as the
 * first generation of a swarm on the GPU. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <throng/throng.h>

#include "../../examples/gas_oil.c" /* NOLINT(bugprone-suspicious-include) */

enum { SYSTEMS = 524288, DIM = 3, REPEATS = 5 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void must(throng_status status)
{
    if (status == THRONG_OK)
        return;
    fprintf(stderr, "%s\n", throng_last_error());
    exit(1);
}

static throng_solver *one_generation(throng_problem *problem, const char *backend)
{
    throng_solver *solver = NULL;
    must(throng_solver_create(problem, "pso", &solver));
    must(throng_solver_set(solver, "backend", backend));
    must(throng_solver_set_number(solver, "population", SYSTEMS));
    must(throng_solver_set_number(solver, "evals", SYSTEMS));
    return solver;
}

static void print_sample(throng_problem *problem, throng_solver *asked, const double *points)
{
    static double expected[SYSTEMS], values[SYSTEMS];
    double began = now();
    for (int i = 0; i < SYSTEMS; i++)
        expected[i] = objective(points + DIM * i, DIM);
    const double loop_seconds = now() - began;

    began = now();
    must(throng_solver_evaluate(asked, points, SYSTEMS, values));
    const double copying_seconds = now() - began;
    double least = INFINITY, difference = 0;
    for (int i = 0; i < SYSTEMS; i++) {
        least = fmin(least, expected[i]);
        difference = fmax(difference, isnan(values[i]) ? 1 : fabs(values[i] - expected[i]));
    }

    throng_solver *fused = one_generation(problem, "cuda");
    must(throng_solver_run(fused));
    const throng_result *result = throng_solver_result(fused);
    printf("{\"loop\": %g, \"copying\": %g, \"fused\": %g, \"difference\": %g}", loop_seconds,
           copying_seconds, result->seconds, fmax(difference, fabs(result->best_value - least)));
    throng_solver_free(fused);
}

int main(void)
{
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    must(throng_context_create(&context));
    must(throng_problem_create(context, DIM, &problem));
    must(throng_problem_set_box(problem, 0, 20));
    must(throng_problem_load_source(problem, "examples/gas_oil.c"));
    throng_solver *asked = one_generation(problem, "cuda");
    const double *points = NULL;
    must(throng_solver_ask(asked, &points, &(int64_t){0}));
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        fputs(repeat ? ", " : "{\"samples\": [", stdout);
        print_sample(problem, asked, points);
    }
    puts("]}");
    throng_solver_free(asked);
    throng_problem_free(problem);
    throng_context_free(context);
    return 0;
}
