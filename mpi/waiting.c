#include "waiting.h"

#include <math.h>
#include <stdlib.h>

enum { NANOSECONDS = 1000000000 };

struct timespec time_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now;
}

double seconds_since(const struct timespec *then)
{
    const struct timespec now = time_now();
    return (double)(now.tv_sec - then->tv_sec) +
           (double)(now.tv_nsec - then->tv_nsec) / NANOSECONDS;
}

struct timespec next_look(const struct timespec *then)
{
    const double delay = fmin(fmax(seconds_since(then) / 16, 1e-5), 1e-3);
    struct timespec next = time_now();
    next.tv_nsec += (long)(delay * NANOSECONDS);
    next.tv_sec += next.tv_nsec / NANOSECONDS;
    next.tv_nsec %= NANOSECONDS;
    return next;
}

void await(MPI_Request *request)
{
    const struct timespec began = time_now();
    for (int is_done = 0;;) {
        MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
        if (is_done)
            return;
        const struct timespec until = next_look(&began);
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
