/* The tolls and the candidates of the deep search. */
#ifndef MMAS_NEARNESS_H
#define MMAS_NEARNESS_H

#include "network.h"

int ascent_steps(const network *net);

/* Takes the steps from `first` up to `end`, and after the last of all lists the candidates. `tour`
 * is any, and `trend` a number for each node to keep between calls. False without memory. */
bool ascend(network *net, const circuit *tour, double *trend, int first, int end);

#endif
