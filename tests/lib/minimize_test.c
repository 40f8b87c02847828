/* throng_minimize: the whole job in one call. */
#include <math.h>

#include "harness.h"

static int calls;

static double bowl(const double *x, int dim)
{
    calls++;
    double sum = 0;
    for (int d = 0; d < dim; d++)
        sum += (x[d] - d) * (x[d] - d);
    return sum;
}

static double nowhere_valid(const double *x, int dim)
{
    (void)x, (void)dim;
    return NAN;
}

START_TEST(finds_the_minimum_without_options)
{
    double point[3];
    double value = NAN;
    assert_ok(throng_minimize(bowl, 3, -5, 5, NULL, point, &value));
    for (int d = 0; d < 3; d++)
        ck_assert_double_eq_tol(point[d], d, 1e-6);
    ck_assert_double_eq(value, bowl(point, 3));
}
END_TEST

static const char *const spellings[] = {"evals=123", "seed=3 evals=1.23e2",
                                        " seed=3,\tEVALS=123\n"};

START_TEST(reads_its_options_and_needs_no_outputs)
{
    assert_ok(throng_minimize(bowl, 3, -5, 5, spellings[_i], NULL, NULL));
    ck_assert_int_eq(calls, 123);
}
END_TEST

START_TEST(refuses_bad_arguments_before_any_call)
{
    assert_status(throng_minimize(NULL, 3, -5, 5, NULL, NULL, NULL), THRONG_ERROR_INPUT, "NULL");
    assert_status(throng_minimize(bowl, 0, -5, 5, NULL, NULL, NULL), THRONG_ERROR_INPUT,
                  "dimension");
    assert_status(throng_minimize(bowl, 3, 5, -5, NULL, NULL, NULL), THRONG_ERROR_INPUT,
                  "lower bound");
    assert_status(throng_minimize(bowl, 3, -5, 5, "evals", NULL, NULL), THRONG_ERROR_INPUT,
                  "NAME=VALUE");
    assert_status(throng_minimize(bowl, 3, -5, 5, "evils=3", NULL, NULL), THRONG_ERROR_INPUT,
                  "evils");
    ck_assert_int_eq(calls, 0);
}
END_TEST

START_TEST(leaves_the_outputs_alone_without_a_valid_point)
{
    double point[1] = {7};
    double value = 7;
    assert_status(throng_minimize(nowhere_valid, 1, -5, 5, "evals=100", point, &value),
                  THRONG_ERROR_NO_VALID_POINT, "no valid point");
    ck_assert(point[0] == 7 && value == 7);
}
END_TEST

void add_tests(void)
{
    add_test(finds_the_minimum_without_options, 1);
    add_test(reads_its_options_and_needs_no_outputs, COUNT_OF(spellings));
    add_test(refuses_bad_arguments_before_any_call, 1);
    add_test(leaves_the_outputs_alone_without_a_valid_point, 1);
}
