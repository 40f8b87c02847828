/* A part of a tour, as a small problem of its own. Each path through other nodes is a fixed edge.
 */
#ifndef MMAS_REGION_H
#define MMAS_REGION_H

#include "network.h"

enum { REGION_NODES = 2000, COARSE_NODES = 240 };
enum { REGION_WIDTH = NEAR_COUNT + 4 }; /* with the gap and the neighbours in the mate */

typedef struct region_node {
    int original;
    int of_mate[2]; /* its neighbours in that; -1 for one outside the region */
    int near_count, near[REGION_WIDTH];
    double toll, lengths[REGION_WIDTH]; /* with tolls, the shortest first */
} region_node;

/* Its nodes are numbered in the order of the whole tour. */
typedef struct region {
    const network *net;
    const circuit *whole;
    const circuit *mate; /* another good tour, whose edges a fine region also tries; or NULL */
    circuit tour;        /* with tolls */
    region_node nodes[REGION_NODES];
    double block[2 * REGION_NODES];
} region;

static inline double region_length(const region *part, int a, int b)
{
    const region_node *nodes = part->nodes;
    return edge_length(part->net, nodes[a].original, nodes[b].original) +
           (nodes[a].toll + nodes[b].toll);
}

/* These take up to `size` nodes around one, and are false without memory. The second takes only the
 * ends of legs of at least some length. A clump of cities is then one fixed edge, and its ends have
 * the next clumps' as candidates. */
bool cut_fine_region(region *part, int centre, int size);
bool cut_coarse_region(region *part, int centre, int size, double shortest_leg);

/* Writes the whole tour, with the region's as it is now. */
void paste_region(const region *part, circuit *pasted);

#endif
