/* One pass over a run, by the workers from `first_worker` on. */
#ifndef THRONG_LIB_CPU_PASS_H
#define THRONG_LIB_CPU_PASS_H

#include "session.h"

typedef struct run_pass {
    cpu_session *session;
    int instance;
    int first_worker;
    run_pools *pools;
    throng_run_frame frame;
    double *points_out;   /* the run's part of a batch, when the host evaluates */
    const double *points; /* likewise */
    const double *values;
} run_pass;

/* With all the workers. */
run_pass pass_over(cpu_session *session, int run);

/* As one member of its thread pool sees it, who is then the first worker. */
static inline run_pass pass_of_member(const run_pass *pass, int member)
{
    run_pass own = *pass;
    own.first_worker += member;
    if (own.session->scorer)
        own.frame.objective = thread_of(own.session->scorer, own.first_worker);
    return own;
}

/* Runs the method's stages, if a generation of the run is about to begin. */
void run_stages(const run_pass *pass);

#endif
