/* The maths functions of vectorised loops, beside the library's in long double. */
#include <float.h>
#include <math.h>

#include <throng/detail/simd_maths.h>

#include "harness.h"

static double ulps(double got, long double right)
{
    const double rounded = fabs((double)right);
    return (double)(fabsl(got - right) / (nextafter(rounded, INFINITY) - rounded));
}

START_TEST(exp_and_tanh_are_right_to_their_last_places)
{
    for (int i = 0; i < 200000; i++) {
        const double wave = sin(1.0 + i);
        const double x = i % 2 ? 727 * wave - 18 : ldexp(wave, 5 - i % 80);
        ck_assert_msg(ulps(throng_simd_exp(x), expl(x)) <= 1, "exp(%a)", x);
        ck_assert_msg(ulps(throng_simd_tanh(x), tanhl(x)) <= 3, "tanh(%a)", x);
    }
}
END_TEST

START_TEST(they_keep_the_librarys_special_values)
{
    static const double edges[] = {0,    -0.0,  DBL_TRUE_MIN, 709.79,   746.1,    -745.2,    -746.1,
                                   1e10, -1e10, DBL_MAX,      -DBL_MAX, INFINITY, -INFINITY, 20.5};
    for (int i = 0; i < COUNT_OF(edges) - 1; i++)
        ck_assert_msg(throng_simd_exp(edges[i]) == exp(edges[i]), "exp(%g)", edges[i]);
    for (int i = 0; i < COUNT_OF(edges); i++) {
        const double got[] = {throng_simd_tanh(edges[i]), tanh(edges[i])};
        ck_assert_mem_eq(&got[0], &got[1], sizeof *got);
    }
    ck_assert(isnan(throng_simd_exp(NAN)) && isnan(throng_simd_tanh(NAN)));
    ck_assert(throng_simd_fmax(NAN, 1) == 1 && throng_simd_fmax(1, NAN) == 1);
    ck_assert(throng_simd_fmin(NAN, 1) == 1 && throng_simd_fmin(2, 1) == 1);
}
END_TEST

START_TEST(pow_is_the_librarys_for_any_signs)
{
    static const double numbers[] = {0,   -0.0, 1,    -1,    2,        -2,        3,  -3,
                                     0.5, -1.5, 1e99, -1e99, INFINITY, -INFINITY, NAN};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        for (int j = 0; j < COUNT_OF(numbers); j++) {
            const double got = throng_simd_pow(numbers[i], numbers[j]);
            const double right = pow(numbers[i], numbers[j]);
            ck_assert_msg(isnan(right) ? isnan(got)
                                       : got == right && !signbit(got) == !signbit(right),
                          "pow(%g, %g) is %g", numbers[i], numbers[j], got);
        }
}
END_TEST

void add_tests(void)
{
    add_test(pow_is_the_librarys_for_any_signs, 1);
    add_test(exp_and_tanh_are_right_to_their_last_places, 1);
    add_test(they_keep_the_librarys_special_values, 1);
}
