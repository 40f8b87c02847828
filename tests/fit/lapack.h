/* LAPACK, as the reference for the kernels' own algebra. Matrices are symmetric, n x n. */
#ifndef THRONG_TESTS_LAPACK_H
#define THRONG_TESTS_LAPACK_H

/* Each result lasts until the test ends. */
double *lapack_inverse(int n, const double *matrix);
double *lapack_eigenvalues(int n, const double *matrix);        /* in rising order */
int lapack_rank(int n, const double *matrix, double tolerance); /* by pivoted Cholesky */

double *with_unit_diagonal(int n, const double *matrix);

#endif
