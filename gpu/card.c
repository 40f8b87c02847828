#include "card.h"

#include <limits.h>

enum { OLDEST_ARCHITECTURE = 70 }; /* the first whose lanes are scheduled independently */

const gpu_card nominal_card = {
    .name = "any",
    .architecture = 90,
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
    size_t width = 0; /* of the widest texels, and so enough for any */
    driver.cuDeviceGetTexture1DLinearMaxWidth(&width, CU_AD_FORMAT_UNSIGNED_INT32, 4, card->handle);
    card->texture_width = width < INT_MAX ? (int)width : INT_MAX;
    if (card->architecture < OLDEST_ARCHITECTURE)
        return fail(host, THRONG_ERROR_UNAVAILABLE,
                    "no usable GPU: %s is older than compute capability %d.0", card->name,
                    OLDEST_ARCHITECTURE / 10);
    return THRONG_OK;
}
