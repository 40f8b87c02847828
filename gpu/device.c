#include "device.h"

#include <math.h>
#include <stdlib.h>

enum { ALIGNMENT = 256 };

/* A failure shows when enter_device tries again. */
static void *start_context(void *starting)
{
    gpu_device *device = starting;
    if (driver.cuDevicePrimaryCtxRetain(&device->context, device->card.handle) != CUDA_SUCCESS)
        device->context = NULL;
    return NULL;
}

void begin_starting(gpu_device *device)
{
    device->is_starting = pthread_create(&device->starter, NULL, start_context, device) == 0;
}

/* The context is never released: starting it again would cost the next solver 0.3 s. */
throng_status enter_device(gpu_device *device)
{
    const throng_host *host = device->host;
    if (device->is_starting)
        pthread_join(device->starter, NULL);
    device->is_starting = false;
    if (!device->context)
        TRY(driver_status(host,
                          driver.cuDevicePrimaryCtxRetain(&device->context, device->card.handle),
                          "starting"));
    TRY(driver_status(host, driver.cuCtxPushCurrent(device->context), "starting"));
    if (device->stream)
        return THRONG_OK;
    /* A blocking stream, so that a device callback is still in order if it uses the default one. */
    const throng_status status =
        driver_status(host, driver.cuStreamCreate(&device->stream, CU_STREAM_DEFAULT), "starting");
    return status == THRONG_OK ? status : leave_device(status);
}

throng_status leave_device(throng_status status)
{
    CUcontext left = NULL;
    driver.cuCtxPopCurrent(&left);
    return status;
}

void release_device(gpu_device *device)
{
    driver.cuStreamSynchronize(device->stream);
    if (device->texture)
        driver.cuTexObjectDestroy(device->texture);
    if (device->memory)
        driver.cuMemFree(device->memory);
    driver.cuStreamDestroy(device->stream);
}

throng_status check_device_memory(const gpu_device *device, double bytes)
{
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    TRY(driver_status(device->host, driver.cuMemGetInfo(&free_bytes, &total_bytes), "starting"));
    if (bytes <= (double)free_bytes)
        return THRONG_OK;
    return fail(device->host, THRONG_ERROR_MEMORY,
                "this job needs %.0f MiB of GPU memory, and %s has %zu MiB free; lower the "
                "population, the dimension or the number of runs",
                ceil(bytes / (1 << 20)), device->card.name, free_bytes >> 20);
}

static double padded(const gpu_array *array)
{
    return ceil(array->bytes / ALIGNMENT) * ALIGNMENT;
}

throng_status allocate_arrays(gpu_device *device, const gpu_array *arrays, int count)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += padded(&arrays[i]);
    TRY(check_device_memory(device, total));
    device->memory_bytes = (size_t)total;
    TRY(driver_status(device->host, driver.cuMemAlloc(&device->memory, device->memory_bytes),
                      "allocating"));
    CUdeviceptr next = device->memory;
    for (int i = 0; i < count; i++) {
        *arrays[i].address = arrays[i].bytes > 0 ? next : 0;
        next += (size_t)padded(&arrays[i]);
    }
    return fill_bytes(device, device->memory, 0, device->memory_bytes);
}

throng_status create_texture(gpu_device *device, size_t bytes, int texel_words)
{
    const CUDA_RESOURCE_DESC array = {.resType = CU_RESOURCE_TYPE_LINEAR,
                                      .res.linear = {.devPtr = device->memory,
                                                     .format = CU_AD_FORMAT_UNSIGNED_INT32,
                                                     .numChannels = (unsigned)texel_words,
                                                     .sizeInBytes = bytes}};
    const CUDA_TEXTURE_DESC reading = {.flags = CU_TRSF_READ_AS_INTEGER};
    return driver_status(device->host,
                         driver.cuTexObjectCreate(&device->texture, &array, &reading, NULL),
                         "making a texture");
}

throng_status fill_bytes(const gpu_device *device, CUdeviceptr to, unsigned char byte, size_t bytes)
{
    return driver_status(device->host, driver.cuMemsetD8Async(to, byte, bytes, device->stream),
                         "clearing memory");
}

/* The driver has taken its copy of ordinary host memory by the time that it returns. */
throng_status upload(const gpu_device *device, CUdeviceptr to, const void *from, size_t bytes)
{
    if (bytes == 0)
        return THRONG_OK;
    return driver_status(device->host, driver.cuMemcpyHtoDAsync(to, from, bytes, device->stream),
                         "receiving data");
}

throng_status upload_reals(const gpu_device *device, CUdeviceptr to, const double *from,
                           size_t count, bool f32)
{
    if (!f32)
        return upload(device, to, from, count * sizeof *from);
    float *narrowed = malloc(count * sizeof *narrowed);
    if (!narrowed)
        return fail_memory(device->host);
    for (size_t i = 0; i < count; i++)
        narrowed[i] = (float)from[i];
    const throng_status status = upload(device, to, narrowed, count * sizeof *narrowed);
    free(narrowed);
    return status;
}

throng_status download(const gpu_device *device, void *to, CUdeviceptr from, size_t bytes)
{
    const char *doing = "running kernels";
    if (bytes > 0)
        TRY(driver_status(device->host, driver.cuMemcpyDtoHAsync(to, from, bytes, device->stream),
                          doing));
    return driver_status(device->host, driver.cuStreamSynchronize(device->stream), doing);
}
