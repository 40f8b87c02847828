/* throng_ranks over a communicator. */
#ifndef THRONG_MPI_RANKS_H
#define THRONG_MPI_RANKS_H

#include <mpi.h>

#include <throng/detail/ranks.h>

typedef struct mpi_ranks {
    throng_ranks table; /* first, so that its functions can find the rest */
    MPI_Comm communicator;
    int local_rank;
    struct exchange *exchange; /* while they are employed */
} mpi_ranks;

/* All ranks, both. Nothing needs closing after an obstacle. */
void open_ranks(MPI_Comm communicator, mpi_ranks *ranks);
void close_ranks(mpi_ranks *ranks);

/* Fills in the table from `serve` on. */
void offer_exchange(throng_ranks *table);

#endif
