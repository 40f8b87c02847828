/* The text that run-time compilation starts from, on any back end. */
#ifndef THRONG_LIB_COMPILE_TOOLCHAIN_H
#define THRONG_LIB_COMPILE_TOOLCHAIN_H

#include <stdio.h>

#include <throng/backend.h>

extern const throng_toolchain toolchain;

/* Writes `#line number "name"`, with the name escaped. */
void write_line_marker(FILE *out, int number, const char *name);

/* Compilers take this mark only at the very start of a file, where pasted text never is. */
size_t byte_order_mark_length(const char *text);

#endif
