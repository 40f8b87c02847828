/* Philox4x32-10 (Salmon et al., 2011), bit for bit as cuRAND computes it: one block at a time, or
 * a vector of consecutive blocks. */
#ifndef THRONG_DETAIL_PHILOX_CPU_H
#define THRONG_DETAIL_PHILOX_CPU_H

#include <stdint.h>

#include <throng/team.h>

#define THRONG_PHILOX_ROUNDS 10
#define THRONG_PHILOX_MULTIPLIER_0 0xD2511F53U
#define THRONG_PHILOX_MULTIPLIER_1 0xCD9E8D57U
#define THRONG_PHILOX_KEY_STEP_0 0x9E3779B9U
#define THRONG_PHILOX_KEY_STEP_1 0xBB67AE85U

typedef struct throng_words {
    uint32_t word[4];
} throng_words;

THRONG_FUNCTION throng_words throng_philox(uint64_t key, uint32_t c0, uint32_t c1, uint32_t c2,
                                           uint32_t c3)
{
#pragma GCC unroll 10
    for (uint32_t round = 0; round < THRONG_PHILOX_ROUNDS; round++) {
        const uint64_t product_0 = (uint64_t)c0 * THRONG_PHILOX_MULTIPLIER_0;
        const uint64_t product_1 = (uint64_t)c2 * THRONG_PHILOX_MULTIPLIER_1;
        c0 = (uint32_t)(product_1 >> 32) ^ c1 ^ ((uint32_t)key + round * THRONG_PHILOX_KEY_STEP_0);
        c2 = (uint32_t)(product_0 >> 32) ^ c3 ^
             ((uint32_t)(key >> 32) + round * THRONG_PHILOX_KEY_STEP_1);
        c1 = (uint32_t)product_1;
        c3 = (uint32_t)product_0;
    }
    return (throng_words){{c0, c1, c2, c3}};
}

/* The vector form keeps each word in the low half of a 64-bit lane. The widening multiply ignores
 * the high halves, so they never need clearing. It is named by its builtin because immintrin.h
 * takes longer to compile than a whole method. */
#if defined(__AVX512F__)
#define THRONG_PHILOX_LANES 8
#elif defined(__AVX2__)
#define THRONG_PHILOX_LANES 4
#else
#define THRONG_PHILOX_LANES 2
#endif

typedef long long throng_signed_lanes __attribute__((vector_size(8 * THRONG_PHILOX_LANES)));
typedef uint64_t throng_lanes __attribute__((vector_size(8 * THRONG_PHILOX_LANES)));
typedef int throng_half_lanes __attribute__((vector_size(8 * THRONG_PHILOX_LANES)));

THRONG_FUNCTION throng_lanes throng_widening_multiply(throng_lanes lanes, uint32_t factor)
{
    const throng_lanes factors = (throng_lanes){0} + factor;
#if defined(__clang__) || !defined(__x86_64__)
    return (lanes & 0xFFFFFFFF) * factors;
#elif THRONG_PHILOX_LANES == 8
    return (throng_lanes)__builtin_ia32_pmuludq512_mask(
        (throng_half_lanes)lanes, (throng_half_lanes)factors, (throng_signed_lanes){0}, 0xFF);
#elif THRONG_PHILOX_LANES == 4
    return (throng_lanes)__builtin_ia32_pmuludq256((throng_half_lanes)lanes,
                                                   (throng_half_lanes)factors);
#else
    return (throng_lanes)__builtin_ia32_pmuludq128((throng_half_lanes)lanes,
                                                   (throng_half_lanes)factors);
#endif
}

/* The blocks with first counters c0, c0 + 1 and so on. `even` gets words 0 and 2 of each in turn,
 * and `odd` words 1 and 3: 2 * THRONG_PHILOX_LANES words each. */
THRONG_FUNCTION void throng_philox_lanes(uint64_t key, uint32_t c0, uint32_t c1, uint32_t c2,
                                         uint32_t c3, uint32_t *even, uint32_t *odd)
{
    static const uint64_t steps[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    throng_lanes v0;
    __builtin_memcpy(&v0, steps, sizeof v0);
    v0 += c0;
    throng_lanes v1 = (throng_lanes){0} + c1;
    throng_lanes v2 = (throng_lanes){0} + c2;
    throng_lanes v3 = (throng_lanes){0} + c3;
#pragma GCC unroll 10
    for (uint32_t round = 0; round < THRONG_PHILOX_ROUNDS; round++) {
        const throng_lanes product_0 = throng_widening_multiply(v0, THRONG_PHILOX_MULTIPLIER_0);
        const throng_lanes product_1 = throng_widening_multiply(v2, THRONG_PHILOX_MULTIPLIER_1);
        v0 = (product_1 >> 32) ^ v1 ^ ((uint32_t)key + round * THRONG_PHILOX_KEY_STEP_0);
        v2 = (product_0 >> 32) ^ v3 ^ ((uint32_t)(key >> 32) + round * THRONG_PHILOX_KEY_STEP_1);
        v1 = product_1;
        v3 = product_0;
    }
    v0 = (v0 & 0xFFFFFFFF) | v2 << 32;
    v1 = (v1 & 0xFFFFFFFF) | v3 << 32;
    __builtin_memcpy(even, &v0, sizeof v0);
    __builtin_memcpy(odd, &v1, sizeof v1);
}

#endif
