/* The given rows as points among which Euclidean distances make sense. */
#ifndef CLUSTERS_COORDINATES_H
#define CLUSTERS_COORDINATES_H

#include <throng/queue.h>

/* NaN is a missing value. */
typedef struct row_set {
    const double *values;
    int count, dim;
} row_set;

/* The columns of a latitude and a longitude in degrees, or -1 twice. */
typedef struct globe_columns {
    int latitude, longitude;
} globe_columns;

static inline const double *row_of(row_set rows, int index)
{
    return rows.values + (size_t)index * (size_t)rows.dim;
}

bool is_complete(row_set rows, int index);

/* Writes each column's spread, which outliers do not sway. Returns whether their units seem to
 * differ. */
bool measure_spreads(throng_queue *queue, row_set rows, double *spreads);

/* Counts the columns of two or three values, unless they are most of what there is to go by. It
 * then makes new rows in which they are 0, and which the caller frees. */
int leave_out_flags(throng_queue *queue, row_set rows, row_set *without);

/* New rows, in which an empty cell has the value of a near row. The caller frees them. */
row_set fill_empty_cells(throng_queue *queue, row_set rows, const double *spreads);

/* New rows, in kilometres. A region is seen from above, and anything larger is in space. They are
 * the same for any rows that have the same `reference`. The caller frees them. */
row_set leave_globe(throng_queue *queue, row_set rows, row_set reference, globe_columns columns);

/* For each of the `rows`, the nearest of the complete `known` ones, by the coordinates that it has;
 * or -1 if it has none. `spreads` divide the coordinates, unless they are NULL. */
void find_nearest(throng_queue *queue, row_set known, row_set rows, const double *spreads,
                  int32_t *nearest);

#endif
