#include "workshop.h"

#include <string.h>
#include <sys/mman.h>

#include <throng/detail/workshop.h>

#include "../error.h"
#include "../memory.h"
#include "sort.h"

enum { TIMED_TASKS = 8 };

typedef struct timed_task {
    const throng_task *task;
    thread_crew crew; /* the workshop's, with what it has learnt of this task */
} timed_task;

typedef struct cpu_workshop {
    thread_crew crew;
    timed_task timed[TIMED_TASKS];
    keyed_items spare;
    int spare_count;
} cpu_workshop;

static void close_shop(throng_workshop *shop)
{
    cpu_workshop *own = shop->own;
    crew_release(&own->crew);
    free(own->spare.keys);
    free(own);
}

static throng_status open_shop(throng_workshop *shop)
{
    cpu_workshop *own = shop->own = calloc(1, sizeof *own);
    if (!own)
        return fail_memory();
    if (crew_init(&own->crew, shop->threads))
        return THRONG_OK;
    close_shop(shop);
    return fail_memory();
}

/* In small pages, touching a large array for the first time costs more than most tasks. */
static throng_status allocate(throng_workshop *shop, size_t bytes, void **memory)
{
    (void)shop;
    const size_t huge_page = 2 << 20;
    const size_t alignment = bytes < huge_page ? CACHE_LINE : huge_page;
    const size_t size = round_up(bytes, alignment);
    if (!(*memory = aligned_alloc(alignment, size)))
        return fail_memory();
    if (alignment == huge_page)
        madvise(*memory, size, MADV_HUGEPAGE);
    return THRONG_OK;
}

static void release(throng_workshop *shop, void *memory)
{
    (void)shop;
    free(memory);
}

static throng_status copy(throng_workshop *shop, void *to, const void *from, size_t bytes)
{
    (void)shop;
    memcpy(to, from, bytes);
    return THRONG_OK;
}

/* What it has learnt of the last task's items says nothing of the next one's. */
static thread_crew *fresh_crew(const throng_workshop *shop)
{
    cpu_workshop *own = shop->own;
    own->crew.item_seconds = own->crew.alone_until = 0;
    return &own->crew;
}

/* Timing a task afresh leaves all threads but one idle for a while. */
static thread_crew *crew_for(const throng_workshop *shop, const throng_task *task)
{
    timed_task *timed = ((cpu_workshop *)shop->own)->timed;
    for (int i = 0; i < TIMED_TASKS && shop->is_repetitive; i++) {
        if (!timed[i].task)
            timed[i] = (timed_task){task, *fresh_crew(shop)};
        if (timed[i].task == task)
            return &timed[i].crew;
    }
    return fresh_crew(shop);
}

typedef struct errand {
    const throng_task *task;
    const void *work;
} errand;

static _Thread_local int own_number;

int workshop_thread(void)
{
    return own_number;
}

static void run_items(void *context, int worker, int64_t first, int64_t count)
{
    own_number = worker;
    const errand *given = context;
    given->task->run_on_cpu(given->work, (int)first, (int)count);
}

static throng_status run(throng_workshop *shop, const throng_task *task, const void *work,
                         int count)
{
    const crew_task items = {.work = run_items,
                             .context = &(errand){task, work},
                             .count = count,
                             .tile = 4096,
                             .weight = 1};
    crew_run(crew_for(shop, task), &items);
    return THRONG_OK;
}

static throng_status sort(throng_workshop *shop, uint64_t *keys, int32_t *values, int count)
{
    cpu_workshop *own = shop->own;
    if (count > own->spare_count) {
        void *room = NULL;
        TRY(allocate(shop, (size_t)count * (sizeof *keys + sizeof *values), &room));
        free(own->spare.keys);
        own->spare = (keyed_items){room, (int32_t *)((uint64_t *)room + count)};
        own->spare_count = count;
    }
    sort_items(fresh_crew(shop), (keyed_items){keys, values}, own->spare, count);
    return THRONG_OK;
}

static throng_status scan(throng_workshop *shop, int32_t *numbers, int count)
{
    (void)shop;
    for (int i = 1; i < count; i++)
        numbers[i] += numbers[i - 1];
    return THRONG_OK;
}

const throng_workshop_tools cpu_workshop_tools = {
    .lanes = THRONG_LANES,
    .open = open_shop,
    .close = close_shop,
    .allocate = allocate,
    .release = release,
    .write = copy,
    .read = copy,
    .run = run,
    .sort = sort,
    .scan = scan,
};
