/* Launches are short enough to honour a stop. The CPU runs the tasks that are included here, and
 * the GPU their namesakes in the model's own program. */
#include "session.h"

#include <throng/kernel/philox.h>
#include <throng/support/clock.h>

/* Each group builds on those before it. */
#include "kernels/pass.h"

#include "kernels/descent.h"
#include "kernels/search.h"

#include "kernels/polish.h"
#include "kernels/predict.h"
#include "kernels/profile.h"
#include "kernels/refit.h"
#include "kernels/serial.h"
#include "kernels/spread.h"

/* Launches grow to about this long, which changes no result. */
static const double launch_seconds = 0.1;

enum { MOST_CPU_CANDIDATES = 1 << 16, MOST_GPU_CANDIDATES = 1 << 20, FIRST_GPU_ITEMS = 1 << 15 };

static const throng_task *const serial_tasks[] = {[FIT_SEARCHING] = &fit_explore,
                                                  [FIT_REFITTING] = &fit_descend_again,
                                                  [FIT_POLISHING] = &fit_polish,
                                                  [FIT_PROFILING] = &fit_profile};

fit_session begin_session(fit_program *program, row_layout *layout, throng_fit *fit)
{
    throng_queue *queue = &program->queue;
    fit_session own = {program, queue, layout, fit, .work = describe_work(program)};
    fit_work *work = &own.work;
    const size_t groups = (size_t)layout->group_count;
    work->watch = fit ? fit->control : NULL;
    work->stride = layout->stride;
    work->cells =
        throng_queue_import(queue, layout->cells,
                            (size_t)layout->stride * (size_t)layout->column_count, sizeof(double));
    work->groups = throng_queue_import(queue, layout->groups, groups, sizeof(fit_group));
    if (layout->has_offsets)
        work->has_offset = throng_queue_import(queue, layout->has_offset, groups, sizeof(bool));
    work->batch = throng_queue_allocate(queue, groups, sizeof(int));
    own.pending = throng_queue_allocate_on_host(queue, groups, sizeof(int));
    own.goes_on = throng_queue_allocate_on_host(queue, groups, sizeof(bool));
    /* As zeros, since not every group will write its own. */
    work->goes_on = throng_queue_import(queue, own.goes_on, groups, sizeof(bool));
    return own;
}

void end_session(fit_session *own)
{
    const fit_work *work = &own->work;
    const void *arrays[] = {
        work->cells,        work->groups,         work->elite_points, work->batch,
        work->outcomes,     work->outcome_points, work->goes_on,      work->fitted,
        work->parameters,   work->descents,       work->chunk_sums,   work->needs,
        work->waiting,      work->has_offset,     work->intervals,    work->refits,
        work->refit_points, work->refit_slopes,   work->dispersions,  work->quantiles};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        throng_queue_release(own->queue, arrays[i]);
    free(own->pending);
    free(own->goes_on);
    free(own->progress.is_searched);
    free(own->refits);
    free(own->slopes);
}

bool is_stopped(const fit_session *own)
{
    return !throng_queue_works(own->queue) || own->work.interrupted(own->work.watch);
}

/* ---- Waves: descents over groups of many rows, with each pass spread over the device. The host
 * only learns which descents go on. ---- */

/* Rows are counted once for each descent that passes over them. */
enum {
    MOST_DESCENTS = 4096,
    MOST_SUMS = 1 << 25,
    STEP_ROWS_OF_A_THREAD = 1 << 20, /* between two looks at the clock */
    STEP_ROWS_OF_A_GPU = 1 << 26,
    LAUNCH_ROWS = 1 << 23 /* they fill a large card, and take a small one some tens of ms */
};

static int64_t within(int64_t count, int64_t most)
{
    return count < 1 ? 1 : count < most ? count : most;
}

static int sums_of_a_chunk(const fit_work *work)
{
    return FIT_SUMS(work->parameter_count + 1);
}

