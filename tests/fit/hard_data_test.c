/* Data and ranges that hide the answer from slopes, or from a short search. */
#include "fitting.h"

enum { MOST_ROWS = 5000, LONG_ROWS = 100000 };

static double x[LONG_ROWS];
static double y[LONG_ROWS];

static const throng_fit_group *fit_rows(const char *model, const char *ranges, int rows, int seed)
{
    throng_fit *fit = new_fit(model, ranges, text("seed=%d", seed));
    set_xy(fit, x, y, rows);
    return fitted(fit);
}

/* Moving the origin of x changes neither the last parameter nor its error. */
static const struct {
    const char *model, *ranges;
    double origin;
    int rows, last;
} shifted[] = {
    {"y = a + b*x", "a=-1e11:1e11 b=-5:5", 1.7e9, 30, 1},
    {"y = a + b*x", "a=-1e11:1e11 b=-5:5", 1.7e9, MOST_ROWS, 1},
    {"y = a + f*x + b*x", "a=-1e11:1e11 f=0:0 b=-5:5", -1.7e9, 30, 2},
    {"y = a + b*x + c*x^2", "a=-1e13:1e13 b=-1e8:1e8 c=-5:5", 4e5, 30, 2},
    {"y = a + b*x + c*x^2 + d*x^3", "a=-1e9:1e9 b=-1e7:1e7 c=-1e4:1e4 d=-1:1", 2000, 30, 3},
    {"y = c + exp(a + b*x)", "c=-9:9 a=-1e8:1e8 b=0:0.2", 1e8, 30, 2},
};

START_TEST(an_input_far_from_zero_changes_no_error)
{
    const int rows = shifted[_i].rows;
    const int last = shifted[_i].last;
    uint64_t state = (uint64_t)_i;
    for (int row = 0; row < rows; row++) {
        x[row] = round(draw_uniform(&state, 0, 20) * 64) / 64;
        y[row] = 1 + exp(0.1 * x[row]) + 0.1 * draw_normal(&state);
    }
    const char *model = shifted[_i].model;
    const throng_fit_group *expected = fit_rows(model, shifted[_i].ranges, rows, 1);
    for (int row = 0; row < rows; row++)
        x[row] += shifted[_i].origin;
    const throng_fit_group *result = fit_rows(model, shifted[_i].ranges, rows, 1);
    const double error = expected->standard_errors[last];
    ck_assert_double_eq_tol(result->parameters[last], expected->parameters[last], 0.01 * error);
    assert_near(result->standard_errors[last], error, 1e-3);
    ck_assert_int_eq(result->degrees_of_freedom, expected->degrees_of_freedom);
}
END_TEST

START_TEST(far_from_zero_a_product_is_still_entangled_and_a_bound_holds)
{
    uint64_t state = 1;
    for (int row = 0; row < 30; row++) {
        x[row] = 1.7e9 + row;
        y[row] = 0.5 * row + 0.1 * draw_normal(&state);
    }
    const throng_fit_group *result =
        fit_rows("y = a + b*c*x", "a=-1e10:1e10 b=0.1:5 c=0.1:5", 30, 1);
    ck_assert(result->warnings[1] & result->warnings[2] & THRONG_FIT_ENTANGLED);
    assert_near(result->parameters[1] * result->parameters[2], 0.5, 0.02);
    result = fit_rows("y = a + b*x", "a=-1e10:1e10 b=0:0.3", 30, 1);
    ck_assert(result->warnings[1] & THRONG_FIT_AT_UPPER);
    ck_assert_double_eq_tol(result->parameters[0] + 0.3 * (1.7e9 + 14.5), 7.25, 0.1);
}
END_TEST

START_TEST(a_parameter_far_smaller_than_its_range_is_found)
{
    const double unit = pow(10, -13 - 5 * _i);
    for (int row = 0; row < 40; row++) {
        x[row] = 0.1 * (row + 1) / unit;
        y[row] = 2 + 5 * exp(-0.13 * (row + 1));
    }
    assert_near(fit_rows("y = c + a*exp(-s*x)", "c=0:99 a=0:99 s=0:1", 40, _i)->parameters[2],
                1.3 * unit, 1e-6);
}
END_TEST

START_TEST(a_jump_lies_between_its_two_rows)
{
    uint64_t state = 1;
    for (int row = 0; row < 60; row++) {
        x[row] = 4 * row;
        y[row] = 3 * (row > 20) + 0.1 * draw_normal(&state);
    }
    const char *model = "y = a + d*max(0, min(1, ceil(x - m)))";
    const throng_fit_group *result = fit_rows(model, "a=-9:9 d=-9:9 m=0:240", 60, 1);
    ck_assert_double_eq_tol(result->parameters[2], 82, 2);
    assert_near(result->standard_errors[2], 2, 1e-4);
    ck_assert_uint_eq(result->warnings[2], 0);
    ck_assert(fit_rows(model, "a=-9:9 d=-9:9 m=81:240", 60, 1)->warnings[2] &
              THRONG_FIT_UNDETERMINED);
}
END_TEST

