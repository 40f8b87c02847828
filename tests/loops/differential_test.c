/* Generated loop nests give what the serial C gives. `_i` is the seed, from FIRST_SEED on; SEEDS
 * says how many, for a longer hunt. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "nests.h"
#include "shell.h"
#include "solving.h"

enum { POINTS = 3 };

typedef double serial_objective(const double *x, int n, double *outcomes);

static int from_environment(const char *name, int otherwise)
{
    const char *given = getenv(name);
    return given ? (int)strtol(given, NULL, 10) : otherwise;
}

/* A GPU keeps the arrays of all the nests for as long as the objective runs. */
static int nest_count(const char *backend)
{
    return strcmp(backend, "cpu") == 0 ? 8 : 3;
}

static throng_solver *solver_of(const char *source, const char *backend)
{
    throng_problem *problem = source_problem(NEST_DIM, source);
    assert_ok(throng_problem_set_constraints(problem, nest_count(backend), 0));
    return solver_with(problem, "pso", text("backend=%s threads=3", backend));
}

static serial_objective *compiled_plainly(const char *source, int seed)
{
    const char *library = scratch_path(text("serial-%d.so", seed));
    shell_output(
        text("cc -O0 -shared -fPIC '%s' -o '%s' -lm", write_scratch("serial.c", source), library));
    serial_objective *objective = (serial_objective *)dlsym(dlopen(library, RTLD_NOW), "objective");
    ck_assert_ptr_nonnull(objective);
    return objective;
}

static int count_of(const char *whole, const char *part)
{
    int count = 0;
    for (const char *at = whole; (at = strstr(at, part)); at++)
        count++;
    return count;
}

START_TEST(nests_give_what_the_serial_code_does)
{
    const int seed = from_environment("FIRST_SEED", 0) + _i;
    const int count = nest_count(test_backend());
    const char *source = nest_source(seed, count);
    if (getenv("SHOW_SOURCE"))
        puts(source);
    serial_objective *serial = compiled_plainly(source, seed);
    throng_solver *solver = solver_of(source, test_backend());
    assert_ok(throng_solver_check(solver));
    ck_assert_msg(!throng_solver_warnings(solver), "%.2000s", throng_solver_warnings(solver));
    ck_assert_int_gt(count_of(throng_solver_source_report(solver), ": shared"), count);

    for (int point = 0; point < POINTS; point++) {
        double x[NEST_DIM];
        for (int d = 0; d < NEST_DIM; d++)
            x[d] = 0.5 + 0.45 * sin(seed + 2.1 * point + 1.7 * d * d);
        double *outcomes = lasting((size_t)count, sizeof *outcomes);
        const double value = serial(x, NEST_DIM, outcomes);
        const throng_score *score = NULL;
        assert_ok(throng_solver_score(solver, x, &score));
        ck_assert_double_eq_tol(score->value, value, 1e-9);
        for (int i = 0; i < count; i++)
            ck_assert_msg(fabs(score->constraints[i] - outcomes[i]) <= 1e-11 * fabs(outcomes[i]),
                          "seed %d, nest_%d: %.17g, not %.17g", seed, i, score->constraints[i],
                          outcomes[i]);
    }
}
END_TEST

START_TEST(nests_compile_for_the_gpu)
{
    const int seed = from_environment("FIRST_SEED", 0) + _i;
    throng_solver *solver = solver_of(nest_source(seed, nest_count("cuda")), "cuda");
    assert_ok(throng_solver_check(solver));
    assert_contains(throng_solver_source_report(solver), ": shared");
}
END_TEST

void add_tests(void)
{
    add_backend_test(nests_give_what_the_serial_code_does, from_environment("SEEDS", 12));
    add_cuda_build_test(nests_compile_for_the_gpu, from_environment("GPU_SEEDS", 3));
}
