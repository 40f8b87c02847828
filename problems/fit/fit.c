/* Running a fit, and what can be asked of it. */
#include <math.h>
#include <string.h>
#include <time.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "handle.h"

/* ---- The outline ---- */

static void outline_model(fit_model *model)
{
    const fit_request *request = model->request;
    const char **next = model->names;
    throng_fit_outline *outline = &model->outline;
    *outline = (throng_fit_outline){.parameter_count = request->parameter_count,
                                    .input_count = model->input_count,
                                    .response_count = model->response_count,
                                    .state_count = model->state_count,
                                    .parameters = next,
                                    .start_time = model->start_time,
                                    .input_values = model->input_values,
                                    .table = request->table,
                                    .group_count = request->groups ? request->group_count : 1,
                                    .groups = request->groups,
                                    .grouped_by = request->grouped_by,
                                    .labels = request->labels};
    outline->is_shared = model->is_shared;
    for (int j = 0; j < request->parameter_count; j++) {
        *next++ = request->parameters[j].name;
        model->is_shared[j] = (int)(shared_parameters(request) >> j & 1);
    }
    outline->derived_count = model->derived.count;
    outline->derived = next;
    for (int k = 0; k < model->derived.count; k++)
        *next++ = model->derived_names[k];
    outline->inputs = next;
    for (int i = 0; i < model->input_count; i++) {
        *next++ = request->columns[model->inputs[i]].name;
        model->input_values[i] = request->columns[model->inputs[i]].values;
    }
    outline->responses = next;
    for (int r = 0; r < model->response_count; r++)
        *next++ = model->responses[r].label;
    outline->columns = next;
    outline->units = model->units;
    const time_t first_day = (time_t)request->first_day * 86400;
    strftime(model->unit_of_dates, sizeof model->unit_of_dates, "days since %F",
             gmtime_r(&first_day, &(struct tm){0}));
    const char *const units[] = {
        [THRONG_DATES] = model->unit_of_dates, [THRONG_TIMES] = "seconds since 0:00:00"};
    for (int c = 0; c < request->column_count; c++) {
        if (!model->is_used[c])
            continue;
        model->units[outline->column_count] = units[request->columns[c].date_kind];
        next[outline->column_count++] = request->columns[c].name;
    }
}

static throng_status need_model(throng_fit *fit)
{
    if (fit->model)
        return THRONG_OK;
    const throng_status status = read_model_and_columns(&fit->request, &fit->model);
    if (status == THRONG_OK)
        outline_model(fit->model);
    else
        changed(fit);
    return status;
}

throng_status throng_fit_describe(throng_fit *fit, const throng_fit_outline **outline)
{
    if (!fit || !outline)
        return fail_null();
    TRY(need_model(fit));
    *outline = &fit->model->outline;
    return THRONG_OK;
}

/* ---- Running ---- */

static void report_placement(const fit_program *program, fit_results *results)
{
    const throng_program *code = &program->code;
    results->report.device = memcpy(results->device, code->device, sizeof results->device);
    results->report.backend = program->backend->name;
    results->report.warnings = code->warnings ? strdup(code->warnings) : NULL;
    if (code->note) /* it says more than why no GPU was used */
        set_note(results, code->note);
}

static throng_status carry_out(throng_fit *fit, fit_purpose purpose, fit_results *results)
{
    const double began = throng_seconds();
    row_layout layout;
    fit_program program = {fit->model, &layout, .purpose = purpose};
    throng_status status = take_measurements(fit->model, results, &layout);
    const double laid_out = throng_seconds();
    char *note = NULL;
    if (status == THRONG_OK)
        status =
            throng_control_place(fit->control, fit->request.options[FIT_OPTION_BACKEND].text,
                                 forecast_fit(fit->model, &layout), open_program, &program, &note);
    results->report.note = note;
    results->report.setup_seconds = throng_seconds() - laid_out;
    if (status == THRONG_OK && purpose == TO_FIT) {
        report_placement(&program, results);
        status = fit_groups(fit, &program);
        results->report.seconds += laid_out - began;
        results->is_complete = status == THRONG_OK;
        if (status == THRONG_OK)
            status = conclude_groups(fit->model, &layout, results);
    }
    free_layout(&layout);
    return status;
}

throng_status throng_fit_check(throng_fit *fit)
{
    if (!fit)
        return fail_null();
    TRY(need_model(fit));
    fit_results unused;
    const throng_status status = carry_out(fit, TO_CHECK, &unused);
    free_results(&unused);
    return status;
}

throng_status throng_fit_run(throng_fit *fit)
{
    if (!fit)
        return fail_null();
    TRY(need_model(fit));
    free_results(&fit->results);
    const throng_status status = carry_out(fit, TO_FIT, &fit->results);
    throng_control_request_stop(fit->control, false);
    return status;
}

void throng_fit_request_stop(throng_fit *fit)
{
    if (fit)
        throng_control_request_stop(fit->control, true);
}

/* ---- Results ---- */

const throng_fit_report *throng_fit_result(const throng_fit *fit)
{
    if (fit && fit->results.is_complete)
        return &fit->results.report;
    throng_set_error(THRONG_ERROR_ORDER, "the fit has not been run since it last changed");
    return NULL;
}

const throng_fit_group *throng_fit_group_result(const throng_fit *fit, int group)
{
    const throng_fit_report *report = throng_fit_result(fit);
    if (report && group >= 0 && group < report->group_count)
        return &fit->results.groups[group];
    if (report)
        throng_set_error(THRONG_ERROR_INPUT, "a group must be from 0 to %d, not %d",
                         report->group_count - 1, group);
    return NULL;
}
