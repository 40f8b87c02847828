/* throng: population-based minimisation on CPU cores or an NVIDIA GPU.
 *
 * A context knows the methods, problems and back ends. A problem is an objective of the points in a
 * box or of permutations; problems.h has the types that build on those. A solver is one method at
 * work on one problem. Free them in any order.
 *
 * A function that fails returns a non-zero status and leaves its message in throng_last_error().
 * Use each solver from one thread at a time; solvers on several threads may share a context and a
 * problem. Structs that the library hands out gain fields at their end: never allocate one.
 */
#ifndef THRONG_H
#define THRONG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define THRONG_VERSION "0.1.0"
#define THRONG_API __attribute__((visibility("default")))

typedef struct throng_context throng_context;
typedef struct throng_problem throng_problem;
typedef struct throng_solver throng_solver;

/* ---- Errors ---- */

typedef enum throng_status {
    THRONG_OK = 0,
    THRONG_ERROR_INPUT,          /* a bad argument, option, name or file, or a size past a limit */
    THRONG_ERROR_ORDER,          /* a call that the object's present state does not allow */
    THRONG_ERROR_MEMORY,         /* not enough host or device memory */
    THRONG_ERROR_COMPILE,        /* the message holds the compiler's whole log */
    THRONG_ERROR_UNAVAILABLE,    /* no usable GPU, compiler or instruction set */
    THRONG_ERROR_DEVICE,         /* the GPU failed while in use */
    THRONG_ERROR_CALLBACK,       /* a batch callback returned non-zero, or a program kept failing */
    THRONG_ERROR_NO_VALID_POINT, /* the search ended and every value was NaN or infinite */
    THRONG_ERROR_INFEASIBLE, /* it ended without meeting the constraints; the result came nearest */
    THRONG_ERROR_FILE,       /* a file could not be written */
    THRONG_ERROR_GRADIENT,   /* it disagrees with finite differences */
    THRONG_ERROR_STOPPED     /* a stop request or the time limit ended a compilation */
} throng_status;

/* The message of this thread's latest failure, valid until its next one. Never NULL. Messages
 * count variables from 1. */
THRONG_API const char *throng_last_error(void);

/* The version of the library in use, which may be newer than THRONG_VERSION. */
THRONG_API const char *throng_version(void);

/* ---- One call ---- */

typedef double (*throng_function)(const double *x, int dim);

/* Minimises `function` over [lower, upper] in each of `dim` variables, with the default method,
 * on the calling thread. `options` is NULL or a list such as "evals=1e5 seed=3". Either output
 * may be NULL. */
THRONG_API throng_status throng_minimize(throng_function function, int dim, double lower,
                                         double upper, const char *options, double *best_point,
                                         double *best_value);

/* ---- Context ---- */

THRONG_API throng_status throng_context_create(throng_context **context);
THRONG_API void throng_context_free(throng_context *context);

/* Adds the methods, problems and back ends of a shared object (see plugin.h), all or none. */
THRONG_API throng_status throng_context_load_plugin(throng_context *context, const char *path);

typedef enum throng_option_type {
    THRONG_OPTION_INTEGER,
    THRONG_OPTION_REAL,
    THRONG_OPTION_CHOICE,
    THRONG_OPTION_TEXT /* not available to methods */
} throng_option_type;

/* Plugins hold arrays of this struct, so unlike the others it never grows. */
typedef struct throng_option {
    const char *name;
    throng_option_type type;
    const char *default_value; /* NULL: absent, or derived as `help` says */
    double minimum, maximum;   /* of a number, both included */
    const char *choices;       /* such as "global|ring|random" */
    const char *help;
} throng_option;

typedef enum throng_category {
    THRONG_ALGORITHMS,
    THRONG_PROBLEMS,
    THRONG_BACKENDS
} throng_category;

typedef struct throng_entry {
    const char *name;
    const char *help;
    const char *kind; /* a problem's kind, or an algorithm's, such as "real|permutation" */
    const throng_option *options; /* an algorithm's own, or those of a problem's type */
    int option_count;
    int default_dim, min_dim, max_dim; /* problems */
    const char *variants;              /* problems: such as "shifted|rotated", or NULL */
    const char *endings;               /* problems read from files: such as ".dat|.txt", or NULL */
    int has_instances;                 /* problems: whether throng_problem_create_named takes it */
    int is_host_method; /* algorithms: for the cpu back end, and one problem per solver */
} throng_entry;

