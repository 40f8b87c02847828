/* Small, dense and strictly convex quadratic programs, by the dual method of Goldfarb and Idnani
 * (1983). */
#ifndef QP_H
#define QP_H

#include <stdbool.h>

/* Minimise gradient . x + x . hessian . x / 2. Limits may be infinite: the first `n` are on x, and
 * the rest on the products of `rows` with it. Rows should have a length of about 1. */
typedef struct quadratic_program {
    int n, row_count;
    const double *hessian, *gradient, *rows; /* row after row */
    const double *lower, *upper;
} quadratic_program;

/* False if the Hessian is not positive definite, no x is within the limits, or memory is lacking.
 */
bool solve_qp(const quadratic_program *program, double *x);

#endif
