/* Intervals and bands, against tables, their definition and their promise. */
#include "fitting.h"

enum { MOST_ROWS = 12000 };

static double x[MOST_ROWS];
static double y[MOST_ROWS];

static const throng_fit_group *fit_rows(const char *model, const char *ranges, const char *options,
                                        int rows)
{
    throng_fit *fit = new_fit(model, ranges, text("intervals=profile %s", options));
    set_xy(fit, x, y, rows);
    return fitted(fit);
}

static void draw_decays(int rows, int each, double noise)
{
    uint64_t state = 7;
    for (int row = 0; row < rows; row++) {
        x[row] = 0.25 * (row % each);
        y[row] = 3 * exp(-1.5 * x[row]) + noise * draw_normal(&state);
    }
}

/* The quantiles are scipy's. */
static const struct {
    int rows;
    const char *options;
    double quantile, origin;
} lines[] = {{3, "", 12.706204736, 0},
             {4, "", 4.302652730, 0},
             {7, "confidence=0.99", 4.032142984, 0},
             {32, "", 2.042272456, 0},
             {32, "", 2.042272456, 1.7e9},
             {32, "errors=absolute", 1.959963985, 0},
             {10002, "", 1.960201240, 0}};

START_TEST(a_lines_intervals_are_students)
{
    const int rows = lines[_i].rows;
    draw_decays(rows, 40, 0.3);
    for (int row = 0; row < rows; row++)
        x[row] += lines[_i].origin;
    const throng_fit_group *result =
        fit_rows("y = a + b*x + f*x^2", "a=-1e11:1e11 b=-99:99 f=0:0", lines[_i].options, rows);
    for (int end = 0; end < 6; end++)
        assert_near(result->intervals[end] - result->parameters[end / 2],
                    (end % 2 ? 1 : -1) * lines[_i].quantile * result->standard_errors[end / 2],
                    lines[_i].origin > 0 ? 1e-4 : 1e-5);
}
END_TEST

/* Given k, the best amplitude has a closed form. 2.228 is the quantile for 10 degrees of freedom.
 */
START_TEST(an_end_is_where_the_least_sum_has_risen_enough)
{
    draw_decays(12, 12, 0.5);
    const throng_fit_group *result =
        fit_rows(_i ? "dy/dx = -k*y; y(0) = a" : "y = a*exp(-k*x)", "k=1e-3:99:log a=0:99", "", 12);
    for (int end = 0; end < 2; end++) {
        double yy = 0;
        double ye = 0;
        double ee = 0;
        for (int row = 0; row < 12; row++) {
            const double shape = exp(-result->intervals[end] * x[row]);
            yy += y[row] * y[row];
            ye += y[row] * shape;
            ee += shape * shape;
        }
        assert_near(yy - ye * ye / ee, result->rss * (1 + pow(2.228138852, 2) / 10), 1e-5);
    }
    ck_assert_double_gt(result->intervals[0] + result->intervals[1], 2.05 * result->parameters[0]);
}
END_TEST

START_TEST(what_the_data_leave_open_reaches_the_bounds)
{
    draw_decays(12, 12, 0.1);
    const throng_fit_group *result = fit_rows("y = a*b*exp(-k*x)", "a=1:3 b=0.5:9 k=0:9", "", 12);
    ck_assert(result->intervals[0] == -INFINITY && result->intervals[1] == INFINITY);
    ck_assert(isfinite(result->intervals[2]) && result->intervals[2] < 1);
    ck_assert(isnan(fit_rows("y = a + b*x", "a=0:9 b=-9:9", "", 2)->intervals[0]));
}
END_TEST

/* An interval of a function of one parameter is that function of its interval. A ratio's has
 * Fieller's closed form. */
