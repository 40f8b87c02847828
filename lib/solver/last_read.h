/* A kernel that faults or never ends takes its device's memory with it. So where a device runs the
 * user's code, the host keeps the results as it last read them. */
#ifndef THRONG_LIB_LAST_READ_H
#define THRONG_LIB_LAST_READ_H

#include "../calls.h"

/* Zeroed where nothing is kept. */
typedef struct last_read {
    throng_run *runs;
    double *best_points; /* as the method sees them */
    call_group launches;
    double due;    /* a reading of the clock */
    bool is_final; /* the device will not be read again */
} last_read;

/* Once the runs are as the search begins with them. */
throng_status open_last_read(throng_solver *solver);
void close_last_read(last_read *kept);

/* The back end's `advance`, as a call that others can see. It is followed by a read, as often as
 * that costs next to nothing. */
throng_status advance_backend(throng_solver *solver, int generations);

/* Fills the archive's best points, as the method sees them, and its trace slots. */
throng_status read_coordinates(throng_solver *solver);

void fall_back_on_last_read(throng_solver *solver);

#endif
