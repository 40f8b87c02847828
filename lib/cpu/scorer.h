/* A job's objective, in any form that runs on the host, ready for job->threads threads. */
#ifndef THRONG_LIB_CPU_SCORER_H
#define THRONG_LIB_CPU_SCORER_H

#include <throng/backend.h>

typedef struct host_scorer host_scorer;

throng_status scorer_create(const throng_job *job, host_scorer **scorer);
void scorer_free(host_scorer *scorer);

/* Has a worker read the data of this instance from now on, and not the first one's. */
void choose_instance(const host_scorer *scorer, int worker, int instance);

/* Scores up to a tile of a method's rows, with elements of `size` bytes, on the calling thread.
 * Under constraints the values are standings. Not for batch callbacks. */
void score_tile(const host_scorer *scorer, int worker, const void *rows, size_t size, int count,
                double *values);

double score_with_gradient(const host_scorer *scorer, int worker, const double *x,
                           double *gradient);

/* The objective's swap delta, on any thread that it allows. */
double score_swap(const void *opened, const int *p, int i, int j);

/* Gives the first `*count` of the user's points their values, each followed by the objective's
 * constraints, on threads where that is allowed and pays. If `interruptible`, an interruption
 * lowers `*count` to the rows done. */
throng_status score_batch(host_scorer *scorer, const double *points, int64_t *count, double *values,
                          bool interruptible);

#endif
