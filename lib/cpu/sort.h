#ifndef THRONG_LIB_CPU_SORT_H
#define THRONG_LIB_CPU_SORT_H

#include "thread_pool.h"

typedef struct keyed_items {
    uint64_t *keys;
    int32_t *values;
} keyed_items;

/* Stably, by ascending keys. `spare` has room for as many items. Without a pool, this thread
 * does it all. */
void sort_items(thread_pool *pool, keyed_items items, keyed_items spare, int count);

#endif
