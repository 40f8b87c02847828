/* The BBOB functions against COCO's own values. */
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "solving.h"

#define COCO_VALUES "../shared/data/bbob/coco-values.csv"

enum { FUNCTIONS = 24, MAX_DIM = 40 };

static double value_of(const char *name, int dim, const char *options, const double *x)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_named(own_context(), name, dim, &problem));
    return value_at(solver_with(kept_problem(problem), "pso", options), x);
}

/* COCO's own test: about 4e-9 relative, and any two values above 1e21 are equal. */
static bool about_equal(double a, double b)
{
    return (a > 1e21 && b > 1e21) || fabs(a - b) <= 4e-9 * fmax(fabs(a), fabs(b));
}

START_TEST(all_of_cocos_regression_values_match)
{
    int checked = 0;
    for (char *at = strchr(read_whole(COCO_VALUES), '\n'); at && at[1]; at = strchr(at, '\n')) {
        const int function = (int)strtol(at + 1, &at, 10);
        if (function != _i + 1)
            continue;
        const int instance = (int)strtol(at + 1, &at, 10);
        const int dim = (int)strtol(at + 1, &at, 10);
        const double expected = strtod(at + 1, &at);
        double x[MAX_DIM];
        for (int d = 0; d < dim; d++)
            x[d] = strtod(at + 1, &at);
        const char *name = text("bbob:f%d:i%d", function, instance);
        const double value = value_of(name, dim, text("backend=%s", test_backend()), x);
        ck_assert_msg(about_equal(value, expected), "%s in %d-D: %.17g, not %.17g", name, dim,
                      value, expected);
        checked++;
    }
    ck_assert_int_eq(checked * FUNCTIONS, 4320);
}
END_TEST

/* From the Python package coco-experiment 2.8.2, in a dimension and instance of no suite. */
static const double odd_point[] = {1.5, -2.25, 0.5, 4.75, -5.5, 0.125, 3};
static const double odd_values[FUNCTIONS] = {
    15.49492196,         484288.2949569871,   5241.0453224332805,  597.6052362071243,
    -0.7199414229788204, 33133.92081693353,   449.6842752715794,   954154.171066043,
    147430.49306610262,  53105487.97384153,   22043388.26925753,   20888132.289093938,
    2455.1447600237257,  -234.56634012237106, 1288.9840698868982,  -34.786106744668004,
    -23.794529521073727, 1.3844749219172172,  -950.3712890264,     32008.72245085965,
    281.5096882614579,   26.72751456929317,   -26.917850305684976, 2173.8739686178747};

START_TEST(any_dimension_and_instance_match_at_both_precisions)
{
    const char *name = text("bbob:f%d:i123", _i + 1);
    const char *backend = text("backend=%s", test_backend());
    ck_assert(about_equal(value_of(name, 7, backend, odd_point), odd_values[_i]));
    ck_assert(about_equal(value_of(name, 7, "simd=portable", odd_point), odd_values[_i]));
    const double error = odd_values[_i] - throng_problem_optimum(named_problem(name, 7));
    ck_assert_double_eq_tol(value_of(name, 7, text("%s precision=f32", backend), odd_point),
                            odd_values[_i], 2e-3 * error);
}
END_TEST

/* In 70-D a GPU's team has several lanes, and Rosenbrock's functions are scaled. */
START_TEST(wide_teams_agree_with_the_cpu)
{
    enum { DIM = 70 };
    double x[DIM];
    for (int d = 0; d < DIM; d++)
        x[d] = 5 * sin(3 * d + _i);
    const char *name = text("bbob:f%d:i2", _i + 1);
    ck_assert(about_equal(value_of(name, DIM, "backend=cuda", x), value_of(name, DIM, "", x)));
}
END_TEST

START_TEST(searches_find_the_optimum_in_2d_and_nothing_below_it)
{
    throng_problem *problem = named_problem(text("bbob:f%d:i7", _i + 1), 2);
    const throng_result *result =
        solved(solver_with(problem, "pso", "runs=40 evals=1e4 backend=cpu"));
    const double error = result->best_value - throng_problem_optimum(problem);
    ck_assert_int_eq(result->invalid_evaluations, 0);
    ck_assert_double_ge(error, -1e-12);
    ck_assert_double_lt(error, 1e-2);
}
END_TEST

START_TEST(it_compiles_for_a_gpu)
{
    assert_ok(throng_solver_check(solver_with(named_problem("bbob:f21", _i ? 70 : 3), "pso",
                                              _i ? "backend=cuda precision=f32" : "backend=cuda")));
}
END_TEST

static const struct {
    const char *name;
    int dim;
    const char *message;
} refusals[] = {
    {"bbob", 2, "as in bbob:f15:i1"},          {"bbob:f0", 2, "from 1 to 24"},
    {"bbob:f25:i1", 2, "from 1 to 24"},        {"bbob:f1:i0", 2, "instance from 1"},
    {"bbob:f1:i100001", 2, "instance from 1"}, {"bbob:f1:i1:", 2, "not 'bbob:f1:i1:'"},
    {"bbob:f1:i-1", 2, "instance from 1"},     {"bbob:f1", 1, "2 to 1000000 dimensions"},
    {"bbob:f10", 1025, "at most 1024"},
};

START_TEST(bad_names_and_sizes_are_refused)
{
    throng_problem *problem = NULL;
    assert_status(
        throng_problem_create_named(own_context(), refusals[_i].name, refusals[_i].dim, &problem),
        THRONG_ERROR_INPUT, refusals[_i].message);
}
END_TEST

START_TEST(names_ignore_case_and_default_to_the_first_instance)
{
    ck_assert_double_eq(value_of("BBOB:F03", 7, "", odd_point),
                        value_of("bbob:f3:i1", 7, "", odd_point));
}
END_TEST

void add_tests(void)
{
    add_data_test(add_backend_test, COCO_VALUES, all_of_cocos_regression_values_match, FUNCTIONS);
    add_backend_test(any_dimension_and_instance_match_at_both_precisions, FUNCTIONS);
    add_gpu_test(wide_teams_agree_with_the_cpu, FUNCTIONS);
    add_long_test(add_test, searches_find_the_optimum_in_2d_and_nothing_below_it, FUNCTIONS);
    add_cuda_build_test(it_compiles_for_a_gpu, 2);
    add_test(bad_names_and_sizes_are_refused, COUNT_OF(refusals));
    add_test(names_ignore_case_and_default_to_the_first_instance, 1);
}
