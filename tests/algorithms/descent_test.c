/* lbfgs, sqp, and both as a part of auto. They run on the CPU alone. */
#include <math.h>
#include <stdlib.h>

#include "../../algorithms/descent/qp.c" /* NOLINT(bugprone-suspicious-include): it is not exported */
#include "harness.h"
#include "solving.h"

static const char *const methods[] = {"lbfgs", "sqp", "auto"};

static throng_solver *on_cpu(throng_problem *problem, const char *method, const char *options)
{
    return solver_with(problem, method, text("backend=cpu %s", options));
}

/* ---- Quadratic programs, against Hildreth's ascent of the dual ---- */

START_TEST(a_quadratic_program_has_the_solution_of_another_method)
{
    enum { N = 5, ROWS = 4, LIMITS = N + ROWS };
    unsigned short seed[3] = {7, 1, (unsigned short)_i};
    double normals[LIMITS][N] = {{0}};
    double lower[LIMITS], upper[LIMITS], gradient[N], bend[N], hessian[N][N];
    for (int k = 0; k < LIMITS; k++) {
        for (int i = 0; i < N; i++)
            normals[k][i] = k < N ? k == i : erand48(seed) - 0.5;
        lower[k] = k % 3 ? -erand48(seed) : -INFINITY;
        upper[k] = erand48(seed);
    }
    lower[N] = upper[N] = 0;
    for (int i = 0; i < N; i++) {
        gradient[i] = 8 * erand48(seed) - 4;
        bend[i] = 2 * erand48(seed) - 1;
    }
    for (int i = 0; i < N * N; i++)
        hessian[i / N][i % N] = (i / N == i % N) + bend[i / N] * bend[i % N];
    double x[N];
    ck_assert(
        solve_qp(&(quadratic_program){N, ROWS, *hessian, gradient, normals[N], lower, upper}, x));

    /* The Hessian's inverse is I - b b' / (1 + b.b). */
    const double shrink = 1 / (1 + dot(bend, bend, N));
    double expected[N], multipliers[LIMITS] = {0};
    for (int i = 0; i < N; i++)
        expected[i] = shrink * bend[i] * dot(bend, gradient, N) - gradient[i];
    for (int turn = 0; turn < 20000 * LIMITS; turn++) {
        const int k = turn % LIMITS;
        double move[N];
        for (int i = 0; i < N; i++)
            move[i] = normals[k][i] - shrink * bend[i] * dot(bend, normals[k], N);
        const double rate = dot(move, normals[k], N);
        const double without = dot(normals[k], expected, N) - multipliers[k] * rate;
        const double multiplier = (fmin(fmax(without, lower[k]), upper[k]) - without) / rate;
        add_multiple(expected, multiplier - multipliers[k], move, N);
        multipliers[k] = multiplier;
    }
    for (int i = 0; i < N; i++)
        ck_assert_double_eq_tol(x[i], expected[i], 1e-7);
}
END_TEST

/* ---- Answers ---- */

static throng_problem *bounded_formula(int dim, double lower, double upper, const char *formula)
{
    throng_problem *problem = formula_problem(dim, formula);
    assert_ok(throng_problem_set_box(problem, lower, upper));
    return problem;
}

#define VALLEY "(1-x1)^2+100*(x2-x1^2)^2"

START_TEST(any_box_gives_the_minimum)
{
    for (int power = 1; power <= 10; power += 3) {
        throng_problem *problem =
            bounded_formula(3, -pow(10, power), pow(10, power), VALLEY "+(1-x2)^2+100*(x3-x2^2)^2");
        for (int seed = 0; seed < 3; seed++)
            ck_assert_double_lt(
                solved(on_cpu(problem, methods[_i], text("seed=%d", seed)))->best_value, 1e-8);
    }
}
END_TEST

START_TEST(a_start_is_refined_at_its_own_scale)
{
    static const double starts[][2] = {{-1.2, 1}, {0, 0}};
    for (int i = 0; i < COUNT_OF(starts); i++) {
        throng_solver *solver =
            on_cpu(bounded_formula(2, -1e9, 1e9, VALLEY), methods[_i], "evals=400");
        assert_ok(throng_solver_set_start(solver, starts[i]));
        ck_assert_double_lt(solved(solver)->best_value, 1e-8);
    }
}
END_TEST

