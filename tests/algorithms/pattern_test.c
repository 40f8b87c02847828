/* Pattern search: the local step, and the solver built on it. */
#include <math.h>

#include "asking.h"
#include "harness.h"
#include "solving.h"

enum { DIM = 4, FIXED = 2 };

static double valley(const double *x, int dim)
{
    return fabs(x[0] - 1) + 3 * fabs(x[1] - x[0]) + bowl_at_ones(x, dim);
}

static int differing_axis(const double *a, const double *b)
{
    int axis = -1;
    for (int d = 0; d < DIM; d++) {
        ck_assert(a[d] == b[d] || axis < 0);
        axis = a[d] != b[d] ? d : axis;
    }
    return axis;
}

/* Follows the first generation with the rule as the manual states it. */
START_TEST(trials_follow_the_rule)
{
    enum { TRIALS = 60 };
    throng_problem *problem = box_problem(DIM);
    assert_ok(
        throng_problem_set_bounds(problem, (double[]){-5, -5, 2, -5}, (double[]){5, 5, 2, 5}));
    throng_solver *solver =
        solver_with(problem, "pattern",
                    text("population=1 local_evals=60 seed=%d backend=%s", _i, test_backend()));
    double best[DIM], trial[DIM], best_value = 0, value = 0;
    double steps[DIM] = {2.5, 2.5, 0, 2.5};
    answer_round(solver, valley, DIM, 1, best, &best_value);
    int axis = -1;
    bool reversed = false;
    for (int i = 0; i < TRIALS; i++) {
        answer_round(solver, valley, DIM, 1, trial, &value);
        axis = axis < 0 ? differing_axis(best, trial) : axis;
        ck_assert_int_eq(differing_axis(best, trial), axis);
        if (!reversed && best[axis] == copysign(5, steps[axis])) {
            steps[axis] = -steps[axis];
            reversed = true;
        }
        ck_assert_double_eq(trial[axis], fmin(fmax(best[axis] + steps[axis], -5), 5));
        const bool gained = value < best_value;
        steps[axis] = fmin(fmax(steps[axis] * (gained ? 2 : reversed ? 0.5 : -1), -10), 10);
        if (gained) {
            best[axis] = trial[axis];
            best_value = value;
        }
        reversed = !gained && !reversed;
        if (!reversed)
            axis = (axis + 1 + (axis + 1 == FIXED)) % DIM;
    }
    ck_assert_int_eq(throng_solver_result(solver)->generations, 1);
    ck_assert_double_eq(throng_solver_result(solver)->best_value, best_value);
}
END_TEST

START_TEST(a_step_is_a_whole_generation)
{
    static const char *const schedules[] = {"auto", "split"};
    throng_solver *solver =
        solver_with(named_problem("sphere", 3), "pso",
                    text("local=pattern population=7 evals=100 schedule=%s backend=%s",
                         schedules[_i], test_backend()));
    assert_ok(throng_solver_step(solver));
    ck_assert_int_eq(throng_solver_result(solver)->evaluations, 7 * (1 + 4 * 3));
    ck_assert_str_eq(throng_solver_get(solver, "local_evals"), "12");
    assert_ok(throng_solver_step(solver));
    ck_assert_int_eq(throng_solver_result(solver)->evaluations, 100);
}
END_TEST

START_TEST(pattern_moves_follow_a_curved_valley)
{
    throng_solver *solver = solver_with(named_problem("rosenbrock:shifted", 10), "pattern",
                                        "runs=5 evals=1e5 target=1e-8");
    ck_assert_double_le(median_value(solver), 1e-8);
}
END_TEST

START_TEST(restarts_leave_a_local_minimum)
{
    const char *options = "population=1 runs=5 evals=2e5 target=-10.5";
    throng_problem *problem = named_problem("shekel-10", 4);
    ck_assert_double_le(median_value(solver_with(problem, "pattern", options)), -10.5);
    throng_solver *without = solver_with(problem, "pattern", text("%s restart=0", options));
    ck_assert_int_lt(solved(solver_with(problem, "pattern", options))->evaluations,
                     solved(without)->evaluations);
}
END_TEST

START_TEST(hybrids_solve_rastrigin)
{
    throng_solver *solver = solver_with(named_problem("rastrigin:shifted", 20),
                                        _i ? "pso-ps" : "aco-ps", "runs=3 evals=2e7 target=1e-6");
    ck_assert_double_le(median_value(solver), 1e-6);
}
END_TEST

START_TEST(senseless_settings_are_refused)
{
    static const char *const cases[][3] = {
        {"aco-ps", "local=none", "cannot do without"},
        {"pso", "local_evals=5", "set local=pattern"},
        {"pattern", "population=1e6 local_evals=100", "at most 1e8 evaluations"},
        {"pso", "memory=texture backend=cpu", "need the cuda back end"}};
    assert_status(throng_solver_check(solver_with(bowl_problem(2), cases[_i][0], cases[_i][1])),
                  THRONG_ERROR_INPUT, cases[_i][2]);
}
END_TEST

void add_tests(void)
{
    add_backend_test(trials_follow_the_rule, 3);
    add_backend_test(a_step_is_a_whole_generation, 2);
    add_test(pattern_moves_follow_a_curved_valley, 1);
    add_test(restarts_leave_a_local_minimum, 1);
    add_test(hybrids_solve_rastrigin, 2);
    add_test(senseless_settings_are_refused, 4);
}
