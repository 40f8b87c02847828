/* What a shared object's own tables say of the state that its code can keep. */
#ifndef THRONG_LIB_CPU_ELF_IMAGE_H
#define THRONG_LIB_CPU_ELF_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

/* The file of a library that the loader has accepted, mapped for reading. */
typedef struct elf_image {
    const char *bytes;
    size_t size;
} elf_image;

/* False, with errno set, if it cannot be read. */
bool map_image(int descriptor, elf_image *image);
void unmap_image(elf_image *image);

/* The size of its writable data, or 0 if all of that is the compiler's and throng's own: names that
 * begin with `throng_`. A file without a symbol table counts as having some. */
size_t static_state_bytes(const elf_image *image);

/* The first of `names`, up to a NULL, that it takes from another library; or NULL. */
const char *find_import(const elf_image *image, const char *const *names);

/* The name of a library that it needs, from 0 on; NULL past the last. */
const char *needed_library(const elf_image *image, int index);

/* The loader makes all libraries share a unique symbol, which is what g++ makes of the statics of
 * templates and inline functions. This leaves each loaded copy of the bytes its own. */
void weaken_unique_symbols(char *bytes, size_t size);

#endif
