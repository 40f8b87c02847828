/* What the names in a model's formulas mean. */
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "model.h"

enum { MOST_LISTED = 40 };

int find_exact_column(const fit_request *request, const char *name)
{
    for (int c = 0; c < request->column_count; c++)
        if (strcmp(request->columns[c].name, name) == 0)
            return c;
    return NONE;
}

int find_fit_column(const fit_request *request, const char *name)
{
    int found = find_exact_column(request, name);
    if (found != NONE)
        return found;
    int matches = 0;
    for (int c = 0; c < request->column_count; c++)
        if (throng_same_name(request->columns[c].name, name) && matches++ == 0)
            found = c;
    return matches == 1 ? found : NONE;
}

int find_parameter(const fit_request *request, const char *name)
{
    for (int j = 0; j < request->parameter_count; j++)
        if (strcmp(request->parameters[j].name, name) == 0)
            return j;
    return NONE;
}

int find_state(const fit_model *model, const char *name)
{
    for (int i = 0; i < model->state_count; i++)
        if (strcmp(model->states[i].name, name) == 0)
            return i;
    return NONE;
}

int find_definition(const fit_model *model, const char *name)
{
    for (int i = 0; i < model->definition_count; i++)
        if (strcmp(model->definitions[i].name, name) == 0)
            return i;
    return NONE;
}

/* ---- Messages ---- */

static void list_name(const char *title, int place, const char *name)
{
    if (place == 0)
        throng_set_error(THRONG_ERROR_INPUT, "%s; %s: %.60s", throng_last_error(), title, name);
    else if (place <= MOST_LISTED)
        throng_set_error(THRONG_ERROR_INPUT, "%s, %.60s", throng_last_error(),
                         place < MOST_LISTED ? name : "..");
}

throng_status list_columns(const fit_request *request)
{
    for (int c = 0; c < request->column_count; c++)
        list_name("columns", c, request->columns[c].name);
    return THRONG_ERROR_INPUT;
}

static void explain_column(const void *subject, const char *name)
{
    const fit_request *request = ((const fit_model *)subject)->request;
    throng_set_error(THRONG_ERROR_INPUT,
                     find_parameter(request, name) != NONE
                         ? "'%s' is a parameter, but left sides hold only columns, and weights "
                           "those and 'fitted'"
                         : "'%s' is not a column",
                     name);
    list_columns(request);
}

static void explain_any(const void *subject, const char *name)
{
    const fit_model *model = subject;
    const fit_request *request = model->request;
    throng_set_error(THRONG_ERROR_INPUT, "'%s' is neither a parameter nor a column", name);
    for (int j = 0; j < request->parameter_count; j++)
        list_name("parameters", j, request->parameters[j].name);
    list_columns(request);
    for (int i = 0; i < model->state_count; i++)
        list_name("states", i, model->states[i].name);
    for (int i = 0; i < model->definition_count; i++)
        list_name("defined", i, model->definitions[i].name);
}

/* ---- Scopes ---- */

/* A column E must not take the place of the constant e. */
static int find_among_columns(const void *subject, const char *name)
{
    const fit_model *model = subject;
    const int exact = find_exact_column(model->request, name);
    if (exact != NONE || strcmp(name, "e") == 0 || strcmp(name, "pi") == 0)
        return exact;
    return strcmp(name, "t") == 0 && model->time_column != NONE
               ? model->time_column
               : find_fit_column(model->request, name);
}

static int find_for_weights(const void *subject, const char *name)
{
    const int column = find_among_columns(subject, name);
    return column == NONE && strcmp(name, "fitted") == 0 ? fitted_variable(subject) : column;
}

static int find_among_all(const void *subject, const char *name)
{
    const fit_model *model = subject;
    const int parameter = find_parameter(model->request, name);
    const int state = find_state(model, name);
    const int definition = find_definition(model, name);
    return parameter != NONE    ? variable_of(NAME_PARAMETER, parameter)
           : state != NONE      ? variable_of(NAME_STATE, state)
           : definition != NONE ? variable_of(NAME_DEFINITION, definition)
                                : find_among_columns(model, name);
}

throng_status take_side(fit_model *model, const char *text, const char *from, formula_side side,
                        int *place)
{
    const throng_scope of_columns = {side == WEIGHTS ? find_for_weights : find_among_columns,
                                     explain_column, model, NULL};
    const throng_scope of_all = {find_among_all, explain_any, model,
                                 model->request->source.text ? "model" : NULL};
    *place = model->formulas.count;
    return throng_parse_side(text, from, side == LEFT_SIDE,
                             side == RIGHT_SIDE ? of_all : of_columns, &model->formulas);
}
