#include "cluster_map.h"

#include <math.h>
#include <stdlib.h>

#include "gnuplot.h"
#include "point_table.h"
#include "text.h"

enum { X, Y, LABEL, FIELD_COUNT };
enum { MAX_DRAWN = 100000, MAX_LABEL = 1 << 24 };

static exit_status count_clusters(const table *source, const cluster_map *map, int *clusters)
{
    for (int row = 0; row < map->count; row++) {
        const double label = map->rows[row * FIELD_COUNT + LABEL];
        if (label != floor(label) || label < 0 || label > MAX_LABEL)
            return refuse_cell(source, row, source->columns - 1,
                               "is not a label; 'throng cluster --output' adds those");
        *clusters = label > *clusters ? (int)label : *clusters;
    }
    return DONE;
}

/* A single coordinate is drawn against the label. */
static exit_status take_points(point_table *points, const char *name, cluster_map *map)
{
    const table *source = &points->source;
    const int last = source->columns - 1;
    points->dim -= points->dim > 1 && points->columns[points->dim - 1] == last;
    const bool flat = points->dim == 1;
    int columns[FIELD_COUNT] = {points->columns[0], flat ? last : points->columns[1], last};
    const point_table drawn = {*source, columns, FIELD_COUNT, points->named};
    TRY(point_coordinates(&drawn, &map->rows));
    map->count = source->rows;
    int clusters = 0;
    TRY(count_clusters(source, map, &clusters));
    map->title = format_text("%s: %d cluster%s", name, clusters, clusters == 1 ? "" : "s");
    map->axes[X] = coordinate_name(points, 0);
    map->axes[Y] = flat ? format_text("label") : coordinate_name(points, 1);
    return DONE;
}

exit_status read_cluster_map(const char *path, const char *name, const char *columns,
                             cluster_map *map)
{
    *map = (cluster_map){0};
    point_table points;
    exit_status status = read_point_table(path, columns, &points);
    if (status == DONE)
        status = take_points(&points, name, map);
    free_point_table(&points);
    return status;
}

void free_cluster_map(cluster_map *map)
{
    free(map->title);
    free(map->axes[X]);
    free(map->axes[Y]);
    free(map->rows);
}

typedef struct extent {
    double middle, half;
} extent;

static extent extent_of(const cluster_map *map, int axis)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int row = 0; row < map->count; row++) {
        low = fmin(low, map->rows[row * FIELD_COUNT + axis]);
        high = fmax(high, map->rows[row * FIELD_COUNT + axis]);
    }
    const double middle = low / 2 + high / 2;
    const double half = fmax(1.04 * (high / 2 - low / 2), 1e-9 * fabs(middle));
    return (extent){middle, low < high ? half : fmax(1, fabs(middle) / 10)};
}

/* Axes of a similar extent get the same scale, so that shapes are true. */
static void write_axes(FILE *script, const cluster_map *map, int width, int height)
{
    extent extents[2] = {extent_of(map, X), extent_of(map, Y)};
    const double stretch = extents[X].half / width / (extents[Y].half / height);
    if (stretch > 1 && stretch < 4)
        extents[Y].half *= stretch;
    else if (stretch < 1 && stretch > 0.25)
        extents[X].half /= stretch;
    for (int axis = X; axis <= Y; axis++) {
        const extent own = extents[axis];
        const char letter = "xy"[axis];
        fprintf(script, "set %crange [%.17g:%.17g]\nset %clabel ", letter, own.middle - own.half,
                own.middle + own.half, letter);
        write_fitted(script, map->axes[axis], axis == X ? width : height);
        fputs(" noenhanced\n", script);
    }
}

/* Past the palette, hues follow the golden angle, which keeps any few of them apart. */
static void define_colours(FILE *script)
{
    fputs("colour(label) = label == 0 ? 0xBBBBBB", script);
    for (int i = 0; i < COLOUR_COUNT; i++)
        fprintf(script, " : label == %d ? 0x%s", i + 1, colours[i] + 1);
    fputs(" : hsv2rgb(0.381966 * label - floor(0.381966 * label), 0.9 - 0.2 * (int(label) % 3), "
          "0.95 - 0.3 * (int(label) % 2))\n",
          script);
}

void write_cluster_map(FILE *script, const cluster_map *map, int width, int height)
{
    fputs("set title ", script);
    write_fitted(script, map->title, width);
    fputs(" noenhanced offset 0,-0.6\n", script);
    write_axes(script, map, width, height);
    define_colours(script);

    /* Thinned without a stride, which could fall in step with the rows' own order. */
    const double share = fmin(1, (double)MAX_DRAWN / map->count);
    fputs("$points << END\n", script);
    for (int row = 0; row < map->count; row++) {
        const double *point = map->rows + row * FIELD_COUNT;
        if (fmod(row * M_SQRT2, 1) < share)
            fprintf(script, "%.17g %.17g %.0f\n", point[X], point[Y], point[LABEL]);
    }
    fprintf(script,
            "END\nplot $points using 1:2:(colour($3)) with points pointtype 7 pointsize %.2f "
            "linewidth 0.1 linecolor rgb variable\n",
            fmin(0.7, fmax(0.1, 15 / sqrt(map->count))));
}
