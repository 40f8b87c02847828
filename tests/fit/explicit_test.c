/* Models that give their values outright: the minimum and its uncertainty, against linear algebra.
 */

#include "fitting.h"
#include "lapack.h"

enum { ROWS = 45 };

typedef struct sample {
    double x[ROWS], y[ROWS], w[ROWS];
} sample;

static sample noisy(double (*curve)(double), double noise, uint64_t state)
{
    sample drawn;
    for (int row = 0; row < ROWS; row++) {
        drawn.x[row] = draw_uniform(&state, 0.1, 3);
        drawn.w[row] = draw_uniform(&state, 0.5, 4);
        drawn.y[row] = curve(drawn.x[row]) + noise * draw_normal(&state);
    }
    return drawn;
}

static double parabola(double x)
{
    return 1 - 2 * x + 0.5 * x * x;
}

static double decay(double x)
{
    return 3 * exp(-1.5 * x);
}

static const char parabola_source[] =
    "double model(const double *x, const double *p) { return p[0] + p[1] * x[0] + p[2] * x[1]; }";

/* By bits of _i: weights, C source, absolute errors. */
START_TEST(a_linear_model_has_lapacks_solution_and_uncertainty)
{
    enum { N = 3 };
    const sample data = noisy(parabola, 0.1, (uint64_t)_i);
    throng_fit *fit = new_fit(_i & 2 ? "y = model(x, x^2)" : "y = a + b*x + c*x^2",
                              "a=-9:9 b=-1e3:1e3 c=1e-3:1e3:log", _i & 4 ? "errors=absolute" : "");
    set_xy(fit, data.x, data.y, ROWS);
    assert_ok(throng_fit_set_column(fit, "w", data.w, ROWS));
    assert_ok(_i & 1 ? throng_fit_set_weights(fit, NULL, "w") : THRONG_OK);
    assert_ok(_i & 2 ? throng_fit_set_source(fit, "mine.c", parabola_source) : THRONG_OK);
    const throng_fit_group *result = fitted(fit);

    double normal[N * N] = {0};
    double moments[N] = {0};
    double expected[N] = {0};
    double rss = 0;
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < N * N; i++) {
            const int power = i / N + i % N;
            const double term = (_i & 1 ? data.w[row] : 1) * pow(data.x[row], power);
            normal[i] += term;
            moments[i % N] += i < N ? term * data.y[row] : 0;
        }
    const double *inverse = lapack_inverse(N, normal);
    for (int i = 0; i < N * N; i++)
        expected[i / N] += inverse[i] * moments[i % N];
    for (int row = 0; row < ROWS; row++) {
        const double value = expected[0] + data.x[row] * (expected[1] + data.x[row] * expected[2]);
        rss += (_i & 1 ? data.w[row] : 1) * pow(data.y[row] - value, 2);
    }

    ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
    ck_assert_int_eq(result->degrees_of_freedom, ROWS - N);
    assert_near(result->rss, rss, 1e-11);
    const double variance = _i & 4 ? 1 : rss / (ROWS - N);
    for (int i = 0; i < N; i++) {
        assert_near(result->parameters[i], expected[i], 1e-6);
        assert_near(result->standard_errors[i], sqrt(variance * inverse[i * N + i]), 1e-6);
        ck_assert_uint_eq(result->warnings[i], 0);
    }
    for (int i = 0; i < N * N; i++)
        assert_near(result->correlations[i], with_unit_diagonal(N, inverse)[i], 1e-6);
    const double *eigenvalues = lapack_eigenvalues(N, with_unit_diagonal(N, normal));
    assert_near(result->condition_number, eigenvalues[N - 1] / eigenvalues[0], 1e-6);
}
END_TEST

/* With absolute errors and one row, a standard error is 1 / |slope|. So a model of many responses,
 * each with a parameter of its own, shows every slope. */
