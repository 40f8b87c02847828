/* What a suite is to do: a search for each problem, algorithm and instance, in that order. */
#ifndef CLI_SUITE_PLAN_H
#define CLI_SUITE_PLAN_H

#include "../base/json.h"
#include "suite.h"

enum { MAX_SUITE_RUNS = 100000 };

typedef struct suite_plan {
    throng_context *context;
    problem_suite suite;
    json_t *algorithms, *plugin_checksums;
    int search_count;

    int evals_per_dim; /* or 0 */
    double targets[THRONG_MAX_TARGETS];
    int target_count;
    bool ends_at_target;
    bool is_resumed; /* its folder has a journal */

    const char *backend; /* never "auto" */
    const char *device;  /* or NULL */
    int threads;
} suite_plan;

typedef struct planned_search {
    const suite_problem *problem;
    const json_t *algorithm;
    int instance;      /* 0 in a suite without */
    int64_t first_run; /* instances have runs of different numbers, and so are independent */
} planned_search;

exit_status plan_suite(throng_context *context, const arguments *args, suite_plan *plan);

planned_search search_at(const suite_plan *plan, int index);
bool is_on_gpu(const suite_plan *plan);
bool has_time_limit(const suite_plan *plan);
int searches_at_once(const suite_plan *plan); /* in one process */

/* Evaluations per run, where --evals-per-dim or the suite's default gives them; else 0. */
double planned_budget(const suite_plan *plan, const planned_search *search);

/* All that decides the results, for the manifest's key "suite". */
json_t *plan_json(const suite_plan *plan);
/* The manifest's searches, as far as they are known before they run. */
json_t *planned_searches_json(const suite_plan *plan);

/* The first thing that two such plans differ in, or NULL. */
const char *difference_of_plans(const json_t *stored, const json_t *wanted);

/* ---- algorithms.c ---- */

/* From --algorithm A,B:option=value and the flags that set options for all. Each is an object with
 * `label`, `algorithm` and `options`. They are tried on the problem, which checks the options and
 * respells them: 1e3 becomes 1000. The array is in the pool. */
exit_status read_algorithms(const arguments *args, throng_problem *problem, json_t **algorithms);

/* NULL if absent. */
const char *algorithm_option(const json_t *algorithm, const char *option);
bool is_host_method(throng_context *context, const json_t *algorithm);
/* The caller frees the solver whatever the outcome. */
throng_status create_solver(throng_problem *problem, const json_t *algorithm,
                            throng_solver **solver);

#endif
