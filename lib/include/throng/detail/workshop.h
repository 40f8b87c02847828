/* A back end's memory and data-parallel operations, for a fit, or a built-in family that has to
 * prepare a large problem. This is no part of the plugin interface.
 *
 * The first failure stays in `status`, and every later operation does nothing. So a caller need
 * check only before it uses what it has read back.
 */
#ifndef THRONG_DETAIL_WORKSHOP_H
#define THRONG_DETAIL_WORKSHOP_H

#include <stdlib.h>

#include <throng/backend.h>
#include <throng/detail/task.h>

typedef struct throng_workshop {
    const throng_host *host;
    const throng_toolchain *toolchain;
    const throng_source *task_files; /* up to an empty one */
    const char *subject;             /* what is said not to compile; NULL for tasks of our own */
    int threads, device;
    bool is_repetitive; /* a task's items take about as long each time that it runs */

    const struct throng_workshop_tools *tools;
    void *own; /* the back end's */
    throng_status status;
} throng_workshop;

typedef struct throng_workshop_tools {
    int lanes; /* THRONG_LANES as its tasks see it */

    /* Compiles what `open` would, without needing the device. Optional. */
    throng_status (*compile)(const throng_workshop *shop);
    throng_status (*open)(throng_workshop *shop);
    void (*close)(throng_workshop *shop); /* after an `open` that succeeded */

    throng_status (*allocate)(throng_workshop *shop, size_t bytes, void **memory);
    void (*release)(throng_workshop *shop, void *memory);
    throng_status (*write)(throng_workshop *shop, void *to, const void *from, size_t bytes);
    throng_status (*read)(throng_workshop *shop, void *to, const void *from, size_t bytes);

    throng_status (*run)(throng_workshop *shop, const throng_task *task, const void *work,
                         int count);
    /* Stably, by ascending keys. */
    throng_status (*sort)(throng_workshop *shop, uint64_t *keys, int32_t *values, int count);
    /* Into running sums, each with itself. */
    throng_status (*scan)(throng_workshop *shop, int32_t *numbers, int count);
} throng_workshop_tools;

static inline bool shop_works(const throng_workshop *shop)
{
    return shop->status == THRONG_OK;
}

/* Memory that only tasks and these functions may touch. It arrives unset, or NULL after a failure.
 */
static inline void *shop_allocate(throng_workshop *shop, size_t count, size_t size)
{
    void *memory = NULL;
    if (shop_works(shop))
        shop->status = shop->tools->allocate(shop, (count ? count : 1) * size, &memory);
    return memory;
}

static inline void shop_release(throng_workshop *shop, const void *memory)
{
    if (memory)
        shop->tools->release(shop, (void *)memory);
}

/* Zeroed host memory to be freed with free(), or NULL after a failure. */
static inline void *shop_allocate_on_host(throng_workshop *shop, size_t count, size_t size)
{
    void *memory = shop_works(shop) ? calloc(count ? count : 1, size) : NULL;
    if (shop_works(shop) && !memory) {
        (shop->host->fail)(THRONG_ERROR_MEMORY, "out of memory");
        shop->status = THRONG_ERROR_MEMORY;
    }
    return memory;
}

static inline void shop_write(throng_workshop *shop, const void *to, const void *from, size_t bytes)
{
    if (shop_works(shop) && bytes > 0)
        shop->status = shop->tools->write(shop, (void *)to, from, bytes);
}

/* A copy of a host array in the workshop's memory. */
static inline void *shop_import(throng_workshop *shop, const void *from, size_t count, size_t size)
{
    void *copy = shop_allocate(shop, count, size);
    shop_write(shop, copy, from, count * size);
    return copy;
}

static inline void shop_read(throng_workshop *shop, void *to, const void *from, size_t bytes)
{
    if (shop_works(shop) && bytes > 0)
        shop->status = shop->tools->read(shop, to, from, bytes);
}

/* A copy on the host, to be freed with free(). */
static inline void *shop_export(throng_workshop *shop, const void *from, size_t count, size_t size)
{
    void *copy = shop_allocate_on_host(shop, count, size);
    shop_read(shop, copy, from, count * size);
    return copy;
}

static inline void shop_run(throng_workshop *shop, const throng_task *task, const void *work,
                            int count)
{
    if (shop_works(shop) && count > 0)
        shop->status = shop->tools->run(shop, task, work, count);
}

/* For a task whose item is as many things as there are lanes. */
static inline void shop_run_in_lanes(throng_workshop *shop, const throng_task *task,
                                     const void *work, int things)
{
    shop_run(shop, task, work, things / shop->tools->lanes);
}

static inline void shop_sort(throng_workshop *shop, uint64_t *keys, int32_t *values, int count)
{
    if (shop_works(shop) && count > 1)
        shop->status = shop->tools->sort(shop, keys, values, count);
}

/* Returns the total. */
static inline int32_t shop_scan(throng_workshop *shop, int32_t *numbers, int count)
{
    int32_t total = 0;
    if (shop_works(shop) && count > 0) {
        shop->status = shop->tools->scan(shop, numbers, count);
        shop_read(shop, &total, numbers + count - 1, sizeof total);
    }
    return total;
}

#endif
