/* A scatter plot of labelled points. */
#ifndef CLI_CLUSTER_MAP_H
#define CLI_CLUSTER_MAP_H

#include <stdio.h>

#include "status.h"

typedef struct cluster_map {
    char *title, *axes[2];
    int count;
    double *rows; /* x, y and the label */
} cluster_map;

/* From a table whose last column is the labels. `columns` is as for read_point_table, and the
 * first two are drawn. Call free_cluster_map whatever the outcome. */
exit_status read_cluster_map(const char *path, const char *name, const char *columns,
                             cluster_map *map);
void free_cluster_map(cluster_map *map);

/* One plot, in a frame of this many points. */
void write_cluster_map(FILE *script, const cluster_map *map, int width, int height);

#endif
