/* The bookkeeping that needs no method. */
#ifndef THRONG_DETAIL_BOOKKEEPING_H
#define THRONG_DETAIL_BOOKKEEPING_H

#include <math.h>
#include <stdbool.h>

#include <throng/run.h>
#include <throng/team.h>

/* What a generation's evaluations come to. Merging is exact and its order does not matter, so the
 * outcome never depends on how candidates were dealt to threads. */
typedef struct throng_batch_best {
    double cost;   /* the lowest */
    int32_t place; /* of the first evaluation to have it, from 0 */
    int32_t invalid;
} throng_batch_best;

THRONG_FUNCTION throng_batch_best throng_empty_batch_best(void)
{
    const throng_batch_best empty = {INFINITY, INT32_MAX, 0};
    return empty;
}

/* Returns whether `other` holds the new best. */
THRONG_FUNCTION bool throng_merge_batch_best(throng_batch_best *batch_best, throng_batch_best other)
{
    const bool wins = (other.cost < batch_best->cost) |
                      ((other.cost == batch_best->cost) & (other.place < batch_best->place));
    batch_best->cost = wins ? other.cost : batch_best->cost;
    batch_best->place = wins ? other.place : batch_best->place;
    batch_best->invalid += other.invalid;
    return wins;
}

/* The trace slot of an evaluation, counted from 1: its own up to 15, then 8 per doubling. */
THRONG_FUNCTION int throng_trace_index(int64_t evaluation)
{
    const int halvings = 60 - __builtin_clzll((uint64_t)evaluation | 8);
    return 8 * halvings + (int)(evaluation >> halvings) - 1;
}

/* Sets the next round's batch size. */
THRONG_FUNCTION void throng_size_batch(const throng_rules *rules, throng_run *run, int candidates)
{
    const int64_t left = rules->budget - run->evaluations - run->charged;
    run->batch_size = left < candidates ? (int32_t)left : candidates;
}

/* The evaluations of the generation that is about to begin. */
THRONG_FUNCTION int throng_generation_size(const throng_rules *rules, const throng_run *run)
{
    const int64_t left = rules->budget - run->evaluations - run->charged;
    const int whole = run->batch_size * rules->rounds;
    return left < whole ? (int)left : whole;
}

/* Of a run whose stages are done. */
THRONG_FUNCTION bool throng_must_hold(const throng_rules *rules, const throng_run *run)
{
    return rules->holds && run->round == 0 &&
           rules->budget - run->evaluations - run->charged <= (int64_t)run->wanted * rules->rounds;
}

/* Whether its next round may begin. One that must hold is marked, and so gets no more stages. */
THRONG_FUNCTION bool throng_goes_on(const throng_rules *rules, throng_run *run)
{
    if (run->stop == THRONG_RUN_ACTIVE && throng_must_hold(rules, run))
        run->stop = THRONG_RUN_HELD;
    return run->stop == THRONG_RUN_ACTIVE;
}

THRONG_FUNCTION bool throng_awaits_stages(const throng_run *run)
{
    return run->stop == THRONG_RUN_ACTIVE && run->round == 0;
}

THRONG_FUNCTION bool throng_any_within_generation(const throng_run *runs, int count)
{
    for (int i = 0; i < count; i++)
        if (runs[i].round > 0)
            return true;
    return false;
}

THRONG_FUNCTION void throng_take_charge(const throng_rules *rules, throng_run *run,
                                        const int32_t *evaluations, int count)
{
    int64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += evaluations[i];
    const int64_t most = rules->budget - run->evaluations - 1;
    run->charged = run->charged + sum < most ? run->charged + sum : most;
    throng_size_batch(rules, run, run->batch_size);
}

THRONG_FUNCTION void throng_take_census(const throng_rules *rules, throng_run *run,
                                        const int32_t *counts, int count)
{
    const int candidates = counts[0];
    if (count > 1)
        run->restarts = counts[1];
    if (candidates <= 0)
        run->stop = THRONG_RUN_FINISHED;
    else if (candidates < run->wanted)
        throng_size_batch(rules, run, run->wanted = candidates);
}

#endif
