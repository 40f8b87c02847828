#include "simd.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <throng/support/error.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

static const struct {
    const char *name, *flags;
} sets[] = {
    [THRONG_SIMD_PORTABLE] = {"portable", KERNEL_FLAGS},
    [THRONG_SIMD_AVX2] = {"avx2", KERNEL_FLAGS " " AVX2_FLAGS},
    [THRONG_SIMD_AVX512] = {"avx512", KERNEL_FLAGS " " AVX512_FLAGS},
};

static throng_simd widest_simd(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
        return wide ? THRONG_SIMD_AVX512 : THRONG_SIMD_AVX2;
    }
#endif
    return THRONG_SIMD_PORTABLE;
}

throng_status choose_simd(throng_simd wanted, throng_simd *chosen)
{
    const throng_simd widest = widest_simd();
    if (wanted > widest)
        return fail(THRONG_ERROR_UNAVAILABLE, "this processor lacks %s", sets[wanted].name);
    *chosen = wanted == THRONG_SIMD_AUTO ? widest : wanted;
    return THRONG_OK;
}

const char *simd_flags(throng_simd simd)
{
    return sets[simd].flags;
}

static char descriptions[sizeof sets / sizeof *sets][64];

static void describe_all(void)
{
    char brand[49] = "CPU";
#ifdef __x86_64__
    unsigned words[3][4];
    for (unsigned i = 0; i < 3; i++)
        __cpuid(0x80000002 + i, words[i][0], words[i][1], words[i][2], words[i][3]);
    memcpy(brand, words, sizeof words);
#endif
    const char *name = brand + strspn(brand, " ");
    int length = (int)strlen(name);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    for (int simd = THRONG_SIMD_PORTABLE; simd <= THRONG_SIMD_AVX512; simd++)
        snprintf(descriptions[simd], sizeof *descriptions, "%.*s (%s)", length, name,
                 sets[simd].name);
}

/* Once, since under a hypervisor cpuid takes longer than a small search. */
const char *describe_processor(throng_simd simd)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_all);
    return descriptions[simd];
}
