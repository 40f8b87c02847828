#include "calls.h"

#include <stdlib.h>
#include <time.h>

#include <throng/support/error.h>

/* A slot's ids have its serial number above so many bits. */
enum { COUNT_BITS = 40 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static call_group *groups;
static uint64_t slots_made;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void give_lock_back(void)
{
    pthread_mutex_unlock(&lock);
}

static void guard_forks(void)
{
    pthread_atfork(take_lock, give_lock_back, give_lock_back);
}

throng_status open_calls(call_group *group, const throng_job *job, int count, point_type points)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    call_slot *slots = allocate_aligned((size_t)count * sizeof *slots);
    if (!slots)
        return fail_memory();
    take_lock();
    for (int i = 0; i < count; i++) {
        slots[i].first_id = slots[i].series_id = ++slots_made << COUNT_BITS;
        atomic_init(&slots[i].id, slots[i].first_id);
    }
    *group = (call_group){job, points, slots, count, groups, &groups};
    if (groups)
        groups->link = &group->next;
    groups = group;
    give_lock_back();
    return THRONG_OK;
}

void close_calls(call_group *group)
{
    if (!group->slots)
        return;
    take_lock();
    *group->link = group->next;
    if (group->next)
        group->next->link = group->link;
    give_lock_back();
    free(group->slots);
    *group = (call_group){0};
}

static void pause_briefly(void)
{
    struct timespec left = {0, 20000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

void wait_while_frozen(call_slot *slot)
{
    atomic_store(&slot->is_parked, true);
    while (atomic_load(&slot->is_frozen))
        pause_briefly();
    atomic_store(&slot->is_parked, false);
}

void visit_calls(call_visitor *visit, void *user)
{
    take_lock();
    for (const call_group *group = groups; group; group = group->next)
        for (int i = 0; i < group->count; i++)
            if (atomic_load(&group->slots[i].point))
                visit(group, &group->slots[i], user);
    give_lock_back();
}

bool has_any_call_returned(const call_group *group)
{
    for (const call_slot *slot = group->slots; slot < group->slots + group->count; slot++)
        if (atomic_load(&slot->id) - slot->first_id > (atomic_load(&slot->point) != NULL))
            return true;
    return false;
}

static bool is_at_call(const call_slot *slot, uint64_t id)
{
    return atomic_load(&slot->point) && atomic_load(&slot->id) == id;
}

static bool is_still(const call_slot *slot)
{
    return atomic_load(&slot->point) || atomic_load(&slot->is_parked) ||
           atomic_load(&slot->work_depth) == 0;
}

static void set_frozen(const call_group *group, bool is_frozen)
{
    for (int i = 0; i < group->count; i++)
        atomic_store(&group->slots[i].is_frozen, is_frozen);
}

/* The pause stands in for a fence on the calling threads, which would cost them at every tile. */
static bool freeze(const call_group *group, const call_slot *slot, uint64_t id)
{
    set_frozen(group, true);
    pause_briefly();
    for (int i = 0; i < group->count; i++)
        while (is_at_call(slot, id) && !is_still(&group->slots[i]))
            pause_briefly();
    if (is_at_call(slot, id))
        return true;
    set_frozen(group, false);
    return false;
}

bool freeze_call(uint64_t id, const call_group **group, const call_slot **slot)
{
    *slot = NULL;
    take_lock();
    for (const call_group *at = groups; at && !*slot; at = at->next)
        for (int i = 0; i < at->count; i++)
            if (is_at_call(&at->slots[i], id) && !atomic_load(&at->slots[i].is_frozen)) {
                *group = at;
                *slot = &at->slots[i];
            }
    const bool is_frozen = *slot && freeze(*group, *slot, id);
    give_lock_back();
    return is_frozen;
}

int64_t count_returned_calls(const call_slot *slot)
{
    const int64_t begun = (int64_t)(atomic_load(&slot->id) - slot->series_id);
    return begun > 0 && atomic_load(&slot->point) ? begun - 1 : begun;
}

void copy_point(const call_group *group, const call_slot *slot, double *point)
{
    const void *own = atomic_load(&slot->point);
    for (int d = 0; own && d < group->job->dim; d++)
        point[d] = group->points == POINT_OF_INTS     ? ((const int *)own)[d]
                   : group->points == POINT_OF_FLOATS ? (double)((const float *)own)[d]
                                                      : ((const double *)own)[d];
}