/* Entry `index` of a category, or NULL past the last one. */
THRONG_API const throng_entry *throng_context_entry(throng_context *context,
                                                    throng_category category, int index);

/* Option `index` of those that every solver takes, or NULL past the last one. */
THRONG_API const throng_option *throng_solver_option(int index);

/* Describes a back end's device in one line, or fails with the reason why it cannot be used. */
THRONG_API throng_status throng_context_describe(throng_context *context, const char *backend,
                                                 int device, char *text, size_t size);

/* The energy counter of a back end's device, in joules; NaN if it has none. It counts all that the
 * device does, and ticks too slowly to measure less than THRONG_SHORTEST_METERED seconds. */
#define THRONG_SHORTEST_METERED 1.0
THRONG_API double throng_context_energy(throng_context *context, const char *backend, int device);

/* ---- Problem ----
 * Setters copy their arrays and text. They fail while a solver of the problem exists. */

THRONG_API throng_status throng_problem_create(throng_context *context, int dim,
                                               throng_problem **problem);

/* A registered problem such as "rastrigin" or "rastrigin:shifted"; dim 0 takes its default. */
THRONG_API throng_status throng_problem_create_named(throng_context *context, const char *name,
                                                     int dim, throng_problem **problem);
/* The instance in a file, which a registered family reads. `options` is NULL, or a list that ends
 * with NULL, such as {"metric=matrix", "from=Paris", "open", NULL}. They are named as the command's
 * flags are, and "family=NAME" chooses the reader. The first function gives none. */
THRONG_API throng_status throng_problem_load(throng_context *context, const char *path,
                                             throng_problem **problem);
THRONG_API throng_status throng_problem_load_with(throng_context *context, const char *path,
                                                  const char *const *options,
                                                  throng_problem **problem);
THRONG_API void throng_problem_free(throng_problem *problem);

/* `dim` bounds each. lower[i] == upper[i] fixes a variable. */
THRONG_API throng_status throng_problem_set_bounds(throng_problem *problem, const double *lower,
                                                   const double *upper);
/* The same bounds for every variable. */
THRONG_API throng_status throng_problem_set_box(throng_problem *problem, double lower,
                                                double upper);
THRONG_API throng_status throng_problem_set_maximize(throng_problem *problem, int maximize);
THRONG_API int throng_problem_maximizes(const throng_problem *problem);

/* A variable's flags. The objective gets whole numbers for the first. Under the second, whose
 * bounds must be above 0, methods give each order of magnitude the same attention. */
enum { THRONG_INTEGER = 1, THRONG_LOG_SCALE = 2 };

/* `index` counts from 0. A name is for formulas and messages; NULL leaves it as it is. */
THRONG_API throng_status throng_problem_set_variable(throng_problem *problem, int index,
                                                     const char *name, unsigned flags);
THRONG_API const char *throng_problem_variable_name(const throng_problem *problem, int index);
THRONG_API unsigned throng_problem_variable_flags(const throng_problem *problem, int index);

/* The name of its type: "real", "permutation", or one that builds on those. */
THRONG_API const char *throng_problem_kind(const throng_problem *problem);

typedef enum throng_space { THRONG_BOX, THRONG_PERMUTATIONS } throng_space;
THRONG_API throng_space throng_problem_space(const throng_problem *problem);

/* An option of its type, as text; NULL if absent or unknown. */
THRONG_API const char *throng_problem_get(const throng_problem *problem, const char *option);

/* A point as its type spells it, in a new string to be freed; NULL if the type has no spelling of
 * its own. The second reads such text, or a permutation's places between commas, by labels or
 * numbers from 1. For other problems it fails as out of order. */
THRONG_API char *throng_problem_spell_solution(const throng_problem *problem, const double *point);
THRONG_API throng_status throng_problem_parse_solution(const throng_problem *problem,
                                                       const char *text, double *point);

/* A solution in a file, whose ending chooses the format. Some formats state the point's value. */
THRONG_API throng_status throng_problem_read_solution(const throng_problem *problem,
                                                      const char *path, double *point);
THRONG_API throng_status throng_problem_write_solution(const throng_problem *problem,
                                                       const char *path, const double *point,
                                                       double value);
