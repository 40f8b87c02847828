/* Large populations, whose generations stay on a GPU. */
#include <stdlib.h>

#include <throng/support/survival.h>

#include "reference.h"

static const char *const methods[] = {"nsga2", "nsga3", "emoa"};

static const char *on_backend(const char *options)
{
    return text("backend=%s %s", test_backend(), options);
}

START_TEST(a_large_population_comes_near_the_true_front)
{
    throng_problem *problem = named_problem(_i < 3 ? "dtlz2" : _i == 3 ? "beam" : "dtlz2:m6", 0);
    throng_solver *solver =
        solver_with(problem, methods[_i % 3], on_backend("population=2101 evals=1e5 trace=on"));
    const throng_result *result = solved(solver);
    ck_assert_str_eq(result->memory, strcmp(test_backend(), "cpu") == 0 ? "host" : "global");
    ck_assert_int_eq(result->evaluations, 100000);
    ck_assert_double_gt(result->best_value,
                        (_i < 4 ? 0.92 : 0.75) * throng_problem_optimum(problem));
    ck_assert_int_gt(result->trace_length, 1);
    assert_true_front(solver, problem, result);
}
END_TEST

/* A quarter of the box is invalid, and half of the rest infeasible. The first objective is
 * maximised. */
static throng_problem *mixed_problem(int objectives, bool is_coarse)
{
    throng_problem *problem = front_source(
        objectives + 1, objectives,
        "#include <math.h>\n"
        "void objectives(const double *x, int n, double *f, double *g) {\n"
        "    for (int m = 0; m < n - 1; m++) f[m] = m ? x[m] * x[m] + x[m - 1] : x[0] - x[n - 2];\n"
        "    f[1] = x[n - 1] > 2.5 ? NAN : f[1];\n"
        "    *g = x[n - 1]; }");
    assert_ok(throng_problem_set_constraints(problem, 1, 0));
    assert_ok(throng_problem_add_constraint(problem, "x1 <= 4"));
    assert_ok(throng_problem_describe_objective(problem, 0, NULL, 1));
    for (int d = 0; is_coarse && d <= objectives; d++)
        assert_ok(throng_problem_set_variable(problem, d, NULL, THRONG_INTEGER));
    return problem;
}

START_TEST(runs_constraints_integers_and_checkpoints_work_there)
{
    throng_problem *problem = mixed_problem(3, _i);
    const char *options = "population=2048 runs=2 evals=";
    throng_solver *whole = solver_with(problem, methods[_i], on_backend(text("%s15000", options)));
    const throng_result *resumed = NULL;
    for (int evals = 7000; evals <= 15000; evals += 8000) {
        throng_solver *solver =
            solver_with(problem, methods[_i], on_backend(text("%s%d", options, evals)));
        assert_ok(throng_solver_set_checkpoint(solver, scratch_path("checkpoint"), 0));
        resumed = solved(solver);
    }
    assert_same_front(resumed, solved(whole), 4);
    assert_true_front(whole, problem, solved(whole));
    ck_assert_int_gt(resumed->invalid_evaluations, 500);
}
END_TEST

START_TEST(no_feasible_point_is_an_error_there)
{
    throng_problem *problem = mixed_problem(2, false);
    assert_ok(throng_problem_add_constraint(problem, "x2 >= 6"));
    throng_solver *solver = solver_with(problem, NULL, on_backend("population=2048 evals=2e4"));
    assert_status(throng_solver_run(solver), THRONG_ERROR_INFEASIBLE, "least violation");
    ck_assert_int_eq(throng_solver_result(solver)->front_size, 0);
    ck_assert_double_eq_tol(throng_solver_result(solver)->violation, 1, 0.01);
}
END_TEST

