/* Lin and Kernighan's search (1973), with steps of several edges and repeated trials as in
 * Helsgaun's (2000).
 *
 * A step removes t1-t2, adds t2-t3, removes t3-t4 and so on, while the sum gains, and closes with
 * an edge to t1. The first that shortens the tour is made; Or-opt's moves are among them. If there
 * is none, the most promising one is made for now, and the next step removes its closing edge
 * again.
 */
#include "lin_kernighan.h"

#include <stdlib.h>
#include <string.h>

#include "crossover.h"

enum { STEP_EDGES = 4 };

typedef struct step {
    int count;
    int cuts[STEP_EDGES];
    int mates[2 * STEP_EDGES];
    double lengths[2 * STEP_EDGES];
} step;

typedef struct searcher {
    region *part;
    circuit known; /* the region's own, and the best so far */
    circuit tour, before_chain, spare;
    bool is_tentative; /* `before_chain` is the tour to go back to */
    uint64_t random;
    int64_t spent;
    double rounding; /* a gain within it is none, or equal tours could follow each other for ever */
    int depth;

    int graft_centre; /* -1 unless the trial is a graft */
    double graft_reach;

    int t1, first_end;
    step tried, best;
    double best_gain; /* before its closing edge */
    int best_end;
    int far_ends[2 * STEP_EDGES], sorted[STEP_EDGES];

    int closing_to[REGION_NODES]; /* the t1, plus 1, that each node's length is known for */
    double closing[REGION_NODES];

    int queue[REGION_NODES], waiting;
    bool is_queued[REGION_NODES];
    double blocks[3][2 * REGION_NODES];
} searcher;

/* SplitMix64. */
static int random_below(searcher *own, int count)
{
    uint64_t bits = own->random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (int)((bits >> 32) * (uint64_t)count >> 32);
}

static void enqueue(searcher *own, int node)
{
    if (!own->is_queued[node])
        own->queue[own->waiting++] = node;
    own->is_queued[node] = true;
}

/* Any one of them. */
static int dequeue(searcher *own)
{
    int *drawn = &own->queue[random_below(own, own->waiting)];
    const int node = *drawn;
    *drawn = own->queue[--own->waiting];
    own->is_queued[node] = false;
    return node;
}

static void note_length(searcher *own, double length)
{
    const double rounding = 1e-12 * fabs(length);
    own->rounding = rounding > own->rounding ? rounding : own->rounding;
}

/* ---- A step ---- */

static exchange exchange_of(searcher *own, step *move)
{
    return (exchange){move->count,   move->cuts,    move->mates,
                      move->lengths, own->far_ends, own->sorted};
}

static void join(step *move, int end, int other, double length)
{
    move->mates[end] = other;
    move->mates[other] = end;
    move->lengths[end] = move->lengths[other] = length;
}

static double closing_length(searcher *own, int node)
{
    if (own->closing_to[node] != own->t1 + 1) {
        own->closing_to[node] = own->t1 + 1;
        const double length = region_length(own->part, node, own->t1);
        own->closing[node] = node == own->t1 || length == FIXED_LEG ? INFINITY : length;
    }
    return own->closing[node];
}

static bool closes(searcher *own, int count, int end, double length)
{
    own->tried.count = count;
    join(&own->tried, end, own->first_end, length);
    const exchange move = exchange_of(own, &own->tried);
    return leaves_one_trip(&move);
}

static bool is_cut(const step *move, int count, int position)
{
    bool found = false;
    for (int i = 0; i < count; i++)
        found |= move->cuts[i] == position;
    return found;
}

