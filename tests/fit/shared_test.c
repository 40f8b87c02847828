/* Groups that share parameters, against closed forms and the same model written as one group. */
#include "fitting.h"

enum { MOST_ROWS = 12000 };

static double x[MOST_ROWS];
static double y[MOST_ROWS];
static int groups[MOST_ROWS];

/* It shares its first parameter, s. */
static throng_fit *global_fit(const char *model, const char *ranges, const char *options, int rows)
{
    throng_fit *fit = new_fit(model, ranges, options);
    set_xy(fit, x, y, rows);
    assert_ok(throng_fit_set_groups(fit, groups, rows));
    assert_ok(throng_fit_share(fit, "s"));
    return fit;
}

static void draw_groups(int count, int each, double (*curve)(double x, int group), double noise)
{
    uint64_t state = 11;
    for (int row = 0; row < count * each; row++) {
        groups[row] = row % count;
        x[row] = draw_uniform(&state, 0, 4);
        y[row] = curve(x[row], groups[row]) + noise * draw_normal(&state);
    }
}

static double line(double at, int group)
{
    return 2 * at + group % 17;
}

static double decay(double at, int group)
{
    return (1 + group % 5) * exp(-0.7 * at);
}

static const struct {
    int count, each;
    double origin;
    const char *options;
} lines[] = {{3, 5, 0, "intervals=profile"},
             {3, 5, 1.7e9, "intervals=profile"},
             {2, 5000, 0, "intervals=profile"},
             {600, 2, 0, ""},
             {4, 8, 0, "intervals=bootstrap"}};

/* The analysis of covariance. Its quantiles are for 11, 9997 and 27 degrees of freedom. */
START_TEST(parallel_lines_have_the_pooled_slope)
{
    const int count = lines[_i].count;
    const int each = lines[_i].each;
    draw_groups(count, each, line, 0.3);
    static double means[600][2];
    memset(means, 0, sizeof means);
    for (int row = 0; row < count * each; row++) {
        x[row] = x[row] + lines[_i].origin - lines[_i].origin;
        means[groups[row]][0] += x[row] / each;
        means[groups[row]][1] += y[row] / each;
    }
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (int row = 0; row < count * each; row++) {
        const double *mean = means[groups[row]];
        xx += pow(x[row] - mean[0], 2);
        xy += (x[row] - mean[0]) * (y[row] - mean[1]);
        yy += pow(y[row] - mean[1], 2);
        x[row] += lines[_i].origin;
    }
    const int freedom = count * each - count - 1;
    const double variance = (yy - xy * xy / xx) / freedom;
    const double quantile = each == 5 ? 2.200985 : each == 8 ? 2.051831 : 1.960201;
    throng_fit *fit =
        global_fit("y = a + s*x", "s=-9:9 a=-1e11:1e11", lines[_i].options, count * each);
    fitted(fit);
    for (int g = 0; g < count; g++) {
        const throng_fit_group *result = throng_fit_group_result(fit, g);
        const double middle = means[g][0] + lines[_i].origin;
        const double values[] = {xy / xx, means[g][1] - xy / xx * middle};
        const double errors[] = {sqrt(variance / xx),
                                 sqrt(variance * (1.0 / each + middle * middle / xx))};
        ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
        ck_assert_int_eq(result->degrees_of_freedom, freedom);
        ck_assert_ptr_null(result->alternative);
        for (int j = 0; j < 2; j++) {
            ck_assert_double_eq_tol(result->parameters[j], values[j], 1e-3 * errors[j]);
            assert_near(result->standard_errors[j], errors[j], 1e-5);
            if (result->intervals)
                assert_near(result->intervals[2 * j + 1] - result->intervals[2 * j],
                            2 * quantile * errors[j], each == 8 ? 0.07 : 1e-3);
        }
    }
}
END_TEST

static const struct {
    const char *model, *options, *weights;
} variants[] = {{"y = a*exp(-s*x)", "", "1"},
                {"dy/dx = -s*y; y(0) = a", "", "1"},
                {"y = a*exp(-s*x)", "loss=cauchy", "1"},
                {"y = a*exp(-s*x)", "loss=poisson", "1"},
                {"y = a*exp(-s*x)", "", "1/fitted^2"}};

