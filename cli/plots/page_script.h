/* Lays out one picture: maps, a chart's panels, and their legend. */
#ifndef CLI_PAGE_SCRIPT_H
#define CLI_PAGE_SCRIPT_H

#include "chart.h"
#include "gnuplot.h"
#include "map.h"

/* Seven colours, in four kinds of line. */
enum { MAX_PANELS = 64, MAX_LABELS = 4 * COLOUR_COUNT };

/* Writes the chart's numbers to PATH.csv, and then draws as draw_picture does. */
exit_status draw_page(const curve_chart *chart, const point_map *maps, int map_count,
                      const char *path);

#endif
