#include "thread_pool.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include <throng/support/clock.h>

#include "../memory.h"

/* A parallel region costs a few microseconds, and more with more threads. */
static const double spread_seconds = 12e-6;
static const double spread_seconds_per_thread = 1.5e-6;

/* How long a new thread pool works alone to time the items, and how long one call of `work` should
 * take at most, since interruptions are noticed between calls. */
static const double probe_seconds = 200e-6;
static const double call_seconds = 500e-6;

/* Each thread has the same share every time, which keeps its rows in its own cache. Once through,
 * it helps with the others' shares. */
typedef struct thread_share {
    _Alignas(CACHE_LINE) atomic_int_fast64_t next;
    int64_t end;
} thread_share;

bool thread_pool_init(thread_pool *pool, int threads)
{
    *pool = (struct thread_pool){.threads = threads};
    return threads == 1 ||
           (pool->shares = allocate_aligned((size_t)threads * sizeof(thread_share)));
}

void thread_pool_release(thread_pool *pool)
{
    free(pool->shares);
}

bool thread_pool_would_spread(const thread_pool *pool, double count)
{
    return pool->threads > 1 &&
           count * pool->item_seconds > spread_seconds + spread_seconds_per_thread * pool->threads;
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static bool interrupted(const parallel_task *task)
{
    return task->job && task->job->interrupted(task->job);
}

/* The estimate rises slowly, so that one preempted task does not pass for expensive work. */
static void learn(thread_pool *pool, const parallel_task *task, double seconds, int64_t items)
{
    const double measured = fmax(seconds, 1e-9) / ((double)items * task->weight);
    pool->item_seconds = pool->item_seconds > 0 ? fmin(measured, 2 * pool->item_seconds) : measured;
}

static int64_t items_per_call(const thread_pool *pool, const parallel_task *task, int64_t left,
                              int threads)
{
    const int64_t even_share = (left + threads - 1) / threads;
    if (task->tile == 0)
        return even_share;
    const double affordable = call_seconds / (pool->item_seconds * task->weight);
    const int64_t for_balance = threads > 1 ? (even_share + 3) / 4 : left;
    return least(for_balance, (int64_t)fmax(1, fmin(affordable, task->tile)));
}

/* Starts with one item, since it might take minutes. */
static int64_t probe(thread_pool *pool, const parallel_task *task)
{
    const double began = throng_seconds();
    double seconds = 0;
    int64_t done = 0;
    while (done < task->count && seconds < probe_seconds) {
        const int64_t left = task->count - done;
        const int64_t count = task->tile ? least(left, least(done + 1, task->tile)) : left;
        task->work(task->context, 0, done, count);
        done += count;
        seconds = throng_seconds() - began;
    }
    learn(pool, task, seconds, done);
    return done;
}

static int64_t work_alone(thread_pool *pool, const parallel_task *task, int64_t first, double began)
{
    const int64_t step = items_per_call(pool, task, task->count - first, 1);
    int64_t next = first;
    do {
        const int64_t count = least(step, task->count - next);
        task->work(task->context, 0, next, count);
        next += count;
    } while (next < task->count && !interrupted(task));
    learn(pool, task, throng_seconds() - began, next - first);
    return next - first;
}

static int64_t work_through_shares(const thread_pool *pool, const parallel_task *task,
                                   int share_count, int64_t step, int worker)
{
    int64_t done = 0;
    for (int turn = 0; turn < share_count; turn++) {
        thread_share *share = &pool->shares[(worker + turn) % share_count];
        while (atomic_load_explicit(&share->next, memory_order_relaxed) < share->end) {
            const int64_t first =
                atomic_fetch_add_explicit(&share->next, step, memory_order_relaxed);
            const int64_t count = least(step, share->end - first);
            if (count <= 0)
                break;
            task->work(task->context, worker, first, count);
            done += count;
            if (interrupted(task))
                return done;
        }
    }
    return done;
}

/* The fewest that keep most threads at work until the end. */
static int threads_per_item(const thread_pool *pool, int64_t items)
{
    const double busy_enough = items == 1 ? 1 : 0.85;
    const double part_seconds = 8e-6; /* a shorter one does not repay handing it over */
    const double most = pool->item_seconds > 0 ? pool->item_seconds / part_seconds : INFINITY;
    int each = 1;
    while (each + 1 <= most &&
           (double)(items * each) <
               busy_enough * pool->threads * ceil((double)(items * each) / pool->threads))
        each++;
    return each;
}

static int64_t work_together(thread_pool *pool, const parallel_task *task, int64_t first,
                             double began)
{
    const int64_t left = task->count - first;
    const int64_t step = items_per_call(pool, task, left, pool->threads);
    const int share_count = task->in_order ? 1 : (int)least(pool->threads, left);
    for (int s = 0; s < share_count; s++) {
        atomic_init(&pool->shares[s].next, first + left * s / share_count);
        pool->shares[s].end = first + left * (s + 1) / share_count;
    }

    const int helped_by = task->item_threads ? threads_per_item(pool, left) : 1;
    if (helped_by > 1)
        *task->item_threads = helped_by;
    int64_t done = 0;
    double busy_seconds = 0;
#pragma omp parallel num_threads(pool->threads) reduction(+ : done, busy_seconds)
    {
        const double woke = throng_seconds();
        done = work_through_shares(pool, task, share_count, step, omp_get_thread_num());
        busy_seconds = done > 0 ? throng_seconds() - woke : 0;
    }

    const double ended = throng_seconds();
    if (helped_by > 1)
        *task->item_threads = 1;
    else /* the helpers' time would be missing */
        learn(pool, task, busy_seconds, done);
    const double lost = ended - began - (double)done * task->weight * pool->item_seconds;
    pool->alone_until = ended + fmin(10 * lost, 0.1);
    return done;
}

/* OpenMP would wait for ever on the threads that a fork has left behind. */
static bool has_threads(void)
{
    static atomic_int owner;
    int first = 0;
    const int self = getpid();
    return atomic_compare_exchange_strong(&owner, &first, self) || first == self;
}

int64_t thread_pool_run(thread_pool *pool, const parallel_task *task)
{
    /* It may be the only one ever, and take minutes. */
    if (task->item_threads && task->count == 1 && pool->threads > 1 && pool->alone_until == 0 &&
        has_threads())
        return work_together(pool, task, 0, throng_seconds());
    const int64_t done = pool->item_seconds > 0 ? 0 : probe(pool, task);
    const int64_t left = task->count - done;
    if (left == 0 || (done > 0 && interrupted(task)))
        return done;
    const double now = throng_seconds();
    const bool together = (left > 1 || task->item_threads) && now >= pool->alone_until &&
                          thread_pool_would_spread(pool, (double)left * task->weight) &&
                          has_threads();
    return done + (together ? work_together : work_alone)(pool, task, done, now);
}
