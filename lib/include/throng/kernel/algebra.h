/* What a stage of the kind THRONG_STAGE_ALGEBRA asks of BLAS and LAPACK, or of cuBLAS and cuSOLVER.
 * Its input array holds `count` requests, which an earlier stage writes, and which are met in turn.
 */
#ifndef THRONG_KERNEL_ALGEBRA_H
#define THRONG_KERNEL_ALGEBRA_H

#include <stdint.h>

enum { THRONG_MOST_REQUESTS = 4 };

enum {
    THRONG_ALGEBRA_NOTHING,
    THRONG_ALGEBRA_ACCUMULATE, /* out = keep * out + first * second^T, in its lower triangle at
                                  least */
    THRONG_ALGEBRA_FACTOR,     /* out's lower triangle = Cholesky's factor of first */
    THRONG_ALGEBRA_TRANSFORM   /* out = first's lower triangle * second, which has `columns` */
};

/* Matrices are of doubles, column after column, with `rows` rows. Those that are not square have
 * `columns`. */
typedef struct throng_algebra {
    int32_t operation;
    int32_t rows, columns, stride;
    int64_t out, first, second; /* bytes from the start of this request */
    double keep;
    int32_t failure; /* the answer: not 0 if a matrix had no factor */
} throng_algebra;

#endif
