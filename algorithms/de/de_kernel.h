/* Differential evolution with one population of de.h. Any but the classic starts afresh when that
 * has ended. */
#ifndef DE_KERNEL_H
#define DE_KERNEL_H

#ifndef DE_H
#include "de.h"
#endif

#define THRONG_METHOD_HAS_WORK

enum { DE_VARIANT, DE_SCALE, DE_CROSSOVER };
enum { DE_POINTS, DE_MEMBERS, DE_COSTS, DE_RANKING, DE_HISTORY, DE_CENSUS, DE_RING };
enum { DE_RANK, DE_STEP, DE_COUNT, DE_STAGES };

typedef struct de_census {
    int32_t size, restarts;
} de_census;

/* `generation` is the one whose trials are in question. */
THRONG_FUNCTION de_view de_view_of(const throng_search *search, int64_t generation)
{
    const int variant = throng_choice(search, DE_VARIANT);
    const bool is_classic = variant == DE_CLASSIC;
    const int entries = de_entries(variant, search->population);
    de_member *members = (de_member *)throng_state(search, DE_MEMBERS);
    de_view view;
    view.array = DE_POINTS;
    view.first_row = 0;
    view.history = (de_history *)throng_state(search, DE_HISTORY);
    view.is_fresh = is_classic ? generation == 0 : view.history->age == 0;
    view.variant = variant;
    view.weighs_gains = true;
    view.size = is_classic ? search->population : view.history->size;
    view.members = members + (generation & 1) * entries;
    view.next_members = members + (~generation & 1) * entries;
    view.ranking = (const throng_ranked *)throng_state(search, DE_RANKING);
    view.costs = (double *)throng_state(search, DE_COSTS);
    view.ring = (de_ring *)throng_state(search, DE_RING);
    return view;
}

/* Under a time limit alone there is no budget to shrink over, so each population gets twice what
 * all before it have spent. */
THRONG_FUNCTION int64_t de_next_budget(const throng_search *search)
{
    const int64_t first = 500 * (int64_t)search->population;
    const int64_t left = throng_evaluations_left(search);
    return left < INT64_MAX / 2 ? left : first + 2 * throng_evaluations_made(search);
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item)
{
    (void)stage, (void)item;
    const de_view view = de_view_of(search, search->generation - 1);
    de_census *census = (de_census *)throng_state(search, DE_CENSUS);
    if (search->generation > 0)
        de_learn(search, &view);
    if (search->generation == 0 || throng_group_reads(&view.history->has_ended)) {
        throng_group_meet();
        de_begin(&view, search->population, DE_SMALLEST, de_next_budget(search));
        if (THRONG_GROUP_LEADER)
            census->restarts += search->generation > 0;
    }
    const int size = view.history->size;
    THRONG_GROUP_FOR (dropped, de_entries(view.variant, view.size - size))
        view.costs[de_entries(view.variant, size) + dropped] = INFINITY;
    if (THRONG_GROUP_LEADER)
        census->size = size;
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const de_view view = de_view_of(search, search->generation);
    if (view.is_fresh)
        de_scatter(search, candidate, x);
    else if (view.variant == DE_CLASSIC)
        de_propose_classic(search, &view, candidate, (throng_real)throng_number(search, DE_SCALE),
                           (throng_real)throng_number(search, DE_CROSSOVER), x);
    else
        de_propose(search, &view, candidate, candidate, x);
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    de_scatter(search, candidate, x);
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    const de_view view = de_view_of(search, search->generation);
    de_accept(search, &view, candidate, x, cost);
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false;
}

#endif
