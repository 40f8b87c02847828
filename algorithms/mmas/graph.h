/* What the parts of mmas share: its settings, its state, and the graph that ants walk on.
 *
 * A node is a city, or all the cities in one place. An open tour gets one more node, the gap, which
 * closes it. Legs to the gap are free, and those from the last city and to the first are so
 * negative that no good tour lacks them.
 */
#ifndef MMAS_GRAPH_H
#define MMAS_GRAPH_H

#include <stdint.h>

#include <throng/kernel/distance.h>

enum { MMAS_WIDEST = 32 }; /* candidate list */

/* The method's options. */
enum {
    MMAS_CONSTRUCTION,
    MMAS_LOCAL_SEARCH,
    MMAS_CANDIDATES,
    MMAS_COLONIES,
    MMAS_ALPHA,
    MMAS_BETA,
    MMAS_EVAPORATION,
    MMAS_NEW_EDGES,
    MMAS_TOLERANCE,
    MMAS_RESTART,
    MMAS_LOWER_LIMIT,
    MMAS_DEEP_SEARCH
};
enum { MMAS_AUTO, MMAS_FULL, MMAS_FOCUSED };
enum { MMAS_THREE_OPT, MMAS_TWO_OPT, MMAS_NO_SEARCH };

/* The state arrays. */
enum {
    MMAS_TERRAIN, /* see mmas_layout */
    MMAS_SOURCES, /* each colony's tour: its order, and then its positions */
    MMAS_SOURCE_COSTS,
    MMAS_TOURS, /* each ant's; its queue until then */
    MMAS_COSTS,
    MMAS_ROOM, /* where the ants of an open tour work */
    MMAS_CENSUS,
    MMAS_CHAMPIONS /* the host's alone */
};

/* The constants. */
enum {
    MMAS_PLACES, /* the nodes but for the gap */
    MMAS_METRIC,
    MMAS_COLUMNS,
    MMAS_IS_OPEN,
    MMAS_IS_DIRECTED,
    MMAS_IS_FOCUSED,
    MMAS_WIDTH, /* of a candidate list */
    MMAS_COLONY_COUNT
};

typedef struct mmas_ends {
    int first, last; /* or -1. A round trip is listed from the first */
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

/* Where the parts of one array begin, in bytes, after its mmas_ends. */
typedef struct mmas_layout {
    size_t edges, trails;   /* each node's candidates, the nearest first */
    size_t rows;            /* of the places */
    size_t members, starts; /* where cities are merged: see terrain.c */
    size_t places;          /* likewise: of each city that is the first in its place; else -1 */
    size_t size;
} mmas_layout;

THRONG_FUNCTION mmas_layout mmas_layout_of(int cities, int places, int nodes, int width,
                                           int columns)
{
    const size_t edges = (size_t)nodes * (size_t)width;
    mmas_layout layout;
    layout.edges = sizeof(mmas_ends);
    layout.trails = layout.edges + edges * sizeof(mmas_edge);
    layout.rows = layout.trails + edges * sizeof(mmas_trail);
    layout.members = layout.rows + (size_t)places * (size_t)columns * sizeof(double);
    layout.starts = layout.members + (size_t)cities * sizeof(int);
    layout.places = layout.starts + ((size_t)places + 1) * sizeof(int);
    layout.size = layout.places + (size_t)cities * sizeof(int);
    return layout;
}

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
