#include "farm.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../clock.h"
#include "../error.h"
#include "farmhand.h"

typedef struct stretch {
    int64_t first, rows;
} stretch;

typedef struct rank_record {
    int64_t successes, failures;
} rank_record;

struct point_farm {
    spread_search *search;
    pool_agents agents;
    stretch *stretches; /* that each slot is at */
    bool uses_cards;
    rank_record *records; /* of each rank's program */
};

static void send_points(const point_farm *farm, int slot, farm_task task, const double *points)
{
    throng_ranks *ranks = farm->search->ranks;
    parcel out;
    open_parcel(&out);
    put_part(&out, &task, sizeof task);
    put_part(&out, points,
             (size_t)task.rows * (size_t)farm->search->solver->problem->dim * sizeof *points);
    ranks->assign(ranks, slot, seal_parcel(&out));
}

/* ---- Rows ---- */

/* They shrink as the round goes on, so that the slots end together; but each has rows for all the
 * threads of a rank. A GPU loads its code and data anew for each, and so gets just one. */
static int64_t next_stretch(const point_farm *farm, int64_t count, int64_t left)
{
    const throng_solver *solver = farm->search->solver;
    const double slots = farm->search->ranks->slot_count;
    const double threads = solver->problem->objective.thread_safe ? solver->plan.job.threads : 1;
    const double share = ceil((double)count / slots);
    const double least = farm->uses_cards ? share : fmin(threads, share);
    return (int64_t)fmin(fmax(ceil((double)left / (2 * slots)), least), (double)left);
}

/* Returns whether the stretch is whole. */
static bool take_rows(point_farm *farm, int slot, throng_message answer, double *numbers,
                      program_reply *marks)
{
    const int64_t width = throng_numbers_per_point(&farm->search->solver->plan.job);
    const stretch own = farm->stretches[slot];
    const char *next = read_answer(farm->search, slot, answer);
    const int64_t rows = next ? *(const int64_t *)take_part(&next) : 0;
    if (rows > 0)
        memcpy(numbers + own.first * width, take_part(&next),
               (size_t)(rows * width) * sizeof *numbers);
    for (int64_t row = 0; row < rows; row++)
        marks[own.first + row].is_finished = true;
    free(answer.bytes);
    return rows == own.rows;
}

throng_status farm_out_rows(point_farm *farm, const double *points, int64_t count, double *numbers,
                            program_reply *marks)
{
    throng_ranks *ranks = farm->search->ranks;
    const throng_job *job = &farm->search->solver->plan.job;
    for (int64_t row = 0; row < count; row++)
        marks[row].is_finished = false;
    for (int64_t i = 0; i < count * throng_numbers_per_point(job); i++)
        numbers[i] = NAN;
    int64_t next = 0;
    for (bool goes_on = true; ranks->busy_count > 0 || (goes_on && next < count);) {
        for (int slot; goes_on && next < count && (slot = ranks->idle_slot(ranks)) >= 0;) {
            const int64_t rows = next_stretch(farm, count, count - next);
            farm->stretches[slot] = (stretch){next, rows};
            send_points(farm, slot, (farm_task){.rows = rows}, points + next * job->dim);
            next += rows;
        }
        throng_message answer;
        const int slot = ranks->collect(ranks, &answer);
        if (slot >= 0)
            goes_on &= take_rows(farm, slot, answer, numbers, marks);
        if (goes_on && (ranks->busy_count > 0 || next < count))
            goes_on = !job->interrupted(job);
        if (!goes_on)
            ranks->cancel(ranks);
    }
    return failure_of(farm->search);
}

/* ---- Programs ---- */

static void begin_evaluation(void *subject, int agent, int64_t number, int constraints,
                             const double *point)
{
    send_points(subject, agent, (farm_task){1, number, constraints}, point);
}

