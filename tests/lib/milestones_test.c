/* First hits against a record of every evaluation, and several problems in one solver. */
#include <math.h>

#include "harness.h"
#include "solving.h"

enum { DIM = 4, MILESTONES = 60 };

static const char taxicab[] = "#include <math.h>\n"
                              "double objective(const double *x, int n)\n"
                              "{\n"
                              "    if (x[0] > 4) return NAN;\n"
                              "    return fabs(x[0]) + fabs(x[1]) + fabs(x[2]) + fabs(x[3]);\n"
                              "}\n";

static double taxicab_value(const double *x)
{
    return x[0] > 4 ? NAN : fabs(x[0]) + fabs(x[1]) + fabs(x[2]) + fabs(x[3]);
}

static const struct {
    const char *method, *options;
    bool maximize;
} searches[] = {
    {"pso", "evals=3001", false},
    {"pso", "evals=3001", true},
    {"aco-ps", "evals=5003", false},
    {"cfo", "evals=9000", false},
    {"pso", "evals=1e5 population=20000", false},
    {"pso-ps", "evals=1e5 population=3000 local_evals=7", false},
    {"pso", "evals=2000 schedule=split", false},
    {"pattern", "evals=2000 schedule=split", false},
};

static throng_solver *traced_search(int index, const double *milestones)
{
    throng_problem *problem = source_problem(DIM, taxicab);
    assert_ok(throng_problem_set_maximize(problem, searches[index].maximize));
    assert_ok(throng_problem_set_milestones(problem, milestones, MILESTONES));
    return solver_with(problem, searches[index].method,
                       text("trace=on backend=%s %s", test_backend(), searches[index].options));
}

/* Asked for, the same points come in the order of their numbers. */
static double *every_value(throng_solver *solver)
{
    double *values = lasting(100000, sizeof *values);
    for (double *next = values; !throng_solver_done(solver);) {
        const double *points = NULL;
        int64_t count = 0;
        assert_ok(throng_solver_ask(solver, &points, &count));
        for (int64_t row = 0; row < count; row++)
            next[row] = taxicab_value(points + row * DIM);
        assert_ok(throng_solver_tell(solver, next));
        next += count;
    }
    return values;
}

START_TEST(a_trace_has_the_exact_first_hit_of_each_milestone)
{
    const double sign = searches[_i].maximize ? -1 : 1;
    double milestones[MILESTONES];
    for (int k = 0; k < MILESTONES; k++) /* in no order */
        milestones[k] = sign > 0 ? 20 * pow(0.8, k * 7 % MILESTONES) : 4 + 0.25 * k;
    const double *values = every_value(traced_search(_i, milestones));
    const throng_result *result = solved(traced_search(_i, milestones));

    int reached = 0;
    for (int k = 0; k < MILESTONES; k++) {
        if (sign * result->best_value > sign * milestones[k])
            continue;
        int first = 0;
        int step = 0;
        while (!(sign * values[first] <= sign * milestones[k]))
            first++;
        while (sign * result->trace_values[step] > sign * milestones[k])
            step++;
        ck_assert_int_eq(result->trace_evaluations[step], first + 1);
        reached++;
    }
    ck_assert_int_ge(reached, 10);
    for (int step = 0; step < result->trace_length; step++) {
        ck_assert_double_eq(result->trace_values[step],
                            values[result->trace_evaluations[step] - 1]);
        ck_assert(step == 0 ||
                  result->trace_evaluations[step] > result->trace_evaluations[step - 1]);
        ck_assert_double_ge(result->trace_seconds[step],
                            step ? result->trace_seconds[step - 1] : 0);
        ck_assert_double_le(result->trace_seconds[step], result->seconds);
    }
}
END_TEST

static throng_problem *instance(int number)
{
    throng_problem *problem = named_problem(text("bbob:f6:i%d", number), 3);
    const double optimum = throng_problem_optimum(problem);
    const double milestones[] = {optimum + 100, optimum + 1, optimum + 0.1};
    assert_ok(throng_problem_set_milestones(problem, milestones, COUNT_OF(milestones)));
    return problem;
}

static const char *const batches[][2] = {{"pso", "seed=1"},
                                         {"aco-ps", "seed=2"},
                                         {"cfo", "seed=3"},
                                         {"pso", "precision=f32 population=700"}};

