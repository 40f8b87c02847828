/* The host's side of the three schedules. Their kernels are in the files of the same names. */
#include <throng/detail/bookkeeping.h>

#include "session.h"

throng_status download_runs(const gpu_session *session)
{
    return download(&session->device, session->runs, session->arguments.runs,
                    (size_t)session->job->runs * sizeof(throng_run));
}

/* ---- Queuing launches blind ---- */

/* None is queued that the budget already rules out. And Thrust goes by the host's records, so it
 * must not rank anew for a run that has begun to hold. */
static int generations_to_queue(const gpu_session *session, int wanted)
{
    const throng_job *job = session->job;
    const bool stops_at_a_hold = job->rules->holds && needs_the_host(job);
    int64_t most = 0;
    for (const throng_run *run = session->runs; run < session->runs + job->runs; run++) {
        if (run->stop != THRONG_RUN_ACTIVE)
            continue;
        const int64_t before_last =
            (job->rules->budget - run->evaluations - 1) / job->population / job->rules->rounds;
        most = before_last + 1 > most ? before_last + 1 : most;
        if (stops_at_a_hold && before_last < wanted)
            wanted = (int)before_last;
    }
    if (stops_at_a_hold && wanted < 1)
        wanted = 1;
    return most < wanted ? (int)most : wanted;
}

/* ---- Fused ---- */

static throng_status advance_resident(gpu_session *session, int generations)
{
    session->arguments.generations = generations;
    TRY(launch(&session->device, &session->search, KERNEL_RESIDENT, &session->arguments));
    return download_runs(session);
}

static throng_status advance_streaming(gpu_session *session, int generations)
{
    for (int left = generations_to_queue(session, generations); left > 0; left--) {
        TRY(launch(&session->device, &session->search, KERNEL_STREAMING, &session->arguments));
        TRY(launch_stages(session, false));
    }
    return download_runs(session);
}

/* ---- Split ---- */

static throng_status hand_out(const gpu_session *session)
{
    throng_arguments arguments = session->arguments;
    arguments.hands_out = true;
    return launch(&session->device, &session->search, KERNEL_SPLIT, &arguments);
}

/* The runs that are active are all in the same one. */
static int current_round(const gpu_session *session)
{
    for (int i = 0; i < session->job->runs; i++)
        if (session->runs[i].stop == THRONG_RUN_ACTIVE)
            return session->runs[i].round;
    return 0;
}

/* Takes `round` back, runs the stages that follow it, and may hand the next one out: all in one
 * launch where the layout allows. */
static throng_status take_back(gpu_session *session, int round, bool hands_out)
{
    const gpu_layout *layout = &session->search.layout;
    throng_arguments arguments = session->arguments;
    arguments.takes_back = true;
    arguments.stages = layout->joins_stages ? recurring_stages(session->job) : 0;
    arguments.hands_out = hands_out && layout->joins_stages && layout->blocks == 1;
    TRY(launch(&session->device, &session->search, KERNEL_SPLIT, &arguments));
    if (!layout->joins_stages && round == session->job->rules->rounds - 1)
        TRY(launch_stages(session, false));
    return hands_out && !arguments.hands_out ? hand_out(session) : THRONG_OK;
}

/* Only the device knows how many rows each round has. */
static throng_status advance_blind(gpu_session *session, int generations)
{
    const throng_job *job = session->job;
    const int rounds = job->rules->rounds;
    const int64_t end = (int64_t)generations_to_queue(session, generations) * rounds;
    int64_t round = current_round(session);
    bool goes_on = round < end;
    session->arguments.batch_rows = job->runs * session->arguments.run_rows;
    TRY(goes_on ? hand_out(session) : THRONG_OK);
    for (; goes_on; round++) {
        TRY(queue_scoring(&session->scorer, &session->arguments));
        goes_on = round + 1 < end && !job->interrupted(job);
        TRY(take_back(session, (int)(round % rounds), goes_on));
    }
    return download_runs(session);
}

static throng_status set_batch(gpu_session *session, const int64_t *first_row)
{
    const int runs = session->job->runs;
    session->arguments.run_rows = 0;
    session->arguments.batch_rows = first_row[runs];
    return upload(&session->device, session->arguments.first_row, first_row,
                  ((size_t)runs + 1) * sizeof *first_row);
}

static throng_status end_round(gpu_session *session)
{
    TRY(take_back(session, current_round(session), false));
    return download_runs(session);
}

/* The batch never leaves the device, but the host lays each one out. */
static throng_status advance_by_rounds(gpu_session *session, int generations)
{
    const throng_job *job = session->job;
    int64_t *first_row = session->first_row;
    do {
        for (int i = 0; i < job->runs; i++) {
            throng_run *run = &session->runs[i];
            first_row[i + 1] =
                first_row[i] + (throng_goes_on(job->rules, run) ? run->batch_size : 0);
        }
        if (first_row[job->runs] == 0)
            break;
        TRY(set_batch(session, first_row));
        TRY(hand_out(session));
        TRY(queue_scoring(&session->scorer, &session->arguments));
        TRY(end_round(session));
        generations -= !throng_any_within_generation(session->runs, job->runs);
    } while (generations > 0 && !job->interrupted(job));
    return THRONG_OK;
}

static throng_status propose_to_host(gpu_session *session, const int64_t *first_row, double *points)
{
    TRY(set_batch(session, first_row));
    TRY(hand_out(session));
    const size_t count = (size_t)session->arguments.batch_rows * (size_t)session->job->dim;
    return download(&session->device, points, session->arguments.points, count * sizeof *points);
}

static throng_status accept_from_host(gpu_session *session, const int64_t *first_row,
                                      const double *points, const double *values)
{
    if (first_row[session->job->runs] != session->arguments.batch_rows)
        TRY(set_batch(session, first_row)); /* it was cut short */
    if (session->job->host_judges)          /* otherwise the device still has the points */
        TRY(upload(&session->device, session->arguments.points, points,
                   (size_t)(session->arguments.batch_rows * session->job->dim) * sizeof *points));
    const size_t width = session->job->with_gradient ? 1 + (size_t)session->job->dim : 1;
    TRY(upload(&session->device, session->arguments.values, values,
               (size_t)session->arguments.batch_rows * width * sizeof *values));
    return end_round(session);
}

/* ---- The back end's operations ---- */

static throng_status advance(gpu_session *session, int generations)
{
    TRY(move_up_a_tier(session));
    if (session->search.layout.kind == PROGRAM_RESIDENT)
        return advance_resident(session, generations);
    if (session->search.layout.kind == PROGRAM_STREAMING)
        return advance_streaming(session, generations);
    const double began = steady_seconds();
    TRY((session->scorer.has_source ? advance_blind : advance_by_rounds)(session, generations));
    note_burst(&session->tiering, generations, steady_seconds() - began);
    return THRONG_OK;
}

throng_status cuda_advance(void *opened, int generations)
{
    gpu_session *session = opened;
    TRY(enter_device(&session->device));
    return leave_device(advance(session, generations));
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
    gpu_session *session = opened;
    TRY(enter_device(&session->device));
    return leave_device(accept_from_host(session, first_row, points, values));
}
