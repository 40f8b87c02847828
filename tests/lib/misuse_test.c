/* Bad arguments and calls out of order give a status and a message, and leave things usable. */
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "harness.h"
#include "solving.h"

#define assert_refuses_null(call) assert_status(call, THRONG_ERROR_INPUT, "NULL")

START_TEST(context_and_problem_functions_refuse_null)
{
    throng_problem *problem = box_problem(1);
    throng_problem *created = problem;
    const double one[] = {1};
    char line[8];
    assert_refuses_null(throng_context_create(NULL));
    assert_refuses_null(throng_context_load_plugin(NULL, "x"));
    assert_refuses_null(throng_context_load_plugin(own_context(), NULL));
    assert_refuses_null(throng_context_describe(NULL, "cpu", 0, line, sizeof line));
    assert_refuses_null(throng_context_describe(own_context(), NULL, 0, line, sizeof line));
    assert_refuses_null(throng_context_describe(own_context(), "cpu", 0, NULL, 8));
    assert_refuses_null(throng_problem_create(NULL, 1, &created));
    ck_assert_ptr_null(created);
    assert_refuses_null(throng_problem_create(own_context(), 1, NULL));
    assert_refuses_null(throng_problem_create_named(own_context(), NULL, 1, &created));
    assert_refuses_null(throng_problem_set_bounds(NULL, one, one));
    assert_refuses_null(throng_problem_set_bounds(problem, NULL, one));
    assert_refuses_null(throng_problem_set_bounds(problem, one, NULL));
    assert_refuses_null(throng_problem_set_box(NULL, 0, 1));
    assert_refuses_null(throng_problem_set_maximize(NULL, 1));
    assert_refuses_null(throng_problem_set_function(NULL, bowl_at_ones, 0));
    assert_refuses_null(throng_problem_set_function(problem, NULL, 0));
    assert_refuses_null(throng_problem_set_callback(problem, NULL, NULL, 0));
    assert_refuses_null(throng_problem_set_batch_callback(problem, NULL, NULL, 0));
    assert_refuses_null(throng_problem_set_device_callback(problem, NULL, NULL));
    assert_refuses_null(throng_problem_set_source(problem, NULL, ""));
    assert_refuses_null(throng_problem_set_source(problem, "", NULL));
    assert_refuses_null(throng_problem_load_source(problem, NULL));
    assert_refuses_null(throng_problem_add_data(problem, NULL, one, 1, 1));
    assert_refuses_null(throng_problem_add_data(problem, "a", NULL, 1, 1));
    assert_refuses_null(throng_problem_set_scratch(NULL, 1));
    ck_assert(throng_problem_dim(NULL) == 0 && isnan(throng_problem_optimum(NULL)));
    ck_assert(!throng_problem_lower(NULL) && !throng_problem_upper(NULL));
    ck_assert_ptr_null(throng_context_entry(NULL, THRONG_ALGORITHMS, 0));
    throng_problem_free(NULL);
    throng_context_free(NULL);
}
END_TEST

START_TEST(solver_functions_refuse_null)
{
    throng_solver *solver = solver_with(bowl_problem(1), NULL, "");
    throng_solver *created = solver;
    const double *points = NULL;
    int64_t count = 0;
    double one[] = {1};
    assert_refuses_null(throng_solver_create(NULL, NULL, &created));
    ck_assert_ptr_null(created);
    assert_refuses_null(throng_solver_create(bowl_problem(1), NULL, NULL));
    assert_refuses_null(throng_solver_set(NULL, "evals", "1"));
    assert_refuses_null(throng_solver_set(solver, NULL, "1"));
    assert_refuses_null(throng_solver_set(solver, "evals", NULL));
    assert_refuses_null(throng_solver_set_number(NULL, "evals", 1));
    assert_refuses_null(throng_solver_set_start(solver, NULL));
    assert_refuses_null(throng_solver_set_progress(NULL, NULL, NULL, 0));
    assert_refuses_null(throng_solver_check(NULL));
    assert_refuses_null(throng_solver_run(NULL));
    assert_refuses_null(throng_solver_step(NULL));
    assert_refuses_null(throng_solver_ask(solver, NULL, &count));
    assert_refuses_null(throng_solver_ask(solver, &points, NULL));
    assert_refuses_null(throng_solver_tell(NULL, one));
    assert_refuses_null(throng_solver_evaluate(solver, NULL, 1, one));
    assert_refuses_null(throng_solver_evaluate(solver, one, 1, NULL));
    assert_ok(throng_solver_ask(solver, &points, &count));
    assert_refuses_null(throng_solver_tell(solver, NULL));
    ck_assert(!throng_solver_get(NULL, "seed") && !throng_solver_get(solver, NULL));
    ck_assert(!throng_solver_result(NULL) && !throng_solver_run_result(NULL, 0));
    ck_assert(throng_solver_done(NULL));
    throng_solver_request_stop(NULL);
    throng_solver_free(NULL);
}
END_TEST

