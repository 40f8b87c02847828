/* The local step, whichever it is: a pattern search on one thread, or L-BFGS on a whole team. Both
 * turn a candidate's best point into a trial, and back again once they have learnt its cost. */
#ifndef THRONG_DETAIL_LOCAL_STEP_H
#define THRONG_DETAIL_LOCAL_STEP_H

#include <throng/detail/pattern_search.h>
#include <throng/kernel/lbfgs.h>

/* A candidate's descent, its memory, and last its best point. */
typedef struct throng_descent_room {
    throng_descent *descent;
    double *memory, *best;
} throng_descent_room;

THRONG_FUNCTION throng_descent_room throng_room_of(const throng_search *search, int candidate)
{
    char *bytes = (char *)throng_state(search, THRONG_LOCAL_STEPS) +
                  (size_t)candidate * THRONG_LBFGS_STEP_BYTES(search->dim);
    double *memory = (double *)(bytes + THRONG_DESCENT_BYTES);
    const throng_descent_room room = {(throng_descent *)bytes, memory,
                                      memory + THRONG_LBFGS_NUMBERS(search->dim)};
    return room;
}

/* A descent that has ended leaves its other trials to a new one, from a little way off. */
THRONG_FUNCTION void throng_make_descent_trial(throng_box box, throng_descent_room room,
                                               uint64_t key, throng_real *x)
{
    if (room.descent->promise > 0) {
        throng_next_trial(box, room.descent, room.memory, x);
        return;
    }
    THRONG_TEAM_FOR (d, box.dim) {
        const double jump =
            0.1 * (throng_philox(key, (uint32_t)d, 0, 0, 0).word[0] * 0x1p-32 - 0.5);
        x[d] = (throng_real)throng_into_box(box, d, x[d] + jump * throng_width(box, d));
    }
}

THRONG_FUNCTION void throng_learn_descent_trial(throng_box box, throng_descent_room room, int round,
                                                bool is_best, throng_real *x, double cost,
                                                const double *gradient, double sign)
{
    throng_descent descent = *room.descent;
    throng_descend(box, &descent, room.memory, x, cost, gradient, sign, 0.25,
                   round == 0 || descent.promise == 0);
    THRONG_TEAM_FOR (d, box.dim) {
        room.best[d] = is_best ? x[d] : room.best[d];
        x[d] = (throng_real)room.best[d];
    }
    if (THRONG_TEAM_LEADER)
        *room.descent = descent;
    throng_meet();
}

/* The CPU back end has one copy of those two for all methods, which would each take seconds longer
 * to compile with their own. */
#ifdef __CUDACC_RTC__
#define THRONG_DESCENT_STEP(search, name) name
#else
typedef struct throng_descent_steps {
    __typeof__(throng_make_descent_trial) *throng_make_descent_trial;
    __typeof__(throng_learn_descent_trial) *throng_learn_descent_trial;
} throng_descent_steps;
#define THRONG_DESCENT_STEP(search, name) (search)->descent_steps_->name
#endif

/* Under L-BFGS every member of the team calls these two with its own copy of the poll. */
THRONG_FUNCTION void throng_make_local_trial(const throng_search *search, int candidate,
                                             throng_poll *poll, throng_real *x)
{
    if (!throng_descends(search)) {
        throng_make_trial(search, candidate, poll, x);
        return;
    }
    const throng_words words = throng_random(search, search->generation, candidate, -1);
    const uint64_t key = ((uint64_t)words.word[0] << 32 | words.word[1]) + (uint32_t)poll->axis;
    THRONG_DESCENT_STEP(search, throng_make_descent_trial)
    (throng_box_of(search), throng_room_of(search, candidate), key, x);
}

THRONG_FUNCTION void throng_learn_local_trial(const throng_search *search, int candidate, int round,
                                              throng_poll *poll, throng_real *x, double cost)
{
    if (!throng_descends(search)) {
        throng_learn_trial(search, candidate, round, poll, x, cost);
        return;
    }
    const bool is_best = round == 0 || cost < poll->cost;
    poll->axis = round; /* here that only tells the trials apart */
    poll->invalid = (round > 0 ? poll->invalid : 0) + !(cost < INFINITY);
    poll->best_round = is_best ? round : poll->best_round;
    poll->cost = is_best ? cost : poll->cost;
    THRONG_DESCENT_STEP(search, throng_learn_descent_trial)
    (throng_box_of(search), throng_room_of(search, candidate), round, is_best, x, cost,
     throng_gradient_of(search, candidate), search->rules_->sign);
}

#endif
