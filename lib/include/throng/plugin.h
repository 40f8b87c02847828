/* Adding methods, problems and back ends. The built-in ones use these same descriptors.
 *
 * A plugin is a shared object that defines THRONG_PLUGIN. What a method or a family needs arrives
 * in a table; for the rest of the library, link to libthrong. Descriptors are copied, but what they
 * point to must outlive the context. They begin with their own size so that they can gain fields.
 */
#ifndef THRONG_PLUGIN_H
#define THRONG_PLUGIN_H

#include <stdbool.h>
#include <stdio.h>

#include <throng/run.h>
#include <throng/throng.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct throng_host throng_host;
typedef struct throng_backend throng_backend; /* see backend.h */

/* Defines `name` as the text of a file, found from where the compiler runs. */
#define THRONG_EMBED(name, path)                                                                   \
    __asm__(".pushsection .rodata\n.hidden " #name "\n.globl " #name "\n" #name ":\n"              \
            ".incbin \"" path "\"\n.byte 0\n.popsection");                                         \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT(*-parentheses) */

/* C source, and the name that compile errors cite it by. */
typedef struct throng_source {
    const char *name;
    const char *text;
} throng_source;

/* ---- Methods ---- */

typedef struct throng_data_array {
    const char *name;
    const double *values;
    int rows, columns;
} throng_data_array;

/* What a method may size its state by. */
typedef struct throng_shape {
    int dim;
    int population;
    size_t real_size;      /* sizeof(throng_real) */
    const double *options; /* in the descriptor's order; a choice is its position in the list */

    /* The name of the problem's type, if the method lists it or the type describes itself to all.
     * Otherwise that of its space: "real" or "permutation". */
    const char *kind;
    const double *lower, *upper;       /* equal where a variable is fixed or an item pinned */
    const throng_data_array *matrices; /* the data arrays, where `kind` is a type's own */
    double sign;                       /* a cost is a value times this */
    bool has_swap_delta;               /* the kernel may call throng_swap_cost */
    bool on_gpu;

    /* These four are zero unless the method's `adapt` sets them. */
    int64_t candidates;                  /* of a generation, where that is not the population */
    int64_t default_evals;               /* in place of the usual default budget */
    int constants[THRONG_MAX_CONSTANTS]; /* for throng_constant */
    int64_t default_stagnation;          /* of a search without a budget or a time limit */

    const void *details; /* what else the type tells its methods */

    int64_t budget; /* evaluations of a run: given, usual, or INT64_MAX under a time limit alone */
    bool is_fused;  /* a GPU evaluates the objective in the method's own kernel */
    /* For `adapt` to set, where asking for the population that it chose would be another search.
     * The option then stays absent. */
    bool has_no_fixed_population;
    bool has_atoms; /* as the host table's set_atoms says */

    bool caller_evaluates; /* by ask and tell, so the problem's objective is not used */
    int start_count;
    const int *saved_constants; /* of the checkpoint that the search resumes; else NULL */
    /* For `adapt` to say when an option does nothing in this job, as in "with topology=ring". Any
     * value but its default is then refused. */
    const char *no_effect[THRONG_MAX_OPTIONS];

    const unsigned char *flags; /* of each variable, such as THRONG_INTEGER; or NULL for none */
    int constraint_count;       /* -1 where a program has yet to reveal it */
    const bool *is_equality;    /* of each, in an evaluation's order */
    double equality_tolerance;
    bool has_gradient; /* which `adapt` can ask for, by setting the method's kind to "gradient" */
    /* Whether `adapt` may give a kernel method `ask` and `tell` too. It then sets the most rows
     * that one `ask` writes. */
    bool takes_host_part;
    int host_rows;
    bool ends_when_confirmed; /* by the option confirm, or for want of any limit */
    /* Where the objective and all constraints are formulas; else NULL. Writes `dim` exact slopes by
     * the coordinates for the value, and then for each constraint. False if it cannot, as where one
     * is infinite. */
    bool (*find_slopes)(const struct throng_shape *shape, const double *coordinates,
                        double *slopes);
    /* A part on the host is then asked only every so many of the kernel's generations, and each of
     * its own takes a round trip to the device. */
    bool is_paired;
    /* Where `is_fused`: the evaluations that a GPU makes in about the time of one. Infinity if the
     * objective is light, or its work unknown. */
    double (*rows_that_fill)(const struct throng_shape *shape);
    int64_t usual_budget; /* for a problem of this size */
    bool has_limit;       /* the user gave a budget or a time */
    int saved_population; /* of the checkpoint that the search resumes; else 0 */

    int objective_count;
    unsigned maximized; /* a bit for each objective */
} throng_shape;

