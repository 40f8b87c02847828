/* One solver's search, spread over ranks: what its three ways have in common. */
#ifndef THRONG_LIB_RANKS_SPREAD_H
#define THRONG_LIB_RANKS_SPREAD_H

#include "../solver/solver.h"
#include "message.h"

typedef enum spread_way { SPREAD_RUNS, SPREAD_ISLANDS, SPREAD_EVALUATIONS } spread_way;

typedef struct spread_search {
    throng_solver *solver; /* the caller's, which takes rank 0's settings */
    throng_ranks *ranks;
    char *parts_folder; /* of the parts' checkpoints; NULL without any */
    double checkpoint_interval;
    int64_t planned_budget;
    double entered; /* a reading of the clock */

    /* On rank 0: the first failure. */
    throng_status failure;
    char *message;
} spread_search;

static inline spread_way way_of(const throng_solver *solver)
{
    return (spread_way)solver->common[OPTION_SPREAD].integer;
}

/* All ranks. The first failure among them, with its message. */
throng_status agree_on(throng_ranks *ranks, throng_status status);

/* All ranks. Each leaves rank 0's solver done, or else notes a failure. */
void deal_runs(spread_search *search);
void run_islands(spread_search *search);
void farm_evaluations(spread_search *search);

/* ---- In a slot ---- */

/* A solver for some of the runs, which a stop request to the caller's one stops too. */
throng_status create_part(const spread_search *search, int first_run, int runs,
                          throng_solver **part);

/* Begins with the status, its message, and whether this rank has been asked to stop. */
void open_answer(const spread_search *search, throng_status status, message_writer *out);

/* A service's `tend`, for a user that begins with a pointer to the search. */
void stop_if_cancelled(void *user, bool is_cancelled);

/* ---- On rank 0 ---- */

/* A task is a head of so many bytes, and then `count` points, which may be NULL. */
void assign_task(const spread_search *search, int slot, const void *head, size_t size,
                 const double *points, int64_t count);

/* Keeps the thread's message with it, unless the status is OK or a failure came before. */
void note_failure_of(spread_search *search, int rank, throng_status status);

/* The one that was noted, with its message. */
throng_status failure_of(const spread_search *search);

/* Notes a failure, and passes a stop request on. Returns where the answer goes on, or NULL if it
 * was lost. */
const char *read_answer(spread_search *search, int slot, throng_message answer);

bool is_ending(const spread_search *search);
/* Returns the next slot to answer. Once the search is ending, all tasks are cancelled. */
int await_answer(spread_search *search, throng_message *answer);

#endif
