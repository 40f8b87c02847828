/* The check of a gradient, and the modes of the Hessian. */
#include <math.h>

#include "slopes.h"

static const double somewhere[] = {0.3, -5, 5, 2.5, -1e-9, 4.99999999};
enum { DIM = 6 };

START_TEST(a_right_gradient_passes)
{
    double gradient[DIM];
    double differences[DIM];
    double expected[DIM];
    valley(somewhere, DIM, expected, NULL);
    assert_ok(
        throng_solver_check_gradient(solver_here(valley_problem(DIM, (slope_form)_i), NULL, ""),
                                     somewhere, gradient, differences));
    for (int d = 0; d < DIM; d++) {
        ck_assert_double_eq_tol(gradient[d], expected[d], 1e-9);
        ck_assert_double_eq_tol(differences[d], expected[d], 1e-5 * fabs(expected[d]));
    }
}
END_TEST

static double flawed(const double *x, int dim, double *gradient, void *user)
{
    for (int d = 0; d < dim; d++)
        ck_assert(fabs(x[d]) <= 5);
    const double value = valley(x, dim, gradient, NULL);
    gradient[2] *= *(const double *)user;
    return value;
}

START_TEST(a_wrong_gradient_is_named)
{
    double factor = ((double[]){-1, 1.0001, NAN})[_i];
    assert_status(
        throng_solver_check_gradient(solver_here(sloped_problem(DIM, flawed, &factor), NULL, ""),
                                     somewhere, NULL, NULL),
        THRONG_ERROR_GRADIENT, "variable 3");
}
END_TEST

static const struct {
    const char *value, *slope;
    double at;
} awkward[] = {{"1e9 + x * x", "2 * x", 0.3},
               {"exp(-1e6 * x)", "-1e6 * exp(-1e6 * x)", 2e-6},
               {"sin(x)", "cos(x)", 2e5},
               {"log(x)", "1 / x", 1e-5},
               {"10 + x * x - 10 * cos(7 * x)", "2 * x + 70 * sin(7 * x)", 1e-9},
               {"x * x * x", "3 * x * x", 0}};

/* The last two are too near 0 for a wrong sign to show. */
START_TEST(awkward_scales_neither_hide_nor_feign_a_fault)
{
    for (int sign = 1; sign >= (_i < 4 ? -1 : 1); sign -= 2) {
        throng_problem *problem = NULL;
        assert_ok(throng_problem_create(own_context(), 1, &problem));
        assert_ok(throng_problem_set_source(
            kept_problem(problem), "a.c",
            text("#include <math.h>\ndouble objective(const double *p, int n) { double x = *p; "
                 "return %s; }\n"
                 "double objective_gradient(const double *p, int n, double *g)\n"
                 "{ double x = *p; *g = %d * (%s); return objective(p, n); }",
                 awkward[_i].value, sign, awkward[_i].slope)));
        assert_status(throng_solver_check_gradient(solver_here(problem, NULL, ""), &awkward[_i].at,
                                                   NULL, NULL),
                      sign > 0 ? THRONG_OK : THRONG_ERROR_GRADIENT, "");
    }
}
END_TEST

START_TEST(modes_do_not_trust_a_wrong_gradient)
{
    const throng_modes *modes = NULL;
    assert_status(throng_solver_modes(
                      solver_here(sloped_problem(3, flawed, &(double){_i ? NAN : -1}), NULL, ""),
                      (double[]){1, 1, 1.1}, &modes),
                  THRONG_ERROR_GRADIENT, "variable 3");
}
END_TEST

START_TEST(another_value_is_a_fault_too)
{
    throng_problem *problem = bowl_problem(DIM);
    assert_status(throng_solver_check_gradient(solver_here(bowl_problem(DIM), NULL, ""), somewhere,
                                               NULL, NULL),
                  THRONG_ERROR_INPUT, "no gradient");
    assert_ok(throng_problem_set_gradient(problem, valley, NULL));
    assert_status(
        throng_solver_check_gradient(solver_here(problem, NULL, ""), somewhere, NULL, NULL),
        THRONG_ERROR_GRADIENT, "but the objective is");
}
END_TEST

/* ---- Modes ---- */

static const throng_modes *modes_at(throng_problem *problem, const double *point)
{
    const throng_modes *modes = NULL;
    assert_ok(throng_solver_modes(solver_here(problem, NULL, ""), point, &modes));
    return modes;
}

/* A chain of springs between walls: its modes are sines. */
static double chain(const double *x, int dim, double *gradient, void *user)
{
    (void)user;
    double sum = x[0] * x[0] / 2;
    for (int i = 0; i < dim; i++) {
        const double next = i + 1 < dim ? x[i + 1] : 0;
        sum += (next - x[i]) * (next - x[i]) / 2;
        gradient[i] = 2 * x[i] - next - (i > 0 ? x[i - 1] : 0);
    }
    return sum;
}

static double chain_alone(const double *x, int dim)
{
    double unused[64];
    return 3 + chain(x, dim, unused, NULL);
}

