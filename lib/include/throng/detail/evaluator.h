/* What stands between every method and every objective, on every back end: the bounds, the
 * starts, invalid values, the local step, the budget, the best point, the trace and the stop rules.
 *
 * A generation is one round of evaluations or, with a local step, several. Its evaluations are
 * numbered round by round, and those past the budget are left out. A back end either runs it whole,
 * in any order, or hands it out a round at a time; the search is the same.
 */
#ifndef THRONG_DETAIL_EVALUATOR_H
#define THRONG_DETAIL_EVALUATOR_H

#include <throng/detail/bookkeeping.h>
#include <throng/detail/local_step.h>
#include <throng/detail/milestones.h>
#include <throng/kernel/starts.h>
#include <throng/method.h>

THRONG_FUNCTION void throng_copy_row(const throng_search *search, throng_real *__restrict__ to,
                                     const throng_real *__restrict__ from)
{
    THRONG_EACH_COORDINATE (d, search)
        to[d] = from[d];
}

THRONG_FUNCTION double throng_cost(const throng_search *search, double value)
{
    return fabs(value) < INFINITY ? search->rules_->sign * value : INFINITY;
}

/* Asks the method for a candidate's point and makes it one that the objective may see. */
THRONG_FUNCTION void throng_draw_point(const throng_search *search, int candidate,
                                       throng_real *__restrict__ x)
{
    if (search->age > 0)
        throng_propose(search, candidate, x);
    else
        throng_start(search, candidate, x);
    if (candidate < throng_starts_left(search))
        throng_copy_row(search, x,
                        throng_start_point(search, throng_starts_taken(search) + candidate));
    if (throng_is_migrant(search, candidate))
        throng_copy_row(search, x, throng_migrant_point(search));
    THRONG_EACH_COORDINATE (d, search)
        x[d] = throng_clamp(x[d], throng_lower(search, d), throng_upper(search, d));
    if (throng_has_local_step(search) && !throng_descends(search))
        throng_set_steps(search, candidate, x);
}

/* Adds to the batch best of the team, which keeps in `incumbent` its best point if that beats the
 * run's best. So the team that wins an improving round holds the run's best point, and goes on
 * holding it until the next improvement. */
THRONG_FUNCTION void throng_enter(const throng_search *search, const throng_real *__restrict__ x,
                                  throng_batch_best own, throng_batch_best *batch_best,
                                  throng_real *__restrict__ incumbent)
{
    if (THRONG_TEAM_LEADER)
        throng_note_milestones(search, own.place, own.cost);
    if (throng_merge_batch_best(batch_best, own) && own.cost < search->run_->best_cost)
        throng_copy_row(search, incumbent, x);
}

/* ---- A whole generation ---- */

/* What a candidate's evaluations come to: the only one, or those of its local search. */
THRONG_FUNCTION throng_batch_best throng_best_of_value(const throng_search *search, int candidate,
                                                       double value)
{
    const throng_batch_best own = {throng_cost(search, value), candidate,
                                   !(fabs(value) < INFINITY)};
    return own;
}

/* For the thread, or the team, that runs a candidate's local search. */
THRONG_FUNCTION void throng_take_trial(const throng_search *search, int candidate, int round,
                                       throng_poll *poll, throng_real *x, double value)
{
    const double cost = throng_cost(search, value);
    if (!throng_descends(search) || THRONG_TEAM_LEADER)
        throng_note_milestones(search, round * search->run_->batch_size + candidate, cost);
    throng_learn_local_trial(search, candidate, round, poll, x, cost);
}

THRONG_FUNCTION throng_batch_best throng_best_of_poll(const throng_search *search, int candidate,
                                                      const throng_poll *poll)
{
    const int place = poll->best_round * search->run_->batch_size + candidate;
    const throng_batch_best own = {poll->cost, place, poll->invalid};
    return own;
}

/* Gives the method a candidate's best point and its cost. */
THRONG_FUNCTION void throng_take_point(const throng_search *search, int candidate,
                                       const throng_real *__restrict__ x, throng_batch_best own,
                                       throng_batch_best *batch_best,
                                       throng_real *__restrict__ incumbent)
{
    throng_accept(search, candidate, x, own.cost);
    if (throng_has_local_step(search))
        throng_copy_row(search, throng_row(search, THRONG_LOCAL_POINTS, candidate), x);
    throng_enter(search, x, own, batch_best, incumbent);
}

