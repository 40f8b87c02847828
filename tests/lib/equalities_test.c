/* Equalities that hold relative to their own scale, against optima that are known in closed form.
 */
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "solving.h"

static throng_solver *solver_of(throng_problem *problem, const char *method, const char *options)
{
    return solver_with(problem, method, text("backend=%s %s", test_backend(), options));
}

static throng_problem *constrained_formula(int dim, const char *objective, const char *constraint)
{
    throng_problem *problem = formula_problem(dim, objective);
    assert_ok(throng_problem_add_constraint(problem, constraint));
    return problem;
}

/* ---- Formulas ---- */

static const double units[] = {1e-9, 1, 1e11};
static const char *const methods[] = {"auto", "de", "cmaes", "pso"};

/* The point of a sphere that is furthest along (1, 2, 2) is that direction times the radius. */
START_TEST(the_units_of_a_formula_do_not_matter)
{
    const double unit = units[_i % 3];
    throng_problem *problem = constrained_formula(
        3, "-x1 - 2*x2 - 2*x3", text("%g * (x1^2 + x2^2 + x3^2) = %g", unit, 4 * unit));
    const throng_result *result = solved(solver_of(problem, methods[_i / 3], "evals=8000"));
    ck_assert_double_eq_tol(result->best_value, -6, 1e-7);
    ck_assert_double_le(fabs(result->constraints->value), 1e-9 * unit);
    ck_assert_double_eq_tol(result->constraints->tolerance / unit, 56e-10 / 9, 1e-11);
}
END_TEST

START_TEST(a_wide_box_does_not_widen_the_band)
{
    throng_problem *problem = constrained_formula(2, "(x1 - 1)^2 + (x2 - 3)^2", "x1 = x2");
    assert_ok(throng_problem_set_box(problem, -1e10, 1e10));
    ck_assert_double_eq_tol(solved(solver_of(problem, methods[_i], "evals=8000"))->best_value, 2,
                            1e-8);
}
END_TEST

/* Three supplies and three demands, of which one follows from the others. */
START_TEST(a_population_is_moved_onto_linear_equalities_within_its_bounds)
{
    enum { SIDE = 3, DIM = SIDE * SIDE, ROWS = 200 };
    unsigned short seed[3] = {3, 9, (unsigned short)_i};
    double totals[2 * SIDE] = {0};
    for (int d = 0; d < DIM; d++) {
        const double flow = 1 + floor(8 * erand48(seed));
        totals[d / SIDE] += flow;
        totals[SIDE + d % SIDE] += flow;
    }
    throng_problem *problem = box_problem(DIM);
    assert_ok(throng_problem_set_box(problem, 0, 12));
    for (int i = 0; i < SIDE; i++) {
        assert_ok(throng_problem_add_constraint(
            problem, text("x%d + x%d + x%d = %g", 3 * i + 1, 3 * i + 2, 3 * i + 3, totals[i])));
        assert_ok(throng_problem_add_constraint(
            problem, text("x%d + x%d + x%d = %g", i + 1, i + 4, i + 7, totals[SIDE + i])));
    }
    const double *x = NULL;
    int64_t count = 0;
    assert_ok(throng_solver_ask(solver_of(problem, "de", text("population=%d", ROWS)), &x, &count));
    ck_assert_int_eq(count, ROWS);
    for (int row = 0; row < ROWS; row++, x += DIM) {
        double sums[2 * SIDE] = {0};
        for (int d = 0; d < DIM; d++) {
            ck_assert(x[d] >= 0 && x[d] <= 12);
            sums[d / SIDE] += x[d];
            sums[SIDE + d % SIDE] += x[d];
        }
        for (int i = 0; i < 2 * SIDE; i++)
            ck_assert_double_eq_tol(sums[i], totals[i], 1e-11);
    }
}
END_TEST

static const char *const curves[] = {
    "pow(x1, x2)",     "sqrt(x1) * cbrt(x2)",  "exp(x1) / log(3 + x2)", "log10(x1) - log2(x2)",
    "sin(x1)*cos(x2)", "tan(x1) + asin(x2)",   "acos(x1) - atan(x2)",   "atan2(x1, x2)",
    "sinh(x1)^3",      "cosh(x1) * -tanh(x2)", "erf(x1) + abs(-x2)",    "min(x1, x2) / max(x1, x2)",
    "hypot(x1, x2)",   "mod(5 * x2, x1)",      "x1^4 - x1 * x2^2"};

