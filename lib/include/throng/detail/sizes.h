/* Sizes that the host and the kernels agree on, and that no plugin depends on. */
#ifndef THRONG_DETAIL_SIZES_H
#define THRONG_DETAIL_SIZES_H

#include <stddef.h>

enum { THRONG_MAX_CONSTRAINTS = 1000 }; /* that one objective gives */

/* Of one candidate's record in a local step. */
enum { THRONG_POLL_BYTES = 40, THRONG_DESCENT_BYTES = 48 };

/* The doubles of one L-BFGS descent, and all that it takes as a local step. */
enum { THRONG_LBFGS_PAIRS = 6, THRONG_LBFGS_ROWS = 3 + 2 * THRONG_LBFGS_PAIRS };
#define THRONG_LBFGS_NUMBERS(dim) (THRONG_LBFGS_ROWS * (size_t)(dim) + THRONG_LBFGS_PAIRS)
#define THRONG_LBFGS_STEP_BYTES(dim)                                                               \
    (THRONG_DESCENT_BYTES + (THRONG_LBFGS_NUMBERS(dim) + (size_t)(dim)) * sizeof(double))

#endif
