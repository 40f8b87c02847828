/* NIST's certified fits and the published optima of COPS, with defaults and no start. */
#include <stdlib.h>

#include "fitting.h"

#define NIST "../shared/data/nist"
#define KINETICS "../shared/data/kinetics"

enum { MOST_ROWS = 256, MOST_COLUMNS = 6, MOST_PARAMETERS = 9 };

/* Numbers between blanks or commas, to the text's end. */
static void set_columns(throng_fit *fit, const char *numbers, const char *const *names, int count)
{
    static double columns[MOST_COLUMNS][MOST_ROWS];
    int cells = 0;
    for (char *end = NULL;; numbers = end + (*end == ','), cells++) {
        const double value = strtod(numbers, &end);
        if (end == numbers)
            break;
        columns[cells % count][cells / count] = value;
    }
    for (int c = 0; c < count; c++)
        assert_ok(throng_fit_set_column(fit, names[c], columns[c], cells / count));
}

static const char *const nist_names[] = {
    "Bennett5", "BoxBOD", "Chwirut2", "DanWood", "ENSO",    "Gauss1", "Hahn1", "Lanczos1",
    "Lanczos3", "MGH09",  "MGH17",    "Misra1a", "Misra1c", "Nelson", "Rat43", "Thurber"};

/* From the line of the equation to its error term, with round brackets. */
static const char *nist_model(const char *file)
{
    const char *start = strchr(strstr(file, "Parameters ("), '=');
    while (start[-1] != '\n')
        start--;
    char *model = (char *)text("%.*s", (int)(strstr(start, "Starting") - start), start);
    *strrchr(model, '+') = '\0';
    for (char *at = model; (at = strpbrk(at, "[]"));)
        *at = *at == '[' ? '(' : ')';
    return model;
}

/* A model's symmetries reorder its parameters and change their signs. */
static bool is_among_the_fitted(const throng_fit_group *result, int count, double value,
                                double error, double error_tolerance)
{
    for (int j = 0; j < count; j++)
        if (fabs(fabs(result->parameters[j] / value) - 1) < 1e-4 &&
            fabs(result->standard_errors[j] / error - 1) < error_tolerance)
            return true;
    return false;
}

START_TEST(a_nist_problem_has_its_certified_values)
{
    const char *file = read_whole(text(NIST "/%s.dat", nist_names[_i]));
    throng_fit *fit = new_fit(nist_model(file), "", "");
    double certified[MOST_PARAMETERS][4]; /* two starts, the value and its error */
    int count = 0;
    for (char *at; (at = strstr(file, text(" b%d =", count + 1))); count++) {
        double *own = certified[count];
        at = strchr(at, '=') + 1;
        for (int i = 0; i < 4; i++)
            own[i] = strtod(at, &at);
        const double low = fmin(own[0], fmin(own[1], own[2]));
        const double high = fmax(own[0], fmax(own[1], own[2]));
        assert_ok(throng_fit_add_parameter(fit, text("b%d", count + 1), low - 2 * fabs(low),
                                           high + 2 * fabs(high), 0));
    }
    const char *header = strstr(strstr(file, "Number of Observations"), "Data:");
    const bool has_two = strstr(header, "x2") != NULL;
    set_columns(fit, strchr(header, '\n'), (const char *[]){"y", has_two ? "x1" : "x", "x2"},
                2 + has_two);

    const throng_fit_group *result = fitted(fit);
    const double rss = strtod(strchr(strstr(file, "Residual Sum of Squares:"), ':') + 1, NULL);
    const bool is_rounding = rss < 1e-20; /* then the residuals have only three digits */
    ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
    assert_near(result->rss, rss, is_rounding ? 1e-2 : 1e-6);
    for (int j = 0; j < count; j++)
        ck_assert_msg(is_among_the_fitted(result, count, certified[j][2], certified[j][3],
                                          is_rounding ? 5e-3 : 1e-3),
                      "%s: b%d", nist_names[_i], j + 1);
}
END_TEST

static const struct {
    const char *name, *model, *ranges;
    int states;
    double rss;
} kinetics[] = {
    {"pinene",
     "y1' = -(k1+k2)*y1; y2' = k1*y1; y3' = k2*y1 - (k3+k4)*y3 + k5*y5; y4' = k3*y3;"
     "y5' = k4*y3 - k5*y5; y1(0) = 100; y2(0) = 0; y3(0) = 0; y4(0) = 0; y5(0) = 0",
     "k1=0:1 k2=0:1 k3=0:1 k4=0:1 k5=0:1", 5, 19.8721},
    {"gasoil", "y1' = -(k1+k3)*y1^2; y2' = k1*y1^2 - k2*y2; y1(0) = 1; y2(0) = 0",
     "k1=0:100 k2=0:100 k3=0:100", 2, 5.2366e-3},
    {"methanol",
     "d = (k2+k5)*y1 + y2; y1' = -(2*k2 - k1*y2/d + k3 + k4)*y1; y2' = k1*y1*(k2*y1 - y2)/d + "
     "k3*y1;"
     "y3' = k1*y1*(y2 + k5*y1)/d + k4*y1; y1(0) = 1; y2(0) = 0; y3(0) = 0",
     "k1=0:100 k2=0:100 k3=0:100 k4=0:100 k5=0:100", 3, 9.02229e-3},
};

START_TEST(a_kinetics_problem_reaches_its_published_optimum)
{
    const int problem = _i / 2;
    throng_fit *fit =
        new_fit(kinetics[problem].model, kinetics[problem].ranges, _i % 2 ? "integrator=rkc" : "");
    set_columns(fit, strchr(read_whole(text(KINETICS "/%s.csv", kinetics[problem].name)), '\n'),
                (const char *[]){"t", "y1", "y2", "y3", "y4", "y5"}, 1 + kinetics[problem].states);
    const throng_fit_group *result = fitted(fit);
    assert_near(result->rss, kinetics[problem].rss, 1e-5);
    ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
}
END_TEST

void add_tests(void)
{
    add_data_test(add_backend_test, NIST, a_nist_problem_has_its_certified_values,
                  COUNT_OF(nist_names));
    add_data_test(add_backend_test, KINETICS, a_kinetics_problem_reaches_its_published_optimum,
                  2 * COUNT_OF(kinetics));
}
