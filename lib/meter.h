/* The energy that a device uses while it works, by its own counter. */
#ifndef THRONG_LIB_METER_H
#define THRONG_LIB_METER_H

#include <throng/backend.h>

typedef struct energy_meter {
    const throng_backend *backend; /* NULL without a counter */
    int device;
    double joules, began;
} energy_meter;

energy_meter start_meter(const throng_backend *backend, int device);
/* Since its start; NaN without a counter, or if that was too short a time to read. */
double read_meter(const energy_meter *meter);

#endif
