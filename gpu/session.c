#include "session.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static throng_status check_job(const throng_job *job)
{
    const bool fused =
        job->schedule == THRONG_SCHEDULE_RESIDENT || job->schedule == THRONG_SCHEDULE_STREAMING;
    if (fused && job->objective->form != THRONG_FORM_SOURCE)
        return fail(job->host, THRONG_ERROR_INPUT,
                    "the resident and streaming schedules need an objective in C source");
    const bool resident = job->schedule == THRONG_SCHEDULE_RESIDENT;
    if (resident && needs_the_host(job))
        return fail(job->host, THRONG_ERROR_INPUT,
                    "%s is too large here for the resident schedule: use schedule=streaming",
                    job->method->name);
    if (job->memory != THRONG_MEMORY_TEXTURE)
        return THRONG_OK;
    if (resident)
        return fail(job->host, THRONG_ERROR_INPUT,
                    "the resident schedule cannot use a texture, which does not see the writes of "
                    "its own launch");
    if (!job->method->gathers)
        return fail(job->host, THRONG_ERROR_INPUT, "%s gathers nothing that a texture could hold",
                    job->method->name);
    return THRONG_OK;
}

static throng_status compile_scorer(const gpu_device *device, const throng_job *job,
                                    bool serves_host)
{
    gpu_scorer scorer;
    const throng_status status =
        build_scorer(device, job, serves_host ? NULL : &(throng_run){0}, &scorer);
    unload_program(&scorer.program);
    return status;
}

/* For the card where there is one, so that the search finds its best code in the cache. */
throng_status cuda_compile(const throng_job *job)
{
    TRY(check_job(job));
    gpu_device device = {.host = job->host};
    if (find_card(job->host, job->device, &device.card) != THRONG_OK)
        device.card = nominal_card;
    TRY(job->host_steps || job->method->ask ? compile_scorer(&device, job, true) : THRONG_OK);
    if (job->host_steps)
        return THRONG_OK;
    const gpu_layout last = last_tier(job, &device.card);
    const bool is_users = job->objective->project != NULL; /* alone, its time can be limited */
    TRY(is_users || last.kind == PROGRAM_SPLIT ? compile_scorer(&device, job, false) : THRONG_OK);
    gpu_program search = {0};
    const throng_status status = build_program(job, &device.card, last, &search);
    unload_program(&search);
    return status;
}

static size_t milestone_bytes(const throng_job *job)
{
    return (size_t)job->instances * (size_t)job->rules->milestone_count * sizeof *job->milestones;
}

static size_t scale_bytes(const throng_job *job)
{
    return job->scales ? (size_t)job->dim * sizeof *job->scales : 0;
}

static double incumbent_rows(const throng_job *job, const gpu_layout *layout)
{
    const int teams_per_block = layout->threads ? layout->threads / layout->team_width : 0;
    return (double)job->runs * layout->blocks * teams_per_block;
}

double letter_bytes(const throng_job *job, const gpu_layout *layout)
{
    return (double)job->runs * layout->blocks * 2 * sizeof(throng_letter);
}

