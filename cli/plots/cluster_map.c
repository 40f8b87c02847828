#include <math.h>
#include <string.h>

#include "../base/text.h"
#include "map.h"
#include "principal_axes.h"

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

/* A single coordinate is drawn against the label, and more than two on their principal axes. */
static void place_points(const throng_table *points, double *values, point_map *map)
{
    const size_t dim = (size_t)points->dim;
    if (dim > 2) {
        const principal_plane plane =
            project_on_principal_axes(values, map->count, points->dim, map->rows, MAP_FIELDS);
        for (int k = 0; k < 2; k++)
            map->axes[k] =
                format_text("principal axis %d%s, %.0f%%", k + 1,
                            plane.is_standardized ? " (standardised)" : "", 100 * plane.shares[k]);
        return;
    }
    int kept = 0;
    for (size_t row = 0; row < (size_t)map->count; row++) {
        const double label = map->rows[row * MAP_FIELDS + MAP_LABEL];
        const double place[MAP_FIELDS] = {values[row * dim],
                                          dim > 1 ? values[row * dim + 1] : label, label};
        if (!isnan(place[MAP_X] + place[MAP_Y]))
            memcpy(map->rows + (size_t)kept++ * MAP_FIELDS, place, sizeof place);
    }
    map->count = kept;
    map->axes[MAP_X] = keep(allocated(throng_table_title(points, points->axes[0])));
    map->axes[MAP_Y] =
        dim == 1 ? "label" : keep(allocated(throng_table_title(points, points->axes[1])));
}

exit_status read_cluster_map(const char *path, const char *name, const char *columns,
                             point_map *map)
{
    *map = (point_map){0};
    throng_table *points;
    TRY(read_table(path, THRONG_FILE_LIMIT, true, &points));
    TRY(from_library(throng_table_choose_measures(points, columns)));
    const int last = points->columns - 1;
    points->dim -= points->dim > 1 && points->axes[points->dim - 1] == last;
    throng_status status =
        throng_table_numbers(points, (int[]){last, last, last}, MAP_FIELDS, &map->rows);
    keep(map->rows);
    TRY(from_library(status));
    map->count = points->rows;
    int clusters = 0;
    TRY(count_clusters(points, map, &clusters));
    map->title = format_text("%s: %d cluster%s", name, clusters, clusters == 1 ? "" : "s");
    double *values = NULL;
    status = throng_table_points_or_nan(points, &values);
    keep(values);
    TRY(from_library(status));
    place_points(points, values, map);
    return map->count > 0 ? DONE : refuse("%s has no row with both coordinates", path);
}
