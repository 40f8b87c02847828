/* Philox4x32-10 (Salmon et al., 2011), bit for bit as cuRAND computes it: one block at a time, or
 * a vector of consecutive blocks. */
#ifndef THRONG_KERNEL_PHILOX_H
#define THRONG_KERNEL_PHILOX_H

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
    const throng_words words = {{c0, c1, c2, c3}};
    return words;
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
    const throng_lanes zeros = {0}, factors = zeros + factor;
#if defined(__clang__) || !defined(__x86_64__)
    return (lanes & 0xFFFFFFFF) * factors;
#elif THRONG_PHILOX_LANES == 8
    return (throng_lanes)__builtin_ia32_pmuludq512_mask(
        (throng_half_lanes)lanes, (throng_half_lanes)factors, (throng_signed_lanes)zeros, 0xFF);
#elif THRONG_PHILOX_LANES == 4
    return (throng_lanes)__builtin_ia32_pmuludq256((throng_half_lanes)lanes,
                                                   (throng_half_lanes)factors);
#else
    return (throng_lanes)__builtin_ia32_pmuludq128((throng_half_lanes)lanes,
                                                   (throng_half_lanes)factors);
#endif
}

THRONG_FUNCTION void throng_philox_round(throng_lanes words[4], uint32_t key_0, uint32_t key_1)
{
    const throng_lanes product_0 = throng_widening_multiply(words[0], THRONG_PHILOX_MULTIPLIER_0);
    const throng_lanes product_1 = throng_widening_multiply(words[2], THRONG_PHILOX_MULTIPLIER_1);
    words[0] = (product_1 >> 32) ^ words[1] ^ key_0;
    words[2] = (product_0 >> 32) ^ words[3] ^ key_1;
    words[1] = product_1;
    words[3] = product_0;
}

/* A round waits on the one before, so it takes several vectors to keep the multipliers busy. */
enum { THRONG_PHILOX_VECTORS = 4 };

/* The blocks with first counters c0, c0 + 1 and so on: THRONG_PHILOX_LANES for each of `vectors`,
 * which must be a constant. `even` gets words 0 and 2 of each in turn, and `odd` words 1 and 3. */
THRONG_FUNCTION void throng_philox_lanes(int vectors, uint64_t key, uint32_t c0, uint32_t c1,
                                         uint32_t c2, uint32_t c3, uint32_t *even, uint32_t *odd)
{
    static const uint64_t steps[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    const throng_lanes zeros = {0};
    throng_lanes words[THRONG_PHILOX_VECTORS][4];
#pragma GCC unroll 4
    for (int k = 0; k < vectors; k++) {
        __builtin_memcpy(&words[k][0], steps, sizeof(throng_lanes));
        words[k][0] += c0 + (uint32_t)k * THRONG_PHILOX_LANES;
        words[k][1] = zeros + c1;
        words[k][2] = zeros + c2;
        words[k][3] = zeros + c3;
    }
#pragma GCC unroll 10
    for (uint32_t round = 0; round < THRONG_PHILOX_ROUNDS; round++) {
#pragma GCC unroll 4
        for (int k = 0; k < vectors; k++)
            throng_philox_round(words[k], (uint32_t)key + round * THRONG_PHILOX_KEY_STEP_0,
                                (uint32_t)(key >> 32) + round * THRONG_PHILOX_KEY_STEP_1);
    }
#pragma GCC unroll 4
    for (int k = 0; k < vectors; k++) {
        const throng_lanes evens = (words[k][0] & 0xFFFFFFFF) | words[k][2] << 32;
        const throng_lanes odds = (words[k][1] & 0xFFFFFFFF) | words[k][3] << 32;
        __builtin_memcpy(even + 2 * THRONG_PHILOX_LANES * k, &evens, sizeof evens);
        __builtin_memcpy(odd + 2 * THRONG_PHILOX_LANES * k, &odds, sizeof odds);
    }
}

#endif
