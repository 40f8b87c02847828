/* Reads the equations twice: for the names that they declare, and then for their formulas. */
#include "model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

typedef enum statement_role {
    ROLE_RESPONSE,
    ROLE_DEFINITION,
    ROLE_RATE,
    ROLE_INITIAL,
    ROLE_EVENT
} statement_role;

static const char *state_name(const statement *said)
{
    return said->name + (said->shape == SHAPE_QUOTIENT);
}

/* A name that only resembles a column's, such as k beside K, is a definition if other equations use
 * it. */
static statement_role role_of(const fit_model *model, const statement *said)
{
    const fit_request *request = model->request;
    const bool is_column = find_fit_column(request, said->name) != NONE;
    switch (said->shape) {
    case SHAPE_NAME:
        return find_exact_column(request, said->name) != NONE ||
                       (is_column && (find_state(model, said->name) != NONE ||
                                      !is_used_elsewhere(&model->statements, said)))
                   ? ROLE_RESPONSE
                   : ROLE_DEFINITION;
    case SHAPE_QUOTIENT: /* such as dose/density */
        return is_column && find_fit_column(request, said->divisor) != NONE ? ROLE_RESPONSE
                                                                            : ROLE_RATE;
    case SHAPE_PRIME:
        return ROLE_RATE;
    case SHAPE_INITIAL:
        return ROLE_INITIAL;
    case SHAPE_EVENT:
        return ROLE_EVENT;
    default:
        return ROLE_RESPONSE;
    }
}

/* ---- Declarations ---- */

static throng_status declare_states(fit_model *model)
{
    const statement_list *all = &model->statements;
    for (const statement *said = all->items; said < all->items + all->count; said++) {
        if (said->shape != SHAPE_INITIAL)
            continue;
        if (model->state_count > 0 && said->time != model->start_time)
            return fail_input("initial values must be for one time, not for %s and %s",
                              throng_spell(model->start_time).text, throng_spell(said->time).text);
        model->start_time = said->time;
        if (find_parameter(model->request, said->name) != NONE)
            return fail_input("'%s' is both a state and a parameter", said->name);
        if (find_state(model, said->name) != NONE)
            return fail_input("%s has two initial values", said->name);
        if (model->state_count == MAX_STATES)
            return fail_input("a model has at most %d states", MAX_STATES);
        model->states[model->state_count++] = (model_state){said->name, NONE, NONE, NONE, NONE};
    }
    return THRONG_OK;
}

static throng_status declare_time(fit_model *model, const char *name)
{
    const fit_request *request = model->request;
    int column = find_exact_column(request, name);
    if (column == NONE) /* t never stands for T, which is often a temperature */
        column = find_fit_column(request, strcmp(name, "t") == 0 ? "time" : name);
    if (column == NONE)
        return fail_with_columns(
            request,
            "the rates need their time in a column '%s'; for another, such as T, write dy/dT",
            name);
    if (model->time_column != NONE && model->time_column != column)
        return fail_input("the rates must all be by one column, not by %s and %s",
                          request->columns[model->time_column].name, name);
    if (find_parameter(request, name) != NONE || find_state(model, name) != NONE)
        return fail_input("'%s' is the time, so it cannot be a parameter or a state", name);
    model->time_column = column;
    return THRONG_OK;
}

static throng_status declare_definition(fit_model *model, const char *name)
{
    if (find_parameter(model->request, name) != NONE)
        return fail_input("'%s' is a parameter, so no equation can define it", name);
    if (find_state(model, name) != NONE)
        return fail_input("'%s' is a state, whose rate is written %s' = ..", name, name);
    if (find_definition(model, name) != NONE)
        return fail_input("'%s' is defined twice", name);
    model->definitions[model->definition_count++] = (model_definition){name, NONE};
    return THRONG_OK;
}