/* A name for a file in each format of its own, up to a NULL. */
THRONG_API const char *const *throng_problem_solution_files(const throng_problem *problem);
/* The table that suits any problem: a row for each variable, with its value. */
THRONG_API throng_status throng_problem_write_point(const throng_problem *problem, const char *path,
                                                    const double *point);
/* A table with a point of real variables in each row. The caller frees `*points` whatever the
 * outcome.
 */
THRONG_API throng_status throng_problem_read_starts(const throng_problem *problem, const char *path,
                                                    double **points, int *count);

THRONG_API int throng_problem_dim(const throng_problem *problem);
/* NULL until bounds are set. */
THRONG_API const double *throng_problem_lower(const throng_problem *problem);
THRONG_API const double *throng_problem_upper(const throng_problem *problem);
/* A registered problem's least value within its own bounds; NaN if unknown, or once the bounds,
 * direction or objective have changed. Methods never see it. */
THRONG_API double throng_problem_optimum(const throng_problem *problem);
/* Up to 1,024 values, in any order. A trace then also has the first evaluation that is as good as
 * each of them. Methods never see them. */
THRONG_API throng_status throng_problem_set_milestones(throng_problem *problem,
                                                       const double *values, int count);

/* Objectives. The latest one set counts. Callbacks see doubles at either precision, and a batch
 * is `count` rows of `dim` coordinates. A batch callback returns 0, or else fails the search. */

enum { THRONG_THREAD_SAFE = 1 /* a flag: the callback may run on several threads at once */ };

typedef double (*throng_callback)(const double *x, int dim, void *user);
typedef int (*throng_batch_callback)(const double *points, int64_t count, int dim, double *values,
                                     void *user);
/* `points` and `values` are device memory. Queue the work on `stream`, a cudaStream_t. */
typedef int (*throng_device_callback)(const double *points, int64_t count, int dim, double *values,
                                      void *stream, void *user);

THRONG_API throng_status throng_problem_set_function(throng_problem *problem,
                                                     throng_function function, unsigned flags);
THRONG_API throng_status throng_problem_set_callback(throng_problem *problem,
                                                     throng_callback callback, void *user,
                                                     unsigned flags);
/* Receives a whole round (a generation, without a local step) per call or, if thread safe, parts of
 * one. */
THRONG_API throng_status throng_problem_set_batch_callback(throng_problem *problem,
                                                           throng_batch_callback callback,
                                                           void *user, unsigned flags);
THRONG_API throng_status throng_problem_set_device_callback(throng_problem *problem,
                                                            throng_device_callback callback,
                                                            void *user);

/* C source that defines `objective` (see objective.h). Compile errors cite it as `name`. */
THRONG_API throng_status throng_problem_set_source(throng_problem *problem, const char *name,
                                                   const char *text);
/* The same from a file, with the files that it includes in quotes. */
THRONG_API throng_status throng_problem_load_source(throng_problem *problem, const char *path);
/* The same from a compiler's words, up to a NULL: .c, .o, .a and .so files, and the flags -I, -D,
 * -L and -l. The files are read when a solver needs them. All but .c files are for the CPU alone.
 */
THRONG_API throng_status throng_problem_load_project(throng_problem *problem,
                                                     const char *const *words);

/* A formula of the variables' names, or of x1, x2 and so on, such as "(x1-1)^2 + sin(x2)". */
THRONG_API throng_status throng_problem_set_formula(throng_problem *problem, const char *text);

/* An external program, and its arguments up to a NULL. It gets one more: a file that holds the
 * point. It prints the value and then any constraints, or exits with a status other than 0. See
 * the options workers, timeout and retries. */
THRONG_API throng_status throng_problem_set_command(throng_problem *problem,
                                                    const char *const *words);

/* A read-only, row-major array that the source sees as `data->NAME`. */
THRONG_API throng_status throng_problem_add_data(throng_problem *problem, const char *name,
                                                 const double *values, int rows, int columns);
/* Gives each evaluation of the source `count` numbers to work in, as `data->scratch`. */
THRONG_API throng_status throng_problem_set_scratch(throng_problem *problem, int count);

/* ---- Gradients ----
 * With one, the default method follows it, and any other may take local=lbfgs. Both need
 * f64, and no constraints, integers or log scales. A source has a gradient if it defines `double
 * objective_gradient(const double *x, int n, double *gradient)`, which returns the value too. */

