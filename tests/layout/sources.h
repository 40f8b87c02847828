/* The product's source files, and what they include. Paths are from the repository's root. */
#ifndef THRONG_TESTS_SOURCES_H
#define THRONG_TESTS_SOURCES_H

#include <stddef.h>

/* Calls `visit` with each C or CUDA file of lib, algorithms, problems, gpu, mpi and cli. */
void each_source(void (*visit)(const char *file));

/* Likewise with each header of ours that one of them includes. */
void each_include(void (*visit)(const char *file, const char *header));

/* How much of the beginning of `path` a regular expression matches; 0 if none. */
size_t matched_length(const char *pattern, const char *path);

#endif