START_TEST(a_derived_quantity_has_its_own_profile)
{
    draw_decays(12, 12, 0.3);
    throng_fit *fit = new_fit("y = a + b*x", "a=-9:9 b=-9:9", "intervals=profile");
    set_xy(fit, x, y, 12);
    static const char *const derived[] = {"growth = exp(3*b)", "root = -a/b", "twice = 2*root",
                                          "dip = (b + 0.8)^2", "one = 1"};
    for (int k = 0; k < COUNT_OF(derived); k++)
        assert_ok(throng_fit_add_derived(fit, derived[k]));
    const throng_fit_group *result = fitted(fit);
    const double *ends = result->intervals;
    const double *errors = result->standard_errors;
    for (int end = 0; end < 2; end++) {
        const double root = ends[6 + end];
        assert_near(ends[4 + end], exp(3 * ends[2 + end]), 1e-5);
        assert_near(fabs(result->parameters[0] + result->parameters[1] * root),
                    2.228138852 * sqrt(pow(errors[0], 2) + pow(errors[1] * root, 2) +
                                       2 * root * errors[0] * errors[1] * result->correlations[1]),
                    1e-5);
        assert_near(ends[8 + end], 2 * root, 1e-5);
        ck_assert_double_eq(ends[12 + end], 1);
    }
    ck_assert_double_lt(ends[6], ends[7]);
    ck_assert(ends[2] < -0.8 && ends[3] > -0.8);
    ck_assert_double_eq_tol(ends[10], 0, 1e-7);
}
END_TEST

START_TEST(a_derived_quantity_reaches_the_bound_with_its_parameter)
{
    draw_decays(12, 12, 0.3);
    throng_fit *fit =
        new_fit("y = a - k*x", "a=-9:9 k=0.7:9", _i ? "intervals=profile" : "intervals=bootstrap");
    set_xy(fit, x, y, 12);
    assert_ok(throng_fit_add_derived(fit, "life = 1/(k - 0.7)"));
    const double *ends = fitted(fit)->intervals;
    ck_assert(ends[2] == -INFINITY && ends[5] == INFINITY);
    assert_near(ends[4], 1 / (ends[3] - 0.7), 1e-4);
}
END_TEST

START_TEST(a_bootstrap_does_not_know_what_follows_from_a_jump)
{
    draw_decays(12, 12, 0.1);
    throng_fit *fit = new_fit("y = a*(x < c)", "a=0:9 c=0:3", "intervals=bootstrap");
    set_xy(fit, x, y, 12);
    assert_ok(throng_fit_add_derived(fit, "minutes = 60*c"));
    const double *ends = fitted(fit)->intervals;
    ck_assert(isfinite(ends[0]) && isnan(ends[2]) && isnan(ends[4]));
}
END_TEST

static double draw_count(uint64_t *state, double mean)
{
    double count = 0;
    for (double left = mean; (left += log(draw_uniform(state, 1e-300, 1))) > 0;)
        count++;
    return count;
}

static const char *const studies[] = {
    "intervals=profile", "intervals=bootstrap resamples=399", "intervals=profile loss=huber",
    "intervals=profile loss=poisson", "intervals=bootstrap resamples=399 loss=poisson"};

START_TEST(nineteen_intervals_in_twenty_hold_the_truth)
{
    static int groups[MOST_ROWS];
    uint64_t state = 2;
    draw_decays(MOST_ROWS, 12, 0.3);
    for (int row = 0; row < MOST_ROWS; row++) {
        groups[row] = row / 12;
        y[row] = strstr(studies[_i], "poisson") ? draw_count(&state, 30 * exp(-1.5 * x[row]))
                                                : 10 * y[row];
    }
    throng_fit *fit = new_fit("y = a*exp(-k*x)", "a=0:99 k=0:99", studies[_i]);
    set_xy(fit, x, y, MOST_ROWS);
    assert_ok(throng_fit_set_groups(fit, groups, MOST_ROWS));
    assert_ok(throng_fit_add_derived(fit, "area = a/k"));
    fitted(fit);
    for (int j = 0; j < 3; j++) {
        const double truth = ((double[]){30, 1.5, 20})[j];
        int held = 0;
        for (int g = 0; g < 1000; g++) {
            const double *ends = throng_fit_group_result(fit, g)->intervals + 2 * j;
            held += ends[0] < truth && truth < ends[1];
        }
        ck_assert_msg(held >= 930 && held <= 970, "estimate %d: %d of 1000", j, held);
    }
}
END_TEST