static throng_status declare(fit_model *model)
{
    const statement_list *all = &model->statements;
    TRY(declare_states(model));
    for (const statement *said = all->items; said < all->items + all->count; said++) {
        const statement_role role = role_of(model, said);
        if (!said->right)
            return fail_input(
                "'%.60s' is not an equation; write the column to fit before it, as in "
                "y = a*x + b",
                said->text);
        if (said->shape == SHAPE_PRIME_OF)
            return fail_input("write a rate without arguments, as %s' = ..; an initial rate is the "
                              "initial value of another state",
                              said->name);
        if ((role == ROLE_RATE || role == ROLE_EVENT) &&
            find_state(model, state_name(said)) == NONE)
            return fail_input(
                "%s needs an initial value, or a parameter for one. That is an equation "
                "of its own, after a semicolon: %s(0) = 1",
                state_name(said), state_name(said));
        if (role == ROLE_RATE && said->shape == SHAPE_QUOTIENT)
            TRY(declare_time(model, said->divisor + 1));
        if (role == ROLE_DEFINITION)
            TRY(declare_definition(model, said->name));
        /* A column on the left makes a response. So other equations would get the column's value,
         * where the user may have meant the right side's. */
        if (role == ROLE_RESPONSE && said->shape == SHAPE_NAME &&
            find_state(model, said->name) == NONE && is_used_elsewhere(&model->statements, said))
            return fail_input("'%s' is a column, but is also defined and then used; give the "
                              "definition another name",
                              said->name);
    }
    return model->state_count > 0 && model->time_column == NONE ? declare_time(model, "t")
                                                                : THRONG_OK;
}

/* ---- Formulas ---- */

static throng_status take_right(fit_model *model, const statement *said, int *place)
{
    return take_side(model, said->text, said->right, RIGHT_SIDE, place);
}

/* Papers write the error term so, and as Euler's number it would shift the fit unnoticed. */
static bool ends_with_error_term(const throng_formula *right)
{
    const throng_formula_step *last = right->steps + right->count - 1;
    return last->operation == THRONG_STEP_ADD && last[-1].operation == THRONG_STEP_NUMBER &&
           last[-1].number == M_E;
}

static throng_status take_response(fit_model *model, const statement *said)
{
    if (model->response_count == MAX_RESPONSES)
        return fail_input("a model has at most %d responses", MAX_RESPONSES);
    model_response *response = &model->responses[model->response_count++];
    *response = (model_response){strndup(said->text, (size_t)said->left_length), .weight = NONE};
    if (!response->label)
        return fail_memory();
    TRY(take_side(model, said->text, said->text, LEFT_SIDE, &response->left));
    TRY(take_right(model, said, &response->right));
    if (ends_with_error_term(&model->formulas.items[response->right]))
        return fail_input("leave out the error term '+ e'; for Euler's number there, write exp(1)");
    return THRONG_OK;
}

static throng_status take_statement(fit_model *model, const statement *said)
{
    const statement_role role = role_of(model, said);
    if (role == ROLE_RESPONSE)
        return take_response(model, said);
    if (role == ROLE_DEFINITION)
        return take_right(model, said,
                          &model->definitions[find_definition(model, said->name)].value);
    model_state *state = &model->states[find_state(model, state_name(said))];
    if (role == ROLE_RATE && state->rate != NONE)
        return fail_input("%s has two rate equations", state->name);
    if (role == ROLE_EVENT && state->event != NONE)
        return fail_input("%s has two equations with +=", state->name);
    return take_right(model, said,
                      role == ROLE_RATE    ? &state->rate
                      : role == ROLE_EVENT ? &state->event
                                           : &state->initial);
}

/* Whether the formula itself names the variable. */
static bool formula_names(const fit_model *model, int place, int variable)
{
    const throng_formula *of = &model->formulas.items[place];
    for (int i = 0; i < of->count; i++)
        if (of->steps[i].operation == THRONG_STEP_VARIABLE && of->steps[i].index == variable)
            return true;
    return false;
}

static bool is_measured(const fit_model *model, int column)
{
    for (int r = 0; r < model->response_count; r++)
        if (formula_names(model, model->responses[r].left, column))
            return true;
    return false;
}

/* A column that has a state's name measures it, unless an equation says what it measures. A state
 * that has a column's very name comes before one that differs in case. */
static throng_status observe_state(fit_model *model, const char *name)
{
    const fit_request *request = model->request;
    const int column = find_fit_column(request, name);
    if (column == NONE || column == model->time_column || is_measured(model, column))
        return THRONG_OK;
    const int owner = find_state(model, request->columns[column].name);
    if (owner != NONE && owner != find_state(model, name))
        return THRONG_OK;
    char text[2 * THRONG_NAME_LIMIT];
    const int length = (int)strlen(name);
    snprintf(text, sizeof text, "%s=%s", name, name);
    return take_response(
        model, &(statement){.text = text, .right = text + length + 1, .left_length = length});
}

