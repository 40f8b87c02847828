/* Adding a back end: something that holds a search's state and runs its method's phases. The host
 * checks the job, owns the clock and the stop request, and presents the results. */
#ifndef THRONG_BACKEND_H
#define THRONG_BACKEND_H

#include <stdbool.h>
#include <string.h>

#include <throng/plugin.h>
#include <throng/run.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum throng_objective_form {
    THRONG_FORM_NONE, /* ask and tell */
    THRONG_FORM_FUNCTION,
    THRONG_FORM_CALLBACK,
    THRONG_FORM_BATCH,
    THRONG_FORM_DEVICE,
    THRONG_FORM_SOURCE,
    THRONG_FORM_PERMUTATION,
    THRONG_FORM_CONSTRAINED,
    THRONG_FORM_COMMAND,
    THRONG_FORM_OBJECTIVES
} throng_objective_form;

enum { THRONG_NOWHERE = -1, THRONG_IN_LINKED_FILES = -2 };

/* What a user's source is compiled and linked with. Each list of words is NULL, or ends with one.
 */
typedef struct throng_project {
    const throng_source *sources; /* beside the objective's own */
    int source_count;
    char **include_folders;
    char **macros;     /* NAME or NAME=VALUE */
    char **link_words; /* in order: -LFOLDER, -lNAME, and the paths of objects and libraries */
    bool is_on_disk;   /* each source's text only includes its file */

    /* Known once there is a solver. The places are those of `objective`, and of objective_gradient
     * or swap_delta: a source by its index, with the objective's own as 0, or one of the above. */
    int objective_place, companion_place;
    uint64_t digest; /* of the user's files, headers and libraries, and of the macros */
} throng_project;

typedef struct throng_objective {
    throng_objective_form form;
    bool thread_safe;
    bool permutes;       /* its points are permutations, which a source takes as ints */
    bool has_swap_delta; /* as a callback or in its source */
    throng_function function;
    throng_callback callback;
    throng_batch_callback batch;
    throng_device_callback device;
    throng_permutation_callback permutation;
    throng_swap_callback swap_delta;
    void *user;

    throng_source source;
    const char *entry;
    int scratch;
    int data_count;
    throng_data_array data[THRONG_MAX_DATA_ARRAYS];

    throng_constrained_callback constrained;
    int constraints, inequalities; /* that it gives beside its value; the inequalities come first */

    bool has_gradient; /* as a callback or in its source */
    throng_gradient_callback gradient;
    void *gradient_user;

    const throng_project *project; /* of a user's own source; NULL for a family's or a formula's */

    int further_values; /* of further objectives: they follow the first, before the constraints */
    throng_objectives_callback objectives;
} throng_objective;

/* The function that its source defines. The entry of a user's own is always "objective". */
static inline const char *throng_entry_function(const throng_objective *objective)
{
    return objective->further_values > 0 && strcmp(objective->entry, "objective") == 0
               ? "objectives"
               : objective->entry;
}

/* How the loops of one evaluation are shared, and what it should cost. All zero if unknown. */
typedef struct throng_sharing {
    int chunks; /* the most that a loop is cut into, for threads or for blocks; or 0 */

    int team_width;     /* GPU threads of one block that work on a point */
    int reductions;     /* the most that a loop of chunks has */
    int64_t team_bytes; /* that they share */

    /* Estimates in simple operations: of all the threads' work, and of the longest chain of it. */
    double cpu_time, cpu_latency, gpu_time, gpu_latency;
} throng_sharing;

/* What the host has made of an objective's source, for one back end and precision. */
typedef struct throng_prepared_source {
    bool is_rewritten; /* `text` is to be compiled, in place of the objective's own */
    char *text;
    char *flags; /* more for the compiler of that text, separated by spaces; or NULL */

    bool long_form;    /* it takes the working precision, not always doubles */
    bool type_generic; /* its maths functions follow their arguments' type */
    bool uses_team;    /* it has loops of <throng/team.h> */
    bool allocates;

    throng_sharing sharing;

    char *note;   /* why it could not be analysed, or NULL */
    char *report; /* lines on what was found in it, or NULL */

    uint64_t digest; /* of all that the preprocessor read, or 0 */
} throng_prepared_source;

