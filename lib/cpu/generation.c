/* Generations on the CPU. Rows go through draw, score and take a tile at a time, so a point never
 * leaves the cache between the method and the objective. */
#include <math.h>
#include <string.h>

#include "backend.h"
#include "descent.h"
#include "host_method.h"
#include "reals.h"
#include "session.h"

run_pass pass_over(cpu_session *session, int run)
{
    const throng_job *job = session->job;
    const throng_rules *rules = job->rules;
    const int instance = run / rules->runs_per_instance;
    throng_trace_slot *trace = session->traces + (size_t)run * (size_t)rules->trace_length;
    return (run_pass){
        .session = session,
        .instance = instance,
        .pools = &session->together,
        .frame = {.dim = job->dim,
                  .population = job->population,
                  .rules = rules,
                  .run = &session->runs[run],
                  .trace = rules->trace_length ? trace : NULL,
                  .milestones = job->milestones + (size_t)instance * (size_t)rules->milestone_count,
                  .state = session->state + (size_t)run * job->state_bytes,
                  .offsets = job->state_offsets,
                  .lower = session->lower,
                  .upper = session->upper,
                  .start = session->start,
                  .objective = session->scorer ? session->scorer->threads : NULL,
                  .swap_delta = score_swap,
                  .descent_steps = &descent_steps}};
}

static const throng_method_unit *unit_of(const run_pass *pass)
{
    return is_hosts_turn(pass) ? host_method_unit : pass->session->method;
}

typedef void tile_work(void *context, int worker, int64_t first, int64_t count);

/* Returns whether it got through. */
static bool walk_tiles(run_pass *pass, tile_work *work, int64_t rows, bool interruptible)
{
    const throng_job *job = pass->session->job;
    const parallel_task task = {.work = work,
                                .context = pass,
                                .count = rows,
                                .tile = tile_rows(job->dim),
                                .weight = 1,
                                .job = interruptible ? job : NULL,
                                .item_threads = point_threads_of(pass->session->scorer)};
    return thread_pool_run(&pass->pools->rows, &task) == rows;
}

/* Merges the workers' batch bests of `rounds` rounds into the run's record. */
static void close_rounds(const run_pass *pass, int rounds)
{
    const cpu_session *session = pass->session;
    cpu_worker *workers = session->workers + pass->first_worker;
    throng_batch_best batch_best = throng_empty_batch_best();
    const cpu_worker *winner = workers;
    int count = 0;
    for (int i = 0; i < pass->pools->rows.threads; i++) {
        count += workers[i].evaluations;
        if (throng_merge_batch_best(&batch_best, workers[i].batch_best))
            winner = &workers[i];
    }
    workers->open_run = NULL;
    const size_t run = (size_t)(pass->frame.run - session->runs);
    if (count > 0 && unit_of(pass)->close(&pass->frame, batch_best, rounds, count))
        memcpy(session->best_points + run * session->row_bytes, winner->incumbent,
               session->row_bytes);
}

/* Walks the tiles with work that takes the values of `rounds` rounds. */
static void finish_rounds(run_pass *pass, tile_work *work, int64_t rows, int rounds,
                          bool interruptible)
{
    cpu_worker *workers = pass->session->workers + pass->first_worker;
    for (int i = 0; i < pass->pools->rows.threads; i++) {
        workers[i].batch_best = throng_empty_batch_best();
        workers[i].evaluations = 0;
    }
    workers->open_run = pass->frame.run;
    workers->open_pools = pass->pools;
    const bool is_whole = walk_tiles(pass, work, rows, interruptible);
    if (is_whole && pass->session->scorer && is_hosts_turn(pass))
        tell_kept_rows(pass, (int)rows);
    close_rounds(pass, rounds);
    run_stages(pass);
}

static double *gradient_of(const run_pass *pass, int64_t candidate)
{
    const throng_run_frame *frame = &pass->frame;
    return (double *)(frame->state + frame->offsets[THRONG_GRADIENTS]) + candidate * frame->dim;
}

static call_slot *calls_in(const run_pass *pass)
{
    return pass->session->scorer->threads[pass->first_worker].calls;
}