static int descents_in_a_wave(const fit_session *own, int rows)
{
    const fit_program *program = own->program;
    const int64_t step_rows = program->is_on_cpu
                                  ? (int64_t)program->queue.threads * STEP_ROWS_OF_A_THREAD
                                  : STEP_ROWS_OF_A_GPU;
    const int by_memory =
        MOST_SUMS / sums_of_a_chunk(&own->work) / fit_most_chunks(own->work.chunk_rows, rows);
    return (int)within(step_rows / rows, within(by_memory, MOST_DESCENTS));
}

static void *renew(throng_queue *queue, const void *array, size_t count, size_t size)
{
    throng_queue_release(queue, array);
    return throng_queue_allocate(queue, count, size);
}

static void make_room(fit_session *own, size_t descents)
{
    fit_work *work = &own->work;
    const size_t sums = descents * (size_t)work->most_chunks * (size_t)sums_of_a_chunk(work);
    if (descents > own->descent_room) { /* the host's descents hold any model, so also the GPU's */
        work->descents = renew(own->queue, work->descents, descents, sizeof(fit_descent));
        work->needs = renew(own->queue, work->needs, descents, sizeof *work->needs);
        work->waiting = renew(own->queue, work->waiting, descents, sizeof *work->waiting);
        own->descent_room = descents;
    }
    if (sums > own->sum_room) {
        work->chunk_sums = renew(own->queue, work->chunk_sums, sums, sizeof *work->chunk_sums);
        own->sum_room = sums;
    }
}

static int team_of(const fit_program *program)
{
    return program->is_on_cpu ? 1 : FIT_WARP;
}

static void make_passes(fit_program *program, fit_work *work, int rows)
{
    const int chunks = work->most_chunks;
    const int at_once =
        (int)within((int64_t)LAUNCH_ROWS * chunks / rows / work->waiting_count, chunks);
    for (work->first_chunk = 0; work->first_chunk < chunks; work->first_chunk += at_once)
        throng_queue_run(&program->queue, &fit_sum_chunks, work,
                         (int)within(chunks - work->first_chunk, at_once) * work->waiting_count *
                             team_of(program));
    throng_queue_run(&program->queue, &fit_add_chunks, work,
                     work->waiting_count * sums_of_a_chunk(work));
}

static void run_wave(fit_program *program, fit_work *work, int count, int rows)
{
    throng_queue *queue = &program->queue;
    int waiting[MOST_DESCENTS] = {0};
    fit_need needs[MOST_DESCENTS] = {0};
    for (int i = 0; i < count; i++)
        waiting[i] = i;
    for (work->waiting_count = 0; count > 0; count = work->waiting_count) {
        work->must_stop = work->interrupted(work->watch);
        throng_queue_run(queue, &fit_advance, work, count * team_of(program));
        throng_queue_read(queue, needs, work->needs, (size_t)count * sizeof *needs);
        const int before = work->waiting_count;
        work->waiting_count = 0;
        for (int i = 0; i < count && throng_queue_works(queue); i++)
            if (needs[i] != FIT_NEEDS_NOTHING)
                waiting[work->waiting_count++] = waiting[i];
        if (work->waiting_count != before)
            throng_queue_write(queue, work->waiting, waiting,
                               (size_t)work->waiting_count * sizeof *waiting);
        if (work->waiting_count > 0)
            make_passes(program, work, rows);
    }
}

/* Does the work of a stage's serial task for `count` items, whose groups have at most so many
 * rows. It notices a stop after every pass. */
static void descend_in_waves(fit_session *own, int count, int rows)
{
    const int wave_count = (count - 1) / descents_in_a_wave(own, rows) + 1;
    const int each = (count - 1) / wave_count + 1;
    make_room(own, (size_t)each);
    fit_work work = own->work;
    for (work.first_descent = 0; work.first_descent < count; work.first_descent += each)
        run_wave(own->program, &work, (int)within(count - work.first_descent, each), rows);
}

