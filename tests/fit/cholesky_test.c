/* The kernels' factorisation, against LAPACK. */
#define THRONG_CHOLESKY_ORDER 40
#include <throng/kernel/cholesky.h>

#include "fitting.h"
#include "lapack.h"

/* J'J for a random J with so many rows, whose columns differ in size by up to 1e60. */
static double *normal_matrix(int n, int rows, uint64_t *state)
{
    double *matrix = lasting((size_t)n * n, sizeof *matrix);
    double units[THRONG_CHOLESKY_ORDER];
    for (int j = 0; j < n; j++)
        units[j] = pow(10, draw_uniform(state, -30, 30));
    for (int row = 0; row < rows; row++) {
        double slopes[THRONG_CHOLESKY_ORDER];
        for (int j = 0; j < n; j++)
            slopes[j] = units[j] * draw_normal(state);
        for (int i = 0; i < n * n; i++)
            matrix[i] += slopes[i / n] * slopes[i % n];
    }
    return matrix;
}

static const int orders[] = {1, 2, 3, 5, 9, 17, 40};

START_TEST(the_inverse_and_solutions_are_lapacks)
{
    const int n = orders[_i];
    uint64_t state = (uint64_t)n;
    for (int trial = 0; trial < 20; trial++) {
        const double *matrix = normal_matrix(n, n + 2, &state);
        const double *expected = lapack_inverse(n, matrix);
        double *inverse = lasting((size_t)n * n, sizeof *inverse);
        throng_cholesky factor;
        throng_factorise(n, matrix, 1e-13, &factor);
        ck_assert_int_eq(factor.rank, n);
        throng_invert_scaled(n, &factor, inverse);
        const int column = trial % n;
        double solution[THRONG_CHOLESKY_ORDER] = {0};
        solution[column] = 1;
        throng_solve(n, &factor, solution);
        double worst = 0;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                const double size = sqrt(expected[i * n + i] * expected[j * n + j]);
                const double got = inverse[i * n + j] * factor.scale[i] * factor.scale[j];
                worst += fabs(got - expected[i * n + j]) / size;
                worst += j == column ? fabs(solution[i] - expected[i * n + j]) / size : 0;
            }
        ck_assert_double_le(worst / (n * n), 1e-10);
    }
}
END_TEST

START_TEST(the_largest_eigenvalue_is_lapacks)
{
    const int n = orders[_i];
    uint64_t state = (uint64_t)n;
    for (int rows = 1; rows < 10000; rows *= 3) { /* the last have nearly equal eigenvalues */
        const double *matrix = with_unit_diagonal(n, normal_matrix(n, rows, &state));
        assert_near(throng_largest_eigenvalue(n, matrix), lapack_eigenvalues(n, matrix)[n - 1],
                    1e-7);
    }
}
END_TEST

START_TEST(the_rank_is_lapacks)
{
    const int n = orders[_i];
    uint64_t state = (uint64_t)n;
    for (int rows = 1; rows <= n; rows++) {
        const double *matrix = normal_matrix(n, rows, &state);
        throng_cholesky factor;
        throng_factorise(n, matrix, 1e-11, &factor);
        ck_assert_int_eq(factor.rank, rows);
        ck_assert_int_eq(factor.rank, lapack_rank(n, with_unit_diagonal(n, matrix), 1e-11));
    }
}
END_TEST

START_TEST(only_the_rows_that_make_each_other_up_are_dependent)
{
    enum { N = 6 };
    double matrix[N * N] = {0};
    uint64_t state = 1;
    for (int row = 0; row < 20; row++) {
        double slopes[N] = {draw_normal(&state), draw_normal(&state), 0, draw_normal(&state), 0,
                            draw_normal(&state)};
        slopes[4] = 1e9 * (slopes[0] - 3 * slopes[3]);
        for (int i = 0; i < N * N; i++)
            matrix[i] += slopes[i / N] * slopes[i % N];
    }
    throng_cholesky factor;
    bool dependent[N];
    throng_factorise(N, matrix, 1e-13, &factor);
    throng_find_dependent(N, &factor, 1e-4, dependent);
    ck_assert_int_eq(factor.rank, 4);
    ck_assert_mem_eq(dependent, ((bool[N]){true, false, true, true, true, false}),
                     sizeof dependent);
}
END_TEST

START_TEST(a_row_without_a_finite_diagonal_is_left_out)
{
    const double odd = (const double[]){0, -1, NAN, INFINITY}[_i];
    double b[3] = {4, 1, 18};
    throng_cholesky factor;
    throng_factorise(3, (const double[]){2, odd, 0, odd, odd, odd, 0, odd, 9}, 1e-13, &factor);
    throng_solve(3, &factor, b);
    assert_near(b[0], 2, 1e-15);
    ck_assert_double_eq(b[1], 0);
    assert_near(b[2], 2, 1e-15);
}
END_TEST

void add_tests(void)
{
    add_test(the_inverse_and_solutions_are_lapacks, COUNT_OF(orders));
    add_test(the_largest_eigenvalue_is_lapacks, COUNT_OF(orders));
    add_test(the_rank_is_lapacks, COUNT_OF(orders));
    add_test(only_the_rows_that_make_each_other_up_are_dependent, 1);
    add_test(a_row_without_a_finite_diagonal_is_left_out, 4);
}
