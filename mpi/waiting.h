/* MPI waits by spinning, which would take a core from the search. These sleep instead. */
#ifndef THRONG_MPI_WAITING_H
#define THRONG_MPI_WAITING_H

#include <time.h>

#include <mpi.h>

/* When to look again, in a wait that began `then`: the delay stays a small part of the wait. */
struct timespec next_look(double then);

void await(MPI_Request *request);

/* A rank that cannot pass messages on has no way to tell the others but to abort the job. */
void *required(void *allocation) __attribute__((returns_nonnull));

#endif
