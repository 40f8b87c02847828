/* A compute queue: a back end's memory and data-parallel operations, for a problem type whose work
 * is more than scoring points. kernel/task.h says how its tasks are written.
 *
 * The first failure stays in `status`, and every later operation does nothing. So a caller need
 * check only before it uses what it has read back.
 */
#ifndef THRONG_QUEUE_H
#define THRONG_QUEUE_H

#include <stdlib.h>

#include <throng/backend.h>
#include <throng/kernel/task.h>

/* Code that is only written at run time, around a user's C source or none. A GPU compiles it in
 * place of task files, so there it holds the tasks. The host's tasks are built in and call it:
 * there it defines the symbol `throng_unit`, such as a table of functions. */
typedef struct throng_program {
    size_t size;
    const char *head, *tail; /* before the source and after it; only opening reads them */
    throng_source source;    /* its text may be NULL */
    int dim;                 /* a guess at the length of its arrays */
    throng_simd simd;

    /* While its queue is open. */
    char device[128];
    const char *warnings, *note; /* the host compiler's, and why it has fewer threads; or NULL */
    /* NULL if the source has static state. THRONG_KEEPS_STATE is then defined for the program. */
    const void *unit;
    struct loaded_program *loaded;
} throng_program;

/* Within a task on the host: a unit whose static state is this thread's own until it leaves. */
THRONG_API const void *throng_program_enter(const throng_program *program);
THRONG_API void throng_program_leave(const throng_program *program);

typedef struct throng_queue {
    const throng_host *host;
    const throng_toolchain *toolchain;
    const throng_source *task_files; /* up to an empty one */
    throng_program *program;         /* in their place, or NULL */
    const char *subject;             /* what is said not to compile; NULL for tasks of our own */
    int threads, device;
    bool is_repetitive; /* a task's items take about as long each time that it runs */
    bool only_checks;   /* opening only compiles, needs no device, and leaves nothing to close */

    const char *backend; /* its name */
    const struct throng_queue_operations *operations;
    void *own; /* the back end's */
    throng_status status;
} throng_queue;

typedef struct throng_queue_operations {
    int lanes;       /* THRONG_LANES as its tasks see it */
    bool is_on_host; /* it runs the tasks that are built in, on the host's threads */

    /* Compiles what `open` would, without needing the device. Optional. */
    throng_status (*compile)(const throng_queue *queue);
    throng_status (*open)(throng_queue *queue);
    void (*close)(throng_queue *queue); /* after an `open` that succeeded */

    throng_status (*allocate)(throng_queue *queue, size_t bytes, void **memory);
    void (*release)(throng_queue *queue, void *memory);
    throng_status (*write)(throng_queue *queue, void *to, const void *from, size_t bytes);
    throng_status (*read)(throng_queue *queue, void *to, const void *from, size_t bytes);

    throng_status (*run)(throng_queue *queue, const throng_task *task, const void *work, int count);
    /* Stably, by ascending keys. */
    throng_status (*sort)(throng_queue *queue, uint64_t *keys, int32_t *values, int count);
    /* Into running sums, each with itself. */
    throng_status (*scan)(throng_queue *queue, int32_t *numbers, int count);
} throng_queue_operations;

/* Opens a queue whose task files, threads and device are set: on that back end if it has queues,
 * and else on the CPU. After a success, close it. */
THRONG_API throng_status throng_queue_open(throng_queue *queue, const throng_backend *backend);
THRONG_API void throng_queue_close(throng_queue *queue);

static inline bool throng_queue_works(const throng_queue *queue)
{
    return queue->status == THRONG_OK;
}

/* Memory that only tasks and these functions may touch. It arrives unset, or NULL after a failure.
 */
static inline void *throng_queue_allocate(throng_queue *queue, size_t count, size_t size)
{
    void *memory = NULL;
    if (throng_queue_works(queue))
        queue->status = queue->operations->allocate(queue, (count ? count : 1) * size, &memory);
    return memory;
}

static inline void throng_queue_release(throng_queue *queue, const void *memory)
{
    if (memory)
        queue->operations->release(queue, (void *)memory);
}

/* Zeroed host memory to be freed with free(), or NULL after a failure. */
static inline void *throng_queue_allocate_on_host(throng_queue *queue, size_t count, size_t size)
{
    void *memory = throng_queue_works(queue) ? calloc(count ? count : 1, size ? size : 1) : NULL;
    if (throng_queue_works(queue) && !memory) {
        (queue->host->fail)(THRONG_ERROR_MEMORY, "out of memory");
        queue->status = THRONG_ERROR_MEMORY;
    }
    return memory;
}

static inline void throng_queue_write(throng_queue *queue, const void *to, const void *from,
                                      size_t bytes)
{
    if (throng_queue_works(queue) && bytes > 0)
        queue->status = queue->operations->write(queue, (void *)to, from, bytes);
}

/* A copy of a host array in the compute queue's memory. */
static inline void *throng_queue_import(throng_queue *queue, const void *from, size_t count,
                                        size_t size)
{
    void *copy = throng_queue_allocate(queue, count, size);
    throng_queue_write(queue, copy, from, count * size);
    return copy;
}

static inline void throng_queue_read(throng_queue *queue, void *to, const void *from, size_t bytes)
{
    if (throng_queue_works(queue) && bytes > 0)
        queue->status = queue->operations->read(queue, to, from, bytes);
}

/* A copy on the host, to be freed with free(). */
static inline void *throng_queue_export(throng_queue *queue, const void *from, size_t count,
                                        size_t size)
{
    void *copy = throng_queue_allocate_on_host(queue, count, size);
    throng_queue_read(queue, copy, from, count * size);
    return copy;
}

static inline void throng_queue_run(throng_queue *queue, const throng_task *task, const void *work,
                                    int count)
{
    if (throng_queue_works(queue) && count > 0)
        queue->status = queue->operations->run(queue, task, work, count);
}

/* For a task whose item is as many things as there are lanes. */
static inline void throng_queue_run_in_lanes(throng_queue *queue, const throng_task *task,
                                             const void *work, int things)
{
    throng_queue_run(queue, task, work, things / queue->operations->lanes);
}

static inline void throng_queue_sort(throng_queue *queue, uint64_t *keys, int32_t *values,
                                     int count)
{
    if (throng_queue_works(queue) && count > 1)
        queue->status = queue->operations->sort(queue, keys, values, count);
}

/* Returns the total. */
static inline int32_t throng_queue_scan(throng_queue *queue, int32_t *numbers, int count)
{
    int32_t total = 0;
    if (throng_queue_works(queue) && count > 0) {
        queue->status = queue->operations->scan(queue, numbers, count);
        throng_queue_read(queue, &total, numbers + count - 1, sizeof total);
    }
    return total;
}

#endif
