/* What a generation's evaluations come to. Merging is exact and its order does not matter, so the
 * outcome never depends on how candidates were dealt to threads. */
#ifndef THRONG_DETAIL_TALLY_H
#define THRONG_DETAIL_TALLY_H

#include <math.h>
#include <stdbool.h>

#include <throng/run.h>
#include <throng/team.h>

typedef struct throng_tally {
    double cost;       /* the lowest */
    int32_t candidate; /* the first to have it */
    int32_t invalid;
} throng_tally;

THRONG_FUNCTION throng_tally throng_empty_tally(void)
{
    const throng_tally empty = {INFINITY, INT32_MAX, 0};
    return empty;
}

/* Returns whether `other` holds the new best. */
THRONG_FUNCTION bool throng_merge_tally(throng_tally *tally, throng_tally other)
{
    const bool wins = (other.cost < tally->cost) |
                      ((other.cost == tally->cost) & (other.candidate < tally->candidate));
    tally->cost = wins ? other.cost : tally->cost;
    tally->candidate = wins ? other.candidate : tally->candidate;
    tally->invalid += other.invalid;
    return wins;
}

/* The trace slot of an evaluation, counted from 1: its own up to 15, then 8 per doubling. */
THRONG_FUNCTION int throng_trace_index(int64_t evaluation)
{
    const int halvings = 60 - __builtin_clzll((uint64_t)evaluation | 8);
    return 8 * halvings + (int)(evaluation >> halvings) - 1;
}

#endif
