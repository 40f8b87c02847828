/* What stands between every method and every objective, on every back end: the bounds, the start
 * point, invalid values, the budget, the best point, the trace and the stop rules. */
#ifndef THRONG_DETAIL_EVALUATOR_H
#define THRONG_DETAIL_EVALUATOR_H

#include <throng/detail/tally.h>
#include <throng/method.h>

/* Asks the method for a candidate's point and makes it one that the objective may see. */
THRONG_FUNCTION void throng_draw_point(const throng_search *search, int candidate,
                                       throng_real *__restrict__ x)
{
    if (search->age > 0) {
        throng_propose(search, candidate, x);
    } else {
        throng_start(search, candidate, x);
        if (search->start_ && search->generation == 0 && candidate == 0) {
            THRONG_EACH_COORDINATE (d, search)
                x[d] = search->start_[d];
        }
    }
    THRONG_EACH_COORDINATE (d, search)
        x[d] = throng_clamp(x[d], throng_lower(search, d), throng_upper(search, d));
}

/* Gives the method a candidate's cost and adds it to the tally of the team, which keeps in
 * `champion` its best point if that beats the run's best. So the team that wins an improving
 * generation holds the run's best point, and goes on holding it until the next improvement. */
THRONG_FUNCTION void throng_take_value(const throng_search *search, int candidate,
                                       const throng_real *__restrict__ x, double value,
                                       throng_tally *tally, throng_real *__restrict__ champion)
{
    const bool valid = fabs(value) < INFINITY;
    const throng_tally own = {valid ? search->rules_->sign * value : INFINITY, candidate, !valid};
    throng_accept(search, candidate, x, own.cost);
    if (throng_merge_tally(tally, own) && own.cost < search->run_->best_cost) {
        THRONG_EACH_COORDINATE (d, search)
            champion[d] = x[d];
    }
}

/* Updates the run's record, on one thread, and returns whether the run has a new best. `count` is
 * the generation's allowance unless it was interrupted. `trace` may be NULL. */
THRONG_FUNCTION bool throng_close_generation(const throng_search *search, throng_tally tally,
                                             int count, throng_trace_slot *trace)
{
    const throng_rules *rules = search->rules_;
    throng_run *run = search->run_;
    const bool improved = tally.cost < run->best_cost;
    if (improved) {
        run->best_cost = tally.cost;
        run->best_evaluation =
            run->evaluations + (tally.candidate < count ? tally.candidate + 1 : count);
        if (trace) {
            const throng_trace_slot slot = {run->best_evaluation, tally.cost};
            trace[throng_trace_index(slot.evaluation)] = slot;
        }
    }
    run->evaluations += count;
    run->invalid += tally.invalid;
    run->restarts += search->age == 0 && search->generation > 0;
    run->age = throng_conclude(search, tally.candidate, tally.cost) ? 0 : search->age + 1;
    run->generation = search->generation + 1;

    const int64_t left = rules->budget - run->evaluations;
    if (run->best_cost <= rules->target_cost)
        run->stop = THRONG_RUN_HIT;
    else if (left == 0)
        run->stop = THRONG_RUN_SPENT;
    else if (run->evaluations - run->best_evaluation >= rules->stagnation)
        run->stop = THRONG_RUN_STALLED;
    run->allowance = left < search->population ? (int32_t)left : search->population;
    return improved;
}

#endif