START_TEST(its_kernels_compile_without_a_card)
{
    throng_problem *problem = mixed_problem(3, true);
    assert_ok(throng_solver_check(solver_with(problem, NULL, "population=2048 backend=cuda")));
    assert_status(throng_solver_check(solver_with(
                      problem, NULL, "population=2048 backend=cuda survival=hypervolume")),
                  THRONG_ERROR_INPUT, "the cpu back end");
    assert_status(
        throng_solver_check(solver_with(problem, NULL, "population=2048 schedule=resident")),
        THRONG_ERROR_INPUT, "split schedule");
}
END_TEST

/* A state array of a checkpoint's first run, as docs/formats.md describes it. */
static const void *saved_array(const char *path, const char *name)
{
    enum { MOST_BYTES = 1 << 23, SECTION_ALIGNMENT = 8 };
    char *bytes = lasting(MOST_BYTES, 1);
    FILE *file = fopen(path, "rb");
    const size_t size = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    const char *heading = text("state %s: ", name);
    const char *line = memmem(bytes, size, heading, strlen(heading));
    const char *state = memmem(line, size - (size_t)(line - bytes), "state", sizeof "state");
    const size_t start = ((size_t)(state - bytes) + sizeof "state" + SECTION_ALIGNMENT - 1) /
                         SECTION_ALIGNMENT * SECTION_ALIGNMENT;
    return bytes + start + strtol(strstr(line, " at ") + strlen(" at "), NULL, 10);
}

/* The last checkpoint is written after a stage of survival. Ties and the turns within a niche are
 * each side's own affair. */
START_TEST(survival_there_is_the_hosts)
{
    enum { KEEP = 2100, COUNT = 2 * KEEP };
    const int objectives = (int[]){2, 3, 4, 6, 9}[_i / 2];
    const bool is_coarse = _i % 4 == 0;
    throng_solver *solver =
        solver_with(mixed_problem(objectives, is_coarse), methods[_i % 2],
                    on_backend(text("population=%d evals=%d", KEEP, (3 + _i) * KEEP)));
    assert_ok(throng_solver_set_checkpoint(solver, scratch_path("checkpoint"), 0));
    solved(solver);
    const double *costs = saved_array(scratch_path("checkpoint"), "costs");
    const int32_t *order = saved_array(scratch_path("checkpoint"), "order");
    int32_t *expected = lasting(COUNT, sizeof *expected);
    throng_survive(costs,
                   (throng_survival){COUNT, KEEP, objectives,
                                     _i % 2 ? THRONG_BY_DIRECTIONS : THRONG_BY_CROWDING},
                   lasting(throng_survival_bytes(COUNT, objectives), 1), expected);
    double *finite = lasting((size_t)COUNT * objectives, sizeof *finite);
    for (int i = 0; i < COUNT * objectives; i++)
        finite[i] = fmin(costs[i], 0x1p1023);
    int *ranks = lasting(COUNT, sizeof *ranks);
    assert_ok(throng_rank_fronts(finite, COUNT, objectives, ranks));
    int *places = lasting(COUNT, sizeof *places);
    for (int i = 0; i < COUNT; i++) {
        ck_assert_int_eq(places[order[i]], 0);
        places[order[i]] = i + 1;
    }
    int count = 1; /* of the survivors that are no copies */
    while (count < KEEP && ranks[expected[count]] >= ranks[expected[count - 1]])
        count++;
    int common = 0;
    int last_front = 0;
    for (int i = 0; i < count; i++) {
        ck_assert_int_eq(ranks[order[i]], ranks[expected[i]]);
        last_front += ranks[expected[i]] == ranks[expected[count - 1]];
        common += places[expected[i]] <= count;
    }
    ck_assert_int_ge(common, count - (_i % 2 || is_coarse ? last_front / 2 + 8 : 2));
}
END_TEST

void add_tests(void)
{
    add_long_test(add_backend_test, a_large_population_comes_near_the_true_front, 6);
    add_backend_test(runs_constraints_integers_and_checkpoints_work_there, 2);
    add_backend_test(no_feasible_point_is_an_error_there, 1);
    add_cuda_build_test(its_kernels_compile_without_a_card, 1);
    add_gpu_test(survival_there_is_the_hosts, 10);
}
