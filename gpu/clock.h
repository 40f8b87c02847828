#ifndef THRONG_GPU_CLOCK_H
#define THRONG_GPU_CLOCK_H

#include <time.h>

static inline double steady_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
