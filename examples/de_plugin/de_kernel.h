/* Differential evolution (Storn and Price, 1997). Each member is challenged by a mix of itself and
 * a + weight * (b - c), made of three members drawn at random, and the better of the two stays.
 *
 * The state holds two populations. A generation reads one and writes the other, because a member
 * may be accepted while another is still being proposed.
 */
#ifndef DE_KERNEL_H
#define DE_KERNEL_H

#include <throng/method.h>

enum { DE_WEIGHT, DE_CROSSOVER };
enum { DE_MEMBERS, DE_COSTS };

/* Where the state arrays hold a member as `generation` finds it. */
THRONG_FUNCTION int de_slot(const throng_search *search, int64_t generation, int member)
{
    return (int)(generation & 1) * search->population + member;
}

THRONG_FUNCTION const throng_real *de_member(const throng_search *search, int member)
{
    return throng_row(search, DE_MEMBERS, de_slot(search, search->generation, member));
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate)
        x[d] = throng_anywhere(search, d, throng_noise_word(&noise, d, 0));
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const throng_real weight = (throng_real)throng_number(search, DE_WEIGHT);
    const throng_real crossover = (throng_real)throng_number(search, DE_CROSSOVER);
    const throng_words random = throng_random(search, search->generation, candidate, 0);
    const throng_real *self = de_member(search, candidate);
    const throng_real *a = de_member(search, throng_below(random.word[0], search->population));
    const throng_real *b = de_member(search, throng_below(random.word[1], search->population));
    const throng_real *c = de_member(search, throng_below(random.word[2], search->population));
    const int always_crossed = throng_below(random.word[3], search->dim);

    /* The core holds the point to the bounds. */
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate) {
        const bool crossed =
            d == always_crossed || throng_uniform(throng_noise_word(&noise, d, 0)) < crossover;
        x[d] = crossed ? throng_fma(weight, b[d] - c[d], a[d]) : self[d];
    }
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    double *costs = (double *)throng_state(search, DE_COSTS);
    const double held_cost = costs[de_slot(search, search->generation, candidate)];
    const bool replaced = search->age == 0 || cost <= held_cost;

    const int next = de_slot(search, search->generation + 1, candidate);
    const throng_real *held = de_member(search, candidate);
    throng_real *survivor = throng_row(search, DE_MEMBERS, next);
    THRONG_EACH_COORDINATE (d, search) survivor[d] = replaced ? x[d] : held[d];
    if (THRONG_TEAM_LEADER)
        costs[next] = replaced ? cost : held_cost;
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false; /* never restart */
}

#endif
