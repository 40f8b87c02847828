/* Driving a search: run, step, ask and tell, progress, stop rules, traces and several runs. */
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "harness.h"
#include "solving.h"

enum { MAX_ROWS = 128 };

static int64_t ask_and_tell_once(throng_solver *solver, int dim)
{
    const double *points = NULL;
    int64_t count = 0;
    double values[MAX_ROWS];
    assert_ok(throng_solver_ask(solver, &points, &count));
    ck_assert_int_le(count, MAX_ROWS);
    for (int64_t row = 0; row < count; row++)
        values[row] = bowl_at_ones(points + row * dim, dim);
    assert_ok(throng_solver_tell(solver, values));
    return count;
}

static void assert_same_run(const throng_result *a, const throng_result *b, int dim)
{
    ck_assert_double_eq(a->best_value, b->best_value);
    ck_assert_mem_eq(a->best_point, b->best_point, dim * sizeof(double));
    ck_assert_int_eq(a->evaluations, b->evaluations);
    ck_assert_int_eq(a->best_evaluation, b->best_evaluation);
    ck_assert_int_eq(a->generations, b->generations);
}

START_TEST(stepping_and_asking_equal_running)
{
    const char *options = "population=20 evals=1003 runs=2";
    const throng_result *whole = solved(solver_with(bowl_problem(4), NULL, options));
    throng_solver *stepping = solver_with(bowl_problem(4), NULL, options);
    throng_solver *asking = solver_with(box_problem(4), NULL, options);
    for (int generation = 1; generation <= 51; generation++) {
        ck_assert(!throng_solver_done(stepping) && !throng_solver_done(asking));
        assert_ok(throng_solver_step(stepping));
        ck_assert_int_eq(ask_and_tell_once(asking, 4), generation <= 50 ? 40 : 6);
        ck_assert_int_eq(throng_solver_result(stepping)->generations, generation);
        assert_same_run(throng_solver_result(stepping), throng_solver_result(asking), 4);
    }
    ck_assert(throng_solver_done(stepping) && throng_solver_done(asking));

    /* Past the end, nothing happens. */
    assert_ok(throng_solver_step(stepping));
    ck_assert_int_eq(ask_and_tell_once(asking, 4), 0);
    assert_same_run(solved(stepping), whole, 4);
    assert_same_run(throng_solver_result(asking), whole, 4);
}
END_TEST

START_TEST(asking_twice_gives_the_same_rows)
{
    throng_solver *solver = solver_with(box_problem(3), NULL, "population=5");
    ask_and_tell_once(solver, 3);
    const double *points = NULL;
    int64_t count = 0;
    double first[15];
    assert_ok(throng_solver_ask(solver, &points, &count));
    memcpy(first, points, sizeof first);
    assert_ok(throng_solver_ask(solver, &points, &count));
    ck_assert_int_eq(count, 5);
    ck_assert_mem_eq(points, first, sizeof first);
}
END_TEST

START_TEST(seeds_and_runs_differ)
{
    const char *const options[] = {"seed=0", "seed=1", "seed=4294967296", "first_run=1"};
    double values[COUNT_OF(options)];
    for (int i = 0; i < COUNT_OF(options); i++) {
        values[i] =
            solved(solver_with(bowl_problem(4), NULL, text("evals=1 %s", options[i])))->best_value;
        for (int j = 0; j < i; j++)
            ck_assert_double_ne(values[i], values[j]);
    }
}
END_TEST

START_TEST(the_summary_is_the_best_run_with_totals)
{
    throng_solver *solver = solver_with(bowl_problem(4), NULL, "evals=200 runs=9 first_run=4e9");
    const throng_result *summary = solved(solver);
    const throng_result *best = throng_solver_run_result(solver, 0);
    for (int i = 0; i < 9; i++) {
        const throng_result *run = throng_solver_run_result(solver, i);
        ck_assert_int_eq(run->run, 4000000000 + i);
        best = run->best_value < best->best_value ? run : best;
    }
    ck_assert_int_eq(summary->run, best->run);
    ck_assert_double_eq(summary->best_value, best->best_value);
    ck_assert_int_eq(summary->evaluations, 1800);
}
END_TEST

START_TEST(a_target_ends_the_first_generation_that_reaches_it)
{
    throng_solver *solver = solver_with(bowl_problem(4), NULL, "target=0.01");
    do
        assert_ok(throng_solver_step(solver));
    while (throng_solver_result(solver)->best_value > 0.01);
    ck_assert(throng_solver_done(solver));
    ck_assert_str_eq(throng_stop_name(throng_solver_result(solver)->stop), "target");

    throng_problem *highest = bowl_problem(1);
    assert_ok(throng_problem_set_maximize(highest, 1));
    const throng_result *result = solved(solver_with(highest, NULL, "target=36"));
    ck_assert(result->stop == THRONG_STOP_TARGET && result->best_point[0] == -5);
}
END_TEST

static double level(const double *x, int dim)
{
    (void)x, (void)dim;
    return 3;
}

