#include "builtins.h"

#include "cpu/unit/method_unit.h"
#include "cpu/unit/objective_unit.h"

/* Generated: BUILTINS(X) calls X(algorithms, pso) and so on. */
#include <builtin_list.h>

#ifdef __x86_64__
#define EACH_SIMD(X, top, name, real)                                                              \
    X(top, name, real, portable, PORTABLE)                                                         \
    X(top, name, real, avx2, AVX2) X(top, name, real, avx512, AVX512)
#else
#define EACH_SIMD(X, top, name, real) X(top, name, real, portable, PORTABLE)
#endif

typedef method_unit algorithms_unit;
typedef throng_compiled_entry problems_unit;

#define DECLARE_UNIT(top, name, real, simd, SIMD) extern const top##_unit name##_##real##_##simd[];
#define DECLARE(top, name)                                                                         \
    plugin_entry register_##name;                                                                  \
    THRONG_EMBED(name##_compiled_text, #top "/" #name "/" #name "_kernel.h");                      \
    EACH_SIMD(DECLARE_UNIT, top, name, f64) EACH_SIMD(DECLARE_UNIT, top, name, f32)
BUILTINS(DECLARE)

#define UNIT(top, name, real, simd, SIMD) [THRONG_SIMD_##SIMD] = name##_##real##_##simd,
#define ELEMENT(top, name)                                                                         \
    {register_##name,                                                                              \
     name##_compiled_text,                                                                         \
     {{EACH_SIMD(UNIT, top, name, f64)}, {EACH_SIMD(UNIT, top, name, f32)}}},
const builtin builtins[] = {BUILTINS(ELEMENT){0}};
