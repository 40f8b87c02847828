/* The processor's instruction sets. */
#ifndef THRONG_LIB_CPU_SIMD_H
#define THRONG_LIB_CPU_SIMD_H

#include <throng/backend.h>

/* Resolves auto to the widest set, and refuses one that this processor lacks. */
throng_status choose_simd(throng_simd wanted, throng_simd *chosen);

/* What the compiler is told, as in the build. */
const char *simd_flags(throng_simd simd);

/* Such as "AMD EPYC 9654 (avx512)". */
const char *describe_processor(throng_simd simd);

#endif
