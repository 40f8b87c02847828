/* Partition crossover (Whitley, Hains and Howe, 2009). The edges that only one of two tours has
 * fall into connected parts. Each part is an exchange, which is made if it loses nothing and leaves
 * one trip. Two parts that would each split the trip may mend each other, so pairs are tried next,
 * and then all such parts at once.
 */
#include "crossover.h"

#include <stdlib.h>

/* A node at which the tours differ. */
typedef struct junction {
    int node;
    int ends[2], end_count; /* of an exchange, that lie at it and have no mate yet */
} junction;

typedef struct part {
    int first, count; /* of the junctions */
    double gain;
    bool is_made;
} part;

typedef struct crossing {
    circuit *tour;
    const circuit *other;
    circuit spare;
    int *junction_of; /* each node's, plus 1 */
    junction *junctions;
    part *parts, **rest;
    double gain;
    int junction_count, part_count;
    exchange move;
} crossing;

static void add_junction(crossing *own, int node)
{
    if (own->junction_of[node])
        return;
    own->junctions[own->junction_count].node = node;
    own->junction_of[node] = ++own->junction_count;
}

static void gather_part(crossing *own, int seed)
{
    const circuit *tours[] = {own->tour, own->other};
    part found = {.first = own->junction_count};
    add_junction(own, seed);
    for (int i = found.first; i < own->junction_count; i++)
        for (int edge = 0; edge < 4; edge++) {
            const int node = own->junctions[i].node;
            const int next = neighbour(tours[edge / 2], node, edge % 2);
            if (has_edge(tours[!(edge / 2)], node, next))
                continue;
            add_junction(own, next);
            found.gain += (edge / 2 ? -0.5 : 0.5) * leg_at(tours[edge / 2], node, edge % 2);
        }
    found.count = own->junction_count - found.first;
    own->parts[own->part_count++] = found;
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static junction *junction_at(const crossing *own, int node)
{
    return &own->junctions[own->junction_of[node] - 1];
}

static void list_cuts(crossing *own, const part *chosen)
{
    for (junction *each = own->junctions + chosen->first;
         each < own->junctions + chosen->first + chosen->count; each++) {
        each->end_count = 0;
        if (!has_edge(own->other, each->node, neighbour(own->tour, each->node, AHEAD)))
            own->move.cuts[own->move.count++] = own->tour->position[each->node];
    }
}

static void list_joins(crossing *own, const part *chosen)
{
    for (junction *from = own->junctions + chosen->first;
         from < own->junctions + chosen->first + chosen->count; from++) {
        const int next = neighbour(own->other, from->node, AHEAD);
        if (has_edge(own->tour, from->node, next))
            continue;
        junction *to = junction_at(own, next);
        const int ends[] = {from->ends[--from->end_count], to->ends[--to->end_count]};
        for (int side = 0; side < 2; side++) {
            own->move.mates[ends[side]] = ends[!side];
            own->move.lengths[ends[side]] = leg_at(own->other, from->node, AHEAD);
        }
    }
}

static const exchange *exchange_of(crossing *own, part *const *chosen, int count)
{
    exchange *move = &own->move;
    move->count = 0;
    for (int i = 0; i < count; i++)
        list_cuts(own, chosen[i]);
    qsort(move->cuts, (size_t)move->count, sizeof *move->cuts, compare_ints);
    for (int end = 0; end < 2 * move->count; end++) {
        junction *at = junction_at(own, own->tour->order[position_of_end(own->tour, move, end)]);
        at->ends[at->end_count++] = end;
    }
    for (int i = 0; i < count; i++)
        list_joins(own, chosen[i]);
    return move;
}

static void try_parts(crossing *own, part *const *chosen, int count)
{
    double gain = 0;
    for (int i = 0; i < count; i++)
        gain += chosen[i]->gain;
    if (count == 0 || gain < 0 ||
        !make_exchange(own->tour, exchange_of(own, chosen, count), &own->spare))
        return;
    for (int i = 0; i < count; i++)
        chosen[i]->is_made = true;
    own->gain += gain;
}

/* Lists the parts that are not made, and returns how many. */
static int list_rest(crossing *own, bool omits_separable)
{
    int count = 0;
    for (part *one = own->parts; one < own->parts + own->part_count; one++)
        if (!one->is_made && !(omits_separable && leaves_one_trip(exchange_of(own, &one, 1))))
            own->rest[count++] = one;
    return count;
}

static void take_parts(crossing *own)
{
    enum { JUNCTIONS_IN_PAIRS = 20000 }; /* bounds the time that they take */
    bool may_gain = false;
    for (part *one = own->parts; one < own->parts + own->part_count; one++) {
        try_parts(own, &one, 1);
        may_gain |= !one->is_made && one->gain > 0;
    }
    if (!may_gain)
        return;
    const int count = list_rest(own, true);
    for (int i = 0, allowance = JUNCTIONS_IN_PAIRS; i < count; i++)
        for (int j = 0; j < count && allowance > 0 && own->rest[i]->gain > 0; j++) {
            part *const pair[] = {own->rest[i], own->rest[j]};
            if (i == j || pair[0]->is_made || pair[1]->is_made)
                continue;
            allowance -= pair[0]->count + pair[1]->count;
            try_parts(own, pair, 2);
        }
    try_parts(own, own->rest, list_rest(own, true));
    try_parts(own, own->rest, list_rest(own, false));
}

double cross(circuit *tour, const circuit *other)
{
    if (tour->nodes < 4) /* there is only one tour */
        return 0;
    const size_t nodes = (size_t)tour->nodes;
    int *numbers = malloc(6 * nodes * sizeof *numbers);
    void *spare = malloc(circuit_bytes(tour->nodes));
    crossing own = {.tour = tour,
                    .other = other,
                    .junction_of = calloc(nodes, sizeof(int)),
                    .junctions = malloc(nodes * sizeof(junction)),
                    .parts = malloc(nodes / 2 * sizeof(part)),
                    .rest = malloc(nodes / 2 * sizeof(part *)),
                    .move.lengths = malloc(2 * nodes * sizeof(double))};
    if (numbers && spare && own.rest && own.junction_of && own.junctions && own.parts &&
        own.move.lengths) {
        own.spare = circuit_in(spare, tour->nodes);
        own.move.cuts = numbers;
        own.move.sorted = numbers + nodes;
        own.move.mates = numbers + 2 * nodes;
        own.move.far_ends = numbers + 4 * nodes;
        for (int at = 0; at < tour->nodes; at++) {
            const int node = tour->order[at];
            if (!has_edge(other, node, tour->order[position_after(tour, at)]) &&
                !own.junction_of[node])
                gather_part(&own, node);
        }
        take_parts(&own);
    }
    free(numbers);
    free(spare);
    free(own.junction_of);
    free(own.junctions);
    free(own.parts);
    free(own.rest);
    free(own.move.lengths);
    return own.gain;
}