/* A tolerance is a share of the slopes, so differences of values give it too. */
START_TEST(a_formulas_tolerance_follows_its_slopes)
{
    const double at[] = {0.4, 0.7};
    throng_problem *problem = constrained_formula(2, curves[_i], text("%s = 1e-3", curves[_i]));
    throng_solver *solver = solver_with(problem, "de", "evals=1 backend=cpu");
    double scale = 0;
    for (int d = 0; d < 2; d++) {
        double sides[2][2] = {{at[0], at[1]}, {at[0], at[1]}};
        sides[0][d] *= 1 + 1e-6;
        sides[1][d] *= 1 - 1e-6;
        scale += fabs(value_at(solver, sides[0]) - value_at(solver, sides[1])) / 2e-6;
    }
    assert_ok(throng_solver_set_start(solver, at));
    assert_status(throng_solver_run(solver), THRONG_ERROR_INFEASIBLE, "");
    ck_assert_double_eq_tol(throng_solver_result(solver)->constraints->tolerance / scale, 1e-10,
                            1e-13);
}
END_TEST

START_TEST(integers_stay_whole_and_log_scales_move)
{
    throng_problem *problem = constrained_formula(2, "(x1 - 3.2)^2", "x1 * x2 = 6e-5");
    assert_ok(throng_problem_set_bounds(problem, (double[]){1, 1e-9}, (double[]){9, 1}));
    assert_ok(throng_problem_set_variable(problem, 0, NULL, THRONG_INTEGER));
    assert_ok(throng_problem_set_variable(problem, 1, NULL, THRONG_LOG_SCALE));
    const throng_result *result =
        solved(solver_of(problem, "de", _i ? "evals=500 precision=f32" : "evals=500"));
    ck_assert_double_eq(result->best_point[0], 3);
    ck_assert_double_eq_tol(result->best_point[1] / 2e-5, 1, _i ? 1e-5 : 1e-12);
}
END_TEST

/* A power of two changes no digit, so any difference would come from weighing by the units. */
START_TEST(violations_are_compared_after_scaling)
{
    const double *points[2];
    for (int i = 0; i < 2; i++) {
        throng_problem *problem = constrained_formula(3, "x1", "x1 + x2 + x3 = 1");
        assert_ok(
            throng_problem_add_constraint(problem, text("%.0f * (x2 - 4) >= 0", ldexp(1, 40 * i))));
        assert_ok(throng_problem_add_constraint(problem, "x3^2 + (x1 + 3)^2 <= 0.01"));
        points[i] = solved(solver_of(problem, "de", "evals=3000"))->best_point;
    }
    ck_assert_mem_eq(points[0], points[1], 3 * sizeof(double));
}
END_TEST

/* In each, a band that widened with the point, or with the slopes, would lead the search astray. */
static const struct {
    const char *objective, *equality;
    double lower, upper, best; /* NaN if it is impossible */
} lures[] = {{"(x1 - x2 - 5)^2", "x1 - x2 = 1", -1e12, 1e12, 16},
             {"(x1 - x2 - 5)^2", "x1 = x2", -1e10, 1e10, 25},
             {"-cos(x1) - cos(x2)", "sin(x1) + sin(x2) = 1", -1e12, 1e12, -1.7320508},
             {"x1^2 + x2^2", "sin(x1) + cos(x2) = 3", -1e12, 1e12, NAN},
             {"x1 + x2", "1/x1 + 1/x2 = 1", 1e-15, 10, 4},
             {"x1 + x2", "log(x1) + log(x2) = 0", 1e-20, 10, 2},
             {"3*x1 + x2", "(0.1*x1 + 0.9*x2) / (x1 + x2) = 0.95", 0, 10, NAN},
             {"(x1 - 1e-15)^2 + (x2 - 2e-15)^2", "x1 + x2 = 1e-15", -1, 1, 2e-30},
             /* And in these, a full step of Newton's leads to where there is no value. */
             {"x1 + x2", "log(x1) + log(x2) = 0", 0, 1e4, 2},
             {"x1 + x2", "sqrt(x1) + sqrt(x2) = 1", -1, 1e4, 0.5},
             {"x1 + x2", "1/x1 + 1/x2 = 1", 0, 1e10, 4},
             {"x1*log(x1) + x2*log(x2)", "x1 + x2 = 1", 0, 1e4, -M_LN2}};

