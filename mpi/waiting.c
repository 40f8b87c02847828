#include "waiting.h"

#include <math.h>
#include <stdlib.h>

#include <throng/support/clock.h>

struct timespec next_look(double then)
{
    const double now = throng_seconds();
    return throng_clock_time(now + fmin(fmax((now - then) / 16, 1e-5), 1e-3));
}

void await(MPI_Request *request)
{
    const double began = throng_seconds();
    for (int is_done = 0;;) {
        MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
        if (is_done)
            return;
        const struct timespec until = next_look(began);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    }
}

void *required(void *allocation)
{
    if (allocation)
        return allocation;
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}
