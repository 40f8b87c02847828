/* The rows of a table as points, and the table written back with their labels. */
#ifndef CLUSTERS_CLUSTER_TABLE_H
#define CLUSTERS_CLUSTER_TABLE_H

#include <throng/support/table.h>

#include "coordinates.h"

/* Call free_point_table whatever the outcome. */
typedef struct point_table {
    throng_table *table;
    row_set rows;
    globe_columns globe;
    double *labels; /* of an earlier result, or NULL */
} point_table;

/* `columns` is as for throng_table_choose. Without it, columns of text are no coordinates. */
throng_status read_points(const char *path, const char *columns, point_table *own);
/* Of a table whose last column is labels. */
throng_status read_labelled_points(const char *path, const char *columns, point_table *own);
/* In the columns that `known` has. */
throng_status read_points_like(const char *path, const point_table *known, point_table *own);
void free_point_table(point_table *own);

/* With any header, and the labels as a last column. `strengths` come before them, unless NULL. */
void write_labelled_rows(const throng_table *source, const char *path, const int *labels,
                         const double *strengths, FILE *out);

#endif
