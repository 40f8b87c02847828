/* The calls of objectives that are under way in this process, as any thread may see them. That is
 * what lets a program report on one that has crashed or does not return. */
#ifndef THRONG_LIB_CALLS_H
#define THRONG_LIB_CALLS_H

#include <pthread.h>
#include <stdatomic.h>

#include <throng/backend.h>

#include "memory.h"

/* What one thread is doing. Only that thread writes it, but for `is_frozen`. */
typedef struct call_slot {
    _Alignas(
        CACHE_LINE) _Atomic(const void *) point; /* of the latest call; NULL outside a series */
    _Atomic uint64_t id;                         /* of that call; it counts up */
    _Atomic uintptr_t thread;
    uint64_t first_id, series_id; /* what `id` was at first, and before this series */
    atomic_int work_depth;
    atomic_bool is_frozen, is_parked;
} call_slot;

typedef enum point_type { NO_POINT, POINT_OF_DOUBLES, POINT_OF_FLOATS, POINT_OF_INTS } point_type;

/* The slots of the threads that call one job's objective. Zeroed, it holds nothing. */
typedef struct call_group {
    const throng_job *job;
    point_type points;
    call_slot *slots;
    int count;
    struct call_group *next, **link;
} call_group;

/* It must not move until it is closed. */
throng_status open_calls(call_group *group, const throng_job *job, int count, point_type points);
void close_calls(call_group *group);

/* ---- On the calling thread ---- */

void wait_while_frozen(call_slot *slot);

static inline void park_if_frozen(call_slot *slot)
{
    atomic_signal_fence(memory_order_seq_cst); /* freeze_call supplies the processor's own */
    if (atomic_load_explicit(&slot->is_frozen, memory_order_relaxed))
        wait_while_frozen(slot);
}

static inline void add_work_depth(call_slot *slot, int change)
{
    const int depth = atomic_load_explicit(&slot->work_depth, memory_order_relaxed);
    atomic_store_explicit(&slot->work_depth, depth + change, memory_order_release);
}

/* Around work that changes a search's records, and may call the objective. They nest. */
static inline void begin_work(call_slot *slot)
{
    add_work_depth(slot, 1);
    park_if_frozen(slot);
}

static inline void end_work(call_slot *slot)
{
    add_work_depth(slot, -1);
}

/* A series is some calls in a row, each after note_call. It ends once their values are stored. */
static inline void begin_series(call_slot *slot)
{
    slot->series_id = atomic_load_explicit(&slot->id, memory_order_relaxed);
    atomic_store_explicit(&slot->thread, (uintptr_t)pthread_self(), memory_order_relaxed);
}

/* `point` is not NULL, even where the group has none to show. */
static inline void note_call(call_slot *slot, const void *point)
{
    const uint64_t id = atomic_load_explicit(&slot->id, memory_order_relaxed);
    atomic_store_explicit(&slot->point, point, memory_order_release);
    atomic_store_explicit(&slot->id, id + 1, memory_order_release);
}

static inline void end_series(call_slot *slot)
{
    atomic_store_explicit(&slot->point, NULL, memory_order_release);
    park_if_frozen(slot);
}

/* ---- On any other ---- */

/* Has a group's `slot` at a call. No group is opened or closed meanwhile. */
typedef void call_visitor(const call_group *group, const call_slot *slot, void *user);
void visit_calls(call_visitor *visit, void *user);

bool has_any_call_returned(const call_group *group);

/* If that call is still under way, holds its group's threads for good, each within a call, at the
 * end of a series or before its next work, and gives the group and the slot. */
bool freeze_call(uint64_t id, const call_group **group, const call_slot **slot);

/* Of a frozen slot: how many calls of its latest series have their values. */
int64_t count_returned_calls(const call_slot *slot);
/* Of a frozen group that has points. */
void copy_point(const call_group *group, const call_slot *slot, double *point);

#endif
