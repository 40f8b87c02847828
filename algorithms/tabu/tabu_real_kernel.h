/* Tabu search for real variables. A generation is one move of every search, and its candidates are
 * their neighbours: points that differ from the current one in one coordinate.
 *
 * A search moves to its best neighbour, better or not, unless that lies in a region which it has
 * lately left. Each axis has a step, which shrinks as moves along it fail; some neighbours ignore
 * it and go anywhere. A search that runs out of patience begins again from its best point, crossed
 * with another search's and perturbed.
 */
#ifndef TABU_REAL_KERNEL_H
#define TABU_REAL_KERNEL_H

#include <throng/method.h>

#ifndef TABU_OPTIONS_H
#include "tabu_options.h"
#endif

#define THRONG_METHOD_HAS_WORK

enum { TABU_WIDTH }; /* a constant: neighbours per move */
/* TABU_AXES is how many variables are not fixed, and then which. */
enum { TABU_AXES, TABU_SEARCHERS, TABU_POINTS, TABU_TRIALS, TABU_TRIAL_POINTS };
enum { TABU_CURRENT, TABU_BEST, TABU_STEPS, TABU_ROWS };

enum { TABU_REGIONS_PER_TENURE = 4, TABU_MOST_REGIONS = 15, TABU_FAR_ONE_IN = 4 };

/* A stretch of one axis, around where a move along it began. */
typedef struct tabu_region {
    throng_real centre, radius;
    int axis;
} tabu_region;

typedef struct tabu_searcher {
    double cost, best_cost; /* of the current point, and of this walk's best */
    int64_t moves;
    int idle;
    bool renewing; /* its neighbours are the next walk's possible beginnings */
    tabu_region regions[TABU_MOST_REGIONS];
} tabu_searcher;

typedef struct tabu_trial {
    double cost;
    int axis;
    bool far;
} tabu_trial;

THRONG_FUNCTION int tabu_width(const throng_search *search)
{
    return throng_constant(search, TABU_WIDTH);
}

THRONG_FUNCTION const int *tabu_axes(const throng_search *search)
{
    return (const int *)throng_state(search, TABU_AXES);
}

THRONG_FUNCTION tabu_searcher *tabu_searcher_of(const throng_search *search, int index)
{
    return (tabu_searcher *)throng_state(search, TABU_SEARCHERS) + index;
}

THRONG_FUNCTION throng_real *tabu_row(const throng_search *search, int index, int which)
{
    return throng_row(search, TABU_POINTS, TABU_ROWS * index + which);
}

THRONG_FUNCTION tabu_trial *tabu_trial_of(const throng_search *search, int candidate)
{
    return (tabu_trial *)throng_state(search, TABU_TRIALS) + candidate;
}

THRONG_FUNCTION int tabu_region_count(const throng_search *search)
{
    const int count = (int)(TABU_REGIONS_PER_TENURE * throng_number(search, TABU_TENURE));
    return count < TABU_MOST_REGIONS ? count : TABU_MOST_REGIONS;
}

/* ---- The move, before each generation ---- */

THRONG_FUNCTION bool tabu_is_forbidden(const throng_search *search, const tabu_searcher *searcher,
                                       int candidate)
{
    const int axis = tabu_trial_of(search, candidate)->axis;
    const throng_real value = throng_row(search, TABU_TRIAL_POINTS, candidate)[axis];
    bool forbidden = false;
    for (int i = 0; i < tabu_region_count(search) && i < searcher->moves; i++) {
        const tabu_region *region = &searcher->regions[i];
        forbidden |= region->axis == axis && fabs(value - region->centre) < region->radius;
    }
    return forbidden;
}

/* The best allowed neighbour, or -1. One that beats the walk's best is always allowed. */
THRONG_FUNCTION int tabu_choose(const throng_search *search, int index, bool begins)
{
    const tabu_searcher *searcher = tabu_searcher_of(search, index);
    int chosen = -1;
    for (int candidate = index * tabu_width(search); candidate < (index + 1) * tabu_width(search);
         candidate++) {
        const double cost = tabu_trial_of(search, candidate)->cost;
        if (chosen >= 0 && !(cost < tabu_trial_of(search, chosen)->cost))
            continue;
        if (begins || cost < searcher->best_cost || !tabu_is_forbidden(search, searcher, candidate))
            chosen = candidate;
    }
    return chosen;
}

/* On one thread. A step holds steady where one near trial in four gains. */
THRONG_FUNCTION void tabu_adapt_steps(const throng_search *search, int index)
{
    throng_real *steps = tabu_row(search, index, TABU_STEPS);
    for (int i = 0; i < tabu_width(search); i++) {
        const tabu_trial *trial = tabu_trial_of(search, index * tabu_width(search) + i);
        const throng_real factor =
            trial->cost < tabu_searcher_of(search, index)->cost ? 2 : THRONG_REAL(0.8);
        const throng_real range =
            throng_upper(search, trial->axis) - throng_lower(search, trial->axis);
        if (!trial->far)
            steps[trial->axis] =
                throng_clamp(steps[trial->axis] * factor, range * THRONG_REAL(0x1p-60), range);
    }
}

