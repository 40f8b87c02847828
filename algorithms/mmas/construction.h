/* How an ant builds its tour: from nothing, or by changing its colony's in one place. */
#ifndef MMAS_CONSTRUCTION_H
#define MMAS_CONSTRUCTION_H

#ifndef MMAS_ANT_H
#include "ant.h"
#endif

enum { MMAS_NONE = -1 };

/* An ant's random words, one after another. */
typedef struct mmas_dice {
    const throng_search *search;
    int candidate, thrown;
    throng_words words;
} mmas_dice;

THRONG_FUNCTION uint32_t mmas_throw(mmas_dice *dice)
{
    uint32_t *words = dice->words.word;
    if (dice->thrown % 4 == 0)
        dice->words = throng_random(dice->search, dice->search->generation, dice->candidate,
                                    dice->thrown / 4);
    dice->thrown++;
    const uint32_t word = words[0];
    words[0] = words[1], words[1] = words[2], words[2] = words[3]; /* so they stay in registers */
    return word;
}

/* The path that the ant has walked: so many legs from `start`, up to `node`. */
typedef struct mmas_walk {
    int start, node, legs;
} mmas_walk;

THRONG_FUNCTION uint32_t mmas_open_weight(const mmas_ant *ant, mmas_walk walk, mmas_edge edge)
{
    return mmas_legs(ant, walk.start, edge.to) > walk.legs ? edge.weight : 0;
}

/* ---- The next node ----
 * mmas_choose picks an unvisited candidate with a chance in proportion to its weight, or the first
 * one for a word of 0. Its forms for a warp and for a thread have the same outcome. */

#ifdef __CUDACC_RTC__

THRONG_FUNCTION unsigned mmas_ballot(bool vote)
{
    const unsigned team = throng_team::mask();
    return (__ballot_sync(team, vote) & team) >> (threadIdx.x % 32 - throng_team::lane());
}

template <class Number>
THRONG_FUNCTION Number mmas_from_lane(Number number, int lane)
{
    return __shfl_sync(throng_team::mask(), number, lane, throng_team_width);
}

THRONG_FUNCTION int mmas_choose(const mmas_ant *ant, mmas_walk walk, uint32_t word)
{
    constexpr int width = throng_constant(nullptr, MMAS_WIDTH);
    constexpr int turns = width ? (width + throng_team_width - 1) / throng_team_width : 1;
    constexpr int busy = turns > 1 ? throng_team_width : width ? width : 1;
    const int lane = throng_team::lane();
    int candidates[turns];
    uint32_t sums[turns];
    uint32_t total = 0;
#pragma unroll
    for (int turn = 0; turn < turns; turn++) {
        const int k = turn * throng_team_width + lane;
        const mmas_edge edge = k < width ? ant->edges[walk.node * width + k] : mmas_edge{};
        uint32_t sum = mmas_open_weight(ant, walk, edge);
#pragma unroll
        for (int distance = 1; distance < busy; distance *= 2) {
            const uint32_t below =
                __shfl_up_sync(throng_team::mask(), sum, distance, throng_team_width);
            sum += lane >= distance ? below : 0;
        }
        candidates[turn] = edge.to;
        sums[turn] = total + sum;
        total += mmas_from_lane(sum, busy - 1);
    }
    const uint32_t drawn = __umulhi(word, total);
#pragma unroll
    for (int turn = 0; turn < turns; turn++)
        if (const unsigned beyond = mmas_ballot(sums[turn] > drawn))
            return mmas_from_lane(candidates[turn], __ffs(beyond) - 1);
    return MMAS_NONE;
}

#else

THRONG_FUNCTION int mmas_choose(const mmas_ant *ant, mmas_walk walk, uint32_t word)
{
    const mmas_edge *edges = ant->edges + walk.node * ant->width;
    uint32_t sums[MMAS_WIDEST];
    uint32_t total = 0;
    for (int k = 0; k < ant->width; k++)
        sums[k] = total += mmas_open_weight(ant, walk, edges[k]);
    const uint32_t drawn = (uint32_t)((uint64_t)word * total >> 32);
    for (int k = 0; k < ant->width; k++)
        if (sums[k] > drawn)
            return edges[k].to;
    return MMAS_NONE;
}

#endif