/* In the order of the choices of the options `schedule`, `memory` and `simd`. */
typedef enum throng_schedule {
    THRONG_SCHEDULE_AUTO,
    THRONG_SCHEDULE_RESIDENT,
    THRONG_SCHEDULE_STREAMING,
    THRONG_SCHEDULE_SPLIT
} throng_schedule;
typedef enum throng_memory {
    THRONG_MEMORY_AUTO,
    THRONG_MEMORY_TEXTURE,
    THRONG_MEMORY_GLOBAL
} throng_memory;
typedef enum throng_simd {
    THRONG_SIMD_AUTO,
    THRONG_SIMD_PORTABLE,
    THRONG_SIMD_AVX2,
    THRONG_SIMD_AVX512
} throng_simd;

/* Compiled code, allocated with malloc. */
typedef struct throng_binary {
    char *bytes;
    size_t size;
} throng_binary;

/* What the host does for a back end that compiles. */
typedef struct throng_toolchain {
    /* The headers that kernel files include, by the names that they include them by. */
    const throng_source *headers;
    int header_count;

    /* Preprocessor text, to be freed: definitions for the precision and the objective's data names
     * and entry, or a source under its own name and line numbers. NULL without memory. */
    char *(*definitions)(bool f32, const throng_objective *objective);
    char *(*cite)(const throng_source *source);
    char *(*cite_method)(const throng_method *method); /* its preambles, and then its kernel */

    /* Whether a word occurs in a source, outside comments. */
    bool (*mentions)(const char *text, const char *word);

    /* The code cache. `key` must spell out all that shapes the code, other than `headers`. */
    bool (*cache_load)(const char *key, throng_binary *binary);
    void (*cache_store)(const char *key, const throng_binary *binary);

    /* A name for the code that calls an objective. A fault there is the source's, so this is a
     * hint. */
    const char *(*signature_hint)(const throng_objective *objective);

    /* As `cite`, for an objective: as it was prepared, or as written if that is NULL. */
    char *(*cite_objective)(const throng_objective *objective,
                            const throng_prepared_source *source);

    /* Waits until `is_done`, or fails as stopped if a request or the time limit comes first. `name`
     * is what is being compiled. The first `free_seconds` do not count as time spent on a user's
     * source: all, if there is none in it. */
    throng_status (*await_compiler)(bool (*is_done)(void *subject), void *subject, const char *name,
                                    double free_seconds);
} throng_toolchain;

/* A checked request, which outlives the session opened on it. */
typedef struct throng_job throng_job;
struct throng_job {
    size_t size;
    const throng_host *host;
    const throng_toolchain *toolchain;
    const throng_objective *objective;
    const throng_method *method;
    const throng_rules *rules;

    bool f32;
    int dim, population, runs;
    int instances;               /* each of the objective's data arrays is so many, end to end */
    const double *milestones;    /* falling costs, likewise */
    const double *lower, *upper; /* exact in the working precision, as are the starts */
    const double *start;         /* throng_start_rows of them, or NULL */

    size_t state_bytes; /* of one run */
    size_t state_offsets[THRONG_ALL_ARRAYS];
    const char *first_state; /* the start of each run's state; the rest is zero */
    size_t first_state_bytes;
    int stage_count;
    throng_stage stages[THRONG_MAX_STAGES];

    int threads; /* at most */
    int device;
    throng_schedule schedule;
    throng_memory memory;
    throng_simd simd;

    /* Whether the search should end now. Cheap, and safe from any thread. */
    bool (*interrupted)(const throng_job *job);
    /* Passes a compiler's warnings about the objective on to the user. */
    void (*warn)(const throng_job *job, const char *text);

    /* For a back end that evaluates a source itself, by detail/variable_maps.h and
     * detail/constraints.h. Any other objective of such a job is the host's to evaluate. */
    const throng_scale *scales; /* per variable, or NULL */
    const char *formulas; /* NULL, or the body of a function of `x` that returns their violation */

    /* Every evaluation gives its gradient too, in f64 and without constraints. That follows each
     * value in `evaluate` and `accept`, and a search keeps it in the array THRONG_GRADIENTS. */
    bool with_gradient;

    const throng_prepared_source *source; /* if the objective is one; else NULL */
    const throng_shape *shape;            /* as the method adapted it; NULL outside a search */

