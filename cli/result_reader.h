/* Reads a result folder back. */
#ifndef CLI_RESULT_READER_H
#define CLI_RESULT_READER_H

#include <stdbool.h>

#include "json.h"
#include "status.h"

typedef struct trace_step {
    double evaluations, best_value;
} trace_step;

typedef struct saved_run {
    int search; /* an index into the folder's searches */
    double number, evaluations;
    const trace_step *trace;
    int trace_length;
} saved_run;

/* One algorithm with one set of options on one problem. */
typedef struct saved_search {
    const char *problem, *algorithm;
    int dim;
    bool maximize, is_permutation;
    double optimum; /* NaN if unknown */
    json_t *options;
    const char *fitness; /* of a clustering; else NULL */
} saved_search;

typedef struct saved_folder {
    const char *path;
    saved_search *searches;
    int search_count;
    saved_run *runs;
    int run_count;
    json_t *manifest;  /* owns the searches' text */
    trace_step *steps; /* owns the runs' traces */
} saved_folder;

/* Call free_saved_folder whatever the outcome. */
exit_status read_result_folder(const char *path, saved_folder *folder);
void free_saved_folder(saved_folder *folder);

#endif
