/* A round trip on the host, and exchanges of any number of its edges. */
#ifndef MMAS_CIRCUIT_H
#define MMAS_CIRCUIT_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* The length of an edge that must stay. A move that removed it could never gain. */
#define FIXED_LEG (-INFINITY)

/* Its arrays lie in one block, which begins with the legs. */
typedef struct circuit {
    int nodes;
    double *legs; /* from each position to the next */
    int *order, *position;
} circuit;

static inline size_t circuit_bytes(int nodes)
{
    return (size_t)nodes * (sizeof(double) + 2 * sizeof(int));
}

static inline circuit circuit_in(void *block, int nodes)
{
    int *order = (int *)((double *)block + nodes);
    return (circuit){nodes, block, order, order + nodes};
}

static inline int position_after(const circuit *tour, int position)
{
    return position + 1 < tour->nodes ? position + 1 : 0;
}

static inline int position_before(const circuit *tour, int position)
{
    return (position > 0 ? position : tour->nodes) - 1;
}

enum { BEHIND, AHEAD };

static inline int neighbour(const circuit *tour, int node, int side)
{
    const int at = tour->position[node];
    return tour->order[side ? position_after(tour, at) : position_before(tour, at)];
}

static inline double leg_at(const circuit *tour, int node, int side)
{
    const int at = tour->position[node];
    return tour->legs[side ? at : position_before(tour, at)];
}

static inline bool has_edge(const circuit *tour, int a, int b)
{
    const int here = tour->position[a];
    const int there = tour->position[b];
    return there == position_after(tour, here) || here == position_after(tour, there);
}

void copy_circuit(circuit *to, const circuit *from);

/* Cut i removes the leg at a position. It leaves the end 2i there, and 2i + 1 at the next one. */
typedef struct exchange {
    int count;
    int *cuts;
    int *mates;      /* of each end: the one that it is joined to */
    double *lengths; /* of each end's new edge */
    int *far_ends;   /* room for two numbers a cut: of each end, the other one of its path */
    int *sorted;     /* room for one */
} exchange;

static inline int position_of_end(const circuit *tour, const exchange *move, int end)
{
    return end & 1 ? position_after(tour, move->cuts[end / 2]) : move->cuts[end / 2];
}

/* Whether the paths that are left join into one round trip. It sorts by insertion, so many cuts
 * should come in order. */
static inline bool leaves_one_trip(const exchange *move)
{
    int *sorted = move->sorted;
    for (int i = 0; i < move->count; i++) {
        int at = i;
        for (; at > 0 && move->cuts[sorted[at - 1]] > move->cuts[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = i;
    }
    for (int i = 0, before = sorted[move->count - 1]; i < move->count; before = sorted[i++]) {
        move->far_ends[2 * before + 1] = 2 * sorted[i];
        move->far_ends[2 * sorted[i]] = 2 * before + 1;
    }
    int paths = 1;
    for (int end = move->mates[move->far_ends[0]]; end != 0; end = move->mates[move->far_ends[end]])
        paths++;
    return paths == move->count;
}

/* Makes it, if it leaves one trip. The longest path keeps its place and direction. `spare` is of
 * the same size, and is overwritten. */
bool make_exchange(circuit *tour, const exchange *move, circuit *spare);

#endif