/* Writes all `dim` derivatives, and returns the objective's value. */
typedef double (*throng_gradient_callback)(const double *x, int dim, double *gradient, void *user);

/* Adds it to the plain or batch callback that was set last, and is as thread safe as that. */
THRONG_API throng_status throng_problem_set_gradient(throng_problem *problem,
                                                     throng_gradient_callback gradient, void *user);

/* ---- Constraints ----
 * An inequality holds where its value is at most 0, and an equality where it is 0 to within a small
 * share of its own scale, or else the option equality_tolerance. A point's violation is the sum of
 * what they miss by. Any feasible point beats any other, and among those the least violation wins.
 */

/* Says that the objective gives so many constraints too, the inequalities first: up to 1,000 in
 * all. A source takes an array for them as a last parameter. A batch callback, and a tell, have
 * them after each value. */
THRONG_API throng_status throng_problem_set_constraints(throng_problem *problem, int inequalities,
                                                        int equalities);

typedef double (*throng_constrained_callback)(const double *x, int dim, double *constraints,
                                              void *user);
THRONG_API throng_status throng_problem_set_constrained_callback(
    throng_problem *problem, throng_constrained_callback callback, void *user, unsigned flags);

/* One more, for any objective: a formula such as "x1 + x2 <= 1", "x1*x2 = 4" or "0 <= x3 < x4". */
THRONG_API throng_status throng_problem_add_constraint(throng_problem *problem, const char *text);

/* ---- Permutations ----
 * p[i] is the place of item i, and both count from 0. Where a function takes or gives points as
 * doubles, a row holds these whole numbers. Such a problem has no bounds to set. */

/* Of 1 to 4,096 items. It takes any kind of objective; in source that is
 * `double objective(const int *p, int n)`. */
THRONG_API throng_status throng_problem_create_permutation(throng_context *context, int n,
                                                           throng_problem **problem);

typedef double (*throng_permutation_callback)(const int *p, int n, void *user);
/* The cost with p[i] and p[j] exchanged, less the cost of p. Always i < j. */
typedef double (*throng_swap_callback)(const int *p, int n, int i, int j, void *user);

/* `swap_delta` may be NULL. It only steers the search: every reported value comes from `cost`. */
THRONG_API throng_status throng_problem_set_permutation_callback(throng_problem *problem,
                                                                 throng_permutation_callback cost,
                                                                 throng_swap_callback swap_delta,
                                                                 void *user, unsigned flags);

/* Keeps an item at a place, which then are its lower and upper bound. */
THRONG_API throng_status throng_problem_pin(throng_problem *problem, int item, int place);

/* ---- Several objectives ----
 * A search of them returns a front: points of which none is as good as another in every objective.
 */

/* Says that each evaluation gives so many values, from 1 to 20. With several, a
 * source defines `void objectives(const double *x, int n, double *values)`, and takes any
 * constraints as a further parameter. A program, a batch or device callback and a tell give all of
 * a point's values before its constraints. */
THRONG_API throng_status throng_problem_set_objective_count(throng_problem *problem, int count);
THRONG_API int throng_problem_objective_count(const throng_problem *problem);

/* `index` counts from 0. A NULL name leaves it as it is: at first f1, f2 and so on.
 * throng_problem_set_maximize sets the direction of all. */
THRONG_API throng_status throng_problem_describe_objective(throng_problem *problem, int index,
                                                           const char *name, int maximize);
THRONG_API const char *throng_problem_objective_name(const throng_problem *problem, int index);
THRONG_API int throng_problem_maximizes_objective(const throng_problem *problem, int index);

/* It writes all the values, and any constraints. A permutation arrives as whole numbers. */
typedef void (*throng_objectives_callback)(const double *x, int dim, double *values,
                                           double *constraints, void *user);
THRONG_API throng_status throng_problem_set_objectives_callback(throng_problem *problem,
                                                                throng_objectives_callback callback,
                                                                void *user, unsigned flags);

/* A formula for each objective, which sets their count too. */
THRONG_API throng_status throng_problem_set_formulas(throng_problem *problem,
                                                     const char *const *texts, int count);

/* What is known of the true front, by which results are measured: each objective's best and worst
 * value on it, and for IGD+ `count` rows of values that lie on it, or none. Methods never see it.
 * Set it last: like an optimum, it is forgotten when the problem changes. */
