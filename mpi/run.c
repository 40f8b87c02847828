#include <throng/mpi.h>

#include "ranks.h"

throng_status throng_mpi_run(throng_solver *solver, MPI_Comm communicator)
{
    mpi_ranks ranks;
    open_ranks(communicator, &ranks);
    const throng_status status = throng_detail_run_on_ranks(solver, &ranks.table);
    close_ranks(&ranks);
    return status;
}
