/* What the evaluator of an external program is told: its pool of workers, or the agents for them.
 */
#ifndef THRONG_LIB_EVALUATORS_PROGRAM_H
#define THRONG_LIB_EVALUATORS_PROGRAM_H

#include <stdatomic.h>

#include "../program/reply.h"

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
    const atomic_bool *stop_requested; /* which comes a little before a batch is cancelled */
    char *const *words;
    int workers, retries;
    double timeout;
    int constraints;           /* that a reply must have; -1 to learn that from the first ones */
    const char *journal;       /* or NULL */
    int64_t done;              /* evaluations that a checkpoint has; -1 in a new search */
    const pool_agents *agents; /* in place of its own workers; or NULL */
} pool_settings;

#endif
