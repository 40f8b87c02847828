/* Robust losses, counts, and weights that follow from the fit, against their definitions. */
#include <stdlib.h>

#include "fitting.h"

enum { MOST_ROWS = 5000 };

static double x[MOST_ROWS];
static double y[MOST_ROWS];

static const char *const losses[] = {"soft-l1", "huber", "cauchy"};
static const char *const decays[] = {"y = a*exp(-k*x)", "dy/dx = -k*y; y(0) = a"};

static throng_fit *fit_of(const char *model, const char *ranges, const char *options, int rows)
{
    throng_fit *fit = new_fit(model, ranges, options);
    set_xy(fit, x, y, rows);
    return fit;
}

/* One in seven is far too high. */
static void draw_spoilt_decay(int rows, double noise)
{
    uint64_t state = 3;
    for (int row = 0; row < rows; row++) {
        x[row] = 4.0 * row / rows;
        y[row] = 3 * exp(-x[row]) + noise * draw_normal(&state) +
                 (row % 7 == 3 ? draw_uniform(&state, 1, 300) : 0);
    }
}

/* As scipy's least_squares defines them, times two. */
static double robust_sum(int loss, double scale, int rows, double a, double k)
{
    double sum = 0;
    for (int row = 0; row < rows; row++) {
        const double z = pow((y[row] - a * exp(-k * x[row])) / scale, 2);
        sum += loss == 0   ? 2 * (sqrt(1 + z) - 1)
               : loss == 2 ? log1p(z)
               : z <= 1    ? z
                           : 2 * sqrt(z) - 1;
    }
    return scale * scale * sum;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

START_TEST(a_robust_fit_is_the_minimum_at_the_scale_of_its_own_residuals)
{
    const int loss = _i % 3;
    const int rows = _i / 3 == 2 ? MOST_ROWS : 40;
    draw_spoilt_decay(rows, 0.05);
    const throng_fit_group *result =
        fitted(fit_of(decays[_i / 3 == 1], "a=0:1000 k=0:9", text("loss=%s", losses[loss]), rows));
    const double *p = result->parameters;
    ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
    assert_near(p[0], 3, 0.03);
    assert_near(p[1], 1, 0.05);
    const double least = robust_sum(loss, result->loss_scale, rows, p[0], p[1]);
    assert_near(result->loss, least, 1e-7);
    for (int way = 0; way < 8; way++)
        ck_assert_double_gt(robust_sum(loss, result->loss_scale, rows,
                                       p[0] + 1e-4 * cos(way * M_PI_4),
                                       p[1] + 1e-4 * sin(way * M_PI_4)),
                            least);
    static double sizes[MOST_ROWS];
    double rss = 0;
    for (int row = 0; row < rows; row++)
        rss += pow(sizes[row] = fabs(y[row] - p[0] * exp(-p[1] * x[row])), 2);
    qsort(sizes, (size_t)rows, sizeof *sizes, compare_numbers);
    assert_near(result->deviation, sizes[rows / 2] / 0.67449, 3e-4);
    assert_near(result->rss, rss, 1e-8);
}
END_TEST

START_TEST(exact_data_with_outliers_give_the_exact_parameters)
{
    draw_spoilt_decay(30, 0);
    const throng_fit_group *result =
        fitted(fit_of(decays[0], "a=0:1000 k=0:9", text("loss=%s", losses[_i]), 30));
    ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
    assert_near(result->parameters[0], 3, 1e-6);
    assert_near(result->parameters[1], 1, 1e-6);
}
END_TEST

START_TEST(zeros_in_a_tail_do_not_shrink_the_scale)
{
    uint64_t state = 8;
    for (int row = 0; row < 60; row++) {
        x[row] = row;
        y[row] = round(50 * exp(-row / 3.0) * (1 + 0.05 * draw_normal(&state)));
    }
    const throng_fit_group *result =
        fitted(fit_of(decays[0], "a=0:1000 k=0:9", text("loss=%s", losses[_i]), 60));
    assert_near(result->parameters[1], 1 / 3.0, 0.1);
    ck_assert_double_gt(result->loss_scale, 0.1);
}
END_TEST

/* The best line would go below 0 at the first rows, so a range that forbids that changes nothing.
 */
START_TEST(a_mean_is_held_at_zero_as_by_a_bound)
{
    static const double counts[] = {0, 0, 0, 1, 0, 2, 1, 4, 3, 6, 5, 9};
    for (int row = 0; row < COUNT_OF(counts); row++) {
        x[row] = row;
        y[row] = counts[row];
    }
    const throng_fit_group *results[2];
    for (int i = 0; i < 2; i++)
        results[i] = fitted(fit_of("y = a*x + b", i ? "a=0:9 b=-9:9" : "a=0:9 b=0:9",
                                   "loss=poisson intervals=profile", COUNT_OF(counts)));
    assert_near(results[1]->parameters[0], 31 / 66.0, 1e-4);
    ck_assert_double_gt(results[1]->standard_errors[1], 0.01);
    for (int end = 0; end < 2; end++)
        assert_near(results[1]->intervals[end], results[0]->intervals[end], 1e-4);
}
END_TEST

START_TEST(a_loss_that_never_bends_is_least_squares)
{
    draw_spoilt_decay(40, 0.05);
    const throng_fit_group *plain = fitted(fit_of("y = a + b*x", "a=-99:99 b=-99:99", "", 40));
    const throng_fit_group *robust = fitted(
        fit_of("y = a + b*x", "a=-99:99 b=-99:99", text("loss=%s loss_scale=1e7", losses[_i]), 40));
    for (int j = 0; j < 2; j++) {
        assert_near(robust->parameters[j], plain->parameters[j], 1e-6);
        assert_near(robust->standard_errors[j], plain->standard_errors[j], 1e-6);
    }
    ck_assert(isnan(robust->aic));
}
END_TEST

START_TEST(a_group_is_reweighted_as_it_would_be_alone)
{
    static int groups[400];
    const char *options = _i ? "loss=huber" : "loss=cauchy intervals=bootstrap resamples=100";
    draw_spoilt_decay(400, 0.05);
    for (int row = 0; row < 400; row++)
        groups[row] = row < 40 ? 0 : 1 + row % 9;
    throng_fit *fits[2];
    for (int i = 0; i < 2; i++) {
        fits[i] = fit_of(decays[0], "a=0:1000 k=0:9", options, i ? 400 : 40);
        assert_ok(throng_fit_set_groups(fits[i], groups, i ? 400 : 40));
        assert_ok(_i ? throng_fit_set_weights(fits[i], NULL, "1/fitted") : THRONG_OK);
    }
    const throng_fit_group *alone = fitted(fits[0]);
    const throng_fit_group *among = fitted(fits[1]);
    ck_assert_mem_eq(alone->parameters, among->parameters, 2 * sizeof(double));
    ck_assert_mem_eq(alone->standard_errors, among->standard_errors, 2 * sizeof(double));
    if (alone->intervals)
        ck_assert_mem_eq(alone->intervals, among->intervals, 4 * sizeof(double));
}
END_TEST

/* Its likelihood equations say that the counts and their first moment are met, and the information
 * is the sum of the means times the products of their logarithms' slopes. */
START_TEST(a_poisson_fit_solves_its_likelihood_equations)
{
    static const double counts[] = {21, 14, 13, 5, 7, 2, 3, 0, 1, 1, 0, 0, 0, 1, 0};
    const double factor = _i == 2 ? 1e9 : 1;
    for (int row = 0; row < COUNT_OF(counts); row++) {
        x[row] = row;
        y[row] = factor * counts[row];
    }
    const throng_fit_group *result =
        fitted(fit_of(decays[_i % 2], "a=1:1e12:log k=0:9", "loss=poisson", COUNT_OF(counts)));
    const double *p = result->parameters;
    double means[3] = {0};
    double moments[2] = {0};
    double deviance = 0;
    for (int row = 0; row < COUNT_OF(counts); row++) {
        const double mean = p[0] * exp(-p[1] * row);
        for (int power = 0; power < 3; power++)
            means[power] += mean * pow(row, power);
        moments[0] += y[row];
        moments[1] += y[row] * row;
        deviance += 2 * (mean - y[row] + (y[row] > 0 ? y[row] * log(y[row] / mean) : 0));
    }
    assert_near(means[0], moments[0], 1e-5);
    assert_near(means[1], moments[1], 1e-5);
    assert_near(result->loss, deviance, 1e-7);
    assert_near(result->aic, deviance + 4, 1e-7);
    assert_near(result->standard_errors[1],
                sqrt(means[0] / (means[0] * means[2] - means[1] * means[1])), 1e-5);
}
END_TEST

/* For y = a x, the weights 1/fitted give the ratio of the sums, and 1/fitted^2 the mean ratio. The
 * first row is 0 for any a, so it has no such weight, and needs none. */
START_TEST(weights_by_the_fit_are_held_while_it_is_made)
{
    uint64_t state = 5;
    double sums[3] = {0};
    for (int row = 0; row < 20; row++) {
        x[row] = row * row;
        y[row] = 7 * x[row] * (1 + 0.2 * draw_normal(&state));
        sums[0] += x[row];
        sums[1] += y[row];
        sums[2] += row > 0 ? y[row] / x[row] : 0;
    }
    throng_fit *fit = fit_of(_i < 2 ? "y = a*x" : "dy/dx = a; y(0) = 0", "a=0:99", "", 20);
    assert_ok(throng_fit_set_weights(fit, NULL, _i % 2 ? "1/fitted^2" : "1/fitted"));
    assert_near(*fitted(fit)->parameters, _i % 2 ? sums[2] / 19 : sums[1] / sums[0], 1e-6);
}
END_TEST

START_TEST(what_a_loss_cannot_take_is_refused)
{
    static const struct {
        const char *options, *weights, *message;
    } refused[] = {{"loss=poisson", "1", "row 2: y is -1, but must be a count"},
                   {"loss=poisson", "1/fitted", "already weighs"},
                   {"loss_scale=2", "1", "loss_scale is for"},
                   {"loss=huber errors=absolute", "1", "cannot be absolute"},
                   {"loss=huber target=1", "1", "a target cannot"},
                   {"", "1/fitted^2", "row 1: the weight must be positive and finite"}};
    for (int row = 0; row < 6; row++) {
        x[row] = row;
        y[row] = row == 1 ? -1 : row + 1;
    }
    throng_fit *fit = fit_of("y = a*x", "a=0:9", refused[_i].options, 6);
    assert_ok(throng_fit_set_weights(fit, NULL, refused[_i].weights));
    ck_assert_int_ne(throng_fit_run(fit), THRONG_OK);
    ck_assert_msg(strstr(throng_last_error(), refused[_i].message), "%s", throng_last_error());
}
END_TEST

START_TEST(a_budget_or_a_time_limit_still_ends_with_the_robust_fit)
{
    draw_spoilt_decay(40, 0.05);
    const throng_fit_group *result = fitted(fit_of(
        decays[0], "a=0:1000 k=0:9", _i ? "loss=huber time=1" : "loss=huber evals=3000", 40));
    assert_near(result->parameters[1], 1, 0.05);
    ck_assert(_i ? result->evaluations > 20000 : result->evaluations <= 3000);
}
END_TEST

START_TEST(losses_compile_for_the_gpu)
{
    draw_spoilt_decay(1000, 0); /* both for one thread and to be spread */
    assert_ok(throng_fit_check(fit_of(decays[_i], "a=0:9 k=0:9",
                                      _i ? "loss=poisson backend=cuda" : "loss=cauchy backend=cuda",
                                      1000)));
}
END_TEST

void add_tests(void)
{
    add_backend_test(a_robust_fit_is_the_minimum_at_the_scale_of_its_own_residuals, 9);
    add_backend_test(exact_data_with_outliers_give_the_exact_parameters, 3);
    add_test(zeros_in_a_tail_do_not_shrink_the_scale, 3);
    add_backend_test(a_mean_is_held_at_zero_as_by_a_bound, 1);
    add_test(a_loss_that_never_bends_is_least_squares, 3);
    add_backend_test(a_group_is_reweighted_as_it_would_be_alone, 2);
    add_backend_test(a_poisson_fit_solves_its_likelihood_equations, 3);
    add_backend_test(weights_by_the_fit_are_held_while_it_is_made, 4);
    add_test(what_a_loss_cannot_take_is_refused, 6);
    add_test(a_budget_or_a_time_limit_still_ends_with_the_robust_fit, 2);
    add_cuda_build_test(losses_compile_for_the_gpu, 2);
}
