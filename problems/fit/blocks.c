#include "blocks.h"

#define THRONG_CHOLESKY_ORDER FIT_MAX_PARAMETERS
#include <throng/kernel/cholesky.h>

enum { ROOM = FIT_MAX_PARAMETERS };

static double dot(int n, const double *a, const double *b)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* By Givens' rotations. `row` is used up. */
static void add_row(int n, double *row, double *block)
{
    for (int i = 0; i < n; i++) {
        double *own = block + 1 + n + i * n;
        const double length = row[i] != 0 ? sqrt(own[i] * own[i] + row[i] * row[i]) : 0;
        if (!(length > 0))
            continue;
        const double cosine = own[i] / length;
        const double sine = row[i] / length;
        for (int j = i; j < n; j++) {
            const double upper = own[j];
            own[j] = cosine * upper + sine * row[j];
            row[j] = cosine * row[j] - sine * upper;
        }
    }
}

/* A vector for each parameter, whose products are J'J. */
static void take_vectors(const fit_work *work, const fit_refit *refit, const double *matrix,
                         double *vectors)
{
    const int n = work->parameter_count;
    if (refit->has_root) {
        memcpy(vectors, matrix, (size_t)(n * n) * sizeof *vectors);
        return;
    }
    throng_cholesky factor;
    throng_factorise(n, matrix, work->least_pivot, &factor);
    for (int m = 0; m < n; m++) {
        const double length = m < factor.rank ? 1 / sqrt(factor.by_pivot[m]) : 0;
        for (int i = 0; i < n; i++) {
            const double scale = factor.scale[factor.row_of[i]];
            vectors[factor.row_of[i] * n + m] =
                scale > 0 ? throng_lower_entry(&factor, i, m) * length / scale : 0;
        }
    }
}

/* By modified Gram-Schmidt, with pivots. */
int add_group(const fit_work *work, const fit_refit *refit, const double *slopes, uint64_t kept,
              uint64_t eliminated, double *block)
{
    const int n = work->parameter_count;
    const double least =
        refit->has_root ? work->least_pivot * work->least_pivot : work->least_pivot;
    *block += refit->end.rss;
    if (!(refit->end.rss < INFINITY))
        return 0;
    double vectors[ROOM * ROOM];
    double gradient[ROOM];
    double whole[ROOM];
    double left[ROOM];
    take_vectors(work, refit, slopes + n, vectors);
    for (int i = 0; i < n; i++) {
        gradient[i] = slopes[i];
        whole[i] = left[i] = dot(n, vectors + i * n, vectors + i * n);
    }
    int rank = 0;
    for (;; rank++) {
        int pivot = -1;
        double most = least;
        for (int i = 0; i < n; i++)
            if ((eliminated >> i & 1) && left[i] > most * whole[i]) {
                most = left[i] / whole[i];
                pivot = i;
            }
        if (pivot < 0)
            break;
        eliminated ^= (uint64_t)1 << pivot;
        for (int i = 0; i < n; i++) {
            if (!((kept | eliminated) >> i & 1))
                continue;
            const double share = dot(n, vectors + i * n, vectors + pivot * n) / left[pivot];
            for (int m = 0; m < n; m++)
                vectors[i * n + m] -= share * vectors[pivot * n + m];
            gradient[i] -= share * gradient[pivot];
            left[i] = dot(n, vectors + i * n, vectors + i * n);
        }
    }
    for (int i = 0; i < n; i++) {
        kept &= ~((uint64_t) !(left[i] > least * whole[i]) << i); /* only rounding is left of it */
        block[1 + i] += kept >> i & 1 ? gradient[i] : 0;
    }
    for (int m = 0; m < n; m++) {
        double row[ROOM];
        for (int i = 0; i < n; i++)
            row[i] = kept >> i & 1 ? vectors[i * n + m] : 0;
        add_row(n, row, block);
    }
    return rank;
}

void add_block(int n, const double *added, double *block)
{
    for (int i = 0; i <= n; i++)
        block[i] += added[i];
    for (int m = 0; m < n; m++) {
        double row[ROOM];
        memcpy(row, added + 1 + n + m * n, (size_t)n * sizeof *row);
        add_row(n, row, block);
    }
}

void unfold_block(int n, const double *block, const double *shares, double *root, double *sums)
{
    const double *triangle = block + 1 + n;
    for (int i = 0; i < n; i++) {
        for (int m = 0; m < n; m++)
            root[i * n + m] =
                shares ? dot(n, shares + i * n, triangle + m * n) : triangle[m * n + i];
        for (int j = 0; j <= i; j++)
            *sums++ = dot(n, root + i * n, root + j * n);
    }
    for (int i = 0; i < n; i++)
        *sums++ = shares ? dot(n, shares + i * n, block + 1) : block[1 + i];
    *sums = *block;
}
