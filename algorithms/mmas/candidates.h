/* Each city's candidates: the cities that an ant tries first. */
#ifndef MMAS_CANDIDATES_H
#define MMAS_CANDIDATES_H

#include "graph.h"

/* Gives each node `width` edges, the shortest first, and no weights. */
void mmas_list_candidates(const mmas_graph *graph, int width, mmas_edge *edges);

#endif
