#include "builtins.h"

#include "cpu/unit/method_unit.h"
#include "cpu/unit/objective_unit.h"

/* Generated: FOLDERS(X) calls X(pso), KERNELS(X) calls X(algorithms, pso, pso), and so on. */
#include <builtin_list.h>

#ifdef __x86_64__
#define EACH_SIMD(X, top, name, real)                                                              \
    X(top, name, real, portable, PORTABLE)                                                         \
    X(top, name, real, avx2, AVX2) X(top, name, real, avx512, AVX512)
#else
#define EACH_SIMD(X, top, name, real) X(top, name, real, portable, PORTABLE)
#endif

typedef throng_method_unit algorithms_unit;
typedef throng_compiled_entry problems_unit;

#define DECLARE_UNIT(top, name, real, simd, SIMD) extern const top##_unit name##_##real##_##simd[];
#define DECLARE(top, folder, name)                                                                 \
    THRONG_EMBED(name##_compiled_text, #top "/" #folder "/" #name "_kernel.h");                    \
    EACH_SIMD(DECLARE_UNIT, top, name, f64) EACH_SIMD(DECLARE_UNIT, top, name, f32)
KERNELS(DECLARE)

#define UNIT(top, name, real, simd, SIMD) [THRONG_SIMD_##SIMD] = name##_##real##_##simd,
#define KERNEL(top, folder, name)                                                                  \
    {name##_compiled_text, {{EACH_SIMD(UNIT, top, name, f64)}, {EACH_SIMD(UNIT, top, name, f32)}}},
const builtin_kernel builtin_kernels[] = {KERNELS(KERNEL){0}};

#define DECLARE_PLUGIN(folder) plugin_entry register_##folder;
FOLDERS(DECLARE_PLUGIN)

#define PLUGIN(folder) register_##folder,
plugin_entry *const builtin_plugins[] = {FOLDERS(PLUGIN) NULL};
