/* Least squares without a starting guess: one fit, or one for each group of a table's rows.
 *
 *     throng_fit_create(context, "y = b1*(1-exp(-b2*x))", &fit);
 *     throng_fit_add_parameter(fit, "b1", 0, 1000, 0);
 *     throng_fit_add_parameter(fit, "b2", 0, 5, 0);
 *     throng_fit_set_column(fit, "x", x, rows);
 *     throng_fit_set_column(fit, "y", y, rows);
 *     throng_fit_run(fit);
 *     throng_fit_group_result(fit, 0)->parameters;
 *
 * The rules of throng.h hold. Use a fit from one thread at a time. Setters copy what they are
 * given, and end the life of all that the fit has handed out. It may then be run again.
 */
#ifndef THRONG_FIT_H
#define THRONG_FIT_H

#include <throng/throng.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct throng_fit throng_fit;

/* `model` is equations, separated by ';' or line ends. They are read once their names are known: by
 * describe, check or run. */
THRONG_API throng_status throng_fit_create(throng_context *context, const char *model,
                                           throng_fit **fit);
THRONG_API void throng_fit_free(throng_fit *fit);

/* ---- The model and its data ---- */

/* Up to 40. `flags` is 0 or THRONG_LOG_SCALE, and lower == upper fixes the parameter. */
THRONG_API throng_status throng_fit_add_parameter(throng_fit *fit, const char *name, double lower,
                                                  double upper, unsigned flags);

/* Makes a parameter common to all groups, which are then fitted as one. */
THRONG_API throng_status throng_fit_share(throng_fit *fit, const char *name);

/* Adds a column or replaces its values, where NaN is a missing one. NULL only makes its name known,
 * which is enough if the model does not use it. */
THRONG_API throng_status throng_fit_set_column(throng_fit *fit, const char *name,
                                               const double *values, int rows);

/* Gives each row a group, from 0 to `rows` - 1. NULL makes them all one again. */
THRONG_API throng_status throng_fit_set_groups(throng_fit *fit, const int *groups, int rows);

/* Puts a CSV or TSV file in place of all columns and groups. Its headers name the columns, and only
 * those that the model uses must hold numbers: describe, check or run reads them. */
THRONG_API throng_status throng_fit_load_table(throng_fit *fit, const char *path);
/* Gives a name to the table's column with this header, or this number from 1. */
THRONG_API throng_status throng_fit_name_column(throng_fit *fit, const char *name,
                                                const char *column);
/* Makes a group for each label in a column of the table, in the order of their first rows. */
THRONG_API throng_status throng_fit_group_by(throng_fit *fit, const char *column);

/* A formula of the columns, such as "1/sigma^2", that multiplies each squared residual. It is for
 * the response that `column` is on the left side of, or with NULL for all the others. In it,
 * `fitted` is the model's value. */
THRONG_API throng_status throng_fit_set_weights(throng_fit *fit, const char *column,
                                                const char *formula);

/* Up to 40 quantities such as "half_life = log(2)/k", of the parameters and the earlier ones. */
THRONG_API throng_status throng_fit_add_derived(throng_fit *fit, const char *equation);

/* C source, where p holds the parameters in the order added. It defines either or both of
 *
 *     double model(const double *x, const double *p)    for equations such as "y = model(a, b)"
 *     void rates(double t, const double *y, const double *p, double *dydt)
 *
 * The second is for states that have an initial value and no rate equation, in the order of those.
 */
THRONG_API throng_status throng_fit_set_source(throng_fit *fit, const char *name, const char *text);
THRONG_API throng_status throng_fit_load_source(throng_fit *fit, const char *path);

typedef struct throng_fit_outline {
    int parameter_count, column_count, input_count, response_count, state_count;
    const char *const *parameters;
    const char *const *columns;   /* all that the model and its weights use */
    const char *const *inputs;    /* those that its values depend on; with states, time first */
    const char *const *responses; /* the left sides, such as "log(y)" */
    double start_time;            /* of the states' initial values */

    const double *const *input_values; /* by input and row; NULL for one that has none yet */
    const struct throng_table *table;  /* NULL unless one was loaded; see support/table.h */
    int group_count;
    const int *groups;         /* by row, or NULL */
    const char *grouped_by;    /* the column of throng_fit_group_by, or NULL */
    const char *const *labels; /* by group, if there is such a column */

    /* By column: NULL, or what its dates or times became, as in "days since 2024-02-20". */
    const char *const *units;

    int derived_count;
    const char *const *derived;
    const int *is_shared; /* by parameter */
} throng_fit_outline;

THRONG_API throng_status throng_fit_describe(throng_fit *fit, const throng_fit_outline **outline);

/* ---- Fitting ---- */

/* Option `index`, or NULL past the last one. */
THRONG_API const throng_option *throng_fit_option(int index);
THRONG_API throng_status throng_fit_set(throng_fit *fit, const char *option, const char *value);
/* NULL if absent or unknown. */
THRONG_API const char *throng_fit_get(const throng_fit *fit, const char *option);

/* A guess, with a value for each parameter so far. Every group descends from it too. */
THRONG_API throng_status throng_fit_set_start(throng_fit *fit, const double *parameters);

/* Called on the fit's thread, between launches. A non-zero return stops the fit. */
typedef int (*throng_fit_progress_callback)(int groups_searched, int group_count, void *user);
THRONG_API throng_status throng_fit_set_progress(throng_fit *fit,
                                                 throng_fit_progress_callback callback, void *user);

