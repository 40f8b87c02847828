/* A fitted model's values at any rows, and the bands around them. */
#include <throng/support/error.h>
#include <throng/support/memory.h>

#include "session.h"

/* It must not move while it is open. */
typedef struct predictor {
    throng_fit *fit;
    row_source source;
    size_t cells; /* rows times responses */
    row_layout layout;
    fit_program program;
    fit_session session; /* without a queue unless that is open */
    double *fitted;
} predictor;

static throng_status mark_predictable(const throng_fit *fit, const row_source *source,
                                      const double *inputs, bool *is_kept)
{
    const fit_model *model = fit->model;
    for (int row = 0; row < source->rows; row++) {
        const throng_fit_group *group =
            throng_fit_group_result(fit, source->groups ? source->groups[row] : 0);
        if (!group)
            return THRONG_ERROR_INPUT;
        const double *x = inputs + (size_t)row * source->input_step;
        is_kept[row] = group->parameters && (model->state_count == 0 || x[0] >= model->start_time);
        for (int i = 0; i < (model->state_count > 0 ? 1 : model->input_count); i++)
            is_kept[row] &= isfinite(x[i]) != 0;
    }
    return THRONG_OK;
}

/* Call close_predictor whatever the outcome. */
static throng_status open_predictor(throng_fit *fit, const double *inputs, const int *groups,
                                    int rows, predictor *own)
{
    const throng_fit_report *report = throng_fit_result(fit);
    if (!report)
        return THRONG_ERROR_ORDER;
    if (rows < 1 || rows > MAX_ROWS)
        return fail_input("a prediction takes 1 to %d rows, not %d", MAX_ROWS, rows);
    const fit_model *model = fit->model;
    bool *is_kept = calloc((size_t)rows, sizeof *is_kept);
    *own = (predictor){
        fit,
        {rows, report->group_count, groups, is_kept, .input_step = (size_t)model->input_count},
        (size_t)rows * (size_t)model->response_count,
        .program = {model, &own->layout, .purpose = TO_PREDICT}};
    for (int i = 0; i < model->input_count; i++)
        own->source.inputs[i] = inputs + i;
    TRY(is_kept ? mark_predictable(fit, &own->source, inputs, is_kept) : fail_memory());
    TRY(lay_out_rows(model, &own->source, &own->layout));
    TRY(throng_place(fit->context, report->backend, (throng_forecast){0}, open_program,
                     &own->program, NULL));
    fit_session *session = &own->session;
    *session = begin_session(&own->program, &own->layout, NULL);
    own->fitted = throng_queue_allocate_on_host(session->queue, (size_t)own->layout.stride,
                                                (size_t)model->response_count * sizeof(double));
    for (int g = 0; throng_queue_works(session->queue) && g < report->group_count; g++)
        if (own->layout.groups[g].rows > 0)
            session->pending[session->pending_count++] = g;
    order_pending(session);
    return session->queue->status;
}

/* Returns the first failure. */
static throng_status close_predictor(predictor *own, throng_status status)
{
    if (own->session.queue) {
        end_session(&own->session);
        throng_queue_close(own->session.queue);
    }
    free(own->fitted);
    free((bool *)own->source.is_kept);
    free_layout(&own->layout);
    return status == THRONG_OK ? own->program.queue.status : status;
}

static void predict_rows(predictor *own, const double *parameters, double *values)
{
    const size_t responses = (size_t)own->fit->model->response_count;
    const size_t places = (size_t)own->layout.stride;
    const int *origins = own->layout.origins;
    predict(&own->session, parameters, own->fitted);
    for (size_t i = 0; i < own->cells; i++)
        values[i] = NAN;
    for (size_t at = 0; at < places && throng_queue_works(own->session.queue); at++)
        for (size_t r = 0; r < responses && origins[at] != NONE; r++)
            values[(size_t)origins[at] * responses + r] = own->fitted[r * places + at];
}

throng_status throng_fit_predict(throng_fit *fit, const double *inputs, const int *groups, int rows,
                                 double *values)
{
    if (!fit || !inputs || !values)
        return fail_null();
    predictor own = {0};
    const throng_status status = open_predictor(fit, inputs, groups, rows, &own);
    if (status == THRONG_OK)
        predict_rows(&own, fit->results.parameters, values);
    return close_predictor(&own, status);
}

/* ---- Bands, by the linear approximation ---- */

static const throng_fit_group *group_at(const predictor *own, size_t cell)
{
    const size_t row = cell / (size_t)own->fit->model->response_count;
    return &own->fit->results.groups[own->source.groups ? own->source.groups[row] : 0];
}

