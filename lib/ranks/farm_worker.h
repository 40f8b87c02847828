/* A rank's part in a farm: its slots evaluate what rank 0 sends. */
#ifndef THRONG_LIB_RANKS_FARM_WORKER_H
#define THRONG_LIB_RANKS_FARM_WORKER_H

#include "spread.h"

/* A task is this, and then the points. */
typedef struct farm_task {
    int64_t rows;
    batch_origin origin;
} farm_task;

/* An answer is the width of a row, the rows' statuses and numbers, and any first failure. */

typedef struct farm_worker {
    spread_search *search;
    job_plan scoring;
    atomic_bool is_cancelled;
    double stop_noticed;
    throng_service service;
    evaluator **evaluators; /* of each slot */
    bool uses_a_card;
} farm_worker;

/* Of a planned search. It must not move. Call close_farm_worker whatever the outcome. */
throng_status open_farm_worker(spread_search *search, farm_worker *own);
void close_farm_worker(farm_worker *own);

#endif
