#include "farm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../error.h"
#include "farmhand.h"

typedef struct stretch {
    int64_t first, rows;
} stretch;

struct point_farm {
    spread_search *search;
    pool_agents agents;
    stretch *stretches; /* that each slot is at */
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
 * threads of a rank. */
static int64_t next_stretch(const point_farm *farm, int64_t count, int64_t left)
{
    const throng_solver *solver = farm->search->solver;
    const double slots = farm->search->ranks->slot_count;
    const double threads = solver->problem->objective.thread_safe ? solver->plan.job.threads : 1;
    const double least = fmin(threads, ceil((double)count / slots));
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

static throng_status await_evaluation(void *subject, agent_news *news)
{
    spread_search *search = ((point_farm *)subject)->search;
    throng_message answer;
    *news = (agent_news){.agent = search->ranks->collect(search->ranks, &answer)};
    if (news->agent < 0)
        return THRONG_OK;
    const char *next = read_answer(search, news->agent, answer);
    if (next)
        note_failure_of(search, 0,
                        take_evaluation(next, search->ranks->slot_ranks[news->agent], news));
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

static void lead(spread_search *search)
{
    throng_solver *solver = search->solver;
    const int slots = search->ranks->slot_count;
    point_farm farm = {search,
                       {&farm, slots, begin_evaluation, await_evaluation, cancel_evaluations},
                       calloc((size_t)slots, sizeof(stretch))};
    solver->farm = &farm;
    solver->rank_count = search->ranks->count;
    const throng_status status = farm.stretches ? throng_solver_run(solver) : fail_memory();
    if (!solver->done)
        note_failure_of(search, 0, status);
    solver->farm = NULL;
    free(farm.stretches);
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
        lead(search);
        ranks->dismiss(ranks);
    }
    close_farmhand(&own);
}
