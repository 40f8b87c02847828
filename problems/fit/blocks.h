/* The algebra of a fit with shared parameters. Each group's own parameters are eliminated from its
 * sums, and what is left adds up over the groups. It works on square roots of J'J, which keep the
 * digits that a timestamp would cancel.
 *
 * A block is the sum of squares, then J'r, and then an upper triangle R with R'R = J'J. Zeros are
 * an empty one. */
#ifndef THRONG_FIT_BLOCKS_H
#define THRONG_FIT_BLOCKS_H

#include <stddef.h>

#include "kernels/work.h"

static inline size_t block_size(int n)
{
    return 1 + (size_t)n * ((size_t)n + 1);
}

/* Adds what a refit found, for the parameters `kept`, while those `eliminated` follow them and the
 * rest are fixed. Returns the rank of the eliminated. */
int add_group(const fit_work *work, const fit_refit *refit, const double *slopes, uint64_t kept,
              uint64_t eliminated, double *block);
void add_block(int n, const double *added, double *block);

/* Writes R', and the sums that a pass would give. `shares` is as in a fit_subject. */
void unfold_block(int n, const double *block, const double *shares, double *root, double *sums);

#endif