START_TEST(a_chains_modes_are_sines)
{
    const int n = _i < 2 ? 12 : 1024;
    throng_problem *problem = sloped_problem(n, chain, NULL);
    if (_i == 1)
        assert_ok(throng_problem_set_function(problem, chain_alone, 0));
    const throng_modes *modes = modes_at(problem, lasting((size_t)n, sizeof(double)));
    ck_assert_str_eq(modes->verdict, "minimum");
    ck_assert_str_eq(modes->backend, _i < 2 ? "cpu" : test_backend());
    ck_assert_int_eq(modes->flat + modes->negative, 0);
    for (int mode = 0; mode < n; mode += 1 + n / 20) {
        const double angle = M_PI * (mode + 1) / (n + 1);
        ck_assert_double_eq_tol(modes->eigenvalues[mode], 2 - 2 * cos(angle), 1e-6);
        double overlap = 0;
        for (int i = 0; i < n; i++)
            overlap += modes->vectors[mode * n + i] * sin(angle * (i + 1)) * sqrt(2.0 / (n + 1));
        ck_assert_double_eq_tol(fabs(overlap), 1, 1e-6);
    }
}
END_TEST

static const struct {
    const char *formula;
    double point[2];
    const char *verdict;
    int count, negative, flat;
} cases[] = {{"x1^2 + 1e6*x2^2 + 100", {0, 0}, "minimum", 2, 0, 0},
             {"x1^2 - x2^2", {0, 0}, "saddle", 2, 1, 0},
             {"x1*x2", {0, 0}, "saddle", 2, 1, 0},
             {"x1^2 + x2^2", {1, 0}, "slope", 2, 0, 0},
             {"(x1*x2 - 2)^2", {1, 2.000001}, "minimum", 2, 0, 1},
             {"x1^2 + x2^4", {0, 0}, "minimum", 2, 0, 1},
             {"x1^2 + x2^3", {0, 0}, "slope", 2, 0, 1},
             {"x1^2 + x2", {0, 0}, "slope", 2, 0, 1},
             {"7 + 0*x1", {0, 0}, "minimum", 2, 0, 2},
             {"x1^2 - x2^2", {0, 5}, "minimum", 1, 0, 0},
             {"x1^2 + x2^2", {0, 5}, "slope", 1, 0, 0},
             {"2000 + x1 + x2", {5, 5}, "slope", 0, 0, 0},
             {"-(x1 + 5)*(x2 + 5)", {-5, -5}, "slope", 0, 0, 0},
             {"x1^2 + (x2 + 5)^2 + 10*x1*(x2 + 5)", {0, -5}, "slope", 1, 0, 0},
             {"x1*x2*(x1 - x2)", {0, 0}, "slope", 2, 0, 2},
             {"1e-9*((x1 - 3)^2 + x2^2)", {0, 0}, "slope", 2, 0, 0},
             {"cos(x1) + x2^2", {1, 0}, "slope", 2, 1, 0},
             {"1e12*x1^2 + x2^2", {0, 0}, "minimum", 2, 0, 0},
             {"x1 + x2", {-5, -5}, "minimum", 0, 0, 0}};

START_TEST(the_verdict_follows_the_landscape)
{
    const bool maximises = _i % 2;
    const int i = _i / 2;
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_set_formula(problem,
                                         text("%s(%s)", maximises ? "-" : "", cases[i].formula)));
    assert_ok(throng_problem_set_maximize(problem, maximises));
    const throng_modes *modes = modes_at(problem, cases[i].point);
    ck_assert_str_eq(modes->verdict, cases[i].verdict);
    ck_assert_int_eq(modes->count, cases[i].count);
    ck_assert_int_eq(modes->negative, cases[i].negative);
    ck_assert_int_eq(modes->flat, cases[i].flat);
}
END_TEST

START_TEST(constraints_and_integers_are_not_glossed_over)
{
    throng_problem *problem = bowl_problem(2);
    assert_ok(throng_problem_add_constraint(problem, _i ? "x1 <= 1" : "x1 <= 2"));
    assert_ok(throng_problem_set_variable(problem, 1, NULL, THRONG_INTEGER));
    const throng_modes *modes = modes_at(problem, (double[]){1, 1});
    ck_assert_str_eq(modes->verdict, _i ? "constrained" : "minimum");
    ck_assert_int_eq(modes->count, 1);
}
END_TEST

START_TEST(what_has_no_modes_is_refused)
{
    const throng_modes *modes = NULL;
    throng_problem *problem = box_problem(1);
    assert_ok(throng_problem_set_formula(problem, "sqrt(x1)"));
    assert_status(throng_solver_modes(solver_here(problem, NULL, ""), (double[]){0}, &modes),
                  THRONG_ERROR_NO_VALID_POINT, "not finite all round");
    assert_status(throng_solver_modes(solver_here(bowl_problem(1025), NULL, ""),
                                      lasting(1025, sizeof(double)), &modes),
                  THRONG_ERROR_INPUT, "at most 1024 variables");
    ck_assert_ptr_null(modes);
}
END_TEST

void add_tests(void)
{
    add_backend_test(a_right_gradient_passes, FORM_COUNT);
    add_test(a_wrong_gradient_is_named, 3);
    add_test(awkward_scales_neither_hide_nor_feign_a_fault, COUNT_OF(awkward));
    add_test(modes_do_not_trust_a_wrong_gradient, 2);
    add_test(another_value_is_a_fault_too, 1);
    add_backend_test(a_chains_modes_are_sines, 3);
    add_test(the_verdict_follows_the_landscape, 2 * COUNT_OF(cases));
    add_test(constraints_and_integers_are_not_glossed_over, 2);
    add_test(what_has_no_modes_is_refused, 1);
}
