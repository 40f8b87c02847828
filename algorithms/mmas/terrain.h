/* What the host works out before the ants set off. */
#ifndef MMAS_TERRAIN_H
#define MMAS_TERRAIN_H

#include <throng/plugin.h>

#include "graph.h"

/* Sets the constants that describe the problem. Cities in one place become one node only if
 * `merges`. Returns false without memory. */
bool mmas_survey(throng_shape *shape, bool merges);

mmas_layout mmas_layout_for(const throng_shape *shape);
void mmas_fill_terrain(const throng_shape *shape, double beta, char *bytes);
mmas_graph mmas_graph_in(const throng_shape *shape, const char *terrain);
/* Writes the cities of a place, and returns where they end. */
double *mmas_list_cities(const throng_shape *shape, const char *terrain, int place, double *cities);

/* Gives each node `width` edges to the cities that an ant tries first, the shortest first, and no
 * weights. */
void mmas_list_candidates(const mmas_graph *graph, int width, mmas_edge *edges);

#endif