/* Each variable's minimum is 2, held within its own bounds. One is fixed, and one whole. */
START_TEST(bounds_hold_a_minimum_exactly)
{
    throng_problem *problem =
        bounded_formula(5, 0, 1, "-((x1-2)^2+(x2-2)^2+(x3-2)^2+(x4-2)^2+(x5-2)^2)");
    assert_ok(throng_problem_set_bounds(problem, (double[]){0, 3, 1, 1e-3, 2},
                                        (double[]){1, 4, 1, 1e3, 2.5}));
    assert_ok(throng_problem_set_variable(problem, 3, NULL, THRONG_LOG_SCALE));
    assert_ok(throng_problem_set_variable(problem, 4, NULL, THRONG_INTEGER));
    assert_ok(throng_problem_set_maximize(problem, 1));
    const throng_result *result = solved(on_cpu(problem, methods[_i], "evals=300"));
    ck_assert(result->best_point[0] == 1 && result->best_point[1] == 3);
    ck_assert_double_eq_tol(result->best_value, -3, 1e-10);
}
END_TEST

START_TEST(a_valley_in_100_variables_is_followed)
{
    const throng_result *result = solved(
        on_cpu(named_problem("bbob:f9:i101", 100), _i ? "auto" : "lbfgs", "target_error=1e-8"));
    ck_assert_int_eq(result->stop, THRONG_STOP_TARGET);
}
END_TEST

/* Near a value of 0, a probe may be better than the point that it probes. That is no rival's. */
START_TEST(a_descent_does_not_lag_behind_its_own_probes)
{
    const char *options = text("evals=1e6 target_error=1e-8 seed=%d", _i);
    ck_assert_int_eq(
        solved(on_cpu(named_problem("rosenbrock:shifted", 100), "auto", options))->stop,
        THRONG_STOP_TARGET);
}
END_TEST

/* Published optima, which use an equality's tolerance of 1e-4. */
START_TEST(constrained_problems_take_few_evaluations)
{
    static const char *const names[] = {"g04", "g06", "g07", "g09", "g11"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const throng_result *result = solved(
            on_cpu(named_problem(names[i], 0), methods[1 + _i], "evals=3000 target_error=1e-4"));
        ck_assert_msg(result->stop == THRONG_STOP_TARGET, "%s ends at %g", names[i],
                      result->best_value);
    }
}
END_TEST

/* The nearest point of a disc to (3, 4). */
START_TEST(the_units_of_inequalities_and_values_do_not_matter)
{
    for (int power = -8; power <= 8; power += 4) {
        throng_problem *problem =
            bounded_formula(2, -5, 5, text("1e%d*((x1-3)^2+(x2-4)^2)", -power));
        assert_ok(throng_problem_add_constraint(problem, text("1e%d*(x1^2+x2^2-1) <= 0", power)));
        assert_ok(throng_problem_add_constraint(problem, "x1 <= 0.9"));
        const throng_result *result = solved(on_cpu(problem, methods[1 + _i], "evals=200"));
        ck_assert_double_eq_tol(result->best_value * pow(10, power), 16, 1e-7);
    }
}
END_TEST

/* Two suppliers and three customers, so one equality follows from the others. By hand, the least
 * cost is 10 + 20 + 15 + 20. */
START_TEST(redundant_equalities_are_met)
{
    static const char *const rows[] = {"x1+x2+x3 = 20", "x4+x5+x6 = 25", "x1+x4 = 10", "x2+x5 = 15",
                                       "x3+x6 = 20"};
    throng_problem *problem = bounded_formula(6, 0, 30, "x1+2*x2+5*x3+4*x4+3*x5+x6");
    for (int i = 0; i < COUNT_OF(rows); i++)
        assert_ok(throng_problem_add_constraint(problem, rows[i]));
    ck_assert_double_eq_tol(
        solved(on_cpu(problem, methods[1 + _i], "evals=500 equality_tolerance=1e-9"))->best_value,
        65, 1e-6);
}
END_TEST

static int gradient_calls;

static double bowl_by_callback(const double *x, int dim, void *user)
{
    (void)user;
    return bowl_at_ones(x, dim);
}

static double bowl_with_gradient(const double *x, int dim, double *gradient, void *user)
{
    gradient_calls++;
    for (int d = 0; d < dim; d++)
        gradient[d] = 2 * (x[d] - 1);
    return bowl_by_callback(x, dim, user);
}

