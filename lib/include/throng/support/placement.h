/* The one rule by which any work goes to a back end. */
#ifndef THRONG_SUPPORT_PLACEMENT_H
#define THRONG_SUPPORT_PLACEMENT_H

#include <throng/backend.h>

/* How long some work should take, set-up aside. Derive it from sizes, limits and the machine's
 * cores: timings, the option `threads` or the cache would spoil repeatability. */
typedef struct throng_forecast {
    double cpu_seconds, gpu_seconds;
} throng_forecast;

typedef throng_status throng_attempt(void *subject, const throng_backend *backend);

/* Calls `attempt` with the back end of that name. For "auto" that is the GPU, if it gains more than
 * its set-up takes. If the GPU is then unavailable or cannot compile the work, the CPU gets it, and
 * `note`, unless NULL, a new string that says why. */
THRONG_API throng_status throng_place(throng_context *context, const char *backend,
                                      throng_forecast forecast, throng_attempt *attempt,
                                      void *subject, char **note);

/* What the option `threads` is by default. */
THRONG_API int throng_default_threads(void);

#endif