/* Work on a run's state that comes before each generation and involves many candidates. A stage
 * sees all that earlier stages and generations wrote. It arrives zeroed. */
typedef struct throng_stage {
    throng_stage_kind kind; /* see run.h */
    int count;
    int input, output;   /* two state arrays, except for work */
    int keep;            /* how much of a ranking is wanted: the rest may be left unset */
    bool once;           /* only before the first generation */
    bool tuned;          /* work that the method's gpu_kernel can do */
    bool has_restarts;   /* a census: a second int32_t is the run's number of restarts */
    int threads;         /* of that kernel's blocks: whole warps, and the same in every stage */
    size_t shared_bytes; /* that it would like for each block */
    double effort; /* if it outweighs the generation: as long as proposing how many coordinates? */
} throng_stage;

/* What is known of a point once it has been evaluated. */
typedef struct throng_evaluation {
    const double *point; /* as the objective saw it */
    bool has_failed;     /* a program gave no answer */
    double value, violation;
    double cost; /* as in method.h: lower is better, and infinity if the point is invalid */
    int constraint_count;
    const double *constraints; /* the objective's own, and then the formulas */
    const double *gradient;    /* for a method of the kind "gradient"; else NULL */
    const double *values;      /* of each objective */
    /* With several, one for each: lower is better. A point that is infeasible or invalid has its
     * `cost` in all, so any feasible one dominates it. `value` and `cost` are of the first. */
    const double *costs;
} throng_evaluation;

/* One run, as a host method sees it during one call. */
typedef struct throng_host_search throng_host_search;
struct throng_host_search {
    const throng_shape *shape;
    const double *lower, *upper; /* of the coordinates */
    int64_t generation, evaluations_left;
    void *state[THRONG_MAX_STATE_ARRAYS];
    /* The next random number, in [0, 1). They follow from the seed, the run and the call alone. */
    double (*uniform)(throng_host_search *search);
    int64_t evaluations; /* made so far */
    bool is_confirmed;   /* `ask` sets it to end the run. Its rows wait for a larger budget */
    double best_cost;    /* of the run; infinity until a point is valid */
    const double *best_coordinates;
    bool has_samples; /* the `ask` of a part sets it to have its rows moved onto equalities */
    /* Calls `work` for each of `count` items, in any order, on the search's threads. Returns false
     * if it left some out because the search is ending. */
    bool (*share)(throng_host_search *search, int count, void (*work)(void *subject, int item),
                  void *subject);
    /* Whether a stop request or the time limit has come, for an `ask` that takes long. */
    bool (*is_ending)(const throng_host_search *search);
};

typedef struct throng_method throng_method;
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): plugins fix the order */
struct throng_method {
    size_t size;
    const char *name;
    const char *help;
    const char *kind;     /* what it searches: "real", "gradient", "permutation", "front" for
                             several objectives, or a problem type's name; or several of those, as
                             "real|permutation" */
    int priority;         /* the highest one is the default method; leave it 0 */
    throng_source kernel; /* the phases: see method.h */

    const throng_option *options; /* at most 16, each with a default */
    int option_count;

    int min_population;
    int (*default_population)(int dim);

    /* Each run's state: at most 16 arrays, which the core allocates and zeroes. */
    const char *const *state_names;
    int state_count;
    size_t (*state_bytes)(const throng_shape *shape, int array);

    int stage_count; /* at most 8 */
    void (*describe_stage)(const throng_shape *shape, int index, throng_stage *stage);
    /* Optional CUDA that follows the kernel and must give the same bits as its throng_work, but
     * with a block per item: throng_block_work(search, stage, item, shared). `shared` is the memory
     * that the stage asked for, or null if the card has less. */
    throng_source gpu_kernel;
    throng_source preambles[4]; /* optional: precede the kernel, for what several kernels share */

