#include "bootstrap.h"

#include <limits.h>

#include "resampling.h"
#include "shared.h"

/* Of the copies that are fitted at once. They fill a large card. */
enum { MOST_COPIED_ROWS = 1 << 20, MOST_COPIES = 1 << 16, RESAMPLE_EVALUATIONS = 200 };

typedef struct bootstrapping {
    fit_session *session;
    const fit_model *model;
    fit_results *results;
    student_table *table;
    resampler resampler;
    int n, resamples;
    fit_work arrays; /* of the results */
    double *samples; /* by group of the pool, estimate and resample */
} bootstrapping;

static size_t samples_of_a_group(const bootstrapping *own)
{
    return (size_t)estimate_count(own->model) * (size_t)own->resamples;
}

/* Residuals are smaller than errors, and few of them leave the errors' size in doubt. With both
 * made up for, a linear model gets Student's interval. */
static void begin_pool(bootstrapping *own, group_pool pool)
{
    const throng_fit_group *first = &own->results->groups[*pool.groups];
    double measurements = 0;
    for (int i = 0; i < pool.count; i++)
        measurements += own->results->groups[pool.groups[i]].measurements;
    const double doubt =
        quantile_of(own->model->request, own->table, first) / student_quantile(own->table, INT_MAX);
    take_pool(&own->resampler, pool, doubt * sqrt(measurements / first->degrees_of_freedom));
}

/* `point` is NULL if the fit failed. A descent leaves a parameter where it is if the slopes do not
 * tell it from the others, which is no sign of certainty. */
static void note_sample(const bootstrapping *own, int g, double *samples, int resample,
                        const double *point)
{
    const size_t n = (size_t)own->n;
    const fit_work *arrays = &own->arrays;
    double values[FIT_MAX_PARAMETERS + MAX_DERIVED];
    for (size_t j = 0; j < (size_t)arrays->estimate_count; j++) {
        const bool is_open = j < n && arrays->lower[j] < arrays->upper[j] &&
                             isnan(arrays->correlations[(g * n + j) * n + j]);
        values[j] = !point || is_open ? NAN
                    : j < n           ? point[j]
                            : throng_formula_value(&own->model->derived.items[j - n], values);
        samples[j * own->resamples + resample] = values[j];
    }
}

static void take_percentiles(const bootstrapping *own, int g, double *samples)
{
    const size_t n = (size_t)own->n;
    const double tail = (1 - own->table->confidence) / 2;
    const fit_work *arrays = &own->arrays;
    double *ends = own->results->intervals + 2 * (size_t)g * (size_t)arrays->estimate_count;
    for (size_t j = 0; j < (size_t)arrays->estimate_count; j++, samples += own->resamples) {
        const bool is_free = j < n && arrays->lower[j] < arrays->upper[j];
        size_t count = 0;
        for (int i = 0; i < own->resamples; i++)
            if (!isnan(samples[i]))
                samples[count++] = samples[i];
        if ((double)count < 0.9 * own->resamples)
            continue;
        const double rank = fmax(tail * ((double)count + 1) - 1, 0);
        const double low = order_statistic(samples, count, rank);
        const double high = order_statistic(samples, count, (double)count - 1 - rank);
        ends[2 * j] = is_free && low <= arrays->lower[j] ? -INFINITY : low;
        ends[2 * j + 1] = is_free && high >= arrays->upper[j] ? INFINITY : high;
    }
}

/* ---- Groups that are fitted apart: each resample is a group of another layout ---- */

typedef struct resample_place {
    int at, resample; /* the first is among the pending */
} resample_place;

static void advance(const bootstrapping *own, resample_place *place)
{
    place->resample = (place->resample + 1) % own->resamples;
    place->at += place->resample == 0;
}

/* As many as fit. */
static void copy_groups(bootstrapping *own, resample_place next, row_layout *copies, double *points)
{
    const fit_session *session = own->session;
    const row_layout *layout = session->layout;
    copies->group_count = 0;
    for (int row = 0; next.at < session->pending_count && copies->group_count < MOST_COPIES;
         advance(own, &next)) {
        const int g = session->pending[next.at];
        const fit_group *group = &layout->groups[g];
        if (row + group->rows > copies->stride)
            return;
        if (next.resample == 0)
            begin_pool(own, (group_pool){&session->pending[next.at], 1});
        for (int c = 0; c < layout->column_count; c++)
            memcpy(copies->cells + c * copies->stride + row,
                   layout->cells + c * layout->stride + group->first_row,
                   (size_t)group->rows * sizeof(double));
        draw_measurements(&own->resampler, next.resample, measured_of(own->model, copies),
                          copies->stride, row - group->first_row);
        const size_t copy = (size_t)copies->group_count++;
        copies->groups[copy] = *group;
        copies->groups[copy].first_row = row;
        copies->has_offset[copy] = layout->has_offset[g];
        memcpy(points + copy * own->n, own->results->parameters + (size_t)g * own->n,
               (size_t)own->n * sizeof *points);
        row += group->rows;
    }
}