START_TEST(numbers_out_of_range_are_refused)
{
    throng_problem *problem = NULL;
    assert_status(throng_problem_create(own_context(), 0, &problem), THRONG_ERROR_INPUT, "not 0");
    assert_status(throng_problem_create(own_context(), INT_MAX, &problem), THRONG_ERROR_INPUT,
                  "from 1 to 1000000");
    problem = bowl_problem(1);
    assert_status(throng_problem_set_function(problem, bowl_at_ones, 2), THRONG_ERROR_INPUT,
                  "flags");
    assert_status(throng_problem_set_scratch(problem, -1), THRONG_ERROR_INPUT, "scratch");

    throng_solver *solver = solver_with(problem, NULL, "runs=2 evals=1");
    double one[] = {1};
    assert_status(throng_solver_evaluate(solver, one, -1, one), THRONG_ERROR_INPUT, "negative");
    assert_status(throng_solver_set_progress(solver, NULL, NULL, NAN), THRONG_ERROR_INPUT,
                  "interval");
    solved(solver);
    ck_assert(!throng_solver_run_result(solver, -1) && !throng_solver_run_result(solver, 2));
    assert_contains(throng_last_error(), "from 0 to 1");
    ck_assert_ptr_null(throng_context_entry(own_context(), THRONG_ALGORITHMS, INT_MIN));
    ck_assert_ptr_null(throng_context_entry(own_context(), (throng_category)9, 0));
    ck_assert_str_eq(throng_stop_name((throng_stop)-1), "unknown");
}
END_TEST

START_TEST(unknown_names_list_the_known_ones)
{
    throng_solver *solver = NULL;
    throng_problem *problem = NULL;
    assert_status(throng_solver_create(bowl_problem(1), "psi", &solver), THRONG_ERROR_INPUT,
                  "unknown algorithm 'psi'");
    assert_contains(throng_last_error(), "pso");
    assert_status(throng_problem_create_named(own_context(), "spear:x", 0, &problem),
                  THRONG_ERROR_INPUT, "unknown problem 'spear'");
    assert_contains(throng_last_error(), "sphere");
    assert_status(throng_solver_run(solver_with(bowl_problem(1), NULL, "backend=gpu")),
                  THRONG_ERROR_INPUT, "unknown back end 'gpu'; known: cpu");
}
END_TEST

START_TEST(an_incomplete_problem_is_refused)
{
    throng_solver *solver = solver_with(box_problem(1), NULL, "");
    double one[] = {1};
    assert_status(throng_solver_run(solver), THRONG_ERROR_INPUT, "no objective");
    assert_status(throng_solver_evaluate(solver, one, 1, one), THRONG_ERROR_INPUT, "no objective");

    throng_problem *unbounded = NULL;
    assert_ok(throng_problem_create(own_context(), 1, &unbounded));
    assert_ok(throng_problem_set_function(unbounded, bowl_at_ones, 0));
    solver = solver_with(unbounded, NULL, "");
    throng_problem_free(unbounded);
    assert_status(throng_solver_run(solver), THRONG_ERROR_INPUT, "no bounds");
    ck_assert_double_eq(value_at(solver, (double[]){11}), 100);
}
END_TEST

START_TEST(f32_refuses_bounds_that_it_cannot_hold)
{
    throng_problem *problem = bowl_problem(2);
    assert_ok(throng_problem_set_bounds(problem, (double[]){0, 0.1}, (double[]){1, 0.1}));
    assert_status(throng_solver_run(solver_with(problem, NULL, "precision=f32")),
                  THRONG_ERROR_INPUT, "variable 2: no f32 number lies in [0.1, 0.1]");
    problem = bowl_problem(1);
    assert_ok(throng_problem_set_box(problem, 0, 1e39));
    assert_status(throng_solver_run(solver_with(problem, NULL, "precision=f32")),
                  THRONG_ERROR_INPUT, "variable 1: in f32");
}
END_TEST

START_TEST(a_problem_is_frozen_while_it_has_a_solver)
{
    throng_problem *problem = bowl_problem(1);
    throng_solver *solver = NULL;
    assert_ok(throng_solver_create(problem, NULL, &solver));
    const throng_status statuses[] = {
        throng_problem_set_box(problem, 0, 1),
        throng_problem_set_maximize(problem, 1),
        throng_problem_set_function(problem, bowl_at_ones, 0),
        throng_problem_set_source(problem, "a.c", ""),
        throng_problem_load_source(problem, "examples/rastrigin.c"),
        throng_problem_add_data(problem, "a", (double[]){1}, 1, 1),
        throng_problem_set_scratch(problem, 1),
    };
    for (int i = 0; i < COUNT_OF(statuses); i++)
        assert_status(statuses[i], THRONG_ERROR_ORDER, "while a solver");
    throng_solver_free(solver);
    assert_ok(throng_problem_set_box(problem, 0, 1));
}
END_TEST

START_TEST(settings_are_frozen_once_the_search_has_begun)
{
    throng_solver *solver = solver_with(bowl_problem(1), NULL, "");
    assert_ok(throng_solver_check(solver));
    ck_assert_ptr_null(throng_solver_result(solver));
    assert_contains(throng_last_error(), "before the search");
    assert_ok(throng_solver_set(solver, "seed", "1"));
    assert_ok(throng_solver_step(solver));
    assert_status(throng_solver_set(solver, "seed", "2"), THRONG_ERROR_ORDER, "has begun");
    assert_status(throng_solver_set_start(solver, (double[]){0}), THRONG_ERROR_ORDER, "has begun");
}
END_TEST