    bool gathers;      /* the kernel calls throng_gather, so a texture is of use */
    const char *local; /* a local step that is part of the method, such as "pattern" */

    /* Optional. Suits a copy of this descriptor, from `kernel` on but for the options, and the
     * shape to one job, or refuses it. The population is 0 unless the user chose one. It may set
     * that, the precision, and the shape's four fields for it. Dropping the kernel's text for `ask`
     * and `tell` makes a host method. */
    throng_status (*adapt)(const throng_host *host, throng_shape *shape, throng_method *method);
    /* Optional. Gives a state array, which arrives zeroed, its first content. Only the first
     * `filled_count` arrays get one. */
    void (*fill_state)(const throng_shape *shape, int array, void *bytes);
    int filled_count;

    bool defers; /* asked for a problem of another kind, it gives way to that kind's default */

    /* A host method has these two in place of a kernel and stages. `ask` writes up to `population`
     * rows of coordinates and returns how many; none ends the run as finished. `tell` then gets
     * each row in turn, as it was evaluated. Both run on the solver's thread.
     *
     * As a part of a kernel method, `ask` follows the stages, on any thread. If it returns rows,
     * they are the generation, and the kernel and its stages wait until it returns none. */
    int (*ask)(throng_host_search *search, double *rows);
    void (*tell)(throng_host_search *search, int row, const double *coordinates,
                 const throng_evaluation *evaluation);

    /* Checkpoints keep state arrays by name, so a later version may add, drop and reorder them.
     * Raise this number if one changes its size or meaning, or if the constants change. */
    int state_version;
    /* Optional. Fills one run's array, which arrives with its first content, from what an earlier
     * version saved under that name. Returns false if it cannot. Without this, an array is copied
     * if its size is the same. */
    bool (*migrate_state)(const throng_shape *shape, int array, int saved_version,
                          const void *saved, size_t saved_size, void *bytes);

    /* Optional, with `ask`: how many independent restarts have ended at the best point. */
    int (*count_confirmations)(const throng_host_search *search);

    /* Optional, for a part on the host. They spare copying between the host and a GPU: how many of
     * the last state arrays are that part's alone, and how much of each other one it uses, from
     * the start. */
    int host_state_count;
    size_t (*shared_bytes)(const throng_shape *shape, int array);

    /* Optional, for a host method of fronts. From this population on, where a GPU can score real
     * variables itself, the shape is `on_gpu`. `adapt` must then put a kernel with a stage of
     * survival in the place of `ask` and `tell`. */
    int least_population_on_gpu;
    throng_survival_rule survival_rule; /* of that stage */
    int points_array;                   /* the state array with a point for each row of its costs */
};

/* ---- Problems ---- */

struct throng_file; /* see support/words.h */

/* A kind of problem. It gives the points of a space their meaning, and methods ask for it by name.
 * All but the first four members are optional. */
typedef struct throng_problem_type {
    size_t size;
    const char *name;          /* for throng_problem_kind, and a method's `kind` */
    const char *noun, *plural; /* for messages, as in "a subset" and "subsets" */
    throng_space space;
    const char *item, *place; /* what messages call a permutation's indices and entries */

    /* What callers may not change, from when the problem has its objective. */
    bool owns_objective; /* and its data */
    bool owns_variables; /* bounds, pins and flags; nor may they add constraints or a gradient */
    bool owns_direction;

    bool needs_f64;
    bool needs_own_method; /* one that knows only the space cannot search it */
    bool has_no_islands;

    const throng_option *options; /* for listings */
    int option_count;
    const char *(*get)(const throng_problem *problem, const char *option);

    /* Refuses a caller's point that is of the space, but no solution. */
    throng_status (*check_point)(const throng_problem *problem, const double *point);
    /* Adds to what a method is about to learn. */
    void (*describe)(const throng_problem *problem, throng_shape *shape);
    /* For a sampled objective: the value of a point by samples that no search has seen. */
    double (*estimate)(const throng_problem *problem, const double *point, double *standard_error);

    /* A solution as one line of text, without its end; and back. */
    void (*write_solution)(const throng_problem *problem, const double *point, FILE *out);
    throng_status (*parse_solution)(const throng_problem *problem, const char *text, double *point);

    void (*free_details)(void *details);

    /* A solution in a file with one of these endings, such as ".a|.b", or with NULL any. Other
     * files are the space's: tables of variables, or of items and places. The point arrives zeroed.
     */
    const char *solution_endings;
    throng_status (*read_solution_file)(const throng_problem *problem,
                                        const struct throng_file *file, double *point);
    throng_status (*write_solution_file)(const throng_problem *problem, const char *path,
                                         const double *point, double value, FILE *out);
    const char *const *solution_files; /* for a result folder: their names, up to a NULL */
    int solution_columns;              /* a table of variables may have rows of this many */

    /* If its one constraint is a count, the words that follow that in a message. An infeasible
     * point's value is then reported as infinity. */
    const char *violation_counts;
} throng_problem_type;

