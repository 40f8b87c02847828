/* Turns a table's rows into weighted measurements, and finds the faults among them. */
#include <math.h>
#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/memory.h>
#include <throng/support/text.h>

#include "results.h"

typedef struct reader {
    const fit_model *model;
    fit_results *results;
    int *used; /* columns */
    int used_count;
    double *cells; /* of the row at hand, by column */
    double *weights;
    bool *is_kept;
} reader;

static throng_status count_rows(const fit_model *model, int *rows)
{
    const fit_request *request = model->request;
    const fit_column *first = NULL;
    for (int c = 0; c < request->column_count; c++) {
        const fit_column *column = &request->columns[c];
        if (!model->is_used[c])
            continue;
        if (!column->values)
            return fail_input("the column '%s' has no values", column->name);
        first = first ? first : column;
        if (column->rows != first->rows)
            return fail_input("the column '%s' has %d rows, but '%s' has %d", column->name,
                              column->rows, first->name, first->rows);
        *rows = column->rows;
    }
    if (request->groups && request->grouped_rows != *rows)
        return fail_input("there are groups for %d rows, but the columns have %d",
                          request->grouped_rows, *rows);
    return THRONG_OK;
}

static int group_of(const reader *own, int row)
{
    return own->model->request->groups ? own->model->request->groups[row] : 0;
}

/* A group keeps its first fault. */
static void add_fault(const reader *own, int row, const char *subject, double value,
                      const char *need)
{
    const int g = group_of(own, row);
    throng_fit_group *group = &own->results->groups[g];
    if (group->state == THRONG_FIT_INVALID_DATA)
        return;
    group->state = THRONG_FIT_INVALID_DATA;
    group->faulty_row = row;
    own->results->faults[g] =
        throng_format("%s is %s, but must be %s", subject,
                      isnan(value) ? "undefined" : throng_spell(value).text, need);
}

static bool lacks_a_cell(const reader *own, int place)
{
    const throng_formula *of = &own->model->formulas.items[place];
    for (int i = 0; i < of->count; i++)
        if (of->steps[i].operation == THRONG_STEP_VARIABLE && isnan(own->cells[of->steps[i].index]))
            return true;
    return false;
}

static bool has_inputs(const reader *own, int row)
{
    const fit_model *model = own->model;
    const int needed = model->state_count > 0 ? 1 : model->input_count; /* the rest carry on */
    for (int i = 0; i < needed; i++)
        if (isnan(own->cells[model->inputs[i]]))
            return false;
    for (int i = 0; i < model->input_count; i++) {
        const int column = model->inputs[i];
        const char *name = model->request->columns[column].name;
        if (isinf(own->cells[column]))
            add_fault(own, row, name, own->cells[column], "finite");
        if (column == model->time_column && own->cells[column] < model->start_time)
            add_fault(own, row, name, own->cells[column], "at least the initial values' time");
    }
    return true;
}

/* Until there is a fit, `fitted` is the measurement, or any plain number if that gives no weight.
 */
static double first_weight(const reader *own, const model_response *response, double value)
{
    const throng_formula *of = &own->model->formulas.items[response->weight];
    double *fitted = &own->cells[fitted_variable(own->model)];
    *fitted = value;
    const double weight = throng_formula_value(of, own->cells);
    *fitted = 0.5;
    return weight > 0 && weight < INFINITY ? weight : throng_formula_value(of, own->cells);
}

/* Returns its weight: 0 if there is no measurement, and NaN if the weight is what is missing. */
static double take_response(const reader *own, int row, const model_response *response,
                            double *value)
{
    const throng_formula *formulas = own->model->formulas.items;
    if (lacks_a_cell(own, response->left))
        return 0;
    if (response->weight != NONE && lacks_a_cell(own, response->weight))
        return NAN;
    *value = throng_formula_value(&formulas[response->left], own->cells);
    const double weight = response->weight == NONE ? 1 : first_weight(own, response, *value);
    if (!(weight >= 0 && isfinite(weight)))
        add_fault(own, row, "the weight", weight, "finite and not negative");
    else if (weight > 0 && !(weight * *value * *value < 1e300))
        add_fault(own, row, response->label, *value,
                  isfinite(*value) ? "below 1e150 in size, with its weight" : "a finite number");
    else if (weight > 0 && *value < 0 && loss_of(own->model->request) == FIT_POISSON)
        add_fault(own, row, response->label, *value, "a count, which is not negative");
    return weight;
}

