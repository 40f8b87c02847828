#include "principal_axes.h"

#include <math.h>
#include <stddef.h>

#include <throng/peaks.h>

#include "../base/pool.h"

enum { MOST_MEASURED = 5000, TURNS = 100 };

static double dot(int dim, const double *a, const double *b)
{
    double sum = 0;
    for (int d = 0; d < dim; d++)
        sum += a[d] * b[d];
    return sum;
}

/* Returns its standard deviation. */
static double centre_column(double *values, size_t count, size_t stride)
{
    double mean = 0;
    for (size_t i = 0, seen = 0; i < count; i++)
        mean += isnan(values[i * stride]) ? 0 : (values[i * stride] - mean) / (double)++seen;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        values[i * stride] = isnan(values[i * stride]) ? 0 : values[i * stride] - mean;
        squares += values[i * stride] * values[i * stride];
    }
    return sqrt(squares / (double)count);
}

/* By the power method on some of the rows, since a picture needs few digits. `axis` has room for
 * two, and is kept at right angles to `other`. */
static void find_axis(const double *rows, int count, int dim, const double *other, double *axis)
{
    double *next = axis + dim;
    for (int d = 0; d < dim; d++)
        next[d] = 2 + sin(1.0 + d * d);
    for (int turn = 0; turn < TURNS; turn++) {
        const double overlap = other ? dot(dim, next, other) : 0;
        for (int d = 0; other && d < dim; d++)
            next[d] -= overlap * other[d];
        const double length = sqrt(dot(dim, next, next));
        for (int d = 0; d < dim; d++) {
            axis[d] = length > 0 ? next[d] / length : 0;
            next[d] = 0;
        }
        for (int i = 0; i < count && i < MOST_MEASURED; i++) {
            const double *row =
                rows + (size_t)(count > MOST_MEASURED ? fmod(i * M_SQRT2, 1) * count : i) * dim;
            const double along = dot(dim, row, axis);
            for (int d = 0; d < dim; d++)
                next[d] += along * row[d];
        }
    }
}

principal_plane project_on_principal_axes(double *rows, int count, int dim, double *places,
                                          int stride)
{
    double *spreads = allocate(4 * (size_t)dim, sizeof *spreads);
    double *axes = spreads + dim;
    for (int d = 0; d < dim; d++)
        spreads[d] = centre_column(rows + d, (size_t)count, (size_t)dim);
    principal_plane plane = {.is_standardized = throng_units_differ(spreads, dim)};
    double total = 0;
    for (size_t i = 0; i < (size_t)count * (size_t)dim; i++) {
        rows[i] /= plane.is_standardized && spreads[i % dim] > 0 ? spreads[i % dim] : 1;
        total += rows[i] * rows[i];
    }
    for (int k = 0; k < 2; k++) {
        find_axis(rows, count, dim, k ? axes : NULL, axes + k * dim);
        for (size_t row = 0; row < (size_t)count; row++) {
            const double along = places[row * stride + k] =
                dot(dim, rows + row * dim, axes + k * dim);
            plane.shares[k] += total > 0 ? along * along / total : 0;
        }
    }
    return plane;
}