START_TEST(it_is_the_fit_with_a_parameter_for_each_group)
{
    enum { ROWS = 36 };
    static double labels[ROWS];
    draw_groups(3, ROWS / 3, decay, 0.02);
    for (int row = 0; row < ROWS; row++) {
        labels[row] = groups[row];
        y[row] *= 30;
    }
    const char *options = text("intervals=profile %s", variants[_i].options);
    throng_fit *fit = global_fit(variants[_i].model, "s=0:9 a=0:999", options, ROWS);
    throng_fit *one = new_fit("y = (a*(g == 2) + b*(g == 1) + c*(g == 0))*exp(-s*x)",
                              "s=0:9 a=0:999 b=0:999 c=0:999", options);
    set_xy(one, x, y, ROWS);
    assert_ok(throng_fit_set_column(one, "g", labels, ROWS));
    for (int i = 0; i < 2; i++) {
        assert_ok(throng_fit_set_weights(i ? one : fit, NULL, variants[_i].weights));
        assert_ok(throng_fit_add_derived(i ? one : fit, "area = a/s"));
    }
    const throng_fit_group *expected = fitted(one);
    fitted(fit);
    const throng_fit_group *result = throng_fit_group_result(fit, 2);
    for (int j = 0; j < 2; j++) {
        assert_near(result->parameters[j], expected->parameters[j], 1e-5);
        assert_near(result->standard_errors[j], expected->standard_errors[j], 5e-4);
    }
    for (int end = 0; end < 6; end++)
        assert_near(result->intervals[end], expected->intervals[end < 4 ? end : end + 4], 2e-5);
    ck_assert_ptr_null(result->alternative);
    assert_near(result->correlations[1], expected->correlations[1], 1e-4);
    assert_near(*result->derived_errors, *expected->derived_errors, 5e-4);
    if (!isnan(expected->aic))
        assert_near(result->aic, expected->aic, 1e-5);
}
END_TEST

static double wave(double at, int group)
{
    return (1 + group % 3) * sin(23.4 * at + group);
}

START_TEST(a_shared_frequency_is_found_among_its_many_minima)
{
    const int count = _i % 2 ? 60 : 5;
    draw_groups(count, 12, wave, 0.2);
    throng_fit *fit = global_fit("y = a*sin(s*x + phase)", "s=1:50 a=0:9 phase=-4:4",
                                 text("seed=%d", _i), count * 12);
    fitted(fit);
    for (int g = 0; g < count; g++) {
        const double *p = throng_fit_group_result(fit, g)->parameters;
        assert_near(p[0], 23.4, 0.003);
        ck_assert_double_lt(fabs(remainder(p[2] - g, 2 * M_PI)), 0.4);
    }
}
END_TEST

static int odd_group;

static double rare_peak(double at, int group)
{
    return group == odd_group ? 3 * exp(-pow((at - 1.3) / 0.15, 2)) : 0;
}

START_TEST(one_group_among_many_may_hold_the_only_signal)
{
    odd_group = 41 + _i;
    draw_groups(100, 60, rare_peak, 0.1);
    assert_near(
        *fitted(global_fit("y = a*exp(-((x - s)/0.15)^2)", "s=0:4 a=-9:9", "", 6000))->parameters,
        1.3, 0.01);
}
END_TEST

static double root(double at, int group)
{
    return (1 + group % 3) * sqrt(at + 1);
}

START_TEST(one_group_among_many_may_limit_a_shared_parameter)
{
    draw_groups(100, 8, root, 0.01);
    x[41 + _i] = -1.5;
    throng_fit *fit = global_fit("y = a*sqrt(x + s)", "s=0:4 a=0:9", "", 800);
    ck_assert_double_ge(*fitted(fit)->parameters, 1.5);
    ck_assert_ptr_nonnull(throng_fit_group_result(fit, 41 + _i)->parameters);
}
END_TEST