static const char *const operations[] = {
    "sqrt(%s)",     "cbrt(%s)",     "exp(%s)",      "log(%s)",      "ln(%s)",       "log10(%s)",
    "log2(%s)",     "sin(%s)",      "cos(%s)",      "tan(%s)",      "asin(%s)",     "acos(%s)",
    "atan(%s)",     "sinh(%s)",     "cosh(%s)",     "tanh(%s)",     "erf(%s)",      "abs(-%s)",
    "floor(%s)",    "ceil(%s)",     "round(%s)",    "pow(%s, 2.5)", "pow(2.5, %s)", "atan2(%s, 2)",
    "atan2(2, %s)", "min(%s, 2)",   "min(0.1, %s)", "max(%s, 2)",   "max(0.1, %s)", "hypot(%s, 2)",
    "hypot(2, %s)", "mod(%s, 0.3)", "mod(2, %s)",   "%s^1",         "%s^2",         "%s^3",
    "%s^4",         "2/%s",         "%s/2",         "(2 - %s)",     "pow(0, %s)",   "sqrt(0*%s)"};
enum { OPERATIONS_AT_ONCE = 21 };

START_TEST(every_operation_has_its_slope)
{
    const char *model = "";
    const char *ranges = "";
    for (int j = 0; j < OPERATIONS_AT_ONCE; j++) {
        const char *name = text("p%d", j);
        model = text("%s y = 20*%s + %s;", model, name,
                     text(operations[_i * OPERATIONS_AT_ONCE + j], name));
        ranges = text("%s%s=0.7:0.700001 ", ranges, name);
    }
    /* Pulled to either end of a short range, the parameters give the model's own differences. */
    double values[2][OPERATIONS_AT_ONCE];
    throng_fit *fit = new_fit(model, ranges, "errors=absolute evals=300");
    assert_ok(throng_fit_set_column(fit, "y", (const double[]){0, 100}, 2));
    assert_ok(throng_fit_set_groups(fit, (const int[]){0, 1}, 2));
    const throng_fit_group *result = fitted(fit);
    assert_ok(throng_fit_predict(fit, &(double){0}, (const int[]){0, 1}, 2, values[0]));
    for (int j = 0; j < OPERATIONS_AT_ONCE; j++) {
        const double slope = (values[1][j] - values[0][j]) / 1e-6;
        ck_assert_msg(fabs(1 / result->standard_errors[j] - slope) < 1e-4, "%s: %g, not %g",
                      operations[_i * OPERATIONS_AT_ONCE + j], 1 / result->standard_errors[j],
                      slope);
    }
}
END_TEST

START_TEST(formula_definitions_and_source_agree)
{
    const sample data = noisy(decay, 0.05, 1);
    enum { FORMS = 3 };
    throng_fit *fits[FORMS] = {
        new_fit("y = a*exp(-k*x)", "a=0:100 k=0:100", ""),
        new_fit("y = a*half*half\nhalf = exp(-rate/2); rate = k*\nx", "a=0:100 k=0:100", ""),
        new_fit("y = model(x)", "a=0:100 k=0:100", "")};
    assert_ok(throng_fit_set_source(fits[2], "mine.c",
                                    "#include <math.h>\n#define n 1\n"
                                    "static double fall(double z) { return exp(-z); }\n"
                                    "double model(const double *x, const double *p)\n"
                                    "{ return p[0] * fall(p[n] * x[0]); }\n"));
    for (int i = 0; i < FORMS; i++) {
        set_xy(fits[i], data.x, data.y, ROWS);
        const throng_fit_group *result = fitted(fits[i]);
        const throng_fit_group *first = throng_fit_group_result(fits[0], 0);
        assert_near(result->rss, first->rss, 1e-12);
        for (int j = 0; j < 2; j++) {
            assert_near(result->parameters[j], first->parameters[j], 1e-7);
            assert_near(result->standard_errors[j], first->standard_errors[j], 1e-7);
        }
        assert_near(result->parameters[1], 1.5, 0.05);
    }
}
END_TEST