/* With room for the program that the search may move to, whose layout is otherwise empty. */
static throng_status allocate_search(gpu_session *session)
{
    const throng_job *job = session->job;
    const gpu_layout *layout = &session->search.layout;
    const gpu_layout *later = &session->tiering.fused.layout;
    throng_arguments *to = &session->arguments;
    const bool split = layout->kind == PROGRAM_SPLIT;
    const double runs = job->runs;
    const double row = (double)job->dim * (double)real_size(job);
    const double wide_row = (double)job->dim * sizeof(double);
    const double batch_rows = split ? runs * session->runs[0].batch_size : 0;
    const double values_after_a_key =
        job->objective->further_values > 0 ? job->shape->objective_count : 0;

    const double tiles = fmax(fmax(tile_bytes(layout, job->runs), tile_bytes(later, job->runs)),
                              tile_bytes(&session->scorer.program.layout, 1));
    to->run_rows = session->scorer.has_source ? session->runs[0].batch_size : 0;

    enum { OWN_ARRAYS = 17 };
    gpu_array arrays[OWN_ARRAYS + THRONG_MAX_DATA_ARRAYS] = {
        {&to->state, runs * (double)job->state_bytes}, /* first, for the texture */
        {&session->workspace, stage_workspace_bytes(job)},
        {&to->runs, runs * sizeof(throng_run)},
        {&to->traces, runs * job->rules->trace_length * sizeof(throng_trace_slot)},
        {&to->best_points, runs * wide_row},
        {&to->arrivals, runs * sizeof(unsigned)},
        {&to->lower, row},
        {&to->upper, row},
        {&to->start, (double)throng_start_rows(job) * row},
        {&to->scales, (double)scale_bytes(job)},
        {&to->milestones, (double)milestone_bytes(job)},
        {&to->incumbents, fmax(incumbent_rows(job, layout), incumbent_rows(job, later)) * row},
        {&to->letters, fmax(letter_bytes(job, layout), letter_bytes(job, later))},
        {&to->tiles, tiles},
        {&to->first_row, split ? (runs + 1) * sizeof(int64_t) : 0},
        {&to->points, batch_rows * wide_row},
        {&to->values,
         batch_rows * ((1 + values_after_a_key) * sizeof(double) + job->with_gradient * wide_row)},
    };
    return allocate_arrays(&session->device, arrays,
                           OWN_ARRAYS + list_data(job, to, arrays + OWN_ARRAYS));
}

static throng_status upload_job(gpu_session *session)
{
    const throng_job *job = session->job;
    const gpu_device *device = &session->device;
    throng_arguments *to = &session->arguments;
    to->rules = *job->rules;
    to->box_f32[0] = (float)(to->box_f64[0] = job->lower[0]);
    to->box_f32[1] = (float)(to->box_f64[1] = job->upper[0]);
    TRY(upload_reals(device, to->lower, job->lower, (size_t)job->dim, job->f32));
    TRY(upload_reals(device, to->upper, job->upper, (size_t)job->dim, job->f32));
    if (job->start)
        TRY(upload_reals(device, to->start, job->start, throng_start_rows(job) * (size_t)job->dim,
                         job->f32));
    TRY(upload(device, to->scales, job->scales, scale_bytes(job)));
    TRY(upload_data(device, job, to));
    TRY(upload(device, to->milestones, job->milestones, milestone_bytes(job)));
    for (int run = 0; run < job->runs; run++)
        TRY(upload(device, to->state + (size_t)run * job->state_bytes, job->first_state,
                   job->first_state_bytes));
    TRY(upload(device, to->runs, session->runs, (size_t)job->runs * sizeof(throng_run)));
    const int texel_words = /* of whichever program has any */
        session->search.layout.texel_words | session->tiering.fused.layout.texel_words;
    if (texel_words)
        TRY(create_texture(&session->device, (size_t)job->runs * job->state_bytes, texel_words));
    to->texture = device->texture;
    TRY(launch_stages(session, true));
    return download_runs(session);
}

static void report_schedule(const gpu_session *session)
{
    const gpu_layout *layout = &session->search.layout;
    session->placement->schedule = program_names[layout->kind];
    session->placement->memory = layout->texel_words    ? "texture"
                                 : layout->shared_state ? "shared"
                                                        : "global";
}

/* All that needs no context. */
static throng_status build_search(gpu_session *session)
{
    const throng_job *job = session->job;
    const gpu_device *device = &session->device;
    if (job->memory == THRONG_MEMORY_TEXTURE && !fits_a_texture(job, &device->card))
        return fail(
            job->host, THRONG_ERROR_INPUT,
            "the state is larger than a texture of %s, which has %d texels: use memory=global",
            device->card.name, device->card.texture_width);
    if (find_stage(job, THRONG_STAGE_ALGEBRA))
        TRY(load_algebra(job->host));
    TRY(build_first_tier(job, &device->card, &session->tiering, &session->search));
    return session->search.layout.kind == PROGRAM_SPLIT
               ? build_scorer(device, job, session->runs, &session->scorer)
               : THRONG_OK;
}

