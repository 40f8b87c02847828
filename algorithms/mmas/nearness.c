/* Helsgaun's alpha-nearness (2000): an edge is the nearer, the less it would add to the shortest
 * spanning tree. Held and Karp's ascent first sets tolls under which that tree is almost a tour.
 *
 * The trees take only the ants' candidates and the edges of one tour, so a step takes linear time.
 */
#include "nearness.h"

#include <stdlib.h>

typedef struct arc {
    double length;
    int a, b;
} arc;

typedef struct ranked_arc {
    uint32_t key;
    int index;
} ranked_arc;

/* Kruskal's sets. The parents tell when two nodes were joined. */
typedef struct member {
    double joined_at; /* the length of the edge that gave it its parent */
    int parent, shortcut, size, degree;
} member;

typedef struct ascent {
    network *net;
    int count;
    arc *arcs;
    ranked_arc *ranks, *spare_ranks;
    member *members;
    double *scales;
    double (*keys)[NEAR_COUNT];
} ascent;

static bool lists(const network *net, int from, int to)
{
    const int shift = net->graph.is_directed;
    const mmas_edge *edges = net->edges + (from >> shift) * net->width;
    for (int k = 0; (from & shift) == shift && k < net->width; k++)
        if (edges[k].to << shift == to)
            return true;
    return false;
}

static void gather_arcs(ascent *own, const circuit *tour)
{
    const network *net = own->net;
    const int shift = net->graph.is_directed;
    for (int i = 0; i < net->graph.nodes * net->width; i++) {
        const int a = (i / net->width << shift) + shift;
        const int b = net->edges[i].to << shift;
        const bool is_road = a < nodes_before_gap(net) && b < nodes_before_gap(net) &&
                             net->edges[i].length < net->no_road;
        if (is_road && !has_edge(tour, a, b) && (a < b || !lists(net, b, a)))
            own->arcs[own->count++] = (arc){edge_length(net, a, b), a, b};
    }
    for (int i = 0; i < tour->nodes; i++)
        own->arcs[own->count++] =
            (arc){tour->legs[i], tour->order[i], tour->order[position_after(tour, i)]};
}

static double tolled(const ascent *own, const arc *edge)
{
    return edge->length + own->net->tolls[edge->a] + own->net->tolls[edge->b];
}

/* By radix, on the top 32 bits. */
static void sort_arcs(ascent *own)
{
    enum { BITS = 11, DIGITS = 1 << BITS, PASSES = 3 };
    int starts[PASSES][DIGITS + 1] = {0};
    for (int i = 0; i < own->count; i++) {
        const union {
            double number;
            uint64_t bits;
        } length = {tolled(own, &own->arcs[i])};
        const uint32_t top = (uint32_t)(length.bits >> 32);
        const uint32_t key = top >> 31 ? ~top : top | 1U << 31;
        own->ranks[i] = (ranked_arc){key, i};
        for (int pass = 0; pass < PASSES; pass++)
            starts[pass][(key >> pass * BITS) % DIGITS + 1]++;
    }
    for (int pass = 0; pass < PASSES; pass++) {
        for (int digit = 0; digit < DIGITS; digit++)
            starts[pass][digit + 1] += starts[pass][digit];
        ranked_arc *from = own->ranks;
        ranked_arc *to = own->spare_ranks;
        for (int i = 0; i < own->count; i++)
            to[starts[pass][(from[i].key >> pass * BITS) % DIGITS]++] = from[i];
        own->ranks = to;
        own->spare_ranks = from;
    }
}

static int root_of(member *members, int node)
{
    while (members[node].shortcut != node)
        node = members[node].shortcut = members[members[node].shortcut].shortcut;
    return node;
}

static void span(ascent *own)
{
    member *members = own->members;
    sort_arcs(own);
    for (int node = 0; node < own->net->nodes; node++)
        members[node] = (member){INFINITY, node, node, 1, 0};
    for (int i = 0, sets = own->net->nodes; i < own->count && sets > 1; i++) {
        const arc *edge = &own->arcs[own->ranks[i].index];
        const int roots[] = {root_of(members, edge->a), root_of(members, edge->b)};
        if (roots[0] == roots[1])
            continue;
        const int larger = members[roots[1]].size > members[roots[0]].size;
        members[roots[larger]].size += members[roots[!larger]].size;
        members[roots[!larger]].parent = members[roots[!larger]].shortcut = roots[larger];
        members[roots[!larger]].joined_at = tolled(own, edge);
        members[edge->a].degree++;
        members[edge->b].degree++;
        sets--;
    }
}

