/* The arithmetic of scales and ranking keys, and what is refused. The contract suite has the rest.
 */
#include <math.h>

#include <throng/detail/constraints.h>
#include <throng/detail/variable_maps.h>

#include "harness.h"
#include "solving.h"

START_TEST(the_log_scale_agrees_with_the_library)
{
    for (int step = -9000; step <= 9000; step++) {
        const double exponent = step * 0.10371;
        ck_assert_double_eq_tol(throng_times_exp2(3, exponent) / (double)(3 * exp2l(exponent)), 1,
                                7e-16);
    }
    ck_assert_double_eq(throng_times_exp2(1e-4, 0), 1e-4);
}
END_TEST

START_TEST(ranking_keys_follow_debs_rules)
{
    const double sign = _i ? -1 : 1;
    double before = sign * throng_ranking_key(sign * 1e300, 0, sign);
    for (int exponent = -3070; exponent <= 3080; exponent++) {
        const double violation = pow(10, exponent / 10.0);
        const double cost = sign * throng_ranking_key(-exponent, violation, sign);
        ck_assert(cost > before && isfinite(cost));
        ck_assert_double_eq_tol(throng_violation_of(cost) / violation, 1, 1e-13);
        before = cost;
    }
    ck_assert(isnan(throng_ranking_key(NAN, 1, sign)) && isnan(throng_ranking_key(1, NAN, sign)));
    ck_assert(isnan(throng_ranking_key(1, INFINITY, sign)) &&
              isnan(throng_ranking_key(1e305, 0, sign)));
}
END_TEST

START_TEST(each_whole_value_gets_an_equal_share)
{
    enum { COUNT = 4000 };
    throng_problem *problem = box_problem(1);
    assert_ok(throng_problem_set_box(problem, -1.7, 2.2));
    assert_ok(throng_problem_set_variable(problem, 0, NULL, THRONG_INTEGER));
    const double *points = NULL;
    int64_t count = 0;
    assert_ok(throng_solver_ask(solver_with(problem, "pso", text("population=%d", COUNT)), &points,
                                &count));
    int seen[4] = {0};
    for (int64_t i = 0; i < count; i++) {
        ck_assert(points[i] != 0 || !signbit(points[i]));
        seen[(int)points[i] + 1]++;
    }
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq_tol(seen[i], COUNT / 4.0, 110);
}
END_TEST

START_TEST(an_impossible_problem_ends_at_its_least_violation)
{
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_set_formula(problem, "10*x1 + x2"));
    assert_ok(throng_problem_add_constraint(problem, "x1 + x2 >= 11"));
    throng_solver *solver =
        solver_with(problem, "pso", text("target=1e308 backend=%s", test_backend()));
    assert_status(throng_solver_run(solver), THRONG_ERROR_INFEASIBLE, "the least violation was 1");
    const throng_result *result = throng_solver_result(solver);
    ck_assert(!result->feasible && result->stop == THRONG_STOP_EVALUATIONS);
    ck_assert_double_eq_tol(result->violation, 1, 1e-12);
    ck_assert_double_eq_tol(result->best_value, 55, 1e-10);
}
END_TEST

START_TEST(a_miscounted_constraint_never_passes_as_feasible)
{
    throng_problem *problem = source_problem(2, "double objective(const double *x, int n, double "
                                                "*g) { g[0] = -1; g[1] = 1; return x[0]; }");
    assert_ok(throng_problem_set_constraints(problem, _i ? 3 : 1, 0));
    throng_solver *solver =
        solver_with(problem, "pso", text("evals=99 backend=%s", test_backend()));
    assert_status(throng_solver_run(solver), THRONG_ERROR_NO_VALID_POINT,
                  "more or fewer constraints");
}
END_TEST

START_TEST(compiles_for_the_gpu_without_one)
{
    static const char *const options[] = {"schedule=resident", "schedule=streaming precision=f32",
                                          "schedule=split"};
    throng_problem *problem = named_problem(_i == 1 ? "rastrigin:shifted" : "pressure-vessel", 4);
    assert_ok(throng_problem_set_variable(problem, 2, NULL, THRONG_INTEGER));
    assert_ok(throng_problem_add_constraint(problem, "sin(x1) <= x2^0.5"));
    assert_ok(
        throng_solver_check(solver_with(problem, "pso", text("backend=cuda %s", options[_i]))));
}
END_TEST

static throng_status check_with_variable(double lower, double upper, unsigned flags,
                                         const char *options)
{
    throng_problem *problem = bowl_problem(2);
    assert_ok(throng_problem_set_bounds(problem, (double[]){0, lower}, (double[]){1, upper}));
    assert_ok(throng_problem_set_variable(problem, 1, "n", flags));
    return throng_solver_check(solver_with(problem, NULL, options));
}

static double above_a_line(const double *x, int dim, double *constraints, void *user)
{
    (void)dim, (void)user;
    constraints[0] = 1 - x[0] - x[1];
    return x[0];
}

START_TEST(a_constrained_callback_needs_its_count)
{
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_set_constrained_callback(problem, above_a_line, NULL, 0));
    assert_status(throng_solver_run(solver_with(problem, NULL, "")), THRONG_ERROR_INPUT,
                  "throng_problem_set_constraints");
}
END_TEST

START_TEST(refuses_what_cannot_be_searched)
{
    const throng_status refused = THRONG_ERROR_INPUT;
    assert_status(check_with_variable(0.2, 0.8, THRONG_INTEGER, ""), refused,
                  "variable 2 (n): no integer");
    assert_status(check_with_variable(0, 1e7, THRONG_INTEGER, "precision=f32"), refused,
                  "integer's bounds");
    assert_status(check_with_variable(0, 1, THRONG_LOG_SCALE, ""), refused, "lower bound above 0");
    assert_status(check_with_variable(0, 1, 0, "workers=2"), refused,
                  "without an external program");
    assert_status(check_with_variable(0, 1, 0, "equality_tolerance=1"), refused,
                  "without constraints");

    throng_problem *problem = bowl_problem(2);
    assert_ok(throng_problem_set_variable(problem, 0, "n", THRONG_INTEGER));
    assert_status(throng_problem_set_variable(problem, 1, "n", 0), refused, "both named");
    assert_status(throng_problem_set_variable(problem, 1, "a b", 0), refused, "cannot name");
    assert_status(throng_problem_set_variable(problem, 2, NULL, 0), refused, "from 0 to 1");
    assert_status(throng_problem_set_constraints(problem, 1000, 1), refused, "0 to 1000");
    assert_ok(throng_problem_set_constraints(problem, 1, 0));
    throng_solver *solver = solver_with(problem, NULL, "");
    assert_status(throng_solver_set_starts(solver, (double[]){1, 1, 1.5, 1}, 2), refused,
                  "start 2, variable 1 (n): the start 1.5 is not an integer");
    assert_status(throng_solver_run(solver), refused, "constrained_callback");
}
END_TEST

void add_tests(void)
{
    add_test(the_log_scale_agrees_with_the_library, 1);
    add_test(ranking_keys_follow_debs_rules, 2);
    add_test(each_whole_value_gets_an_equal_share, 1);
    add_backend_test(an_impossible_problem_ends_at_its_least_violation, 1);
    add_backend_test(a_miscounted_constraint_never_passes_as_feasible, 2);
    add_cuda_build_test(compiles_for_the_gpu_without_one, 3);
    add_test(a_constrained_callback_needs_its_count, 1);
    add_test(refuses_what_cannot_be_searched, 1);
}
