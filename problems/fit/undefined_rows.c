/* Looks for the row to blame when a model had no valid point, such as x = 0 under log(x). */
#include <stdlib.h>

#include "results.h"

/* Blaming a row takes all the probes. Showing that another is better gets few, since it may have to
 * go through every row. */
enum { PROBES = 512, FEW_PROBES = 16 };

typedef struct row_examiner {
    const fit_model *model;
    const double *measured; /* by row and response; NaN where the fit leaves it out */
    double probes[PROBES][FIT_MAX_PARAMETERS];
    double variables[NAME_DEFINITION * MAX_COLUMNS + MAX_STATEMENTS];
} row_examiner;

/* Steps of an irrational size fill 0 to 1 evenly. */
static double even_share(int probe, int sequence)
{
    return fmod(0.5 + probe * cbrt(sequence + M_SQRT2), 1);
}

/* A generous range is often valid only at a bound or near 0, where the search also looks. */
static double probe_value(const fit_parameter *parameter, int place, int probe)
{
    const double lower = parameter->lower;
    const double upper = parameter->upper;
    const double share = even_share(probe, 2 * place);
    const double manner = even_share(probe, 2 * place + 1);
    if (manner >= 0.8)
        return share < 0.5 ? lower : upper;
    const double spread = parameter->is_logarithmic ? pow(lower, 1 - share) * pow(upper, share)
                                                    : lower * (1 - share) + upper * share;
    const double shrunk = manner < 0.4 ? spread * pow(1e-9, manner / 0.4) : spread;
    return fmin(fmax(shrunk, lower), upper);
}

/* NULL where formulas alone do not give the model's values, or without memory. */
static row_examiner *create_row_examiner(const fit_model *model, const double *measured)
{
    row_examiner *own = has_exact_slopes(model) ? calloc(1, sizeof *own) : NULL;
    if (!own)
        return NULL;
    own->model = model;
    own->measured = measured;
    for (int probe = 0; probe < PROBES; probe++)
        for (int j = 0; j < model->request->parameter_count; j++)
            own->probes[probe][j] = probe_value(&model->request->parameters[j], j, probe);
    return own;
}

static bool is_finite_with(row_examiner *own, int row, const double *parameters)
{
    const fit_model *model = own->model;
    const throng_formula *formulas = model->formulas.items;
    for (int j = 0; j < model->request->parameter_count; j++)
        own->variables[variable_of(NAME_PARAMETER, j)] = parameters[j];
    for (int i = 0; i < model->definition_count; i++) {
        const int next = model->definition_order[i];
        own->variables[variable_of(NAME_DEFINITION, next)] =
            throng_formula_value(&formulas[model->definitions[next].value], own->variables);
    }
    const double *measured = own->measured + (size_t)row * (size_t)model->response_count;
    for (int r = 0; r < model->response_count; r++)
        if (!isnan(measured[r]) &&
            !isfinite(throng_formula_value(&formulas[model->responses[r].right], own->variables)))
            return false;
    return true;
}

static bool is_ever_finite(row_examiner *own, int row, int probes)
{
    const fit_model *model = own->model;
    for (const int *column = model->inputs; column < model->inputs + model->input_count; column++)
        own->variables[variable_of(NAME_COLUMN, *column)] =
            model->request->columns[*column].values[row];
    for (int probe = 0; probe < probes; probe++)
        if (is_finite_with(own, row, own->probes[probe]))
            return true;
    return false;
}

/* A group's first row at which the model is finite at none of a spread of parameters. NONE if there
 * is no such row, or if the others are no better. */
static int find_undefined_row(row_examiner *own, const row_layout *layout, const fit_group *group)
{
    const int *rows = layout->origins + group->first_row;
    int count = group->rows;
    while (count > 0 && rows[count - 1] == NONE)
        count--;
    int suspect = 0;
    while (suspect < count && is_ever_finite(own, rows[suspect], PROBES))
        suspect++;
    if (suspect == count)
        return NONE;
    bool has_better = suspect > 0;
    for (int at = 1; at < count && !has_better; at++)
        has_better = is_ever_finite(own, rows[at], FEW_PROBES);
    return has_better ? rows[suspect] : NONE;
}

void blame_rows(const fit_model *model, const row_layout *layout, fit_results *results)
{
    row_examiner *examiner = NULL;
    for (int g = 0; g < layout->group_count; g++) {
        throng_fit_group *group = &results->groups[g];
        if (group->state != THRONG_FIT_NO_VALID_POINT)
            continue;
        if (!examiner && !(examiner = create_row_examiner(model, results->measured)))
            return;
        group->faulty_row = find_undefined_row(examiner, layout, &layout->groups[g]);
        if (group->faulty_row != NONE)
            group->fault = "no valid point: no parameters were found that give the model a finite "
                           "value at this row";
    }
    free(examiner);
}
