/* Lays a convergence chart out as a gnuplot script, after any maps of clusters. */
#ifndef CLI_CONVERGENCE_SCRIPT_H
#define CLI_CONVERGENCE_SCRIPT_H

#include "cluster_map.h"
#include "convergence.h"
#include "gnuplot.h"

exit_status draw_page(const convergence *chart, const cluster_map *maps, int map_count,
                      picture_format format, const char *path);

#endif