static void score_own_tile(const run_pass *pass, tile_round rows)
{
    const cpu_session *session = pass->session;
    const throng_job *job = session->job;
    scorer_thread *scorer = &session->scorer->threads[pass->first_worker];
    cpu_worker *own = &session->workers[pass->first_worker];
    if (job->instances > 1)
        session->scorer->type->choose_instance(scorer, pass->instance);
    own->scoring = rows;
    if (job->with_gradient)
        score_tile_with_gradients(scorer, own->tile, rows.scored, own->values,
                                  gradient_of(pass, rows.first));
    else if (is_hosts_turn(pass))
        score_tile_in_full(scorer, own->tile, rows.scored, own->values,
                           keep_asked_tile(pass, rows.first, rows.scored, own->tile));
    else
        score_tile(scorer, own->tile, real_size(job), rows.scored, own->values);
    own->scoring.scored = 0;
    own->evaluations += rows.scored;
}

/* Gives the method a scored tile. With a local step, that first goes through the rest of the
 * generation's rounds, unless it `is_last`. */
static void take_tile(const run_pass *pass, tile_round rows, bool is_last)
{
    const cpu_session *session = pass->session;
    const throng_job *job = session->job;
    const throng_run_frame *frame = &pass->frame;
    cpu_worker *own = &session->workers[pass->first_worker];
    if (job->rules->rounds == 1) {
        unit_of(pass)->take_round(frame, rows.first, rows.count, own->tile, own->values,
                                  &own->batch_best, own->incumbent);
        return;
    }
    for (int left = throng_generation_size(job->rules, frame->run) - rows.first;;) {
        left -= frame->run->batch_size;
        const bool ends = is_last || left < 0 || job->interrupted(job);
        const int going_on = ends ? 0 : left < rows.scored ? left : rows.scored;
        session->method->poll(frame, rows.first, rows.scored, rows.round++, going_on, own->tile,
                              own->values);
        if ((rows.scored = going_on) == 0)
            break;
        score_own_tile(pass, rows);
    }
    session->method->take_polled(frame, rows.first, rows.count, own->tile, &own->batch_best,
                                 own->incumbent);
}

static void fused_tile(void *context, int member, int64_t first, int64_t count)
{
    const run_pass pass = pass_of_member(context, member);
    const cpu_session *session = pass.session;
    const tile_round rows = {(int)first, (int)count, 0, (int)count};
    call_slot *calls = calls_in(&pass);
    begin_work(calls);
    unit_of(&pass)->draw_round(&pass.frame, rows.first, rows.count,
                               session->workers[pass.first_worker].tile);
    score_own_tile(&pass, rows);
    take_tile(&pass, rows, false);
    end_work(calls);
}

/* The rows without a value go in as invalid points, and are then taken off the count. */
static void salvage_tile(const run_pass *pass)
{
    cpu_worker *own = &pass->session->workers[pass->first_worker];
    const tile_round rows = own->scoring;
    if (rows.scored == 0)
        return;
    const int finished = (int)count_returned_calls(calls_in(pass));
    for (int row = finished; row < rows.scored; row++)
        own->values[row] = NAN;
    take_tile(pass, rows, true);
    own->evaluations += finished;
    own->batch_best.invalid -= rows.scored - finished;
}

void cpu_salvage(void *opened)
{
    cpu_session *session = opened;
    for (int first = 0; first < session->threads; first++) {
        throng_run *run = session->workers[first].open_run;
        if (!run)
            continue;
        const run_pass whole = pass_over(session, (int)(run - session->runs));
        run_pass pass = pass_of_member(&whole, first);
        pass.pools = session->workers[first].open_pools;
        for (int member = 0; member < pass.pools->rows.threads; member++) {
            const run_pass own = pass_of_member(&pass, member);
            salvage_tile(&own);
        }
        close_rounds(&pass, session->job->rules->rounds);
        run->stop = THRONG_RUN_ACTIVE;
    }
}

static void advance_run(run_pass *pass, int generations)
{
    const throng_job *job = pass->session->job;
    throng_run *run = pass->frame.run;
    pass->pools->has_shared = false;
    do
        finish_rounds(pass, fused_tile, run->batch_size, job->rules->rounds, true);
    while (--generations > 0 && !pass->pools->has_shared && throng_goes_on(job->rules, run) &&
           !job->interrupted(job));
}

typedef struct run_burst {
    cpu_session *session;
    int generations;
} run_burst;

static void advance_whole_run(void *context, int member, int64_t index, int64_t count)
{
    (void)count; /* always 1 */
    const run_burst *burst = context;
    const run_pass whole = pass_over(burst->session, burst->session->active[index]);
    run_pass alone = pass_of_member(&whole, member);
    alone.pools = &burst->session->workers[member].alone;
    begin_work(calls_in(&alone));
    advance_run(&alone, burst->generations);
    end_work(calls_in(&alone));
}

