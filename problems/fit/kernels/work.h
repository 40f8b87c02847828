/* What the host and a fit's tasks share. On the CPU a model's C source follows these files, so
 * their names all begin with fit_. */
#ifndef THRONG_FIT_KERNELS_WORK_H
#define THRONG_FIT_KERNELS_WORK_H

#include <throng/kernel/task.h>

enum {
    FIT_MAX_PARAMETERS = 40,
    FIT_POLISH = 2000,         /* evaluations, at most */
    FIT_ELITES = 8,            /* distinct minima that a group keeps */
    FIT_KEPT = FIT_ELITES + 2, /* points: theirs, and two far apart that fit as well as the best */
    FIT_ROW_BLOCK = 8,         /* a group's rows are padded to a multiple of this, at no weight */
    FIT_WARP = 32              /* threads that share a chunk of rows on a GPU */
};

/* As the choices of their options. */
typedef enum fit_integrator { FIT_SWITCHING, FIT_CASH_KARP, FIT_RKC } fit_integrator;

typedef enum fit_loss { FIT_SQUARES, FIT_SOFT_L1, FIT_HUBER, FIT_CAUCHY, FIT_POISSON } fit_loss;

typedef enum fit_stage { FIT_SEARCHING, FIT_REFITTING, FIT_POLISHING, FIT_PROFILING } fit_stage;

/* As the public flags of a parameter. */
enum { FIT_AT_LOWER = 1, FIT_AT_UPPER = 2, FIT_ENTANGLED = 4, FIT_UNDETERMINED = 8 };

/* Where a descent ended. Its point is in an array of its own. */
typedef struct fit_minimum {
    double rss;      /* infinite for none */
    float doubt;     /* the share of its sum that rounding its parameters could change */
    float sharpness; /* the logarithm of the product of its curvatures */
    int steps;       /* that integrating took there */
    bool settled;
} fit_minimum;

typedef struct fit_count {
    int64_t evaluations, invalid, capped; /* each includes the next */
} fit_count;

typedef struct fit_outcome {
    fit_minimum minimum;
    fit_count count;
    float distance;      /* from the group's best, as for its twins */
    bool is_independent; /* of what the group had found before */
} fit_outcome;

/* Where a descent from a given point ended. */
typedef struct fit_refit {
    fit_minimum end;
    bool has_root; /* its slopes are a square root of J'J, and not that itself */
} fit_refit;

typedef struct fit_group {
    int first_row, rows;
    int measurements;
    double size; /* the weighted sum of their squares */

    fit_count count;
    int rounds, idle_rounds;
    int starts, confirmations; /* independent descents, and those that ended at the best */
    float twins_distance;      /* between those two, in standard errors and squared; or 0 */
    bool has_alternative, skips_events;
    int rank;
    double condition;
    fit_minimum elites[FIT_ELITES]; /* the best first */
} fit_group;

/* The GPU compiles the search with the model, for its very size. The CPU has the search built in,
 * for any size, and compiles only the residuals. */
#ifdef __CUDACC_RTC__
enum { FIT_ROOM = FIT_PARAMETERS };
#define FIT_ROUTINE static __device__ __noinline__
#else
enum { FIT_ROOM = FIT_MAX_PARAMETERS };
#define FIT_ROUTINE static __attribute__((unused))
#endif

/* A pass over the rows sums the products of each two of a row's `terms`, row after row of a lower
 * triangle. The terms are the weighted slopes, if any, and then the residual, so the last sum is
 * that of the squares. */
#define FIT_SUMS(terms) ((terms) * ((terms) + 1) / 2)

/* What a descent needs next: a pass without slopes or with them, or a try at a step. */
typedef enum fit_need {
    FIT_NEEDS_NOTHING,
    FIT_NEEDS_SQUARES,
    FIT_NEEDS_SLOPES,
    FIT_NEEDS_STEP
} fit_need;

/* One descent's view of a group, or of a chunk of its rows. */
typedef struct fit_subject {
    const struct fit_work *work;
    const double *cells; /* from its first row */
    int rows;
    double size;
    bool is_precise; /* polishing, not searching */
    double noise;    /* of the model's values, relative to them */
    double longest_step;
    fit_count count;
    int steps; /* of the latest integration */
    int64_t all_steps;
    const double *shares; /* if not NULL, a pass takes these combinations of the slopes */
} fit_subject;