/* A step in proportion to the position would be a thousand widths. */
START_TEST(differences_suit_a_narrow_peak_far_from_zero)
{
    sample data = noisy(decay, 0.01, 1);
    for (int row = 0; row < ROWS; row++) {
        data.y[row] += exp(-pow((data.x[row] - 1.5) / 0.3, 2)) - decay(data.x[row]);
        data.x[row] += 1e8;
    }
    const char *ranges = "c=100000000:100000003 s=0.01:2";
    throng_fit *exact = new_fit("y = exp(-((x-c)/s)^2)", ranges, "");
    throng_fit *source = new_fit("y = model(x)", ranges, "");
    assert_ok(
        throng_fit_set_source(source, "mine.c",
                              "#include <math.h>\ndouble model(const double *x, const double *p)"
                              "{ return exp(-pow((x[0] - p[0]) / p[1], 2)); }"));
    set_xy(exact, data.x, data.y, ROWS);
    set_xy(source, data.x, data.y, ROWS);
    const throng_fit_group *expected = fitted(exact);
    for (int seed = 0; seed < 6; seed++) {
        set_options(source, text("seed=%d", seed));
        const throng_fit_group *got = fitted(source);
        assert_near(got->rss, expected->rss, 1e-8);
        assert_near(got->standard_errors[0], expected->standard_errors[0], 1e-4);
    }
}
END_TEST

/* The source has no value outside the box, and NaN there would be counted. */
START_TEST(a_bound_holds_and_is_reported)
{
    const sample data = noisy(decay, 0.05, 2);
    throng_fit *fit = new_fit("y = model(x)", _i ? "a=0:9 k=1.7:9:log" : "a=0:9 k=0.1:1.3", "");
    assert_ok(throng_fit_set_source(
        fit, "mine.c",
        text("#include <math.h>\ndouble model(const double *x, const double *p) { return p[0] < 0 "
             "|| p[0] > 9 || %s ? NAN : p[0] * exp(-p[1] * x[0]); }",
             _i ? "p[1] < 1.7 || p[1] > 9" : "p[1] < 0.1 || p[1] > 1.3")));
    set_xy(fit, data.x, data.y, ROWS);
    const throng_fit_group *result = fitted(fit);
    const double k = _i ? 1.7 : 1.3;
    double product = 0;
    double square = 0;
    for (int row = 0; row < ROWS; row++) {
        product += data.y[row] * exp(-k * data.x[row]);
        square += exp(-2 * k * data.x[row]);
    }
    ck_assert_double_eq(result->parameters[1], k);
    assert_near(result->parameters[0], product / square, 1e-7);
    ck_assert_uint_eq(result->warnings[0], 0);
    ck_assert_uint_eq(result->warnings[1], _i ? THRONG_FIT_AT_LOWER : THRONG_FIT_AT_UPPER);
    ck_assert(isfinite(result->standard_errors[1]));
    ck_assert_int_eq(result->invalid_evaluations, 0);
}
END_TEST

START_TEST(parameters_that_cannot_be_told_apart_spoil_only_their_own_errors)
{
    const sample data = noisy(decay, 0.05, 3);
    throng_fit *plain = new_fit("y = a*exp(-k*x)", "a=0:100 k=0:100", "");
    throng_fit *fit = new_fit("y = a*b*exp(-k*x) + 0*idle + shift",
                              "a=0.1:9 k=0:9 b=0.1:9 idle=0:1 shift=0:0", "");
    set_xy(plain, data.x, data.y, ROWS);
    set_xy(fit, data.x, data.y, ROWS);
    const throng_fit_group *expected = fitted(plain);
    const throng_fit_group *result = fitted(fit);
    const unsigned flags[] = {THRONG_FIT_ENTANGLED, 0, THRONG_FIT_ENTANGLED,
                              THRONG_FIT_UNDETERMINED, 0};
    for (int j = 0; j < COUNT_OF(flags); j++) {
        ck_assert_uint_eq(result->warnings[j] & ~(THRONG_FIT_AT_LOWER | THRONG_FIT_AT_UPPER),
                          flags[j]);
        ck_assert_int_eq(isinf(result->standard_errors[j]) != 0, flags[j] != 0);
    }
    ck_assert(isinf(result->condition_number) && isnan(result->correlations[1]));
    ck_assert_double_eq(result->standard_errors[4], 0);
    ck_assert_int_eq(result->degrees_of_freedom, ROWS - 2);
    assert_near(result->standard_errors[1], expected->standard_errors[1], 1e-6);
}
END_TEST

