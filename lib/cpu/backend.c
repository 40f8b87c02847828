/* The CPU back end: setting sessions up and reading them out. generation.c runs them. */
#include "backend.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../form.h"
#include "blas.h"
#include "queue.h"
#include "reals.h"
#include "session.h"
#include "simd.h"

static throng_status cpu_describe(const throng_host *host, int device, char *text, size_t size)
{
    (void)host, (void)device;
    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd(THRONG_SIMD_AUTO, &simd));
    snprintf(text, size, "%s, %d threads", describe_processor(simd), omp_get_max_threads());
    return THRONG_OK;
}

static throng_status check_job(const throng_job *job)
{
    if (form_of(job->objective)->needs_device && !job->host_steps)
        return fail(THRONG_ERROR_INPUT, "a device callback needs the cuda back end");
    if (job->schedule == THRONG_SCHEDULE_RESIDENT || job->schedule == THRONG_SCHEDULE_STREAMING)
        return fail(THRONG_ERROR_INPUT,
                    "the resident and streaming schedules need the cuda back end");
    if (job->memory != THRONG_MEMORY_AUTO)
        return fail(THRONG_ERROR_INPUT, "texture and global memory need the cuda back end");
    return THRONG_OK;
}

static throng_status cpu_compile(const throng_job *job)
{
    TRY(check_job(job));
    loaded_code code = {0};
    const throng_method_unit *method = NULL;
    throng_status status = load_method(job, &code, &method);
    unload_code(&code);
    const throng_compiled_entry *entry = NULL;
    if (status == THRONG_OK && form_of(job->objective)->is_compiled && !job->host_steps)
        status = load_objective(job, &code, &entry);
    unload_code(&code);
    return status;
}

static throng_status cpu_evaluate(const throng_job *job, const double *points, int64_t count,
                                  double *values)
{
    TRY(check_job(job));
    host_scorer *scorer = NULL;
    evaluation_batch batch = {.points = points, .count = count};
    throng_status status = THRONG_OK;
    if (!(status = scorer_create(job, &scorer)) &&
        !(status = reset_batch(&batch, throng_numbers_per_point(job))) &&
        !(status = score_batch(scorer, &batch, false)))
        memcpy(values, batch.numbers, (size_t)(count * batch.width) * sizeof *values);
    release_batch(&batch);
    scorer_free(scorer);
    return status;
}

static bool init_pools(run_pools *pools, int threads, int host_threads, int stage_count)
{
    bool made = thread_pool_init(&pools->rows, threads);
    made &= thread_pool_init(&pools->host_items, host_threads);
    for (int i = 0; i < stage_count; i++)
        made &= thread_pool_init(&pools->stages[i], threads);
    return made;
}

static void release_pools(run_pools *pools)
{
    thread_pool_release(&pools->rows);
    thread_pool_release(&pools->host_items);
    for (int i = 0; i < THRONG_MAX_STAGES; i++)
        thread_pool_release(&pools->stages[i]);
}

static void cpu_close(void *opened)
{
    cpu_session *session = opened;
    if (!session)
        return;
    for (int i = 0; session->workers && i < session->threads; i++) {
        free(session->workers[i].incumbent);
        free(session->workers[i].tile);
        free(session->workers[i].values);
        release_pools(&session->workers[i].alone);
    }
    free(session->workers);
    release_pools(&session->together);
    thread_pool_release(&session->across_runs);
    free(session->active);
    free_pages(session->pages, session->page_bytes);
    free(session->lower);
    free(session->upper);
    free(session->start);
    scorer_free(session->scorer);
    unload_code(&session->code);
    free(session);
}

static throng_status allocate_runs(cpu_session *session)
{
    const throng_job *job = session->job;
    const size_t runs = (size_t)job->runs;
    session->row_bytes = (size_t)job->dim * real_size(job);
    const size_t best_bytes = round_up(runs * session->row_bytes, CACHE_LINE);
    const size_t trace_bytes = runs * (size_t)job->rules->trace_length * sizeof(throng_trace_slot);
    const double tile_bytes = (tile_rows(job->dim) + 1.0) * (double)session->row_bytes;
    TRY(throng_check_memory((double)runs * (double)job->state_bytes + (double)best_bytes +
                            (double)trace_bytes + session->threads * tile_bytes));

    session->page_bytes = runs * job->state_bytes + best_bytes + trace_bytes;
    session->state = session->pages = allocate_pages(session->page_bytes);
    if (!session->pages)
        return fail_memory();
    session->best_points = session->state + runs * job->state_bytes;
    session->traces = (throng_trace_slot *)(session->best_points + best_bytes);

    const size_t dim = (size_t)job->dim;
    session->active = calloc(runs, sizeof *session->active);
    session->lower = copy_reals(real_size(job), job->lower, dim);
    session->upper = copy_reals(real_size(job), job->upper, dim);
    session->start =
        job->start ? copy_reals(real_size(job), job->start, dim * throng_start_rows(job)) : NULL;
    if (!session->active || !session->lower || !session->upper || (job->start && !session->start))
        return fail_memory();
    return THRONG_OK;
}

