/* A card's energy counter, through NVML, which is loaded on first need. */
#ifndef THRONG_GPU_ENERGY_H
#define THRONG_GPU_ENERGY_H

#include <throng/plugin.h>

/* In joules since the driver was loaded, or NaN. */
double cuda_read_energy(const throng_host *host, int device);

#endif
