/* A search's state on the CPU. */
#ifndef THRONG_LIB_CPU_SESSION_H
#define THRONG_LIB_CPU_SESSION_H

#include "scorer.h"

/* A thread pool for each kind of work on a run, since each times its own. */
typedef struct run_pools {
    thread_pool rows, stages[THRONG_MAX_STAGES], host_items;
    bool has_shared; /* the host's part has, which may have taken far longer than a generation */
} run_pools;

/* The rows of a tile that are with the objective, in one round. */
typedef struct tile_round {
    int first, count; /* the tile's candidates */
    int round;
    int scored; /* the first so many of them; 0 outside the scoring */
} tile_round;

/* One thread's own. */
typedef struct cpu_worker {
    _Alignas(CACHE_LINE) throng_batch_best batch_best;
    int evaluations; /* in that batch best */
    void *incumbent; /* a row */
    void *tile;
    double *values;  /* of the tile */
    run_pools alone; /* for when this thread has a whole run to itself */

    /* For cpu_salvage. The first worker of a pass has its run and thread pools, while batch bests
     * are open. */
    tile_round scoring;
    throng_run *open_run;
    run_pools *open_pools;
} cpu_worker;

typedef struct cpu_session {
    const throng_job *job;
    throng_run *runs;
    loaded_code code;
    const throng_method_unit *method;
    host_scorer *scorer; /* NULL if the host evaluates */
    bool asks;           /* the method has a part on the host, and that is this session's to run */

    size_t row_bytes;
    void *lower, *upper, *start;
    char *pages; /* holds the next three, each with a part per run */
    size_t page_bytes;
    char *state;
    char *best_points;
    throng_trace_slot *traces;

    int threads;
    cpu_worker *workers;
    run_pools together;
    thread_pool across_runs;
    int *active; /* the runs that have not stopped */
} cpu_session;

/* One pass over a run, by the workers from `first_worker` on. */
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
        own.frame.objective = &own.session->scorer->threads[own.first_worker];
    return own;
}

/* Runs the method's stages, if a generation of the run is about to begin. */
void run_stages(const run_pass *pass);

/* A session for the host's part of a method, whose kernel is on a device. It only proposes and
 * accepts. Close it as any other, whatever the outcome. */
throng_status open_host_side(const throng_job *job, throng_run *runs, cpu_session **opened);

/* The operations of the same names in throng_backend. */
throng_status cpu_advance(void *opened, int generations);
throng_status cpu_propose(void *opened, const int64_t *first_row, double *points);
throng_status cpu_accept(void *opened, const int64_t *first_row, const double *points,
                         const double *values);

#endif