START_TEST(stagnation_counts_from_the_best_evaluation)
{
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_set_function(problem, level, 0));
    const throng_result *result = solved(solver_with(problem, NULL, "population=10 stagnation=49"));
    ck_assert_str_eq(throng_stop_name(result->stop), "stagnation");
    ck_assert_int_eq(result->evaluations, 50);
    result = solved(solver_with(problem, NULL, "population=10 stagnation=50"));
    ck_assert_int_eq(result->evaluations, 60);
}
END_TEST

START_TEST(a_time_limit_ends_a_search_but_not_before_its_first_point)
{
    const throng_result *result = solved(solver_with(bowl_problem(2), NULL, "time=0.01"));
    ck_assert_str_eq(throng_stop_name(result->stop), "time");
    ck_assert_double_ge(result->seconds, 0.0099);
    result = solved(solver_with(bowl_problem(2), NULL, "time=1e-9 runs=3"));
    ck_assert(result->stop == THRONG_STOP_TIME && result->best_point);
}
END_TEST

/* The first run ends at once, on the best value. The second keeps improving until the clock stops
 * it, so the outcome is not the repeatable one that "stagnation" would suggest. */
START_TEST(the_summary_says_when_the_clock_cut_any_run_short)
{
    throng_solver *solver =
        solver_with(box_problem(1), NULL, "population=2 runs=2 stagnation=1 time=0.01");
    for (int64_t told = 0; !throng_solver_done(solver); told++) {
        const double *points = NULL;
        int64_t count = 0;
        assert_ok(throng_solver_ask(solver, &points, &count));
        const double values[] = {-1e300, -1e300, 1, -(double)told};
        assert_ok(throng_solver_tell(solver, values + 4 - count));
    }
    ck_assert_int_eq(throng_solver_run_result(solver, 0)->stop, THRONG_STOP_STAGNATION);
    ck_assert_int_eq(throng_solver_result(solver)->run, 0);
    ck_assert_int_eq(throng_solver_result(solver)->stop, THRONG_STOP_TIME);
}
END_TEST

START_TEST(a_stop_between_steps_costs_no_more_evaluations)
{
    throng_solver *solver = solver_with(bowl_problem(2), NULL, "population=10");
    assert_ok(throng_solver_step(solver));
    throng_solver_request_stop(solver);
    const throng_result *result = solved(solver);
    ck_assert_str_eq(throng_stop_name(result->stop), "requested");
    ck_assert_int_eq(result->evaluations, 10);
}
END_TEST

START_TEST(a_stop_before_the_search_still_gives_a_point)
{
    throng_solver *solver = solver_with(bowl_problem(2), NULL, "");
    throng_solver_request_stop(solver);
    const throng_result *result = solved(solver);
    ck_assert(result->stop == THRONG_STOP_REQUESTED && result->best_point);
    ck_assert_int_eq(result->generations, 1);
}
END_TEST

static throng_solver *signalled;
static int calls;

static void stop_on_signal(int number)
{
    (void)number;
    throng_solver_request_stop(signalled); /* NOLINT(*-signal-handler,cert-sig30-c): it is safe */
}

static double signal_on_call_100(const double *x, int dim)
{
    if (++calls == 100)
        raise(SIGUSR1);
    return bowl_at_ones(x, dim);
}

START_TEST(a_signal_handler_can_stop_a_search_within_a_generation)
{
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_set_function(problem, signal_on_call_100, 0));
    signalled = solver_with(problem, NULL, _i ? "population=1e6 schedule=split" : "population=1e6");
    signal(SIGUSR1, stop_on_signal);
    const throng_result *result = solved(signalled);
    ck_assert_int_eq(result->stop, THRONG_STOP_REQUESTED);
    ck_assert_int_eq(result->evaluations, calls);
    ck_assert_int_lt(calls, 1000000);
}
END_TEST

typedef struct reports {
    int count;
    throng_result last;
} reports;

static int record_report(const throng_result *summary, void *user)
{
    reports *seen = user;
    ck_assert_int_eq(seen->last.stop, THRONG_STOP_NONE);
    ck_assert_double_eq_tol(summary->progress, (double)summary->evaluations / 200, 1e-12);
    ck_assert(seen->count == 0 || summary->best_value <= seen->last.best_value);
    seen->count++;
    seen->last = *summary;
    return 0;
}

START_TEST(progress_comes_by_its_interval_and_once_at_the_end)
{
    const double intervals[] = {0, 1e6, INFINITY};
    throng_solver *solver = solver_with(bowl_problem(2), NULL, "population=10 evals=200");
    reports seen = {0};
    assert_ok(throng_solver_set_progress(solver, record_report, &seen, intervals[_i]));
    solved(solver);
    solved(solver);
    ck_assert_int_eq(seen.count, _i == 0 ? 20 : 1);
    ck_assert_int_eq(seen.last.stop, THRONG_STOP_EVALUATIONS);
}
END_TEST

static double history[5000];

static double recorded_bowl(const double *x, int dim)
{
    return history[calls++] = bowl_at_ones(x, dim);
}

