/* Carries tasks from rank 0 to the slots of all ranks, and their answers back. */
#ifndef THRONG_MPI_EXCHANGE_H
#define THRONG_MPI_EXCHANGE_H

#include "ranks.h"

/* Fills in the table from `serve` on. */
void offer_exchange(throng_ranks *table);

#endif
