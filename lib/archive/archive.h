/* An archive is what the runs of a search keep and return: each one's best point, with its
 * evaluation, and its trace. */
#ifndef THRONG_LIB_ARCHIVE_H
#define THRONG_LIB_ARCHIVE_H

#include <throng/backend.h>

#include "../checkpoint/file.h"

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

/* What an infeasible point's cost hides. */
typedef struct best_evaluation {
    double value, violation;
} best_evaluation;

typedef struct run_archive {
    double *best_points; /* as the back end last gave them, or decoded since */
    best_evaluation *best_evaluations;
    trace_store traces;
} run_archive;

double archive_bytes(const throng_job *job);
/* Call release_archive whatever the outcome. */
throng_status open_archive(const throng_job *job, run_archive *archive);
void release_archive(run_archive *archive);

/* For a run's new best, where the host has its whole evaluation. */
void keep_evaluation(run_archive *archive, int run, const throng_evaluation *best);

bool is_infeasible(const throng_job *job, const throng_run *run);

/* Fills in a result's best point, its values and its trace, which must be freshly read. */
void present_archive(const throng_job *job, const throng_run *runs, int index, run_archive *archive,
                     throng_result *result);

/* Notes how far the runs have come after so many seconds. */
void read_clock(const throng_job *job, const throng_run *runs, double seconds, trace_store *traces);

/* Needs the run's slots freshly read, and reorders them. */
void present_trace(const throng_job *job, const throng_run *runs, int index, trace_store *traces,
                   throng_result *result);

/* With the best points as the method sees them. */
void save_archive(checkpoint_writer *writer, const throng_job *job, const run_archive *archive);
throng_status load_archive(const checkpoint_file *file, const throng_job *job,
                           run_archive *archive);

#endif
