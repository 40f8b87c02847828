#include "region.h"

#include <stdlib.h>

/* `local` marks the nodes to take, and then holds their numbers plus 1. */
static void take_marked(region *part, int *local, int count, bool has_tolls)
{
    const circuit *whole = part->whole;
    circuit *tour = &part->tour;
    *tour = circuit_in(part->block, count);
    count = 0;
    for (int at = 0; at < whole->nodes; at++) {
        const int node = whole->order[at];
        if (!local[node])
            continue;
        part->nodes[count] =
            (region_node){.original = node, .toll = has_tolls ? part->net->tolls[node] : 0};
        tour->order[count] = tour->position[count] = count;
        tour->legs[count] =
            local[whole->order[position_after(whole, at)]] ? whole->legs[at] : FIXED_LEG;
        local[node] = ++count;
    }
    for (int i = 0; i < count; i++)
        tour->legs[i] += part->nodes[i].toll + part->nodes[position_after(tour, i)].toll;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < REGION_WIDTH; k++)
            part->nodes[i].lengths[k] = INFINITY;
}

static void add_near(region *part, int node, int other, int width)
{
    region_node *own = &part->nodes[node];
    const double length = region_length(part, node, other);
    if (length == FIXED_LEG)
        return;
    offer_near(own->near, own->lengths, width, other, length);
    own->near_count += own->near_count < width;
}

static void add_edges_of_mate(region *part, const int *local, int node)
{
    region_node *own = &part->nodes[node];
    for (int side = 0; side < 2; side++) {
        const int other = local[neighbour(part->mate, own->original, side)] - 1;
        bool is_new = other >= 0;
        for (int k = 0; k < own->near_count; k++)
            is_new &= own->near[k] != other;
        if (is_new)
            add_near(part, node, other, REGION_WIDTH);
        own->of_mate[side] = other;
    }
}

bool cut_fine_region(region *part, int centre, int size)
{
    const circuit *whole = part->whole;
    int *local = calloc((size_t)whole->nodes, sizeof *local);
    if (!local)
        return false;
    int found[REGION_NODES] = {centre};
    int count = local[centre] = 1;
    for (int gap = nodes_before_gap(part->net); gap < whole->nodes; gap++)
        if (!local[gap]++)
            found[count++] = gap;
    for (int i = 0; i < count; i++) {
        for (int k = -2; k < NEAR_COUNT && count < size; k++) {
            const int node =
                k >= 0 ? part->net->near[found[i]][k] : neighbour(whole, found[i], k + 2);
            if (node >= 0 && !local[node]++)
                found[count++] = node;
        }
    }
    take_marked(part, local, count, true);
    for (int gap = nodes_before_gap(part->net); gap < whole->nodes; gap++)
        for (int i = 0; i < count; i++)
            if (may_join(part->net, part->nodes[i].original, gap))
                add_near(part, i, local[gap] - 1, REGION_WIDTH);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < NEAR_COUNT; k++) {
            const int node = part->net->near[part->nodes[i].original][k];
            if (node >= 0 && local[node])
                add_near(part, i, local[node] - 1, REGION_WIDTH);
        }
    for (int i = 0; part->mate && i < count; i++)
        add_edges_of_mate(part, local, i);
    free(local);
    return true;
}

bool cut_coarse_region(region *part, int centre, int size, double shortest_leg)
{
    const circuit *whole = part->whole;
    const network *net = part->net;
    int *local = calloc((size_t)whole->nodes, sizeof *local);
    if (!local)
        return false;
    const int most = size / 2;
    int cuts[COARSE_NODES / 2] = {0};
    double distances[COARSE_NODES / 2];
    for (int i = 0; i < COARSE_NODES / 2; i++)
        distances[i] = INFINITY;
    for (int i = 0, at = whole->position[centre]; i < whole->nodes;
         i++, at = position_after(whole, at))
        if (whole->legs[at] >= shortest_leg) /* a free leg leaves from a departure */
            offer_near(cuts, distances, most, at,
                       edge_length(net, whole->order[at], centre & ~(int)net->graph.is_directed));
    int count = 0;
    for (int i = 0; i < most && distances[i] < INFINITY; i++) {
        count += !local[whole->order[cuts[i]]]++;
        count += !local[whole->order[position_after(whole, cuts[i])]]++;
    }
    take_marked(part, local, count, false);
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            if (may_join(net, part->nodes[a].original, part->nodes[b].original))
                add_near(part, a, b, NEAR_COUNT + 1);
    free(local);
    return true;
}

void paste_region(const region *part, circuit *pasted)
{
    const circuit *whole = part->whole;
    const circuit *tour = &part->tour;
    int count = 0;
    for (int i = 0; i < tour->nodes; i++) {
        const int from = tour->order[i];
        const int to = tour->order[position_after(tour, i)];
        const int last = part->nodes[to].original;
        int node = part->nodes[from].original;
        const bool is_forward = to == position_after(tour, from);
        do {
            const int at = whole->position[node];
            const int onward = is_forward ? position_after(whole, at) : position_before(whole, at);
            const bool is_path = tour->legs[i] == FIXED_LEG;
            pasted->order[count] = node;
            pasted->position[node] = count;
            pasted->legs[count++] = is_path ? whole->legs[is_forward ? at : onward]
                                            : edge_length(part->net, node, last);
            node = is_path ? whole->order[onward] : last;
        } while (node != last);
    }
}
