/* Deals items to threads, but only when the work repays waking them. A thread pool learns that by
 * timing its tasks, so a task's outcome must not depend on who does which items. */
#ifndef THRONG_LIB_CPU_THREAD_POOL_H
#define THRONG_LIB_CPU_THREAD_POOL_H

#include <throng/backend.h>

typedef struct thread_pool {
    int threads;
    struct thread_share *shares;
    double item_seconds; /* per unit of weight; 0 until measured */
    double alone_until;  /* threads lost time, as on a busy machine: do without them until then */
} thread_pool;

typedef struct parallel_task {
    void (*work)(void *context, int worker, int64_t first, int64_t count);
    void *context;
    int64_t count;
    int tile;              /* most items per call; 0 for one call per thread */
    double weight;         /* an item's cost, relative to this thread pool's other tasks */
    bool in_order;         /* if interrupted, the items done must be the first ones */
    const throng_job *job; /* whose interruption ends the task early, or NULL */
    /* NULL, or tells each item into how many OpenMP tasks it should cut its work. Threads that have
     * no item take those. */
    int *item_threads;
} parallel_task;

/* False without memory. Either way, thread_pool_release undoes it. */
bool thread_pool_init(thread_pool *pool, int threads);
void thread_pool_release(thread_pool *pool);

/* Whether `count` items of weight 1 would be dealt to threads. */
bool thread_pool_would_spread(const thread_pool *pool, double count);

/* Returns how many items were done: all unless interrupted, and always the first. */
int64_t thread_pool_run(thread_pool *pool, const parallel_task *task);

#endif