typedef struct fit_residuals {
    /* May return any sum above `enough` as soon as it has one. With `stores`, it keeps the values.
     */
    double (*rss)(fit_subject *subject, const double *point, double enough, bool stores);
    /* `reach` is a distance over which each parameter matters, for differences. */
    void (*linearise)(fit_subject *subject, const double *point, const double *reach, double *sums);
    /* A derived quantity, and its slopes. */
    double (*derive)(const fit_subject *subject, int quantity, const double *point, double *slopes);
} fit_residuals;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, grouped by meaning */
typedef struct fit_work {
    /* Columns of `stride` rows: the inputs, each response's measurements, and the square roots of
     * their weights. */
    const double *cells;
    int64_t stride;
    int chunk_rows; /* the most that are summed in one go, but for very long groups */

    double lower[FIT_MAX_PARAMETERS], upper[FIT_MAX_PARAMETERS];
    double start[FIT_MAX_PARAMETERS];
    bool is_logarithmic[FIT_MAX_PARAMETERS];
    bool has_start, errors_are_absolute;
    int parameter_count, free_count;
    int estimate_count; /* with the derived quantities */

    bool has_exact_slopes;
    double search_noise, polish_noise;
    double same;        /* sums of squares this close are taken for one minimum */
    double least_pivot; /* below which the slopes are too rough to show a rank */

    uint64_t seed;
    int population;
    int64_t budget, search_budget; /* evaluations per group */
    double target;
    bool ends_when_idle;
    bool must_stop; /* a descent then only looks at the point that it has */

    double start_time;
    double negligible_state; /* or 0, to go by the initial values */
    double longest_step;
    int max_steps;
    bool has_states;

    fit_group *groups;
    const bool *has_offset; /* as in the layout, or NULL if no group has */
    double *elite_points;

    /* Of a launch. */
    fit_stage stage;
    const int *batch; /* its groups */
    fit_outcome *outcomes;
    double *outcome_points;
    bool *goes_on;
    int most_chunks;        /* of any of its groups */
    uint64_t held;          /* a bit for each parameter that a refit or a polish leaves as it is */
    bool wants_information; /* slopes are as Fisher's information has them, and not the loss */

    /* Of refits. Their arrays go by the place of a group in the host's list. */
    int first_place;
    int held_place; /* where all parameters are held, or -1 */
    int refit_evaluations;
    bool refits_roughly; /* as in a search */
    fit_refit *refits;
    double *refit_points; /* from where, and then to where */
    double *refit_slopes; /* J'r and then J'J, or NULL */

    /* Of a wave: some of the batch's descents, whose passes are spread. */
    int first_descent;
    void *descents; /* each a fit_descent, whose size the host does not know */
    fit_need *needs;
    const int *waiting; /* the descents that need a pass */
    int waiting_count;
    int first_chunk;    /* of a launch */
    double *chunk_sums; /* by place among the waiting, and by chunk */

    /* By group. */
    double *parameters, *alternatives, *errors, *correlations;
    unsigned *flags;
    const double *dispersions; /* factors of the variance, or NULL */
    const double *quantiles;   /* the standard errors that an interval of a linear model reaches */
    double *intervals;         /* both ends for each estimate */
    double *fitted;            /* a column per response */

    /* On the CPU alone, where one descent over many rows may take long. */
    fit_residuals residuals;
    void *owner; /* of those */
    bool (*interrupted)(const void *watch);
    const void *watch;
} fit_work;

/* A group's rows are summed in at most so many chunks, which never falls as the rows grow. With
 * the square root, neither a chunk nor the sum of the chunks becomes a long chain. */
THRONG_TASK_FUNCTION int fit_most_chunks(int chunk_rows, int rows)
{
    if (rows <= chunk_rows)
        return 1;
    const int full = (rows - 1) / chunk_rows + 1;
    return (int)throng_least(full, 2 * sqrt((double)rows));
}

/* Whether it knows many minima. A newcomer among them may not have settled yet. */
THRONG_TASK_FUNCTION bool fit_is_rugged(const fit_group *group)
{
    int settled = 0;
    for (int rank = 0; rank < FIT_ELITES; rank++)
        settled += group->elites[rank].settled && group->elites[rank].rss < INFINITY;
    return settled >= FIT_ELITES - 2;
}

/* Parameter j moved, but not past a bound. */
THRONG_TASK_FUNCTION double fit_nudged(const fit_work *work, int j, double value, double by)
{
    return throng_least(throng_greatest(value + by, work->lower[j]), work->upper[j]);
}

#endif
