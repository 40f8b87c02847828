/* The points as the search sees them: without duplicates, which would pass for infinite density;
 * without constant columns; and in an order that does not depend on that of the rows. */
#ifndef CLUSTERS_DISTINCT_H
#define CLUSTERS_DISTINCT_H

#include "tree.h"

enum { FEWEST_WITH_DENSITY = 6 };

typedef struct distinct_points {
    int count, dim;
    double *rows; /* scaled so that their distances fit floats */
    int row_count;
    int32_t *of_row; /* which point each of the given rows is */
    int shift;       /* they were scaled by 2 to this power */
} distinct_points;

static inline int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double squared_distance(int dim, const double *a, const double *b)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int d = 0; d < dim; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

static inline uint64_t mix_into_hash(uint64_t hash, double value)
{
    const uint64_t bits = throng_bits_of_double(value);
    hash = (hash ^ bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 29;
}

/* The caller frees both arrays whatever the outcome. */
distinct_points find_distinct(throng_queue *queue, const double *rows, int count, int dim,
                              bool standardize);
/* A column whose divisor is 0 is all but constant, and becomes about 1. */
void divide_columns(distinct_points *points, const double *divisors);
/* Puts near points together. Call release_tree whatever the outcome. */
point_tree order_by_tree(throng_queue *queue, distinct_points *points);

/* rounding.c. If the points are rounded, it adds their copies as points nearby, and returns true.
 */
bool spread_copies(throng_queue *queue, distinct_points *points);
/* Moves the points within their cells, in each column that lies on a grid whose levels many
 * points share. Levels may be groups if they are two or three, or far apart. Returns whether there
 * is any such column. */
bool spread_levels(throng_queue *queue, distinct_points *points, bool even_groups);
/* Adds the copies of each point that has far more than the others, about as densely as those lie.
 * So a heap is a group where it is alone, and not amid one. */
void spread_heaps(throng_queue *queue, distinct_points *points);
/* Adds the copies as they are. */
void restore_copies(throng_queue *queue, distinct_points *points);

#endif
