#include "lapack.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

#include "harness.h"

/* Fortran passes the lengths of its strings last. */
typedef void factor_routine(const char *, const int *, double *, const int *, int *, size_t);
typedef void eigen_routine(const char *, const char *, const int *, double *, const int *, double *,
                           double *, const int *, int *, size_t, size_t);
typedef void rank_routine(const char *, const int *, double *, const int *, int *, int *,
                          const double *, double *, int *, size_t);

static void *routine(const char *name)
{
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    void *library = dlopen("libopenblas.so.0", RTLD_NOW);
    ck_assert_msg(library, "%s", dlerror());
    return dlsym(library, name);
}

static double *copy_of(int n, const double *matrix)
{
    return memcpy(lasting((size_t)n * n, sizeof *matrix), matrix, (size_t)n * n * sizeof *matrix);
}

double *lapack_inverse(int n, const double *matrix)
{
    double *inverse = copy_of(n, matrix);
    int fault = 0;
    ((factor_routine *)routine("dpotrf_"))("U", &n, inverse, &n, &fault, 1);
    ck_assert_int_eq(fault, 0);
    ((factor_routine *)routine("dpotri_"))("U", &n, inverse, &n, &fault, 1);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            inverse[j * n + i] = inverse[i * n + j];
    return inverse;
}

double *lapack_eigenvalues(int n, const double *matrix)
{
    const int room = 8 * n;
    double *values = lasting((size_t)n, sizeof *values);
    int fault = 0;
    ((eigen_routine *)routine("dsyev_"))("N", "U", &n, copy_of(n, matrix), &n, values,
                                         lasting((size_t)room, sizeof(double)), &room, &fault, 1,
                                         1);
    ck_assert_int_eq(fault, 0);
    return values;
}

int lapack_rank(int n, const double *matrix, double tolerance)
{
    int rank = 0;
    int fault = 0;
    ((rank_routine *)routine("dpstrf_"))("U", &n, copy_of(n, matrix), &n,
                                         lasting((size_t)n, sizeof(int)), &rank, &tolerance,
                                         lasting(2 * (size_t)n, sizeof(double)), &fault, 1);
    return rank;
}

double *with_unit_diagonal(int n, const double *matrix)
{
    double *scaled = copy_of(n, matrix);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            scaled[i * n + j] /= sqrt(matrix[i * n + i]) * sqrt(matrix[j * n + j]);
    return scaled;
}
