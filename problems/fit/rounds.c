#include "rounds.h"

#include <throng/support/clock.h>

#include "model_code.h"
#include "tasks.h"
#include "waves.h"

/* Launches grow to about this long, which changes no result. */
static const double launch_seconds = 0.1;
static const double share_of_time_for_search = 0.9;

enum { MOST_CPU_CANDIDATES = 1 << 16, MOST_GPU_CANDIDATES = 1 << 20, FIRST_GPU_ITEMS = 1 << 15 };

typedef struct fit_session {
    fit_program *program;
    throng_queue *queue;
    fit_watch *watch;
    fit_work work;
    const fit_group *groups; /* on the host, for their sizes */
    fit_waves waves;
    int *pending; /* groups, on the host: those of several chunks first, from the longest */
    int pending_count, group_count;
    bool *goes_on;
    fit_progress progress;
    int descents;                  /* of each group, in this stage */
    int most_groups, batch_groups; /* in a launch */
} fit_session;

/* A prediction has no control, and is never interrupted. */
static bool is_interrupted(const void *control)
{
    return control && throng_control_stop_due(control) != THRONG_STOP_NONE;
}

/* A search makes do with looser integration than a polish. */
static void describe_accuracy(const fit_model *model, fit_work *work)
{
    const fit_request *request = model->request;
    work->has_exact_slopes = has_exact_slopes(model);
    if (model->state_count == 0) {
        work->search_noise = work->polish_noise = 1e-15;
        work->same = 1e-6;
        work->least_pivot = 1e-13;
        return;
    }
    const throng_setting *given = &request->options[FIT_OPTION_TOLERANCE];
    const double tolerance = given->present ? given->number : is_stiff(request) ? 1e-8 : 1e-9;
    work->polish_noise = tolerance;
    work->search_noise = fmax(tolerance, fmin(1e3 * tolerance, 1e-4));
    work->negligible_state = request->options[FIT_OPTION_ABSOLUTE_TOLERANCE].number / tolerance;
    work->same = 1e-4;
    work->least_pivot = is_stiff(request) ? 1e-10 : 1e-12;
}

static fit_work describe_work(const fit_model *model)
{
    const fit_request *request = model->request;
    const throng_setting *options = request->options;
    const throng_setting *evals = &options[FIT_OPTION_EVALS];
    const int64_t budget = evals->present ? evals->integer : INT64_MAX;
    const int64_t for_polish = budget / 8 + (budget > 1);
    const throng_setting *longest = &options[FIT_OPTION_LONGEST_STEP];
    fit_work work = {
        .has_start = request->start_count > 0,
        .errors_are_absolute = options[FIT_OPTION_ERRORS].integer == 1,
        .parameter_count = request->parameter_count,
        .free_count = free_parameter_count(request),
        .seed = (uint64_t)options[FIT_OPTION_SEED].integer,
        .population = (int)options[FIT_OPTION_POPULATION].integer,
        .budget = budget,
        .search_budget = budget - (for_polish < FIT_POLISH ? for_polish : FIT_POLISH),
        .target = options[FIT_OPTION_TARGET].present ? options[FIT_OPTION_TARGET].number : -1,
        .ends_when_idle = !evals->present && !options[FIT_OPTION_TIME].present,
        .start_time = model->start_time,
        .longest_step = longest->present ? longest->number : INFINITY,
        .has_states = model->state_count > 0,
        .max_steps = (int)options[FIT_OPTION_MAX_STEPS].integer,
        .interrupted = is_interrupted};
    for (int j = 0; j < request->parameter_count; j++) {
        work.lower[j] = request->parameters[j].lower;
        work.upper[j] = request->parameters[j].upper;
        work.is_logarithmic[j] = request->parameters[j].is_logarithmic;
        work.start[j] = request->start[j];
    }
    describe_accuracy(model, &work);
    return work;
}

