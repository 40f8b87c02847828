#include <math.h>
#include <stdlib.h>

#include "../../problems/classic/transform.h"
#include "harness.h"

enum { MAX = CLASSIC_MAX_ROTATED_DIM };

static const int dims[] = {1, 2, 3, 4, 5, 6, 30, 31, 200, MAX};
static double matrix[MAX * MAX];

START_TEST(a_rotation_is_orthogonal)
{
    const int n = dims[_i];
    classic_rotation("rastrigin", n, matrix);
    double worst = 0;
    for (int i = 0; i < n; i += 1 + n / 64)
        for (int j = 0; j < n; j++) {
            long double product = 0;
            for (int k = 0; k < n; k++)
                product += (long double)matrix[i * n + k] * matrix[j * n + k];
            const double error = fabs((double)(product - (i == j)));
            worst = error <= worst ? worst : error;
        }
    ck_assert_double_lt(worst, 2e-14);
}
END_TEST

/* By elimination with partial pivoting, which destroys the matrix. */
static double determinant(double *a, int n)
{
    double product = 1;
    for (int k = 0; k < n; k++) {
        int pivot = k;
        for (int i = k; i < n; i++)
            pivot = fabs(a[i * n + k]) > fabs(a[pivot * n + k]) ? i : pivot;
        for (int j = k; j < n; j++) {
            const double held = a[k * n + j];
            a[k * n + j] = a[pivot * n + j];
            a[pivot * n + j] = held;
        }
        product *= pivot == k ? a[k * n + k] : -a[k * n + k];
        for (int i = k + 1; i < n; i++)
            for (int j = k + 1; j < n; j++)
                a[i * n + j] -= a[i * n + k] / a[k * n + k] * a[k * n + j];
    }
    return product;
}

START_TEST(a_rotation_is_no_reflection)
{
    for (int n = 1; n <= 40; n++) {
        classic_rotation("ackley", n, matrix);
        ck_assert_double_eq_tol(determinant(matrix, n), 1, 1e-12);
    }
}
END_TEST

/* In a uniformly random rotation every element has mean 0 and mean square 1 / n. */
START_TEST(rotations_favour_no_element)
{
    enum { N = 5, SAMPLES = 4000 };
    double mean[N * N] = {0}, mean_square[N * N] = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        classic_rotation(text("name-%d", sample), N, matrix);
        for (int i = 0; i < N * N; i++) {
            mean[i] += matrix[i] / SAMPLES;
            mean_square[i] += matrix[i] * matrix[i] / SAMPLES;
        }
    }
    for (int i = 0; i < N * N; i++) {
        ck_assert_double_eq_tol(mean[i], 0, 0.03);
        ck_assert_double_eq_tol(mean_square[i], 1.0 / N, 0.015);
    }
}
END_TEST

static const double *shift_in_box(const char *name, int n, double low, double high)
{
    static double lower[MAX], upper[MAX], shift[MAX];
    for (int d = 0; d < n; d++) {
        lower[d] = low;
        upper[d] = high;
    }
    classic_shift(name, n, lower, upper, shift);
    return shift;
}

START_TEST(a_shift_avoids_the_centre_and_the_walls)
{
    const double *shift = shift_in_box("sphere", MAX, 10, 30);
    int above = 0;
    for (int d = 0; d < MAX; d++) {
        ck_assert(fabs(shift[d] - 20) >= 3 && fabs(shift[d] - 20) <= 8);
        ck_assert(shift[d] == (float)shift[d]);
        above += shift[d] > 20;
    }
    ck_assert_int_lt(abs(above - MAX / 2), MAX / 16);
}
END_TEST

static uint64_t fingerprint(const double *values, int count)
{
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        hash = (hash ^ hash >> 32 ^ bits) * 0x100000001b3U;
    }
    return hash;
}

/* People's stored results depend on these bits. If this fails, mend the code, not the test. */
START_TEST(the_bits_never_change)
{
    ck_assert_uint_eq(fingerprint(shift_in_box("rastrigin", 30, -5.12, 5.12), 30),
                      0x74231f793039cec6U);
    classic_rotation("rastrigin", 30, matrix);
    ck_assert_uint_eq(fingerprint(matrix, 30 * 30), 0x137fe9d611e7500fU);
    classic_rotation("sphere", MAX, matrix);
    ck_assert_uint_eq(fingerprint(matrix, MAX * MAX), 0xd3def0c15eeca7bU);
}
END_TEST

void add_tests(void)
{
    add_test(a_rotation_is_orthogonal, sizeof dims / sizeof *dims);
    add_test(a_rotation_is_no_reflection, 1);
    add_test(rotations_favour_no_element, 1);
    add_test(a_shift_avoids_the_centre_and_the_walls, 1);
    add_test(the_bits_never_change, 1);
}
