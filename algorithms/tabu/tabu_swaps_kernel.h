/* Robust tabu search for any cost of a permutation. A generation is one move of every walk.
 *
 * With a swap delta, a stage scores a walk's neighbours and moves, and the core then scores the new
 * permutation in full. Without one, the neighbours are the generation's candidates, and the move
 * follows in the next generation's stage.
 */
#ifndef TABU_SWAPS_KERNEL_H
#define TABU_SWAPS_KERNEL_H

#ifndef TABU_POOL_H
#include "tabu_pool.h"
#endif

enum { TABU_WIDTH = TABU_OWN_CONSTANTS /* neighbours per move */, TABU_HAS_DELTA };
enum { TABU_VALUES = TABU_OWN_ARRAYS, TABU_FREE_AT };
enum { TABU_MOVE, TABU_RENEW, TABU_COUNT, TABU_SWAPS_STAGES }; /* a delta's stage comes first */

enum { TABU_CHUNK = 32 }; /* deltas in a stage's item */

typedef struct tabu_swap {
    int low, high; /* items */
} tabu_swap;

THRONG_FUNCTION int tabu_width(const throng_search *search)
{
    return throng_constant(search, TABU_WIDTH);
}

THRONG_FUNCTION int tabu_pair_count(const throng_search *search)
{
    return tabu_free_count(search) * (tabu_free_count(search) - 1) / 2;
}

/* Pairs are numbered around a circle, nearest first. If a move sees only some, it sees the next. */
THRONG_FUNCTION tabu_swap tabu_neighbour(const throng_search *search, int64_t generation,
                                         int neighbour)
{
    const int count = tabu_free_count(search);
    const int pairs = tabu_pair_count(search);
    const int pair = tabu_width(search) == pairs
                         ? neighbour
                         : (int)((generation * tabu_width(search) + neighbour) % pairs);
    const int i = pair % count;
    const int j = (i + 1 + pair / count) % count;
    const tabu_swap swap = {tabu_item(search, i < j ? i : j), tabu_item(search, i < j ? j : i)};
    return swap;
}

THRONG_FUNCTION double *tabu_values(const throng_search *search, int walker)
{
    return (double *)throng_state(search, TABU_VALUES) +
           (size_t)walker * (size_t)tabu_width(search);
}

/* The generation, as far as 32 bits count, from which an item may return to a place. */
THRONG_FUNCTION uint32_t *tabu_free_at(const throng_search *search, int walker, int item, int place)
{
    const size_t n = (size_t)search->dim;
    return (uint32_t *)throng_state(search, TABU_FREE_AT) +
           ((size_t)walker * n + (size_t)item) * n + place;
}

THRONG_FUNCTION bool tabu_may_return(const throng_search *search, int walker, int item, int place)
{
    const uint32_t wait = *tabu_free_at(search, walker, item, place) - (uint32_t)search->generation;
    return wait == 0 || wait > 1U << 16; /* no tenure is so long */
}

/* How many deltas the budget has for a walk, lower indices first, after a full score for each.
 * From an invalid permutation they would say nothing. */
THRONG_FUNCTION int tabu_allowed_deltas(const throng_search *search, int walker)
{
    if (tabu_walker_of(search, walker)->height == INFINITY)
        return 0;
    const int64_t left = throng_evaluations_left(search) - throng_constant(search, TABU_SEARCHES) -
                         (int64_t)walker * tabu_width(search);
    return search->age == 0 || left < 0 ? 0
           : left < tabu_width(search)  ? (int)left
                                        : tabu_width(search);
}

THRONG_FUNCTION void tabu_score_chunk(const throng_search *search, int item)
{
    const int chunks = (tabu_width(search) - 1) / TABU_CHUNK + 1;
    const int walker = item / chunks;
    const int first = item % chunks * TABU_CHUNK;
    const int left = tabu_allowed_deltas(search, walker) - first;
    const int *p = tabu_row(search, walker, TABU_CURRENT);
    double *values = tabu_values(search, walker) + first;
    THRONG_TEAM_FOR (i, left < TABU_CHUNK ? left : TABU_CHUNK) {
        const tabu_swap swap = tabu_neighbour(search, search->generation, first + i);
        values[i] = tabu_walker_of(search, walker)->height +
                    throng_swap_cost(search, p, swap.low, swap.high);
    }
}

/* The best of the first `count` neighbours that is allowed, the first among equals; or -1. */
THRONG_FUNCTION int tabu_choose(const throng_search *search, int walker, int64_t generation,
                                int count)
{
    const int *p = tabu_row(search, walker, TABU_CURRENT);
    const double to_beat = tabu_walker_of(search, walker)->best_cost;
    double *values = tabu_values(search, walker);
    double highest = -INFINITY;
    THRONG_TEAM_MAX (highest, i, count) {
        const tabu_swap swap = tabu_neighbour(search, generation, i);
        if (!(values[i] < to_beat || tabu_may_return(search, walker, swap.low, p[swap.high]) ||
              tabu_may_return(search, walker, swap.high, p[swap.low])))
            values[i] = INFINITY;
        highest = -values[i] > highest ? -values[i] : highest;
    }
    int from_the_end = 0;
    THRONG_TEAM_MAX (from_the_end, i, count)
        from_the_end = values[i] == -highest && count - i > from_the_end ? count - i : from_the_end;
    return highest > -INFINITY ? count - from_the_end : -1;
}

