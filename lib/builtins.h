/* The folders under algorithms/ and problems/. Make lists them, since a static link would drop
 * constructors. */
#ifndef THRONG_LIB_BUILTINS_H
#define THRONG_LIB_BUILTINS_H

#include "context.h"

typedef struct builtin_kernel {
    const char *text;
    const void *units[2][4]; /* that file compiled for the CPU, by [f32][throng_simd] */
} builtin_kernel;

/* It ends with an empty element. */
extern const builtin_kernel builtin_kernels[];

/* NULL if the source is none of them. */
const builtin_kernel *find_builtin_kernel(const throng_source *source);

plugin_entry register_built_ins;

/* Defined in problems/, for the members that are its types'. */
void complete_host_table(throng_host *table);

#endif
