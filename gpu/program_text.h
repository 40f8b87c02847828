/* Puts a program's source together: the layout as definitions, then files. */
#ifndef THRONG_GPU_PROGRAM_TEXT_H
#define THRONG_GPU_PROGRAM_TEXT_H

#include "layout.h"

/* A new string, or NULL without memory. With `constant_dim`, the objective's second parameter is a
 * constant expression. */
char *program_text(const throng_job *job, const gpu_layout *layout, bool constant_dim);

/* The headers that a program may include, beyond the host's. The last one has no name. */
extern const throng_source program_headers[];

#endif
