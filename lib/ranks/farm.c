/* Rank 0's solver searches as it would alone, and the slots of all ranks evaluate its points. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>

#include "../solver/placement.h"
#include "spread.h"

/* ---- On every rank ---- */

/* A task is this, and then the points. An answer is the width of a row, the rows' statuses and
 * numbers, and any first failure. */
typedef struct farm_task {
    int64_t rows;
    batch_origin origin;
} farm_task;

typedef struct farm_worker {
    spread_search *search;
    job_plan scoring;
    atomic_bool is_cancelled;
    double stop_noticed;
    throng_service service;
    evaluator **evaluators; /* of each slot */
    bool uses_a_card;
} farm_worker;

static throng_message work(void *user, int slot, throng_message message)
{
    const farm_worker *own = user;
    const char *next = message.bytes;
    const farm_task *task = take_part(&next);
    evaluation_batch batch = {take_part(&next), task->rows, .origin = task->origin};
    message_writer out;
    open_answer(own->search, evaluate_batch(own->evaluators[slot], &batch), &out);
    put_part(&out, &batch.width, sizeof batch.width);
    put_part(&out, batch.statuses, (size_t)batch.count * sizeof *batch.statuses);
    put_part(&out, batch.numbers, (size_t)(batch.count * batch.width) * sizeof *batch.numbers);
    put_text(&out, report_of(own->evaluators[slot]).first_failure);
    release_batch(&batch);
    return close_message(&out);
}

/* A signal usually comes to all ranks. Rank 0 then lets a short generation end, for the
 * checkpoint's sake, so this rank waits a little longer than that before it gives up by itself. */
static void tend(void *user, bool is_cancelled)
{
    const double patience = 0.3;
    farm_worker *own = user;
    if (own->stop_noticed == 0 && atomic_load(own->search->solver->control.stop_requested))
        own->stop_noticed = throng_seconds();
    if (is_cancelled || (own->stop_noticed > 0 && throng_seconds() > own->stop_noticed + patience))
        atomic_store(&own->is_cancelled, true);
}

/* Each of a program's workers is a slot. Any other objective has one, with all the threads. */
static throng_status open_slots(farm_worker *own, evaluator_settings settings)
{
    if (!(own->evaluators = calloc((size_t)settings.program.workers, sizeof(evaluator *))))
        return fail_memory();
    own->service.slots = settings.program.workers;
    own->uses_a_card = settings.backend != NULL;
    settings.program.workers = 1;
    settings.is_interruptible = true;
    for (int i = 0; i < own->service.slots; i++)
        TRY(open_evaluator(&settings, &own->evaluators[i]));
    return THRONG_OK;
}

static throng_status open_farm_worker(spread_search *search, farm_worker *own)
{
    throng_solver *solver = search->solver;
    *own = (farm_worker){.search = search, .service = {1, work, tend, own}};
    throng_job *job = &own->scoring.job;
    plan_evaluation(solver, &own->scoring);
    own->scoring.stop_requested = &own->is_cancelled;
    job->f32 = solver->plan.job.f32;
    job->population = solver->plan.job.population;
    job->with_gradient = solver->plan.job.with_gradient;
    TRY(plan_source(solver, false, job));
    const throng_backend *backend = NULL;
    TRY(evaluation_backend(solver, &backend));
    return open_slots(own, evaluator_settings_for(solver, job, backend));
}

/* ---- On rank 0 ---- */

typedef struct stretch {
    int64_t first, rows;
} stretch;

typedef struct rank_record {
    int64_t successes, failures;
} rank_record;

typedef struct point_farm {
    spread_search *search;
    pool_agents agents;
    stretch *stretches; /* that each slot is at */
    bool uses_cards;
    rank_record *records; /* of each rank's program */
} point_farm;

/* A slot's batch, as it came back. It lies in the message. */
typedef struct farm_answer {
    int width;
    const evaluation_status *statuses; /* NULL if the slot had no memory for them */
    const double *numbers;
    const char *failure;
} farm_answer;

static farm_answer take_answer(const char *next)
{
    farm_answer answer = {0};
    if (!next)
        return answer;
    answer.width = *(const int *)take_part(&next);
    answer.statuses = take_part(&next);
    answer.numbers = take_part(&next);
    answer.failure = take_part(&next);
    return answer;
}

/* ---- Rows ---- */

typedef struct farm_evaluator {
    evaluator base;
    point_farm *farm;
    int64_t next; /* the first row that no slot has had */
    bool is_cancelled;
} farm_evaluator;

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

static void deal_rows(farm_evaluator *own)
{
    point_farm *farm = own->farm;
    throng_ranks *ranks = farm->search->ranks;
    const evaluation_batch *batch = own->base.batch;
    for (int slot; own->next < batch->count && (slot = ranks->idle_slot(ranks)) >= 0;) {
        const int64_t rows = next_stretch(farm, batch->count, batch->count - own->next);
        farm->stretches[slot] = (stretch){own->next, rows};
        assign_task(farm->search, slot, &(farm_task){.rows = rows}, sizeof(farm_task),
                    batch->points + own->next * own->base.job->dim, rows);
        own->next += rows;
    }
}

