/* throng-mpi: the command, on the ranks of MPI_COMM_WORLD. */
#include <stdlib.h>

#include "../cli/command.h"
#include "ranks.h"

/* A rank that left by exit() would keep the others waiting, under a launcher that lets it. */
static void abort_unless_finished(void)
{
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (!has_ended)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    atexit(abort_unless_finished);
    mpi_ranks ranks;
    open_ranks(MPI_COMM_WORLD, &ranks);
    const int status = run_command(argc, argv, &ranks.table);
    close_ranks(&ranks);
    MPI_Finalize();
    return status;
}