START_TEST(a_failed_beginning_can_be_mended)
{
    throng_solver *solver = solver_with(bowl_problem(1), "pso", "population=1 evals=50");
    assert_status(throng_solver_run(solver), THRONG_ERROR_INPUT, "population of at least 2");
    ck_assert(!throng_solver_done(solver));
    assert_ok(throng_solver_set(solver, "population", "2"));
    ck_assert_int_eq(solved(solver)->evaluations, 50);
}
END_TEST

START_TEST(ask_and_tell_do_not_mix_with_steps)
{
    const double *points = NULL;
    int64_t count = 0;
    const double values[5] = {0};
    throng_solver *stepping = solver_with(bowl_problem(1), NULL, "population=5");
    assert_ok(throng_solver_step(stepping));
    assert_status(throng_solver_ask(stepping, &points, &count), THRONG_ERROR_ORDER, "mix");
    assert_status(throng_solver_tell(stepping, values), THRONG_ERROR_ORDER, "follow an ask");

    throng_solver *asking = solver_with(bowl_problem(1), NULL, "population=5");
    assert_status(throng_solver_tell(asking, values), THRONG_ERROR_ORDER, "follow an ask");
    assert_ok(throng_solver_ask(asking, &points, &count));
    assert_status(throng_solver_run(asking), THRONG_ERROR_ORDER, "mix");
    assert_ok(throng_solver_tell(asking, values));
    assert_status(throng_solver_tell(asking, values), THRONG_ERROR_ORDER, "follow an ask");
}
END_TEST

static double reenter(const double *x, int dim, void *user)
{
    throng_solver *solver = *(throng_solver **)user;
    assert_status(throng_solver_step(solver), THRONG_ERROR_ORDER, "its own callback");
    ck_assert_ptr_null(throng_solver_result(solver));
    return bowl_at_ones(x, dim);
}

static int reenter_from_progress(const throng_result *summary, void *user)
{
    assert_status(throng_solver_run(user), THRONG_ERROR_ORDER, "its own callback");
    ck_assert_ptr_eq(throng_solver_result(user), summary);
    return 0;
}

START_TEST(callbacks_cannot_advance_their_solver)
{
    throng_solver *solver = NULL;
    throng_problem *problem = box_problem(1);
    assert_ok(throng_problem_set_callback(problem, reenter, &solver, 0));
    solver = solver_with(problem, NULL, "population=5 evals=15");
    assert_ok(throng_solver_set_progress(solver, reenter_from_progress, solver, 0));
    ck_assert_int_eq(solved(solver)->evaluations, 15);
}
END_TEST

static void *fail_elsewhere(void *fresh)
{
    *(int *)fresh = strcmp(throng_last_error(), "") == 0;
    throng_context_create(NULL);
    return NULL;
}

START_TEST(each_thread_has_its_own_message)
{
    throng_solver_run(NULL);
    pthread_t thread;
    int fresh = 0;
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_elsewhere, &fresh), 0);
    pthread_join(thread, NULL);
    ck_assert(fresh);
    assert_contains(throng_last_error(), "throng_solver_run");
}
END_TEST

static double free_bytes(void)
{
    const char *line = strstr(read_whole("/proc/meminfo"), "MemAvailable:");
    ck_assert_ptr_nonnull(line);
    return 1024 * strtod(line + strlen("MemAvailable:"), NULL);
}

/* The swarm's three rows per particle would fit, and so would the row that is handed out. */
START_TEST(parts_that_fit_in_memory_only_one_by_one_are_refused)
{
    const int dim = 100000;
    const double population = floor(0.9 * free_bytes() / (3.0 * dim * sizeof(double)));
    throng_solver *solver =
        solver_with(box_problem(dim), "pso", text("population=%.0f", population));
    const double *points = NULL;
    int64_t count = 0;
    assert_status(throng_solver_ask(solver, &points, &count), THRONG_ERROR_MEMORY, "GB is free");
}
END_TEST

void add_tests(void)
{
    add_test(context_and_problem_functions_refuse_null, 1);
    add_test(solver_functions_refuse_null, 1);
    add_test(numbers_out_of_range_are_refused, 1);
    add_test(unknown_names_list_the_known_ones, 1);
    add_test(an_incomplete_problem_is_refused, 1);
    add_test(f32_refuses_bounds_that_it_cannot_hold, 1);
    add_test(a_problem_is_frozen_while_it_has_a_solver, 1);
    add_test(settings_are_frozen_once_the_search_has_begun, 1);
    add_test(a_failed_beginning_can_be_mended, 1);
    add_test(ask_and_tell_do_not_mix_with_steps, 1);
    add_test(callbacks_cannot_advance_their_solver, 1);
    add_test(each_thread_has_its_own_message, 1);
    add_test(parts_that_fit_in_memory_only_one_by_one_are_refused, 1);
}