/* Gives a problem a type, or with NULL takes it away. A type of permutations turns a new problem
 * into one, of any length. The problem owns `details`, even if this fails. */
THRONG_API throng_status throng_problem_set_type(throng_problem *problem,
                                                 const throng_problem_type *type, void *details);
THRONG_API bool throng_problem_has_type(const throng_problem *problem,
                                        const throng_problem_type *type);
THRONG_API void *throng_problem_details(const throng_problem *problem);
THRONG_API throng_context *throng_problem_context(const throng_problem *problem);
/* Its data arrays, in the order added. */
THRONG_API const throng_data_array *throng_problem_data(const throng_problem *problem);
/* As throng_problem_set_source, for a source whose objective is the function `entry`. */
THRONG_API throng_status throng_problem_set_entry(throng_problem *problem,
                                                  const throng_source *source, const char *entry);

/* For a type's own code, since they pass over what it owns. */
THRONG_API throng_status throng_problem_replace_range(throng_problem *problem, int index,
                                                      double lower, double upper);
THRONG_API throng_status throng_problem_replace_callback(throng_problem *problem,
                                                         throng_callback callback, void *user,
                                                         unsigned flags);

/* Gives a problem the one that an earlier release made of the same input, to own; or NULL. That has
 * the same type and size. A solver whose checkpoint is of it goes on with it. */
THRONG_API void throng_problem_set_earlier(throng_problem *problem, throng_problem *earlier);
THRONG_API throng_problem *throng_problem_earlier(const throng_problem *problem);

/* Passes `status` on, and leaves no problem behind if it is a failure. */
THRONG_API throng_status throng_problem_keep_if(throng_status status, throng_problem **problem);

/* What throng_problem_load_with was given. Only the library makes one. */
typedef struct throng_input {
    throng_context *context;
    const char *path;
    const char *const *options;
    struct throng_kept_file *files;
} throng_input;

/* Its value, which is "on" if it has none; or NULL if it is absent. */
THRONG_API const char *throng_input_option(const throng_input *input, const char *name);
/* The file that an option names, or with NULL the one at `path`. It is read once, so it may be a
 * pipe, and it stays with the problem. */
THRONG_API throng_status throng_input_file(throng_input *input, const char *option,
                                           const struct throng_file **file);

enum { THRONG_CLAIM_OF_ENDING = 10 };

/* Problems that can be asked for by name, or loaded from files. */
typedef struct throng_family throng_family;
struct throng_family {
    size_t size;
    const char *name;
    const char *help;
    const char *kind;     /* "real", "front", "permutation", or the name of a type */
    const char *variants; /* for listings, such as "shifted|rotated"; or NULL */
    int default_dim, min_dim, max_dim;
    const void *details; /* the plugin's own */

    /* Gives a new problem its bounds and objective. `variant` is what follows the first colon of
     * the requested name, or "". Refuse one that means nothing. NULL if the family has no instances
     * by name. */
    throng_status (*define)(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem);

    /* For a family whose instances are files: their endings, such as ".dat|.txt", and what makes a
     * problem of one. It may leave a problem behind on failure. */
    const char *endings;
    throng_status (*read)(const throng_host *host, throng_context *context, const char *path,
                          throng_problem **problem);