/* ---- A round at a time ---- */

THRONG_FUNCTION void throng_draw_round(const throng_search *search, int candidate,
                                       throng_real *__restrict__ x)
{
    if (!throng_has_local_step(search) || search->run_->round == 0) {
        throng_draw_point(search, candidate, x);
        return;
    }
    throng_copy_row(search, x, throng_row(search, THRONG_LOCAL_POINTS, candidate));
    throng_meet();
    if (throng_descends(search) || THRONG_TEAM_LEADER) /* only a pattern search changes the poll */
        throng_make_local_trial(search, candidate, throng_stored_poll(search, candidate), x);
    throng_meet();
}

THRONG_FUNCTION void throng_take_round(const throng_search *search, int candidate,
                                       throng_real *__restrict__ x, double value,
                                       throng_batch_best *batch_best,
                                       throng_real *__restrict__ incumbent)
{
    const throng_batch_best own = throng_best_of_value(search, candidate, value);
    if (!throng_has_local_step(search)) {
        throng_take_point(search, candidate, x, own, batch_best, incumbent);
        return;
    }
    const int round = search->run_->round;
    throng_poll *poll = throng_stored_poll(search, candidate);
    throng_poll learnt = *poll;
    throng_enter(search, x, own, batch_best, incumbent);
    throng_meet();
    if (throng_descends(search) || THRONG_TEAM_LEADER)
        throng_learn_local_trial(search, candidate, round, &learnt, x, own.cost);
    if (THRONG_TEAM_LEADER)
        *poll = learnt;
    throng_meet();
    throng_copy_row(search, throng_row(search, THRONG_LOCAL_POINTS, candidate), x);
    if (round == search->rules_->rounds - 1)
        throng_accept(search, candidate, x, poll->cost);
}

/* ---- The run's record, on one thread ---- */

THRONG_FUNCTION void throng_close_generation(const throng_search *search, int candidate,
                                             double cost)
{
    const throng_rules *rules = search->rules_;
    throng_run *run = search->run_;
    run->restarts += search->age == 0 && search->generation > 0;
    run->age = throng_conclude(search, candidate, cost) ? 0 : search->age + 1;
    run->generation = search->generation + 1;

    if (run->best_cost <= run->target_cost)
        run->stop = THRONG_RUN_HIT;
    else if (run->evaluations == rules->budget)
        run->stop = THRONG_RUN_SPENT;
    else if (run->evaluations - run->best_evaluation >= rules->stagnation)
        run->stop = THRONG_RUN_STALLED;
    throng_size_batch(rules, run, run->wanted = search->population);
}

/* Records one round, or all of a generation's, and returns whether the run has a new best. `count`
 * is the evaluations made. The search's trace may be NULL. */
THRONG_FUNCTION bool throng_close_rounds(const throng_search *search, throng_batch_best batch_best,
                                         int rounds, int count)
{
    const throng_rules *rules = search->rules_;
    throng_run *run = search->run_;
    const bool local = throng_has_local_step(search);
    const int candidate = local ? batch_best.place % run->batch_size : batch_best.place;
    if (throng_may_charge()) {
        run->evaluations += run->charged;
        run->charged = 0;
    }
    const bool improved = batch_best.cost < run->best_cost;
    if (improved) {
        run->best_cost = batch_best.cost;
        run->best_candidate = candidate;
        run->best_evaluation =
            run->evaluations + (batch_best.place < count ? batch_best.place + 1 : count);
        if (search->trace_) {
            const throng_trace_slot slot = {run->best_evaluation, batch_best.cost};
            search->trace_[rules->milestone_count + throng_trace_index(slot.evaluation)] = slot;
        }
    }
    run->evaluations += count;
    run->invalid += batch_best.invalid;
    if (!local) {
        throng_close_generation(search, candidate, batch_best.cost);
        return improved;
    }

    if (run->round == 0 || batch_best.cost < run->leading_cost) {
        run->leading_cost = batch_best.cost;
        run->leading_candidate = candidate;
    }
    run->round += rounds;
    if (run->round < rules->rounds && run->evaluations < rules->budget) {
        throng_size_batch(rules, run, run->batch_size);
    } else {
        run->round = 0;
        throng_close_generation(search, run->leading_candidate, run->leading_cost);
    }
    return improved;
}

#endif
