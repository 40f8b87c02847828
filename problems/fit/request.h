/* What a user has said of a fit. */
#ifndef THRONG_FIT_REQUEST_H
#define THRONG_FIT_REQUEST_H

#include <throng/plugin.h>
#include <throng/support/options.h>
#include <throng/support/table.h>

#include "kernels/work.h"

enum { MAX_COLUMNS = 1 << 14, MAX_ROWS = 1 << 27, MAX_DERIVED = 40 };

/* With shared parameters, each group's profiles refit all the others. */
enum { MAX_PROFILED_GROUPS = 400 };

typedef struct fit_parameter {
    char name[THRONG_NAME_LIMIT];
    double lower, upper;
    bool is_logarithmic, is_shared;
} fit_parameter;

typedef enum column_origin { COLUMN_GIVEN, COLUMN_BY_HEADER, COLUMN_BY_NAME } column_origin;

typedef struct fit_column {
    char *name;
    double *values; /* or NULL */
    int rows;
    column_origin origin;
    int place; /* in the table, unless it was given */
    throng_date_kind date_kind;
} fit_column;

typedef struct fit_weights {
    char *column; /* NULL: all others */
    char *formula;
} fit_weights;

enum {
    FIT_OPTION_EVALS,
    FIT_OPTION_TIME,
    FIT_OPTION_TARGET,
    FIT_OPTION_SEED,
    FIT_OPTION_POPULATION,
    FIT_OPTION_LOSS,
    FIT_OPTION_LOSS_SCALE,
    FIT_OPTION_ERRORS,
    FIT_OPTION_INTERVALS,
    FIT_OPTION_CONFIDENCE,
    FIT_OPTION_RESAMPLES,
    FIT_OPTION_INTEGRATOR,
    FIT_OPTION_TOLERANCE,
    FIT_OPTION_ABSOLUTE_TOLERANCE,
    FIT_OPTION_LONGEST_STEP,
    FIT_OPTION_MAX_STEPS,
    FIT_OPTION_BACKEND,
    FIT_OPTION_THREADS,
    FIT_OPTION_DEVICE,
    FIT_OPTION_SIMD,
    FIT_OPTION_COUNT
};

typedef struct fit_request {
    char *equations;
    throng_source source; /* its text may be NULL */
    fit_parameter parameters[FIT_MAX_PARAMETERS];
    int parameter_count;
    double start[FIT_MAX_PARAMETERS];
    int start_count;
    fit_column *columns;
    int column_count;
    char *derived[MAX_DERIVED]; /* equations */
    int derived_count;
    fit_weights *weights;
    int weights_count;
    int *groups; /* or NULL */
    int grouped_rows, group_count;
    struct throng_table *table; /* or NULL */
    char *grouped_by;           /* NULL unless its column gave the groups, as are their labels */
    const char **labels;
    double first_day; /* since 1970: all columns of dates count from it, so that they can be
                         compared */
    throng_setting options[FIT_OPTION_COUNT];
} fit_request;

static inline int free_parameter_count(const fit_request *request)
{
    int count = 0;
    for (int j = 0; j < request->parameter_count; j++)
        count += request->parameters[j].lower < request->parameters[j].upper;
    return count;
}

static inline fit_integrator integrator_of(const fit_request *request)
{
    return (fit_integrator)request->options[FIT_OPTION_INTEGRATOR].integer;
}

/* A bit for each parameter that is common to all groups, and free. */
static inline uint64_t shared_parameters(const fit_request *request)
{
    uint64_t bits = 0;
    for (int j = 0; j < request->parameter_count; j++) {
        const fit_parameter *own = &request->parameters[j];
        bits |= (uint64_t)(own->is_shared && own->lower < own->upper) << j;
    }
    return bits;
}

/* Of those that are free. */
static inline int own_parameter_count(const fit_request *request)
{
    return free_parameter_count(request) - __builtin_popcountll(shared_parameters(request));
}

/* The free values in a fit of so many groups as one. */
static inline double unknown_count(const fit_request *request, int groups)
{
    return free_parameter_count(request) + (groups - 1.0) * own_parameter_count(request);
}

static inline fit_loss loss_of(const fit_request *request)
{
    return (fit_loss)request->options[FIT_OPTION_LOSS].integer;
}

static inline bool is_robust(const fit_request *request)
{
    return loss_of(request) != FIT_SQUARES && loss_of(request) != FIT_POISSON;
}

static inline bool errors_are_absolute(const fit_request *request)
{
    return request->options[FIT_OPTION_ERRORS].integer == 1 || loss_of(request) == FIT_POISSON;
}

/* As the choices of the option. */
typedef enum interval_kind { NO_INTERVALS, BY_PROFILE, BY_BOOTSTRAP } interval_kind;

static inline interval_kind intervals_of(const fit_request *request)
{
    return (interval_kind)request->options[FIT_OPTION_INTERVALS].integer;
}

static inline double time_limit(const fit_request *request)
{
    const throng_setting *time = &request->options[FIT_OPTION_TIME];
    return time->present ? time->number : INFINITY;
}

#endif
