/* What a layout needs to know of a GPU. */
#ifndef THRONG_GPU_CARD_H
#define THRONG_GPU_CARD_H

#include "driver.h"

typedef struct gpu_card {
    CUdevice handle;
    char name[128];
    int architecture; /* such as 90 */
    int target;       /* the architecture that NVRTC compiles for: the newest that the card runs */
    int processors;
    int threads_per_processor;
    int shared_bytes_per_block;
    int texture_width; /* in texels, over linear memory */
    bool has_watchdog; /* which ends a launch after some seconds, as where it drives a display */
    size_t memory_bytes;
} gpu_card;

/* Stands in where code is compiled only to check it. */
extern const gpu_card nominal_card;

/* Machine code runs within its family. For a later card, the driver compiles PTX. */
static inline bool needs_ptx(const gpu_card *card)
{
    return card->target / 10 != card->architecture / 10;
}

/* Fails as unavailable, with the reason, unless GPU `index` can run our kernels. */
throng_status find_card(const throng_host *host, int index, gpu_card *card);

/* In joules since the driver was loaded, or NaN. */
double cuda_read_energy(const throng_host *host, int device);

#endif
