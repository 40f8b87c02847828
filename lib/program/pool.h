/* Workers that evaluate points by an external program. One thread tends them all. */
#ifndef THRONG_LIB_PROGRAM_POOL_H
#define THRONG_LIB_PROGRAM_POOL_H

#include <stdatomic.h>

#include <throng/backend.h>

#include "reply.h"

typedef struct agent_news {
    int agent; /* that has answered, or -1 if none did for a while */
    program_reply reply;
    char *failure; /* as pool_first_failure; the pool frees it */
} agent_news;

/* Workers elsewhere, each of which calls run_alone. */
typedef struct pool_agents {
    void *subject;
    int count;
    void (*begin)(void *subject, int agent, int64_t number, int constraints, const double *point);
    throng_status (*await)(void *subject, agent_news *news);
    void (*cancel)(void *subject); /* each that has begun still answers */
} pool_agents;

typedef struct pool_settings {
    const throng_job *job;             /* for the dimension, and whether to stop */
    const atomic_bool *stop_requested; /* which comes a little before that */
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

/* Gives each point its reply, in place of any earlier one. After an interruption or a failure some
 * are unfinished. */
throng_status run_batch(program_pool *pool, const double *points, int64_t count,
                        program_reply *replies);

/* For another pool, which keeps the count and the journal. The first failure is then this point's.
 */
throng_status run_alone(program_pool *pool, int64_t number, int constraints, const double *point,
                        program_reply *reply);

int pool_constraints(const program_pool *pool);
/* The share of the workers' time, since the pool was opened, in which a program was running. */
double pool_busy_share(const program_pool *pool);
/* What went wrong in the first evaluation that failed, with its error output; or NULL. */
const char *pool_first_failure(const program_pool *pool);

#endif
