#include "host_method.h"

#include <throng/method.h>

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
    const throng_run_frame *frame;
    uint32_t stream, draws;
} host_call;

static double next_uniform(throng_host_search *search)
{
    host_call *call = (host_call *)search;
    const throng_run *run = call->frame->run;
    const throng_words words = throng_philox(call->frame->rules->seed, call->draws++,
                                             (uint32_t)run->generation, call->stream, run->number);
    return (double)((uint64_t)words.word[0] << 21 | words.word[1] >> 11) * 0x1p-53;
}

static host_call call_of(const run_pass *pass, uint32_t stream)
{
    const throng_job *job = pass->session->job;
    const throng_run_frame *frame = &pass->frame;
    host_call call = {{.shape = job->shape,
                       .lower = job->lower,
                       .upper = job->upper,
                       .generation = frame->run->generation,
                       .evaluations_left = job->rules->budget - frame->run->evaluations,
                       .uniform = next_uniform},
                      frame,
                      stream,
                      0};
    for (int array = 0; array < job->method->state_count; array++)
        call.search.state[array] = frame->state + frame->offsets[array];
    return call;
}

void ask_host_method(const run_pass *pass)
{
    const throng_run_frame *frame = &pass->frame;
    host_call call = call_of(pass, 0);
    const int32_t count = pass->session->job->method->ask(
        &call.search, (double *)(frame->state + frame->offsets[ASKED_ROWS]));
    throng_take_census(frame->rules, frame->run, &count, 1);
}

void tell_host_method(void *session, int run, int row, const double *coordinates,
                      const throng_evaluation *evaluation)
{
    const run_pass pass = pass_over(session, run);
    host_call call = call_of(&pass, 1 + (uint32_t)row);
    pass.session->job->method->tell(&call.search, row, coordinates, evaluation);
}
