#include "suite_runner.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <throng/support/clock.h>

#include "../base/interrupt.h"
#include "../base/progress.h"
#include "../base/text.h"
#include "suite_task.h"

enum { NANOSECONDS_BETWEEN_LOOKS = 20000000 }; /* for a signal, which cannot wake a thread */

typedef struct worker {
    struct runner *runner;
    pthread_t thread;
    throng_solver *solver; /* while it searches */
    double weight, share;  /* of its task: see weight_of; and how much of it is done */
} worker;

typedef struct runner {
    suite_record *record;
    const suite_task *tasks;
    int task_count;
    void (*work)(worker *self, const suite_task *task);
    worker *workers;
    int worker_count;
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

/* A guess at its time: a budget and the cost of an evaluation both grow with the dimension. */
static double weight_of(const suite_plan *plan, const suite_task *task)
{
    const double dim = search_at(plan, task->first_search).problem->dim;
    return task->search_count * task->run_count * (has_time_limit(plan) ? 1 : 1 + dim * dim);
}

/* ---- The two kinds of work ---- */

static void compile(worker *self, const suite_task *task)
{
    runner *all = self->runner;
    const throng_status status = check_task(all->record->plan, task);
    pthread_mutex_lock(&all->lock);
    if (status != THRONG_OK && all->status == DONE) {
        complain_of_task(all->record->plan, task, throng_last_error());
        all->status = BAD_INPUT;
    }
    pthread_mutex_unlock(&all->lock);
}

static int note_share(const throng_result *summary, void *user)
{
    worker *self = user;
    pthread_mutex_lock(&self->runner->lock);
    self->share = summary->progress;
    pthread_mutex_unlock(&self->runner->lock);
    return 0;
}

static exit_status keep_run(void *record, saved_run run, json_t *settings)
{
    return record_run(record, run, settings);
}

static void search(worker *self, const suite_task *task)
{
    runner *all = self->runner;
    task_solver opened;
    throng_status status = open_task(all->record->plan, task, &opened);
    if (status == THRONG_OK && can_show_progress())
        status =
            throng_solver_set_progress(opened.solver, note_share, self, seconds_between_updates);
    pthread_mutex_lock(&all->lock);
    self->solver = opened.solver;
    self->weight = weight_of(all->record->plan, task);
    pthread_mutex_unlock(&all->lock);

    if (status == THRONG_OK)
        status = run_task(&opened);
    char *message = status == THRONG_OK ? NULL : format_text("%s", throng_last_error());

    pthread_mutex_lock(&all->lock);
    if (all->status == DONE)
        all->status = hand_over_runs(all->record->plan, task, &opened, keep_run, all->record);
    if (message)
        fail_task(all->record, task, message);
    all->finished_weight += self->weight;
    self->solver = NULL;
    self->share = 0;
    pthread_mutex_unlock(&all->lock);
    free(message);
    close_task(&opened);
}

/* ---- Threads ---- */

static void *take_tasks(void *subject)
{
    worker *self = subject;
    runner *all = self->runner;
    pthread_mutex_lock(&all->lock);
    while (all->next_task < all->task_count && !is_ending(all)) {
        const suite_task *task = &all->tasks[all->next_task++];
        pthread_mutex_unlock(&all->lock);
        all->work(self, task);
        pthread_mutex_lock(&all->lock);
    }
    all->at_work--;
    pthread_cond_signal(&all->worker_ended);
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static void draw_progress(const runner *all)
{
    if (all->work == compile) {
        char line[64];
        snprintf(line, sizeof line, "preparing: %d of %d", all->next_task - all->at_work,
                 all->task_count);
        draw_progress_line(line);
        return;
    }
    double done = all->finished_weight;
    for (int i = 0; i < all->worker_count; i++)
        done += all->workers[i].share * all->workers[i].weight;
    const suite_record *record = all->record;
    const double earlier = all->earlier_share;
    draw_progress_bar(earlier + (1 - earlier) * done / all->total_weight, record->finished,
                      record->total, "runs",
                      (throng_seconds() - all->began) * (all->total_weight - done) / done);
}

/* With the lock held, until the workers have ended. */
static void oversee(runner *all)
{
    for (double drawn = throng_seconds(); all->at_work > 0;) {
        for (int i = 0; is_ending(all) && i < all->worker_count; i++)
            throng_solver_request_stop(all->workers[i].solver);
        if (can_show_progress() && throng_seconds() - drawn >= seconds_between_updates) {
            draw_progress(all);
            drawn = throng_seconds();
        }
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += (until.tv_nsec + NANOSECONDS_BETWEEN_LOOKS) / 1000000000;
        until.tv_nsec = (until.tv_nsec + NANOSECONDS_BETWEEN_LOOKS) % 1000000000;
        pthread_cond_clockwait(&all->worker_ended, &all->lock, CLOCK_MONOTONIC, &until);
    }
}

static exit_status work_through(suite_record *record, const suite_task *tasks, int count,
                                int threads, void (*work)(worker *self, const suite_task *task))
{
    runner all = {.record = record,
                  .tasks = tasks,
                  .task_count = count,
                  .work = work,
                  .workers = allocate((size_t)threads, sizeof(worker)),
                  .began = throng_seconds(),
                  .earlier_share = (double)record->finished / record->total,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .worker_ended = PTHREAD_COND_INITIALIZER};
    for (int i = 0; i < count; i++)
        all.total_weight += weight_of(record->plan, &tasks[i]);
    pthread_mutex_lock(&all.lock);
    int cause = 0;
    while (all.worker_count < threads && all.worker_count < count && cause == 0) {
        worker *added = &all.workers[all.worker_count];
        added->runner = &all;
        cause = pthread_create(&added->thread, NULL, take_tasks, added);
        all.at_work = all.worker_count += cause == 0;
    }
    oversee(&all);
    pthread_mutex_unlock(&all.lock);
    for (int i = 0; i < all.worker_count; i++)
        pthread_join(all.workers[i].thread, NULL);
    free(all.workers);
    if (can_show_progress())
        draw_progress_line("");
    return cause && !all.worker_count ? fail("cannot start a thread: %s", strerror(cause))
                                      : all.status;
}

exit_status run_suite(suite_record *record)
{
    const suite_plan *plan = record->plan;
    int count = 0;
    suite_task *tasks = list_tasks(record, &count);
    int check_count = count;
    suite_task *checks = tasks_to_check(plan, tasks, &check_count);
    exit_status status = work_through(record, checks, check_count, plan->threads, compile);
    if (status == DONE)
        status = work_through(record, tasks, count, searches_at_once(plan), search);
    free(checks);
    free(tasks);
    return status;
}