/* Goes on from `count` cuts, whose loose end is at the position `loose`. Returns whether it has
 * found a step that shortens the tour, which is then in `tried`. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool extend(searcher *own, int count, int end, int loose, double gain)
{
    const circuit tour = own->tour;
    const region_node *from = &own->part->nodes[tour.order[loose]];
    const int after = position_after(&tour, loose);
    const int before = position_before(&tour, loose);
    own->spent++;
    for (int k = 0; k < from->near_count && from->lengths[k] < gain; k++) {
        const int at = tour.position[from->near[k]];
        if (at == after || at == before)
            continue;
        for (int side = 0; side < 2; side++) { /* of the cut, that the candidate lies on */
            const int cut = side ? position_before(&tour, at) : at;
            const double onward = gain - from->lengths[k] + tour.legs[cut];
            if (onward <= 0 || is_cut(&own->tried, count, cut))
                continue;
            const int next = side ? cut : position_after(&tour, at);
            const int next_end = 2 * count + !side;
            own->tried.cuts[count] = cut;
            join(&own->tried, end, 2 * count + side, from->lengths[k]);
            const double closing = closing_length(own, tour.order[next]);
            if (onward - closing > own->rounding && closes(own, count + 1, next_end, closing))
                return true;
            if (count + 1 < own->depth) {
                if (extend(own, count + 1, next_end, next, onward))
                    return true;
            } else if (onward > own->best_gain && closing < INFINITY &&
                       onward > own->part->nodes[tour.order[next]].lengths[0] &&
                       (!own->is_tentative ||
                        has_edge(&own->before_chain, from->near[k], tour.order[next])) &&
                       closes(own, count + 1, next_end, closing)) {
                own->best = own->tried;
                own->best_gain = onward;
                own->best_end = tour.order[next];
            }
        }
    }
    return false;
}

/* Lists the nodes at its cuts, and returns how many. */
static int make_step(searcher *own, step *move, int *touched)
{
    const exchange made = exchange_of(own, move);
    for (int end = 0; end < 2 * move->count; end++) {
        touched[end] = own->tour.order[position_of_end(&own->tour, &made, end)];
        note_length(own, move->lengths[end]);
    }
    make_exchange(&own->tour, &made, &own->spare);
    own->spent += own->tour.nodes / 64;
    return 2 * move->count;
}

/* ---- Chains of steps ---- */

/* Returns whether it has shortened the tour, which is otherwise as it was. */
static bool try_chain(searcher *own, int t1, int t2)
{
    enum { MOST_STEPS = 10 };
    circuit *tour = &own->tour;
    int touched[MOST_STEPS * 2 * STEP_EDGES] = {0};
    int count = 0;
    own->t1 = t1;
    own->is_tentative = false;
    for (int steps = 0;; steps++) {
        own->first_end = tour->position[t2] != position_after(tour, tour->position[t1]);
        own->tried.cuts[0] = tour->position[own->first_end ? t2 : t1];
        const double open_gain = steps > 0 ? own->best_gain : tour->legs[own->tried.cuts[0]];
        own->best_gain = 0;
        if (extend(own, 1, !own->first_end, tour->position[t2], open_gain)) {
            count += make_step(own, &own->tried, touched + count);
            for (int i = 0; i < count; i++)
                enqueue(own, touched[i]);
            return true;
        }
        if (own->best_gain == 0 || steps + 1 == MOST_STEPS)
            break;
        if (!own->is_tentative)
            copy_circuit(&own->before_chain, tour);
        own->is_tentative = true;
        count += make_step(own, &own->best, touched + count);
        t2 = own->best_end;
    }
    if (own->is_tentative)
        copy_circuit(tour, &own->before_chain);
    return false;
}

/* Empties the queue. No chain begins at an edge of the `known` tour, unless that is NULL. */
static void descend(searcher *own, const circuit *known)
{
    const circuit *tour = &own->tour;
    while (own->waiting > 0) {
        const int t1 = dequeue(own);
        for (int side = 0; side < 2; side++) {
            const int t2 = neighbour(tour, t1, side);
            if (!(known && has_edge(known, t1, t2)) && try_chain(own, t1, t2))
                break;
        }
    }
}

/* ---- Trials ----
 * The search would just undo a small kick. So a trial strays from the known tour all over the
 * region, and crossover keeps those of its changes that have paid. Or it is a graft, which follows
 * the mate within a disc. The search then mends the seam, where crossover alone would need the two
 * tours to agree. */

/* A path of fixed edges is entered only at an end. */
static bool may_enter(const searcher *own, const bool *is_visited, int node)
{
    return node >= 0 && !is_visited[node] &&
           (leg_at(&own->known, node, AHEAD) > FIXED_LEG ||
            leg_at(&own->known, node, BEHIND) > FIXED_LEG);
}

