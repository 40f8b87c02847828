/* The folders under algorithms/ and problems/. Make lists them, since a static link would drop
 * constructors. */
#ifndef THRONG_LIB_BUILTINS_H
#define THRONG_LIB_BUILTINS_H

#include "context.h"

typedef struct builtin {
    plugin_entry *entry;
    const char *kernel;      /* the text of the folder's kernel file */
    const void *units[2][4]; /* that file compiled for the CPU, by [f32][throng_simd] */
} builtin;

/* Ends with an empty element. */
extern const builtin builtins[];

#endif
