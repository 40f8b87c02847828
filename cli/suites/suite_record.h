/* The results of a suite as they come in, and the folder that keeps them. For one thread at a time.
 */
#ifndef CLI_SUITE_RECORD_H
#define CLI_SUITE_RECORD_H

#include <throng/support/journal.h>

#include "../folders/result_folder.h"
#include "../folders/saved_results.h"
#include "suite_plan.h"

typedef struct suite_record {
    const suite_plan *plan;
    saved_folder results; /* until gather_results, with a place for every run */
    int finished, total;
    bool was_complete; /* the folder had it all, and stays as it is */
    result_folder folder;
    throng_journal *journal; /* its first line is the manifest's head, and each further one a run */
    double last_synced;
    bool keeps_journal; /* it holds something that the tables do not */
} suite_record;

/* Takes up the results in --out, if that holds the same suite. Call close_record whatever the
 * outcome. */
exit_status open_record(const suite_plan *plan, const arguments *args, suite_record *record);
void close_record(suite_record *record);

/* `run` counts from 0 within the search. */
bool is_recorded(const suite_record *record, int search, int run);
/* A run's line, with what its search's entry in the manifest gains, which it takes over. */
json_t *run_line(int search, const throng_result *result, int dim, json_t *settings);
/* Takes such a line. A run that the record has already is dropped. */
exit_status record_run(suite_record *record, json_t *line);
/* Returns whether it is the first of that search. */
bool record_failure(suite_record *record, int search, const char *message);

/* Closes the gaps of the runs that are missing, after which nothing more can be recorded. */
exit_status gather_results(suite_record *record);
exit_status save_record(suite_record *record, file_writer *write_summary, const void *summary);

#endif