/* They are in the order of the pending groups, which is the order that a session needs. */
static void fit_copies(const bootstrapping *own, resample_place *next, row_layout *copies,
                       double *points)
{
    fit_session session = begin_session(own->session->program, copies, own->session->fit);
    for (; session.pending && session.pending_count < copies->group_count; session.pending_count++)
        session.pending[session.pending_count] = session.pending_count;
    session.work.refit_evaluations = RESAMPLE_EVALUATIONS;
    refit(&session, points, false);
    const bool are_whole = !is_stopped(&session);
    for (int copy = 0; are_whole && copy < copies->group_count; copy++, advance(own, next)) {
        note_sample(own, own->session->pending[next->at], own->samples, next->resample,
                    session.refits[copy].end.rss < INFINITY ? points + (size_t)copy * own->n
                                                            : NULL);
        if (next->resample == own->resamples - 1)
            take_percentiles(own, own->session->pending[next->at], own->samples);
    }
    end_session(&session);
}

static void resample_apart(bootstrapping *own)
{
    const fit_session *session = own->session;
    const row_layout *layout = session->layout;
    throng_queue *queue = session->queue;
    int longest = 0;
    for (int at = 0; at < session->pending_count; at++)
        longest = (int)fmax(longest, layout->groups[session->pending[at]].rows);
    const size_t most = (size_t)fmin(MOST_COPIES, (double)own->resamples * session->pending_count);
    const size_t rows = (size_t)fmax(longest, fmin(MOST_COPIED_ROWS, (double)most * longest));
    row_layout copies = {
        throng_queue_allocate_on_host(queue, rows, (size_t)layout->column_count * sizeof(double)),
        (int64_t)rows,
        layout->column_count,
        throng_queue_allocate_on_host(queue, most, sizeof(fit_group)),
        .has_offset = throng_queue_allocate_on_host(queue, most, sizeof(bool)),
        layout->has_offsets};
    double *points = throng_queue_allocate_on_host(queue, most, (size_t)own->n * sizeof(double));
    const bool has_room = copies.cells && copies.groups && copies.has_offset && points;
    for (resample_place next = {0, 0};
         has_room && next.at < session->pending_count && !is_stopped(session);) {
        copy_groups(own, next, &copies, points);
        fit_copies(own, &next, &copies, points);
    }
    free(points);
    free_layout(&copies);
}

/* ---- Groups that share parameters: each resample takes the place of the measurements ---- */

static void resample_jointly(bootstrapping *own)
{
    fit_session *session = own->session;
    const row_layout *layout = session->layout;
    const fit_model *model = own->model;
    const size_t groups = (size_t)layout->group_count;
    const size_t point_bytes = (size_t)own->n * sizeof(double);
    fit_group *kept = throng_queue_allocate_on_host(session->queue, groups, sizeof *kept);
    double *points = throng_queue_allocate_on_host(session->queue, groups, point_bytes);
    double *measured = throng_queue_allocate_on_host(
        session->queue, (size_t)layout->stride, (size_t)model->response_count * sizeof(double));
    begin_pool(own, (group_pool){session->pending, session->pending_count});
    for (int resample = 0; resample < own->resamples && !is_stopped(session); resample++) {
        draw_measurements(&own->resampler, resample, measured, layout->stride, 0);
        send_columns(session, model->input_count, model->response_count, measured);
        memcpy(points, own->results->parameters, groups * point_bytes);
        memcpy(kept, layout->groups, groups * sizeof *kept);
        descend_shared(session, points);
        for (int at = 0; at < session->pending_count; at++) {
            const size_t g = (size_t)session->pending[at];
            note_sample(own, (int)g, own->samples + at * samples_of_a_group(own), resample,
                        layout->groups[g].elites[0].rss < INFINITY ? points + g * own->n : NULL);
        }
        memcpy(layout->groups, kept, groups * sizeof *kept);
    }
    const bool are_whole = !is_stopped(session);
    for (int at = 0; are_whole && at < session->pending_count; at++)
        take_percentiles(own, session->pending[at], own->samples + at * samples_of_a_group(own));
    free(kept);
    free(points);
    free(measured);
}

void bootstrap(fit_session *session, student_table *table, fit_results *results)
{
    const fit_model *model = session->program->model;
    const bool shares = shared_parameters(model->request);
    throng_queue *queue = session->queue;
    const size_t cells = (size_t)session->layout->stride * (size_t)model->response_count;
    double *fitted = throng_queue_allocate_on_host(queue, 2 * cells, sizeof(double));
    bootstrapping own = {session,
                         model,
                         results,
                         table,
                         {model, session->layout, .fitted = fitted},
                         model->request->parameter_count,
                         .resamples = (int)model->request->options[FIT_OPTION_RESAMPLES].integer};
    own.samples = throng_queue_allocate_on_host(queue, shares ? (size_t)session->pending_count : 1,
                                                samples_of_a_group(&own) * sizeof(double));
    own.arrays = session->work;
    divide_block(results->parameters, results->report.group_count, &own.arrays);
    predict(session, results->parameters, fitted);
    if (throng_queue_works(queue)) {
        own.resampler.residuals = fitted + cells;
        (shares ? resample_jointly : resample_apart)(&own);
    }
    free(fitted);
    free(own.samples);
}