/* On the tree's path between two nodes. */
static double longest_between(const member *members, int a, int b)
{
    double longest = -INFINITY;
    while (a != b) {
        int *lower = members[a].size < members[b].size ? &a : &b;
        longest = fmax(longest, members[*lower].joined_at);
        *lower = members[*lower].parent;
    }
    return longest;
}

/* Cities lie far denser in some places than in others, so a toll moves in steps of its own: the
 * mean of its node's shortest few edges. */
static void find_scales(ascent *own)
{
    enum { FEW = 4 };
    for (int node = 0; node < own->net->nodes; node++)
        for (int k = 0; k < FEW; k++)
            own->keys[node][k] = INFINITY;
    for (const arc *edge = own->arcs; edge < own->arcs + own->count; edge++)
        for (int side = 0; side < 2 && edge->length > 0 && edge->length < own->net->no_road; side++)
            offer_near((int[FEW]){0}, own->keys[side ? edge->a : edge->b], FEW, 0, edge->length);
    for (int node = 0; node < own->net->nodes; node++)
        for (int k = 0; k < FEW && own->keys[node][k] < INFINITY; k++)
            own->scales[node] += own->keys[node][k] / FEW;
}

static void list_near(ascent *own)
{
    network *net = own->net;
    for (int node = 0; node < net->nodes; node++)
        for (int k = 0; k < NEAR_COUNT; k++) {
            net->near[node][k] = -1;
            own->keys[node][k] = INFINITY;
        }
    for (int i = 0; i < own->count; i++) { /* among equals, the shortest */
        const arc *edge = &own->arcs[own->ranks[i].index];
        if (edge->length == FIXED_LEG || edge->a >= nodes_before_gap(net) ||
            edge->b >= nodes_before_gap(net))
            continue;
        const double alpha = tolled(own, edge) - longest_between(own->members, edge->a, edge->b);
        offer_near(net->near[edge->a], own->keys[edge->a], NEAR_COUNT, edge->b, alpha);
        offer_near(net->near[edge->b], own->keys[edge->b], NEAR_COUNT, edge->a, alpha);
    }
}

static void take_step(ascent *own, int step, double *trend)
{
    const double first_size = 0.6, last_size = 0.003, memory = 0.5;
    const double size =
        first_size * pow(last_size / first_size, (double)step / ascent_steps(own->net));
    span(own);
    for (int node = 0; node < own->net->nodes; node++) {
        const int excess = own->members[node].degree - 2;
        trend[node] = memory * trend[node] + (1 - memory) * (excess < 3 ? excess : 3);
        own->net->tolls[node] += size * own->scales[node] * trend[node];
    }
}

int ascent_steps(const network *net)
{
    return (int)fmax(30, fmin(200, 3e6 / net->nodes));
}

bool ascend(network *net, const circuit *tour, double *trend, int first, int end)
{
    const size_t nodes = (size_t)net->nodes;
    const size_t most = (size_t)net->graph.nodes * (size_t)net->width + nodes;
    ascent own = {.net = net,
                  .arcs = calloc(most, sizeof(arc)),
                  .ranks = calloc(most, sizeof(ranked_arc)),
                  .spare_ranks = calloc(most, sizeof(ranked_arc)),
                  .members = calloc(nodes, sizeof(member)),
                  .scales = calloc(nodes, sizeof(double)),
                  .keys = calloc(nodes, sizeof *own.keys)};
    const bool has_room =
        own.arcs && own.ranks && own.spare_ranks && own.members && own.scales && own.keys;
    if (has_room) {
        gather_arcs(&own, tour);
        find_scales(&own);
        for (int step = first; step < end; step++)
            take_step(&own, step, trend);
    }
    if (has_room && end == ascent_steps(net)) {
        span(&own);
        list_near(&own);
    }
    free(own.arcs);
    free(own.ranks);
    free(own.spare_ranks);
    free(own.members);
    free(own.scales);
    free(own.keys);
    return has_room;
}
