#include "../builtins.h"

#include <string.h>

#include <throng/support/error.h>

#include "../cpu/backend.h"
#include "../cpu/unit/method_unit.h"
#include "../cpu/unit/objective_unit.h"
#include "../plugin.h"
#include "../problem/problem.h"

/* Generated: FOLDERS(X) calls X(folder), and KERNELS(X) calls X(top, folder, name, precisions). */
#include <builtin_list.h>

#ifdef __x86_64__
#define EACH_SIMD(X, top, name, real)                                                              \
    X(top, name, real, portable, PORTABLE)                                                         \
    X(top, name, real, avx2, AVX2) X(top, name, real, avx512, AVX512)
#else
#define EACH_SIMD(X, top, name, real) X(top, name, real, portable, PORTABLE)
#endif
#define F64(X, top, name) EACH_SIMD(X, top, name, f64)
#define BOTH(X, top, name) F64(X, top, name) EACH_SIMD(X, top, name, f32)

enum { is_f32_f64, is_f32_f32 };
typedef throng_method_unit algorithms_unit;
typedef throng_compiled_entry problems_unit;

#define DECLARE_UNIT(top, name, real, simd, SIMD) extern const top##_unit name##_##real##_##simd[];
#define DECLARE(top, folder, name, precisions)                                                     \
    THRONG_EMBED(name##_compiled_text, #top "/" #folder "/" #name "_kernel.h");                    \
    precisions(DECLARE_UNIT, top, name)
KERNELS(DECLARE)

#define UNIT(top, name, real, simd, SIMD)                                                          \
    [is_f32_##real][THRONG_SIMD_##SIMD] = name##_##real##_##simd,
#define KERNEL(top, folder, name, precisions) {name##_compiled_text, {precisions(UNIT, top, name)}},
const builtin_kernel builtin_kernels[] = {KERNELS(KERNEL){0}};

#define DECLARE_PLUGIN(folder) plugin_entry register_##folder;
FOLDERS(DECLARE_PLUGIN)

throng_status register_built_ins(const throng_host *host, throng_context *context)
{
#define PLUGIN(folder) register_##folder,
    static plugin_entry *const entries[] = {FOLDERS(PLUGIN) NULL};
    host_table.set_optimum = set_problem_optimum;
    complete_host_table(&host_table);
    TRY(host->add_backend(context, &cpu_backend));
    for (plugin_entry *const *entry = entries; *entry; entry++)
        TRY((*entry)(host, context));
    return THRONG_OK;
}

const builtin_kernel *find_builtin_kernel(const throng_source *source)
{
    for (const builtin_kernel *kernel = builtin_kernels; source->text && kernel->text; kernel++)
        if (strcmp(kernel->text, source->text) == 0)
            return kernel;
    return NULL;
}