THRONG_API throng_status throng_problem_set_true_front(throng_problem *problem, const double *ideal,
                                                       const double *nadir, const double *values,
                                                       int count);

/* Non-dominated sorting of `count` rows of finite numbers, all minimised: 0 for the rows that no
 * other dominates, 1 for those that only such rows do, and so on. */
THRONG_API throng_status throng_rank_fronts(const double *costs, int count, int objectives,
                                            int *ranks);

/* The exact volume that such rows dominate, up to a reference point. Past 3 objectives its time
 * grows steeply with each further one. */
THRONG_API throng_status throng_hypervolume(const double *costs, int count, int objectives,
                                            const double *reference, double *volume);

/* ---- Results ---- */

typedef enum throng_stop {
    THRONG_STOP_NONE = 0, /* still running */
    THRONG_STOP_EVALUATIONS,
    THRONG_STOP_TIME,
    THRONG_STOP_TARGET,
    THRONG_STOP_STAGNATION,
    THRONG_STOP_REQUESTED,
    THRONG_STOP_FAILED,
    THRONG_STOP_FINISHED, /* the method had no more to try */
    THRONG_STOP_CONFIRMED /* restarts kept ending at the best point */
} throng_stop;

/* "running", "evaluations", "time", "target", "stagnation", "requested", "failed", "finished" or
 * "confirmed". */
THRONG_API const char *throng_stop_name(throng_stop stop);

/* A constraint at a result's best point. Results hold arrays of it, so it never grows. */
typedef struct throng_constraint {
    double value;
    double tolerance; /* how far from 0 an equality may be there; 0 for an inequality */
    int is_equality;
    int is_active; /* an equality, or an inequality that is at its limit or past it */
} throng_constraint;

typedef struct throng_result {
    double best_value;        /* NaN without a valid point */
    const double *best_point; /* NULL without a valid point */
    throng_stop stop;
    int64_t run;                 /* the run's number, counted from 0 as option first_run is */
    int64_t evaluations;         /* in a summary, the total of all runs */
    int64_t invalid_evaluations; /* those that gave NaN or infinity; likewise */
    int64_t best_evaluation;     /* which of the run's evaluations, from 1, found the best */
    int64_t generations;
    int64_t restarts;

    /* With option trace=on: the improvements of the best value, at most 8 per doubling of the
     * evaluation count, and those that reached a milestone. The last one is the best value.
     * Infeasible points are left out. */
    int trace_length;
    const int64_t *trace_evaluations;
    const double *trace_values;

    /* The rest is the same for all runs, but for what describes the process that made one. */
    const char *algorithm;
    const char *backend;  /* the one that ran, never "auto" */
    const char *device;   /* the processor's or card's name */
    const char *schedule; /* "tiled", "resident", "streaming" or "split" */
    const char *note;     /* lines on what held it back, such as a GPU passed over; or NULL */
    int64_t memory_bytes; /* what the back end allocated on its device */
    double seconds;       /* wall clock since the search began, until it ended */
    double setup_seconds; /* device start, compilation and allocation */
    double progress;      /* from 0 to 1: the share spent of the budget or the time limit */
    const char *memory;   /* that the state is read from: "host", "global", "texture" or "shared" */

    /* When each step of the trace came, between readings of the clock about 20 ms apart at most. */
    const double *trace_seconds;

    /* Of the best point. While a source's search is under way, an infeasible one's value is NaN. */
    int feasible;
    double violation; /* NaN without a valid point */

    /* The same for all runs. */
    int constraint_count;
    double checkpoint_seconds; /* the part of `seconds` that this solver spent writing them */
    double workers_busy;       /* the share of their time in which a program ran; else NaN */
    const char *first_failure; /* of a program, with its error output; or NULL */

    /* Where the objective is sampled, best_value comes from fresh samples once the search has
     * ended. The trace ends with search_value, which is otherwise the same. */
    double search_value;
    double standard_error; /* of a best_value from fresh samples; else NaN */

    /* That the whole device used during this solver's search, once that has ended; NaN as for
     * throng_context_energy. The same for all runs. */
    double joules;

    int ranks; /* of the MPI job that made the search; else 0 */

    /* constraint_count of them: the objective's own, and then the formulas. NULL without a valid
     * point, and it may be until the search has ended. */
    const throng_constraint *constraints;

    int confirmations; /* independent restarts that ended at the best point, if those are counted */

    /* With several objectives: the front, as rows in the order of the first objective, from its
     * best. A summary's is chosen from all runs' fronts. It is empty if no point was feasible.
     * Otherwise best_point is its knee, and best_value and the trace are its hypervolume, where
     * higher is better. That goes up to 1.1 in each objective, on a scale from 0 to 1: the true
     * front's if that is known, and else the summary's. */
    int objective_count;
    int front_size;
    int knee; /* its row */
    const double *front_points, *front_values;
    double igd_plus; /* on that scale; NaN unless points of the true front are known */
} throng_result;

