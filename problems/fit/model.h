/* A model's equations, parsed and with their names resolved. */
#ifndef THRONG_FIT_MODEL_H
#define THRONG_FIT_MODEL_H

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
    int rate, initial; /* the first is NONE where the source gives it */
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
    bool is_used[MAX_COLUMNS];
    bool calls_source, has_source_rates;
} fit_model;

/* Call free_fit_model whatever the outcome. */
throng_status read_model(const fit_request *request, fit_model **read);
void free_fit_model(fit_model *model);

/* Finds the model's inputs and the order of its definitions, and refuses what cannot be computed or
 * has no effect. */
throng_status trace_model(fit_model *model);

#endif
