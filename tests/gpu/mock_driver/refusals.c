/* Whatever card.c does not define is there to be found, and fails. */
#include "../../../gpu/driver.h"

#define SPELL(name) #name
#define REFUSE(name)                                                                               \
    __attribute__((weak)) CUresult refuse_##name(void) __asm__(SPELL(name));                       \
    CUresult refuse_##name(void)                                                                   \
    {                                                                                              \
        return CUDA_ERROR_NOT_SUPPORTED;                                                           \
    }
DRIVER_FUNCTIONS(REFUSE)
REFUSE(cuGetExportTable) /* which NVRTC calls without a test */
