/* A radix sort from the most significant bits in which the keys differ. Its buckets soon fit the
 * cache, and those of the first pass are dealt to threads. */
#include "sort.h"

#include <string.h>

enum { FEW = 24, MOST_BITS = 11, MOST_BUCKETS = 1 << MOST_BITS };

typedef struct partition {
    keyed_items items, spare;
    int bucket_count;
    int ends[MOST_BUCKETS];
} partition;

static keyed_items from_place(keyed_items items, int place)
{
    return (keyed_items){items.keys + place, items.values + place};
}

static void insert_each(keyed_items to, keyed_items from, int count)
{
    for (int i = 0; i < count; i++) {
        const uint64_t key = from.keys[i];
        const int32_t value = from.values[i];
        int place = i;
        for (; place > 0 && to.keys[place - 1] > key; place--) {
            to.keys[place] = to.keys[place - 1];
            to.values[place] = to.values[place - 1];
        }
        to.keys[place] = key;
        to.values[place] = value;
    }
}

static int bit_length(uint64_t number)
{
    return number ? 64 - __builtin_clzll(number) : 0;
}

/* Deals the items into buckets of the spare, or into none if all their keys are equal. */
static void deal(partition *dealt, keyed_items items, keyed_items spare, int count)
{
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (int i = 0; i < count; i++) {
        least = items.keys[i] < least ? items.keys[i] : least;
        greatest = items.keys[i] > greatest ? items.keys[i] : greatest;
    }
    const int bits = count < MOST_BUCKETS ? bit_length((uint64_t)count) : MOST_BITS;
    const int shift = bit_length((greatest - least) >> bits);
    dealt->items = items;
    dealt->spare = spare;
    dealt->bucket_count = least == greatest ? 0 : (int)((greatest - least) >> shift) + 1;
    if (dealt->bucket_count == 0)
        return;

    int *next = memset(dealt->ends, 0, (size_t)dealt->bucket_count * sizeof *next);
    for (int i = 0; i < count; i++)
        next[(items.keys[i] - least) >> shift]++;
    for (int bucket = 0, start = 0; bucket < dealt->bucket_count; bucket++) {
        const int size = next[bucket];
        next[bucket] = start;
        start += size;
    }
    for (int i = 0; i < count; i++) {
        const int place = next[(items.keys[i] - least) >> shift]++;
        spare.keys[place] = items.keys[i];
        spare.values[place] = items.values[i];
    }
}

/* Brings buckets back from the spare, sorted. Each pass takes 5 bits or more, which bounds the
 * depth. Neighbouring small buckets share one insertion sort, as no item leaves its own. */
static void collect(void *context, int worker, int64_t first, int64_t count)
{
    const partition *dealt = context;
    int pending = first ? dealt->ends[first - 1] : 0;
    int start = pending;
    for (int64_t bucket = first; bucket < first + count; start = dealt->ends[bucket++]) {
        const int size = dealt->ends[bucket] - start;
        if (size <= FEW)
            continue;
        insert_each(from_place(dealt->items, pending), from_place(dealt->spare, pending),
                    start - pending);
        pending = start + size;

        const keyed_items items = from_place(dealt->items, start);
        const keyed_items spare = from_place(dealt->spare, start);
        memcpy(items.keys, spare.keys, (size_t)size * sizeof *items.keys);
        memcpy(items.values, spare.values, (size_t)size * sizeof *items.values);
        partition inner;
        deal(&inner, items, spare, size);
        collect(&inner, worker, 0, inner.bucket_count);
    }
    insert_each(from_place(dealt->items, pending), from_place(dealt->spare, pending),
                start - pending);
}

void sort_items(thread_pool *pool, keyed_items items, keyed_items spare, int count)
{
    partition dealt;
    deal(&dealt, items, spare, count);
    const parallel_task task = {
        .work = collect, .context = &dealt, .count = dealt.bucket_count, .tile = 16, .weight = 1};
    if (!pool)
        collect(&dealt, 0, 0, task.count);
    else if (task.count > 0)
        thread_pool_run(pool, &task);
}