START_TEST(a_trace_holds_true_improvements_and_stays_short)
{
    throng_problem *problem = box_problem(20);
    assert_ok(throng_problem_set_function(problem, recorded_bowl, 0));
    const throng_result *result =
        solved(solver_with(problem, NULL, "population=10 evals=5000 trace=on"));
    ck_assert_int_gt(result->trace_length, 30);
    ck_assert_int_le(result->trace_length, 8 * log2(5000));
    for (int i = 0; i < result->trace_length; i++) {
        const int64_t at = result->trace_evaluations[i];
        double least = INFINITY;
        for (int64_t earlier = 0; earlier < at - 1; earlier++)
            least = fmin(least, history[earlier]);
        ck_assert_double_eq(result->trace_values[i], history[at - 1]);
        ck_assert_double_lt(result->trace_values[i], least);
    }
}
END_TEST

static int fail_on_third_batch(const double *points, int64_t count, int dim, double *values,
                               void *user)
{
    (void)user;
    ck_assert_int_eq(count, 10);
    for (int64_t row = 1; row < count; row++) /* leaves a value out */
        values[row] = bowl_at_ones(points + row * dim, dim);
    return ++calls == 3 ? 42 : 0;
}

START_TEST(a_failing_batch_callback_ends_the_search_and_keeps_the_best)
{
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_set_batch_callback(problem, fail_on_third_batch, NULL, 0));
    throng_solver *solver = solver_with(problem, NULL, "population=10");
    for (int again = 0; again < 2; again++)
        assert_status(throng_solver_run(solver), THRONG_ERROR_CALLBACK, "returned 42");
    const throng_result *result = throng_solver_result(solver);
    ck_assert(result->stop == THRONG_STOP_FAILED && result->best_point);
    ck_assert(calls == 3 && result->evaluations == 20 && result->invalid_evaluations == 2);
}
END_TEST

static pthread_t main_thread;
static atomic_bool left_main_thread;

static double note_thread(const double *x, int dim)
{
    if (!pthread_equal(pthread_self(), main_thread))
        left_main_thread = true;
    return bowl_at_ones(x, dim);
}

START_TEST(a_callback_stays_on_the_calling_thread_unless_declared_safe)
{
    main_thread = pthread_self();
    throng_problem *problem = box_problem(30);
    assert_ok(throng_problem_set_function(problem, note_thread, 0));
    solved(solver_with(problem, NULL, "population=4000 evals=4e4 threads=4"));
    solved(solver_with(problem, NULL, "population=4000 evals=4e4 threads=4 schedule=split"));
    solved(solver_with(problem, NULL, "runs=50 evals=1000 threads=4"));
    ck_assert(!left_main_thread);

    problem = box_problem(30);
    assert_ok(throng_problem_set_function(problem, note_thread, THRONG_THREAD_SAFE));
    throng_solver *solver = solver_with(problem, NULL, "population=4000 evals=4e7 threads=4");
    while (!left_main_thread && !throng_solver_done(solver))
        assert_ok(throng_solver_step(solver));
    ck_assert(left_main_thread);
}
END_TEST

START_TEST(evaluating_ignores_the_bounds_and_follows_the_precision)
{
    const double points[] = {101, 1.1};
    double values[2];
    assert_ok(throng_solver_evaluate(solver_with(bowl_problem(1), NULL, ""), points, 2, values));
    ck_assert(values[0] == 1e4 && values[1] == bowl_at_ones(&points[1], 1));

    const char *first = "#include <throng/objective.h>\n"
                        "throng_real objective(const throng_real *x, int n, const throng_data *d)"
                        "{ return x[0]; }";
    throng_solver *single = solver_with(source_problem(1, first), NULL, "precision=f32");
    ck_assert_double_eq(value_at(single, &points[1]), 1.1F);
}
END_TEST

void add_tests(void)
{
    add_test(stepping_and_asking_equal_running, 1);
    add_test(asking_twice_gives_the_same_rows, 1);
    add_test(seeds_and_runs_differ, 1);
    add_test(the_summary_is_the_best_run_with_totals, 1);
    add_test(a_target_ends_the_first_generation_that_reaches_it, 1);
    add_test(stagnation_counts_from_the_best_evaluation, 1);
    add_test(a_time_limit_ends_a_search_but_not_before_its_first_point, 1);
    add_test(the_summary_says_when_the_clock_cut_any_run_short, 1);
    add_test(a_stop_between_steps_costs_no_more_evaluations, 1);
    add_test(a_stop_before_the_search_still_gives_a_point, 1);
    add_test(a_signal_handler_can_stop_a_search_within_a_generation, 2);
    add_test(progress_comes_by_its_interval_and_once_at_the_end, 3);
    add_test(a_trace_holds_true_improvements_and_stays_short, 1);
    add_test(a_failing_batch_callback_ends_the_search_and_keeps_the_best, 1);
    add_test(a_callback_stays_on_the_calling_thread_unless_declared_safe, 1);
    add_test(evaluating_ignores_the_bounds_and_follows_the_precision, 1);
}
