/* Meets requests for linear algebra with OpenBLAS. It is loaded on first need, since loading it
 * starts its threads and would slow every program down. */
#ifndef THRONG_LIB_CPU_BLAS_H
#define THRONG_LIB_CPU_BLAS_H

#include <throng/kernel/algebra.h>

#include "thread_pool.h"

/* If the job has such a stage. */
throng_status load_blas(const throng_job *job);

/* As a back end's diagonalise. */
throng_status cpu_diagonalise(int n, double *matrix, double *eigenvalues);

void meet_request(throng_algebra *request, thread_pool *pool);

#endif