START_TEST(a_gradient_spares_the_differences)
{
    throng_problem *problem = box_problem(50);
    assert_ok(throng_problem_set_callback(problem, bowl_by_callback, NULL, 0));
    assert_ok(throng_problem_set_gradient(problem, bowl_with_gradient, NULL));
    ck_assert_double_lt(solved(on_cpu(problem, methods[_i], "evals=30"))->best_value, 1e-12);
    ck_assert_int_ge(gradient_calls, 30);
}
END_TEST

static double staircase(const double *x, int dim)
{
    return floor(100 * bowl_at_ones(x, dim));
}

static double noisy_bowl(const double *x, int dim)
{
    return bowl_at_ones(x, dim) * (1 + 0.1 * sin(1e13 * x[0] + 3e12 * x[1]));
}

START_TEST(auto_gives_way_where_slopes_mean_nothing)
{
    throng_problem *problem = box_problem(6);
    assert_ok(throng_problem_set_function(problem, _i ? staircase : noisy_bowl, 0));
    ck_assert_double_lt(solved(on_cpu(problem, "auto", "evals=4000"))->best_value, 1e-8);
}
END_TEST

/* ---- The promises, which the contract suite checks only for kernels ---- */

enum { DIM = 4, BUDGET = 1501 };
static const double lower[DIM] = {-2, 0.5, 1e9, -1e-7}, upper[DIM] = {2, 0.5, 1e9 + 1, 1e-7};
static _Atomic int calls;

/* With a hole, and a minimum on a bound. */
static double awkward(const double *x, int dim, double *constraints, void *user)
{
    (void)user;
    calls++;
    for (int d = 0; d < dim; d++)
        if (!(x[d] >= lower[d] && x[d] <= upper[d]))
            abort();
    if (constraints)
        constraints[0] = x[0] * x[0] - 2;
    return fabs(x[0]) < 0.3 ? NAN : cos(5 * x[0]) + (x[2] - 1e9) + 1e7 * fabs(x[3]) + x[0];
}

static double unconstrained(const double *x, int dim, void *user)
{
    return awkward(x, dim, NULL, user);
}

static throng_problem *awkward_problem(int form, bool is_constrained)
{
    throng_problem *problem = box_problem(DIM);
    assert_ok(throng_problem_set_bounds(problem, lower, upper));
    if (is_constrained)
        assert_ok(throng_problem_set_constraints(problem, 1, 0));
    if (form == 0)
        assert_ok(is_constrained ? throng_problem_set_constrained_callback(problem, awkward, NULL,
                                                                           THRONG_THREAD_SAFE)
                                 : throng_problem_set_callback(problem, unconstrained, NULL,
                                                               THRONG_THREAD_SAFE));
    return problem;
}

static const char *course_of(const throng_result *result)
{
    return text("%a at %ld, %ld generations, %ld invalid", result->best_value,
                (long)result->best_evaluation, (long)result->generations,
                (long)result->invalid_evaluations);
}

START_TEST(every_way_of_evaluating_gives_the_same_search)
{
    const char *method = methods[_i < 3 ? _i : 2];
    const bool is_constrained = _i % 2;
    const char *options = text("evals=%d first_run=1", BUDGET);
    throng_problem *problem = awkward_problem(0, is_constrained);
    const char *course = course_of(solved(on_cpu(problem, method, options)));
    ck_assert_int_eq(calls, BUDGET);
    ck_assert_str_eq(course_of(solved(on_cpu(problem, method, text("%s schedule=split", options)))),
                     course);

    throng_solver *batch = on_cpu(problem, method, text("evals=%d runs=5 threads=3", BUDGET));
    solved(batch);
    ck_assert_str_eq(course_of(throng_solver_run_result(batch, 1)), course);

    throng_solver *asked = on_cpu(awkward_problem(1, is_constrained), method, options);
    while (!throng_solver_done(asked)) {
        const double *points = NULL;
        int64_t count = 0;
        double numbers[2 * 64];
        assert_ok(throng_solver_ask(asked, &points, &count));
        for (int64_t row = 0; row < count; row++) {
            double *own = numbers + row * (1 + is_constrained);
            *own = awkward(points + row * DIM, DIM, is_constrained ? own + 1 : NULL, NULL);
        }
        assert_ok(throng_solver_tell(asked, numbers));
    }
    ck_assert_str_eq(course_of(throng_solver_result(asked)), course);
}
END_TEST

