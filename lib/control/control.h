#ifndef THRONG_LIB_CONTROL_H
#define THRONG_LIB_CONTROL_H

#include <stdatomic.h>

#include <throng/support/control.h>

struct throng_control {
    throng_context *context;
    atomic_bool own_stop, *stop_requested; /* a part of a search on ranks goes by the whole's */
    double began, time_limit;

    const throng_backend *metered; /* NULL without a counter */
    int device;
    double first_joules, metered_since;
};

/* For one that is part of something else, which keeps the context alive. */
void init_control(throng_control *control, throng_context *context);

#endif
