/* A model's equations, parsed and with their names resolved. */
#ifndef THRONG_FIT_MODEL_H
#define THRONG_FIT_MODEL_H

#include <throng/fit.h>
#include <throng/support/formula.h>

#include "request.h"
#include "statements.h"

enum { MAX_STATES = 32, MAX_RESPONSES = 32, MAX_INPUTS = 64, NONE = -1 };

/* A formula's variable is a kind and a place among those of its kind. Columns come first, so that a
 * formula of columns alone can be evaluated on a row of the table. */
typedef enum name_kind { NAME_COLUMN, NAME_PARAMETER, NAME_STATE, NAME_DEFINITION } name_kind;

static inline int variable_of(name_kind kind, int place)
{
    return (int)kind * MAX_COLUMNS + place;
}

static inline name_kind kind_of(int variable)
{
    return (name_kind)(variable / MAX_COLUMNS);
}

static inline int place_of(int variable)
{
    return variable % MAX_COLUMNS;
}

/* Formulas are known by their places in the model's list. */
typedef struct model_state {
    const char *name;
    int rate, initial;  /* the first is NONE where the source gives it */
    int event, trigger; /* what is added in the rows that have that input; or NONE */
} model_state;

typedef struct model_definition {
    const char *name;
    int value;
} model_definition;

typedef struct model_response {
    char *label;
    int left, right, weight; /* the last may be NONE */
    bool has_own_weight;
} model_response;

typedef struct fit_model {
    const fit_request *request;
    statement_list statements;
    throng_formula_list formulas;
    model_state states[MAX_STATES];
    model_definition definitions[MAX_STATEMENTS];
    model_response responses[MAX_RESPONSES];
    int state_count, definition_count, response_count;

    int time_column; /* or NONE */
    double start_time;
    int inputs[MAX_INPUTS]; /* columns, the time's first */
    int input_count;
    int definition_order[MAX_STATEMENTS]; /* each after those that it uses */
    bool is_used[MAX_COLUMNS + 1];        /* after the columns comes `fitted`, for weights */
    bool calls_source, has_source_rates;
    uint64_t initial_inputs, rate_inputs; /* a bit for each input that those depend on */
    uint64_t triggers;                    /* and for each that says when an event happens */

    /* Their variables are the parameters, and then themselves. */
    throng_formula_list derived;
    char derived_names[MAX_DERIVED][THRONG_NAME_LIMIT];

    /* For throng_fit_describe. */
    throng_fit_outline outline;
    const double *input_values[MAX_INPUTS];
    int is_shared[FIT_MAX_PARAMETERS];
    const char *names[FIT_MAX_PARAMETERS + MAX_DERIVED + MAX_INPUTS + MAX_RESPONSES + MAX_COLUMNS];
    const char *units[MAX_COLUMNS];
    char unit_of_dates[48];
} fit_model;

/* Call free_fit_model whatever the outcome. */
throng_status read_model(const fit_request *request, fit_model **read);
void free_fit_model(fit_model *model);

/* Finds the model's inputs and the order of its definitions, and refuses what cannot be computed or
 * has no effect. */
throng_status trace_model(fit_model *model);

throng_status read_derived(fit_model *model);

/* Writes it as the C functions that a fit's kernels call. None of the user's text goes in. False
 * without memory. */
bool write_model_code(FILE *out, const fit_model *model);

/* Whether those include exact slopes. Otherwise the kernels take differences. */
static inline bool has_exact_slopes(const fit_model *model)
{
    return model->state_count == 0 && !model->calls_source;
}

static inline int estimate_count(const fit_model *model)
{
    return model->request->parameter_count + model->derived.count;
}

/* Of the derived ones. */
static inline int profiled_quantities(const fit_model *model)
{
    return intervals_of(model->request) == BY_PROFILE ? model->derived.count : 0;
}

/* The variable `fitted` of a weight's formula. */
static inline int fitted_variable(const fit_model *model)
{
    return model->request->column_count;
}

static inline bool weighs_by_fit(const fit_model *model)
{
    return model->is_used[fitted_variable(model)];
}

/* Whether what a search minimises depends on its outcome. */
static inline bool is_reweighted(const fit_model *model)
{
    return weighs_by_fit(model) ||
           (is_robust(model->request) && !model->request->options[FIT_OPTION_LOSS_SCALE].present);
}

/* Whether it takes more than a search and a polish. */
static inline bool is_staged(const fit_model *model)
{
    return weighs_by_fit(model) || loss_of(model->request) != FIT_SQUARES ||
           shared_parameters(model->request);
}

/* ---- What the names in its formulas mean ---- */

/* Parses a formula of `text` that starts at `from`, and gives its place in the model's list. Left
 * sides see only columns, and weights those and `fitted`. */
typedef enum formula_side { LEFT_SIDE, RIGHT_SIDE, WEIGHTS } formula_side;
throng_status take_side(fit_model *model, const char *text, const char *from, formula_side side,
                        int *place);

/* Each gives a place, or NONE. A column's name may differ in case, if only one does. */
int find_exact_column(const fit_request *request, const char *name);
int find_fit_column(const fit_request *request, const char *name);
int find_parameter(const fit_request *request, const char *name);
int find_state(const fit_model *model, const char *name);
int find_definition(const fit_model *model, const char *name);

/* Appends the columns' names to the error message, and returns its status. */
throng_status list_columns(const fit_request *request);
#define fail_with_columns(request, ...)                                                            \
    (throng_set_error(THRONG_ERROR_INPUT, __VA_ARGS__), list_columns(request))

#endif
