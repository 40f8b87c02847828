/* The local step: a pattern search along the axes, as a machine that makes one trial at a time, so
 * that a kernel can loop over it and a batch can be handed out between its moves.
 *
 * An axis is tried one way and then the other. A gain is kept and doubles the axis's step; two
 * failures halve it. One thread runs the machine, and changes the point in place.
 */
#ifndef THRONG_DETAIL_PATTERN_SEARCH_H
#define THRONG_DETAIL_PATTERN_SEARCH_H

#include <throng/detail/sizes.h>
#include <throng/method.h>

typedef struct throng_poll {
    double cost;            /* of the best point so far */
    throng_real held, step; /* that point's coordinate on the axis, and the move from it */
    int32_t axis;
    int32_t ways_tried;
    int32_t best_round;
    int32_t invalid;
} throng_poll;
_Static_assert(sizeof(throng_poll) <= THRONG_POLL_BYTES, "the host allocates no more");

THRONG_FUNCTION throng_poll *throng_stored_poll(const throng_search *search, int candidate)
{
    return (throng_poll *)throng_state(search, THRONG_LOCAL_POLLS) + candidate;
}

THRONG_FUNCTION throng_real *throng_step(const throng_search *search, int candidate, int axis)
{
    return (throng_real *)throng_state(search, THRONG_LOCAL_STEPS) +
           (size_t)candidate * (size_t)search->dim + axis;
}

/* For a team. How far a coordinate has come since the candidate's last search is the method's own
 * scale there, whatever the method. A coordinate that has not moved carries on with its step. */
THRONG_FUNCTION void throng_set_steps(const throng_search *search, int candidate,
                                      const throng_real *__restrict__ x)
{
    const throng_real *last = throng_row(search, THRONG_LOCAL_POINTS, candidate);
    throng_real *steps = throng_row(search, THRONG_LOCAL_STEPS, candidate);
    THRONG_EACH_COORDINATE (d, search) {
        const throng_real widest = (throng_upper(search, d) - throng_lower(search, d)) / 4;
        const throng_real moved = x[d] - last[d];
        const throng_real kept = steps[d];
        steps[d] = search->age == 0 ? widest : moved != 0 ? moved : kept;
    }
}

/* The next axis whose variable is not fixed, if there is one. */
THRONG_FUNCTION int throng_next_axis(const throng_search *search, int axis)
{
    for (int left = search->dim; left > 0; left--) {
        axis = axis + 1 < search->dim ? axis + 1 : 0;
        if (throng_lower(search, axis) < throng_upper(search, axis))
            break;
    }
    return axis;
}

/* Turns x, the best point so far, into the next trial. */
THRONG_FUNCTION void throng_make_trial(const throng_search *search, int candidate,
                                       throng_poll *poll, throng_real *x)
{
    if (poll->ways_tried == 0)
        poll->axis = throng_next_axis(search, poll->axis);
    const throng_real lower = throng_lower(search, poll->axis);
    const throng_real upper = throng_upper(search, poll->axis);
    if (poll->ways_tried++ == 0) {
        poll->held = x[poll->axis];
        poll->step =
            throng_clamp(*throng_step(search, candidate, poll->axis), lower - upper, upper - lower);
        if (poll->held + poll->step == poll->held) /* spent: look afar, not at the same point */
            poll->step = (upper - lower) / 4;
        if (poll->held == (poll->step > 0 ? upper : lower))
            poll->ways_tried = 2;
    }
    if (poll->ways_tried == 2)
        poll->step = -poll->step;
    x[poll->axis] = throng_clamp(poll->held + poll->step, lower, upper);
}

/* Learns the cost of x, which in round 0 is the method's point, and leaves the best one in x. */
THRONG_FUNCTION void throng_learn_trial(const throng_search *search, int candidate, int round,
                                        throng_poll *poll, throng_real *x, double cost)
{
    if (round == 0) { /* any axis may come first, since the rounds need not reach them all */
        const uint32_t word = throng_random(search, search->generation, candidate, -1).word[0];
        const throng_poll first = {cost, 0, 0, throng_below(word, search->dim), 0, 0, 0};
        *poll = first;
    }
    poll->invalid += !(cost < INFINITY);
    if (round == 0)
        return;

    const bool gained = cost < poll->cost;
    if (gained) {
        poll->cost = cost;
        poll->best_round = round;
    } else {
        x[poll->axis] = poll->held;
    }
    if (gained || poll->ways_tried == 2) {
        *throng_step(search, candidate, poll->axis) = poll->step * (gained ? 2 : THRONG_REAL(0.5));
        poll->ways_tried = 0;
    }
}

#endif