    /* The evaluation of a row, from the objective's own numbers. `room` is for a point and all the
     * constraints. */
    void (*assess)(const throng_job *job, const double *coordinates, const double *numbers,
                   double *room, throng_evaluation *evaluation);

    /* The host ranks the points, and may move them between `propose` and `accept`. */
    bool host_judges;
    /* The CPU holds the search, and the chosen back end only scores its rows. */
    bool host_steps;
};

/* A value, and what follows it. */
static inline int throng_numbers_per_point(const throng_job *job)
{
    return 1 + (job->with_gradient ? job->dim
                                   : job->objective->further_values + job->objective->constraints);
}

static inline size_t throng_start_rows(const throng_job *job)
{
    return (size_t)job->rules->start_count + (size_t)job->rules->takes_migrants;
}

/* What a back end reports of a session that it has opened. It outlives the session, which may bring
 * it up to date. */
typedef struct throng_placement {
    char device[128];
    const char *schedule;
    const char *memory;
    bool host_evaluates; /* drive it by propose and accept, not by advance */
    int64_t memory_bytes;
    const char *note; /* for the result, such as why it has fewer threads; or NULL */
} throng_placement;

struct throng_backend {
    size_t size;
    const char *name;
    const char *help;

    throng_status (*describe)(const throng_host *host, int device, char *text, size_t size);

    /* Compiles what `open` would, without needing the device. */
    throng_status (*compile)(const throng_job *job);

    /* Scores rows outside any search: the job's bounds and state are not set. Each value is
     * followed by the objective's constraints. */
    throng_status (*evaluate)(const throng_job *job, const double *points, int64_t count,
                              double *values);

    /* `runs` holds the job's initial records. The session updates them here and in each later call:
     * it runs the method's stages as soon as a generation is due. */
    throng_status (*open)(const throng_job *job, throng_run *runs, throng_placement *placement,
                          void **session);
    void (*close)(void *session);

    /* Takes each active run through up to `generations` generations. */
    throng_status (*advance)(void *session, int generations);

    /* One round of a generation, in two halves. Run r has the rows from first_row[r] up to
     * first_row[r + 1]. After an interruption, accept gets the same layout cut short. */
    throng_status (*propose)(void *session, const int64_t *first_row, double *points);
    throng_status (*accept)(void *session, const int64_t *first_row, const double *points,
                            const double *values);

    /* Copies out every run's best point and trace slots. */
    throng_status (*read)(void *session, double *best_points, throng_trace_slot *traces);

    /* Optional: see queue.h. Without it, the CPU does such work. */
    const struct throng_queue_operations *queue;

    /* Optional, for checkpoints and islands, with throng_goes_on before each generation. The first
     * copies out a stretch of the runs' states, which lie end to end. The second takes over the
     * job's rules, its migrant and the runs' records as they now are and, unless `state` is NULL,
     * what was copied and read. */
    throng_status (*copy_state)(void *session, size_t offset, size_t size, void *bytes);
    throng_status (*restore)(void *session, const void *state, const double *best_points,
                             const throng_trace_slot *traces);

    /* Optional. As throng_context_energy. */
    double (*read_energy)(const throng_host *host, int device);
    /* Optional. Turns a symmetric matrix into its eigenvectors, a row each, by rising eigenvalue.
     */
    throng_status (*diagonalise)(const throng_host *host, int device, int n, double *matrix,
                                 double *eigenvalues);

    /* Optional, for host methods and relative equalities. As `evaluate`, for one batch after
     * another of up to `most_rows`. The first names the device, and adds its memory. The second
     * takes only a short while, and lowers `count` to the rows that it got through. */
    throng_status (*open_scorer)(const throng_job *job, int64_t most_rows,
                                 throng_placement *placement, void **scorer);
    throng_status (*score)(void *scorer, const double *points, int64_t *count, double *numbers);
    void (*close_scorer)(void *scorer);

    /* Optional, with those three, for a method's part on the host. They undo `copy_state` and
     * `read`. The second also takes over the runs' records. */
    throng_status (*write_state)(void *session, size_t offset, size_t size, const void *bytes);
    throng_status (*write_best)(void *session, const double *best_points,
                                const throng_trace_slot *traces);
};

#ifdef __cplusplus
}
#endif

#endif