static double reach_of(const searcher *own, int node)
{
    const region_node *nodes = own->part->nodes;
    return edge_length(own->part->net, nodes[own->graft_centre].original, nodes[node].original);
}

static int choose_onward(searcher *own, const bool *is_visited, int node)
{
    enum { STRAYING_PERCENT = 30 };
    const circuit *known = &own->known;
    for (int side = 0; side < 2; side++)
        if (leg_at(known, node, side) == FIXED_LEG && !is_visited[neighbour(known, node, side)])
            return neighbour(known, node, side);
    const region_node *here = &own->part->nodes[node];
    const bool is_graft = own->graft_centre >= 0;
    if (is_graft && reach_of(own, node) <= own->graft_reach)
        for (int side = 0; side < 2; side++)
            if (may_enter(own, is_visited, here->of_mate[side]))
                return here->of_mate[side];
    if (is_graft || random_below(own, 100) >= STRAYING_PERCENT)
        for (int side = 0; side < 2; side++)
            if (!is_visited[neighbour(known, node, side)])
                return neighbour(known, node, side);
    int open[REGION_WIDTH];
    int count = 0;
    for (const int *near = here->near; near < here->near + here->near_count; near++)
        if (may_enter(own, is_visited, *near))
            open[count++] = *near;
    if (count > 0)
        return open[random_below(own, count)];
    while (is_visited[node] || leg_at(known, node, BEHIND) == FIXED_LEG)
        node = neighbour(known, node, AHEAD);
    return node;
}

static void stray(searcher *own)
{
    const circuit *tour = &own->tour;
    const circuit *known = &own->known;
    bool is_visited[REGION_NODES] = {0};
    own->graft_centre = -1;
    if (own->part->mate && random_below(own, 2)) {
        own->graft_centre = random_below(own, tour->nodes);
        own->graft_reach = reach_of(own, random_below(own, tour->nodes));
    }
    int node = random_below(own, tour->nodes);
    while (leg_at(known, node, BEHIND) == FIXED_LEG)
        node = neighbour(known, node, BEHIND);
    for (int at = 0; at < tour->nodes; at++) {
        tour->order[at] = node;
        tour->position[node] = at;
        is_visited[node] = true;
        const int next =
            at + 1 < tour->nodes ? choose_onward(own, is_visited, node) : tour->order[0];
        if (has_edge(known, node, next)) {
            tour->legs[at] = leg_at(known, node, next == neighbour(known, node, AHEAD));
        } else {
            note_length(own, tour->legs[at] = region_length(own->part, node, next));
            enqueue(own, node);
            enqueue(own, next);
        }
        node = next;
    }
    own->spent += tour->nodes;
}

static bool is_as_cut(const circuit *tour)
{
    for (int node = 0; node < tour->nodes; node++)
        if (!has_edge(tour, node, position_after(tour, node)))
            return false;
    return true;
}

bool search_region(region *part, const unsigned char *settled, uint64_t seed, int64_t effort)
{
    enum { FEWEST_NODES = 8 };
    const int nodes = part->tour.nodes;
    searcher *own = nodes >= FEWEST_NODES ? malloc(sizeof *own) : NULL;
    if (!own)
        return false;
    memset(own, 0, offsetof(searcher, blocks));
    own->part = part;
    own->known = part->tour;
    own->tour = circuit_in(own->blocks[0], nodes);
    own->before_chain = circuit_in(own->blocks[1], nodes);
    own->spare = circuit_in(own->blocks[2], nodes);
    own->random = seed;
    own->depth = STEP_EDGES - !settled;
    bool is_rigid = true;
    for (int node = 0; node < nodes; node++) {
        const bool is_fixed = own->known.legs[node] == FIXED_LEG;
        is_rigid &= is_fixed;
        note_length(own,
                    fabs(part->nodes[node].toll) + (is_fixed ? 0 : fabs(own->known.legs[node])));
        if (!settled || !settled[part->nodes[node].original])
            enqueue(own, node);
    }
    copy_circuit(&own->tour, &own->known);
    descend(own, NULL);
    copy_circuit(&own->known, &own->tour);
    while (own->spent < effort && !is_rigid) {
        stray(own);
        descend(own, &own->known);
        cross(&own->known, &own->tour);
    }
    free(own);
    return !is_as_cut(&part->tour);
}
