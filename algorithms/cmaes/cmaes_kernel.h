/* CMA-ES with restarts: descents of cma.h one after another, by IPOP (Auger and Hansen, 2005) or
 * BIPOP (Hansen, 2009). */
#ifndef CMAES_KERNEL_H
#define CMAES_KERNEL_H

#ifndef CMA_H
#include "cma.h"
#endif

#define THRONG_METHOD_HAS_WORK

enum { CMAES_SIGMA, CMAES_RESTART, CMAES_COVARIANCE, CMAES_ACTIVE };
enum { CMAES_NO_RESTART, CMAES_IPOP, CMAES_BIPOP };
enum { CMAES_FIRST_OFFSPRING = CMA_CONSTANTS };
enum { CMAES_DESCENT, CMAES_SCHEDULE };
enum { CMAES_STEP, CMAES_COUNT, CMAES_DRAW, CMAES_MULTIPLY }; /* the last two with a library */

typedef struct cmaes_schedule {
    int32_t seats, restarts; /* the census */
    int large_offspring, next_offspring;
    int is_small, has_begun;
    int starts_seen, best_start;
    double best_start_cost;
    double sigma;
    int64_t began, longest; /* this descent, in evaluations */
    int64_t last_large, spent_large, spent_small;
} cmaes_schedule;

THRONG_FUNCTION cma_view cmaes_view(const throng_search *search)
{
    return cma_view_of(search, CMAES_DESCENT, 0);
}

/* For the leader. Large descents double their offspring. BIPOP spends as much again on small ones,
 * with a random number of offspring and a shorter first step. */
THRONG_FUNCTION void cmaes_plan_descent(const throng_search *search, cmaes_schedule *schedule)
{
    const int first = throng_constant(search, CMAES_FIRST_OFFSPRING);
    const int64_t spent = throng_evaluations_made(search) - schedule->began;
    if (schedule->is_small || schedule->restarts == 0)
        schedule->spent_small += spent;
    else
        schedule->spent_large += schedule->last_large = spent;
    schedule->restarts += schedule->has_begun;
    schedule->began += spent;
    schedule->is_small = throng_choice(search, CMAES_RESTART) == CMAES_BIPOP &&
                         schedule->spent_small < schedule->spent_large;
    schedule->sigma = throng_number(search, CMAES_SIGMA);
    schedule->longest = schedule->is_small ? schedule->last_large / 2 : INT64_MAX;
    if (schedule->is_small) {
        const throng_words random = throng_random(search, search->generation, 0, 1 << 30);
        const double share = throng_uniform(random.word[0]);
        schedule->next_offspring =
            (int)(first * pow((double)schedule->large_offspring / first, share * share));
        schedule->sigma *= pow(0.01, (double)throng_uniform(random.word[1]));
        return;
    }
    if (!schedule->has_begun)
        schedule->large_offspring = first;
    else if (schedule->large_offspring < throng_constant(search, CMA_CAPACITY))
        schedule->large_offspring *= 2;
    schedule->next_offspring = schedule->large_offspring;
}

THRONG_FUNCTION void cmaes_begin(const throng_search *search, const cma_view *view,
                                 cmaes_schedule *schedule)
{
    if (THRONG_GROUP_LEADER)
        cmaes_plan_descent(search, schedule);
    throng_group_meet();
    cma_set_offspring(view, schedule->next_offspring, throng_choice(search, CMAES_ACTIVE));
    cma_begin(search, view, 0,
              schedule->has_begun ? NULL : throng_start_point(search, schedule->best_start), 0.8,
              schedule->sigma);
}

/* For the leader. Several starts are no sample of a distribution, so they come before the first
 * descent, which then begins at the best of them. */
THRONG_FUNCTION void cmaes_sift_starts(const throng_search *search, const cma_view *view,
                                       cmaes_schedule *schedule)
{
    for (int seat = 0; seat < schedule->seats; seat++, schedule->starts_seen++)
        if (schedule->starts_seen == 0 || view->costs[seat] < schedule->best_start_cost) {
            schedule->best_start = schedule->starts_seen;
            schedule->best_start_cost = view->costs[seat];
        }
    const int left = throng_starts_left(search);
    schedule->seats = left < search->population ? left : search->population;
}

THRONG_FUNCTION void cmaes_step(const throng_search *search, const cma_view *view)
{
    cmaes_schedule *schedule = (cmaes_schedule *)throng_state(search, CMAES_SCHEDULE);
    const bool has_begun = schedule->has_begun;
    if (!has_begun && throng_start_count(search) > 1) {
        if (THRONG_GROUP_LEADER)
            cmaes_sift_starts(search, view, schedule);
        if (throng_starts_left(search) > 0)
            return;
    }
    cma_take_migrant(search, view);
    const bool samples = !has_begun || cma_learn(search, view, schedule->seats);
    const bool has_ended = has_begun && samples &&
                           (view->own->has_ended ||
                            throng_evaluations_made(search) - schedule->began > schedule->longest);
    const bool finishes = has_ended && throng_choice(search, CMAES_RESTART) == CMAES_NO_RESTART;
    throng_group_meet();
    if (!has_begun || (has_ended && !finishes))
        cmaes_begin(search, view, schedule);
    if (samples)
        cma_sample(search, view, 0);
    if (THRONG_GROUP_LEADER) {
        schedule->has_begun = true;
        schedule->seats = finishes ? 0 : cma_seats_wanted(view, search->population);
    }
}

THRONG_FUNCTION void cmaes_draw(const throng_search *search, const cma_view *view, int offspring)
{
    if (view->own->scored == 0 && offspring < view->own->offspring)
        cma_draw_offspring(search, view, 0, offspring);
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item)
{
    const cma_view view = cmaes_view(search);
    if (stage == CMAES_STEP)
        cmaes_step(search, &view);
    else
        cmaes_draw(search, &view, item);
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const cma_view view = cmaes_view(search);
    cma_propose(search, &view, 0, candidate, x);
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    throng_propose(search, candidate, x);
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    (void)x;
    const cma_view view = cmaes_view(search);
    cma_accept(&view, candidate, cost);
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false;
}

#endif
