/* An external program, run by a pool of workers. One thread tends them all. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../folder.h"
#include "../program/process.h"
#include "../program/replay.h"
#include "evaluator.h"

/* If so many evaluations fail from the first on, the fault is not in the points. */
enum { TELLING_FAILURES = 20 };

typedef struct pool_worker {
    char *folder, *input;
    char *point; /* as text; NULL while the worker is idle */
    int64_t row;
    int64_t turn; /* among the evaluations that this pool has begun, from 0 */
    int attempts;
    double began;
    program_process process;
} pool_worker;

typedef struct program_pool {
    evaluator base;
    pool_settings settings;
    char **words; /* and then a worker's input */
    int word_count;
    char *folder;
    int lifeline[2];
    pool_worker *workers;
    struct pollfd *watched;
    program_replay replay;

    int64_t done;        /* evaluations before this batch */
    int64_t count, next; /* rows, and the first that no worker has taken up */
    program_reply *replies;
    bool is_cancelled;
    throng_status failure; /* the batch's first, while agents are still to answer */

    double opened, last_ended, busy_seconds;
    int64_t turns;
    int early_failures, failures_since_resuming;
    int64_t first_failed;
    char *first_failure; /* with the program's error output */
} program_pool;

/* ---- Opening ---- */

static throng_status prepare(program_pool *pool)
{
    const pool_settings *settings = &pool->settings;
    while (settings->words[pool->word_count])
        pool->word_count++;
    pool->words = calloc((size_t)pool->word_count + 2, sizeof *pool->words);
    pool->workers = calloc((size_t)settings->workers, sizeof *pool->workers);
    pool->watched = calloc((size_t)settings->workers * STREAM_COUNT, sizeof *pool->watched);
    if (!pool->words || !pool->workers || !pool->watched)
        return fail_memory();
    memcpy(pool->words, settings->words, (size_t)pool->word_count * sizeof *pool->words);
    TRY(make_temporary_folder("for the workers", &pool->folder));
    for (int i = 0; i < settings->workers; i++) {
        pool_worker *worker = &pool->workers[i];
        worker->folder = throng_format("%s/worker-%d", pool->folder, i + 1);
        worker->input = throng_format("%s/worker-%d/point.txt", pool->folder, i + 1);
        if (!worker->folder || !worker->input)
            return fail_memory();
    }
    if (pipe2(pool->lifeline, O_CLOEXEC) != 0)
        return fail(THRONG_ERROR_UNAVAILABLE, "cannot make a pipe: %s", strerror(errno));
    return settings->journal ? open_replay(settings->journal, settings->done, &pool->replay)
                             : THRONG_OK;
}

static void free_replies(program_pool *pool)
{
    for (int64_t row = 0; pool->replies && row < pool->count; row++)
        clear_reply(&pool->replies[row]);
    free(pool->replies);
}

static void close_pool(evaluator *self)
{
    program_pool *pool = (program_pool *)self;
    for (int i = 0; pool->workers && i < pool->settings.workers; i++) {
        unprepare_process(&pool->workers[i].process);
        free(pool->workers[i].folder);
        free(pool->workers[i].input);
    }
    for (int i = 0; i < 2; i++)
        if (pool->lifeline[i] >= 0)
            close(pool->lifeline[i]);
    if (pool->folder)
        remove_folder(pool->folder);
    close_replay(&pool->replay);
    free_replies(pool);
    free(pool->folder);
    free(pool->words);
    free(pool->workers);
    free(pool->watched);
    free(pool->first_failure);
}

/* ---- One evaluation ---- */

/* The folder starts empty, so that no reply depends on what its worker did before. */
static throng_status attempt(program_pool *pool, pool_worker *worker)
{
    remove_folder(worker->folder);
    mkdir(worker->folder, S_IRWXU);
    FILE *input = fopen(worker->input, "we");
    const bool is_written = input && fprintf(input, "%s\n", worker->point) > 0;
    if (!input || fclose(input) != 0 || !is_written)
        return fail(THRONG_ERROR_FILE, "cannot write to '%s': %s", worker->input, strerror(errno));
    pool->words[pool->word_count] = worker->input;
    worker->attempts++;
    TRY(start_process(pool->words, worker->folder, pool->lifeline[0], &worker->process));
    worker->began = throng_seconds();
    return THRONG_OK;
}

static void clock_off(program_pool *pool, const pool_worker *worker)
{
    pool->last_ended = throng_seconds();
    pool->busy_seconds += pool->last_ended - worker->began;
}

static void shut_down(program_pool *pool, pool_worker *worker)
{
    if (!worker->process.keeper)
        return;
    clock_off(pool, worker);
    end_process(&worker->process);
}

static void make_idle(pool_worker *worker)
{
    free(worker->point);
    worker->point = NULL;
}

