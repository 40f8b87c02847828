/* Host memory for a search or a table. */
#ifndef THRONG_LIB_MEMORY_H
#define THRONG_LIB_MEMORY_H

#include <string.h>

#include <throng/support/memory.h>

/* Zeroed, aligned to a cache line, and to be freed with free(); or NULL. */
void *allocate_aligned(size_t bytes);

/* Zeroed pages, left untouched so that each lands near the thread that first uses it; or NULL. */
void *allocate_pages(size_t bytes);
void free_pages(void *pages, size_t bytes);

/* As realloc, for a block that is about to be filled. A large one gets huge pages, since faulting
 * in small ones would take longer than filling them. */
void *reallocate_to_fill(void *block, size_t bytes);

enum { CACHE_LINE = 64, STATE_ALIGNMENT = 128 /* of a method's arrays: a GPU's cache line */ };

static inline size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

/* As much of `text` as fits. */
static inline void copy_text(char *to, size_t size, const char *text)
{
    *(char *)mempcpy(to, text, strnlen(text, size - 1)) = '\0';
}

#endif
