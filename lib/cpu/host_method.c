#include "host_method.h"

#include <string.h>

#include <throng/method.h>

#include "../plugin.h"

/* ---- The kernel ---- */

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const throng_real *asked = throng_row(search, ASKED_ROWS, candidate);
    for (int d = 0; d < search->dim; d++)
        x[d] = asked[d];
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    throng_propose(search, candidate, x);
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    (void)search, (void)candidate, (void)x, (void)cost;
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false;
}

#define THRONG_UNIT host_method_unit
#include "unit/method_unit.inc"

/* ---- The calls ---- */

typedef struct host_call {
    throng_host_search search; /* first, so that `uniform` finds the rest */
    const run_pass *pass;
    uint32_t stream, draws;
} host_call;

static double next_uniform(throng_host_search *search)
{
    host_call *call = (host_call *)search;
    const throng_run *run = call->pass->frame.run;
    const throng_words words = throng_philox(call->pass->frame.rules->seed, call->draws++,
                                             (uint32_t)run->generation, ~call->stream, run->number);
    return (double)((uint64_t)words.word[0] << 21 | words.word[1] >> 11) * 0x1p-53;
}

typedef struct shared_work {
    void (*work)(void *subject, int item);
    void *subject;
} shared_work;

static void work_on_item(void *context, int worker, int64_t item, int64_t count)
{
    (void)worker, (void)count; /* always 1 */
    const shared_work *own = context;
    own->work(own->subject, (int)item);
}

static bool share_items(throng_host_search *search, int count,
                        void (*work)(void *subject, int item), void *subject)
{
    const run_pass *pass = ((host_call *)search)->pass;
    const parallel_task task = {.work = work_on_item,
                                .context = &(shared_work){work, subject},
                                .count = count,
                                .tile = 1,
                                .weight = 1,
                                .job = pass->session->job};
    pass->pools->has_shared = true;
    return count <= 0 || thread_pool_run(&pass->pools->host_items, &task) == count;
}

static bool is_ending(const throng_host_search *search)
{
    const throng_job *job = ((const host_call *)search)->pass->session->job;
    return job->interrupted(job);
}

static host_call call_of(const run_pass *pass, uint32_t stream)
{
    const cpu_session *session = pass->session;
    const throng_job *job = session->job;
    const throng_run_frame *frame = &pass->frame;
    host_call call = {{.shape = job->shape,
                       .lower = job->lower,
                       .upper = job->upper,
                       .generation = frame->run->generation,
                       .evaluations_left = job->rules->budget - frame->run->evaluations,
                       .uniform = next_uniform,
                       .evaluations = frame->run->evaluations,
                       .best_cost = frame->run->best_cost,
                       .best_coordinates = (const double *)session->best_points +
                                           (frame->run - session->runs) * job->dim,
                       .share = share_items,
                       .is_ending = is_ending},
                      pass,
                      stream,
                      0};
    for (int array = 0; array < job->method->state_count; array++)
        call.search.state[array] = frame->state + frame->offsets[array];
    return call;
}

/* ---- Turns ---- */

typedef struct host_turn {
    int16_t is_under_way, has_samples;
    int32_t postponed; /* the size of the kernel's next generation */
    double numbers[];  /* of each row of a scored tile, and then room to assess one */
} host_turn;

static host_turn *turn_of(const run_pass *pass)
{
    return (host_turn *)(pass->frame.state + pass->frame.offsets[HOST_TURN]);
}

static double *asked_row(const run_pass *pass, int row)
{
    const throng_run_frame *frame = &pass->frame;
    return (double *)(frame->state + frame->offsets[ASKED_ROWS]) + (size_t)row * (size_t)frame->dim;
}

static int most_rows(const throng_job *job)
{
    return is_host_method(job->method) ? job->population : job->shape->host_rows;
}

static double *numbers_of_row(const run_pass *pass, int row)
{
    return turn_of(pass)->numbers +
           (size_t)row * (1 + (size_t)pass->session->job->objective->constraints);
}

size_t host_array_bytes(const throng_job *job, int array)
{
    const size_t rows = (size_t)most_rows(job);
    const size_t dim = (size_t)job->dim;
    if (array == ASKED_ROWS)
        return rows * dim * sizeof(double);
    const size_t numbers = rows * (1 + (size_t)job->objective->constraints) + dim +
                           (size_t)job->shape->constraint_count;
    return is_host_method(job->method) ? 0 : sizeof(host_turn) + numbers * sizeof(double);
}

bool is_hosts_turn(const run_pass *pass)
{
    const throng_method *method = pass->session->job->method;
    return pass->session->asks && (is_host_method(method) || turn_of(pass)->is_under_way);
}

bool has_asked(void *session, int run)
{
    const run_pass pass = pass_over(session, run);
    return is_hosts_turn(&pass);
}

bool has_placed_rows(void *session, int run)
{
    const run_pass pass = pass_over(session, run);
    const throng_job *job = pass.session->job;
    return is_hosts_turn(&pass) && job->objective->further_values == 0 &&
           (is_host_method(job->method) || !turn_of(&pass)->has_samples);
}

void ask_host_method(const run_pass *pass)
{
    const throng_job *job = pass->session->job;
    throng_run *run = pass->frame.run;
    host_call call = call_of(pass, 0);
    const int32_t count = job->method->ask(&call.search, asked_row(pass, 0));
    if (call.search.is_confirmed)
        run->stop = THRONG_RUN_CONFIRMED;
    if (is_host_method(job->method)) {
        throng_take_census(job->rules, run, &count, 1);
        return;
    }
    host_turn *turn = turn_of(pass);
    if (!turn->is_under_way)
        turn->postponed = run->wanted;
    turn->is_under_way = (int16_t)(count > 0);
    turn->has_samples = call.search.has_samples;
    run->wanted = count <= 0 ? turn->postponed : count < most_rows(job) ? count : most_rows(job);
    throng_size_batch(job->rules, run, run->wanted);
}

int count_confirmations_of(void *session, int run)
{
    const run_pass pass = pass_over(session, run);
    const throng_method *method = pass.session->job->method;
    const host_call call = call_of(&pass, 0);
    return method->count_confirmations ? method->count_confirmations(&call.search) : 0;
}

void tell_host_method(void *session, int run, int row, const double *coordinates,
                      const throng_evaluation *evaluation)
{
    const run_pass pass = pass_over(session, run);
    if (!is_hosts_turn(&pass))
        return;
    host_call call = call_of(&pass, 1 + (uint32_t)row);
    pass.session->job->method->tell(&call.search, row, coordinates, evaluation);
}

double *keep_asked_tile(const run_pass *pass, int first, int count, const double *tile)
{
    memcpy(asked_row(pass, first), tile, (size_t)count * pass->session->row_bytes);
    return numbers_of_row(pass, first);
}

void tell_kept_rows(const run_pass *pass, int count)
{
    const throng_job *job = pass->session->job;
    double *room = numbers_of_row(pass, most_rows(job));
    host_call call = call_of(pass, 1);
    for (int row = 0; row < count; row++, call.stream++, call.draws = 0) {
        throng_evaluation evaluation;
        job->assess(job, asked_row(pass, row), numbers_of_row(pass, row), room, &evaluation);
        job->method->tell(&call.search, row, asked_row(pass, row), &evaluation);
    }
}
