/* One job's use of a GPU: its stream and its memory. Work is queued on the stream, and a failure
 * may show only at the next download. */
#ifndef THRONG_GPU_DEVICE_H
#define THRONG_GPU_DEVICE_H

#include <pthread.h>
#include <time.h>

#include "card.h"

typedef struct gpu_device {
    const throng_host *host;
    gpu_card card;
    CUcontext context; /* the card's primary one, which the caller's own CUDA code shares */
    pthread_t starter;
    bool is_starting;
    CUstream stream;
    CUdeviceptr memory;
    size_t memory_bytes;
    CUtexObject texture;
} gpu_device;

/* As throng_seconds, which a plugin that a static program may load cannot link to. */
static inline double steady_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline void *as_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Begins to start the context on another thread, which takes about as long as compiling an
 * objective. enter_device must follow. */
void begin_starting(gpu_device *device);

/* The card must have been found. Everything else needs the device entered. */
throng_status enter_device(gpu_device *device);
/* Restores the thread's earlier context, and passes `status` on. */
throng_status leave_device(throng_status status);
void release_device(gpu_device *device);

/* An array to allocate. Its size is a double so that a product of sizes cannot wrap. */
typedef struct gpu_array {
    CUdeviceptr *address; /* stays 0 for an empty array */
    double bytes;
} gpu_array;

throng_status check_device_memory(const gpu_device *device, double bytes);
/* Allocates all of a job's arrays, zeroed, in one piece. */
throng_status allocate_arrays(gpu_device *device, const gpu_array *arrays, int count);

/* The job's one texture, in texels of 1, 2 or 4 words, over its first array. */
throng_status create_texture(gpu_device *device, size_t bytes, int texel_words);

throng_status fill_bytes(const gpu_device *device, CUdeviceptr to, unsigned char byte,
                         size_t bytes);
throng_status upload(const gpu_device *device, CUdeviceptr to, const void *from, size_t bytes);
/* From doubles to the working precision. */
throng_status upload_reals(const gpu_device *device, CUdeviceptr to, const double *from,
                           size_t count, bool f32);
/* Waits for all that is queued. */
throng_status download(const gpu_device *device, void *to, CUdeviceptr from, size_t bytes);

extern const struct throng_queue_operations cuda_queue_operations;

#endif