START_TEST(each_added_problem_goes_as_it_would_alone)
{
    enum { INSTANCES = 3, RUNS = 2 };
    const char *options = text("evals=2e4 target_error=1e-3 trace=on runs=%d backend=%s %s", RUNS,
                               test_backend(), batches[_i][1]);
    throng_solver *together = solver_with(instance(1), batches[_i][0], options);
    for (int i = 1; i < INSTANCES; i++)
        assert_ok(throng_solver_add_problem(together, instance(1 + i), 10 * i));
    solved(together);
    for (int i = 0; i < INSTANCES; i++) {
        throng_problem *problem = instance(1 + i);
        throng_solver *alone =
            solver_with(problem, batches[_i][0], text("%s first_run=%d", options, 10 * i));
        solved(alone);
        for (int run = 0; run < RUNS; run++) {
            const throng_result *a = throng_solver_run_result(together, RUNS * i + run);
            const throng_result *b = throng_solver_run_result(alone, run);
            ck_assert(a->run == b->run && a->evaluations == b->evaluations && a->stop == b->stop);
            ck_assert_mem_eq(a->best_point, b->best_point, 3 * sizeof(double));
            ck_assert_int_eq(a->trace_length, b->trace_length);
            ck_assert_mem_eq(a->trace_evaluations, b->trace_evaluations,
                             (size_t)a->trace_length * sizeof(int64_t));
            ck_assert((a->stop == THRONG_STOP_TARGET) ==
                      (a->best_value <= throng_problem_optimum(problem) + 1e-3));
        }
    }
}
END_TEST

START_TEST(problems_that_differ_in_more_than_data_are_refused)
{
    throng_solver *solver = solver_with(instance(1), "pso", "evals=10");
    const char *const others[][2] = {
        {"bbob:f7", "same source"}, {"bbob:f6", "number of milestones"}, {"sphere", "same bounds"}};
    for (int i = 0; i < COUNT_OF(others); i++)
        assert_status(throng_solver_add_problem(solver, named_problem(others[i][0], 3), 0),
                      THRONG_ERROR_INPUT, others[i][1]);
    assert_status(throng_solver_add_problem(solver, bowl_problem(3), 0), THRONG_ERROR_INPUT,
                  "C source");
    assert_status(throng_solver_add_problem(solver, instance(2), -1), THRONG_ERROR_INPUT,
                  "first_run");
    assert_status(throng_solver_add_problem(solver_with(named_problem("bbob:f21", 3), "pso", ""),
                                            named_problem("bbob:f22", 3), 0),
                  THRONG_ERROR_INPUT, "sizes of data arrays");

    assert_ok(throng_solver_add_problem(solver, instance(2), 0));
    const double *points = NULL;
    int64_t count = 0;
    assert_status(throng_solver_ask(solver, &points, &count), THRONG_ERROR_INPUT, "ask and tell");
    ck_assert_int_eq(solved(solver)->evaluations, 20);
    assert_status(throng_solver_add_problem(solver, instance(3), 0), THRONG_ERROR_ORDER, "begun");
}
END_TEST

START_TEST(bad_milestones_and_unknown_optima_are_refused)
{
    throng_problem *problem = bowl_problem(2);
    assert_status(throng_problem_set_milestones(problem, &(double){NAN}, 1), THRONG_ERROR_INPUT,
                  "finite");
    assert_status(throng_problem_set_milestones(problem, &(double){0}, 1025), THRONG_ERROR_INPUT,
                  "1024");
    assert_status(throng_solver_run(solver_with(problem, "pso", "target_error=1")),
                  THRONG_ERROR_INPUT, "known optimum");
}
END_TEST

START_TEST(milestones_and_instances_compile_for_a_gpu)
{
    throng_solver *solver = solver_with(instance(1), "aco-ps", "backend=cuda trace=on");
    assert_ok(throng_solver_add_problem(solver, instance(2), 1));
    assert_ok(throng_solver_check(solver));
}
END_TEST

void add_tests(void)
{
    add_backend_test(a_trace_has_the_exact_first_hit_of_each_milestone, COUNT_OF(searches));
    add_backend_test(each_added_problem_goes_as_it_would_alone, COUNT_OF(batches));
    add_test(problems_that_differ_in_more_than_data_are_refused, 1);
    add_test(bad_milestones_and_unknown_optima_are_refused, 1);
    add_cuda_build_test(milestones_and_instances_compile_for_a_gpu, 1);
}
