/* Run control: the stop request, the clock with its time limit, and the energy meter of one piece
 * of work. Every solver has one. It also keeps the work's context alive. */
#ifndef THRONG_SUPPORT_CONTROL_H
#define THRONG_SUPPORT_CONTROL_H

#include <throng/support/placement.h>

typedef struct throng_control throng_control;

/* NULL without memory. */
THRONG_API throng_control *throng_control_create(throng_context *context);
THRONG_API void throng_control_free(throng_control *control);

/* Makes a request to stop, or withdraws it. Safe from any thread or a signal handler. */
THRONG_API void throng_control_request_stop(throng_control *control, bool is_requested);

/* As throng_place in its context, but a request to stop ends the wait for a compiler. */
THRONG_API throng_status throng_control_place(throng_control *control, const char *backend,
                                              throng_forecast forecast, throng_attempt *attempt,
                                              void *subject, char **note);

/* Starts the meter of a device, and the clock from `seconds_so_far`, without a time limit. */
THRONG_API void throng_control_start(throng_control *control, const throng_backend *backend,
                                     int device, double seconds_so_far);
THRONG_API void throng_control_set_time_limit(throng_control *control, double seconds);

/* THRONG_STOP_REQUESTED, THRONG_STOP_TIME or THRONG_STOP_NONE. Cheap, and safe from any thread. */
THRONG_API throng_stop throng_control_stop_due(const throng_control *control);

THRONG_API double throng_control_seconds(const throng_control *control);
/* Since the start. NaN if the device has no counter, or the time was too short to read it. */
THRONG_API double throng_control_joules(const throng_control *control);

#endif
