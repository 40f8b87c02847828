/* MAX-MIN Ant System (Stuetzle and Hoos, 2000). Each candidate is an ant, and a team builds its
 * tour.
 *
 * Focused ants are dealt out to colonies, which share one trail. A colony keeps a source tour,
 * which its best ant may replace. The sources deposit in turn, so the trail shows which edges they
 * agree on, and an ant brings those into its own colony's tour.
 *
 * Ants that build whole tours are one colony, with two sources to deposit: the generation's best,
 * and the best since the last restart.
 */
#ifndef MMAS_KERNEL_H
#define MMAS_KERNEL_H

#define THRONG_F64_ONLY

#include <throng/kernel/starts.h>

#ifndef MMAS_LOCAL_SEARCH_H
#include "local_search.h"
#endif

#define THRONG_METHOD_HAS_WORK

enum { MMAS_ADOPT, MMAS_DEPOSIT, MMAS_COUNT_ANTS, MMAS_STAGES };
enum { MMAS_EDGES_PER_ITEM = 128 };
enum { MMAS_GENERATION_BEST, MMAS_RESTART_BEST, MMAS_FULL_SOURCES };

typedef struct mmas_progress {
    double best_cost; /* since the last restart */
    int64_t best_age;
} mmas_progress;

THRONG_FUNCTION int mmas_nodes(const throng_search *search)
{
    return throng_constant(search, MMAS_PLACES) + throng_constant(search, MMAS_IS_OPEN);
}

THRONG_FUNCTION mmas_layout mmas_own_layout(const throng_search *search)
{
    return mmas_layout_of(search->dim, throng_constant(search, MMAS_PLACES), mmas_nodes(search),
                          throng_constant(search, MMAS_WIDTH),
                          throng_constant(search, MMAS_COLUMNS));
}

#define MMAS_PART(type, search, part)                                                              \
    ((type *)((char *)throng_state(search, MMAS_TERRAIN) + mmas_own_layout(search).part))

/* An option if it is positive, and else its usual value for the kind of ant. */
THRONG_FUNCTION double mmas_setting(const throng_search *search, int option, double focused,
                                    double with_search, double without)
{
    if (throng_number(search, option) > 0)
        return throng_number(search, option);
    if (throng_constant(search, MMAS_IS_FOCUSED))
        return focused;
    return throng_choice(search, MMAS_LOCAL_SEARCH) == MMAS_NO_SEARCH ? without : with_search;
}

/* Row `index` of an array that has so many ints per node in each. */
THRONG_FUNCTION int *mmas_row(const throng_search *search, int array, int per_node, int index)
{
    return (int *)throng_state(search, array) + (size_t)index * per_node * mmas_nodes(search);
}

/* A whole tour is dear, so focused colonies begin with one each. One more competes with the
 * user's start. */
THRONG_FUNCTION int mmas_ant_count(const throng_search *search, int64_t age)
{
    const int few = throng_constant(search, MMAS_COLONY_COUNT) + 1;
    return age == 0 && throng_constant(search, MMAS_IS_FOCUSED) && few < search->population
               ? few
               : search->population;
}

/* ---- An ant's turn ---- */

/* It works in its own point, which a GPU has in shared memory: a double is as large as a node's
 * order and position. That leaves no room for the gap. */
THRONG_FUNCTION mmas_ant mmas_ant_of(const throng_search *search, int candidate, throng_real *x)
{
    mmas_ant ant;
    mmas_graph *graph = &ant.graph;
    graph->cities.rows = MMAS_PART(double, search, rows);
    graph->cities.columns = throng_constant(search, MMAS_COLUMNS);
    graph->cities.metric = (throng_metric)throng_constant(search, MMAS_METRIC);
    graph->nodes = mmas_nodes(search);
    graph->is_open = throng_constant(search, MMAS_IS_OPEN);
    graph->is_directed = throng_constant(search, MMAS_IS_DIRECTED);
    graph->ends = *(const mmas_ends *)throng_state(search, MMAS_TERRAIN);
    ant.edges = MMAS_PART(mmas_edge, search, edges);
    ant.width = throng_constant(search, MMAS_WIDTH);
    ant.order = graph->is_open ? mmas_row(search, MMAS_ROOM, 2, candidate) : (int *)x;
    ant.position = ant.order + graph->nodes;
    ant.backward = false;
    ant.queue = mmas_row(search, MMAS_TOURS, 1, candidate);
    ant.head = ant.waiting = 0;
    return ant;
}

