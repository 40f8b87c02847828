#ifndef THRONG_SUPPORT_CLOCK_H
#define THRONG_SUPPORT_CLOCK_H

#include <time.h>

#include <throng/throng.h>

/* Seconds on a clock that never jumps. */
THRONG_API double throng_seconds(void);

/* A reading of that clock, as a deadline for the system's waits on CLOCK_MONOTONIC. */
static inline struct timespec throng_clock_time(double seconds)
{
    const time_t whole = (time_t)seconds;
    const struct timespec time = {whole, (long)(1e9 * (seconds - (double)whole))};
    return time;
}

#endif
