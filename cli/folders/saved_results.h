/* What a result folder holds, in memory: for writing one, and for whatever reads one. */
#ifndef CLI_SAVED_RESULTS_H
#define CLI_SAVED_RESULTS_H

#include <stdbool.h>

#include "../base/json.h"
#include "../base/status.h"

typedef struct trace_step {
    double evaluations, best_value;
    double seconds; /* NaN in a folder that has none */
} trace_step;

/* The objectives' values at each point of a front. */
typedef struct saved_front {
    int size, objective_count;
    double *values;
} saved_front;

typedef struct saved_run {
    int search;                    /* an index into the folder's searches */
    const struct saved_search *of; /* that search, once the folder is whole */
    double number, evaluations, invalid_evaluations;
    double best_value; /* NaN without a feasible point */
    double violation;  /* NaN without a valid one */
    double seconds;
    throng_stop stop;
    trace_step *trace;
    int trace_length;
    double *solution; /* only while a suite runs */
    int solution_length;
    saved_front front; /* of a folder that is read, only after read_fronts */
    double igd_plus;   /* NaN if unknown */
} saved_run;

/* One algorithm with one set of options on one problem. */
typedef struct saved_search {
    const char *problem, *algorithm;
    const char *group; /* what a suite's instances have in common; else the problem */
    const char *label; /* of a suite's algorithm; else NULL */
    int dim;
    bool maximize, is_permutation, is_route, is_constrained;
    double optimum;   /* NaN if unknown */
    bool is_relative; /* its targets are shares of the optimum */
    json_t *options;
    const char *fitness; /* of a clustering; else NULL */

    /* With several objectives. A best value is then a hypervolume. */
    int objective_count;          /* else 0 */
    json_t *objectives;           /* each with its name and direction */
    json_t *knee, *ideal, *nadir; /* a value for each objective, or NULL */
} saved_search;

typedef struct saved_folder {
    const char *path;
    json_t *manifest; /* owns the searches' text */
    saved_search *searches;
    int search_count;
    saved_run *runs;
    int run_count;
    double *targets; /* of a suite: falling errors, of which the last is a success */
    int target_count;
} saved_folder;

typedef struct folder_list {
    saved_folder *items;
    int count;
} folder_list;

/* Fills in the searches and targets from the manifest, which messages call `name`. */
exit_status take_manifest(saved_folder *folder, const char *name);

/* Of the first search, and without the solution. */
saved_run copy_run(const throng_result *result);

const double *front_row(const saved_front *front, int row);

/* THRONG_STOP_NONE for a name that this version lacks. */
throng_stop stop_named(const char *name);

/* How far a value falls short of the optimum: 0 past it, and infinity for NaN. */
double absolute_error(const saved_search *search, double value);
/* The same in the unit of the targets. */
double scaled_error(const saved_search *search, double value);

/* As a share of the true front's if that is known, and 0 for NaN. */
double scaled_hypervolume(const saved_search *search, double value);

/* The worst value that reaches a target. */
double target_value(const saved_search *search, double target);
/* The step that first reached a target, or NULL. */
const trace_step *first_hit(const saved_run *run, double target);

#endif
