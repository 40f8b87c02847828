#include "queue.h"

#include <string.h>
#include <sys/mman.h>

#include <throng/queue.h>
#include <throng/support/error.h>

#include "../memory.h"
#include "sort.h"

enum { TIMED_TASKS = 8 };

typedef struct timed_task {
    const throng_task *task;
    thread_pool pool; /* the compute queue's, with what it has learnt of this task */
} timed_task;

typedef struct cpu_queue {
    thread_pool pool;
    timed_task timed[TIMED_TASKS];
    keyed_items spare;
    int spare_count;
} cpu_queue;

static void close_queue(throng_queue *queue)
{
    cpu_queue *own = queue->own;
    thread_pool_release(&own->pool);
    free(own->spare.keys);
    free(own);
}

static throng_status open_queue(throng_queue *queue)
{
    cpu_queue *own = queue->own = calloc(1, sizeof *own);
    if (!own)
        return fail_memory();
    if (thread_pool_init(&own->pool, queue->threads))
        return THRONG_OK;
    close_queue(queue);
    return fail_memory();
}

/* In small pages, touching a large array for the first time costs more than most tasks. */
static throng_status allocate(throng_queue *queue, size_t bytes, void **memory)
{
    (void)queue;
    const size_t huge_page = 2 << 20;
    const size_t alignment = bytes < huge_page ? CACHE_LINE : huge_page;
    const size_t size = round_up(bytes, alignment);
    if (!(*memory = aligned_alloc(alignment, size)))
        return fail_memory();
    if (alignment == huge_page)
        madvise(*memory, size, MADV_HUGEPAGE);
    return THRONG_OK;
}

static void release(throng_queue *queue, void *memory)
{
    (void)queue;
    free(memory);
}

static throng_status copy(throng_queue *queue, void *to, const void *from, size_t bytes)
{
    (void)queue;
    memcpy(to, from, bytes);
    return THRONG_OK;
}

/* What it has learnt of the last task's items says nothing of the next one's. */
static thread_pool *fresh_pool(const throng_queue *queue)
{
    cpu_queue *own = queue->own;
    own->pool.item_seconds = own->pool.alone_until = 0;
    return &own->pool;
}

/* Timing a task afresh leaves all threads but one idle for a while. */
static thread_pool *pool_for(const throng_queue *queue, const throng_task *task)
{
    timed_task *timed = ((cpu_queue *)queue->own)->timed;
    for (int i = 0; i < TIMED_TASKS && queue->is_repetitive; i++) {
        if (!timed[i].task)
            timed[i] = (timed_task){task, *fresh_pool(queue)};
        if (timed[i].task == task)
            return &timed[i].pool;
    }
    return fresh_pool(queue);
}

typedef struct task_call {
    const throng_task *task;
    const void *work;
} task_call;

static _Thread_local int own_number;

int queue_thread(void)
{
    return own_number;
}

static void run_items(void *context, int worker, int64_t first, int64_t count)
{
    own_number = worker;
    const task_call *given = context;
    given->task->run_on_cpu(given->work, (int)first, (int)count);
}

static throng_status run(throng_queue *queue, const throng_task *task, const void *work, int count)
{
    const parallel_task items = {.work = run_items,
                                 .context = &(task_call){task, work},
                                 .count = count,
                                 .tile = 4096,
                                 .weight = 1};
    thread_pool_run(pool_for(queue, task), &items);
    return THRONG_OK;
}

static throng_status sort(throng_queue *queue, uint64_t *keys, int32_t *values, int count)
{
    cpu_queue *own = queue->own;
    if (count > own->spare_count) {
        void *room = NULL;
        TRY(allocate(queue, (size_t)count * (sizeof *keys + sizeof *values), &room));
        free(own->spare.keys);
        own->spare = (keyed_items){room, (int32_t *)((uint64_t *)room + count)};
        own->spare_count = count;
    }
    sort_items(fresh_pool(queue), (keyed_items){keys, values}, own->spare, count);
    return THRONG_OK;
}

static throng_status scan(throng_queue *queue, int32_t *numbers, int count)
{
    (void)queue;
    for (int i = 1; i < count; i++)
        numbers[i] += numbers[i - 1];
    return THRONG_OK;
}

const throng_queue_operations cpu_queue_operations = {
    .lanes = THRONG_LANES,
    .is_on_host = true,
    .open = open_queue,
    .close = close_queue,
    .allocate = allocate,
    .release = release,
    .write = copy,
    .read = copy,
    .run = run,
    .sort = sort,
    .scan = scan,
};
