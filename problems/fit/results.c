#include "results.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/table.h>

_Static_assert((int)FIT_AT_LOWER == THRONG_FIT_AT_LOWER &&
                   (int)FIT_AT_UPPER == THRONG_FIT_AT_UPPER &&
                   (int)FIT_ENTANGLED == THRONG_FIT_ENTANGLED &&
                   (int)FIT_UNDETERMINED == THRONG_FIT_UNDETERMINED,
               "the kernels write the public flags");

const char *throng_fit_state_name(throng_fit_state state)
{
    static const char *const names[] = {"converged",      "unconverged",  "not_started",
                                        "too_few_points", "invalid_data", "no_valid_point"};
    return (unsigned)state < sizeof names / sizeof *names ? names[state] : "unknown";
}

void divide_block(double *block, int group_count, fit_work *work)
{
    const size_t each = (size_t)group_count * (size_t)work->parameter_count;
    work->parameters = block;
    work->alternatives = block + each;
    work->errors = block + 2 * each;
    work->correlations = block + 3 * each;
    work->flags = (unsigned *)(work->correlations + each * (size_t)work->parameter_count);
}

bool is_unconfirmed(const fit_group *group)
{
    return group->confirmations < 2 && group->starts >= 64 && fit_is_rugged(group);
}

double quantile_of(const fit_request *request, student_table *table, const throng_fit_group *group)
{
    const int freedom = errors_are_absolute(request) ? INT_MAX : group->degrees_of_freedom;
    return freedom > 0 ? student_quantile(table, freedom) : NAN;
}

static const char *fault_of(const throng_fit_group *group)
{
    if (group->state == THRONG_FIT_NOT_STARTED)
        return "the fit was stopped before it had a point";
    if (group->state != THRONG_FIT_NO_VALID_POINT)
        return "its data are unfit";
    return group->capped_evaluations > 0
               ? "no valid point: every integration diverged or met the step cap; raise "
                 "max_steps, and for a stiff system leave the integrator at auto"
               : "no valid point: wherever it was tried, the model had no finite value at some row";
}

static void conclude_group(const fit_group *own, size_t g, const fit_work *arrays,
                           fit_results *results)
{
    const size_t n = (size_t)arrays->parameter_count;
    throng_fit_group *group = &results->groups[g];
    group->evaluations = own->count.evaluations;
    group->invalid_evaluations = own->count.invalid;
    group->capped_evaluations = own->count.capped;
    group->starts = own->starts;
    if (!isfinite(own->elites[0].rss) || group->state == THRONG_FIT_INVALID_DATA) {
        group->rss = group->loss = group->loss_scale = group->deviation = NAN;
        if (group->evaluations > 0 && group->state != THRONG_FIT_INVALID_DATA)
            group->state = THRONG_FIT_NO_VALID_POINT;
        group->fault = results->faults[g] ? results->faults[g] : fault_of(group);
        return;
    }
    group->is_unconfirmed =
        own->elites[0].settled && (is_unconfirmed(own) || results->is_unconfirmed);
    group->state = own->elites[0].settled && !group->is_unconfirmed ? THRONG_FIT_CONVERGED
                                                                    : THRONG_FIT_UNCONVERGED;
    if (isnan(group->rss)) /* else a fit in stages has summed it up */
        group->rss = group->loss = own->elites[0].rss;
    group->confirmations = own->confirmations;
    group->parameters = arrays->parameters + g * n;
    if (own->rank < 0)
        return;
    group->standard_errors = arrays->errors + g * n;
    group->correlations = arrays->correlations + g * n * n;
    group->intervals =
        results->intervals ? results->intervals + 2 * g * (size_t)arrays->estimate_count : NULL;
    group->warnings = arrays->flags + g * n;
    group->alternative = own->has_alternative ? arrays->alternatives + g * n : NULL;
    group->skips_events = own->skips_events;
    group->condition_number = own->condition;
}

/* The weighted squares of each response about its own mean, or NaN if they are all equal. */
static double total_squares(const fit_model *model, const row_layout *layout, const fit_group *own)
{
    double total = 0;
    double rounding = 0;
    for (int r = 0; r < model->response_count; r++) {
        const double *values = measured_of(model, layout) + r * layout->stride + own->first_row;
        const double *roots = values + model->response_count * layout->stride;
        double weight = 0;
        double sum = 0;
        for (int row = 0; row < own->rows; row++) {
            weight += roots[row] * roots[row];
            sum += roots[row] * roots[row] * values[row];
        }
        const double mean = weight > 0 ? sum / weight : 0;
        for (int row = 0; row < own->rows; row++)
            total += pow(roots[row] * (values[row] - mean), 2);
        rounding += 1e-28 * weight * mean * mean;
    }
    return total > rounding ? total : NAN;
}

