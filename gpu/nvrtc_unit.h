/* Compiles CUDA text with NVRTC, with our flags and headers. Needs no GPU. */
#ifndef THRONG_GPU_NVRTC_UNIT_H
#define THRONG_GPU_NVRTC_UNIT_H

#include <nvrtc.h>

#include "card.h"

typedef struct nvrtc_unit {
    const throng_host *host;
    const throng_toolchain *toolchain;
    const gpu_card *card;
    const throng_source *more_headers; /* up to an empty one; or NULL */
    char *log;                         /* of the last failure; the caller frees it */
} nvrtc_unit;

/* Both take NULL text for a lack of memory. */
nvrtcResult compile_text(nvrtc_unit *unit, const char *text, throng_binary *cubin);
/* A new string of all that shapes the code, but for the host's headers, which the cache adds. */
char *cache_key(const nvrtc_unit *unit, const char *text);

/* Words a failure, in which the source `name` is at fault if any is. */
throng_status fail_to_compile(const nvrtc_unit *unit, nvrtcResult result, const char *name,
                              const char *advice);

#endif