/* ---- Launches ---- */

static int chunks_of(const fit_session *own, int group)
{
    return fit_most_chunks(own->work.chunk_rows, own->layout->groups[group].rows);
}

static int compare_lengths(const void *first, const void *second, void *groups)
{
    const int a = *(const int *)first;
    const int b = *(const int *)second;
    const int longer = ((const fit_group *)groups)[b].rows - ((const fit_group *)groups)[a].rows;
    return longer != 0 ? longer : a - b;
}

void order_pending(fit_session *own)
{
    int long_count = 0;
    for (int at = 0; at < own->pending_count; at++) {
        const int group = own->pending[at];
        if (chunks_of(own, group) > 1) {
            own->pending[at] = own->pending[long_count];
            own->pending[long_count++] = group;
        }
    }
    if (long_count > 1)
        qsort_r(own->pending, (size_t)long_count, sizeof *own->pending, compare_lengths,
                own->layout->groups);
}

/* So many descents keep the device busy with a thread for each. */
static int filling_descents(const fit_session *own)
{
    return own->program->is_on_cpu ? 4 * own->queue->threads : FIRST_GPU_ITEMS;
}

void begin_stage(fit_session *own, fit_stage stage)
{
    own->work.stage = stage;
    own->descents = stage == FIT_SEARCHING   ? own->work.population
                    : stage == FIT_PROFILING ? 2 * own->work.estimate_count
                                             : 1;
    const int most =
        (own->program->is_on_cpu ? MOST_CPU_CANDIDATES : MOST_GPU_CANDIDATES) / own->descents;
    own->most_groups = (int)within(most, own->layout->group_count);
    own->batch_groups = (int)within(filling_descents(own) / own->descents, own->most_groups);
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
    own->work.first_place = first;
    own->work.most_chunks = chunks_of(own, own->pending[first]);
}

int descend(fit_session *own, int first)
{
    const int *groups = own->pending + first;
    const int left = own->pending_count - first;
    if (!is_spread(own, groups[0])) {
        const int count = left < own->batch_groups ? left : own->batch_groups;
        take_batch(own, first, count);
        throng_queue_run(own->queue, serial_tasks[own->work.stage], &own->work,
                         count * own->descents);
        return count;
    }
    const int rows = own->layout->groups[groups[0]].rows;
    const int most = descents_in_a_wave(own, rows) / own->descents;
    int count = 1;
    while (count < most && count < left && is_spread(own, groups[count]))
        count++;
    take_batch(own, first, count);
    descend_in_waves(own, count * own->descents, rows);
    return count;
}

void judge(fit_session *own, int count)
{
    throng_queue_run(own->queue, &fit_judge, &own->work, count);
}

void end_batch(fit_session *own, int count, double began)
{
    throng_queue_read(own->queue, own->goes_on, own->work.goes_on, (size_t)count * sizeof(bool));
    if (count == own->batch_groups && throng_seconds() - began < launch_seconds / 2)
        own->batch_groups = 2 * count < own->most_groups ? 2 * count : own->most_groups;
}

void visit_pending(fit_session *own, fit_stage stage)
{
    if (stage != own->work.stage)
        begin_stage(own, stage);
    for (int first = 0; first < own->pending_count && throng_queue_works(own->queue);) {
        const double began = throng_seconds();
        own->work.must_stop = is_stopped(own);
        const int count = descend(own, first);
        end_batch(own, count, began);
        first += count;
    }
}