/* A row without a measurement still ends a step of an integration, and may change an input. */
static void take_row(const reader *own, int row)
{
    const fit_model *model = own->model;
    for (int i = 0; i < own->used_count; i++)
        own->cells[own->used[i]] = model->request->columns[own->used[i]].values[row];
    const bool is_complete = has_inputs(own, row);
    bool is_lacking = !is_complete && model->state_count > 0;
    own->is_kept[row] = is_complete && model->state_count > 0;
    for (int r = 0; r < model->response_count; r++) {
        const size_t at = (size_t)row * (size_t)model->response_count + (size_t)r;
        double value = NAN;
        const double weight = take_response(own, row, &model->responses[r], &value);
        const bool counts = is_complete && weight > 0;
        own->weights[at] = counts ? weight : 0;
        own->results->measured[at] = counts ? value : NAN;
        own->is_kept[row] |= counts;
        is_lacking |= !counts && weight != 0;
    }
    own->results->report.incomplete_rows += is_lacking;
}

/* Groups that share parameters keep their samples until the last has been fitted. */
static double bootstrap_bytes(const fit_model *model, size_t groups)
{
    const fit_request *request = model->request;
    const double each = request->options[FIT_OPTION_RESAMPLES].number * estimate_count(model);
    return intervals_of(request) == BY_BOOTSTRAP
               ? each * (shared_parameters(request) ? (double)groups : 1) * sizeof(double)
               : 0;
}

static throng_status allocate_results(const fit_model *model, fit_results *results)
{
    const size_t groups = (size_t)results->report.group_count;
    const size_t n = (size_t)model->request->parameter_count;
    const size_t cells = (size_t)results->report.rows * (size_t)model->response_count;
    const size_t derived = 2 * (size_t)model->derived.count;
    const size_t per_group = derived * sizeof(double) + sizeof(throng_fit_group) +
                             2 * sizeof(fit_group) + n * (2 * n + FIT_KEPT + 12) * sizeof(double);
    const size_t ends =
        intervals_of(model->request) ? 2 * groups * (size_t)estimate_count(model) : 0;
    TRY(throng_check_memory((double)groups * (double)per_group + 17.0 * (double)cells +
                            bootstrap_bytes(model, groups)));
    results->report.measured = results->measured = calloc(cells, sizeof(double));
    results->groups = calloc(groups, sizeof *results->groups);
    results->faults = calloc(groups, sizeof *results->faults);
    results->block_bytes = groups * n * ((3 + n) * sizeof(double) + sizeof(unsigned));
    results->parameters = calloc(1, results->block_bytes);
    results->derived = calloc(groups * derived + 1, sizeof(double));
    if (ends > 0 && !(results->intervals = calloc(ends, sizeof(double))))
        return fail_memory();
    for (size_t end = 0; end < ends; end++)
        results->intervals[end] = NAN;
    if (!results->derived || !results->measured || !results->groups || !results->faults ||
        !results->parameters)
        return fail_memory();
    for (size_t g = 0; g < groups; g++)
        results->groups[g] = (throng_fit_group){.state = THRONG_FIT_NOT_STARTED,
                                                .faulty_row = -1,
                                                .rss = NAN,
                                                .condition_number = NAN,
                                                .r_squared = NAN,
                                                .aic = NAN,
                                                .bic = NAN,
                                                .far_input = NONE,
                                                .loss = NAN,
                                                .loss_scale = NAN,
                                                .deviation = NAN};
    return THRONG_OK;
}

static void check_first_inputs(const reader *own, int row)
{
    const fit_model *model = own->model;
    for (int i = 1; i < model->input_count; i++) {
        const fit_column *column = &model->request->columns[model->inputs[i]];
        if (isnan(column->values[row]) && !(model->triggers >> i & 1))
            add_fault(own, row, column->name, NAN, "given at the first time");
    }
}

/* Whether an input shows that a group's rows are of several experiments. One of an initial value
 * must not change, though later rows may have 0 for "no more". One of a rate may jump at a time,
 * but only from the value that it had until then. An event does not come twice at one time. */
