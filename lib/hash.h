/* FNV-1a: guards against accidents, not against intent. */
#ifndef THRONG_LIB_HASH_H
#define THRONG_LIB_HASH_H

#include <stddef.h>
#include <stdint.h>

#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_more(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return hash;
}

static inline uint64_t hash_bytes(const void *bytes, size_t size)
{
    return hash_more(EMPTY_HASH, bytes, size);
}

/* Of its content, which counts as empty unless it is a plain file that can be read. */
uint64_t hash_file(const char *path);

#endif