throng_status cpu_advance(void *opened, int generations)
{
    cpu_session *session = opened;
    const throng_job *job = session->job;
    int active = 0;
    for (int run = 0; run < job->runs; run++)
        if (session->runs[run].stop == THRONG_RUN_ACTIVE)
            session->active[active++] = run;

    /* A run per thread needs no barrier, so it wins unless it leaves useful threads idle. */
    const thread_pool *rows = &session->together.rows;
    const bool too_small =
        rows->item_seconds > 0 && !thread_pool_would_spread(rows, job->population);
    if (active > 1 && (active >= session->threads || too_small)) {
        const parallel_task task = {.work = advance_whole_run,
                                    .context = &(run_burst){session, generations},
                                    .count = active,
                                    .tile = 1,
                                    .weight = generations,
                                    .job = job};
        thread_pool_run(&session->across_runs, &task);
        return THRONG_OK;
    }
    for (int i = 0; i < active && (i == 0 || !job->interrupted(job)); i++) {
        run_pass together = pass_over(session, session->active[i]);
        advance_run(&together, generations);
    }
    return THRONG_OK;
}

static void proposed_tile(void *context, int member, int64_t first, int64_t count)
{
    const run_pass *pass = context;
    const cpu_session *session = pass->session;
    const throng_job *job = session->job;
    void *tile = session->workers[member].tile;
    unit_of(pass)->draw_round(&pass->frame, (int)first, (int)count, tile);
    convert_reals(pass->points_out + first * job->dim, sizeof(double), tile, real_size(job),
                  (size_t)(count * job->dim));
}

throng_status cpu_propose(void *opened, const int64_t *first_row, double *points)
{
    cpu_session *session = opened;
    for (int run = 0; run < session->job->runs; run++) {
        if (first_row[run + 1] == first_row[run])
            continue;
        run_pass half = pass_over(session, run);
        half.points_out = points + first_row[run] * session->job->dim;
        walk_tiles(&half, proposed_tile, first_row[run + 1] - first_row[run], false);
    }
    return THRONG_OK;
}

static void accepted_tile(void *context, int member, int64_t first, int64_t count)
{
    const run_pass *pass = context;
    const cpu_session *session = pass->session;
    const throng_job *job = session->job;
    cpu_worker *own = &session->workers[pass->first_worker + member];
    convert_reals(own->tile, real_size(job), pass->points + first * job->dim, sizeof(double),
                  (size_t)(count * job->dim));
    for (int64_t row = 0; job->with_gradient && row < count; row++) {
        const double *numbers = pass->values + (first + row) * (1 + job->dim);
        own->values[row] = *numbers;
        memcpy(gradient_of(pass, first + row), numbers + 1, session->row_bytes);
    }
    unit_of(pass)->take_round(&pass->frame, (int)first, (int)count, own->tile,
                              job->with_gradient ? own->values : pass->values + first,
                              &own->batch_best, own->incumbent);
    own->evaluations += (int)count;
}

typedef struct scored_round {
    cpu_session *session;
    const int64_t *first_row;
    const double *points, *values;
} scored_round;

static void accept_run(const scored_round *round, run_pass half, int64_t run)
{
    const throng_job *job = round->session->job;
    const int64_t first = round->first_row[run];
    half.points = round->points + first * job->dim;
    half.values = round->values + first * (job->with_gradient ? 1 + job->dim : 1);
    if (round->first_row[run + 1] > first)
        finish_rounds(&half, accepted_tile, round->first_row[run + 1] - first, 1, false);
}

static void accept_run_alone(void *context, int member, int64_t run, int64_t count)
{
    (void)count; /* always 1 */
    const scored_round *round = context;
    const run_pass whole = pass_over(round->session, (int)run);
    run_pass alone = pass_of_member(&whole, member);
    alone.pools = &round->session->workers[member].alone;
    accept_run(round, alone, run);
}

/* Most of a search for a front is its survival, which is one thread's work for each run. */
throng_status cpu_accept(void *opened, const int64_t *first_row, const double *points,
                         const double *values)
{
    cpu_session *session = opened;
    const throng_job *job = session->job;
    scored_round round = {session, first_row, points, values};
    const parallel_task task = {
        .work = accept_run_alone, .context = &round, .count = job->runs, .tile = 1, .weight = 1};
    if (job->runs > 1 && job->objective->further_values > 0)
        thread_pool_run(&session->across_runs, &task);
    else
        for (int run = 0; run < job->runs; run++)
            accept_run(&round, pass_over(session, run), run);
    return THRONG_OK;
}
