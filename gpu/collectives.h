/* Sorts and scans that outgrow a block, by Thrust. They are queued on the stream, in the current
 * context, and return NULL or a fixed text that says what went wrong. */
#ifndef THRONG_GPU_COLLECTIVES_H
#define THRONG_GPU_COLLECTIVES_H

#include <cuda.h>

#include <throng/run.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct collective {
    CUstream stream;
    CUdeviceptr input, output;
    int count;
    CUdeviceptr workspace; /* of collective_workspace_bytes(count) */
} collective;

/* A sort's second copy, and room for its partitions. */
static inline size_t collective_workspace_bytes(int count)
{
    return 17 * (size_t)count + (1 << 20);
}

const char *rank_with_thrust(const collective *work);
const char *scan_with_thrust(const collective *work);
/* In place: `input` is uint64_t keys, and `output` the int32_t that go with them. */
const char *sort_with_thrust(const collective *work);

/* As throng_survive, by any rule but hypervolume. It takes a larger workspace. */
size_t survival_workspace_bytes(throng_survival survival);
const char *survive_with_thrust(const collective *work, throng_survival survival);

#ifdef __cplusplus
}
#endif

#endif
