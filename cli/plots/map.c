#include "map.h"

#include <math.h>

#include "gnuplot.h"

enum { MAX_DRAWN = 100000 };

typedef struct extent {
    double middle, half;
} extent;

static extent extent_of(const point_map *map, int axis)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int row = 0; row < map->count; row++) {
        low = fmin(low, map->rows[row * MAP_FIELDS + axis]);
        high = fmax(high, map->rows[row * MAP_FIELDS + axis]);
    }
    const double middle = low / 2 + high / 2;
    const double half = fmax(1.04 * (high / 2 - low / 2), 1e-9 * fabs(middle));
    return (extent){middle, low < high ? half : fmax(1, fabs(middle) / 10)};
}

/* Axes of a similar extent get the same scale, so that shapes are true. */
static void write_axes(FILE *script, const point_map *map, int width, int height)
{
    extent extents[2] = {extent_of(map, MAP_X), extent_of(map, MAP_Y)};
    const double stretch = extents[MAP_X].half / width / (extents[MAP_Y].half / height);
    if (stretch > 1 && (stretch < 4 || map->is_route))
        extents[MAP_Y].half *= stretch;
    else if (stretch < 1 && (stretch > 0.25 || map->is_route))
        extents[MAP_X].half /= stretch;
    for (int axis = MAP_X; axis <= MAP_Y; axis++) {
        const extent own = extents[axis];
        const char letter = "xy"[axis];
        fprintf(script, "set %crange [%.17g:%.17g]\nset %clabel ", letter, own.middle - own.half,
                own.middle + own.half, letter);
        write_fitted(script, map->axes[axis], axis == MAP_X ? width : height);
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

/* A ring marks where it begins. */
static void write_route(FILE *script, const point_map *map)
{
    fputs("$points << END\n", script);
    for (const double *point = map->rows; point < map->rows + map->count * MAP_FIELDS;
         point += MAP_FIELDS)
        fprintf(script, "%.17g %.17g\n", point[MAP_X], point[MAP_Y]);
    fprintf(
        script,
        "END\nplot $points with lines linewidth %.2f linecolor rgb '%s', "
        "'' with points pointtype 7 pointsize %.2f linewidth 0.1 linecolor rgb '#333333', "
        "'' every ::0::0 with points pointtype 6 pointsize 1.4 linewidth 2 linecolor rgb '%s'\n",
        fmin(1.5, fmax(0.25, 45 / sqrt(map->count))), colours[0], fmin(0.5, 5 / sqrt(map->count)),
        colours[1]);
}

static void write_clusters(FILE *script, const point_map *map)
{
    define_colours(script);

    /* Thinned without a stride, which could fall in step with the rows' own order. */
    const double share = fmin(1, (double)MAX_DRAWN / map->count);
    fputs("$points << END\n", script);
    for (int row = 0; row < map->count; row++) {
        const double *point = map->rows + row * MAP_FIELDS;
        if (fmod(row * M_SQRT2, 1) < share)
            fprintf(script, "%.17g %.17g %.0f\n", point[MAP_X], point[MAP_Y], point[MAP_LABEL]);
    }
    fprintf(script,
            "END\nplot $points using 1:2:(colour($3)) with points pointtype 7 pointsize %.2f "
            "linewidth 0.1 linecolor rgb variable\n",
            fmin(0.7, fmax(0.1, 15 / sqrt(map->count))));
}

void write_map(FILE *script, const point_map *map, int width, int height)
{
    fputs("set title ", script);
    write_fitted(script, map->title, width);
    fputs(" noenhanced offset 0,-0.6\n", script);
    write_axes(script, map, width, height);
    (map->is_route ? write_route : write_clusters)(script, map);
}