static bool shows_another_experiment(const fit_model *model, const row_layout *layout,
                                     const fit_group *group, int input, int at)
{
    const double *times = layout->cells + group->first_row;
    const double *values = times + input * layout->stride;
    if (model->triggers >> input & 1) {
        int earlier = at - 1;
        while (fabs(values[at]) > 0 && earlier > 0 && times[earlier] == times[at] &&
               !(fabs(values[earlier]) > 0))
            earlier--;
        return fabs(values[at]) > 0 && times[earlier] == times[at] && fabs(values[earlier]) > 0;
    }
    if (!(model->rate_inputs >> input & 1))
        return (model->initial_inputs >> input & 1) && values[at] != *values && values[at] != 0;
    return at > 1 && times[at] == times[at - 1] && times[at - 1] != times[at - 2] &&
           values[at] != values[at - 1] && values[at - 1] != values[at - 2];
}

#define SEVERAL_EXPERIMENTS "; for several experiments, give --by a column that tells them apart"

static void check_one_experiment(const reader *own, const row_layout *layout, int g)
{
    const fit_group *group = &layout->groups[g];
    for (int i = 1; i < own->model->input_count; i++) {
        int at = 1;
        while (at < group->rows && !shows_another_experiment(own->model, layout, group, i, at))
            at++;
        if (at >= group->rows)
            continue;
        const int row = layout->origins[group->first_row + at];
        add_fault(
            own, row, own->model->request->columns[own->model->inputs[i]].name,
            layout->cells[i * layout->stride + group->first_row + at],
            own->model->triggers >> i & 1
                ? "empty, as an earlier row has this event at this time" SEVERAL_EXPERIMENTS
                : "as in the rows before it, since they are one trajectory" SEVERAL_EXPERIMENTS);
    }
}

static throng_status read_rows(reader *own, row_layout *layout)
{
    const fit_model *model = own->model;
    const fit_request *request = model->request;
    fit_results *results = own->results;
    for (int c = 0; c < request->column_count; c++)
        if (model->is_used[c])
            own->used[own->used_count++] = c;
    for (int row = 0; row < results->report.rows; row++)
        take_row(own, row);
    for (int row = 0; row < results->report.rows; row++)
        own->is_kept[row] &= results->groups[group_of(own, row)].state != THRONG_FIT_INVALID_DATA;

    row_source source = {
        results->report.rows, results->report.group_count, request->groups, own->is_kept,
        .input_step = 1,      results->measured,           own->weights};
    for (int i = 0; i < model->input_count; i++)
        source.inputs[i] = request->columns[model->inputs[i]].values;
    TRY(lay_out_rows(model, &source, layout));

    const int needed = own_parameter_count(request);
    for (int g = 0; g < layout->group_count; g++) {
        throng_fit_group *group = &results->groups[g];
        if (model->state_count > 0 && layout->groups[g].rows > 0) {
            check_first_inputs(own, layout->origins[layout->groups[g].first_row]);
            check_one_experiment(own, layout, g);
        }
        group->measurements = layout->groups[g].measurements;
        if (group->state != THRONG_FIT_NOT_STARTED ||
            (group->measurements >= needed && group->measurements > 0))
            continue;
        group->state = THRONG_FIT_TOO_FEW_POINTS;
        results->faults[g] = throng_format("too few measurements: %d, for %d free parameter%s",
                                           group->measurements, needed, needed == 1 ? "" : "s");
    }
    return THRONG_OK;
}

throng_status take_measurements(const fit_model *model, fit_results *results, row_layout *layout)
{
    const fit_request *request = model->request;
    *results = (fit_results){.report.group_count = request->groups ? request->group_count : 1};
    *layout = (row_layout){0};
    if (shared_parameters(request) && intervals_of(request) == BY_PROFILE &&
        results->report.group_count > MAX_PROFILED_GROUPS)
        return fail_input("with shared parameters, profile intervals take at most %d groups; "
                          "the bootstrap takes any number",
                          MAX_PROFILED_GROUPS);
    TRY(count_rows(model, &results->report.rows));
    TRY(allocate_results(model, results));
    const size_t rows = (size_t)results->report.rows;
    reader own = {model,
                  results,
                  .used = calloc((size_t)request->column_count, sizeof *own.used),
                  .cells = calloc((size_t)fitted_variable(model) + 1, sizeof *own.cells),
                  .weights = calloc(rows * (size_t)model->response_count, sizeof *own.weights),
                  .is_kept = calloc(rows, sizeof *own.is_kept)};
    const throng_status status = own.used && own.cells && own.weights && own.is_kept
                                     ? read_rows(&own, layout)
                                     : fail_memory();
    free(own.used);
    free(own.cells);
    free(own.weights);
    free(own.is_kept);
    return status;
}