/* ---- Solver ---- */

/* `algorithm` NULL takes the default method for the problem's kind. */
THRONG_API throng_status throng_solver_create(throng_problem *problem, const char *algorithm,
                                              throng_solver **solver);
THRONG_API void throng_solver_free(throng_solver *solver);

/* Options and the start point are fixed once the search has begun. Counts may be written "1e6". */
THRONG_API throng_status throng_solver_set(throng_solver *solver, const char *option,
                                           const char *value);
THRONG_API throng_status throng_solver_set_number(throng_solver *solver, const char *option,
                                                  double value);
/* The option's value as text that throng_solver_set accepts, valid until the next call of this
 * function; NULL if absent or unknown. Derived defaults appear once the search has begun.
 * "algorithm" gives the method's name. */
THRONG_API const char *throng_solver_get(throng_solver *solver, const char *option);

/* Every run evaluates this point first. */
THRONG_API throng_status throng_solver_set_start(throng_solver *solver, const double *point);
/* The same for `count` rows, which take the places of its first candidates. Permutations take
 * several only with several objectives. */
THRONG_API throng_status throng_solver_set_starts(throng_solver *solver, const double *points,
                                                  int count);

/* Saves the search in a file: as it begins, every `interval` seconds, and as it ends or is stopped.
 * An interval of 0 is a minute, or longer where writing would take over 1% of the time.
 *
 * If the file exists the search goes on from it, bit for bit, and the problem and the options must
 * be as they were. Call this after setting those: it raises `evals` and `time` to the checkpoint's,
 * and larger ones carry a search further. Both count from its first beginning. A program's
 * evaluations also go to PATH.journal. */
THRONG_API throng_status throng_solver_set_checkpoint(throng_solver *solver, const char *path,
                                                      double interval);

/* Makes as many runs again, numbered from `first_run`, on a problem that differs from the solver's
 * own only in the values of its data arrays, milestones and optimum. All advance together: on a
 * GPU, in the same launches. Each goes as it would alone, and their results follow in the order
 * added. For objectives of real variables in C source, on any schedule but split. */
THRONG_API throng_status throng_solver_add_problem(throng_solver *solver, throng_problem *problem,
                                                   int64_t first_run);

/* Called on the solver's thread, at most every `interval` seconds and once at the end. A non-zero
 * return stops the search. */
typedef int (*throng_progress_callback)(const throng_result *summary, void *user);
THRONG_API throng_status throng_solver_set_progress(throng_solver *solver,
                                                    throng_progress_callback callback, void *user,
                                                    double interval);

/* Checks the settings and compiles the search's code without running it. Needs no GPU. */
THRONG_API throng_status throng_solver_check(throng_solver *solver);
/* What the CPU's compiler has had to say of a source that it accepted, such as a variable that may
 * be unset; NULL if nothing. */
THRONG_API const char *throng_solver_warnings(const throng_solver *solver);
/* After a check, or once the search has begun: what was found in the objective's source, or why it
 * was not analysed. NULL if there is nothing to say. */
THRONG_API const char *throng_solver_source_report(const throng_solver *solver);

/* Searches until every run has stopped. */
THRONG_API throng_status throng_solver_run(throng_solver *solver);
/* Advances every unfinished run by one generation. */
THRONG_API throng_status throng_solver_step(throng_solver *solver);
THRONG_API int throng_solver_done(const throng_solver *solver);

/* Ask and tell, in place of run and step: the caller evaluates, and the problem's objective, if
 * any, is not used. Ask lends `*count` rows until the tell; asking twice gives the same rows, and a
 * finished solver gives none. Tell takes a value per row, each followed by the objective's
 * constraints. With a local step, a generation is several such rounds. */