START_TEST(a_lines_bootstrap_is_near_students_interval)
{
    const int rows = lines[_i].rows;
    draw_decays(rows, 40, 0.3);
    for (int row = 0; row < rows; row++)
        x[row] += lines[_i].origin;
    const throng_fit_group *result =
        fit_rows("y = a + b*x", "a=-1e11:1e11 b=-99:99",
                 text("intervals=bootstrap %s", lines[_i].options), rows);
    for (int j = 0; j < 2; j++)
        assert_near(result->intervals[2 * j + 1] - result->intervals[2 * j],
                    2 * lines[_i].quantile * result->standard_errors[j], rows < 30 ? 0.25 : 0.06);
}
END_TEST

START_TEST(a_lines_bands_are_the_textbooks)
{
    const double origin = _i == 1 ? 1e6 : 0;
    draw_decays(12, 12, 0.3);
    double xx = 0;
    for (int row = 0; row < 12; row++) {
        xx += pow(x[row] - 1.375, 2);
        x[row] += origin;
    }
    throng_fit *fit =
        new_fit(_i == 2 ? "dy/dx = b; y(0) = a" : "y = a + b*x", "a=-1e7:1e7 b=-9:9", "");
    set_xy(fit, x, y, 12);
    const double variance = fitted(fit)->rss / 10;
    const double places[] = {origin, origin + 1, origin + 9};
    double bands[2][3];
    assert_ok(throng_fit_bands(fit, places, NULL, 3, bands[0], bands[1]));
    for (int i = 0; i < 6; i++)
        assert_near(bands[i % 2][i / 2],
                    2.228138852 * sqrt(variance * (i % 2 + 1.0 / 12 +
                                                   pow(places[i / 2] - origin - 1.375, 2) / xx)),
                    origin > 0 ? 1e-3 : 1e-6);
}
END_TEST

START_TEST(a_new_measurement_needs_its_weight)
{
    draw_decays(12, 12, 0.01);
    throng_fit *fit = new_fit("y = a*exp(-k*x)", "a=0:9 k=0:9", "");
    set_xy(fit, x, y, 12);
    assert_ok(throng_fit_set_weights(fit, NULL, _i ? "1/y^2" : "1/fitted^2"));
    const throng_fit_group *result = fitted(fit);
    double confidence = 0;
    double prediction = 0;
    assert_ok(throng_fit_bands(fit, (double[]){0}, NULL, 1, &confidence, &prediction));
    assert_near(confidence, 2.228138852 * result->standard_errors[0], 1e-6);
    if (_i)
        ck_assert(isnan(prediction));
    else
        assert_near(prediction,
                    hypot(confidence, 2.228138852 * result->deviation * result->parameters[0]),
                    1e-6);
}
END_TEST

START_TEST(intervals_compile_for_the_gpu)
{
    throng_fit *fit = new_fit("y = a*x", "a=0:9", "intervals=profile backend=cuda");
    draw_decays(1000, 12, 0.3); /* both for one thread and to be spread */
    set_xy(fit, x, y, 1000);
    assert_ok(throng_fit_add_derived(fit, "b = 1/a"));
    assert_ok(throng_fit_check(fit));
}
END_TEST

void add_tests(void)
{
    add_backend_test(a_lines_intervals_are_students, COUNT_OF(lines));
    add_backend_test(an_end_is_where_the_least_sum_has_risen_enough, 2);
    add_backend_test(what_the_data_leave_open_reaches_the_bounds, 1);
    add_backend_test(a_derived_quantity_has_its_own_profile, 1);
    add_test(a_derived_quantity_reaches_the_bound_with_its_parameter, 2);
    add_test(a_bootstrap_does_not_know_what_follows_from_a_jump, 1);
    add_backend_test(nineteen_intervals_in_twenty_hold_the_truth, COUNT_OF(studies));
    add_backend_test(a_lines_bootstrap_is_near_students_interval, COUNT_OF(lines));
    add_backend_test(a_lines_bands_are_the_textbooks, 3);
    add_test(a_new_measurement_needs_its_weight, 2);
    add_cuda_build_test(intervals_compile_for_the_gpu, 1);
}
