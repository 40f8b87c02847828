/* Compiles CUDA text with NVRTC, with our flags and headers. Needs no GPU. */
#ifndef THRONG_GPU_NVRTC_UNIT_H
#define THRONG_GPU_NVRTC_UNIT_H

#include <nvrtc.h>
#include <stdatomic.h>

#include "card.h"
#include "nvrtc_call.h"

typedef struct nvrtc_unit {
    const throng_host *host;
    const throng_toolchain *toolchain;
    const gpu_card *card;
    const throng_source *more_headers; /* up to an empty one; or NULL */
    char *log;                         /* of the last failure; the caller frees it */
    nvrtc_patience patience; /* if that has a name, it compiles in a process that can be ended */
} nvrtc_unit;

/* The cache knows the code by the text `filed_as`, which is `text` or one that it follows from.
 * Either is NULL for a lack of memory. */
nvrtcResult load_or_compile(nvrtc_unit *unit, const char *filed_as, const char *text,
                            throng_binary *cubin);
bool load_cached(const nvrtc_unit *unit, const char *filed_as, throng_binary *cubin);

/* Words a failure, in which the source `name` is at fault if any is. */
throng_status fail_to_compile(const nvrtc_unit *unit, nvrtcResult result, const char *name,
                              const char *advice);

#endif
