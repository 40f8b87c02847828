/* Workers that evaluate points by an external program. One thread tends them all. */
#ifndef THRONG_LIB_PROGRAM_POOL_H
#define THRONG_LIB_PROGRAM_POOL_H

#include <stdatomic.h>

#include <throng/backend.h>

#include "../batch.h"
#include "reply.h"

typedef struct agent_news {
    int agent; /* that has answered, or -1 if none did for a while */
    program_reply reply;
    char *failure; /* as in a report; the pool frees it */
} agent_news;

/* Workers elsewhere, each a pool that acts as an agent. */
typedef struct pool_agents {
    void *subject;
    int count;
    void (*begin)(void *subject, int agent, int64_t number, int constraints, const double *point);
    throng_status (*await)(void *subject, agent_news *news);
    void (*cancel)(void *subject); /* each that has begun still answers */
} pool_agents;

typedef struct pool_settings {
    int dim;
    const atomic_bool *stop_requested; /* which comes a little before a batch is cancelled */
    char *const *words;
    int workers, retries;
    double timeout;
    int constraints;           /* that a reply must have; -1 to learn that from the first ones */
    const char *journal;       /* or NULL */
    int64_t done;              /* evaluations that a checkpoint has; -1 in a new search */
    const pool_agents *agents; /* in place of its own workers; or NULL */
} pool_settings;

typedef struct program_pool program_pool;

throng_status open_pool(const pool_settings *settings, program_pool **pool);
void close_pool(program_pool *pool);

/* A batch, as in evaluator_type. A failed poll ends it too. */
throng_status submit_to_pool(program_pool *pool, const double *points, int64_t count);
throng_status poll_pool(program_pool *pool, bool *has_ended);
void cancel_pool(program_pool *pool);
/* Once the batch has ended. After a cancellation or a failure some are unfinished. */
const program_reply *pool_reply(const program_pool *pool, int64_t row);

/* The next batch is for another pool, which keeps the count and the journal. The first failure is
 * then that batch's. */
void act_as_agent(program_pool *pool, int64_t number, int constraints);

/* Its first failure comes with the program's error output. */
evaluator_report report_of_pool(const program_pool *pool);

#endif
