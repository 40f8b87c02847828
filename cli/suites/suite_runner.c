/* Makes a suite's runs side by side. Its tasks go to workers as they come free: to threads of this
 * process, or to the slots of all the ranks of throng-mpi. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/clock.h>

#include "../base/interrupt.h"
#include "../base/progress.h"
#include "../base/ranks.h"
#include "../base/text.h"
#include "suite_task.h"

typedef struct worker {
    struct runner *runner;
    pthread_t thread;
    throng_solver *solver; /* while it searches */
    double weight, share;  /* of its task: see weight_of; and how much of it is done */
} worker;

typedef struct runner {
    const suite_plan *plan;
    suite_record *record;
    worker *workers; /* one for each of the plan's threads */
    suite_task *tasks;
    int task_count;
    double began, total_weight;
    double earlier_share; /* of the suite, which was done before */

    pthread_mutex_t lock; /* of what follows, the record, and the workers' fields */
    pthread_cond_t worker_ended;
    int next_task, at_work;
    double finished_weight;
    exit_status status;
} runner;

static bool is_ending(const runner *all)
{
    return all->status != DONE || was_interrupted();
}

static bool has_work_left(const runner *all)
{
    return all->next_task < all->task_count && !is_ending(all);
}

/* ---- Workers ---- */

static int note_share(const throng_result *summary, void *user)
{
    worker *self = user;
    pthread_mutex_lock(&self->runner->lock);
    self->share = summary->progress;
    pthread_mutex_unlock(&self->runner->lock);
    return 0;
}

static void watch_solver(void *subject, throng_solver *solver)
{
    worker *self = subject;
    if (solver && !job_ranks() && can_show_progress())
        throng_solver_set_progress(solver, note_share, self, seconds_between_updates);
    pthread_mutex_lock(&self->runner->lock);
    self->solver = solver;
    pthread_mutex_unlock(&self->runner->lock);
}

/* With the lock held. */
static void stop_workers(const runner *all)
{
    for (int i = 0; i < all->plan->threads; i++)
        throng_solver_request_stop(all->workers[i].solver);
}

/* ---- Answers ---- */

/* Complains once for each search. */
static void report_failure(const runner *all, const suite_task *task, const char *message)
{
    bool is_new = task->only_checks;
    for (int i = 0; !task->only_checks && i < task->search_count; i++)
        is_new |= record_failure(all->record, task->first_search + i, message);
    if (!is_new)
        return;
    const planned_search search = search_at(all->plan, task->first_search);
    const char *name = instance_name(search.problem, task->search_count == 1 ? search.instance : 0);
    draw_progress_line("");
    complain("%s on %s: %s", text_at(search.algorithm, "label"), name, message);
}

/* `rank` is -1 for a thread's. */
static exit_status take_answer(const runner *all, const suite_task *task, const json_t *answer,
                               int rank)
{
    size_t index = 0;
    json_t *line = NULL;
    json_array_foreach (json_object_get(answer, "runs"), index, line)
        TRY(record_run(all->record, line));
    if (is_ending(all))
        return DONE;
    if (json_is_true(json_object_get(answer, "interrupted")))
        return fail("rank %d was interrupted", rank);
    const json_int_t status = json_integer_value(json_object_get(answer, "status"));
    const char *message = text_at(answer, "message");
    if (status == THRONG_OK)
        return DONE;
    if (task->only_checks || rank < 0 || status == THRONG_ERROR_INPUT) {
        report_failure(all, task, message);
        return task->only_checks ? BAD_INPUT : DONE;
    }
    report_failure(all, task, format_text("on rank %d: %s", rank, message));
    return FAILED;
}

/* ---- On threads ---- */

/* A guess at its time: a budget and the cost of an evaluation both grow with the dimension. */
static double weight_of(const suite_plan *plan, const suite_task *task)
{
    const double dim = search_at(plan, task->first_search).problem->dim;
    return task->search_count * task->run_count * (has_time_limit(plan) ? 1 : 1 + dim * dim);
}

