/* Rankings and scans that outgrow a block, by Thrust. They are queued on the stream, in the current
 * context, and return NULL or a fixed text that says what went wrong. */
#ifndef THRONG_GPU_COLLECTIVES_H
#define THRONG_GPU_COLLECTIVES_H

#include <cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct collective {
    CUstream stream;
    CUdeviceptr input, output;
    int count;
    CUdeviceptr workspace; /* of collective_workspace_bytes(count) */
} collective;

/* A merge sort's second copy, and room for its partitions. */
static inline size_t collective_workspace_bytes(int count)
{
    return 17 * (size_t)count + (1 << 16);
}

const char *rank_with_thrust(const collective *work);
const char *scan_with_thrust(const collective *work);

#ifdef __cplusplus
}
#endif

#endif
