/* The program that library_test.c starts under mpirun: job CASE BACKEND FOLDER PLUGIN. Every rank
 * runs the case, and a failed expectation aborts them all. */
#ifndef THRONG_TESTS_JOB_H
#define THRONG_TESTS_JOB_H

#include <stdbool.h>

#include <throng/mpi.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct job_setting {
    int rank, count;
    const char *backend, *folder, *plugin;
    throng_context *context;
    const char *subject; /* for messages */
} job_setting;
extern job_setting job;

void give_up(const char *file, int line, const char *what) __attribute__((noreturn));
#define expect(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
#define expect_ok(call) expect((call) == THRONG_OK)

double total_over_ranks(double own);
const char *fresh_path(void); /* the same on all ranks, until the next call */

/* ---- Subjects: a method on a problem, of every kind and form ---- */

int subject_count(void);
/* With a trace, a small budget and then the options, such as "runs=3 seed=1". */
throng_solver *subject_solver(int index, const char *options);
throng_solver *solver_for(throng_problem *problem, const char *method, const char *options);
int subject_dim(int index);

/* All that does not depend on the clock. */
void expect_same_results(throng_solver *one, throng_solver *other, int dim);
/* Each run's best point has the value that it reports. */
void expect_true_values(throng_solver *solver);

/* ---- Cases ---- */

void dealt_runs_are_those_of_one_solver(void);
void farmed_searches_are_those_of_one_solver(void);
void every_rank_works_and_the_budget_is_exact(void);
void islands_repeat_and_resume(void);
void a_migrant_is_the_best_of_the_island_before(void);
void methods_go_on_from_a_migrant(void);
void a_target_ends_all_islands(void);
void failures_and_stops_end_all_ranks_and_resume(void);
void misuse_is_refused_on_all_ranks(void);
void groups_of_ranks_search_apart(void);
void ranks_take_devices_in_turn(void);

#endif