START_TEST(with_every_parameter_fixed_the_model_is_only_scored)
{
    const sample data = noisy(decay, 0.05, 3);
    throng_fit *fit = new_fit("y = a*exp(-k*x)", "a=3:3 k=1.5:1.5", "time=1000");
    set_xy(fit, data.x, data.y, ROWS);
    double rss = 0;
    for (int row = 0; row < ROWS; row++)
        rss += pow(data.y[row] - decay(data.x[row]), 2);
    const throng_fit_group *result = fitted(fit);
    assert_near(result->rss, rss, 1e-12);
    ck_assert_int_eq(result->degrees_of_freedom, ROWS);
}
END_TEST

START_TEST(the_scale_of_the_data_does_not_matter)
{
    const double unit = _i ? 1e-60 : 1e60;
    sample data = noisy(decay, 0.05, 4);
    throng_fit *plain = new_fit("y = a*exp(-k*x)", "a=0:100 k=0:100", "");
    throng_fit *scaled = new_fit("y = a*exp(-k*x)", text("a=0:%g k=0:100", 100 * unit), "");
    set_xy(plain, data.x, data.y, ROWS);
    for (int row = 0; row < ROWS; row++)
        data.y[row] *= unit;
    set_xy(scaled, data.x, data.y, ROWS);
    const throng_fit_group *expected = fitted(plain);
    const throng_fit_group *got = fitted(scaled);
    assert_near(got->rss, expected->rss * unit * unit, 1e-11);
    assert_near(got->standard_errors[0], expected->standard_errors[0] * unit, 1e-6);
}
END_TEST

/* At whole x, the periods 1/(k +- 1/17) fit just as well. */
START_TEST(a_period_is_preferred_to_its_aliases)
{
    sample data = noisy(decay, 0.1, 5);
    for (int row = 0; row < ROWS; row++) {
        data.y[row] += cos(2 * M_PI * row / 17) - decay(data.x[row]);
        data.x[row] = row;
    }
    throng_fit *fit = new_fit("y = a*cos(2*pi*x/period)", "a=0:5 period=0:30", "");
    set_xy(fit, data.x, data.y, ROWS);
    for (int seed = 0; seed < 10; seed++) {
        set_options(fit, text("seed=%d", seed));
        const double period = fitted(fit)->parameters[1];
        assert_near(period, 17, 0.02);
    }
}
END_TEST

START_TEST(each_instruction_set_finds_the_same_fit)
{
    const sample data = noisy(decay, 0.05, 1);
    throng_fit *fit = new_fit("y = a*exp(-k*x)", "a=0:100 k=0:100", "");
    set_xy(fit, data.x, data.y, ROWS);
    const double expected = fitted(fit)->rss;
    set_options(fit, "simd=portable");
    const double got = fitted(fit)->rss;
    assert_near(got, expected, 1e-12);
}
END_TEST

void add_tests(void)
{
    _Static_assert(COUNT_OF(operations) % OPERATIONS_AT_ONCE == 0, "each is in some test");
    add_backend_test(a_linear_model_has_lapacks_solution_and_uncertainty, 8);
    add_backend_test(every_operation_has_its_slope, COUNT_OF(operations) / OPERATIONS_AT_ONCE);
    add_backend_test(formula_definitions_and_source_agree, 1);
    add_backend_test(differences_suit_a_narrow_peak_far_from_zero, 1);
    add_backend_test(a_bound_holds_and_is_reported, 2);
    add_backend_test(parameters_that_cannot_be_told_apart_spoil_only_their_own_errors, 1);
    add_backend_test(with_every_parameter_fixed_the_model_is_only_scored, 1);
    add_backend_test(the_scale_of_the_data_does_not_matter, 2);
    add_backend_test(a_period_is_preferred_to_its_aliases, 1);
    add_test(each_instruction_set_finds_the_same_fit, 1);
}
