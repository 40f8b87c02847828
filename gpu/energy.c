/* A card's energy counter, through NVML, which is loaded on first need. */
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>

#include "card.h"

/* Declared here, since nvml.h is not part of every toolkit. Each gives 0 for success. */
static struct {
    int (*find)(const char *bus, void **card);
    int (*read)(void *card, unsigned long long *millijoules);
} nvml;

static void load_once(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    int (*start)(void) = library ? dlsym(library, "nvmlInit_v2") : NULL;
    if (start && start() == 0 && (nvml.find = dlsym(library, "nvmlDeviceGetHandleByPciBusId_v2")))
        nvml.read = dlsym(library, "nvmlDeviceGetTotalEnergyConsumption");
}

/* NVML numbers the cards in its own way, so they are matched by their place on the bus. */
double cuda_read_energy(const throng_host *host, int device)
{
    static pthread_once_t loading = PTHREAD_ONCE_INIT;
    if (load_driver(host) != THRONG_OK)
        return NAN;
    pthread_once(&loading, load_once);
    CUdevice handle = 0;
    char bus[32];
    void *card = NULL;
    unsigned long long millijoules = 0;
    if (!nvml.read || driver.cuDeviceGet(&handle, device) != CUDA_SUCCESS ||
        driver.cuDeviceGetPCIBusId(bus, sizeof bus, handle) != CUDA_SUCCESS ||
        nvml.find(bus, &card) != 0 || nvml.read(card, &millijoules) != 0)
        return NAN;
    return (double)millijoules / 1000;
}