static fit_session begin_session(fit_program *program, const fit_model *model,
                                 const row_layout *layout)
{
    fit_session own = {program,
                       &program->queue,
                       .work = describe_work(model),
                       .groups = layout->groups,
                       .waves.program = program,
                       .group_count = layout->group_count};
    const size_t groups = (size_t)layout->group_count;
    own.work.residuals = residuals_of(program);
    own.work.program = &program->code;
    own.work.stride = layout->stride;
    own.work.chunk_rows = program->chunk_rows;
    own.work.cells =
        throng_queue_import(own.queue, layout->cells,
                            (size_t)layout->stride * (size_t)layout->column_count, sizeof(double));
    own.work.groups = throng_queue_import(own.queue, layout->groups, groups, sizeof(fit_group));
    own.work.batch = throng_queue_allocate(own.queue, groups, sizeof(int));
    own.pending = throng_queue_allocate_on_host(own.queue, groups, sizeof(int));
    return own;
}

static throng_status end_session(fit_session *own)
{
    const fit_work *work = &own->work;
    const void *arrays[] = {work->cells,   work->groups,   work->elite_points,
                            work->batch,   work->outcomes, work->outcome_points,
                            work->goes_on, work->fitted,   work->parameters};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        throng_queue_release(own->queue, arrays[i]);
    free_waves(&own->waves);
    free(own->pending);
    free(own->goes_on);
    free(own->progress.is_searched);
    throng_queue_close(own->queue);
    return own->queue->status;
}

/* ---- Launches ---- */

static int chunks_of(const fit_session *own, int group)
{
    return fit_most_chunks(own->work.chunk_rows, own->groups[group].rows);
}

static int compare_lengths(const void *first, const void *second, void *groups)
{
    const int a = *(const int *)first;
    const int b = *(const int *)second;
    const int longer = ((const fit_group *)groups)[b].rows - ((const fit_group *)groups)[a].rows;
    return longer != 0 ? longer : a - b;
}

/* Those that have not started and need this stage, or without results all that have rows. */
static void list_pending(fit_session *own, const fit_results *results)
{
    own->pending_count = 0;
    for (int is_short = 0; throng_queue_works(own->queue) && is_short < 2; is_short++) {
        for (int g = 0; g < own->group_count; g++)
            if ((chunks_of(own, g) == 1) == is_short &&
                (results ? results->groups[g].state == THRONG_FIT_NOT_STARTED &&
                               (own->work.is_polishing || !own->progress.is_searched[g])
                         : own->groups[g].rows > 0))
                own->pending[own->pending_count++] = g;
        if (!is_short)
            qsort_r(own->pending, (size_t)own->pending_count, sizeof *own->pending, compare_lengths,
                    (void *)own->groups);
    }
}

/* So many descents keep the device busy with a thread for each. */
static int filling_descents(const fit_session *own)
{
    return own->program->is_on_cpu ? 4 * own->queue->threads : FIRST_GPU_ITEMS;
}

static void begin_stage(fit_session *own, bool is_polishing)
{
    own->work.is_polishing = is_polishing;
    own->descents = is_polishing ? 1 : own->work.population;
    const int most =
        (own->program->is_on_cpu ? MOST_CPU_CANDIDATES : MOST_GPU_CANDIDATES) / own->descents;
    const int first = filling_descents(own) / own->descents;
    own->most_groups = most < 1 ? 1 : most < own->group_count ? most : own->group_count;
    own->batch_groups = first < 1 ? 1 : first < own->most_groups ? first : own->most_groups;
}

/* Whether a group's passes are spread over many threads, which changes no result. */
static bool is_spread(const fit_session *own, int group)
{
    const int chunks = chunks_of(own, group);
    const bool are_few = (int64_t)own->pending_count * own->descents < filling_descents(own);
    return chunks > (are_few ? 1 : MOST_CHUNKS_OF_A_THREAD);
}

static void take_batch(fit_session *own, int first, int count)
{
    throng_queue_write(own->queue, own->work.batch, own->pending + first,
                       (size_t)count * sizeof(int));
    own->work.most_chunks = chunks_of(own, own->pending[first]);
}

static void run_task(fit_session *own, fit_task task, int items)
{
    throng_queue_run(own->queue, fit_tasks[task], &own->work, items);
}

