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

/* One of each kind that needs code of its own. It lowers the count, and the caller frees them. */
suite_task *tasks_to_check(const suite_plan *plan, const suite_task *tasks, int *count);
/* Compiles its code. It fails only for settings that no run could mend. */
throng_status check_task(const suite_plan *plan, const suite_task *task);

typedef struct task_solver {
    throng_solver *solver;
    throng_problem **problems; /* one per search */
    int problem_count;
} task_solver;

/* Call close_task whatever the outcome. */
throng_status open_task(const suite_plan *plan, const suite_task *task, task_solver *opened);
void close_task(task_solver *opened);

/* A run that finds no valid or feasible point is no failure. */
throng_status run_task(const task_solver *opened);

/* Gives `take` each run that has come to its own end, with its search's settings, to keep. */
typedef exit_status run_taker(void *subject, saved_run run, json_t *settings);
exit_status hand_over_runs(const suite_plan *plan, const suite_task *task,
                           const task_solver *opened, run_taker *take, void *subject);

void complain_of_task(const suite_plan *plan, const suite_task *task, const char *message);
/* Complains, once for each search, and records the failure. */
void fail_task(suite_record *record, const suite_task *task, const char *message);

#endif
