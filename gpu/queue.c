/* The device stays entered for as long as the compute queue is open. */
#include <stdlib.h>

#include "collectives.h"
#include "compiler.h"
#include "device.h"

typedef struct cuda_queue {
    gpu_device device; /* its memory is Thrust's workspace */
    CUmodule module;
} cuda_queue;

static gpu_device *device_of(const throng_queue *queue)
{
    return &((cuda_queue *)queue->own)->device;
}

static throng_status compile(const throng_queue *queue)
{
    throng_binary cubin;
    const throng_status status = compile_tasks(queue, &nominal_card, &cubin);
    free(cubin.bytes);
    return status;
}

static void close_queue(throng_queue *queue)
{
    cuda_queue *own = queue->own;
    release_device(&own->device);
    if (own->module)
        driver.cuModuleUnload(own->module);
    leave_device(THRONG_OK);
    free(own);
}

static throng_status open_queue(throng_queue *queue)
{
    gpu_device device = {.host = queue->host};
    TRY(find_card(queue->host, queue->device, &device.card));
    TRY(enter_device(&device));
    cuda_queue *own = queue->own = calloc(1, sizeof *own);
    if (!own) {
        release_device(&device);
        return leave_device(fail_memory(queue->host));
    }
    own->device = device;
    throng_binary cubin;
    throng_status status = compile_tasks(queue, &device.card, &cubin);
    if (status == THRONG_OK)
        status = driver_status(queue->host, driver.cuModuleLoadData(&own->module, cubin.bytes),
                               "loading a kernel");
    free(cubin.bytes);
    if (status != THRONG_OK)
        close_queue(queue);
    return status;
}

static throng_status allocate(throng_queue *queue, size_t bytes, void **memory)
{
    CUdeviceptr address = 0;
    TRY(driver_status(queue->host, driver.cuMemAlloc(&address, bytes), "allocating"));
    *memory = as_pointer(address);
    return THRONG_OK;
}

static void release(throng_queue *queue, void *memory)
{
    driver.cuStreamSynchronize(device_of(queue)->stream);
    driver.cuMemFree((CUdeviceptr)memory);
}

static throng_status write_to(throng_queue *queue, void *to, const void *from, size_t bytes)
{
    return upload(device_of(queue), (CUdeviceptr)to, from, bytes);
}

static throng_status read_from(throng_queue *queue, void *to, const void *from, size_t bytes)
{
    return download(device_of(queue), to, (CUdeviceptr)from, bytes);
}

static throng_status run(throng_queue *queue, const throng_task *task, const void *work, int count)
{
    const cuda_queue *own = queue->own;
    CUfunction kernel = NULL;
    TRY(driver_status(queue->host, driver.cuModuleGetFunction(&kernel, own->module, task->name),
                      "loading a kernel"));
    void *parameters[] = {(void *)work, &count};
    const unsigned threads = THRONG_TASK_BLOCK_THREADS;
    const unsigned blocks = ((unsigned)count + threads - 1) / threads;
    return driver_status(queue->host,
                         driver.cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0,
                                               own->device.stream, parameters, NULL),
                         "launching a kernel");
}

static throng_status call_thrust(throng_queue *queue, const char *(*enqueue)(const collective *),
                                 void *input, void *output, int count)
{
    gpu_device *device = device_of(queue);
    const size_t bytes = collective_workspace_bytes(count);
    if (bytes > device->memory_bytes) {
        void *larger = NULL;
        TRY(allocate(queue, bytes, &larger));
        throng_queue_release(queue, as_pointer(device->memory));
        device->memory = (CUdeviceptr)larger;
        device->memory_bytes = bytes;
    }
    const char *fault = enqueue(&(collective){device->stream, (CUdeviceptr)input,
                                              (CUdeviceptr)output, count, device->memory});
    return fault ? fail(queue->host, THRONG_ERROR_DEVICE, "the GPU failed while sorting: %s", fault)
                 : THRONG_OK;
}

static throng_status sort(throng_queue *queue, uint64_t *keys, int32_t *values, int count)
{
    return call_thrust(queue, sort_with_thrust, keys, values, count);
}

static throng_status scan(throng_queue *queue, int32_t *numbers, int count)
{
    return call_thrust(queue, scan_with_thrust, numbers, numbers, count);
}

const throng_queue_operations cuda_queue_operations = {
    .lanes = 1,
    .compile = compile,
    .open = open_queue,
    .close = close_queue,
    .allocate = allocate,
    .release = release,
    .write = write_to,
    .read = read_from,
    .run = run,
    .sort = sort,
    .scan = scan,
};