static throng_status take_evaluation(const char *next, int rank, agent_news *news)
{
    const program_reply *reply = take_part(&next);
    const double *numbers = take_part(&next);
    const char *failure = take_part(&next);
    const size_t bytes = (size_t)reply->count * sizeof *numbers;
    if (numbers && !(news->reply.numbers = malloc(bytes)))
        return fail_memory();
    if (numbers)
        memcpy(news->reply.numbers, numbers, bytes);
    news->reply.count = reply->count;
    news->reply.is_finished = reply->is_finished;
    news->failure = failure ? format_text("on rank %d, %s", rank, failure) : NULL;
    return THRONG_OK;
}

/* A rank that cannot run the program is always the first to be free, and would fail most of the
 * budget. It is to blame once its points are too unlikely to be: by the rule of succession, from
 * how the other ranks have fared. */
static throng_status check_rank(const point_farm *farm, int rank, const agent_news *news)
{
    const double too_unlikely = 1e-6;
    rank_record *own = &farm->records[rank];
    own->successes += news->reply.count > 0;
    own->failures += news->reply.count == 0;
    if (own->successes > 0)
        return THRONG_OK;
    rank_record others = {0, -own->failures};
    for (int i = 0; i < farm->search->ranks->count; i++) {
        others.successes += farm->records[i].successes;
        others.failures += farm->records[i].failures;
    }
    double chance = 1;
    for (int64_t i = 0; others.successes > 0 && i < own->failures && chance > too_unlikely; i++)
        chance *= (double)(others.failures + i + 1) /
                  (double)(others.failures + others.successes + i + 2);
    return chance > too_unlikely
               ? THRONG_OK
               : fail(THRONG_ERROR_CALLBACK,
                      "one rank failed all its %" PRId64 " evaluations, and the others did not: %s",
                      own->failures, news->failure ? news->failure : "out of memory");
}

static throng_status await_evaluation(void *subject, agent_news *news)
{
    const point_farm *farm = subject;
    spread_search *search = farm->search;
    throng_message answer;
    *news = (agent_news){.agent = search->ranks->collect(search->ranks, &answer)};
    if (news->agent < 0)
        return THRONG_OK;
    const int rank = search->ranks->slot_ranks[news->agent];
    const char *next = read_answer(search, news->agent, answer);
    if (next)
        note_failure_of(search, 0, take_evaluation(next, rank, news));
    if (news->reply.is_finished)
        note_failure_of(search, 0, check_rank(farm, rank, news));
    free(answer.bytes);
    return failure_of(search);
}

static void cancel_evaluations(void *subject)
{
    throng_ranks *ranks = ((point_farm *)subject)->search->ranks;
    ranks->cancel(ranks);
}

const pool_agents *agents_of(const point_farm *farm)
{
    return &farm->agents;
}

/* ---- The search ---- */

static void lead(spread_search *search, const farmhand *own)
{
    throng_solver *solver = search->solver;
    const int slots = search->ranks->slot_count;
    point_farm farm = {search,
                       {&farm, slots, begin_evaluation, await_evaluation, cancel_evaluations},
                       calloc((size_t)slots, sizeof(stretch)),
                       !own->scorer && !own->pools,
                       calloc((size_t)search->ranks->count, sizeof(rank_record))};
    solver->farm = &farm;
    solver->rank_count = search->ranks->count;
    const double preparing = clock_seconds() - search->entered;
    const throng_status status =
        farm.stretches && farm.records ? throng_solver_run(solver) : fail_memory();
    if (!solver->done)
        note_failure_of(search, 0, status);
    solver->farm = NULL;
    solver->setup_seconds += preparing;
    solver->readout.current = false;
    free(farm.stretches);
    free(farm.records);
}

void farm_evaluations(spread_search *search)
{
    throng_ranks *ranks = search->ranks;
    farmhand own;
    const throng_status status = agree_on(ranks, open_farmhand(search, &own));
    note_failure_of(search, 0, status);
    if (status == THRONG_OK)
        ranks->employ(ranks, &own.duty);
    if (status == THRONG_OK && ranks->rank == 0) {
        lead(search, &own);
        ranks->dismiss(ranks);
    }
    close_farmhand(&own);
}