/* Returns whether the stretch is whole. */
static bool take_rows(point_farm *farm, int slot, throng_message message, evaluation_batch *batch)
{
    const stretch own = farm->stretches[slot];
    const size_t rows = (size_t)own.rows;
    const farm_answer answer = take_answer(read_answer(farm->search, slot, message));
    if (answer.statuses) {
        memcpy(batch->statuses + own.first, answer.statuses, rows);
        memcpy(numbers_of(batch, own.first), answer.numbers,
               rows * (size_t)batch->width * sizeof *batch->numbers);
    }
    free(message.bytes);
    return !memchr(batch->statuses + own.first, EVALUATION_PENDING, rows);
}

static throng_status submit_to_farm(evaluator *self)
{
    farm_evaluator *own = (farm_evaluator *)self;
    own->next = 0;
    own->is_cancelled = false;
    deal_rows(own);
    return THRONG_OK;
}

static void cancel_farm(evaluator *self)
{
    farm_evaluator *own = (farm_evaluator *)self;
    throng_ranks *ranks = own->farm->search->ranks;
    own->is_cancelled = true;
    ranks->cancel(ranks);
}

static throng_status poll_farm(evaluator *self, bool *has_ended)
{
    farm_evaluator *own = (farm_evaluator *)self;
    throng_ranks *ranks = own->farm->search->ranks;
    if (!own->is_cancelled)
        deal_rows(own);
    throng_message answer;
    const int slot = ranks->busy_count > 0 ? ranks->collect(ranks, &answer) : -1;
    if (slot >= 0 && !take_rows(own->farm, slot, answer, self->batch))
        cancel_farm(self);
    *has_ended = ranks->busy_count == 0 && (own->is_cancelled || own->next == self->batch->count);
    return *has_ended ? failure_of(own->farm->search) : THRONG_OK;
}

/* ---- Programs ---- */

static void begin_evaluation(void *subject, int agent, int64_t number, int constraints,
                             const double *point)
{
    const farm_task task = {1, {number, constraints}};
    assign_task(((point_farm *)subject)->search, agent, &task, sizeof task, point, 1);
}

static throng_status take_evaluation(farm_answer answer, int rank, agent_news *news)
{
    const evaluation_status status = answer.statuses ? *answer.statuses : EVALUATION_PENDING;
    if (status == EVALUATION_DONE) {
        const size_t bytes = (size_t)answer.width * sizeof *answer.numbers;
        if (!(news->reply.numbers = malloc(bytes)))
            return fail_memory();
        memcpy(news->reply.numbers, answer.numbers, bytes);
        news->reply.count = answer.width;
    }
    news->reply.is_finished = status != EVALUATION_PENDING;
    news->failure = answer.failure ? throng_format("on rank %d, %s", rank, answer.failure) : NULL;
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
    note_failure_of(search, 0, take_evaluation(take_answer(next), rank, news));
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

/* ---- The search ---- */

/* A program keeps its pool, for the count and the journal, and the slots are that pool's workers.
 */
static throng_status open_farm_evaluator(point_farm *farm, evaluator_settings settings,
                                         evaluator **opened)
{
    static const evaluator_type type = {
        .submit = submit_to_farm, .poll = poll_farm, .cancel = cancel_farm};
    if (form_of(settings.job->objective)->is_external) {
        settings.program.agents = &farm->agents;
        settings.program.workers = farm->agents.count;
        return open_evaluator(&settings, opened);
    }
    TRY(create_evaluator(&type, sizeof(farm_evaluator), &settings, opened));
    ((farm_evaluator *)*opened)->farm = farm;
    return THRONG_OK;
}

static void lead(spread_search *search, const farm_worker *own)
{
    throng_solver *solver = search->solver;
    const int slots = search->ranks->slot_count;
    point_farm farm = {search,
                       {&farm, slots, begin_evaluation, await_evaluation, cancel_evaluations},
                       calloc((size_t)slots, sizeof(stretch)),
                       own->uses_a_card,
                       calloc((size_t)search->ranks->count, sizeof(rank_record))};
    solver->ranks.farm = &farm;
    solver->ranks.open_farm = open_farm_evaluator;
    solver->ranks.count = search->ranks->count;
    const double preparing = throng_seconds() - search->entered;
    const throng_status status =
        farm.stretches && farm.records ? throng_solver_run(solver) : fail_memory();
    if (!solver->done)
        note_failure_of(search, 0, status);
    solver->ranks.farm = NULL;
    solver->setup_seconds += preparing;
    solver->results.current = false;
    free(farm.stretches);
    free(farm.records);
}

void farm_evaluations(spread_search *search)
{
    throng_ranks *ranks = search->ranks;
    farm_worker own;
    const throng_status status = agree_on(ranks, open_farm_worker(search, &own));
    note_failure_of(search, 0, status);
    if (status == THRONG_OK)
        ranks->serve(ranks, &own.service);
    if (status == THRONG_OK && ranks->rank == 0) {
        lead(search, &own);
        ranks->shut_down(ranks);
    }
    for (int i = 0; own.evaluators && i < own.service.slots; i++)
        close_evaluator(own.evaluators[i]);
    free(own.evaluators);
}
