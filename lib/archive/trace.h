/* Turns a run's slots into the trace that callers see, with the time of each step. */
#ifndef THRONG_LIB_TRACE_H
#define THRONG_LIB_TRACE_H

#include <throng/backend.h>

/* The latest reading within a stretch of evaluations; zero if there was none. */
typedef struct clock_reading {
    int64_t evaluations;
    double seconds;
} clock_reading;

/* Each array has the rules' trace_length entries per run. */
typedef struct trace_store {
    clock_reading *readings;
    throng_trace_slot *slots; /* as the back end keeps them */
    int64_t *evaluations;
    double *values, *seconds;
} trace_store;

double trace_bytes(const throng_job *job);
throng_status allocate_traces(const throng_job *job, trace_store *traces);
void release_traces(trace_store *traces);

/* Notes how far the runs have come after so many seconds. */
void read_clock(const throng_job *job, const throng_run *runs, double seconds, trace_store *traces);

/* Needs the run's slots freshly read, and reorders them. */
void present_trace(const throng_job *job, const throng_run *runs, int index, trace_store *traces,
                   throng_result *result);

#endif