THRONG_API throng_status throng_solver_ask(throng_solver *solver, const double **points,
                                           int64_t *count);
THRONG_API throng_status throng_solver_tell(throng_solver *solver, const double *values);

/* Ends the search promptly. Safe from any thread, a callback or a signal handler. */
THRONG_API void throng_solver_request_stop(throng_solver *solver);

/* For a program that guards against an objective that crashes or never returns. The library sets no
 * signal handlers: the program's own parks the thread, and another thread makes these calls. */
typedef struct throng_call {
    uint64_t id;      /* the same for as long as this call lasts, and unlike any other's */
    uintptr_t thread; /* pthread_self() of the thread that makes it */
    int is_first;     /* no call of this search, or of this evaluation outside one, has returned */
    int is_late;      /* its solver has been asked to stop, or its time is up */
} throng_call;

/* Calls you for each call of an objective that is under way, in any solver of the process. On a GPU
 * a call is some generations. The callback must not use the library. */
typedef void (*throng_call_callback)(const throng_call *call, void *user);
THRONG_API void throng_visit_calls(throng_call_callback callback, void *user);

typedef struct throng_abandoned {
    throng_solver *solver;
    int dim;
    const double *point; /* of the call; NULL for a batch callback, and on a GPU */
} throng_abandoned;

/* Gives a call up, or fails with THRONG_ERROR_ORDER if it has returned. Its solver's threads never
 * go on. Any search that it was part of fails with `reason`, and has the best point so far as its
 * result. Read that and end the process: the solver cannot be used further, or freed. */
THRONG_API throng_status throng_abandon_call(uint64_t id, const char *reason,
                                             const throng_abandoned **abandoned);

/* The best run so far, with totals over all runs; or run `index`, from 0 to runs - 1. Each stays
 * valid until the solver next advances or is freed. NULL, with a message, before the search. */
THRONG_API const throng_result *throng_solver_result(throng_solver *solver);
THRONG_API const throng_result *throng_solver_run_result(throng_solver *solver, int index);

/* Scores `count` rows, inside the bounds or not (but permutations must be ones), on the solver's
 * back end (auto: the CPU) and at its precision, with a value for each row and objective. This is
 * no part of the search or its budget. */
THRONG_API throng_status throng_solver_evaluate(throng_solver *solver, const double *points,
                                                int64_t count, double *values);

typedef struct throng_score {
    double value, violation;
    int constraint_count;
    const double *constraints; /* the objective's own, and then the formulas */
    double standard_error;     /* of a value from fresh samples; else NaN */
    int objective_count;
    const double *values; /* of each objective */
} throng_score;

/* The same for one point, in full. The score is valid until the next call. */
THRONG_API throng_status throng_solver_score(throng_solver *solver, const double *point,
                                             const throng_score **score);

/* Compares the gradient at a point with finite differences, at 16 evaluations per variable, and
 * fails with THRONG_ERROR_GRADIENT if they disagree. Either way it writes both, unless NULL. */
THRONG_API throng_status throng_solver_check_gradient(throng_solver *solver, const double *point,
                                                      double *gradient, double *differences);

/* The Hessian's eigenvalues and eigenvectors, over the variables that are neither integers nor at a
 * bound. In a maximisation they are those of the negated objective. */
typedef struct throng_modes {
    /* "minimum"; "saddle"; "slope", where a better point was found some way off; or "constrained",
     * where a constraint binds and the modes decide nothing. */
    const char *verdict;
    int count, negative, flat;
    const double *eigenvalues;    /* rising */
    const double *vectors;        /* a row of `dim` for each, of length 1 */
    const unsigned char *is_flat; /* for each: too near 0 for its sign to be known */
    double gain;                  /* of the best point that was tried */
    const char *backend;          /* that found the eigenvalues */
} throng_modes;

/* For any point of real variables: up to 8,192 with a gradient, and else 1,024, which takes about
 * dim^2 evaluations. They are no part of the search. The modes are valid until the next call. A
 * NULL point only checks that the problem can have any. */
THRONG_API throng_status throng_solver_modes(throng_solver *solver, const double *point,
                                             const throng_modes **modes);

#ifdef __cplusplus
}
#endif

/* The core itself is compiled without the built-in problem types. */
#if __has_include(<throng/problems.h>)
#include <throng/problems.h>
#endif

#endif
