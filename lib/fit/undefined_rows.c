#include "undefined_rows.h"

#include <math.h>
#include <stdlib.h>

/* Past so many undefined rows and no other, the ranges are at fault, and looking on only costs. */
enum { PROBES = 64, MOST_UNDEFINED_ROWS = 64 };

struct row_examiner {
    const fit_model *model;
    const double *measured;
    int order[MAX_STATEMENTS]; /* of the definitions, each after those that it uses */
    int ordered;
    bool is_ordered[MAX_STATEMENTS];
    double probes[PROBES][FIT_MAX_PARAMETERS];
    double variables[NAME_DEFINITION * MAX_COLUMNS + MAX_STATEMENTS];
};

static void order_definitions(row_examiner *own, int place)
{
    const formula *of = &own->model->formulas.items[place];
    for (const formula_step *step = of->steps; step < of->steps + of->count; step++) {
        const int used = place_of(step->index);
        if (step->operation != FORMULA_VARIABLE || kind_of(step->index) != NAME_DEFINITION ||
            own->is_ordered[used])
            continue;
        own->is_ordered[used] = true;
        order_definitions(own, own->model->definitions[used].value);
        own->order[own->ordered++] = used;
    }
}

/* Steps of an irrational share for each parameter cover the box evenly. */
static double probe_value(const fit_parameter *parameter, int place, int probe)
{
    const double share = fmod(0.5 + probe * cbrt(place + M_SQRT2), 1);
    return parameter->is_logarithmic
               ? pow(parameter->lower, 1 - share) * pow(parameter->upper, share)
               : parameter->lower * (1 - share) + parameter->upper * share;
}

row_examiner *create_row_examiner(const fit_model *model, const double *measured)
{
    row_examiner *own =
        model->state_count > 0 || model->calls_source ? NULL : calloc(1, sizeof *own);
    if (!own)
        return NULL;
    own->model = model;
    own->measured = measured;
    for (int r = 0; r < model->response_count; r++)
        order_definitions(own, model->responses[r].right);
    for (int probe = 0; probe < PROBES; probe++)
        for (int j = 0; j < model->request->parameter_count; j++)
            own->probes[probe][j] = probe_value(&model->request->parameters[j], j, probe);
    return own;
}

static bool is_finite_with(row_examiner *own, int row, const double *parameters)
{
    const fit_model *model = own->model;
    const formula *formulas = model->formulas.items;
    for (int j = 0; j < model->request->parameter_count; j++)
        own->variables[variable_of(NAME_PARAMETER, j)] = parameters[j];
    for (const int *next = own->order; next < own->order + own->ordered; next++)
        own->variables[variable_of(NAME_DEFINITION, *next)] =
            formula_value(&formulas[model->definitions[*next].value], own->variables);
    const double *measured = own->measured + (size_t)row * (size_t)model->response_count;
    for (int r = 0; r < model->response_count; r++)
        if (!isnan(measured[r]) &&
            !isfinite(formula_value(&formulas[model->responses[r].right], own->variables)))
            return false;
    return true;
}

static bool is_ever_finite(row_examiner *own, int row)
{
    const fit_model *model = own->model;
    for (const int *column = model->inputs; column < model->inputs + model->input_count; column++)
        own->variables[variable_of(NAME_COLUMN, *column)] =
            model->request->columns[*column].values[row];
    for (int probe = 0; probe < PROBES; probe++)
        if (is_finite_with(own, row, own->probes[probe]))
            return true;
    return false;
}

int find_undefined_row(row_examiner *own, const row_layout *layout, const fit_group *group)
{
    const int *rows = layout->origins + group->first_row;
    int first = NONE;
    int undefined = 0;
    for (int at = 0; at < group->rows && rows[at] != NONE; at++) {
        if (!is_ever_finite(own, rows[at]) && undefined++ == 0)
            first = rows[at];
        const bool has_defined = undefined <= at;
        if (has_defined ? undefined > 0 : undefined == MOST_UNDEFINED_ROWS)
            return has_defined ? first : NONE;
    }
    return NONE;
}
