#include <throng/support/placement.h>

#include <omp.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "context.h"

/* Seconds, beyond the CPU's own set-up. */
static const double set_up_of_a_gpu = 0.7;

static throng_status attempt_on(throng_context *context, const char *name, throng_attempt *attempt,
                                void *subject)
{
    const throng_backend *backend = NULL;
    TRY(find_backend(context, name, &backend));
    return attempt(subject, backend);
}

throng_status throng_place(throng_context *context, const char *backend, throng_forecast forecast,
                           throng_attempt *attempt, void *subject, char **note)
{
    if (!throng_same_name(backend, "auto"))
        return attempt_on(context, backend, attempt, subject);
    if (forecast.cpu_seconds - forecast.gpu_seconds >= set_up_of_a_gpu) {
        const throng_status status = attempt_on(context, "cuda", attempt, subject);
        /* A lack of memory comes and goes, so it must not decide where a seed runs. */
        if (status != THRONG_ERROR_UNAVAILABLE && status != THRONG_ERROR_COMPILE)
            return status;
        if (note)
            *note = throng_format("the GPU was passed over: %s", throng_last_error());
    }
    return attempt_on(context, "cpu", attempt, subject);
}

int throng_default_threads(void)
{
    return omp_get_max_threads();
}
