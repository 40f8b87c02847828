/* The device stays entered for as long as the workshop is open. */
#include "workshop.h"

#include "collectives.h"
#include "compiler.h"
#include "device.h"

typedef struct cuda_workshop {
    gpu_device device; /* its memory is Thrust's workspace */
    CUmodule module;
} cuda_workshop;

static gpu_device *device_of(const throng_workshop *shop)
{
    return &((cuda_workshop *)shop->own)->device;
}

static throng_status compile(const throng_workshop *shop)
{
    throng_binary cubin;
    const throng_status status = compile_tasks(shop, &nominal_card, &cubin);
    free(cubin.bytes);
    return status;
}

static void close_shop(throng_workshop *shop)
{
    cuda_workshop *own = shop->own;
    release_device(&own->device);
    if (own->module)
        driver.cuModuleUnload(own->module);
    leave_device(THRONG_OK);
    free(own);
}

static throng_status open_shop(throng_workshop *shop)
{
    gpu_device device = {.host = shop->host};
    TRY(find_card(shop->host, shop->device, &device.card));
    TRY(enter_device(&device));
    cuda_workshop *own = shop->own = calloc(1, sizeof *own);
    if (!own) {
        release_device(&device);
        return leave_device(fail_memory(shop->host));
    }
    own->device = device;
    throng_binary cubin;
    throng_status status = compile_tasks(shop, &device.card, &cubin);
    if (status == THRONG_OK)
        status = driver_status(shop->host, driver.cuModuleLoadData(&own->module, cubin.bytes),
                               "loading a kernel");
    free(cubin.bytes);
    if (status != THRONG_OK)
        close_shop(shop);
    return status;
}

static throng_status allocate(throng_workshop *shop, size_t bytes, void **memory)
{
    CUdeviceptr address = 0;
    TRY(driver_status(shop->host, driver.cuMemAlloc(&address, bytes), "allocating"));
    *memory = as_pointer(address);
    return THRONG_OK;
}

static void release(throng_workshop *shop, void *memory)
{
    driver.cuStreamSynchronize(device_of(shop)->stream);
    driver.cuMemFree((CUdeviceptr)memory);
}

static throng_status write_to(throng_workshop *shop, void *to, const void *from, size_t bytes)
{
    return upload(device_of(shop), (CUdeviceptr)to, from, bytes);
}

static throng_status read_from(throng_workshop *shop, void *to, const void *from, size_t bytes)
{
    return download(device_of(shop), to, (CUdeviceptr)from, bytes);
}

static throng_status run(throng_workshop *shop, const throng_task *task, const void *work,
                         int count)
{
    const cuda_workshop *own = shop->own;
    CUfunction kernel = NULL;
    TRY(driver_status(shop->host, driver.cuModuleGetFunction(&kernel, own->module, task->name),
                      "loading a kernel"));
    void *parameters[] = {(void *)work, &count};
    const unsigned threads = THRONG_TASK_BLOCK_THREADS;
    const unsigned blocks = ((unsigned)count + threads - 1) / threads;
    return driver_status(shop->host,
                         driver.cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0,
                                               own->device.stream, parameters, NULL),
                         "launching a kernel");
}

static throng_status call_thrust(throng_workshop *shop, const char *(*queue)(const collective *),
                                 void *input, void *output, int count)
{
    gpu_device *device = device_of(shop);
    const size_t bytes = collective_workspace_bytes(count);
    if (bytes > device->memory_bytes) {
        void *larger = NULL;
        TRY(allocate(shop, bytes, &larger));
        shop_release(shop, as_pointer(device->memory));
        device->memory = (CUdeviceptr)larger;
        device->memory_bytes = bytes;
    }
    const char *fault = queue(&(collective){device->stream, (CUdeviceptr)input, (CUdeviceptr)output,
                                            count, device->memory});
    return fault ? fail(shop->host, THRONG_ERROR_DEVICE, "the GPU failed while sorting: %s", fault)
                 : THRONG_OK;
}

static throng_status sort(throng_workshop *shop, uint64_t *keys, int32_t *values, int count)
{
    return call_thrust(shop, sort_with_thrust, keys, values, count);
}

static throng_status scan(throng_workshop *shop, int32_t *numbers, int count)
{
    return call_thrust(shop, scan_with_thrust, numbers, numbers, count);
}

const throng_workshop_tools cuda_workshop_tools = {
    .lanes = 1,
    .compile = compile,
    .open = open_shop,
    .close = close_shop,
    .allocate = allocate,
    .release = release,
    .write = write_to,
    .read = read_from,
    .run = run,
    .sort = sort,
    .scan = scan,
};
