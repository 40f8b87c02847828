/* Where a suite records each run as it ends, so that it can continue after any interruption. The
 * first line is the manifest's head, and each further one a run. */
#ifndef CLI_JOURNAL_H
#define CLI_JOURNAL_H

#include "saved_results.h"

typedef struct run_journal {
    char *path;
    FILE *stream;
    double last_synced;
} run_journal;

/* Creates it if need be, and keeps other processes out. Gives its whole lines as an array, which
 * the caller frees. Call close_journal whatever the outcome. */
exit_status open_journal(const char *folder, run_journal *journal, json_t **lines);
/* Empties it, and writes the first line. */
exit_status start_journal(run_journal *journal, const json_t *head);
exit_status append_to_journal(run_journal *journal, const json_t *line);
void close_journal(run_journal *journal, bool keep);

/* A run's line, with what its search's entry in the manifest has gained, which it takes over. */
json_t *run_line(const saved_run *run, json_t *settings);
/* False if it is not such a line. Else the caller owns the run, and borrows the settings. */
bool parse_run_line(json_t *line, saved_run *run, json_t **settings);

#endif
