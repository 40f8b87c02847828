/* Points to be evaluated, and a record of each one's evaluation. */
#ifndef THRONG_LIB_BATCH_H
#define THRONG_LIB_BATCH_H

#include <stdbool.h>

#include <throng/throng.h>

enum { EVALUATION_PENDING, EVALUATION_DONE, EVALUATION_FAILED };
typedef unsigned char evaluation_status;

/* Where a batch belongs in a search whose count and journal another rank keeps. */
typedef struct batch_origin {
    int64_t number;  /* of its first evaluation, from 1; 0 if the evaluator keeps count */
    int constraints; /* as in evaluator_report */
} batch_origin;

/* Zeroed, it holds nothing. Its arrays are kept from one submission to the next. */
typedef struct evaluation_batch {
    const double *points;
    int64_t count;
    batch_origin origin;

    evaluation_status *statuses;
    double *numbers; /* of a row that is done: its value, then its constraints or its gradient */
    int width;       /* numbers per row */
    size_t status_room, number_room;
} evaluation_batch;

/* Makes every row pending, with room for `width` numbers. */
throng_status reset_batch(evaluation_batch *batch, int width);
void release_batch(evaluation_batch *batch);

void mark_done(evaluation_batch *batch, int64_t first, int64_t count);
/* Gives the other rows NaN for their numbers, and returns how many of them are pending. */
int64_t blank_rows_not_done(evaluation_batch *batch);

static inline double *numbers_of(const evaluation_batch *batch, int64_t row)
{
    return batch->numbers + row * batch->width;
}

/* What an evaluator has learnt of its objective. */
typedef struct evaluator_report {
    int constraints;           /* that it gives; -1 while that is unknown */
    double busy_share;         /* of the workers' time; NaN without workers */
    const char *first_failure; /* what went wrong in the first evaluation that failed; or NULL */
} evaluator_report;

#endif