START_TEST(a_long_record_gives_its_frequency)
{
    uint64_t state = (uint64_t)_i;
    for (int row = 0; row < 64; row++) {
        x[row] = draw_uniform(&state, 0, 1000);
        y[row] = sin(2 * M_PI * 3.21 * x[row] + 1) + 0.1 * draw_normal(&state);
    }
    assert_near(
        fit_rows("y = a*sin(2*pi*f*x + p)", "a=0:5 f=0:5 p=-3.2:3.2", 64, _i)->parameters[1], 3.21,
        1e-4);
}
END_TEST

/* A sample has one row in twelve. Besides a broad peak, there may be a far higher one in five rows,
 * which is then the better fit. Or the only peak is narrow. */
START_TEST(a_sample_of_the_rows_does_not_hide_a_narrow_peak)
{
    uint64_t state = 9;
    for (int row = 0; row < LONG_ROWS; row++) {
        x[row] = row;
        y[row] = (_i < 2 ? exp(-pow((row - 7e4) / 3e3, 2)) : 0) + 0.1 * draw_normal(&state) +
                 (_i > 0 ? (_i == 1 ? 300 : 3) * exp(-pow((row - 20016.0) / 2, 2)) : 0);
    }
    throng_fit *fit = new_fit("y = a*exp(-((x - c)/w)^2)", "a=0:999 c=0:1e5 w=1:1e4:log", "");
    set_xy(fit, x, y, LONG_ROWS);
    assert_ok(throng_fit_set_start(fit, (double[]){1, 20014, 3}));
    assert_near(fitted(fit)->parameters[1], _i > 0 ? 20016 : 7e4, _i > 0 ? 1e-5 : 1e-3);
}
END_TEST

/* The broad bump is worth 0.8% of the sum, and the peak 1.3%, in rows that an even sample misses.
 */
START_TEST(a_weak_bump_does_not_hide_a_peak_that_is_worth_more)
{
    uint64_t state = (uint64_t)_i;
    const int peak = 10007 + 1301 * _i;
    for (int row = 0; row < LONG_ROWS; row++) {
        x[row] = row;
        y[row] = draw_normal(&state) + 0.18 * exp(-pow((row - 7e4) / 2e4, 2)) +
                 23 * exp(-pow((row - peak) / 2.0, 2));
    }
    const throng_fit_group *result =
        fit_rows("y = a*exp(-((x - c)/w)^2)", "a=0:100 c=0:1e5 w=2:1e5:log", LONG_ROWS, 0);
    ck_assert_double_eq_tol(result->parameters[1], peak, 1);
}
END_TEST

START_TEST(a_samples_own_best_is_no_alternative)
{
    uint64_t state = 1 + _i;
    for (int row = 0; row < 40000; row++) {
        x[row] = row * 5e-4;
        y[row] = 1 + 5 * exp(-x[row] / 2) + draw_normal(&state);
    }
    ck_assert_ptr_null(
        fit_rows("y = a*exp(-x/k) + b", "a=0:99 k=0.01:99 b=0:9", 40000, 0)->alternative);
    ck_assert_double_lt(
        fit_rows("y = a*exp(-x/2) + b^2", "a=0:99 b=-9:9", 40000, 0)->alternative[1] *
            fit_rows("y = a*exp(-x/2) + b^2", "a=0:99 b=-9:9", 40000, 0)->parameters[1],
        0);
}
END_TEST

START_TEST(a_best_among_many_that_no_second_start_reached_is_unconverged)
{
    uint64_t state = 4;
    for (int row = 0; row < 40; row++) {
        x[row] = draw_uniform(&state, 0, 1000);
        y[row] = draw_normal(&state);
    }
    throng_fit *fit = new_fit("y = a*sin(w*x + p)", "a=0:9 w=1:1000 p=-4:4", "evals=30000");
    set_xy(fit, x, y, 40);
    const throng_fit_group *result = fitted(fit);
    ck_assert(result->is_unconfirmed && result->state == THRONG_FIT_UNCONVERGED);
}
END_TEST

void add_tests(void)
{
    add_backend_test(an_input_far_from_zero_changes_no_error, COUNT_OF(shifted));
    add_backend_test(far_from_zero_a_product_is_still_entangled_and_a_bound_holds, 1);
    add_backend_test(a_parameter_far_smaller_than_its_range_is_found, 3);
    add_backend_test(a_jump_lies_between_its_two_rows, 1);
    add_backend_test(a_long_record_gives_its_frequency, 1);
    add_backend_test(a_sample_of_the_rows_does_not_hide_a_narrow_peak, 3);
    add_long_test(add_backend_test, a_weak_bump_does_not_hide_a_peak_that_is_worth_more, 1);
    add_long_test(add_test, a_samples_own_best_is_no_alternative, 6);
    add_test(a_best_among_many_that_no_second_start_reached_is_unconverged, 1);
}
