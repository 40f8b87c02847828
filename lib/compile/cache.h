/* Compiled code under $XDG_CACHE_HOME/throng. Any trouble with the cache is a miss. */
#ifndef THRONG_LIB_COMPILE_CACHE_H
#define THRONG_LIB_COMPILE_CACHE_H

#include <throng/backend.h>

bool cache_load(const char *key, throng_binary *binary);
void cache_store(const char *key, const throng_binary *binary);

/* For the key of an entry that throng's own code has a hand in. */
uint64_t own_build(void);

#endif