/* The search makes fixed ends likely, and this makes them certain. Returns the first city. */
THRONG_FUNCTION int mmas_settle_ends(mmas_ant *ant)
{
    const mmas_ends ends = ant->graph.ends;
    const int gap = ant->graph.nodes - 1;
    if (!ant->graph.is_open)
        return ends.first;
    if (!ant->graph.is_directed &&
        (mmas_previous(ant, gap) == ends.first || mmas_next(ant, gap) == ends.last))
        mmas_turn_round(ant);
    for (int side = 0; side < 2; side++) {
        const int city = side ? ends.last : ends.first;
        if (city >= 0)
            mmas_relocate(ant, city, gap);
        mmas_turn_round(ant);
    }
    return mmas_next(ant, gap);
}

THRONG_FUNCTION void mmas_hand_in(const throng_search *search, mmas_ant *ant, throng_real *x)
{
    const int places = throng_constant(search, MMAS_PLACES);
    const int origin = ant->position[mmas_settle_ends(ant)];
    int *tour = ant->queue;
    THRONG_TEAM_FOR (i, places)
        tour[i] = mmas_node_at(ant, mmas_wrapped(ant, ant->backward ? origin - i : origin + i));
    if (places == search->dim) {
        THRONG_TEAM_FOR (i, places)
            x[i] = (throng_real)tour[i];
        return;
    }
    const int *starts = MMAS_PART(int, search, starts);
    for (int i = 0; THRONG_TEAM_LEADER && i < places; i++)
        for (int member = starts[tour[i]]; member < starts[tour[i] + 1]; member++)
            *x++ = (throng_real)MMAS_PART(int, search, members)[member];
    throng_meet();
}

/* The other way, for a tour that no ant built. A place comes where its first city does. */
THRONG_FUNCTION void mmas_take_start(const throng_search *search, const throng_real *x, int *tour)
{
    const bool is_merged = throng_constant(search, MMAS_PLACES) < search->dim;
    for (int i = 0; THRONG_TEAM_LEADER && i < search->dim; i++) {
        const int place = is_merged ? MMAS_PART(int, search, places)[(int)x[i]] : (int)x[i];
        if (place >= 0)
            *tour++ = place;
    }
}

THRONG_LARGE_FUNCTION void mmas_send_ant(const throng_search *search, int candidate, throng_real *x,
                                         bool is_opening)
{
    mmas_ant ant = mmas_ant_of(search, candidate, x);
    mmas_dice dice = {search, candidate, 0, {{0}}};
    const int colonies = throng_constant(search, MMAS_COLONY_COUNT);
    const bool is_focused = throng_constant(search, MMAS_IS_FOCUSED);
    if (is_focused && !is_opening)
        mmas_build_from(&ant, &dice, mmas_row(search, MMAS_SOURCES, 2, candidate % colonies),
                        (int)throng_number(search, MMAS_NEW_EDGES));
    else /* a lone colony needs no variety, and a greedy tour is mended sooner */
        mmas_build_in_full(&ant, &dice, is_focused && colonies == 1);
    if (throng_choice(search, MMAS_LOCAL_SEARCH) != MMAS_NO_SEARCH)
        mmas_improve(&ant, throng_choice(search, MMAS_LOCAL_SEARCH) == MMAS_THREE_OPT);
    mmas_hand_in(search, &ant, x);
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    mmas_send_ant(search, candidate, x, true);
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    mmas_send_ant(search, candidate, x, false);
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    if ((search->generation == 0 && candidate == 0 && throng_has_starts(search)) ||
        throng_is_migrant(search, candidate))
        mmas_take_start(search, x, mmas_row(search, MMAS_TOURS, 1, 0));
    if (THRONG_TEAM_LEADER)
        ((double *)throng_state(search, MMAS_COSTS))[candidate] = cost;
}

/* A restart waits at least as long as the best tour took to find. */
THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)candidate;
    mmas_progress *progress = (mmas_progress *)throng_variables(search);
    if (search->age == 0 || cost < progress->best_cost * (1 - 1e-12)) {
        progress->best_cost = cost;
        progress->best_age = search->age;
    }
    const int64_t idle = search->age - progress->best_age;
    return throng_number(search, MMAS_RESTART) != 0 &&
           (double)idle >= mmas_setting(search, MMAS_RESTART, 5000, 250, 1000) &&
           idle > progress->best_age;
}

/* ---- Between generations ---- */

/* The colony's best ant, or -1. Those that only found a tour of the length `known` do not count. */
THRONG_FUNCTION int mmas_best_ant(const throng_search *search, int colony, double known)
{
    const double *costs = (const double *)throng_state(search, MMAS_COSTS);
    const int colonies = throng_constant(search, MMAS_COLONY_COUNT);
    const int own_ants = (mmas_ant_count(search, search->age - 1) - 1 - colony) / colonies + 1;
    double most = -INFINITY; /* negated, as teams have only a maximum */
    THRONG_TEAM_MAX (most, i, own_ants) {
        const double cost = costs[colony + i * colonies];
        most = -cost > most && !(fabs(cost - known) <= 1e-12 * cost) ? -cost : most;
    }
    int best = -1;
    THRONG_TEAM_MAX (best, i, own_ants) {
        const int ant = colony + i * colonies;
        best = -costs[ant] == most && ant > best ? ant : best;
    }
    return best;
}

