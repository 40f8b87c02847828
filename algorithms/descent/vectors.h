#ifndef DESCENT_VECTORS_H
#define DESCENT_VECTORS_H

#include <stddef.h>

/* In four interleaved sums, which every compiler adds alike and may still keep in vectors. */
static inline double dot(const double *a, const double *b, int n)
{
    double sums[4] = {0};
    int i = 0;
    for (; i + 4 <= n; i += 4)
        for (int k = 0; k < 4; k++)
            sums[k] += a[i + k] * b[i + k];
    for (; i < n; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

static inline void add_multiple(double *restrict to, double factor, const double *restrict from,
                                int n)
{
#pragma omp simd
    for (int i = 0; i < n; i++)
        to[i] += factor * from[i];
}

static inline void scale(double *vector, double factor, int n)
{
#pragma omp simd
    for (int i = 0; i < n; i++)
        vector[i] *= factor;
}

/* The next `count` numbers of a block. */
static inline double *take(double **next, size_t count)
{
    *next += count;
    return *next - count;
}

#endif
