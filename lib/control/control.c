#include "control.h"

#include <math.h>
#include <stdlib.h>

#include <throng/support/clock.h>

#include "../compile/limit.h"
#include "../context.h"
#include "../plugin.h"

void init_control(throng_control *control, throng_context *context)
{
    *control = (throng_control){context, false, &control->own_stop, .time_limit = INFINITY};
}

throng_control *throng_control_create(throng_context *context)
{
    throng_control *control = malloc(sizeof *control);
    if (control) {
        retain_context(context);
        init_control(control, context);
    }
    return control;
}

void throng_control_free(throng_control *control)
{
    if (control)
        throng_context_free(control->context);
    free(control);
}

void throng_control_request_stop(throng_control *control, bool is_requested)
{
    atomic_store(control->stop_requested, is_requested);
}

throng_status throng_control_place(throng_control *control, const char *backend,
                                   throng_forecast forecast, throng_attempt *attempt, void *subject,
                                   char **note)
{
    compile_limit limit = limit_by(control->stop_requested);
    impose_limit(&limit);
    const throng_status status =
        throng_place(control->context, backend, forecast, attempt, subject, note);
    lift_limit(&limit);
    return status;
}

static double read_counter(const throng_backend *backend, int device)
{
    return backend && backend->read_energy ? backend->read_energy(&host_table, device) : NAN;
}

void throng_control_start(throng_control *control, const throng_backend *backend, int device,
                          double seconds_so_far)
{
    control->first_joules = read_counter(backend, device);
    control->metered = isnan(control->first_joules) ? NULL : backend;
    control->device = device;
    control->metered_since = throng_seconds();
    control->began = control->metered_since - seconds_so_far;
    control->time_limit = INFINITY;
}

void throng_control_set_time_limit(throng_control *control, double seconds)
{
    control->time_limit = seconds;
}

throng_stop throng_control_stop_due(const throng_control *control)
{
    if (atomic_load_explicit(control->stop_requested, memory_order_relaxed))
        return THRONG_STOP_REQUESTED;
    return control->time_limit < INFINITY && throng_control_seconds(control) >= control->time_limit
               ? THRONG_STOP_TIME
               : THRONG_STOP_NONE;
}

double throng_control_seconds(const throng_control *control)
{
    return throng_seconds() - control->began;
}

double throng_control_joules(const throng_control *control)
{
    if (throng_seconds() - control->metered_since < THRONG_SHORTEST_METERED)
        return NAN;
    const double used = read_counter(control->metered, control->device) - control->first_joules;
    return used > 0 ? used : NAN;
}

double throng_context_energy(throng_context *context, const char *backend, int device)
{
    const throng_backend *found = NULL;
    if (!context || !backend || find_backend(context, backend, &found) != THRONG_OK)
        return NAN;
    return read_counter(found, device);
}
