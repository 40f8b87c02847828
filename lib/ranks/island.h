/* One rank's island: a solver of one run, which does as rank 0 orders. */
#ifndef THRONG_LIB_RANKS_ISLAND_H
#define THRONG_LIB_RANKS_ISLAND_H

#include "spread.h"

typedef enum island_action { ISLAND_OPEN, ISLAND_ADVANCE, ISLAND_SAVE, ISLAND_END } island_action;

/* A task is this, and then the migrant's coordinates or an empty part. */
typedef struct island_order {
    island_action action;
    int side;        /* which of its two checkpoints to open or save */
    bool resumes;    /* the one to open must be there */
    bool releases;   /* it is not to hold before its last generation any longer */
    bool reports;    /* the answer is to end with its results */
    bool has_a_hit;  /* another island ends the search, by reaching the target */
    bool is_stopped; /* by a request or a failure, whose cancellation may come after this order */
    int64_t migrant_generation;
    int64_t until;  /* the generation that ends the epoch */
    double seconds; /* after which to answer anyway */
} island_order;

/* An answer is this, its best point's coordinates, and any report. */
typedef struct island_news {
    double best_cost;
    int stop;              /* of its run's record */
    bool has_arrived;      /* at the epoch's end */
    bool accepts_migrants; /* the user's starts no longer need the migrant's place */
    bool is_out_of_time, was_cut;
} island_news;

typedef struct island {
    spread_search *search; /* first, for stop_if_cancelled */
    throng_solver *part;
} island;

/* A service's `work`, for an island as its user. The caller frees the part. */
throng_message obey_order(void *user, int slot, throng_message task);

/* A new string. */
char *island_checkpoint(const spread_search *search, int rank, int side);

#endif
