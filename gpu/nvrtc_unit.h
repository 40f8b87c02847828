/* Compiles CUDA text with NVRTC, with our flags and headers. Needs no GPU. */
#ifndef THRONG_GPU_NVRTC_UNIT_H
#define THRONG_GPU_NVRTC_UNIT_H

#include <nvrtc.h>
#include <stdatomic.h>

#include "card.h"

typedef struct nvrtc_unit {
    const throng_host *host;
    const throng_toolchain *toolchain;
    const gpu_card *card;
    const throng_source *more_headers; /* up to an empty one; or NULL */
    char *log;                         /* of the last failure; the caller frees it */

    /* What may end a call early: this flag, or if it is NULL the toolchain's await_compiler. */
    const atomic_bool *is_abandoned;
    const char *name;
    double free_seconds;
    bool has_run_out; /* by await_compiler, which has then set the message */
} nvrtc_unit;

/* The cache knows the code by the text `filed_as`, which is `text` or one that it follows from.
 * Either is NULL for a lack of memory. */
nvrtcResult load_or_compile(nvrtc_unit *unit, const char *filed_as, const char *text,
                            throng_binary *cubin);
bool load_cached(const nvrtc_unit *unit, const char *filed_as, throng_binary *cubin);

/* Words a failure, in which the source `name` is at fault if any is. */
throng_status fail_to_compile(const nvrtc_unit *unit, nvrtcResult result, const char *name,
                              const char *advice);

/* nvrtc_apart.c. Runs tools/nvrtc_process.c, with `arguments[0]` left for its name. The caller
 * frees the output. */
nvrtcResult run_nvrtc(nvrtc_unit *unit, const char **arguments, int input, throng_binary *output);

#endif