static throng_status allocate_workers(cpu_session *session)
{
    const size_t rows = (size_t)tile_rows(session->job->dim);
    const int stages = session->job->stage_count;
    session->workers = allocate_aligned((size_t)session->threads * sizeof(cpu_worker));
    if (!session->workers ||
        !init_pools(&session->together, session->threads, session->job->threads, stages) ||
        !thread_pool_init(&session->across_runs, session->threads))
        return fail_memory();
    for (int i = 0; i < session->threads; i++) {
        cpu_worker *own = &session->workers[i];
        own->incumbent = allocate_aligned(session->row_bytes);
        own->tile = allocate_aligned(rows * session->row_bytes);
        own->values = allocate_aligned(rows * sizeof *own->values);
        if (!own->incumbent || !own->tile || !own->values || !init_pools(&own->alone, 1, 1, stages))
            return fail_memory();
    }
    return THRONG_OK;
}

static throng_status prepare(cpu_session *session, throng_placement *placement)
{
    const throng_job *job = session->job;
    const bool split = !scores_tiles(job);
    if (!split)
        TRY(scorer_create(job, &session->scorer));
    session->threads = split ? job->threads : session->scorer->thread_count;
    TRY(load_blas(job));
    TRY(allocate_runs(session));
    TRY(allocate_workers(session));
    TRY(load_method(job, &session->code, &session->method));
    for (int run = 0; run < job->runs; run++) {
        const run_pass pass = pass_over(session, run);
        if (job->first_state)
            memcpy(pass.frame.state, job->first_state, job->first_state_bytes);
        run_stages(&pass);
    }

    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd(job->simd, &simd));
    copy_text(placement->device, sizeof placement->device, describe_processor(simd));
    placement->schedule = split ? "split" : "tiled";
    placement->memory = "host";
    placement->host_evaluates = split;
    placement->note = split ? NULL : session->scorer->note;
    placement->memory_bytes = (int64_t)session->page_bytes;
    return THRONG_OK;
}

static throng_status cpu_open(const throng_job *job, throng_run *runs, throng_placement *placement,
                              void **opened)
{
    TRY(check_job(job));
    cpu_session *session = calloc(1, sizeof *session);
    if (!session)
        return fail_memory();
    *session =
        (cpu_session){.job = job, .runs = runs, .asks = job->method->ask && !job->shape->is_paired};
    const throng_status status = prepare(session, placement);
    if (status == THRONG_OK)
        *opened = session;
    else
        cpu_close(session);
    return status;
}

throng_status open_host_side(const throng_job *job, throng_run *runs, cpu_session **opened)
{
    cpu_session *session = *opened = calloc(1, sizeof *session);
    if (!session)
        return fail_memory();
    *session = (cpu_session){.job = job, .runs = runs, .asks = true, .threads = 1};
    TRY(allocate_runs(session));
    if (job->first_state)
        memcpy(session->state, job->first_state, job->first_state_bytes);
    return allocate_workers(session);
}

static throng_status cpu_read(void *opened, double *best_points, throng_trace_slot *traces)
{
    const cpu_session *session = opened;
    const throng_job *job = session->job;
    const size_t runs = (size_t)job->runs;
    convert_reals(best_points, sizeof *best_points, session->best_points, real_size(job),
                  runs * (size_t)job->dim);
    memcpy(traces, session->traces, runs * (size_t)job->rules->trace_length * sizeof *traces);
    return THRONG_OK;
}

static throng_status cpu_copy_state(void *opened, size_t offset, size_t size, void *bytes)
{
    memcpy(bytes, ((const cpu_session *)opened)->state + offset, size);
    return THRONG_OK;
}

/* The rules and the records are the host's own. */
static throng_status cpu_restore(void *opened, const void *state, const double *best_points,
                                 const throng_trace_slot *traces)
{
    const cpu_session *session = opened;
    const throng_job *job = session->job;
    const size_t runs = (size_t)job->runs;
    if (job->rules->takes_migrants)
        convert_reals((char *)session->start + (size_t)job->rules->start_count * session->row_bytes,
                      real_size(job),
                      job->start + (size_t)job->rules->start_count * (size_t)job->dim,
                      sizeof *job->start, (size_t)job->dim);
    if (!state)
        return THRONG_OK;
    memcpy(session->state, state, runs * job->state_bytes);
    convert_reals(session->best_points, real_size(job), best_points, sizeof *best_points,
                  runs * (size_t)job->dim);
    memcpy(session->traces, traces, runs * (size_t)job->rules->trace_length * sizeof *traces);
    return THRONG_OK;
}

bool is_cpu(const throng_backend *backend)
{
    return throng_same_name(backend->name, cpu_backend.name);
}

const throng_backend cpu_backend = {
    .size = sizeof cpu_backend,
    .name = "cpu",
    .help = "all cores, through OpenMP, with AVX2 or AVX-512 where present",
    .describe = cpu_describe,
    .compile = cpu_compile,
    .evaluate = cpu_evaluate,
    .open = cpu_open,
    .close = cpu_close,
    .advance = cpu_advance,
    .propose = cpu_propose,
    .accept = cpu_accept,
    .read = cpu_read,
    .queue = &cpu_queue_operations,
    .copy_state = cpu_copy_state,
    .restore = cpu_restore,
};
