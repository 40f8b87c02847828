/* Launches a method's stages one by one. The resident kernel runs its own after the first time. */
#include <throng/detail/bookkeeping.h>

#include "collectives.h"
#include "session.h"

static throng_survival survival_of(const throng_job *job, const throng_stage *stage)
{
    return (throng_survival){stage->count, stage->keep, job->shape->objective_count,
                             job->method->survival_rule};
}

double stage_workspace_bytes(const throng_job *job)
{
    size_t most = 0;
    for (const throng_stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        const size_t bytes = stage->kind == THRONG_STAGE_SURVIVAL
                                 ? survival_workspace_bytes(survival_of(job, stage))
                                 : collective_workspace_bytes(stage->count);
        most = needs_thrust(stage) && bytes > most ? bytes : most;
    }
    return (double)most;
}

/* The host's records may be some generations old. A run that has stopped since is ranked in vain.
 */
static throng_status queue_collective(const gpu_session *session, const throng_stage *stage)
{
    const throng_job *job = session->job;
    for (int run = 0; run < job->runs; run++) {
        if (session->runs[run].stop != THRONG_RUN_ACTIVE)
            continue;
        const CUdeviceptr state = session->arguments.state + (size_t)run * job->state_bytes;
        const collective work = {session->device.stream, state + job->state_offsets[stage->input],
                                 state + job->state_offsets[stage->output], stage->count,
                                 session->workspace};
        const char *failure = stage->kind == THRONG_STAGE_SURVIVAL
                                  ? survive_with_thrust(&work, survival_of(job, stage))
                              : stage->kind == THRONG_STAGE_RANK ? rank_with_thrust(&work)
                                                                 : scan_with_thrust(&work);
        if (failure)
            return fail(job->host, THRONG_ERROR_DEVICE, "the GPU failed while ranking: %s",
                        failure);
    }
    return THRONG_OK;
}

/* Only a run that is due has new requests, so this needs the records as they are now. */
static throng_status queue_algebra(gpu_session *session, const throng_stage *stage)
{
    const throng_job *job = session->job;
    TRY(download_runs(session));
    const CUdeviceptr requests = session->arguments.state + job->state_offsets[stage->input];
    for (int run = 0; run < job->runs; run++)
        if (throng_awaits_stages(&session->runs[run]))
            TRY(meet_requests(&session->device, &session->algebra,
                              requests + (size_t)run * job->state_bytes, stage->count));
    return THRONG_OK;
}

unsigned recurring_stages(const throng_job *job)
{
    unsigned stages = 0;
    for (int i = 0; i < job->stage_count; i++)
        stages |= (unsigned)!job->stages[i].once << i;
    return stages;
}

static throng_status queue_kernel(const gpu_session *session, int index)
{
    const throng_stage *stage = &session->job->stages[index];
    const gpu_layout *layout = &session->search.layout;
    const kernel_name kernel = stage->tuned && layout->tuned_threads ? KERNEL_TUNED_STAGE
                               : layout->kind == PROGRAM_SPLIT       ? KERNEL_SPLIT
                                                                     : KERNEL_STAGES;
    throng_arguments arguments = session->arguments;
    arguments.stages = 1U << index;
    return launch_grid(&session->device, &session->search, kernel,
                       stage_grid(session->job, &session->device.card, layout, stage), &arguments);
}

throng_status launch_stages(gpu_session *session, bool opening)
{
    const throng_job *job = session->job;
    for (int i = 0; i < job->stage_count; i++) {
        const throng_stage *stage = &job->stages[i];
        if (stage->once && !opening)
            continue;
        if (stage->kind == THRONG_STAGE_ALGEBRA)
            TRY(queue_algebra(session, stage));
        else if (needs_thrust(stage))
            TRY(queue_collective(session, stage));
        else
            TRY(queue_kernel(session, i));
    }
    return THRONG_OK;
}
