/* A rank's part in a farm: its slots evaluate what rank 0 sends. */
#ifndef THRONG_LIB_RANKS_FARMHAND_H
#define THRONG_LIB_RANKS_FARMHAND_H

#include "spread.h"

/* A task is this, and then the points. The answer has a count and as many rows of numbers; or from
 * a program, its reply, the reply's numbers and any failure. */
typedef struct farm_task {
    int64_t rows;
    int64_t number;  /* of a program's evaluation */
    int constraints; /* as in pool_settings */
} farm_task;

typedef struct farmhand {
    spread_search *search;
    job_plan scoring;
    atomic_bool is_cancelled;
    double stop_noticed;
    throng_duty duty;

    /* One of these does the work. */
    host_scorer *scorer;
    const throng_backend *backend;
    program_pool **pools; /* of one worker, for each slot */
} farmhand;

/* Of a planned search. It must not move. Call close_farmhand whatever the outcome. */
throng_status open_farmhand(spread_search *search, farmhand *own);
void close_farmhand(farmhand *own);

#endif
