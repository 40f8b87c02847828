/* Both back ends draw cuRAND's bits. */
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "shell.h"
#include "solving.h"

enum { DIM = 37, POPULATION = 300, RUNS = 2, FIRST_RUN = 5 };

/* In a box from 0 to 2^32 a first point's coordinates are the random words themselves: every other
 * one, since the words between them make the velocity. */
static void compare_with_curand(const char *backend, const char *where, const char *seed)
{
    throng_problem *problem = box_problem(DIM);
    assert_ok(throng_problem_set_box(problem, 0, 0x1p32));
    throng_solver *solver =
        solver_with(problem, "pso",
                    text("backend=%s seed=%s population=%d runs=%d first_run=%d", backend, seed,
                         POPULATION, RUNS, FIRST_RUN));
    const double *points = NULL;
    int64_t count = 0;
    assert_ok(throng_solver_ask(solver, &points, &count));
    ck_assert_int_eq(count, (int64_t)RUNS * POPULATION);

    for (int row = 0; row < count; row += count - 1) {
        char *words = (char *)shell_output(
            text("%s %s %s %d %d %d", build_path("tests/curand_words"), where, seed,
                 FIRST_RUN + row / POPULATION, row % POPULATION, 2 * DIM));
        for (int d = 0; d < DIM; d++) {
            ck_assert_double_eq(points[row * DIM + d], strtod(words, &words));
            strtod(words, &words);
        }
    }
}

START_TEST(the_cpu_draws_curands_words)
{
    compare_with_curand("cpu", "host", _i ? "1234567890123456" : "0");
}
END_TEST

START_TEST(the_gpu_draws_curands_words)
{
    compare_with_curand("cuda", "device", "1234567890123456");
}
END_TEST

/* Later generations use all four words of a block, the generation's counter, and the draws that
 * pick informants. */
START_TEST(the_gpu_proposes_the_cpus_points)
{
    throng_problem *problem = box_problem(DIM);
    const char *options = text("seed=9 population=%d evals=3000 runs=%d precision=%s", POPULATION,
                               RUNS, _i ? "f32" : "f64");
    throng_solver *cpu = solver_with(problem, "pso", text("backend=cpu %s", options));
    throng_solver *gpu = solver_with(problem, "pso", text("backend=cuda %s", options));
    while (!throng_solver_done(cpu)) {
        const double *expected = NULL;
        const double *points = NULL;
        int64_t expected_count = 0;
        int64_t count = 0;
        assert_ok(throng_solver_ask(cpu, &expected, &expected_count));
        assert_ok(throng_solver_ask(gpu, &points, &count));
        ck_assert_int_eq(count, expected_count);
        ck_assert_mem_eq(points, expected, (size_t)count * DIM * sizeof *points);

        double values[RUNS * POPULATION];
        for (int row = 0; row < count; row++)
            values[row] = fabs(points[row * DIM] - points[row * DIM + DIM - 1] - 1);
        assert_ok(throng_solver_tell(cpu, values));
        assert_ok(throng_solver_tell(gpu, values));
    }
    ck_assert(throng_solver_done(gpu));
}
END_TEST

void add_tests(void)
{
    add_cuda_build_test(the_cpu_draws_curands_words, 2);
    add_gpu_test(the_gpu_draws_curands_words, 1);
    add_gpu_test(the_gpu_proposes_the_cpus_points, 2);
}