/* On one thread. */
THRONG_FUNCTION void tabu_make_swap(const throng_search *search, int index, tabu_swap swap)
{
    int *p = tabu_row(search, index, TABU_CURRENT);
    const throng_words random = throng_random(search, search->generation, index, TABU_DRAW_MOVES);
    const uint32_t next = (uint32_t)search->generation + 2;
    *tabu_free_at(search, index, swap.low, p[swap.low]) =
        next + (uint32_t)tabu_tenure(search, random.word[0]);
    *tabu_free_at(search, index, swap.high, p[swap.high]) =
        next + (uint32_t)tabu_tenure(search, random.word[1]);
    tabu_exchange(p, swap.low, swap.high);
}

/* With `count` neighbours scored. A walk that sees only some at a time does not climb until it has
 * seen them all. */
THRONG_FUNCTION void tabu_move(const throng_search *search, int index, int count)
{
    const bool has_delta = throng_constant(search, TABU_HAS_DELTA);
    const int64_t scored_in = search->generation - !has_delta;
    const int chosen = tabu_choose(search, index, scored_in, count);
    tabu_walker *walker = tabu_walker_of(search, index);
    const double cost = chosen < 0 ? INFINITY : tabu_values(search, index)[chosen];
    const bool improves = cost < walker->best_cost;
    const bool waits =
        !improves && !(cost < walker->height) && walker->seen + count < tabu_pair_count(search);
    throng_meet();
    if (THRONG_TEAM_LEADER) {
        walker->seen = waits ? walker->seen + count : 0;
        if (!waits && chosen >= 0)
            tabu_make_swap(search, index, tabu_neighbour(search, scored_in, chosen));
        if (!waits) {
            walker->height = cost;
            walker->idle = improves ? 0 : walker->idle + 1;
            walker->over = chosen < 0 || tabu_is_impatient(search, walker);
        }
        if (improves && !has_delta) /* or else once the core has scored it */
            walker->best_cost = cost;
    }
    if (improves && !has_delta)
        tabu_copy(search, tabu_row(search, index, TABU_BEST),
                  tabu_row(search, index, TABU_CURRENT));
}

THRONG_FUNCTION void tabu_count_and_move(const throng_search *search, int index)
{
    const int count = throng_constant(search, TABU_HAS_DELTA) ? tabu_allowed_deltas(search, index)
                      : search->age > 1                       ? tabu_width(search)
                                                              : 0;
    if (THRONG_TEAM_LEADER)
        ((int32_t *)throng_state(search, TABU_SPENT))[index] = count;
    if (THRONG_TEAM_LEADER && index == 0) {
        const int neighbours = tabu_pair_count(search) > 0 ? search->population : 0;
        *(int32_t *)throng_state(search, TABU_CANDIDATES) =
            search->age == 0 ? throng_constant(search, TABU_SEARCHES) : neighbours;
    }
    if (count > 0)
        tabu_move(search, index, count);
    else if (THRONG_TEAM_LEADER && tabu_walker_of(search, index)->height == INFINITY)
        tabu_walker_of(search, index)->over = true;
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item)
{
    stage -= throng_constant(search, TABU_HAS_DELTA);
    if (stage < 0)
        tabu_score_chunk(search, item);
    else if (stage == TABU_MOVE)
        tabu_count_and_move(search, item);
    else
        tabu_renew(search, item);
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    if (throng_constant(search, TABU_HAS_DELTA)) {
        tabu_write_point(search, tabu_row(search, candidate, TABU_CURRENT), x);
        return;
    }
    const int *p = tabu_row(search, candidate / tabu_width(search), TABU_CURRENT);
    const tabu_swap swap =
        tabu_neighbour(search, search->generation, candidate % tabu_width(search));
    THRONG_EACH_COORDINATE (item, search)
        x[item] = (throng_real)p[item == swap.low    ? swap.high
                                 : item == swap.high ? swap.low
                                                     : item];
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    const bool is_migrant = throng_is_migrant(search, candidate);
    if (search->age == 0 || (is_migrant && throng_constant(search, TABU_HAS_DELTA))) {
        tabu_accept_start(search, candidate, x, cost);
    } else if (!throng_constant(search, TABU_HAS_DELTA)) {
        if (is_migrant)
            tabu_make_elite(search, 0, x, cost);
        else if (candidate % tabu_width(search) == 0)
            tabu_crown_heir(search, candidate / tabu_width(search));
        if (THRONG_TEAM_LEADER)
            ((double *)throng_state(search, TABU_VALUES))[candidate] = is_migrant ? INFINITY : cost;
        return;
    } else {
        tabu_crown_heir(search, candidate);
    }

    tabu_walker *walker = tabu_walker_of(search, candidate);
    throng_meet();
    const bool improves = cost < walker->best_cost;
    if (improves)
        tabu_copy(search, tabu_row(search, candidate, TABU_BEST),
                  tabu_row(search, candidate, TABU_CURRENT));
    if (THRONG_TEAM_LEADER) {
        walker->height = cost;
        if (improves)
            walker->best_cost = cost;
    }
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)candidate;
    return tabu_pool_is_spent(search, cost, 1);
}

#endif
