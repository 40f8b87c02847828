/* The command's memory. What comes from here lasts until the command ends, and nobody frees it; so
 * what is large and brief, or is made without limit, should not. Any thread may take from it. Each
 * function ends the process when memory runs out. */
#ifndef CLI_POOL_H
#define CLI_POOL_H

#include <stddef.h>

void *allocate(size_t count, size_t size) __attribute__((returns_nonnull)); /* zeroed */
/* Gives room for one more item. The array is empty, or is from an earlier call. */
void *grow(void *array, int count, size_t size) __attribute__((returns_nonnull));

/* Takes over a block of malloc's, or any other object. Returns it; NULL stays NULL. */
void *keep(void *block);
void *keep_with(void (*release)(void *object), void *object);

/* Frees it all, the latest first. */
void release_pool(void);

#endif