START_TEST(no_place_loosens_a_formula)
{
    throng_problem *problem = constrained_formula(2, lures[_i].objective, lures[_i].equality);
    assert_ok(throng_problem_set_box(problem, lures[_i].lower, lures[_i].upper));
    throng_solver *solver = solver_with(problem, "auto", "evals=10000 backend=cpu");
    if (isnan(lures[_i].best))
        assert_status(throng_solver_run(solver), THRONG_ERROR_INFEASIBLE, "");
    else
        ck_assert_double_eq_tol(solved(solver)->best_value / lures[_i].best, 1, 1e-5);
}
END_TEST

/* These are 25 wherever the equalities hold, and lower on one side. Far out, one bit is 1e-4. */
static const char *const level[][3] = {{"(x1 - x2 - 5)^2", "x1 = x2"},
                                       {"(3*x1 - 7*x2 - 5)^2", "3*x1 = 7*x2"},
                                       {"(x1 + x2 - x3 - 5)^2", "x1 + x2 = x3"},
                                       {"(x1 - x3 - 5)^2", "x1 = x2", "x2 = x3"}};

START_TEST(rounding_far_out_is_no_gain)
{
    const char *const *own = level[_i / 3];
    throng_problem *problem = constrained_formula(3, own[0], own[1]);
    if (own[2])
        assert_ok(throng_problem_add_constraint(problem, own[2]));
    assert_ok(throng_problem_set_box(problem, -1e12, 1e12));
    ck_assert_double_eq_tol(solved(solver_of(problem, methods[_i % 3], "evals=6000"))->best_value,
                            25, 1e-9);
}
END_TEST

START_TEST(a_given_tolerance_is_absolute)
{
    throng_problem *problem = constrained_formula(1, "x1", "1e-3 * x1 = 0");
    throng_solver *solver = solver_of(problem, "de", "evals=3000 equality_tolerance=1e-3");
    ck_assert_double_eq_tol(solved(solver)->best_value, -1, 1e-9);
    ck_assert_double_eq(throng_solver_result(solver)->constraints->tolerance, 1e-3);
    assert_status(throng_solver_check(solver_with(problem, "de", "schedule=resident")),
                  THRONG_ERROR_INPUT, "set equality_tolerance");
}
END_TEST

/* ---- The objective's own ---- */

enum { DIM = 3 };
static double own_unit = 1;
static int64_t calls;

/* The same sphere, with an inequality that never binds. */
static double on_sphere(const double *x, int dim, double *constraints, void *user)
{
    (void)dim, (void)user;
    calls++;
    constraints[0] = x[0] - 4.5;
    constraints[1] = own_unit * (x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 4);
    return -x[0] - 2 * x[1] - 2 * x[2];
}

static throng_problem *sphere_problem(void)
{
    throng_problem *problem = box_problem(DIM);
    assert_ok(throng_problem_set_constraints(problem, 1, 1));
    assert_ok(throng_problem_set_constrained_callback(problem, on_sphere, NULL, 0));
    return problem;
}

START_TEST(the_units_of_the_objectives_own_do_not_matter)
{
    own_unit = units[_i % 3];
    throng_problem *problem = sphere_problem();
    if (_i >= 3)
        assert_ok(throng_problem_set_box(problem, -1e10, 1e10));
    throng_solver *solver = solver_with(problem, "auto", "evals=5000 backend=cpu");
    const throng_result *result = solved(solver);
    ck_assert_int_eq(calls, 5000);
    ck_assert_int_eq(result->evaluations, 5000);
    ck_assert_double_eq_tol(result->best_value, -6, 1e-6);
    ck_assert_double_eq_tol(result->constraints[1].tolerance / own_unit, 8e-7, 2e-8);

    const throng_score *score = NULL;
    assert_ok(throng_solver_score(solver, (double[]){0, 0, 2 + 1e-5}, &score));
    ck_assert_double_eq(score->violation, 0);
    assert_ok(throng_solver_score(solver, (double[]){0, 0, 2 + 1e-4}, &score));
    ck_assert_double_eq_tol(score->violation / own_unit, 3.2e-4, 1e-6);
}
END_TEST

static double gap_of_one(const double *x, int dim, double *constraints, void *is_curved)
{
    (void)dim;
    *constraints = is_curved ? expm1(x[0] - x[1] - 1) : x[0] - x[1] - 1;
    return pow(x[0] - x[1] - 5, 2);
}

