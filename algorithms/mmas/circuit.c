#include "circuit.h"

#include <string.h>

void copy_circuit(circuit *to, const circuit *from)
{
    memcpy(to->legs, from->legs, circuit_bytes(from->nodes));
}

static int nodes_of_path(const circuit *tour, const exchange *move, int end)
{
    const int first = end & 1 ? end : move->far_ends[end];
    const int apart = move->cuts[move->far_ends[first] / 2] - move->cuts[first / 2];
    return apart > 0 ? apart : apart + tour->nodes;
}

/* Lists the path that begins at an end, with the new leg that follows it. Returns its nodes. */
static int list_path(const circuit *tour, const exchange *move, int end, int *order, double *legs)
{
    const int count = nodes_of_path(tour, move, end);
    int at = position_of_end(tour, move, end);
    if (end & 1) {
        const size_t first = (size_t)(count < tour->nodes - at ? count : tour->nodes - at);
        memcpy(order, tour->order + at, first * sizeof *order);
        memcpy(legs, tour->legs + at, first * sizeof *legs);
        memcpy(order + first, tour->order, ((size_t)count - first) * sizeof *order);
        memcpy(legs + first, tour->legs, ((size_t)count - first) * sizeof *legs);
    } else {
        for (int i = 0; i < count; i++) {
            order[i] = tour->order[at];
            at = position_before(tour, at);
            legs[i] = tour->legs[at];
        }
    }
    legs[count - 1] = move->lengths[move->far_ends[end]];
    return count;
}

bool make_exchange(circuit *tour, const exchange *move, circuit *spare)
{
    if (!leaves_one_trip(move))
        return false;
    int kept = 1;
    for (int end = 3; end < 2 * move->count; end += 2)
        kept = nodes_of_path(tour, move, end) > nodes_of_path(tour, move, kept) ? end : kept;
    const int last = move->far_ends[kept];
    int count = 0;
    for (int end = move->mates[last]; end != kept; end = move->mates[move->far_ends[end]])
        count += list_path(tour, move, end, spare->order + count, spare->legs + count);

    const circuit own = *tour;
    int at = move->cuts[last / 2];
    own.legs[at] = move->lengths[last];
    for (int i = 0; i < count; i++) {
        at = position_after(&own, at);
        const int node = spare->order[i];
        own.order[at] = node;
        own.legs[at] = spare->legs[i];
        own.position[node] = at;
    }
    return true;
}
