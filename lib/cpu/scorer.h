/* A job's objective, in any form that this process can call, ready for job->threads threads. It
 * brings points into the objective's types, and scorer_type.h has what differs between forms. */
#ifndef THRONG_LIB_CPU_SCORER_H
#define THRONG_LIB_CPU_SCORER_H

#include "../batch.h"
#include "../calls.h"

typedef struct host_scorer host_scorer;
typedef struct scorer_thread scorer_thread;

/* Whether a method's tiles can be scored where they lie, by score_tile. */
bool scores_tiles(const throng_job *job);

throng_status scorer_create(const throng_job *job, host_scorer **scorer);
void scorer_free(host_scorer *scorer);

/* How many threads may score at once, and why they are fewer than the job's; or NULL. */
int scoring_threads(const host_scorer *scorer);
const char *scorer_note(const host_scorer *scorer);

/* Scores a batch whose rows are pending, on threads where that is allowed and pays. If
 * `interruptible`, an interruption leaves some so. */
throng_status score_batch(host_scorer *scorer, evaluation_batch *batch, bool interruptible);
/* Once that is frozen, marks the rows that its threads had finished. */
void salvage_batch(const host_scorer *scorer, evaluation_batch *batch);

/* For a parallel_task whose items are points; NULL unless one evaluation can use several threads.
 */
int *point_threads_of(host_scorer *scorer);

/* ---- On a worker's own thread ---- */

scorer_thread *thread_of(const host_scorer *scorer, int worker);
call_slot *calls_of(const scorer_thread *own);

/* Has it read the data of this instance from now on, and not the first one's. */
void choose_instance(scorer_thread *own, int instance);

/* Scores up to a tile of a method's rows, with elements of `size` bytes. Under constraints the
 * values are ranking keys. */
void score_tile(scorer_thread *own, const void *rows, size_t size, int count, double *values);

/* The same in f64, with a row of `gradients` for each. */
void score_tile_with_gradients(scorer_thread *own, const double *rows, int count, double *values,
                               double *gradients);

/* The objective's swap delta, for a run's frame, whose `objective` is a scorer_thread. */
double score_swap(const void *thread, const int *p, int i, int j);

#endif
