#include "meter.h"

#include <math.h>

#include <throng/support/clock.h>

#include "context.h"
#include "plugin.h"

energy_meter start_meter(const throng_backend *backend, int device)
{
    const double joules =
        backend && backend->read_energy ? backend->read_energy(&host_table, device) : NAN;
    return (energy_meter){isnan(joules) ? NULL : backend, device, joules, throng_seconds()};
}

double read_meter(const energy_meter *meter)
{
    if (!meter->backend || throng_seconds() - meter->began < THRONG_SHORTEST_METERED)
        return NAN;
    const double used = meter->backend->read_energy(&host_table, meter->device) - meter->joules;
    return used > 0 ? used : NAN;
}

double throng_context_energy(throng_context *context, const char *backend, int device)
{
    const throng_backend *found = NULL;
    if (!context || !backend || find_backend(context, backend, &found) != THRONG_OK)
        return NAN;
    return start_meter(found, device).joules;
}