/* Of those past the walk's end in the order, and the first of equals. */
THRONG_FUNCTION int mmas_nearest(const mmas_ant *ant, mmas_walk walk)
{
    double least = INFINITY;
    int nearest = ant->graph.nodes;
#ifdef __CUDACC_RTC__
    const int own = throng_team::lane(), stride = throng_team_width;
#else
    const int own = 0, stride = 1;
#endif
    for (int i = walk.legs + 1 + own; i < ant->graph.nodes; i += stride) {
        const double length = mmas_length(&ant->graph, walk.node, ant->order[i]);
        nearest = length < least ? i : nearest;
        least = length < least ? length : least;
    }
#ifdef __CUDACC_RTC__
    const auto smaller = [](auto a, auto b) { return a < b ? a : b; };
    double overall = least;
    throng_team::combine(overall, smaller);
    nearest = least == overall ? nearest : INT32_MAX;
    throng_team::combine(nearest, smaller);
#endif
    return ant->order[nearest];
}

/* ---- A whole tour ---- */

/* The unvisited nodes are always the rest of the order. */
THRONG_FUNCTION void mmas_visit(mmas_ant *ant, int node, int position)
{
    const int displaced = ant->order[position];
    const int vacated = ant->position[node];
    throng_meet();
    if (THRONG_TEAM_LEADER) {
        ant->order[vacated] = displaced;
        ant->position[displaced] = vacated;
        ant->order[position] = node;
        ant->position[node] = position;
    }
    throng_meet();
}

THRONG_FUNCTION void mmas_build_in_full(mmas_ant *ant, mmas_dice *dice, bool is_greedy)
{
    const mmas_graph *graph = &ant->graph;
    THRONG_TEAM_FOR (node, graph->nodes)
        ant->order[node] = ant->position[node] = node;
    const int start = throng_below(mmas_throw(dice), graph->nodes);
    mmas_visit(ant, start, 0);
    for (mmas_walk walk = {start, start, 0}; walk.legs < graph->nodes - 1;) {
        const int chosen = mmas_choose(ant, walk, is_greedy ? 0 : mmas_throw(dice));
        walk.node = chosen != MMAS_NONE ? chosen : mmas_nearest(ant, walk);
        mmas_visit(ant, walk.node, ++walk.legs);
    }
    THRONG_TEAM_FOR (i, graph->nodes) {
        ant->queue[i] = ant->order[i];
        ant->order[i] |= MMAS_QUEUED;
    }
    ant->waiting = graph->nodes;
}

/* ---- A focused change (Skinderowicz, 2022) ---- */

/* The ant walks from a random node, and brings each node that it chooses next to the last one. It
 * stops once it has taken so many edges that the source lacks, or is too far from the first. */
THRONG_FUNCTION void mmas_build_from(mmas_ant *ant, mmas_dice *dice, const int *source,
                                     int new_edges)
{
    enum { LEGS_PER_NEW_EDGE = 8 };
    const int nodes = ant->graph.nodes;
    THRONG_TEAM_FOR (i, nodes) {
        ant->order[i] = source[i];
        ant->position[i] = source[nodes + i];
    }
    const uint32_t word = mmas_throw(dice);
    const int start = throng_below(word, nodes);
    ant->backward = !ant->graph.is_directed && word & 1;
    const int most =
        LEGS_PER_NEW_EDGE * new_edges < nodes - 2 ? LEGS_PER_NEW_EDGE * new_edges : nodes - 2;
    for (mmas_walk walk = {start, start, 0}; walk.legs < most && new_edges > 0; walk.legs++) {
        const int next = mmas_next(ant, walk.node);
        const int chosen = mmas_choose(ant, walk, mmas_throw(dice));
        if (chosen == MMAS_NONE || chosen == next) {
            walk.node = next;
            continue;
        }
        const int apart = mmas_wrapped(ant, source[nodes + chosen] - source[nodes + walk.node]);
        new_edges -= apart != 1 && (ant->graph.is_directed || apart != nodes - 1);
        mmas_enqueue(ant, walk.node);
        mmas_enqueue(ant, next);
        mmas_enqueue(ant, chosen);
        mmas_enqueue(ant, mmas_previous(ant, chosen));
        mmas_enqueue(ant, mmas_next(ant, chosen));
        mmas_relocate(ant, chosen, walk.node);
        walk.node = chosen;
    }
}

#endif
