/* A search along the axes from the best point. Each trial changes one variable: by that axis's own
 * step, or by a jump of any size. Where several gain, their changes are then tried together.
 *
 * Variables that interact little are thus searched each by itself, and globally, for a number of
 * evaluations that grows only as their count does.
 */
#ifndef AXES_H
#define AXES_H

#include <throng/detail/group.h>

enum { AXES_TRIALS = 4 }; /* per axis and round: a step, and then jumps */

typedef struct axes_state {
    int next_trial; /* within the round */
    int trials;     /* of the run's generation; 0 if that tries the changes together */
    int idle_rounds, patience;
    int has_ended;
    double base_cost;
} axes_state;

typedef struct axes_view {
    axes_state *own;
    const int *free_axes;
    int free;
    throng_real *steps;    /* as shares of each range */
    throng_real *combined; /* the best point, with every gainful change */
} axes_view;

THRONG_FUNCTION void axes_begin(const throng_search *search, const axes_view *view, int seats,
                                double best_cost)
{
    THRONG_GROUP_MAP (d, search->dim)
        view->steps[d] = THRONG_REAL(1e-3);
    if (THRONG_GROUP_LEADER) {
        const axes_state first = {
            0,     seats < AXES_TRIALS * view->free ? seats : AXES_TRIALS * view->free,
            0,     T_AXES0 + view->own->patience / 2,
            false, best_cost};
        *view->own = first;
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
    const int trial = axes_trial(view, seat);
    const int axis = view->free_axes[trial / AXES_TRIALS];
    const throng_words random = throng_random(search, search->generation, key, 0);
    const throng_real lower = throng_lower(search, axis);
    const throng_real upper = throng_upper(search, axis);
    const bool jumps = trial % AXES_TRIALS > 0;
    const throng_real size = exp2f(-T_JUMP * (float)throng_uniform(random.word[0]));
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
                                     const throng_real *points, const double *costs, int seat,
                                     int count)
{
    axes_state *own = view->own;
    const int trial = axes_trial(view, seat);
    const int axis = view->free_axes[trial / AXES_TRIALS];
    int winner = seat;
    for (int other = seat + 1; other < seat + count; other++)
        winner = costs[other] < costs[winner] ? other : winner;
    const bool has_gained = costs[winner] < own->base_cost;
    const throng_real change =
        points[(size_t)winner * (size_t)search->dim + axis] - view->combined[axis];
    if (has_gained && axes_trial(view, winner) % AXES_TRIALS > 0) {
        view->steps[axis] =
            change / (throng_upper(search, axis) - throng_lower(search, axis)) / T_AFTER;
        own->patience = own->patience + T_AXES1 < T_AXES2 ? own->patience + T_AXES1 : T_AXES2;
        own->idle_rounds = 0;
    } else if (trial % AXES_TRIALS == 0) {
        view->steps[axis] *= THRONG_REAL(!has_gained                     ? -0.5
                                         : fabs(view->steps[axis]) < 0.1 ? 2
                                                                         : 1);
    }
    if (has_gained)
        view->combined[axis] = points[(size_t)winner * (size_t)search->dim + axis];
    return has_gained;
}

/* Comes before `best` learns of these points. The search ends after some rounds in which no jump
 * has gained: a few at first, and more once jumps have proved their worth. */
THRONG_FUNCTION void axes_learn(const throng_search *search, const axes_view *view,
                                const throng_real *best, const throng_real *points,
                                const double *costs, int seats)
{
    axes_state *own = view->own;
    THRONG_GROUP_MAP (d, search->dim)
        view->combined[d] = best[d];
    throng_group_meet();
    if (THRONG_GROUP_LEADER) {
        const int round = AXES_TRIALS * view->free;
        int gains = 0;
        for (int seat = 0, count = 0; seat < own->trials; seat += count) {
            count = AXES_TRIALS - axes_trial(view, seat) % AXES_TRIALS;
            count = seat + count < own->trials ? count : own->trials - seat;
            gains += axes_learn_axis(search, view, points, costs, seat, count);
        }
        for (int seat = 0; seat < axes_seats_wanted(view); seat++)
            own->base_cost = costs[seat] < own->base_cost ? costs[seat] : own->base_cost;
        own->idle_rounds += (own->next_trial + own->trials) / round;
        own->next_trial = (own->next_trial + own->trials) % round;
        own->trials = gains > 1 ? 0 : seats < round ? seats : round;
        own->has_ended = gains <= 1 && own->idle_rounds >= own->patience;
    }
    throng_group_meet();
}

#endif
