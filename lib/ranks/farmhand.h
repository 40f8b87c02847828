/* A rank's part in a farm: its slots evaluate what rank 0 sends. */
#ifndef THRONG_LIB_RANKS_FARMHAND_H
#define THRONG_LIB_RANKS_FARMHAND_H

#include "spread.h"

/* A task is this, and then the points. */
typedef struct farm_task {
    int64_t rows;
    batch_origin origin;
} farm_task;

/* An answer is the width of a row, the rows' statuses and numbers, and any first failure. */

typedef struct farmhand {
    spread_search *search;
    job_plan scoring;
    atomic_bool is_cancelled;
    double stop_noticed;
    throng_duty duty;
    evaluator **evaluators; /* of each slot */
    bool uses_a_card;
} farmhand;

/* Of a planned search. It must not move. Call close_farmhand whatever the outcome. */
throng_status open_farmhand(spread_search *search, farmhand *own);
void close_farmhand(farmhand *own);

#endif
