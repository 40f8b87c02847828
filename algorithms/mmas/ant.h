/* An ant with the tour in its hands. */
#ifndef MMAS_ANT_H
#define MMAS_ANT_H

#include <throng/method.h>

#ifndef MMAS_GRAPH_H
#include "graph.h"
#endif

/* ---- An ant ----
 * All members of its team hold the same ant and take the same branches. */

/* Marks a node in the order that waits for the local search. */
enum { MMAS_QUEUED = 1 << 30 };

typedef struct mmas_ant {
    mmas_graph graph;
    const mmas_edge *edges;
    int width;
    int *order, *position;
    bool backward; /* the tour runs against the order */
    int *queue;    /* a ring with room for all nodes */
    int head, waiting;
} mmas_ant;

THRONG_FUNCTION int mmas_wrapped(const mmas_ant *ant, int position)
{
    const int nodes = ant->graph.nodes;
    return position < 0 ? position + nodes : position >= nodes ? position - nodes : position;
}

THRONG_FUNCTION int mmas_node_at(const mmas_ant *ant, int position)
{
    return ant->order[position] & ~MMAS_QUEUED;
}

THRONG_FUNCTION int mmas_next(const mmas_ant *ant, int node)
{
    return mmas_node_at(ant, mmas_wrapped(ant, ant->position[node] + (ant->backward ? -1 : 1)));
}

THRONG_FUNCTION int mmas_previous(const mmas_ant *ant, int node)
{
    return mmas_node_at(ant, mmas_wrapped(ant, ant->position[node] + (ant->backward ? 1 : -1)));
}

/* How many legs lead from one node to another. */
THRONG_FUNCTION int mmas_legs(const mmas_ant *ant, int from, int to)
{
    const int apart = ant->position[to] - ant->position[from];
    return mmas_wrapped(ant, ant->backward ? -apart : apart);
}

THRONG_FUNCTION void mmas_turn_round(mmas_ant *ant)
{
    ant->backward = !ant->backward;
}

/* Reverses the path from one node to another or, if that is shorter, the rest and the direction. */
THRONG_FUNCTION void mmas_reverse(mmas_ant *ant, int from, int to)
{
    int low = ant->position[ant->backward ? to : from];
    int count = mmas_legs(ant, from, to) + 1;
    if (2 * count > ant->graph.nodes) {
        low = mmas_wrapped(ant, low + count);
        count = ant->graph.nodes - count;
        mmas_turn_round(ant);
    }
    THRONG_TEAM_FOR (k, count / 2) {
        const int i = mmas_wrapped(ant, low + k);
        const int j = mmas_wrapped(ant, low + count - 1 - k);
        const int at_i = ant->order[i];
        const int at_j = ant->order[j];
        ant->order[i] = at_j;
        ant->order[j] = at_i;
        ant->position[at_j & ~MMAS_QUEUED] = i;
        ant->position[at_i & ~MMAS_QUEUED] = j;
    }
}

/* Takes a node out of the tour, and puts it back right after another. */
THRONG_FUNCTION void mmas_relocate(mmas_ant *ant, int node, int after)
{
    const int displaced = mmas_next(ant, after);
    const int before = mmas_previous(ant, node);
    if (displaced == node)
        return;
    mmas_reverse(ant, displaced, node);
    mmas_reverse(ant, before, displaced);
}

/* ---- Its queue of nodes at which the tour has changed ---- */

THRONG_FUNCTION void mmas_enqueue(mmas_ant *ant, int node)
{
    int *entry = &ant->order[ant->position[node]];
    if (*entry & MMAS_QUEUED)
        return;
    throng_meet();
    if (THRONG_TEAM_LEADER) {
        *entry = node | MMAS_QUEUED;
        ant->queue[mmas_wrapped(ant, ant->head + ant->waiting)] = node;
    }
    throng_meet();
    ant->waiting++;
}

THRONG_FUNCTION int mmas_dequeue(mmas_ant *ant)
{
    const int node = ant->queue[ant->head];
    throng_meet();
    if (THRONG_TEAM_LEADER)
        ant->order[ant->position[node]] = node;
    throng_meet();
    ant->head = mmas_wrapped(ant, ant->head + 1);
    ant->waiting--;
    return node;
}

#endif
