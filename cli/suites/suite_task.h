/* A share of a suite that one solver does: one run on the CPU, and on the GPU all the runs on all
 * the instances of a problem. */
#ifndef CLI_SUITE_TASK_H
#define CLI_SUITE_TASK_H

#include "suite_record.h"

typedef struct suite_task {
    int first_search, search_count;
    int first_run, run_count; /* within each search, from 0 */
    int threads;
} suite_task;

/* Those with a run that the record lacks. The caller frees them. */
suite_task *list_tasks(const suite_record *record, int *count);

typedef struct task_solver {
    throng_solver *solver;
    throng_problem **problems; /* one per search */
    int problem_count;
} task_solver;

/* Call close_task whatever the outcome. */
throng_status open_task(const suite_plan *plan, const suite_task *task, task_solver *opened);
void close_task(task_solver *opened);

/* Records the runs that have come to their own end. */
exit_status record_task(suite_record *record, const suite_task *task, const task_solver *opened);

#endif