static void rate_group(const fit_model *model, const row_layout *layout, const fit_group *own,
                       throng_fit_group *group)
{
    group->far_input = find_far_input(model, layout, own);
    if (group->far_input != NONE)
        group->far_origin = layout->cells[group->far_input * layout->stride + own->first_row];
    group->r_squared = 1 - group->rss / total_squares(model, layout, own);
}

/* Weights that follow from the fit differ between models, so they count in the likelihood. A robust
 * loss has none. */
static void rate_pool(const fit_model *model, const row_layout *layout, group_pool pool,
                      fit_results *results)
{
    const fit_request *request = model->request;
    double count = 0;
    double loss = 0;
    for (const int *g = pool.groups; g < pool.groups + pool.count; g++) {
        count += results->groups[*g].measurements;
        loss += results->groups[*g].loss;
    }
    double deviance = is_robust(request)             ? NAN
                      : errors_are_absolute(request) ? loss
                                                     : count * log(loss / count);
    for (measurement_walk at = walk_measurements(model, layout, pool);
         weighs_by_fit(model) && next_measurement(&at);)
        deviance -= 2 * log(at.roots[at.cell]);
    for (const int *g = pool.groups; g < pool.groups + pool.count; g++) {
        throng_fit_group *group = &results->groups[*g];
        group->aic = deviance + 2 * unknown_count(request, pool.count);
        group->bic = deviance + log(count) * unknown_count(request, pool.count);
        if (loss_of(request) == FIT_SQUARES)
            group->deviation = errors_are_absolute(request) ? 1
                               : group->degrees_of_freedom > 0
                                   ? sqrt(loss / group->degrees_of_freedom)
                                   : NAN;
    }
}

static throng_status fail_as_first_group(const fit_request *request, const fit_results *results)
{
    const throng_status status = THRONG_ERROR_NO_VALID_POINT;
    const throng_table *table = request->table;
    const bool is_of_table = table && table->rows == results->report.rows;
    const int row = results->groups->faulty_row;
    throng_set_error(status, "%s", results->groups->fault);
    if (row >= 0)
        throng_set_error(status, "row %d: %s",
                         is_of_table ? throng_table_row_number(table, row) : row + 1,
                         throng_last_error());
    if (row >= 0 && request->groups && request->groups[row] != 0) /* a fault of the whole fit */
        return status;
    if (request->labels)
        return fail(status, "no group could be fitted; '%s': %s", request->labels[0],
                    throng_last_error());
    if (results->report.group_count > 1)
        return fail(status, "no group could be fitted; the first: %s", throng_last_error());
    return is_of_table ? fail(status, "%s: %s", table->path, throng_last_error()) : status;
}

throng_status conclude_groups(const fit_model *model, const row_layout *layout,
                              fit_results *results)
{
    fit_work arrays = {.parameter_count = model->request->parameter_count,
                       .estimate_count = estimate_count(model)};
    divide_block(results->parameters, layout->group_count, &arrays);
    int *fitted = calloc((size_t)layout->group_count, sizeof *fitted);
    if (!fitted)
        return fail_memory();
    int count = 0;
    for (int g = 0; g < layout->group_count; g++) {
        conclude_group(&layout->groups[g], (size_t)g, &arrays, results);
        if (!results->groups[g].parameters)
            continue;
        fitted[count++] = g;
        rate_group(model, layout, &layout->groups[g], &results->groups[g]);
        if (model->derived.count > 0)
            derive(model, &results->groups[g],
                   results->derived + (size_t)g * 2 * (size_t)model->derived.count);
    }
    const int each = shared_parameters(model->request) ? count : 1;
    for (int at = 0; at < count; at += each)
        rate_pool(model, layout, (group_pool){fitted + at, each}, results);
    free(fitted);
    blame_rows(model, layout, results);
    return count > 0 ? THRONG_OK : fail_as_first_group(model->request, results);
}

void set_note(fit_results *results, const char *note)
{
    free((char *)results->report.note);
    results->report.note = strdup(note);
}

void free_results(fit_results *results)
{
    for (int g = 0; results->faults && g < results->report.group_count; g++)
        free(results->faults[g]);
    free(results->faults);
    free(results->groups);
    free(results->measured);
    free(results->derived);
    free(results->intervals);
    free(results->parameters);
    free((char *)results->report.note);
    free((char *)results->report.warnings);
    *results = (fit_results){0};
}