    /* Optional: the one dimension that a variant has, or 0 if it takes any. */
    int (*dim_of)(const char *variant);

    /* Optional: registers a type of its own, which is its `kind`. `define` gets a problem that has
     * it. */
    const throng_problem_type *type;

    /* In place of `read`, for files that need options. Any but these, such as "a|b", are refused.
     */
    const char *load_options;
    throng_status (*load)(throng_input *input, throng_problem **problem);
    /* Optional: how strongly it claims a file without one of its endings, or 0. The strongest claim
     * wins, and an ending is one of THRONG_CLAIM_OF_ENDING. */
    int (*claim)(throng_input *input);

    /* Optional: where the default dimension depends on the variant. */
    int (*default_dim_of)(const throng_family *family, const char *variant);
};

/* ---- The host ---- */

struct throng_host {
    size_t size;

    /* Sets the thread's message and returns `status`. */
    throng_status (*fail)(throng_status status, const char *format, ...)
        __attribute__((format(printf, 2, 3)));

    throng_status (*add_method)(throng_context *context, const throng_method *method);
    throng_status (*add_family)(throng_context *context, const throng_family *family);
    throng_status (*add_backend)(throng_context *context, const throng_backend *backend);
    /* For a back end that builds on another. */
    throng_status (*find_backend)(throng_context *context, const char *name,
                                  const throng_backend **backend);

    /* As the throng_problem_ functions of the same names. */
    throng_status (*set_bounds)(throng_problem *problem, const double *lower, const double *upper);
    throng_status (*set_callback)(throng_problem *problem, throng_callback callback, void *user,
                                  unsigned flags);
    throng_status (*add_data)(throng_problem *problem, const char *name, const double *values,
                              int rows, int columns);
    throng_status (*set_scratch)(throng_problem *problem, int count);
    /* Source whose objective is the function `entry`, so that one file can hold a family. */
    throng_status (*set_source)(throng_problem *problem, const throng_source *source,
                                const char *entry);
    /* Call this last: the other setters clear it. */
    void (*set_optimum)(throng_problem *problem, double value);

    throng_status (*create_assignment)(throng_context *context, int n, const double *flows,
                                       const double *distances, throng_problem **problem);
    /* A whole text as a number, whatever the locale. */
    bool (*parse_number)(const char *text, double *number);

    /* As the throng_problem_ functions of the same names. */
    throng_status (*set_variable)(throng_problem *problem, int index, const char *name,
                                  unsigned flags);
    throng_status (*set_constraints)(throng_problem *problem, int inequalities, int equalities);

    /* Likewise. `map` is NULL, or an x and a y to draw each row at. */
    throng_status (*create_tour)(throng_context *context, int n, const double *rows, int columns,
                                 const char *metric, const double *map, throng_problem **problem);
    throng_status (*set_atoms)(throng_problem *problem, int is_so);
    throng_status (*set_gradient)(throng_problem *problem, throng_gradient_callback gradient,
                                  void *user);

    size_t shape_size; /* of the throng_shape that methods get */
};

/* The entry point: THRONG_PLUGIN(host, context) { return host->add_method(context, &mine); } */
#ifndef THRONG_PLUGIN_ENTRY
#define THRONG_PLUGIN_ENTRY throng_plugin_init
THRONG_API
#endif
throng_status THRONG_PLUGIN_ENTRY(const throng_host *host, throng_context *context);

/* An older throng has less of what the plugin may call or write to, and so is refused. */
#define THRONG_PLUGIN(host, context)                                                               \
    static throng_status throng_register_(const throng_host *, throng_context *);                  \
    throng_status THRONG_PLUGIN_ENTRY(const throng_host *host_, throng_context *context_)          \
    {                                                                                              \
        if (host_->size < sizeof *host_ || host_->shape_size < sizeof(throng_shape))               \
            return (host_->fail)(THRONG_ERROR_INPUT, "it was built for a newer throng");           \
        return throng_register_(host_, context_);                                                  \
    }                                                                                              \
    static throng_status throng_register_(const throng_host *(host), throng_context *(context))

#ifdef __cplusplus
}
#endif

#endif