static throng_status take_weights(fit_model *model, const fit_weights *weights)
{
    const fit_request *request = model->request;
    const int column = weights->column ? find_fit_column(request, weights->column) : NONE;
    if (weights->column && (column == NONE || !is_measured(model, column))) {
        throng_set_error(THRONG_ERROR_INPUT,
                         "there are weights for '%s', but the responses are: %s", weights->column,
                         model->responses[0].label);
        for (int r = 1; r < model->response_count; r++)
            throng_set_error(THRONG_ERROR_INPUT, "%s, %s", throng_last_error(),
                             model->responses[r].label);
        return THRONG_ERROR_INPUT;
    }
    int place = NONE;
    if (take_side(model, weights->formula, weights->formula, WEIGHTS, &place) != THRONG_OK)
        return fail_input("weights: %s", throng_last_error());
    for (int r = 0; r < model->response_count; r++) {
        model_response *response = &model->responses[r];
        const bool is_named = weights->column && formula_names(model, response->left, column);
        if (is_named && response->has_own_weight)
            return fail_input("there are two weights for %s", response->label);
        if (is_named || (!weights->column && response->weight == NONE))
            response->weight = place;
        response->has_own_weight |= is_named;
    }
    return THRONG_OK;
}

static throng_status check_rates(fit_model *model)
{
    int written = 0;
    for (int i = 0; i < model->state_count; i++)
        written += model->states[i].rate != NONE;
    model->has_source_rates = model->state_count > 0 && written == 0 && model->request->source.text;
    for (int i = 0; i < model->state_count && !model->has_source_rates; i++)
        if (model->states[i].rate == NONE)
            return fail_input("%s has an initial value, but no rate equation such as %s' = ..",
                              model->states[i].name, model->states[i].name);
    return THRONG_OK;
}

static throng_status refuse_for_want_of_responses(const fit_model *model)
{
    const fit_request *request = model->request;
    if (model->state_count > 0)
        return fail_with_columns(
            request, "no column measures a state; give one a state's name, or add COLUMN = %s",
            model->states[0].name);
    if (model->definition_count > 0)
        return fail_with_columns(request, "'%s' is not a column",
                                 model->definitions[model->definition_count - 1].name);
    return fail_with_columns(request, "the model has no equation, such as y = %s",
                             request->source.text ? "model(x)" : "a*x + b");
}

static throng_status check_options(const fit_model *model)
{
    const fit_request *request = model->request;
    const throng_setting *options = request->options;
    if (options[FIT_OPTION_LOSS_SCALE].present && !is_robust(request))
        return fail_input("loss_scale is for the losses soft-l1, huber and cauchy");
    if (is_robust(request) && errors_are_absolute(request))
        return fail_input("a robust loss takes its errors from the residuals, so they cannot be "
                          "absolute; for a known scale, set loss_scale");
    if (loss_of(request) == FIT_POISSON && weighs_by_fit(model))
        return fail_input("the Poisson loss already weighs by the fitted values");
    if (options[FIT_OPTION_TARGET].present &&
        (is_robust(request) || weighs_by_fit(model) || shared_parameters(request)))
        return fail_input("a target cannot go with a robust loss, weights by 'fitted' or shared "
                          "parameters, since those change the sum as the fit goes on");
    return THRONG_OK;
}

throng_status read_model(const fit_request *request, fit_model **read)
{
    fit_model *model = *read = calloc(1, sizeof *model);
    if (!model)
        return fail_memory();
    model->request = request;
    model->time_column = NONE;
    TRY(split_statements(request->equations, &model->statements));
    TRY(declare(model));
    for (int i = 0; i < model->statements.count; i++)
        TRY(take_statement(model, &model->statements.items[i]));
    TRY(check_rates(model));
    for (int i = 0; i < model->state_count; i++)
        TRY(observe_state(model, model->states[i].name));
    if (model->response_count == 0)
        return refuse_for_want_of_responses(model);
    for (int i = 0; i < request->weights_count; i++)
        TRY(take_weights(model, &request->weights[i]));
    TRY(read_derived(model));
    TRY(trace_model(model));
    return check_options(model);
}

void free_fit_model(fit_model *model)
{
    if (!model)
        return;
    for (int r = 0; r < model->response_count; r++)
        free(model->responses[r].label);
    throng_free_formulas(&model->formulas);
    throng_free_formulas(&model->derived);
    free(model->statements.text);
    free(model);
}
