/* Meets requests for linear algebra with cuBLAS and cuSOLVER, which are loaded on first need. */
#ifndef THRONG_GPU_ALGEBRA_H
#define THRONG_GPU_ALGEBRA_H

#include "device.h"

typedef struct gpu_algebra gpu_algebra;

/* Queues the work for `count` requests at that address, on the device's stream, after waiting to
 * read them. `*algebra` is NULL at first, and close_algebra takes it either way. */
throng_status meet_requests(const gpu_device *device, gpu_algebra **algebra, CUdeviceptr requests,
                            int count);
void close_algebra(gpu_algebra *algebra);

throng_status cuda_diagonalise(const throng_host *host, int index, int n, double *matrix,
                               double *eigenvalues);

/* So that a missing library shows before the search. */
throng_status load_algebra(const throng_host *host);

#endif