/* On one thread, while the current point is still the one that the move leaves. */
THRONG_FUNCTION void tabu_record_move(const throng_search *search, int index, int chosen)
{
    tabu_searcher *searcher = tabu_searcher_of(search, index);
    tabu_adapt_steps(search, index);
    if (chosen < 0 || tabu_region_count(search) == 0)
        return;
    tabu_region *region = &searcher->regions[searcher->moves++ % tabu_region_count(search)];
    region->axis = tabu_trial_of(search, chosen)->axis;
    region->centre = tabu_row(search, index, TABU_CURRENT)[region->axis];
    region->radius =
        fabs(throng_row(search, TABU_TRIAL_POINTS, chosen)[region->axis] - region->centre) / 2;
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int index)
{
    (void)stage;
    if (search->age == 0)
        return;
    tabu_searcher *searcher = tabu_searcher_of(search, index);
    const bool begins = search->age == 1 || searcher->renewing;
    const int chosen = tabu_choose(search, index, begins);
    const double cost = chosen < 0 ? searcher->cost : tabu_trial_of(search, chosen)->cost;
    const bool improves = begins || cost < searcher->best_cost;
    throng_meet();
    if (THRONG_TEAM_LEADER) {
        if (begins)
            searcher->moves = 0;
        else
            tabu_record_move(search, index, chosen);
        searcher->cost = cost;
        searcher->best_cost = improves ? cost : searcher->best_cost;
        searcher->idle = improves ? 0 : searcher->idle + 1;
        searcher->renewing =
            searcher->idle >= throng_number(search, TABU_PATIENCE) * tabu_axes(search)[0];
    }
    throng_meet();
    if (chosen < 0)
        return;
    const throng_real *point = throng_row(search, TABU_TRIAL_POINTS, chosen);
    throng_real *current = tabu_row(search, index, TABU_CURRENT);
    throng_real *best = tabu_row(search, index, TABU_BEST);
    throng_real *steps = tabu_row(search, index, TABU_STEPS);
    THRONG_EACH_COORDINATE (d, search) {
        const throng_real held = best[d];
        const throng_real step = steps[d];
        current[d] = point[d];
        best[d] = improves ? point[d] : held;
        steps[d] = begins ? (throng_upper(search, d) - throng_lower(search, d)) / 4 : step;
    }
}

/* ---- The neighbours ---- */

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate)
        x[d] = throng_anywhere(search, d, throng_noise_word(&noise, d, 0));
}

/* Each coordinate is its own best's, a mate's, or anywhere. */
THRONG_FUNCTION void tabu_propose_beginning(const throng_search *search, int candidate,
                                            throng_words random, throng_real *__restrict__ x)
{
    const int index = candidate / tabu_width(search);
    const bool crosses = random.word[0] * 0x1p-32 < throng_number(search, TABU_CROSSOVER);
    const int mate =
        crosses ? throng_below(random.word[1], search->population / tabu_width(search)) : index;
    const throng_real *own = tabu_row(search, index, TABU_BEST);
    const throng_real *other = tabu_row(search, mate, TABU_BEST);
    const throng_real share = (throng_real)throng_number(search, TABU_PERTURBATION);
    const int surely_moved =
        tabu_axes(search)[1 + throng_below(random.word[2], tabu_axes(search)[0])];
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate) {
        const uint32_t word = throng_noise_word(&noise, d, 0);
        const throng_real own_value = own[d];
        const throng_real other_value = other[d];
        const throng_real anywhere = throng_anywhere(search, d, throng_noise_word(&noise, d, 1));
        x[d] = ((throng_uniform(word) < share) | (d == surely_moved)) ? anywhere
               : word & 1                                             ? own_value
                                                                      : other_value;
    }
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const int index = candidate / tabu_width(search);
    const throng_words random = throng_random(search, search->generation, candidate, 0);
    if (tabu_searcher_of(search, index)->renewing) {
        tabu_propose_beginning(search, candidate, random, x);
        return;
    }
    const throng_real *current = tabu_row(search, index, TABU_CURRENT);
    const int axis = tabu_axes(search)[1 + throng_below(random.word[0], tabu_axes(search)[0])];
    const bool far = throng_below(random.word[1], TABU_FAR_ONE_IN) == 0;
    /* Never a small share of the step, or the best of the worse moves would hardly be one. */
    const throng_real length =
        (1 + throng_uniform(random.word[2])) / 2 * tabu_row(search, index, TABU_STEPS)[axis];
    const throng_real value = far ? throng_anywhere(search, axis, random.word[2])
                                  : current[axis] + (random.word[3] & 1 ? length : -length);
    THRONG_EACH_COORDINATE (d, search) {
        const throng_real held = current[d];
        x[d] = d == axis ? value : held;
    }
    if (THRONG_TEAM_LEADER) {
        tabu_trial_of(search, candidate)->axis = axis;
        tabu_trial_of(search, candidate)->far = far;
    }
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    throng_real *point = throng_row(search, TABU_TRIAL_POINTS, candidate);
    THRONG_EACH_COORDINATE (d, search)
        point[d] = x[d];
    if (THRONG_TEAM_LEADER)
        tabu_trial_of(search, candidate)->cost = cost;
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false; /* each search restarts by itself */
}

#endif
