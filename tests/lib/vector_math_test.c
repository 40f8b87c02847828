/* The maths functions in a source's loops, which the compiler vectorises. */
#include <math.h>

#include "harness.h"
#include "solving.h"

enum { DIM = 4096 };

static throng_solver *summing(const char *preamble, const char *term)
{
    const char *source = text("#include <math.h>\n%s\n"
                              "double objective(const double *x, int n) {\n"
                              "    double sum = 0;\n"
                              "    for (int i = 0; i < n; i++) sum += %s;\n"
                              "    return sum;\n}\n",
                              preamble, term);
    return solver_with(source_problem(DIM, source), NULL, "");
}

/* At distances from 1 down to 1e-13, evenly in their logarithm. */
static double *points_near(double centre, int side)
{
    double *x = lasting(DIM, sizeof *x);
    for (int i = 0; i < DIM; i++)
        x[i] = centre + side * pow(10, -13.0 * i / DIM);
    return x;
}

static const char *const waves[] = {"cos", "sin", "cosf", "sinf"};

START_TEST(sines_and_cosines_never_pass_one)
{
    throng_solver *solver = summing("", text("sqrt(1 - fabs(%s(x[i])))", waves[_i]));
    for (int quarter = -40; quarter <= 40; quarter++)
        for (int side = -1; side <= 1; side += 2)
            ck_assert_double_ge(value_at(solver, points_near(quarter * M_PI_2, side)), 0);
}
END_TEST

START_TEST(a_wave_of_an_invalid_number_stays_invalid)
{
    throng_solver *solver = summing("", text("%s(sqrt(x[i]))", waves[_i]));
    double *x = points_near(1, 1);
    ck_assert_double_finite(value_at(solver, x));
    x[DIM / 2] = -1;
    ck_assert(!isfinite(value_at(solver, x)));
}
END_TEST

/* Each term is cos(x[i]). */
static const struct {
    const char *preamble, *term;
} spellings[] = {
    {"", "sin(2 * x[i]) / (2 * sin(x[i]))"},
    {"static double apply(double (*f)(double), double x) { return f(x); }", "apply(cos, x[i])"},
    {"static double (*volatile chosen)(double) = cos;", "chosen(x[i])"},
    {"#pragma GCC optimize(\"O1\")\ndouble cos(double);", "cos(x[i])"},
    {"#ifdef __x86_64__\n#pragma GCC target(\"arch=core2\")\n#endif", "cos(x[i])"},
    {"#include <tgmath.h>", "cos(x[i])"},
};

START_TEST(waves_remain_ordinary_functions)
{
    const double *x = points_near(0.5, 1);
    double sum = 0;
    for (int i = 0; i < DIM; i++)
        sum += cos(x[i]);
    ck_assert_double_eq_tol(value_at(summing(spellings[_i].preamble, spellings[_i].term), x), sum,
                            1e-9);
}
END_TEST

void add_tests(void)
{
    add_test(sines_and_cosines_never_pass_one, COUNT_OF(waves));
    add_test(a_wave_of_an_invalid_number_stays_invalid, COUNT_OF(waves));
    add_test(waves_remain_ordinary_functions, COUNT_OF(spellings));
}