/* Makes the descents of the next pending groups, and returns how many groups those are. */
static int descend(fit_session *own, int first)
{
    const int *groups = own->pending + first;
    const int left = own->pending_count - first;
    if (!is_spread(own, groups[0])) {
        const int count = left < own->batch_groups ? left : own->batch_groups;
        take_batch(own, first, count);
        run_task(own, own->work.is_polishing ? TASK_POLISH : TASK_EXPLORE, count * own->descents);
        return count;
    }
    const int rows = own->groups[groups[0]].rows;
    const int most = descents_in_a_wave(&own->waves, &own->work, rows) / own->descents;
    int count = 1;
    while (count < most && count < left && is_spread(own, groups[count]))
        count++;
    take_batch(own, first, count);
    descend_in_waves(&own->waves, &own->work, count * own->descents, rows);
    return count;
}

/* Waits for the launch too. */
static void end_batch(fit_session *own, int count, double began)
{
    throng_queue_read(own->queue, own->goes_on, own->work.goes_on, (size_t)count * sizeof(bool));
    if (count == own->batch_groups && throng_seconds() - began < launch_seconds / 2)
        own->batch_groups = 2 * count < own->most_groups ? 2 * count : own->most_groups;
}

static void report_progress(fit_session *own, int still_pending)
{
    fit_watch *watch = own->watch;
    if (watch->callback &&
        watch->callback(own->group_count - still_pending, own->group_count, watch->user) != 0)
        throng_control_request_stop(watch->control, true);
}

static bool may_launch(const fit_session *own)
{
    return throng_queue_works(own->queue) && !is_interrupted(own->watch->control);
}

/* One that cannot be written is no reason to lose the fit. */
static void tend_checkpoint(fit_session *own, fit_results *results)
{
    fit_watch *watch = own->watch;
    if (!watch->checkpoint.path ||
        (throng_seconds() < watch->checkpoint.due &&
         throng_control_stop_due(watch->control) != THRONG_STOP_REQUESTED))
        return;
    own->progress.seconds = throng_control_seconds(watch->control);
    if (save_groups(&watch->checkpoint, own->queue, &own->work, &own->progress) != THRONG_OK)
        set_note(results, throng_last_error());
}

/* All groups take a round before any takes the next, so a time limit treats them alike. */
static void search(fit_session *own, fit_results *results)
{
    while (own->pending_count > 0) {
        int kept = 0;
        for (int first = 0; first < own->pending_count;) {
            if (!may_launch(own)) {
                tend_checkpoint(own, results);
                return;
            }
            const double began = throng_seconds();
            const int count = descend(own, first);
            const bool was_cut = is_interrupted(own->watch->control);
            tend_checkpoint(own, results); /* before descents that were cut short can count */
            run_task(own, TASK_JUDGE, count);
            end_batch(own, count, began);
            for (int i = 0; i < count; i++) {
                own->progress.is_searched[own->pending[first + i]] = (char)!own->goes_on[i];
                if (own->goes_on[i])
                    own->pending[kept++] = own->pending[first + i];
            }
            first += count;
            report_progress(own, kept + own->pending_count - first);
            if (was_cut)
                return;
        }
        own->pending_count = kept;
    }
}

/* Even after a stop, each group's point is assessed. */
static void polish(fit_session *own)
{
    for (int first = 0; first < own->pending_count && throng_queue_works(own->queue);) {
        const double began = throng_seconds();
        own->work.must_stop = is_interrupted(own->watch->control);
        const int count = descend(own, first);
        end_batch(own, count, began);
        first += count;
    }
}

/* ---- Whole jobs ---- */

static void allocate_search(fit_session *own, const fit_results *results)
{
    const size_t n = (size_t)own->work.parameter_count;
    throng_queue *queue = own->queue;
    fit_work *work = &own->work;
    const size_t groups = (size_t)own->group_count;
    const size_t candidates = (size_t)own->most_groups * (size_t)work->population;
    work->elite_points = throng_queue_allocate(queue, groups * FIT_KEPT * n, sizeof(double));
    work->outcomes = throng_queue_allocate(queue, candidates, sizeof *work->outcomes);
    work->outcome_points = throng_queue_allocate(queue, candidates * n, sizeof(double));
    own->goes_on = throng_queue_allocate_on_host(queue, groups, sizeof(bool));
    own->progress.is_searched = throng_queue_allocate_on_host(queue, groups, 1);
    /* As zeros, since not every group will write its own. */
    work->goes_on = throng_queue_import(queue, own->goes_on, groups, sizeof(bool));
    double *block = throng_queue_import(queue, results->parameters, 1, results->block_bytes);
    if (block)
        divide_block(block, own->group_count, work);
}

