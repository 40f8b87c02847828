/* A solver's parts: its settings (solver.c), the job made of them (job.c), the search (search.c)
 * and the results (result.c). */
#ifndef THRONG_LIB_SOLVER_H
#define THRONG_LIB_SOLVER_H

#include "../archive/archive.h"
#include "../compile/limit.h"
#include "../constraints/best.h"
#include "../control/control.h"
#include "../form.h"
#include "../options.h"
#include "../problem/problem.h"
#include "../source/prepare.h"
#include "../space/coordinates.h"
#include "checkpoints.h"
#include "fronts.h"
#include "host_round.h"
#include "last_read.h"

typedef struct instance {
    throng_problem *problem;
    int64_t first_run;
} instance;

/* A job with all that it points to. */
typedef struct job_plan {
    throng_job job; /* first, so that its interruption check can find the rest */
    throng_solver *solver;
    throng_rules rules;
    throng_method method; /* as adapted to the job */
    throng_shape shape;
    throng_objective stacked; /* with the data of several instances, or without its form */
    double *stacked_values, *milestones;
    char *first_state;
    bool *is_equality;
    variable_space space;  /* the problem's, with finite bounds */
    double *closed_bounds; /* those, unless they are the problem's own */
    coordinate_box box;
    char *formulas;                    /* as plain C, by which a checkpoint knows them */
    char *tabulated_formulas;          /* what the job has in its place, if they are many */
    const char *local;                 /* the local step's name */
    const throng_control *control;     /* of a search; else NULL, and there is no time limit */
    const atomic_bool *stop_requested; /* then */
    double grace; /* that a generation gets to end by itself, for a checkpoint's sake */
    _Atomic double stop_noticed; /* when that began; else 0 */
    atomic_bool was_cut;         /* the back end has been told to stop within a generation */
} job_plan;

typedef struct result_store {
    bool current;
    throng_result *runs;
    throng_result summary;
} result_store;

/* What a search on ranks puts in place of a solver's own parts: see ../ranks. */
typedef struct rank_parts {
    int count;
    bool takes_migrants;
    int64_t planned_budget; /* in place of the one that the options give; or 0 */

    struct point_farm *farm; /* evaluates the points, if not NULL */
    throng_status (*open_farm)(struct point_farm *farm, evaluator_settings settings,
                               evaluator **opened);
    struct gathering *gathering; /* holds the results, in place of a session */
    void (*release_gathering)(struct gathering *gathering);
} rank_parts;

struct throng_solver {
    throng_problem *problem;
    instance *added;
    int added_count;
    const throng_method *method;
    throng_setting common[COMMON_OPTION_COUNT];
    throng_setting own[THRONG_MAX_OPTIONS];
    bool has_chosen[THRONG_MAX_OPTIONS]; /* of those */
    double *starts;
    int start_count;
    checkpointer checkpoints;
    throng_score score;
    throng_modes *modes;
    char *warnings;
    source_memo sources;
    double seconds_compiling; /* that its creation has spent of the limit on that */
    char *source_report;

    throng_progress_callback watcher;
    void *watcher_user;
    double watch_interval, next_watch;
    throng_control control;

    bool has_chosen_device;
    bool is_of_batch; /* it makes some runs of a larger batch, or replays one */
    rank_parts ranks;

    job_plan plan;
    const throng_backend *backend; /* that was chosen */
    const throng_backend *stepper; /* whose session it is: that one's, the CPU's or a pair's */
    void *session;                 /* NULL until the search begins */
    throng_placement placement;
    char *note;
    throng_run *runs;
    host_round host_round;
    run_archive archive;
    search_fronts fronts;              /* with several objectives */
    best_constraints best_constraints; /* of a constrained search */
    result_store results;
    last_read last_read;
    throng_abandoned abandoned; /* zeroed, unless a call was */

