#include "limit.h"

#include <math.h>
#include <time.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>

static _Thread_local compile_limit *current;

compile_limit limit_by(const atomic_bool *stop_requested)
{
    return (compile_limit){.stop_requested = stop_requested,
                           .grace = atomic_load(stop_requested) ? SECONDS_OF_GRACE : 0,
                           .seconds = INFINITY};
}

void impose_limit(compile_limit *limit)
{
    limit->outer = current;
    current = limit;
}

void lift_limit(const compile_limit *limit)
{
    current = limit->outer;
}

static throng_status check_limit(compile_limit *limit, const char *name, double spending)
{
    if (limit->stop_requested && atomic_load(limit->stop_requested)) {
        if (limit->stop_noticed == 0)
            limit->stop_noticed = throng_seconds();
        if (throng_seconds() >= limit->stop_noticed + limit->grace)
            return fail(THRONG_ERROR_STOPPED, "stopped before %s was compiled", name);
    }
    if (spending > 0 && limit->spent + spending > limit->seconds)
        return fail(THRONG_ERROR_STOPPED,
                    "compiling %s took more than %g s, which is all that the time limit allows it; "
                    "give more time, or compile it first by a check without a time limit",
                    name, limit->seconds);
    return THRONG_OK;
}

throng_status await_compiler(bool (*is_done)(void *subject), void *subject, const char *name,
                             double free_seconds)
{
    const double began = throng_seconds();
    double waited = 0;
    throng_status status = THRONG_OK;
    while (status == THRONG_OK && !is_done(subject)) {
        const double pause = fmin(2e-4 + waited / 50, 0.01);
        nanosleep(&(struct timespec){0, (long)(1e9 * pause)}, NULL);
        waited = throng_seconds() - began;
        if (current)
            status = check_limit(current, name, waited - free_seconds);
    }
    if (current)
        current->spent += fmax(waited - free_seconds, 0);
    return status;
}