START_TEST(large_variables_do_not_loosen_the_objectives_own)
{
    static const double boxes[][2] = {{0, 1e7}, {0, 1e5}, {1.7e9, 1.7e9 + 36}, {1e5, 1e5 + 20}};
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_set_box(problem, boxes[_i % 4][0], boxes[_i % 4][1]));
    assert_ok(throng_problem_set_constraints(problem, 0, 1));
    assert_ok(
        throng_problem_set_constrained_callback(problem, gap_of_one, _i % 2 ? problem : NULL, 0));
    for (int d = 0; _i == 4 && d < 2; d++)
        assert_ok(throng_problem_set_variable(problem, d, NULL, THRONG_INTEGER));
    ck_assert_double_eq_tol(solved(solver_with(problem, "auto", "evals=20000"))->best_value, 16,
                            1e-3);
}
END_TEST

/* By hand: the two dearest variables take their 0.3, and the next the 0.1 that is left. */
START_TEST(a_linear_one_in_source_is_kept_where_slopes_fail)
{
    throng_problem *problem = source_problem(
        4,
        "#include <math.h>\ndouble objective(const double *x, int n, double *c) {"
        "  double sum = 0; c[0] = -0.7e-7;"
        "  for (int i = 0; i < n; i++) { sum += (i + 1) * fabs(x[i] - 0.3); c[0] += 1e-7 * x[i]; }"
        "  return sum; }");
    assert_ok(throng_problem_set_box(problem, 0, 1));
    assert_ok(throng_problem_set_constraints(problem, 0, 1));
    ck_assert_double_eq_tol(solved(solver_of(problem, methods[_i], "evals=8000"))->best_value, 0.7,
                            1e-4);
}
END_TEST

static const char *course_of(const throng_result *result)
{
    return text("%a at %ld of %ld, within %a", result->best_value, (long)result->best_evaluation,
                (long)result->evaluations, result->constraints[1].tolerance);
}

/* Returns the number of rows. */
static int64_t ask_and_tell(throng_solver *solver)
{
    const double *points = NULL;
    int64_t count = 0;
    double numbers[3 * 64];
    assert_ok(throng_solver_ask(solver, &points, &count));
    for (int64_t row = 0; row < count; row++)
        numbers[3 * row] = on_sphere(points + row * DIM, DIM, numbers + 3 * row + 1, NULL);
    throng_solver_tell(solver, numbers);
    return count;
}

static const throng_result *ended(throng_solver *solver)
{
    throng_solver_run(solver);
    return throng_solver_result(solver);
}

static const char *const searches[][2] = {{"auto", "seed=0"},
                                          {"de", "population=12"},
                                          {"pso", "population=2"},
                                          {"pso-ps", "population=4"}};

START_TEST(probes_keep_the_budget_the_seed_and_checkpoints)
{
    const char *method = searches[_i][0];
    const char *options = text("evals=1500 %s", searches[_i][1]);
    throng_problem *problem = sphere_problem();
    const char *course =
        course_of(ended(solver_of(problem, method, text("%s first_run=1", options))));
    ck_assert_int_eq(calls, 1500);

    throng_solver *batch = solver_of(problem, method, text("%s runs=3", options));
    ended(batch);
    ck_assert_str_eq(course_of(throng_solver_run_result(batch, 1)), course);

    throng_solver *asked = solver_of(problem, method, text("%s first_run=1", options));
    while (!throng_solver_done(asked))
        ck_assert_int_le(ask_and_tell(asked), _i == 2 ? 2 : 64);
    ck_assert_str_eq(course_of(throng_solver_result(asked)), course);

    for (int turn = 0; turn < 2; turn++) {
        throng_solver *part = solver_of(problem, method, text("%s first_run=1", options));
        assert_ok(throng_solver_set_checkpoint(part, scratch_path("saved"), 0));
        for (int step = 0; turn == 0 && step < 9; step++)
            assert_ok(throng_solver_step(part));
        if (turn == 0)
            throng_solver_request_stop(part);
        const throng_result *result = ended(part);
        ck_assert(turn == 0 ? result->evaluations < 1500 : strcmp(course_of(result), course) == 0);
    }
}
END_TEST

START_TEST(every_small_budget_is_exact)
{
    const throng_result *result = ended(
        solver_of(sphere_problem(), _i % 2 ? "auto" : "pso-ps", text("evals=%d", 1 + _i / 2)));
    ck_assert_int_eq(calls, 1 + _i / 2);
    ck_assert_int_eq(result->evaluations, calls);
}
END_TEST

START_TEST(a_stop_between_probes_keeps_the_round_that_was_held)
{
    throng_solver *solver = solver_of(sphere_problem(), "pso", "population=2");
    ask_and_tell(solver);
    throng_solver_request_stop(solver);
    ask_and_tell(solver);
    ck_assert(throng_solver_done(solver));
    const throng_result *result = throng_solver_result(solver);
    ck_assert_int_eq(result->evaluations, 4);
    ck_assert_ptr_nonnull(result->best_point);
}
END_TEST

