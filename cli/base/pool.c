#include "pool.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "status.h"

typedef struct kept_object {
    void (*release)(void *object);
    void *object;
    struct kept_object *earlier;
} kept_object;

/* Without a lock, since the guard must be able to report while another thread is stuck. */
static kept_object *_Atomic latest;

void *keep_with(void (*release)(void *object), void *object)
{
    kept_object *added = allocated(malloc(sizeof *added));
    *added = (kept_object){release, object, NULL};
    added->earlier = atomic_exchange(&latest, added);
    return object;
}

void *keep(void *block)
{
    return keep_with(free, block);
}

void release_pool(void)
{
    for (kept_object *next = atomic_exchange(&latest, NULL); next;) {
        const kept_object own = *next;
        free(next);
        own.release(own.object);
        next = own.earlier;
    }
}

void *allocate(size_t count, size_t size)
{
    return keep(allocated(calloc(count ? count : 1, size)));
}

void *grow(void *array, int count, size_t size)
{
    if (count == 0)
        return allocate(1, size);
    const bool is_full = (count & (count - 1)) == 0; /* at each power of two */
    return is_full ? memcpy(allocate(2 * (size_t)count, size), array, (size_t)count * size) : array;
}
