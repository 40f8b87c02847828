/* The points as the search sees them: without duplicates, which would pass for infinite density;
 * without constant columns; and in an order that does not depend on that of the rows. */
#ifndef CLUSTERS_DISTINCT_H
#define CLUSTERS_DISTINCT_H

#include <throng/queue.h>

typedef struct distinct_points {
    int count, dim;
    double *rows; /* scaled so that their distances fit floats */
    int row_count;
    int32_t *of_row; /* which point each of the given rows is */
} distinct_points;

/* The caller frees both arrays whatever the outcome. */
distinct_points find_distinct(throng_queue *queue, const double *rows, int count, int dim,
                              bool standardize);
/* Moves the point order[i] to place i. */
void reorder_distinct(throng_queue *queue, distinct_points *points, const int32_t *order);

#endif