static void *take_tasks(void *subject)
{
    worker *self = subject;
    runner *all = self->runner;
    pthread_mutex_lock(&all->lock);
    while (has_work_left(all)) {
        const suite_task *task = &all->tasks[all->next_task++];
        self->weight = weight_of(all->plan, task);
        pthread_mutex_unlock(&all->lock);
        json_t *answer = do_task(all->plan, task, watch_solver, self);
        pthread_mutex_lock(&all->lock);
        if (all->status == DONE)
            all->status = take_answer(all, task, answer, -1);
        json_decref(answer);
        all->finished_weight += self->weight;
        self->share = 0;
    }
    all->at_work--;
    pthread_cond_signal(&all->worker_ended);
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static void draw_progress(const runner *all)
{
    if (all->tasks->only_checks) {
        char line[64];
        snprintf(line, sizeof line, "preparing: %d of %d", all->next_task - all->at_work,
                 all->task_count);
        draw_progress_line(line);
        return;
    }
    double done = all->finished_weight;
    for (int i = 0; i < all->plan->threads; i++)
        done += all->workers[i].share * all->workers[i].weight;
    const double earlier = all->earlier_share;
    draw_progress_bar(earlier + (1 - earlier) * done / all->total_weight, all->record->finished,
                      all->record->total, "runs",
                      (throng_seconds() - all->began) * (all->total_weight - done) / done);
}

/* With the lock held, until the workers have ended. */
static void oversee(runner *all)
{
    const double seconds_between_looks = 0.02; /* for a signal, which cannot wake a thread */
    for (double drawn = throng_seconds(); all->at_work > 0;) {
        if (is_ending(all))
            stop_workers(all);
        if (can_show_progress() && throng_seconds() - drawn >= seconds_between_updates) {
            draw_progress(all);
            drawn = throng_seconds();
        }
        const struct timespec until = throng_clock_time(throng_seconds() + seconds_between_looks);
        pthread_cond_clockwait(&all->worker_ended, &all->lock, CLOCK_MONOTONIC, &until);
    }
}

static void run_on_threads(runner *all, int threads)
{
    all->began = throng_seconds();
    all->earlier_share = (double)all->record->finished / all->record->total;
    all->total_weight = all->finished_weight = 0;
    for (int i = 0; i < all->task_count; i++)
        all->total_weight += weight_of(all->plan, &all->tasks[i]);
    pthread_mutex_lock(&all->lock);
    int started = 0;
    int cause = 0;
    while (started < threads && started < all->task_count && cause == 0) {
        cause =
            pthread_create(&all->workers[started].thread, NULL, take_tasks, &all->workers[started]);
        all->at_work = started += cause == 0;
    }
    oversee(all);
    pthread_mutex_unlock(&all->lock);
    for (int i = 0; i < started; i++)
        pthread_join(all->workers[i].thread, NULL);
    draw_progress_line("");
    if (cause && started == 0)
        all->status = fail("cannot start a thread: %s", strerror(cause));
}

/* ---- On ranks ---- */

static throng_message as_message(json_t *document)
{
    char *text = allocated(json_dumps(document, JSON_COMPACT));
    json_decref(document);
    return (throng_message){text, strlen(text)};
}

/* NULL if it was lost. */
static json_t *from_message(throng_message message)
{
    json_t *document = message.bytes ? json_loadb(message.bytes, message.size, 0, NULL) : NULL;
    free(message.bytes);
    return document;
}

static throng_message work(void *user, int slot, throng_message task)
{
    runner *all = user;
    json_t *answer =
        do_task(all->plan, (const suite_task *)task.bytes, watch_solver, &all->workers[slot]);
    put(answer, "interrupted", json_boolean(was_interrupted()));
    return as_message(answer);
}

static void tend(void *user, bool is_cancelled)
{
    runner *all = user;
    pthread_mutex_lock(&all->lock);
    if (is_cancelled || was_interrupted())
        stop_workers(all);
    pthread_mutex_unlock(&all->lock);
}

static void run_on_ranks(runner *all, throng_ranks *ranks)
{
    suite_task *assigned = allocate((size_t)ranks->slot_count, sizeof *assigned);
    while (ranks->busy_count > 0 || has_work_left(all)) {
        for (int slot; has_work_left(all) && (slot = ranks->idle_slot(ranks)) >= 0;) {
            suite_task *task = allocated(malloc(sizeof *task));
            *task = assigned[slot] = all->tasks[all->next_task++];
            ranks->assign(ranks, slot, (throng_message){(char *)task, sizeof *task});
        }
        if (is_ending(all))
            ranks->cancel(ranks);
        throng_message message;
        const int slot = ranks->collect(ranks, &message);
        if (slot < 0)
            continue;
        const int rank = ranks->slot_ranks[slot];
        json_t *answer = from_message(message);
        const exit_status status = answer ? take_answer(all, &assigned[slot], answer, rank)
                                          : fail("on rank %d: an answer was past 2 GiB", rank);
        all->status = all->status != DONE ? all->status : status;
        json_decref(answer);
    }
}

/* A rank takes over rank 0's back end, and must agree with it on all the rest. */
static exit_status adopt_plan(const json_t *shared, suite_plan *plan, throng_spelling *device)
{
    throng_ranks *ranks = job_ranks();
    plan->backend = text_at(shared, "backend");
    if (!plan->device && !throng_same_name(plan->backend, "cpu")) {
        const int index = ranks->device(ranks, plan->context, plan->backend);
        char name[256];
        TRY(from_library(
            throng_context_describe(plan->context, plan->backend, index, name, sizeof name)));
        *device = throng_spell(index);
        plan->device = device->text;
    }
    const char *difference = difference_of_plans(shared, keep_json(plan_json(plan)));
    return difference ? refuse("the suite differs from rank 0's (%s)", difference) : DONE;
}

/* ---- The whole ---- */

static exit_status run_plan(const suite_plan *plan, suite_record *record, throng_ranks *ranks)
{
    runner all = {plan, record, allocate((size_t)plan->threads, sizeof(worker)),
                  .lock = PTHREAD_MUTEX_INITIALIZER, .worker_ended = PTHREAD_COND_INITIALIZER};
    for (int i = 0; i < plan->threads; i++)
        all.workers[i].runner = &all;
    if (ranks)
        ranks->serve(ranks, &(throng_service){searches_at_once(plan), work, tend, &all});
    for (int pass = 0; record && pass < 2; pass++) {
        const bool only_checks = pass == 0;
        all.tasks = list_tasks(record, only_checks, &all.task_count);
        all.next_task = 0;
        if (ranks)
            run_on_ranks(&all, ranks);
        else
            run_on_threads(&all, only_checks ? plan->threads : searches_at_once(plan));
    }
    if (ranks && record)
        ranks->shut_down(ranks);
    return all.status;
}

exit_status run_suite(const suite_plan *plan, suite_record *record)
{
    throng_ranks *ranks = job_ranks();
    if (!ranks)
        return run_plan(plan, record, NULL);
    TRY(meet_ranks(DONE));
    throng_message message = as_message(plan_json(plan));
    ranks->share(ranks, &message);
    json_t *shared = keep_json(allocated(from_message(message)));
    suite_plan adopted = *plan;
    throng_spelling device;
    TRY(meet_ranks(record ? DONE : adopt_plan(shared, &adopted, &device)));
    return run_plan(&adopted, record, ranks);
}
