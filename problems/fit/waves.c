#include "waves.h"

#include "tasks.h"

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

int descents_in_a_wave(const fit_waves *waves, const fit_work *work, int rows)
{
    const fit_program *program = waves->program;
    const int64_t step_rows = program->is_on_cpu
                                  ? (int64_t)program->queue.threads * STEP_ROWS_OF_A_THREAD
                                  : STEP_ROWS_OF_A_GPU;
    const int by_memory =
        MOST_SUMS / sums_of_a_chunk(work) / fit_most_chunks(work->chunk_rows, rows);
    return (int)within(step_rows / rows, within(by_memory, MOST_DESCENTS));
}

static void replace(throng_queue *queue, void **array, size_t count, size_t size)
{
    throng_queue_release(queue, *array);
    *array = throng_queue_allocate(queue, count, size);
}

static void make_room(fit_waves *waves, size_t descents, fit_work *work)
{
    throng_queue *queue = &waves->program->queue;
    const size_t sums = descents * (size_t)work->most_chunks * (size_t)sums_of_a_chunk(work);
    if (descents > waves->descent_room) {
        replace(queue, &waves->descents, descents, fit_descent_bytes);
        replace(queue, &waves->needs, descents, sizeof *work->needs);
        replace(queue, &waves->waiting, descents, sizeof *work->waiting);
        waves->descent_room = descents;
    }
    if (sums > waves->sum_room) {
        replace(queue, &waves->chunk_sums, sums, sizeof *work->chunk_sums);
        waves->sum_room = sums;
    }
    work->descents = waves->descents;
    work->needs = waves->needs;
    work->waiting = waves->waiting;
    work->chunk_sums = waves->chunk_sums;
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
        throng_queue_run(&program->queue, fit_tasks[TASK_SUM_CHUNKS], work,
                         (int)within(chunks - work->first_chunk, at_once) * work->waiting_count *
                             team_of(program));
    throng_queue_run(&program->queue, fit_tasks[TASK_ADD_CHUNKS], work,
                     work->waiting_count * sums_of_a_chunk(work));
}

static void run_wave(fit_program *program, fit_work *work, int count, int rows)
{
    throng_queue *queue = &program->queue;
    int waiting[MOST_DESCENTS];
    fit_need needs[MOST_DESCENTS] = {0};
    for (int i = 0; i < count; i++)
        waiting[i] = i;
    for (work->waiting_count = 0; count > 0; count = work->waiting_count) {
        work->must_stop = work->interrupted(work->watch);
        throng_queue_run(queue, fit_tasks[TASK_ADVANCE], work, count * team_of(program));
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

void descend_in_waves(fit_waves *waves, const fit_work *batch, int count, int rows)
{
    fit_work work = *batch;
    const int wave_count = (count - 1) / descents_in_a_wave(waves, &work, rows) + 1;
    const int each = (count - 1) / wave_count + 1;
    make_room(waves, (size_t)each, &work);
    for (work.first_descent = 0; work.first_descent < count; work.first_descent += each)
        run_wave(waves->program, &work, (int)within(count - work.first_descent, each), rows);
}

void free_waves(fit_waves *waves)
{
    const void *arrays[] = {waves->descents, waves->chunk_sums, waves->needs, waves->waiting};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        throng_queue_release(&waves->program->queue, arrays[i]);
}
