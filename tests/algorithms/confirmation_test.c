/* How auto ends where it is given no limit, and variables without bounds. */
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "solving.h"

static throng_solver *on_cpu(throng_problem *problem, const char *options)
{
    return solver_with(problem, "auto", text("backend=cpu %s", options));
}

/* ---- Confirmation ---- */

static const char *const easy[] = {"bbob:f1:i3", "bbob:f2:i3", "bbob:f5:i3", "bbob:f10:i3", "g07"};

START_TEST(an_easy_problem_ends_early_at_its_optimum)
{
    throng_problem *problem = named_problem(easy[_i], _i < 4 ? 5 : 0);
    throng_solver *solver = on_cpu(problem, "runs=7");
    solved(solver);
    int early = 0;
    for (int i = 0; i < 7; i++) {
        const throng_result *run = throng_solver_run_result(solver, i);
        early += strcmp(throng_stop_name(run->stop), "confirmed") == 0 &&
                 run->confirmations >= 15 && run->evaluations < 5000L * throng_problem_dim(problem);
        ck_assert_double_eq_tol(run->best_value, throng_problem_optimum(problem), 1e-8);
    }
    ck_assert_int_ge(early, 4);
}
END_TEST

/* Ripples, a plateau that all descents reach, and a narrow basin beside a broad one. */
static const char *const rugged[] = {"x1^2 + x2^2 - 10*cos(2*pi*x1) - 10*cos(2*pi*x2)",
                                     "max(x1^2 + x2^2, 4)",
                                     "min(x1^2 + x2^2, 9*((x1 - 3)^2 + (x2 + 3)^2) - 1)"};

START_TEST(restarts_that_disagree_leave_the_whole_budget)
{
    throng_solver *solver = on_cpu(formula_problem(2, rugged[_i]), "runs=5");
    solved(solver);
    for (int i = 0; i < 5; i++) {
        const throng_result *run = throng_solver_run_result(solver, i);
        ck_assert_double_eq_tol(run->best_value, ((double[]){-20, 4, -1})[_i], 1e-9);
        ck_assert_int_eq(run->evaluations, 20000);
    }
}
END_TEST

/* A hundred restarts seldom meet these: far from the bowl's bottom, near it, and on an equality. */
static const char *const wells[] = {"100*exp(-((x1 - 3)^2 + (x2 + 2)^2) / 0.02)",
                                    "6*exp(-((x1 - .3)^2 + (x2 - .2)^2) / 6e-4)",
                                    "60*exp(-(x1 - 3)^2 / 1e-4)"};

START_TEST(a_narrow_well_is_not_lost_by_ending_early)
{
    throng_problem *problem = formula_problem(2, text("x1^2 + x2^2 - %s", wells[_i]));
    if (_i == 2)
        assert_ok(throng_problem_add_constraint(problem, "x1 + x2 = 1"));
    throng_solver *solver = on_cpu(problem, "runs=20");
    solved(solver);
    int found = 0;
    for (int i = 0; i < 20; i++)
        found += throng_solver_run_result(solver, i)->best_value < -1;
    ck_assert_int_ge(found, 16);
}
END_TEST

/* Random wells that only some runs find, at any distance from the bowl's bottom. */
START_TEST(ending_early_finds_as_many_wells_as_the_whole_budget)
{
    unsigned short seed[3] = {7, 1, 5};
    int found[2] = {0};
    for (int well = 0; well < 40; well++) {
        const int dim = 2 + well % 2;
        const double far = 4 * pow(0.01, erand48(seed));
        const double angle = 2 * M_PI * erand48(seed);
        const double width = far * pow(2000, -1.0 / dim) * pow(10, 0.8 * erand48(seed) - 0.6);
        const char *more = dim > 2 ? "+ x3^2" : "";
        throng_problem *problem = formula_problem(
            dim, text("x1^2 + x2^2 %s - %g*exp(-((x1 - %g)^2 + (x2 - %g)^2 %s) / %g)", more,
                      ((double[]){1.3, 3, 20})[well % 3] * far * far, far * cos(angle),
                      far * sin(angle), more, width * width));
        for (int way = 0; way < 2; way++) {
            throng_solver *solver = on_cpu(problem, way ? "runs=8 confirm=off" : "runs=8");
            solved(solver);
            for (int i = 0; i < 8; i++)
                found[way] += throng_solver_run_result(solver, i)->best_value < -0.1 * far * far;
        }
    }
    ck_assert_int_gt(found[1], 8);
    ck_assert_int_ge(found[0], found[1]);
}
END_TEST

START_TEST(ripples_far_from_zero_do_not_confirm_each_other)
{
    throng_problem *problem = formula_problem(
        2, "20 + (x1-5e4)^2 - 10*cos(2*pi*(x1-5e4)) + (x2-5e4)^2 - 10*cos(2*pi*(x2-5e4))");
    assert_ok(throng_problem_set_box(problem, 0, 1e5));
    assert_ok(throng_problem_add_constraint(problem, "x1 + x2 >= 1"));
    ck_assert_double_lt(solved(on_cpu(problem, text("seed=%d", _i)))->best_value, 1e-8);
}
END_TEST

