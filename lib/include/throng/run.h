/* The plain data that the host, the back ends and their kernels exchange about a search. It is
 * laid out alike on the CPU and the GPU. Only back ends need it. */
#ifndef THRONG_RUN_H
#define THRONG_RUN_H

#include <stddef.h>
#include <stdint.h>

enum {
    THRONG_MAX_OPTIONS = 16,      /* of one method */
    THRONG_MAX_STATE_ARRAYS = 16, /* of one method */
    THRONG_MAX_STAGES = 8,        /* of one method */
    THRONG_MAX_CONSTANTS = 8,     /* of one method */
    THRONG_MAX_DATA_ARRAYS = 16,  /* of one problem */
    THRONG_MAX_OBJECTIVES = 20,   /* of one problem */
    THRONG_VARIABLE_BYTES = 64    /* of a method's variables for one run */
};

/* The local step's arrays follow the method's, and then each candidate's latest gradient or, with
 * several objectives, its costs as a throng_evaluation has them. */
enum {
    THRONG_LOCAL_POINTS = THRONG_MAX_STATE_ARRAYS,
    THRONG_LOCAL_STEPS,
    THRONG_LOCAL_POLLS,
    THRONG_GRADIENTS,
    THRONG_COSTS = THRONG_GRADIENTS,
    THRONG_ALL_ARRAYS
};

/* What a stage does: see throng_stage in plugin.h. */
typedef enum throng_stage_kind {
    THRONG_STAGE_WORK,   /* calls throng_work for each of `count` items */
    THRONG_STAGE_RANK,   /* `count` doubles, none NaN, into as many throng_ranked */
    THRONG_STAGE_SCAN,   /* `count` uint32_t into their running sums, each with itself */
    THRONG_STAGE_CHARGE, /* `count` int32_t are evaluations that earlier stages made by themselves.
                            They must leave one of the budget, and count once the generation ends */
    THRONG_STAGE_CENSUS, /* an int32_t, at most the population, is how many candidates the
                            generation has; 0 ends the run as finished */
    THRONG_STAGE_GROUP, /* as work, with a whole block of a GPU for each item: see kernel/group.h */
    THRONG_STAGE_ALGEBRA, /* `count` requests to BLAS and LAPACK: see kernel/algebra.h */
    THRONG_STAGE_SURVIVAL /* on a GPU: `count` rows of costs into as many int32_t, which are the
                             order of support/survival.h */
} throng_stage_kind;

/* Which points of a front that does not fit whole live on. */
typedef enum throng_survival_rule {
    THRONG_BY_CROWDING,   /* those farthest from their neighbours, as in NSGA-II */
    THRONG_BY_DIRECTIONS, /* those nearest to reference directions, as in NSGA-III */
    THRONG_BY_PENALTY,    /* likewise, but it counts too how far along its direction a point is */
    THRONG_BY_HYPERVOLUME /* those that add the most: on the host alone */
} throng_survival_rule;

typedef struct throng_survival {
    int count, keep; /* rows */
    int objectives;  /* at least 2 */
    throng_survival_rule rule;
} throng_survival;

/* A ranking has the lowest cost first, and among equals the lowest index. */
typedef struct __attribute__((aligned(16))) throng_ranked {
    double cost;
    int32_t index;
} throng_ranked;

/* The values of throng_stop that a run reaches by itself. */
enum {
    THRONG_RUN_ACTIVE = 0,
    THRONG_RUN_SPENT = 1,
    THRONG_RUN_HIT = 3,
    THRONG_RUN_STALLED = 4,
    THRONG_RUN_FINISHED = 7,
    THRONG_RUN_CONFIRMED = 8,
    THRONG_RUN_HELD = -1 /* for a checkpoint; to callers it is still running */
};

/* In a constrained search, the least cost of an infeasible point. */
#define THRONG_INFEASIBLE_COST 0x1p1000

/* How a variable's value follows from a method's coordinate: see detail/variable_maps.h. */
typedef struct throng_scale {
    double lower, upper;
    double anchor; /* of a log scale; else 0 */
    int32_t is_whole, is_f32;
} throng_scale;

/* What all runs of a search go by. A cost is a value times `sign`, or infinity if the value is not
 * finite: lower is always better. It gains fields at its end. */
typedef struct throng_rules {
    uint64_t seed;
    int64_t budget;     /* evaluations */
    int64_t stagnation; /* evaluations without a new best that end a run */
    double sign;        /* -1 to maximise */
    double options[THRONG_MAX_OPTIONS];
    int32_t constants[THRONG_MAX_CONSTANTS];
    int32_t trace_length; /* slots per run, those of the milestones first; 0 without a trace */
    int32_t milestone_count;
    int32_t runs_per_instance; /* each instance of the problem has its own data and milestones */
    int32_t rounds; /* a candidate's evaluations per generation: 1, plus the local step's */
    int32_t start_count;
    int32_t holds; /* runs wait before the generation that spends their budget */
    int32_t is_constrained;
    int32_t descends; /* the local step is L-BFGS */
    double equality_tolerance;
    int32_t takes_migrants;     /* one more row follows the starts: another island's point */
    int64_t migrant_generation; /* whose first candidate that row replaces; 0 for none */
} throng_rules;

/* One run's record, as of its last round. Arrays and checkpoints hold it, so it never grows. */
typedef struct throng_run {
    double best_cost;
    double target_cost;
    int64_t best_evaluation;
    int64_t evaluations;
    int64_t charged; /* by this generation's stages, and not yet among those */
    int64_t invalid;
    int64_t generation;
    int64_t age; /* generations since the last start or restart */
    int64_t restarts;
    uint32_t number;           /* selects the random streams */
    int32_t batch_size;        /* how many candidates, lowest first, the next round evaluates */
    int32_t stop;              /* a throng_stop */
    int32_t best_candidate;    /* whose point is the best */
    int32_t round;             /* of the generation under way */
    int32_t leading_candidate; /* the best of that generation so far */
    int32_t wanted;            /* the batch size, but for the budget */
    double leading_cost;
    uint64_t variables[THRONG_VARIABLE_BYTES / 8];
} throng_run;

/* The first evaluation to reach a milestone, or the last improvement within a stretch of
 * evaluations; all zero if there was none. */
typedef struct throng_trace_slot {
    int64_t evaluation;
    double cost;
} throng_trace_slot;

#endif
