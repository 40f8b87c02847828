/* The nodes and edges that ants walk on.
 *
 * An open tour gets one more node, the gap, which closes it. Legs to the gap are free, and those
 * from the last city and to the first are so negative that no good tour lacks them.
 */
#ifndef MMAS_GRAPH_H
#define MMAS_GRAPH_H

#include <stdint.h>

#include <throng/detail/distance.h>

enum { MMAS_WIDEST = 32 }; /* candidate list */

typedef struct mmas_ends {
    int first, last; /* or -1 */
    double bond;     /* the length of their legs to the gap */
} mmas_ends;

typedef struct __attribute__((aligned(16))) mmas_edge {
    double length;
    int to;
    uint32_t weight; /* whole numbers, so that sums do not depend on their order */
} mmas_edge;

typedef struct mmas_trail {
    float level;  /* in units of the upper limit */
    float appeal; /* length^-beta, beside that of the node's best candidate */
} mmas_trail;

typedef struct mmas_graph {
    throng_cities cities;
    int nodes;
    bool is_open, is_directed;
    mmas_ends ends;
} mmas_graph;

THRONG_FUNCTION double mmas_length(const mmas_graph *graph, int from, int to)
{
    const int gap = graph->nodes - 1;
    if (!graph->is_open || (from != gap && to != gap))
        return throng_distance(graph->cities, from, to);
    const int city = from == gap ? to : from;
    const bool starts = city == graph->ends.first && (from == gap || !graph->is_directed);
    const bool ends = city == graph->ends.last && (to == gap || !graph->is_directed);
    return starts || ends ? graph->ends.bond : 0;
}

#endif