static throng_status check_count(const program_pool *pool, program_reply *reply)
{
    const int count = reply->count;
    const int wanted = 1 + pool->settings.constraints;
    if (wanted == 0 || count == 0 || count == wanted)
        return THRONG_OK;
    clear_reply(reply);
    reply->is_finished = true;
    return fail(THRONG_ERROR_INPUT, "printed %d number%s, not %d", count, count > 1 ? "s" : "",
                wanted);
}

/* A refusal's message says what the program did. */
static throng_status take_reply(const program_pool *pool, const pool_worker *worker, bool has_ended,
                                int status, program_reply *reply)
{
    const captured_stream *output = &worker->process.streams[STANDARD_OUTPUT];
    if (output->has_overflowed)
        return fail(THRONG_ERROR_INPUT, "printed %d KiB or more", KEPT_BYTES >> 10);
    if (!has_ended)
        return fail(THRONG_ERROR_INPUT, "was still running after %s s",
                    throng_spell(pool->settings.timeout).text);
    if (status == -1)
        return fail(THRONG_ERROR_UNAVAILABLE,
                    "cannot learn a program's exit status while SIGCHLD is ignored");
    if (WIFSIGNALED(status))
        return fail(THRONG_ERROR_INPUT, "was ended by signal %d (%s)", WTERMSIG(status),
                    strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return fail(THRONG_ERROR_INPUT, "exited with status %d", WEXITSTATUS(status));
    TRY(parse_reply(output->text, output->size, reply));
    return check_count(pool, reply);
}

/* Takes the text over. The lowest number wins, however the workers raced. */
static void keep_failure(program_pool *pool, int64_t number, char *text)
{
    if (pool->first_failure && pool->first_failed < number) {
        free(text);
        return;
    }
    free(pool->first_failure);
    pool->first_failed = number;
    pool->first_failure = text;
}

/* The cause is the thread's message. */
static void note_failure(program_pool *pool, int64_t number, const captured_stream *errors)
{
    enum { MOST_QUOTED = 2000 };
    const size_t skipped = errors && errors->size > MOST_QUOTED ? errors->size - MOST_QUOTED : 0;
    const char *quoted = errors ? errors->text + skipped : "";
    int length = (int)strlen(quoted);
    while (length > 0 && quoted[length - 1] == '\n')
        length--;
    keep_failure(pool, number,
                 throng_format("in evaluation %" PRId64 " the program %s%s%.*s", number,
                               throng_last_error(), length ? ". Its error output:\n" : "", length,
                               quoted));
}

/* Such failures leave the journal, so that they are tried again once their cause is mended. */
static throng_status check_early_failures(program_pool *pool, int64_t row)
{
    pool->early_failures += pool->replies[row].count == 0 && pool->done + row < TELLING_FAILURES;
    if (pool->early_failures < TELLING_FAILURES)
        return THRONG_OK;
    TRY(throng_journal_restart(pool->replay.journal, JOURNAL_HEADING));
    return fail(THRONG_ERROR_CALLBACK,
                "the first %d evaluations all failed: %s\nIf it works at only some points, start "
                "from one of them",
                TELLING_FAILURES, pool->first_failure ? pool->first_failure : "see the journal");
}

/* These stay in the journal, so that a search whose points are to blame can be resumed past them.
 */
static throng_status check_failures_since_resuming(program_pool *pool, const pool_worker *worker)
{
    pool->failures_since_resuming +=
        pool->replies[worker->row].count == 0 && worker->turn < TELLING_FAILURES;
    if (pool->failures_since_resuming < TELLING_FAILURES)
        return THRONG_OK;
    return fail(THRONG_ERROR_CALLBACK, "the first %d evaluations since resuming all failed: %s",
                TELLING_FAILURES, pool->first_failure ? pool->first_failure : "see the journal");
}

/* A job scheduler signals every process, in any order, so our own signal may be on its way. */
static bool was_stopped_with_us(const program_pool *pool, int status)
{
    enum { SHELL_OFFSET = 128, WAIT_MICROSECONDS = 100000 };
    const int cause = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - SHELL_OFFSET;
    if ((cause == SIGTERM || cause == SIGINT) && !atomic_load(pool->settings.stop_requested))
        usleep(WAIT_MICROSECONDS);
    return atomic_load(pool->settings.stop_requested);
}

static throng_status conclude(program_pool *pool, pool_worker *worker, program_reply reply)
{
    reply.is_finished = true;
    pool->replies[worker->row] = reply;
    TRY(record_reply(&pool->replay, pool->done + worker->row + 1, worker->point, &reply));
    make_idle(worker);
    TRY(check_early_failures(pool, worker->row));
    return check_failures_since_resuming(pool, worker);
}

static throng_status tend(program_pool *pool, pool_worker *worker)
{
    int exit_status = 0;
    const bool has_ended = poll_process(&worker->process, &exit_status);
    if (!has_ended && !worker->process.streams[STANDARD_OUTPUT].has_overflowed &&
        throng_seconds() - worker->began < pool->settings.timeout)
        return THRONG_OK;
    shut_down(pool, worker);
    program_reply reply = {0};
    const throng_status status = take_reply(pool, worker, has_ended, exit_status, &reply);
    const int64_t number = pool->done + worker->row + 1;
    if (status != THRONG_ERROR_INPUT)
        TRY(status);
    else if (has_ended && was_stopped_with_us(pool, exit_status))
        return THRONG_OK; /* the point stays unfinished, until the stop ends the batch */
    else if (worker->attempts <= pool->settings.retries)
        return attempt(pool, worker);
    else
        note_failure(pool, number, &worker->process.streams[STANDARD_ERROR]);
    return conclude(pool, worker, reply);
}

/* ---- A batch ---- */

/* Has an idle worker take up the next row, unless the journal has it. */
static throng_status assign(program_pool *pool, pool_worker *worker)
{
    const int64_t row = pool->next++;
    const int dim = pool->base.job->dim;
    const double *point = pool->base.batch->points + row * dim;
    if (!(worker->point = spell_numbers(point, dim)))
        return fail_memory();
    worker->row = row;
    worker->attempts = 0;
    if (recall_reply(&pool->replay, worker->point, &pool->replies[row])) {
        make_idle(worker);
        return check_early_failures(pool, row);
    }
    worker->turn = pool->turns++;
    const pool_agents *agents = pool->settings.agents;
    if (!agents)
        return attempt(pool, worker);
    worker->began = throng_seconds();
    agents->begin(agents->subject, (int)(worker - pool->workers), pool->done + row + 1,
                  pool->settings.constraints, point);
    return THRONG_OK;
}

static void use_lull(program_pool *pool)
{
    for (int i = 0; i < pool->settings.workers; i++)
        if (pool->workers[i].point)
            prepare_process(pool->lifeline[0], &pool->workers[i].process);
}

/* A program's streams end as it does, just before it can be waited for. One that a child of its own
 * holds open does not, and so the wait is never long. Returns whether any worker is busy. */
static bool wait_for_news(program_pool *pool)
{
    enum { USUAL_NANOSECONDS = 10000000, BRIEF_NANOSECONDS = 200000 };
    struct timespec wait = {0, USUAL_NANOSECONDS};
    nfds_t count = 0;
    for (int i = 0; i < pool->settings.workers; i++) {
        const captured_stream *streams = pool->workers[i].process.streams;
        if (!pool->workers[i].point)
            continue;
        for (int stream = 0; stream < STREAM_COUNT; stream++)
            pool->watched[count++] = (struct pollfd){streams[stream].pipe, POLLIN, 0};
        if (streams[STANDARD_OUTPUT].pipe < 0 && streams[STANDARD_ERROR].pipe < 0)
            wait.tv_nsec = BRIEF_NANOSECONDS;
    }
    if (count > 0 && ppoll(pool->watched, count, &wait, NULL) == 0 &&
        wait.tv_nsec == USUAL_NANOSECONDS)
        use_lull(pool);
    return count > 0;
}

static throng_status poll_workers(program_pool *pool, bool *is_busy)
{
    for (int i = 0; !pool->is_cancelled && i < pool->settings.workers; i++) {
        pool_worker *worker = &pool->workers[i];
        if (worker->process.keeper)
            TRY(tend(pool, worker));
        while (!worker->point && pool->next < pool->count)
            TRY(assign(pool, worker));
    }
    *is_busy = !pool->is_cancelled && wait_for_news(pool);
    return THRONG_OK;
}

static throng_status take_news(program_pool *pool, agent_news news)
{
    pool_worker *worker = &pool->workers[news.agent];
    clock_off(pool, worker);
    if (news.failure)
        keep_failure(pool, pool->done + worker->row + 1, news.failure);
    const throng_status status =
        news.reply.is_finished ? conclude(pool, worker, news.reply) : THRONG_OK;
    make_idle(worker);
    return status;
}

static void note_status(program_pool *pool, throng_status status)
{
    if (pool->failure == THRONG_OK)
        pool->failure = status;
    pool->is_cancelled |= status != THRONG_OK;
}

static bool is_any_busy(const program_pool *pool)
{
    for (int i = 0; i < pool->settings.workers; i++)
        if (pool->workers[i].point)
            return true;
    return false;
}

/* An agent that answers with an unfinished reply was stopped, which ends the batch. */
static void await_agents(program_pool *pool)
{
    const pool_agents *agents = pool->settings.agents;
    if (pool->is_cancelled)
        agents->cancel(agents->subject);
    agent_news news;
    note_status(pool, agents->await(agents->subject, &news));
    if (news.agent < 0)
        return;
    note_status(pool, take_news(pool, news));
    pool->is_cancelled |= !news.reply.is_finished;
}

static throng_status poll_agents(program_pool *pool, bool *is_busy)
{
    if (is_any_busy(pool))
        await_agents(pool);
    for (int i = 0; i < pool->settings.workers; i++)
        while (!pool->is_cancelled && !pool->workers[i].point && pool->next < pool->count)
            note_status(pool, assign(pool, &pool->workers[i]));
    *is_busy = is_any_busy(pool);
    return *is_busy ? THRONG_OK : pool->failure;
}

/* The longest reply sets the count, since one that was cut short must not pass as feasible. */
static void settle_counts(program_pool *pool)
{
    const bool learns = pool->settings.constraints < 0;
    for (int64_t row = 0; learns && row < pool->count; row++)
        if (pool->replies[row].count > pool->settings.constraints + 1)
            pool->settings.constraints = pool->replies[row].count - 1;
    for (int64_t row = 0; row < pool->count; row++)
        if (check_count(pool, &pool->replies[row]) != THRONG_OK)
            note_failure(pool, pool->done + row + 1, NULL);
}

static throng_status end_batch(program_pool *pool, throng_status status)
{
    for (int i = 0; i < pool->settings.workers; i++) {
        shut_down(pool, &pool->workers[i]);
        make_idle(&pool->workers[i]);
    }
    char *message = status == THRONG_OK ? NULL : strdup(throng_last_error());
    settle_counts(pool);
    pool->done += pool->count;
    if (status == THRONG_OK)
        return throng_journal_sync(pool->replay.journal);
    throng_set_error(status, "%s", message ? message : "out of memory");
    free(message);
    return status;
}

/* ---- The evaluator ---- */

static throng_status submit_to_pool(evaluator *self)
{
    program_pool *pool = (program_pool *)self;
    const batch_origin origin = self->batch->origin;
    if (origin.number > 0) { /* as an agent: the first failure is then this batch's */
        free(pool->first_failure);
        pool->first_failure = NULL;
        pool->early_failures = pool->failures_since_resuming = 0;
        pool->done = origin.number - 1;
        pool->settings.constraints = origin.constraints;
    }
    free_replies(pool);
    pool->count = self->batch->count;
    pool->replies = calloc((size_t)pool->count + 1, sizeof *pool->replies);
    pool->next = 0;
    pool->is_cancelled = false;
    pool->failure = THRONG_OK;
    return pool->replies ? THRONG_OK : fail_memory();
}

/* They say how many numbers a row has. After a cancellation or a failure some are unfinished. */
static throng_status take_replies(const program_pool *pool, evaluation_batch *batch)
{
    const int constraints = pool->settings.constraints;
    TRY(reset_batch(batch, constraints > 0 ? 1 + constraints : 1));
    for (int64_t row = 0; row < batch->count; row++) {
        const program_reply *reply = &pool->replies[row];
        if (reply->is_finished)
            batch->statuses[row] = reply->count > 0 ? EVALUATION_DONE : EVALUATION_FAILED;
        if (reply->count > 0)
            memcpy(numbers_of(batch, row), reply->numbers, (size_t)batch->width * sizeof(double));
    }
    return THRONG_OK;
}

static throng_status poll_pool(evaluator *self, bool *has_ended)
{
    program_pool *pool = (program_pool *)self;
    bool is_busy = false;
    throng_status status = (pool->settings.agents ? poll_agents : poll_workers)(pool, &is_busy);
    *has_ended = !is_busy;
    if (is_busy)
        return THRONG_OK;
    status = end_batch(pool, status);
    TRY(take_replies(pool, self->batch));
    return status;
}

static void cancel_pool(evaluator *self)
{
    ((program_pool *)self)->is_cancelled = true;
}

static evaluator_report report_of_pool(const evaluator *self)
{
    const program_pool *pool = (const program_pool *)self;
    const double offered = pool->settings.workers * (pool->last_ended - pool->opened);
    return (evaluator_report){pool->settings.constraints,
                              pool->busy_seconds > 0 ? pool->busy_seconds / offered : 0,
                              pool->first_failure};
}

throng_status open_program_evaluator(const evaluator_settings *settings, evaluator **opened)
{
    static const evaluator_type type = {.submit = submit_to_pool,
                                        .poll = poll_pool,
                                        .cancel = cancel_pool,
                                        .report = report_of_pool,
                                        .close = close_pool};
    TRY(create_evaluator(&type, sizeof(program_pool), settings, opened));
    program_pool *pool = (program_pool *)*opened;
    pool->settings = settings->program;
    pool->lifeline[0] = pool->lifeline[1] = -1;
    pool->done = pool->settings.done > 0 ? pool->settings.done : 0;
    pool->opened = throng_seconds();
    return prepare(pool);
}
