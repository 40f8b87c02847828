#include "card.h"

#include <limits.h>
#include <nvrtc.h>

enum { OLDEST_ARCHITECTURE = 70 }; /* the first whose lanes are scheduled independently */

#ifndef NOMINAL_ARCHITECTURE
#define NOMINAL_ARCHITECTURE 90
#endif

const gpu_card nominal_card = {
    .name = "any",
    .architecture = NOMINAL_ARCHITECTURE,
    .target = NOMINAL_ARCHITECTURE,
    .processors = 132,
    .threads_per_processor = 2048,
    .shared_bytes_per_block = 227 << 10,
    .texture_width = 1 << 28,
};

static int attribute(const gpu_card *card, CUdevice_attribute which)
{
    int value = 0;
    driver.cuDeviceGetAttribute(&value, which, card->handle);
    return value;
}

/* Code that is built for some architectures, by a release of CUDA such as 12040. */
typedef struct code_range {
    const char *maker;
    int release;
    const int *architectures;
    int count;
} code_range;

/* Finds the newest architecture of the range whose code the card runs. */
static throng_status find_target(const throng_host *host, const code_range *range, gpu_card *card)
{
    card->target = 0;
    for (int i = 0; i < range->count; i++)
        if (range->architectures[i] <= card->architecture && range->architectures[i] > card->target)
            card->target = range->architectures[i];
    const int major = range->release / 1000;
    const int minor = range->release % 1000 / 10;
    if (!card->target)
        return fail(host, THRONG_ERROR_UNAVAILABLE,
                    "no usable GPU: %s %d.%d cannot compile for %s, of compute capability %d.%d; "
                    "build throng with CUDA 12",
                    range->maker, major, minor, card->name, card->architecture / 10,
                    card->architecture % 10);
    int driver_release = 0;
    driver.cuDriverGetVersion(&driver_release);
    if (needs_ptx(card) && driver_release < range->release)
        return fail(host, THRONG_ERROR_UNAVAILABLE,
                    "no usable GPU: %s %d.%d has no machine code for %s, and the NVIDIA driver is "
                    "too old for its PTX; update the driver",
                    range->maker, major, minor, card->name);
    return THRONG_OK;
}

/* Thrust's code was compiled with the library, and the rest will be by NVRTC. */
static throng_status check_code(const throng_host *host, gpu_card *card)
{
    static const int built[] = {THRUST_ARCHITECTURES};
    const code_range thrust = {"nvcc", CUDA_VERSION, built, sizeof built / sizeof *built};
    TRY(find_target(host, &thrust, card));

    int supported[128];
    int count = 0;
    int major = 0;
    int minor = 0;
    if (nvrtcVersion(&major, &minor) != NVRTC_SUCCESS ||
        nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS ||
        count > (int)(sizeof supported / sizeof *supported) ||
        nvrtcGetSupportedArchs(supported) != NVRTC_SUCCESS)
        return fail(host, THRONG_ERROR_UNAVAILABLE, "NVRTC does not say which GPUs it supports");
    return find_target(host, &(code_range){"NVRTC", 1000 * major + 10 * minor, supported, count},
                       card);
}

throng_status find_card(const throng_host *host, int index, gpu_card *card)
{
    TRY(load_driver(host));
    int count = 0;
    const char *doing = "being identified";
    TRY(driver_status(host, driver.cuDeviceGetCount(&count), doing));
    if (index < 0 || index >= count)
        return fail(host, THRONG_ERROR_UNAVAILABLE,
                    "there is no GPU %d: this machine has %d, numbered from 0", index, count);
    TRY(driver_status(host, driver.cuDeviceGet(&card->handle, index), doing));
    TRY(driver_status(host, driver.cuDeviceGetName(card->name, sizeof card->name, card->handle),
                      doing));
    TRY(driver_status(host, driver.cuDeviceTotalMem(&card->memory_bytes, card->handle), doing));
    card->architecture = 10 * attribute(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    card->processors = attribute(card, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    card->threads_per_processor =
        attribute(card, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    card->shared_bytes_per_block =
        attribute(card, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    card->has_watchdog = attribute(card, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT);
    size_t width = 0; /* of the widest texels, and so enough for any */
    driver.cuDeviceGetTexture1DLinearMaxWidth(&width, CU_AD_FORMAT_UNSIGNED_INT32, 4, card->handle);
    card->texture_width = width < INT_MAX ? (int)width : INT_MAX;
    if (card->architecture < OLDEST_ARCHITECTURE)
        return fail(host, THRONG_ERROR_UNAVAILABLE,
                    "no usable GPU: %s is older than compute capability %d.0", card->name,
                    OLDEST_ARCHITECTURE / 10);
    return check_code(host, card);
}
