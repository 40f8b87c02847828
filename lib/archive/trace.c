/* Turns a run's slots into the trace that callers see, with the time of each step. */
#include <stdlib.h>

#include <throng/detail/bookkeeping.h>

#include "archive.h"

void read_clock(const throng_job *job, const throng_run *runs, double seconds, trace_store *traces)
{
    const size_t length = (size_t)job->rules->trace_length;
    for (size_t run = 0; length > 0 && run < (size_t)job->runs; run++) {
        const int64_t evaluations = runs[run].evaluations;
        if (evaluations == 0)
            continue;
        clock_reading *reading = traces->readings + run * length + throng_trace_index(evaluations);
        if (reading->evaluations < evaluations)
            *reading = (clock_reading){evaluations, seconds};
    }
}

/* The clock is read between bursts, and within one the evaluations count as evenly paced. */
static void time_steps(const clock_reading *readings, int reading_count, const int64_t *evaluations,
                       int step_count, double *seconds)
{
    clock_reading before = {0, 0};
    int step = 0;
    for (const clock_reading *after = readings; after < readings + reading_count; after++) {
        if (after->evaluations == 0)
            continue;
        const double pace =
            (after->seconds - before.seconds) / (double)(after->evaluations - before.evaluations);
        for (; step < step_count && evaluations[step] <= after->evaluations; step++)
            seconds[step] =
                before.seconds + pace * (double)(evaluations[step] - before.evaluations);
        before = *after;
    }
}

static int by_falling_cost(const void *first, const void *second)
{
    const double a = ((const throng_trace_slot *)first)->cost;
    const double b = ((const throng_trace_slot *)second)->cost;
    return (a < b) - (a > b);
}

void present_trace(const throng_job *job, const throng_run *runs, int index, trace_store *traces,
                   throng_result *result)
{
    const int slot_count = job->rules->trace_length;
    const size_t first = (size_t)index * (size_t)slot_count;
    throng_trace_slot *slots = traces->slots + first;
    int64_t *evaluations = traces->evaluations + first;
    double *values = traces->values + first;
    if (job->rules->milestone_count > 0)
        qsort(slots, (size_t)slot_count, sizeof *slots, by_falling_cost);

    int length = 0;
    for (const throng_trace_slot *slot = slots; slot < slots + slot_count; slot++) {
        if (slot->evaluation == 0 ||
            (job->rules->is_constrained && slot->cost >= THRONG_INFEASIBLE_COST))
            continue;
        /* A generation that was cut short has gaps in its numbers, which the record closes. */
        const int64_t last = runs[index].best_evaluation;
        const int64_t evaluation = slot->evaluation < last ? slot->evaluation : last;
        length -= length > 0 && evaluations[length - 1] == evaluation;
        evaluations[length] = evaluation;
        values[length++] = job->rules->sign * slot->cost;
    }
    time_steps(traces->readings + first, slot_count, evaluations, length, traces->seconds + first);
    result->trace_length = length;
    result->trace_evaluations = evaluations;
    result->trace_values = values;
    result->trace_seconds = traces->seconds + first;
}