/* Saves the search every `interval` seconds, or with 0 about every minute, and when it is asked to
 * stop. A run goes on from the file if there is one, and ends as an unbroken run would. It refuses
 * a file of another model, other data or other options, apart from `threads` and `device`. A NULL
 * path ends the saving. */
THRONG_API throng_status throng_fit_set_checkpoint(throng_fit *fit, const char *path,
                                                   double interval);

/* Checks the model and the data, and compiles. Needs no GPU. */
THRONG_API throng_status throng_fit_check(throng_fit *fit);

/* Succeeds if any group has parameters. After THRONG_ERROR_NO_VALID_POINT there are results too. */
THRONG_API throng_status throng_fit_run(throng_fit *fit);

/* Ends the run under way, or else the next one. Safe from any thread or a signal handler. */
THRONG_API void throng_fit_request_stop(throng_fit *fit);

/* ---- Results ---- */

typedef enum throng_fit_state {
    THRONG_FIT_CONVERGED,
    THRONG_FIT_UNCONVERGED, /* the best point found; a limit ended the polish, or see is_unconfirmed
                             */
    /* The rest have no parameters. */
    THRONG_FIT_NOT_STARTED,
    THRONG_FIT_TOO_FEW_POINTS, /* fewer measurements than free parameters */
    THRONG_FIT_INVALID_DATA,
    THRONG_FIT_NO_VALID_POINT
} throng_fit_state;

/* "converged", "unconverged", "not_started", "too_few_points", "invalid_data", "no_valid_point". */
THRONG_API const char *throng_fit_state_name(throng_fit_state state);

/* What to beware of in a parameter. */
enum {
    THRONG_FIT_AT_LOWER = 1,
    THRONG_FIT_AT_UPPER = 2,
    THRONG_FIT_ENTANGLED = 4,   /* the data cannot tell it from the others that have this flag */
    THRONG_FIT_UNDETERMINED = 8 /* its standard error is wider than its range */
};

typedef struct throng_fit_group {
    throng_fit_state state;
    const char *fault; /* why it has no parameters, or NULL */
    int faulty_row;    /* from 0, or -1 */

    /* NULL without a fit; the last three also if a limit left no evaluation for them. */
    const double *parameters;
    const double *standard_errors; /* infinite where the normal matrix is singular; 0 if fixed */
    const double *correlations;    /* parameter_count squared; NaN for both of those */
    const unsigned *warnings;

    const double *alternative; /* distant parameters that fit as well, to fewer digits; or NULL */
    int skips_events;          /* short steps give another sum: set the option longest_step */

    double rss;              /* the weighted sum of squared residuals, or NaN */
    double condition_number; /* of the normal matrix, scaled to a unit diagonal */
    /* With shared parameters the second is the whole fit's, as are deviation, aic and bic. */
    int measurements, degrees_of_freedom;

    int starts, confirmations; /* independent descents, and those that ended at this sum */
    int64_t evaluations;       /* passes over its rows, with or without slopes */
    int64_t invalid_evaluations;
    int64_t capped_evaluations; /* those of them that met the step cap */

    double r_squared, aic, bic; /* or NaN */
    /* NULL without a fit, or if there are none. What is unknown is NaN. */
    const double *derived, *derived_errors;
    /* With the option `intervals`, and standard errors: the lower and upper end of each parameter,
     * and then of each derived quantity. One is infinite if the interval reaches the bound, and NaN
     * if it is unknown. */
    const double *intervals;

    int far_input;     /* one that lies far from 0 for its spread, as a timestamp does; or -1 */
    double far_origin; /* its first value, to subtract from it if the fit is in trouble */

    int is_unconfirmed; /* among many minima, no second start reached this one */
    double loss;        /* the sum that was minimised: rss, a robust one, or the deviance */
    double loss_scale;  /* of a robust loss, or NaN */
    double deviation;   /* of a measurement with the weight 1; for counts, against Poisson's */
} throng_fit_group;

typedef struct throng_fit_report {
    int group_count, rows;
    int incomplete_rows; /* left out, with a measurement, for a missing input or weight */
    throng_stop stop;
    const char *backend, *device;
    const char *note;     /* on a GPU passed over, threads left idle or a checkpoint; or NULL */
    const char *warnings; /* the CPU compiler's, or NULL */
    double seconds, setup_seconds;
    const double *measured;    /* the left sides: response_count for each row, NaN where left out */
    double joules;             /* as in a throng_result */
    int starts, confirmations; /* as in a group, for the search of the shared parameters */
} throng_fit_report;

/* Of the whole fit, or of one group. NULL, with a message, before a run or past the last group. */
THRONG_API const throng_fit_report *throng_fit_result(const throng_fit *fit);
THRONG_API const throng_fit_group *throng_fit_group_result(const throng_fit *fit, int group);

/* The fitted model at `rows` rows, each with the outline's inputs and a group (NULL: all 0). It
 * writes response_count values a row, which are NaN where there is none. With states, an input that
 * is NaN keeps its value from an earlier time. */
THRONG_API throng_status throng_fit_predict(throng_fit *fit, const double *inputs,
                                            const int *groups, int rows, double *values);
/* For the same rows, how far the bands reach to each side of those values, at the option
 * `confidence`: that of the curve, and that of a new measurement. They are NaN where unknown, as
 * the second is if its weight needs a column that is no input. */
THRONG_API throng_status throng_fit_bands(throng_fit *fit, const double *inputs, const int *groups,
                                          int rows, double *confidence, double *prediction);

#ifdef __cplusplus
}
#endif

#endif