/* Correlated slopes cancel, which magnifies both the curvature and the rounding in a difference. */
static double nudged(const predictor *own, const throng_fit_group *group, int j, int side)
{
    const double step = group->standard_errors && group->condition_number < INFINITY
                            ? 0.1 * group->standard_errors[j] / pow(group->condition_number, 0.25)
                            : 0;
    const fit_work *work = &own->session.work;
    const double most = work->is_logarithmic[j] ? 0.1 * group->parameters[j] : INFINITY;
    return fit_nudged(work, j, group->parameters[j], side * (step > 0 ? fmin(step, most) : 0));
}

/* By cell and parameter. The other arrays are scratch. */
static void find_slopes(predictor *own, double *slopes, double *points, double *ahead,
                        double *behind)
{
    const fit_results *results = &own->fit->results;
    const int n = own->session.work.parameter_count;
    for (int j = 0; j < n; j++) {
        memcpy(points, results->parameters, (size_t)own->layout.group_count * n * sizeof *points);
        for (int side = -1; side <= 1; side += 2) {
            for (int at = 0; at < own->session.pending_count; at++) {
                const size_t g = (size_t)own->session.pending[at];
                points[g * n + j] = nudged(own, &results->groups[g], j, side);
            }
            predict_rows(own, points, side > 0 ? ahead : behind);
        }
        for (size_t i = 0; i < own->cells; i++) {
            const throng_fit_group *group = group_at(own, i);
            const double apart =
                group->parameters ? nudged(own, group, j, 1) - nudged(own, group, j, -1) : 0;
            slopes[i * n + j] = apart > 0 ? (ahead[i] - behind[i]) / apart : 0;
        }
    }
}

/* Of a new measurement. `variables` is NaN for each column that is no input. */
static double variance_at(const predictor *own, size_t cell, double value, double *variables)
{
    const fit_model *model = own->fit->model;
    const size_t row = cell / (size_t)model->response_count;
    const int weight = model->responses[cell % (size_t)model->response_count].weight;
    for (int i = 0; i < model->input_count; i++)
        variables[model->inputs[i]] = own->source.inputs[i][row * own->source.input_step];
    variables[fitted_variable(model)] = value;
    const double deviation = group_at(own, cell)->deviation;
    return (loss_of(model->request) == FIT_POISSON ? value : deviation * deviation) /
           (weight == NONE ? 1 : throng_formula_value(&model->formulas.items[weight], variables));
}

static void find_bands(predictor *own, double *confidence, double *prediction)
{
    const fit_model *model = own->fit->model;
    const fit_request *request = model->request;
    const int n = request->parameter_count;
    throng_queue *queue = own->session.queue;
    double *slopes = throng_queue_allocate_on_host(queue, own->cells, n * sizeof(double));
    double *points =
        throng_queue_allocate_on_host(queue, (size_t)own->layout.group_count, n * sizeof(double));
    double *variables =
        throng_queue_allocate_on_host(queue, (size_t)fitted_variable(model) + 1, sizeof(double));
    if (throng_queue_works(queue)) {
        find_slopes(own, slopes, points, confidence, prediction);
        predict_rows(own, own->fit->results.parameters, prediction);
        for (int c = 0; c < fitted_variable(model); c++)
            variables[c] = NAN;
    }
    student_table table = {.confidence = request->options[FIT_OPTION_CONFIDENCE].number};
    for (size_t i = 0; throng_queue_works(queue) && i < own->cells; i++) {
        const throng_fit_group *group = group_at(own, i);
        const double value = prediction[i];
        const bool is_known = isfinite(value) && group->condition_number < INFINITY;
        const double error = is_known ? propagate(n, group, slopes + i * n) : NAN;
        const double quantile = quantile_of(request, &table, group);
        confidence[i] = quantile * error;
        prediction[i] = quantile * sqrt(error * error + variance_at(own, i, value, variables));
    }
    free(slopes);
    free(points);
    free(variables);
}

throng_status throng_fit_bands(throng_fit *fit, const double *inputs, const int *groups, int rows,
                               double *confidence, double *prediction)
{
    if (!fit || !inputs || !confidence || !prediction)
        return fail_null();
    predictor own = {0};
    throng_status status = open_predictor(fit, inputs, groups, rows, &own);
    if (status == THRONG_OK)
        status =
            throng_check_memory((double)own.cells * fit->request.parameter_count * sizeof(double));
    if (status == THRONG_OK)
        find_bands(&own, confidence, prediction);
    return close_predictor(&own, status);
}
