/* Shortens a region's tour. */
#ifndef MMAS_LIN_KERNIGHAN_H
#define MMAS_LIN_KERNIGHAN_H

#include "region.h"

/* Searches from the nodes that are not `settled`, or if that is NULL, as for a coarse region, from
 * all and in smaller steps. Then it makes trials until it has spent the `effort`, whose unit is a
 * look at one node's candidates. Returns whether the tour has changed. */
bool search_region(region *part, const unsigned char *settled, uint64_t seed, int64_t effort);

#endif