void refit(fit_session *own, double *points, bool wants_slopes)
{
    throng_queue *queue = own->queue;
    fit_work *work = &own->work;
    const size_t groups = (size_t)own->layout->group_count;
    const size_t count = (size_t)own->pending_count;
    const size_t point_bytes = (size_t)work->parameter_count * sizeof(double);
    const size_t slope_bytes = point_bytes * ((size_t)work->parameter_count + 1);
    if (!own->refits) {
        own->refits = throng_queue_allocate_on_host(queue, groups, sizeof(fit_refit));
        work->refits = throng_queue_allocate(queue, groups, sizeof(fit_refit));
        work->refit_points = throng_queue_allocate(queue, groups, point_bytes);
    }
    if (wants_slopes && !own->slopes) {
        own->slopes = throng_queue_allocate_on_host(queue, groups, slope_bytes);
        work->refit_slopes = throng_queue_allocate(queue, groups, slope_bytes);
    }
    throng_queue_write(queue, work->refit_points, points, count * point_bytes);
    visit_pending(own, FIT_REFITTING);
    throng_queue_read(queue, points, work->refit_points, count * point_bytes);
    throng_queue_read(queue, own->refits, work->refits, count * sizeof(fit_refit));
    throng_queue_read(queue, own->slopes, work->refit_slopes,
                      wants_slopes ? count * slope_bytes : 0);
}

/* ---- Columns ---- */

/* A few groups among many go one by one. */
static void exchange_columns(fit_session *own, const double *in_queue, double *on_host, int count,
                             bool sends)
{
    const row_layout *layout = own->layout;
    const bool is_whole = (int64_t)own->pending_count * 256 >= layout->group_count;
    for (int at = 0; at < (is_whole ? 1 : own->pending_count) * count; at++) {
        const fit_group *group = is_whole ? NULL : &layout->groups[own->pending[at / count]];
        const int64_t first = at % count * layout->stride + (group ? group->first_row : 0);
        const size_t bytes = (size_t)(group ? group->rows : layout->stride) * sizeof(double);
        if (sends)
            throng_queue_write(own->queue, in_queue + first, on_host + first, bytes);
        else
            throng_queue_read(own->queue, on_host + first, in_queue + first, bytes);
    }
}

void send_columns(fit_session *own, int first, int count, const double *columns)
{
    if (throng_queue_works(own->queue))
        exchange_columns(own, own->work.cells + first * own->work.stride, (double *)columns, count,
                         true);
}

void predict(fit_session *own, const double *parameters, double *fitted)
{
    fit_work *work = &own->work;
    const int responses = own->program->model->response_count;
    const size_t bytes =
        (size_t)own->layout->group_count * (size_t)work->parameter_count * sizeof(double);
    if (!work->fitted)
        work->fitted = throng_queue_allocate(own->queue, (size_t)work->stride * (size_t)responses,
                                             sizeof(double));
    if (!work->parameters)
        work->parameters = throng_queue_allocate(own->queue, 1, bytes);
    throng_queue_write(own->queue, work->parameters, parameters, bytes);
    for (int first = 0, count = 0; first < own->pending_count; first += count) {
        const int *groups = own->pending + first;
        const int most = chunks_of(own, groups[0]);
        for (count = 1; first + count < own->pending_count; count++)
            if (2 * chunks_of(own, groups[count]) <= most) /* most items would be idle */
                break;
        take_batch(own, first, count);
        throng_queue_run(own->queue, &fit_predict, work, count * most);
    }
    if (throng_queue_works(own->queue))
        exchange_columns(own, work->fitted, fitted, responses, false);
}

/* ---- On this thread ---- */

void descend_here(const fit_work *work, int first_item, int count)
{
    serial_tasks[work->stage]->run_on_cpu(work, first_item, count);
}

void judge_here(const fit_work *work)
{
    fit_judge.run_on_cpu(work, 0, 1);
}

void assess_here(const fit_work *work, const double *sums, const double *root)
{
    const int n = work->parameter_count;
    fit_local local = {0};
    fit_unpack(n, sums, local.normal);
    local.has_root = root != NULL;
    if (root)
        fit_copy_point(n * n, local.root, root);
    fit_assess(work, 0, work->parameters, &local);
}
