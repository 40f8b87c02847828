/* A search along the axes from the best point. Each trial changes one variable: by that axis's own
 * step, or by a jump of any size. Where several gain, their changes are then tried together.
 *
 * Variables that interact little are thus searched each by itself, and globally, for a number of
 * evaluations that grows only as their count does.
 */
#ifndef AXES_H
#define AXES_H

#include <throng/kernel/group.h>

enum { AXES_TRIALS = 4 }; /* per axis and round: a step, and then jumps */

typedef struct axes_state {
    int next_trial; /* within the round */
    int trials;     /* of the run's generation; 0 if that tries the changes together */
    int idle_rounds, patience;
    int has_ended;
} axes_state;

typedef struct axes_view {
    axes_state *own;
    const int *free_axes;
    int free;
    throng_real *steps;    /* as shares of each range */
    throng_real *combined; /* the best point, with every gainful change */
} axes_view;

/* The trials of one of the run's generations. Only those that beat the best have a point. */
typedef struct axes_outcome {
    const throng_real *best;
    double best_cost;
    const throng_real *points;
    const double *costs;
} axes_outcome;

THRONG_FUNCTION int axes_trials_at_once(const axes_view *view, int seats)
{
    return seats < AXES_TRIALS * view->free ? seats : AXES_TRIALS * view->free;
}

THRONG_FUNCTION void axes_begin(const throng_search *search, const axes_view *view, int seats)
{
    const int first_patience = 5;
    THRONG_GROUP_MAP (d, search->dim)
        view->steps[d] = THRONG_REAL(1e-3);
    if (THRONG_GROUP_LEADER) {
        axes_state *own = view->own;
        own->next_trial = own->idle_rounds = own->has_ended = 0;
        own->trials = axes_trials_at_once(view, seats);
        own->patience = first_patience + own->patience / 2;
    }
    throng_group_meet();
}

THRONG_FUNCTION int axes_seats_wanted(const axes_view *view)
{
    return view->own->trials > 0 ? view->own->trials : 1;
}

THRONG_FUNCTION int axes_trial(const axes_view *view, int seat)
{
    return (view->own->next_trial + seat) % (AXES_TRIALS * view->free);
}

/* For a team. A jump's size is even on a log scale, so that it suits minima at any spacing. One
 * that would leave the box lands anywhere in it. */
THRONG_FUNCTION void axes_propose(const throng_search *search, const axes_view *view,
                                  const throng_real *best, int seat, int key,
                                  throng_real *__restrict__ x)
{
    const float jump_octaves = 6;
    const int trial = axes_trial(view, seat);
    const int axis = view->free_axes[trial / AXES_TRIALS];
    const throng_words random = throng_random(search, search->generation, key, 0);
    const throng_real lower = throng_lower(search, axis);
    const throng_real upper = throng_upper(search, axis);
    const bool jumps = trial % AXES_TRIALS > 0;
    const throng_real size = exp2f(-jump_octaves * (float)throng_uniform(random.word[0]));
    const throng_real share = !jumps ? view->steps[axis] : random.word[1] & 1 ? size : -size;
    const throng_real moved = best[axis] + share * (upper - lower);
    const throng_real tried = jumps && (moved < lower || moved > upper)
                                  ? throng_anywhere(search, axis, random.word[2])
                                  : moved;
    const bool combines = view->own->trials == 0;
    THRONG_EACH_COORDINATE (d, search)
        x[d] = combines ? view->combined[d] : d == axis ? tried : best[d];
}

/* For the leader. Returns whether the axis gained, as one of its `count` trials from `seat` on. */
THRONG_FUNCTION bool axes_learn_axis(const throng_search *search, const axes_view *view,
                                     const axes_outcome *outcome, int seat, int count)
{
    const double earned_patience = 15;
    const double most_patience = 200;
    const double *costs = outcome->costs;
    axes_state *own = view->own;
    const int trial = axes_trial(view, seat);
    const int axis = view->free_axes[trial / AXES_TRIALS];
    int winner = seat;
    for (int other = seat + 1; other < seat + count; other++)
        winner = costs[other] < costs[winner] ? other : winner;
    const bool has_gained = costs[winner] < outcome->best_cost;
    const throng_real found = outcome->points[(size_t)winner * (size_t)search->dim + axis];
    if (has_gained && axes_trial(view, winner) % AXES_TRIALS > 0) {
        view->steps[axis] = (found - outcome->best[axis]) /
                            (throng_upper(search, axis) - throng_lower(search, axis)) / 16;
        own->patience = (int)fmin(own->patience + earned_patience, most_patience);
        own->idle_rounds = 0;
    } else if (trial % AXES_TRIALS == 0) {
        view->steps[axis] *= THRONG_REAL(!has_gained                     ? -0.5
                                         : fabs(view->steps[axis]) < 0.1 ? 2
                                                                         : 1);
    }
    if (has_gained)
        view->combined[axis] = found;
    return has_gained;
}

/* The search ends after some rounds in which no jump
 * has gained: a few at first, and more once jumps have proved their worth. */
THRONG_FUNCTION void axes_learn(const throng_search *search, const axes_view *view,
                                const axes_outcome *outcome, int seats)
{
    axes_state *own = view->own;
    THRONG_GROUP_MAP (d, search->dim)
        view->combined[d] = outcome->best[d];
    throng_group_meet();
    if (THRONG_GROUP_LEADER) {
        const int round = AXES_TRIALS * view->free;
        int gains = 0;
        for (int seat = 0, count = 0; seat < own->trials; seat += count) {
            count = AXES_TRIALS - axes_trial(view, seat) % AXES_TRIALS;
            count = seat + count < own->trials ? count : own->trials - seat;
            gains += axes_learn_axis(search, view, outcome, seat, count);
        }
        own->idle_rounds += (own->next_trial + own->trials) / round;
        own->next_trial = (own->next_trial + own->trials) % round;
        own->trials = gains > 1 ? 0 : axes_trials_at_once(view, seats);
        own->has_ended = gains <= 1 && own->idle_rounds >= own->patience;
    }
    throng_group_meet();
}

#endif
