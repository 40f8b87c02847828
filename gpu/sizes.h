/* The numbers that kernels take from a job and its layout. Most programs have them as constants. A
 * generic one reads them from constant memory, and so serves a method's jobs of any size. */
#ifndef THRONG_GPU_SIZES_H
#define THRONG_GPU_SIZES_H

#include <stdio.h>

#include "layout.h"

enum { MOST_SIZES = 64 };

/* As definitions, for the program's text. */
void define_sizes(FILE *out, const throng_job *job, const gpu_layout *layout);

/* For the array throng_sizes of a generic program. */
void list_sizes(const throng_job *job, const gpu_layout *layout, int64_t sizes[MOST_SIZES]);

#endif
