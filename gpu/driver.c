#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

driver_table driver;

static pthread_once_t loading = PTHREAD_ONCE_INIT;
static char obstacle[512]; /* why loading failed, or "" */

static const char *explain(CUresult result)
{
    const char *text = NULL;
    return driver.cuGetErrorString(result, &text) == CUDA_SUCCESS ? text : "unknown error";
}

/* Returns the name of a function that is missing, or NULL. */
static const char *find_functions(void *library)
{
    /* cuda.h maps most names to versioned ones, which an argument has become by now. */
#define SPELL(name) #name
#define FIND(name)                                                                                 \
    if (!(driver.name = (__typeof__(driver.name))dlsym(library, SPELL(name))))                     \
        return SPELL(name);
    DRIVER_FUNCTIONS(FIND)
    return NULL;
}

static void load_once(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(obstacle, sizeof obstacle, "the NVIDIA driver is not installed (%s)", dlerror());
        return;
    }
    const char *missing = find_functions(library);
    if (missing) {
        snprintf(obstacle, sizeof obstacle, "the NVIDIA driver is too old: it lacks %s", missing);
        return;
    }
    const CUresult result = driver.cuInit(0);
    int version = 0;
    if (result != CUDA_SUCCESS)
        snprintf(obstacle, sizeof obstacle, "%s", explain(result));
    else if (driver.cuDriverGetVersion(&version) != CUDA_SUCCESS ||
             version / 1000 < CUDA_VERSION / 1000)
        snprintf(obstacle, sizeof obstacle,
                 "the NVIDIA driver is for CUDA %d, and throng was built with CUDA %d",
                 version / 1000, CUDA_VERSION / 1000);
}

throng_status load_driver(const throng_host *host)
{
    pthread_once(&loading, load_once);
    return obstacle[0] ? fail(host, THRONG_ERROR_UNAVAILABLE, "no usable GPU: %s", obstacle)
                       : THRONG_OK;
}

throng_status driver_status(const throng_host *host, CUresult result, const char *doing)
{
    if (result == CUDA_SUCCESS)
        return THRONG_OK;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return fail(host, THRONG_ERROR_MEMORY, "the GPU ran out of memory while %s", doing);
    return fail(host, THRONG_ERROR_DEVICE, "the GPU failed while %s: %s", doing, explain(result));
}
