/* A binary heap with the least key on top, for lazy greedy choices: only the top is ever renewed.
 */
#ifndef THRONG_LIB_FRONTS_HEAP_H
#define THRONG_LIB_FRONTS_HEAP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct heap_entry {
    double key;
    int32_t item;
    int32_t turn; /* in which the key was found */
} heap_entry;

static inline void sift_down(heap_entry *heap, int count, int place)
{
    const heap_entry moved = heap[place];
    for (int child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && heap[child + 1].key < heap[child].key;
        if (!(heap[child].key < moved.key))
            break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
}

static inline void make_heap(heap_entry *heap, int count)
{
    for (int place = count / 2 - 1; place >= 0; place--)
        sift_down(heap, count, place);
}

/* It stays just past the heap's new end. */
static inline int32_t pop_top(heap_entry *heap, int *count)
{
    const heap_entry top = heap[0];
    heap[0] = heap[--*count];
    sift_down(heap, *count, 0);
    heap[*count] = top;
    return top.item;
}

#endif
