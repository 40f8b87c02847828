/* Draws one picture: maps, a chart's panels, and their legend. */
#ifndef CLI_PAGE_SCRIPT_H
#define CLI_PAGE_SCRIPT_H

#include "chart.h"
#include "map.h"
#include "page_layout.h"

/* Writes the chart's numbers to PATH.csv, and then draws as draw_picture does. */
exit_status draw_page(const curve_chart *chart, const point_map *maps, int map_count,
                      const char *path);

#endif
