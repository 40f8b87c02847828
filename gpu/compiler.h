/* Compiles programs with NVRTC, through the code cache. Needs no GPU. */
#ifndef THRONG_GPU_COMPILER_H
#define THRONG_GPU_COMPILER_H

#include <stdatomic.h>

#include <throng/queue.h>

#include "layout.h"

/* Each gives a cubin for the card, which the caller frees. This one fails within milliseconds once
 * the flag, unless that is NULL, is raised. */
throng_status compile_program(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                              const atomic_bool *is_abandoned, throng_binary *cubin);
throng_status compile_tasks(const throng_queue *queue, const gpu_card *card, throng_binary *cubin);

/* Only if it is in the cache. */
bool find_compiled(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                   throng_binary *cubin);

#endif