START_TEST(a_group_needs_rows_only_for_its_own_parameters)
{
    draw_groups(5, 6, decay, 0);
    for (int row = 5; row < 30; row++)
        y[row] = groups[row] == 1 || groups[row] == 3 ? NAN : y[row];
    y[3] = NAN;
    throng_fit *fit = global_fit("y = a*exp(-s*x)", "s=0:9 a=0:99", "", 30);
    fitted(fit);
    assert_near(throng_fit_group_result(fit, 1)->parameters[1], 2, 1e-9);
    ck_assert_int_eq(throng_fit_group_result(fit, 3)->state, THRONG_FIT_TOO_FEW_POINTS);
}
END_TEST

START_TEST(a_shared_factor_of_an_own_parameter_is_entangled)
{
    draw_groups(4, 8, decay, 0.02);
    const throng_fit_group *result = fitted(global_fit("y = s*a*exp(-k*x)", "s=0.1:9 a=0:99 k=0:9",
                                                       "intervals=bootstrap resamples=100", 32));
    ck_assert(result->warnings[0] & result->warnings[1] & THRONG_FIT_ENTANGLED);
    ck_assert(isnan(result->intervals[0]) && isfinite(result->intervals[4]));
    ck_assert_int_eq(result->degrees_of_freedom, 32 - 8);
}
END_TEST

static double step(double at, int group)
{
    return at > 2.5 ? 1 + group : 0;
}

START_TEST(the_place_of_a_jump_has_an_error_whether_or_not_it_is_shared)
{
    draw_groups(3, 40, step, 0.02);
    const throng_fit_group *result =
        fitted(_i ? global_fit("y = a*(x > s)", "s=0:4 a=0:9", "", 120)
                  : global_fit("y = s + a*(x > b)", "s=-1:1 a=0:9 b=0:4", "", 120));
    const int j = _i ? 0 : 2;
    ck_assert_double_lt(result->standard_errors[j], 0.3);
    ck_assert_double_eq_tol(result->parameters[j], 2.5, 2 * result->standard_errors[j]);
}
END_TEST

START_TEST(threads_do_not_change_the_bits)
{
    draw_groups(100, 6, decay, 0.05);
    const throng_fit_group *results[2];
    for (int i = 0; i < 2; i++)
        results[i] = fitted(global_fit("y = a*exp(-s*x)", "s=0:9 a=0:99",
                                       text("loss=huber threads=%d", 1 + 2 * i), 600));
    ck_assert_mem_eq(results[0]->parameters, results[1]->parameters, 2 * sizeof(double));
}
END_TEST

START_TEST(a_limit_leaves_one_shared_value)
{
    draw_groups(50, 6, decay, 0.05);
    throng_fit *fit =
        global_fit("y = a*exp(-s*x)", "s=0:9 a=0:99", _i ? "time=1" : "evals=200", 300);
    const double first = *fitted(fit)->parameters;
    assert_near(first, 0.7, 0.03);
    ck_assert_double_eq(*throng_fit_group_result(fit, 49)->parameters, first);
}
END_TEST

START_TEST(mistakes_are_named)
{
    draw_groups(401, 3, line, 0.1);
    throng_fit *fit = global_fit("y = a + s*x", "s=0:9 a=0:99", "intervals=profile", 1203);
    assert_status(throng_fit_share(fit, "b"), THRONG_ERROR_INPUT, "no parameter 'b'");
    assert_status(throng_fit_run(fit), THRONG_ERROR_INPUT, "at most 400 groups");
}
END_TEST

void add_tests(void)
{
    add_backend_test(parallel_lines_have_the_pooled_slope, COUNT_OF(lines));
    add_backend_test(it_is_the_fit_with_a_parameter_for_each_group, COUNT_OF(variants));
    add_backend_test(a_shared_frequency_is_found_among_its_many_minima, 4);
    add_test(one_group_among_many_may_hold_the_only_signal, 3);
    add_test(one_group_among_many_may_limit_a_shared_parameter, 3);
    add_test(a_group_needs_rows_only_for_its_own_parameters, 1);
    add_test(a_shared_factor_of_an_own_parameter_is_entangled, 1);
    add_backend_test(the_place_of_a_jump_has_an_error_whether_or_not_it_is_shared, 2);
    add_test(threads_do_not_change_the_bits, 1);
    add_test(a_limit_leaves_one_shared_value, 2);
    add_test(mistakes_are_named, 1);
}