static throng_stop reason_to_stop(const fit_session *own, const row_layout *layout, bool was_cut)
{
    if (was_cut)
        return throng_control_stop_due(own->watch->control) == THRONG_STOP_REQUESTED
                   ? THRONG_STOP_REQUESTED
                   : THRONG_STOP_TIME;
    for (int i = 0; i < own->pending_count; i++)
        if (!(layout->groups[own->pending[i]].elites[0].rss <= own->work.target))
            return own->work.ends_when_idle || own->work.free_count == 0 ? THRONG_STOP_STAGNATION
                                                                         : THRONG_STOP_EVALUATIONS;
    return own->pending_count > 0 ? THRONG_STOP_TARGET : THRONG_STOP_FAILED;
}

throng_status fit_groups(fit_program *program, const fit_model *model, fit_watch *watch,
                         row_layout *layout, fit_results *results)
{
    const throng_setting *time = &model->request->options[FIT_OPTION_TIME];
    const double limit = time->present ? time->number : INFINITY;
    const double began = throng_seconds();
    fit_session own = begin_session(program, model, layout);
    own.watch = watch;
    own.work.watch = watch->control;

    begin_stage(&own, false);
    allocate_search(&own, results);
    watch->checkpoint.subject = program;
    if (watch->checkpoint.path)
        own.queue->status = restore_groups(&watch->checkpoint, own.queue, &own.work, &own.progress);
    throng_control_start(watch->control, program->backend, own.queue->device,
                         own.progress.seconds + throng_seconds() - began);
    throng_control_set_time_limit(watch->control, share_of_time_for_search * limit);
    list_pending(&own, results);
    search(&own, results);
    const bool was_cut = own.pending_count > 0;

    begin_stage(&own, true);
    throng_control_set_time_limit(watch->control, limit);
    list_pending(&own, results);
    polish(&own);
    const bool was_interrupted = was_cut || is_interrupted(watch->control);
    throng_queue_read(own.queue, layout->groups, own.work.groups,
                      (size_t)own.group_count * sizeof(fit_group));
    throng_queue_read(own.queue, results->parameters, own.work.parameters, results->block_bytes);
    results->report.stop = reason_to_stop(&own, layout, was_interrupted);
    const throng_status status = end_session(&own);
    results->report.seconds = throng_control_seconds(watch->control);
    results->report.joules = throng_control_joules(watch->control);
    return status;
}

throng_status predict_groups(fit_program *program, const fit_model *model, const row_layout *layout,
                             const double *parameters, double *values)
{
    const size_t responses = (size_t)model->response_count;
    const size_t places = (size_t)layout->stride;
    fit_session own = begin_session(program, model, layout);
    own.work.parameters = throng_queue_import(
        own.queue, parameters, (size_t)own.group_count * (size_t)model->request->parameter_count,
        sizeof(double));
    own.work.fitted = throng_queue_allocate(own.queue, places * responses, sizeof(double));
    list_pending(&own, NULL);
    for (int first = 0, count = 0; first < own.pending_count; first += count) {
        const int *groups = own.pending + first;
        const int most = chunks_of(&own, groups[0]);
        for (count = 1; first + count < own.pending_count; count++)
            if (2 * chunks_of(&own, groups[count]) <= most) /* most items would be idle */
                break;
        take_batch(&own, first, count);
        run_task(&own, TASK_PREDICT, count * most);
    }

    double *fitted =
        throng_queue_export(own.queue, own.work.fitted, places * responses, sizeof(double));
    for (size_t at = 0; at < places && throng_queue_works(own.queue); at++)
        for (size_t r = 0; r < responses && layout->origins[at] != NONE; r++)
            values[(size_t)layout->origins[at] * responses + r] = fitted[r * places + at];
    free(fitted);
    return end_session(&own);
}
