/* Models in C that keep static state, which neither threads nor SIMD lanes may share. */
#include "fitting.h"

enum { ROWS = 20000, FEW_ROWS = 30 };

/* Each is p[0] * exp(-p[1] * x). No compiler can do away with arrays at places that p decides. */
static const char *const sources[] = {
    "#include <math.h>\nstatic double work[8];\n"
    "double model(const double *x, const double *p)\n{\n"
    "    work[(int)p[1] & 7] = exp(-p[1] * x[0]);\n"
    "    return p[0] * work[(int)fabs(p[1]) & 7];\n}\n",

    "#include <math.h>\ndouble fall;\n"
    "__attribute__((noinline)) static void set_fall(double power) { fall = exp(power); }\n"
    "double model(const double *x, const double *p)\n"
    "{ set_fall(-p[1] * x[0]); return p[0] * fall; }\n",

    "#include <math.h>\n#include <stdlib.h>\n"
    "double model(const double *x, const double *p)\n{\n"
    "    srand48(7);\n    const double first = drand48();\n    srand48(7);\n"
    "    return drand48() == first ? p[0] * exp(-p[1] * x[0]) : NAN;\n}\n"};
enum { SHARES_A_GENERATOR = 2 };

static const char rates[] = "static double work[8];\n"
                            "void rates(double t, const double *y, const double *p, double *dydt)\n"
                            "{ work[(int)p[1] & 7] = p[1] * y[0];\n"
                            "  dydt[0] = -work[(int)(p[1] < 0 ? -p[1] : p[1]) & 7]; }\n";

static throng_fit *decay_fit(const char *model, const char *source, int rows, const char *options)
{
    double *x = lasting((size_t)rows, sizeof *x);
    double *y = lasting((size_t)rows, sizeof *y);
    for (int row = 0; row < rows; row++) {
        x[row] = 3.0 * row / rows;
        y[row] = 2 * exp(-1.5 * x[row]);
    }
    throng_fit *fit = new_fit(model, "a=0:10 k=0:5", options);
    set_xy(fit, x, y, rows);
    assert_ok(throng_fit_set_source(fit, "mine.c", source));
    return fit;
}

START_TEST(a_model_with_static_state_is_fitted_rightly_on_many_threads)
{
    const int form = _i / 2;
    const int rows = _i % 2 ? FEW_ROWS : form == SHARES_A_GENERATOR ? ROWS / 8 : ROWS;
    throng_fit *fit = decay_fit("y = model(x)", sources[form], rows, "threads=7 population=16");
    const throng_fit_group *result = fitted(fit);
    assert_near(result->parameters[0], 2, 1e-9);
    assert_near(result->parameters[1], 1.5, 1e-9);
    const throng_fit_group *alone =
        fitted(decay_fit("y = model(x)", sources[form], rows, "threads=1 population=16"));
    ck_assert_int_eq(result->evaluations, alone->evaluations);
    ck_assert_int_eq(result->invalid_evaluations, 0);
    if (form == SHARES_A_GENERATOR)
        assert_contains(throng_fit_result(fit)->note, "drand48");
    else
        ck_assert_ptr_null(throng_fit_result(fit)->note);
}
END_TEST

START_TEST(so_are_rates_with_static_state)
{
    throng_fit *fit = decay_fit("y(0) = a", rates, FEW_ROWS, "threads=7");
    double times[FEW_ROWS];
    for (int row = 0; row < FEW_ROWS; row++)
        times[row] = 3.0 * row / FEW_ROWS;
    assert_ok(throng_fit_set_column(fit, "t", times, FEW_ROWS));
    const throng_fit_group *result = fitted(fit);
    assert_near(result->parameters[0], 2, 1e-7);
    assert_near(result->parameters[1], 1.5, 1e-7);
    ck_assert_double_lt(result->rss, 1e-14);
}
END_TEST

/* Code in which threads would share a variable that they write is refused. */
START_TEST(it_compiles_for_the_gpu_in_either_schedule)
{
    assert_ok(throng_fit_check(
        decay_fit("y = model(x)", sources[_i], _i ? FEW_ROWS : ROWS, "backend=cuda")));
}
END_TEST

void add_tests(void)
{
    add_test(a_model_with_static_state_is_fitted_rightly_on_many_threads, 2 * COUNT_OF(sources));
    add_gpu_test(a_model_with_static_state_is_fitted_rightly_on_many_threads,
                 2 * SHARES_A_GENERATOR);
    add_backend_test(so_are_rates_with_static_state, 1);
    add_cuda_build_test(it_compiles_for_the_gpu_in_either_schedule, 2);
}