/* The best comes in the last of several generations, and is on the sphere only to eight digits. */
START_TEST(every_start_is_judged_by_its_own_slopes)
{
    const double starts[][DIM] = {{1, 1, 1},    {2, 0, 1e-4}, {3, 1, 2},
                                  {0, 2, 1e-4}, {4, 4, 4},    {0.66666667, 1.33333333, 1.33333333}};
    throng_solver *solver = solver_of(sphere_problem(), "pso", "population=2 evals=40");
    assert_ok(throng_solver_set_starts(solver, *starts, COUNT_OF(starts)));
    ck_assert_mem_eq(solved(solver)->best_point, starts[5], sizeof starts[5]);
    ck_assert_int_eq(calls, 40);
}
END_TEST

/* ---- The report ---- */

/* The published optimum of g07 has its first six constraints active. */
START_TEST(the_result_tells_active_constraints_from_slack_ones)
{
    throng_solver *solver =
        solver_of(named_problem("g07", 0), "de", _i ? "evals=2e5 schedule=split" : "evals=2e5");
    const throng_result *result = solved(solver);
    const throng_score *score = NULL;
    assert_ok(throng_solver_score(solver, result->best_point, &score));
    ck_assert_int_eq(result->constraint_count, 8);
    for (int i = 0; i < 8; i++) {
        ck_assert_double_eq_tol(result->constraints[i].value, score->constraints[i], 1e-12);
        ck_assert_int_eq(result->constraints[i].is_active, i < 6);
        ck_assert(!result->constraints[i].is_equality);
    }
}
END_TEST

START_TEST(activity_does_not_go_by_units)
{
    throng_problem *problem = constrained_formula(2, "(x1 - 3)^2 + x2^2", "1e9 * x1 <= 2.1e9");
    assert_ok(throng_problem_add_constraint(problem, "1e-12 * x2 <= 1e-14"));
    const throng_result *result =
        solved(solver_of(problem, "auto", _i ? "evals=5000 schedule=split" : "evals=5000"));
    ck_assert(result->constraints[0].is_active && !result->constraints[1].is_active);
}
END_TEST

START_TEST(nor_by_the_variables_size_or_offset)
{
    const double origin = _i ? 1.7e9 : 0;
    const double unit = _i ? 1 : 1e-12;
    throng_problem *problem =
        constrained_formula(1, "x1", text("x1 >= %.17g", origin + 100 * unit));
    assert_ok(throng_problem_add_constraint(problem, text("x1 <= %.17g", origin + 3000 * unit)));
    assert_ok(throng_problem_set_box(problem, origin, origin + 3600));
    const throng_result *result = solved(solver_of(problem, "auto", "evals=5000"));
    ck_assert(result->constraints[0].is_active && !result->constraints[1].is_active);
}
END_TEST

void add_tests(void)
{
    add_test(no_place_loosens_a_formula, COUNT_OF(lures));
    add_test(rounding_far_out_is_no_gain, 3 * COUNT_OF(level));
    add_test(large_variables_do_not_loosen_the_objectives_own, 5);
    add_backend_test(nor_by_the_variables_size_or_offset, 2);
    add_backend_test(the_units_of_a_formula_do_not_matter, 3 * COUNT_OF(methods));
    add_backend_test(a_wide_box_does_not_widen_the_band, COUNT_OF(methods));
    add_backend_test(a_population_is_moved_onto_linear_equalities_within_its_bounds, 5);
    add_test(a_formulas_tolerance_follows_its_slopes, COUNT_OF(curves));
    add_backend_test(integers_stay_whole_and_log_scales_move, 2);
    add_backend_test(violations_are_compared_after_scaling, 1);
    add_backend_test(a_given_tolerance_is_absolute, 1);
    add_test(the_units_of_the_objectives_own_do_not_matter, 6);
    add_backend_test(a_linear_one_in_source_is_kept_where_slopes_fail, 3);
    add_backend_test(probes_keep_the_budget_the_seed_and_checkpoints, COUNT_OF(searches));
    add_test(every_small_budget_is_exact, 30);
    add_backend_test(a_stop_between_probes_keeps_the_round_that_was_held, 1);
    add_backend_test(every_start_is_judged_by_its_own_slopes, 1);
    add_backend_test(the_result_tells_active_constraints_from_slack_ones, 2);
    add_backend_test(activity_does_not_go_by_units, 2);
}