START_TEST(an_infinite_slope_is_no_minimum)
{
    throng_problem *problem = formula_problem(2, "-0.1*sqrt(x1) + x1 + (x2 - 1)^2");
    assert_ok(throng_problem_set_box(problem, 0, 100));
    assert_ok(throng_problem_add_constraint(problem, "x1 + x2 <= 10"));
    ck_assert_double_eq_tol(solved(on_cpu(problem, text("seed=%d", _i)))->best_value, -0.0025,
                            1e-10);
}
END_TEST

START_TEST(any_limit_is_kept_to)
{
    static const char *const limits[] = {"evals=20000", "target=-1", "stagnation=1e6",
                                         "confirm=off"};
    const throng_result *result = solved(on_cpu(bowl_problem(2), limits[_i]));
    ck_assert_int_eq(result->evaluations, 20000);
    ck_assert_int_ge(result->confirmations, 100);
}
END_TEST

START_TEST(it_can_be_asked_for_where_there_are_descents)
{
    const throng_result *result = solved(on_cpu(bowl_problem(2), "time=60 confirm=on"));
    ck_assert_int_eq(result->stop, THRONG_STOP_CONFIRMED);
    assert_status(throng_solver_run(solver_with(bowl_problem(2), "de", "confirm=on")),
                  THRONG_ERROR_INPUT, "confirm has no effect");
}
END_TEST

START_TEST(a_larger_budget_carries_a_confirmed_search_on)
{
    static const char *const budgets[] = {"", "", "evals=30000"};
    throng_problem *problem = bowl_problem(2);
    int64_t spent[3];
    for (int turn = 0; turn < 3; turn++) {
        throng_solver *solver = on_cpu(problem, budgets[turn]);
        assert_ok(throng_solver_set_checkpoint(solver, scratch_path("saved"), 0));
        spent[turn] = solved(solver)->evaluations;
    }
    ck_assert(spent[0] < 10000 && spent[1] == spent[0] && spent[2] == 30000);
}
END_TEST

/* As after a kill, which leaves the checkpoint from before the first evaluation. */
START_TEST(a_search_that_begins_again_still_ends_early)
{
    throng_problem *problem = bowl_problem(2);
    throng_solver *killed = on_cpu(problem, "");
    assert_ok(throng_solver_set_checkpoint(killed, scratch_path("saved"), 1e3));
    assert_ok(throng_solver_step(killed));
    throng_solver *resumed = on_cpu(problem, "");
    assert_ok(throng_solver_set_checkpoint(resumed, scratch_path("saved"), 1e3));
    ck_assert_int_eq(solved(resumed)->evaluations, solved(on_cpu(problem, ""))->evaluations);
}
END_TEST

/* ---- Without bounds ---- */

START_TEST(a_start_takes_the_place_of_bounds)
{
    static const char *const formulas[] = {"(x1 - 1)^2 + 100*(x2 - x1^2)^2",
                                           "abs(x1 - 1e7) + abs(x2 + 3)"};
    throng_problem *problem = formula_problem(2, formulas[_i]);
    assert_ok(throng_problem_set_box(problem, -INFINITY, INFINITY));
    throng_solver *solver = on_cpu(problem, "");
    assert_status(throng_solver_run(solver), THRONG_ERROR_INPUT, "variable 1 has no lower bound");
    assert_status(throng_solver_set_start(solver, (double[]){INFINITY, 1}), THRONG_ERROR_INPUT, "");
    assert_ok(throng_solver_set_start(solver, (double[]){-1.2, 1}));
    const throng_result *result = solved(solver);
    ck_assert_double_lt(result->best_value, 1e-8);
    ck_assert_ptr_null(result->note);
    ck_assert(isinf(*throng_problem_lower(problem)));
}
END_TEST

START_TEST(a_search_that_runs_away_says_so)
{
    throng_problem *problem = formula_problem(2, "x1 - x2");
    assert_ok(throng_problem_set_box(problem, 2, INFINITY));
    throng_solver *solver = on_cpu(problem, "");
    assert_ok(throng_solver_set_start(solver, (double[]){3, 3}));
    const throng_result *result = solved(solver);
    ck_assert_double_eq(result->best_point[0], 2);
    assert_contains(result->note, "variable 2 ran to 3e+12");
}
END_TEST

void add_tests(void)
{
    add_test(an_easy_problem_ends_early_at_its_optimum, COUNT_OF(easy));
    add_test(restarts_that_disagree_leave_the_whole_budget, COUNT_OF(rugged));
    add_test(a_narrow_well_is_not_lost_by_ending_early, COUNT_OF(wells));
    add_test(ending_early_finds_as_many_wells_as_the_whole_budget, 1);
    add_test(ripples_far_from_zero_do_not_confirm_each_other, 4);
    add_test(an_infinite_slope_is_no_minimum, 5);
    add_test(any_limit_is_kept_to, 4);
    add_test(it_can_be_asked_for_where_there_are_descents, 1);
    add_test(a_larger_budget_carries_a_confirmed_search_on, 1);
    add_test(a_search_that_begins_again_still_ends_early, 1);
    add_test(a_start_takes_the_place_of_bounds, 2);
    add_test(a_search_that_runs_away_says_so, 1);
}
