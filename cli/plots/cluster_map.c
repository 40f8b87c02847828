#include <math.h>

#include "../base/text.h"
#include "../tables/point_table.h"
#include "map.h"

enum { MAX_LABEL = 1 << 24 };

static exit_status count_clusters(const table *source, const point_map *map, int *clusters)
{
    for (int row = 0; row < map->count; row++) {
        const double label = map->rows[row * MAP_FIELDS + MAP_LABEL];
        if (label != floor(label) || label < 0 || label > MAX_LABEL)
            return refuse_cell(source, row, source->columns - 1,
                               "is not a label; 'throng cluster --output' adds those");
        *clusters = label > *clusters ? (int)label : *clusters;
    }
    return DONE;
}

/* A single coordinate is drawn against the label. */
static exit_status take_points(point_table *points, const char *name, point_map *map)
{
    const table *source = &points->source;
    const int last = source->columns - 1;
    points->dim -= points->dim > 1 && points->columns[points->dim - 1] == last;
    const bool flat = points->dim == 1;
    int columns[MAP_FIELDS] = {points->columns[0], flat ? last : points->columns[1], last};
    const point_table drawn = {*source, columns, MAP_FIELDS, points->named};
    TRY(point_coordinates(&drawn, &map->rows));
    map->count = source->rows;
    int clusters = 0;
    TRY(count_clusters(source, map, &clusters));
    map->title = format_text("%s: %d cluster%s", name, clusters, clusters == 1 ? "" : "s");
    map->axes[MAP_X] = coordinate_name(points, 0);
    map->axes[MAP_Y] = flat ? format_text("label") : coordinate_name(points, 1);
    return DONE;
}

exit_status read_cluster_map(const char *path, const char *name, const char *columns,
                             point_map *map)
{
    *map = (point_map){0};
    point_table points;
    exit_status status = read_point_table(path, columns, &points);
    if (status == DONE)
        status = take_points(&points, name, map);
    free_point_table(&points);
    return status;
}