static throng_status load_search(gpu_session *session)
{
    const throng_job *job = session->job;
    const gpu_device *device = &session->device;
    TRY(load_program(device, job, &session->search));
    TRY(load_scorer(&session->scorer));
    TRY(allocate_search(session));
    TRY(upload_job(session));
    if (!(session->first_row = calloc((size_t)job->runs + 1, sizeof *session->first_row)))
        return fail_memory(job->host);

    throng_placement *placement = session->placement;
    snprintf(placement->device, sizeof placement->device, "%s", device->card.name);
    placement->host_evaluates = session->search.layout.kind == PROGRAM_SPLIT &&
                                !session->scorer.has_source && !session->scorer.has_callback;
    placement->memory_bytes = (int64_t)device->memory_bytes;
    report_schedule(session);
    return THRONG_OK;
}

static throng_status prepare(gpu_session *session)
{
    gpu_device *device = &session->device;
    const double state_bytes = session->job->runs * (double)session->job->state_bytes;
    if (state_bytes >
        (double)device->card.memory_bytes / 8) { /* a refusal comes before compiling */
        TRY(enter_device(device));
        TRY(leave_device(check_device_memory(device, state_bytes)));
    }
    begin_starting(device);
    const throng_status built = build_search(session);
    TRY(enter_device(device));
    return leave_device(built == THRONG_OK ? load_search(session) : built);
}

throng_status cuda_open(const throng_job *job, throng_run *runs, throng_placement *placement,
                        void **opened)
{
    TRY(check_job(job));
    gpu_device device = {.host = job->host};
    TRY(find_card(job->host, job->device, &device.card));
    gpu_session *session = malloc(sizeof *session);
    if (!session)
        return fail_memory(job->host);
    *session = (gpu_session){.job = job, .runs = runs, .placement = placement, .device = device};
    const throng_status status = prepare(session);
    if (status == THRONG_OK)
        *opened = session;
    else
        cuda_close(session);
    return status;
}

throng_status move_up_a_tier(gpu_session *session)
{
    gpu_program fused;
    if (!take_fused(&session->tiering, &fused))
        return THRONG_OK;
    const gpu_device *device = &session->device;
    if (load_program(device, session->job, &fused) != THRONG_OK) {
        unload_program(&fused);
        return THRONG_OK; /* the search goes on as it is */
    }
    gpu_program split = session->search;
    session->search = fused;
    throng_status status = launch(device, &split, KERNEL_COLLECT, &session->arguments);
    if (status == THRONG_OK)
        status = download_runs(session);
    unload_program(&split);
    TRY(status);
    report_schedule(session);
    return resume_program(session);
}

void cuda_close(void *opened)
{
    gpu_session *session = opened;
    end_tiering(&session->tiering);
    const bool is_entered = session->device.stream && enter_device(&session->device) == THRONG_OK;
    if (is_entered) {
        close_algebra(session->algebra);
        release_device(&session->device);
    }
    unload_program(&session->search);
    unload_program(&session->scorer.program);
    if (is_entered)
        leave_device(THRONG_OK);
    free(session->first_row);
    free(session);
}

static throng_status read_out(const gpu_session *session, double *best_points,
                              throng_trace_slot *traces)
{
    const throng_job *job = session->job;
    const throng_arguments *from = &session->arguments;
    const size_t runs = (size_t)job->runs;
    TRY(launch(&session->device, &session->search, KERNEL_COLLECT, from));
    TRY(download(&session->device, best_points, from->best_points,
                 runs * (size_t)job->dim * sizeof *best_points));
    return download(&session->device, traces, from->traces,
                    runs * (size_t)job->rules->trace_length * sizeof *traces);
}

throng_status cuda_read(void *opened, double *best_points, throng_trace_slot *traces)
{
    gpu_session *session = opened;
    TRY(enter_device(&session->device));
    return leave_device(read_out(session, best_points, traces));
}