/* A focused colony also takes a slightly longer tour, and so wanders off a local optimum. */
THRONG_FUNCTION void mmas_adopt(const throng_search *search, int index)
{
    const bool is_focused = throng_constant(search, MMAS_IS_FOCUSED);
    double *source_cost = (double *)throng_state(search, MMAS_SOURCE_COSTS) + index;
    const bool forgets = search->age == 1 || (!is_focused && index == MMAS_GENERATION_BEST);
    const double held = forgets ? INFINITY : *source_cost;
    const int best = mmas_best_ant(search, is_focused ? index : 0, held);
    if (best < 0)
        return;
    const double cost = ((const double *)throng_state(search, MMAS_COSTS))[best];
    const uint32_t word = throng_random(search, search->generation, index, 1 << 30).word[0];
    const double tolerance = is_focused * throng_number(search, MMAS_TOLERANCE) * (word * 0x1p-32);
    if (cost > held * (1 + tolerance / mmas_nodes(search)))
        return;
    const int nodes = mmas_nodes(search);
    const int *tour = mmas_row(search, MMAS_TOURS, 1, best);
    int *source = mmas_row(search, MMAS_SOURCES, 2, index);
    THRONG_TEAM_FOR (i, nodes) {
        const int node = i < throng_constant(search, MMAS_PLACES) ? tour[i] : i;
        source[i] = node;
        source[nodes + node] = i;
    }
    if (THRONG_TEAM_LEADER)
        *source_cost = cost;
}

/* For whole tours, by the schedule of Stuetzle's ACOTSP. */
THRONG_FUNCTION int mmas_depositor(const throng_search *search)
{
    const int64_t age = search->age;
    if (throng_constant(search, MMAS_IS_FOCUSED))
        return (int)(age % throng_constant(search, MMAS_COLONY_COUNT));
    const bool is_young = age < 31 || throng_choice(search, MMAS_LOCAL_SEARCH) == MMAS_NO_SEARCH;
    const int period = is_young ? 25 : age < 62 ? 5 : age < 125 ? 3 : age < 250 ? 2 : 1;
    return age % period == 0 ? MMAS_RESTART_BEST : MMAS_GENERATION_BEST;
}

/* Levels are in units of the upper limit, so a deposit is as much as evaporates there. */
THRONG_FUNCTION void mmas_deposit(const throng_search *search, int item)
{
    enum { HEAVIEST = 1 << 26 }; /* so 32 of them fit in a word */
    const int nodes = mmas_nodes(search);
    const int width = throng_constant(search, MMAS_WIDTH);
    const int colonies = throng_constant(search, MMAS_COLONY_COUNT);
    const int *positions = mmas_row(search, MMAS_SOURCES, 2, mmas_depositor(search)) + nodes;
    const float rate = (float)(mmas_setting(search, MMAS_EVAPORATION, 0.5, 0.2, 0.02) / colonies);
    const float alpha = (float)throng_number(search, MMAS_ALPHA);
    const float lowest =
        (float)mmas_setting(search, MMAS_LOWER_LIMIT, 0.02, 0.5 / nodes, 0.5 / nodes);
    const int first = item * MMAS_EDGES_PER_ITEM;
    const int left = nodes * width - first;
    mmas_edge *edges = MMAS_PART(mmas_edge, search, edges) + first;
    mmas_trail *trails = MMAS_PART(mmas_trail, search, trails) + first;
    THRONG_TEAM_FOR (i, left < MMAS_EDGES_PER_ITEM ? left : MMAS_EDGES_PER_ITEM) {
        const int apart = positions[edges[i].to] - positions[(first + i) / width];
        const bool is_used =
            apart == 1 || apart == 1 - nodes ||
            (!throng_constant(search, MMAS_IS_DIRECTED) && (apart == -1 || apart == nodes - 1));
        const float level = trails[i].level * (1 - rate) + (is_used ? rate : 0);
        trails[i].level = search->age == 0 || level > 1 ? 1 : level < lowest ? lowest : level;
        const float scent = alpha == 1 ? trails[i].level : powf(trails[i].level, alpha);
        edges[i].weight = 1 + (uint32_t)(int)(scent * trails[i].appeal * (float)HEAVIEST);
    }
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item)
{
    if (stage == MMAS_DEPOSIT) {
        mmas_deposit(search, item);
        return;
    }
    if (item == 0 && THRONG_TEAM_LEADER)
        *(int32_t *)throng_state(search, MMAS_CENSUS) = mmas_ant_count(search, search->age);
    if (search->age > 0)
        mmas_adopt(search, item);
}

#endif
