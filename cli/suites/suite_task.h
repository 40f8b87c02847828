/* A share of a suite that one solver does: one run on the CPU, and on the GPU all the runs on all
 * the instances of a problem. */
#ifndef CLI_SUITE_TASK_H
#define CLI_SUITE_TASK_H

#include "suite_record.h"

typedef struct suite_task {
    int first_search, search_count;
    int first_run, run_count; /* within each search, from 0 */
    int threads;
    bool only_checks; /* it compiles its code, and fails only for settings that no run could mend */
} suite_task;

/* Those with a run that the record lacks; or as checks, one of each kind that needs code of its
 * own. */
suite_task *list_tasks(const suite_record *record, bool only_checks, int *count);

/* Gets the solver before it runs, and NULL afterwards. */
typedef void solver_watcher(void *subject, throng_solver *solver);

/* The answer is an object of `status` and `message`, as the library gave them, and of `runs`: the
 * line of each run that has come to its own end. A run that finds no feasible point is no failure.
 */
json_t *do_task(const suite_plan *plan, const suite_task *task, solver_watcher *watch,
                void *subject);

/* suite_runner.c. A task that fails is recorded as such, and the others go on. This itself fails
 * for settings that no run could mend, before any is made, or if the record cannot be kept. On
 * ranks it also fails with a task whose input is not at fault, since a failed GPU would fail all
 * that are left. A signal ends it early. The ranks after the first have no record. */
exit_status run_suite(const suite_plan *plan, suite_record *record);

#endif
