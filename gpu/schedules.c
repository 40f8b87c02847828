/* The host's side of the three schedules. Their kernels are in the files of the same names. */
#include <throng/detail/tally.h>

#include "scorer.h"
#include "session.h"

throng_status download_runs(const gpu_session *session)
{
    return download(&session->device, session->runs, session->arguments.runs,
                    (size_t)session->job->runs * sizeof(throng_run));
}

/* ---- Fused ---- */

static throng_status advance_resident(gpu_session *session, int generations)
{
    session->arguments.generations = generations;
    TRY(launch(&session->device, &session->search, KERNEL_RESIDENT, &session->arguments));
    return download_runs(session);
}

/* Launches are queued blind, so none is queued that the budget already rules out. */
static int generations_left(const gpu_session *session, int wanted)
{
    const throng_job *job = session->job;
    int64_t most = 0;
    for (int i = 0; i < job->runs; i++) {
        const throng_run *run = &session->runs[i];
        const int64_t left =
            (job->rules->budget - run->evaluations - 1) / job->population / job->rules->rounds + 1;
        if (run->stop == THRONG_RUN_ACTIVE && left > most)
            most = left;
    }
    return most < wanted ? (int)most : wanted;
}

/* Thrust goes by the host's records, and must not rank anew for a run that has begun to hold. */
static int generations_before_a_hold(const gpu_session *session, int wanted)
{
    const throng_job *job = session->job;
    for (const throng_run *run = session->runs; run < session->runs + job->runs; run++) {
        const int64_t clear =
            (job->rules->budget - run->evaluations - 1) / job->population / job->rules->rounds;
        if (run->stop == THRONG_RUN_ACTIVE && clear < wanted)
            wanted = (int)clear;
    }
    return wanted > 1 ? wanted : 1;
}

static throng_status advance_streaming(gpu_session *session, int generations)
{
    if (session->job->rules->holds && needs_the_host(session->job))
        generations = generations_before_a_hold(session, generations);
    for (int left = generations_left(session, generations); left > 0; left--) {
        TRY(launch(&session->device, &session->search, KERNEL_STREAMING, &session->arguments));
        TRY(launch_stages(session, false));
    }
    return download_runs(session);
}

/* ---- Split ---- */

static throng_status set_batch(gpu_session *session, const int64_t *first_row)
{
    const int runs = session->job->runs;
    session->arguments.batch_rows = first_row[runs];
    return upload(&session->device, session->arguments.first_row, first_row,
                  ((size_t)runs + 1) * sizeof *first_row);
}

static throng_status hand_out(gpu_session *session, const int64_t *first_row)
{
    TRY(set_batch(session, first_row));
    return launch(&session->device, &session->search, KERNEL_HAND_OUT, &session->arguments);
}

static bool any_in_last_round(const gpu_session *session)
{
    const throng_job *job = session->job;
    for (int i = 0; i < job->runs; i++)
        if (session->runs[i].round == job->rules->rounds - 1)
            return true;
    return false;
}

static throng_status take_back(gpu_session *session)
{
    TRY(launch(&session->device, &session->search, KERNEL_TAKE_BACK, &session->arguments));
    if (any_in_last_round(session))
        TRY(launch_stages(session, false));
    return download_runs(session);
}

/* The batch never leaves the device. */
static throng_status advance_split(gpu_session *session, int generations)
{
    const throng_job *job = session->job;
    int64_t *first_row = session->first_row;
    do {
        for (int i = 0; i < job->runs; i++) {
            throng_run *run = &session->runs[i];
            first_row[i + 1] =
                first_row[i] + (throng_goes_on(job->rules, run) ? run->allowance : 0);
        }
        if (first_row[job->runs] == 0)
            break;
        TRY(hand_out(session, first_row));
        TRY(score_batch(&session->device, job, &session->score, &session->arguments));
        TRY(take_back(session));
        generations -= !throng_any_within_generation(session->runs, job->runs);
    } while (generations > 0 && !job->interrupted(job));
    return THRONG_OK;
}

static throng_status propose_to_host(gpu_session *session, const int64_t *first_row, double *points)
{
    TRY(hand_out(session, first_row));
    const size_t count = (size_t)session->arguments.batch_rows * (size_t)session->job->dim;
    return download(&session->device, points, session->arguments.points, count * sizeof *points);
}

static throng_status accept_from_host(gpu_session *session, const int64_t *first_row,
                                      const double *values)
{
    if (first_row[session->job->runs] != session->arguments.batch_rows)
        TRY(set_batch(session, first_row)); /* it was cut short */
    const size_t width = session->job->with_gradient ? 1 + (size_t)session->job->dim : 1;
    TRY(upload(&session->device, session->arguments.values, values,
               (size_t)session->arguments.batch_rows * width * sizeof *values));
    return take_back(session);
}

/* ---- The back end's operations ---- */

throng_status cuda_advance(void *opened, int generations)
{
    gpu_session *session = opened;
    TRY(enter_device(&session->device));
    switch (session->search.layout.kind) {
    case PROGRAM_RESIDENT:
        return leave_device(advance_resident(session, generations));
    case PROGRAM_STREAMING:
        return leave_device(advance_streaming(session, generations));
    default:
        return leave_device(advance_split(session, generations));
    }
}

throng_status cuda_propose(void *opened, const int64_t *first_row, double *points)
{
    gpu_session *session = opened;
    TRY(enter_device(&session->device));
    return leave_device(propose_to_host(session, first_row, points));
}

throng_status cuda_accept(void *opened, const int64_t *first_row, const double *points,
                          const double *values)
{
    (void)points; /* the device still has them */
    gpu_session *session = opened;
    TRY(enter_device(&session->device));
    return leave_device(accept_from_host(session, first_row, values));
}
