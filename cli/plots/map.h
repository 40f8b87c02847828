/* A picture of points in a plane: in the colours of their clusters, or joined into a route. */
#ifndef CLI_MAP_H
#define CLI_MAP_H

#include <stdio.h>

#include "../base/files.h"

enum { MAP_X, MAP_Y, MAP_LABEL, MAP_FIELDS };

typedef struct point_map {
    const char *title, *axes[2];
    int count;
    double *rows;
    bool is_route;
} point_map;

/* From a table whose last column is the labels. `columns` is as for throng_table_choose. */
exit_status read_cluster_map(const char *path, const char *name, const char *columns,
                             point_map *map);
/* From a result folder's route. The map stays as it is if that has no coordinates. */
exit_status read_route_map(const char *path, const char *name, point_map *map);
/* Of the command line's problem and --solution. */
exit_status map_given_tour(throng_context *context, const arguments *args, point_map *map);

/* One plot, in a frame of this many points. */
void write_map(FILE *script, const point_map *map, int width, int height);

#endif
