/* Presents a search that has ended, to people and to programs. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "../base/json.h"
#include "../problems/clustering.h"
#include "../problems/problem.h"

typedef struct ended_search {
    const problem_input *problem;
    throng_solver *solver;
    const throng_result *summary;
    int runs;
    struct clustering *clustering; /* or NULL */
    const throng_modes *modes;     /* likewise */
    const double *failed_point;    /* where the objective crashed or never returned; or NULL */
} ended_search;

void print_report(const ended_search *search);
json_t *report_json(const ended_search *search, bool list_runs);

/* As the user sees it: whole numbers from 1 for a permutation. null for NULL. */
json_t *point_json(const problem_input *problem, const double *point);
json_t *names_json(const problem_input *problem);

/* cluster_report.c: their parts for a clustering. */
void print_clusters(const ended_search *search);
void put_clusters(json_t *report, const ended_search *search);

/* front_report.c: their parts for several objectives. The text needs a front that is not empty. */
void print_front(const ended_search *search);
void put_front(json_t *run, const problem_input *problem, const throng_result *result);
file_writer write_front; /* as CSV; the subject is an ended_search */
const double *values_at(const throng_result *result, int row);

#endif