    int burst;       /* the generations that advance_until tries next */
    bool busy;       /* inside a call that may call back */
    bool is_watched; /* inside a progress callback, with the search still under way */
    bool done;
    throng_status outcome; /* once done */
    char *failure;         /* the message of that outcome */
    double seconds, setup_seconds;
    double joules; /* once done */
};

static inline bool has_begun(const throng_solver *solver)
{
    return solver->session || solver->ranks.gathering;
}

/* The CPU's session that a method's ask and tell are in. */
void *host_session(const throng_solver *solver);
/* Whether the next generation is of rows that a device scores for the host's part of a method. */
bool is_paired_turn(const throng_solver *solver);

throng_status check_not_begun(const throng_solver *solver);
throng_status check_objective(const throng_solver *solver);
/* A program may turn out to have some. */
bool may_be_constrained(const throng_solver *solver, bool caller_evaluates);
/* Whether the objective's form suits the constraints, the variables and the options. */
throng_status check_form_suits(const throng_solver *solver, bool caller_evaluates);
/* Whether each equality holds relative to its own scale. The tolerance is then 0. */
bool has_relative_equalities(const throng_solver *solver);
double equality_tolerance(const throng_solver *solver);

/* Instance 0 is the solver's own problem. */
instance instance_at(const throng_solver *solver, int index);

/* A job that can score points, and no more. */
void plan_evaluation(throng_solver *solver, job_plan *plan);
/* For setting a search up, or else for an evaluation, which has no time limit. */
compile_limit limit_of(const throng_solver *solver, bool is_search);
/* Gives a job its source, once its precision is settled. */
throng_status plan_source(throng_solver *solver, bool on_gpu, throng_job *job);

/* What a plan goes by. They are known of the GPU's back end before that is loaded. */
typedef struct backend_traits {
    bool is_cpu, is_gpu;
    bool can_pair; /* see pairing.h */
} backend_traits;

/* A job for the search, with no objective if the caller evaluates. release_plan undoes it. */
throng_status plan_search(throng_solver *solver, bool caller_evaluates, backend_traits backend,
                          job_plan *plan);
/* Parts of that. The last two need the method adapted and the rules planned. */
throng_status plan_instances(const throng_solver *solver, bool caller_evaluates, job_plan *plan);
throng_status plan_milestones(const throng_solver *solver, job_plan *plan);
throng_status plan_state(job_plan *plan);
/* As a shape's find_slopes and rows_that_fill. */
bool find_formula_slopes(const throng_shape *shape, const double *coordinates, double *slopes);
double count_rows_that_fill(const throng_shape *shape);
void release_plan(job_plan *plan);

int first_batch_size(const throng_job *job);
/* Of any generation, the host's included. */
int largest_batch_size(const throng_job *job);
/* Whether the clock or a request says so. */
bool is_stop_due(const job_plan *plan);

/* A back end that scores points itself keeps only their ranking keys. This recovers the values of
 * the runs' best points that are infeasible and, once the search is done, all their constraints. */
throng_status assess_bests(throng_solver *solver);

/* Outside any search, on the options' back end unless one is given. The caller releases the batch,
 * whatever the outcome. */
throng_status score_points(throng_solver *solver, const throng_backend *backend,
                           evaluation_batch *batch);
throng_status score_in_f64(throng_solver *solver, bool with_gradient, evaluation_batch *batch);
void free_modes(throng_modes *modes);

/* The parts of throng_solver_run, for a search of one run that is directed from outside. The second
 * returns at that generation, after so many seconds, or when the run ends, holds or must stop. */
throng_status begin_search(throng_solver *solver, bool caller_evaluates);
throng_status advance_until(throng_solver *solver, int64_t generation, double seconds);
throng_status end_search(throng_solver *solver, throng_status status);
void release_search(throng_solver *solver);

throng_status search_outcome(const throng_solver *solver); /* once done, with its message */
void watch_search(throng_solver *solver);
void watch_if_due(throng_solver *solver);

/* Makes the results current. */
throng_status read_results(throng_solver *solver);

#endif