/* Differences would need over 60 evaluations for one step. By Lagrange, the least sum of i x_i^2
 * with a total of 1 is 1 over the harmonic number. */
START_TEST(formulas_give_their_exact_slopes)
{
    enum { N = 60 };
    const char *squares = "x1^2";
    const char *total = "x1";
    double harmonic = 1;
    for (int i = 2; i <= N; i++) {
        squares = text("%s + %d*x%d^2", squares, i, i);
        total = text("%s + x%d", total, i);
        harmonic += 1.0 / i;
    }
    throng_problem *problem = box_problem(N);
    assert_ok(throng_problem_set_box(problem, 1e-6, 1));
    assert_ok(throng_problem_set_variable(problem, 4, NULL, THRONG_LOG_SCALE));
    assert_ok(throng_problem_set_formula(problem, text("-(%s)", squares)));
    assert_ok(throng_problem_set_maximize(problem, 1));
    assert_ok(throng_problem_add_constraint(problem, text("%s = 1", total)));
    ck_assert_double_eq_tol(solved(on_cpu(problem, methods[1 + _i], "evals=600"))->best_value,
                            -1 / harmonic, 1e-10);
}
END_TEST

START_TEST(a_source_is_scored_in_tiles_as_by_the_host)
{
    throng_problem *problem = named_problem("g09", 0);
    assert_ok(throng_problem_set_variable(problem, 2, NULL, THRONG_INTEGER));
    assert_ok(throng_problem_add_constraint(problem, "x1 + x2 <= 4"));
    const throng_result *tiled = solved(on_cpu(problem, "auto", "evals=3000"));
    ck_assert_str_eq(tiled->schedule, "tiled");
    ck_assert_str_eq(course_of(tiled),
                     course_of(solved(on_cpu(problem, "auto", "evals=3000 schedule=split"))));
}
END_TEST

START_TEST(a_search_resumes_in_any_phase)
{
    const char *method = methods[_i < 3 ? _i : 2];
    throng_problem *problem = awkward_problem(0, _i % 2);
    const char *course = course_of(solved(on_cpu(problem, method, "evals=200")));
    for (bool is_done = false; !is_done;) {
        throng_solver *solver = on_cpu(problem, method, "evals=200");
        assert_ok(throng_solver_set_checkpoint(solver, scratch_path("checkpoint"), 1e-9));
        for (int step = 0; step < 7 && !throng_solver_done(solver); step++)
            assert_ok(throng_solver_step(solver));
        if ((is_done = throng_solver_done(solver)))
            ck_assert_str_eq(course_of(throng_solver_result(solver)), course);
    }
}
END_TEST

START_TEST(what_does_not_fit_is_refused)
{
    assert_status(throng_solver_run(on_cpu(named_problem("g06", 0), "lbfgs", "")),
                  THRONG_ERROR_INPUT, "use sqp");
    assert_status(throng_solver_run(on_cpu(bowl_problem(401), "sqp", "")), THRONG_ERROR_INPUT,
                  "at most 400");
    ck_assert_int_eq(solved(on_cpu(bowl_problem(3), "lbfgs", "restart=off"))->stop,
                     THRONG_STOP_FINISHED);
}
END_TEST

void add_tests(void)
{
    add_test(a_quadratic_program_has_the_solution_of_another_method, 40);
    add_test(any_box_gives_the_minimum, 3);
    add_test(a_start_is_refined_at_its_own_scale, 3);
    add_test(bounds_hold_a_minimum_exactly, 3);
    add_long_test(add_test, a_valley_in_100_variables_is_followed, 2);
    add_long_test(add_test, a_descent_does_not_lag_behind_its_own_probes, 3);
    add_test(constrained_problems_take_few_evaluations, 2);
    add_test(the_units_of_inequalities_and_values_do_not_matter, 2);
    add_test(formulas_give_their_exact_slopes, 2);
    add_test(redundant_equalities_are_met, 2);
    add_test(a_gradient_spares_the_differences, 2);
    add_test(auto_gives_way_where_slopes_mean_nothing, 2);
    add_test(every_way_of_evaluating_gives_the_same_search, 4);
    add_test(a_source_is_scored_in_tiles_as_by_the_host, 1);
    add_test(a_search_resumes_in_any_phase, 4);
    add_test(what_does_not_fit_is_refused, 1);
}
