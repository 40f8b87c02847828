#include <math.h>

#include "../base/text.h"
#include "map.h"

enum { MAX_LABEL = 1 << 24 };

static exit_status count_clusters(const throng_table *source, const point_map *map, int *clusters)
{
    for (int row = 0; row < map->count; row++) {
        const double label = map->rows[row * MAP_FIELDS + MAP_LABEL];
        if (label != floor(label) || label < 0 || label > MAX_LABEL)
            return from_library(
                throng_table_refuse(source, row, source->columns - 1,
                                    "is not a label; 'throng cluster --output' adds those"));
        *clusters = label > *clusters ? (int)label : *clusters;
    }
    return DONE;
}

/* A single coordinate is drawn against the label. */
static exit_status take_points(throng_table *points, const char *name, point_map *map)
{
    const int last = points->columns - 1;
    points->dim -= points->dim > 1 && points->axes[points->dim - 1] == last;
    const bool flat = points->dim == 1;
    int columns[MAP_FIELDS] = {points->axes[0], flat ? last : points->axes[1], last};
    throng_table drawn = *points;
    drawn.axes = columns;
    drawn.dim = MAP_FIELDS;
    TRY(from_library(throng_table_points(&drawn, &map->rows)));
    map->count = points->rows;
    int clusters = 0;
    TRY(count_clusters(points, map, &clusters));
    map->title = format_text("%s: %d cluster%s", name, clusters, clusters == 1 ? "" : "s");
    map->axes[MAP_X] = allocated(throng_table_title(points, points->axes[0]));
    map->axes[MAP_Y] =
        flat ? format_text("label") : allocated(throng_table_title(points, points->axes[1]));
    return DONE;
}

exit_status read_cluster_map(const char *path, const char *name, const char *columns,
                             point_map *map)
{
    *map = (point_map){0};
    throng_table *points;
    exit_status status = from_library(throng_table_read(path, THRONG_FILE_LIMIT, &points));
    if (status == DONE)
        status = from_library(throng_table_choose(points, columns));
    if (status == DONE)
        status = take_points(points, name, map);
    throng_table_free(points);
    return status;
}
