/* A table whose rows are points, in some of its columns. */
#ifndef CLI_POINT_TABLE_H
#define CLI_POINT_TABLE_H

#include "table.h"

typedef struct point_table {
    table source;
    int *columns;
    int dim;
    bool named; /* by the user */
} point_table;

/* `names` is the value of --columns, or NULL for all but the columns that name or class the rows.
 * Call free_point_table whatever the outcome. */
exit_status read_point_table(const char *path, const char *names, point_table *points);
exit_status parse_point_table(const char *path, const file_content *content, const char *names,
                              point_table *points);
void free_point_table(point_table *points);

/* Row after row. The caller frees `*values` whatever the outcome. */
exit_status point_coordinates(const point_table *points, double **values);

/* A new string: the column's name, or else its number. */
char *coordinate_name(const point_table *points, int d);

#endif
