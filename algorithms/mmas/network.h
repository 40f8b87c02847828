/* The ants' graph as the deep search sees it, with lengths that are the same both ways.
 *
 * So each node of a directed graph becomes two, an arrival and then a departure, with a fixed edge
 * between them (Jonker and Volgenant, 1983). Other edges only ever join a departure to an arrival.
 */
#ifndef MMAS_NETWORK_H
#define MMAS_NETWORK_H

#include "circuit.h"
#include "graph.h"

enum { NEAR_COUNT = 5 };

typedef struct network {
    mmas_graph graph;
    const mmas_edge *edges; /* the ants' candidates */
    int width;
    int nodes;
    double no_road;          /* the length of an absent road */
    double *tolls;           /* added to each edge at a node, which changes no tour's rank */
    int (*near)[NEAR_COUNT]; /* each node's candidates, and -1 for the rest */
} network;

static inline bool may_join(const network *net, int a, int b)
{
    return a != b && (!net->graph.is_directed || (a ^ b) & 1);
}

/* Any node may adjoin the gap, which so tells nothing about who is near whom. */
static inline int nodes_before_gap(const network *net)
{
    return net->nodes - (net->graph.is_open << net->graph.is_directed);
}

/* Without tolls. */
static inline double edge_length(const network *net, int a, int b)
{
    const int shift = net->graph.is_directed;
    if (shift && (a ^ b) == 1)
        return FIXED_LEG;
    const bool is_backward = shift && b & 1;
    const double length =
        mmas_length(&net->graph, (is_backward ? b : a) >> shift, (is_backward ? a : b) >> shift);
    return length < 0 ? FIXED_LEG : length; /* a fixed end's bond */
}

/* Keeps the nodes with the lowest keys, in order. The keys begin as infinity. */
static inline void offer_near(int *nodes, double *keys, int count, int node, double key)
{
    if (!(key < keys[count - 1]))
        return;
    int at = count - 1;
    for (; at > 0 && keys[at - 1] > key; at--) {
        nodes[at] = nodes[at - 1];
        keys[at] = keys[at - 1];
    }
    nodes[at] = node;
    keys[at] = key;
}

#endif
