/* A fuzzer's input as the files of a scratch folder, which is the working directory. Each file
 * follows a line "==> NAME <==", as `tail -v` prints them. */
#ifndef TESTS_FUZZ_BUNDLE_H
#define TESTS_FUZZ_BUNDLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Replaces the folder's content. Files whose names are not among `names`, up to a NULL, are
 * dropped. */
void unpack_bundle(const uint8_t *data, size_t size, const char *const *names);
bool has_file(const char *name);

#endif
