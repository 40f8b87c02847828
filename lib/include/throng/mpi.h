/* One solver's search on the ranks of an MPI job. Link with libthrong-mpi too. */
#ifndef THRONG_MPI_H
#define THRONG_MPI_H

#include <mpi.h>

#include <throng/throng.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of throng_solver_run, on every rank of `communicator`. The option `spread` says what the
 * ranks do: take whole runs, be islands, or evaluate points.
 *
 * Each rank brings a solver of the same problem and method. The options, starts, checkpoint and
 * progress callback are rank 0's; only threads, device, simd and workers are each rank's own. All
 * return the same status and message, and then have the same results. A failure or a stop request
 * on any rank ends the search on all.
 *
 * Only the calling thread uses MPI, and the objective is called on other threads, so initialise MPI
 * with MPI_THREAD_FUNNELED or higher. A failure of MPI itself aborts the job. */
THRONG_API throng_status throng_mpi_run(throng_solver *solver, MPI_Comm communicator);

#ifdef __cplusplus
}
#endif

#endif
