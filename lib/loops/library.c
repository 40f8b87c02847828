#include "library.h"

#include <string.h>

/* clang-format off */
#define SIMD(name, work) {name, work, SIMD_AS_NAMED, LIBRARY_PURE}
#define OURS(name, work) {name, work, SIMD_BY_OURS, LIBRARY_PURE}
#define PURE(name, work) {name, work, SIMD_NONE, LIBRARY_PURE}

static const library_function functions[] = {
    SIMD("fabs", 1), SIMD("abs", 1), SIMD("labs", 1), SIMD("llabs", 1), SIMD("copysign", 1),
    SIMD("fma", 1), SIMD("floor", 1), SIMD("ceil", 1), SIMD("trunc", 1), SIMD("rint", 1),
    SIMD("nearbyint", 1), SIMD("round", 3), SIMD("isnan", 1), SIMD("isinf", 1),
    SIMD("isinf_sign", 1), SIMD("isfinite", 1), SIMD("signbit", 1), SIMD("expect", 0),
    SIMD("nan", 0), SIMD("inf", 0), SIMD("huge_val", 0), OURS("fmax", 2), OURS("fmin", 2),
    SIMD("sqrt", 10),

    OURS("sin", 30), OURS("cos", 30), SIMD("tan", 50), SIMD("asin", 40), SIMD("acos", 40),
    SIMD("atan", 40), SIMD("atan2", 70), SIMD("sinh", 50), SIMD("cosh", 40), OURS("tanh", 50),
    OURS("exp", 25), SIMD("exp2", 25), SIMD("expm1", 30), SIMD("log", 25), SIMD("log2", 25),
    SIMD("log10", 30), SIMD("log1p", 35), OURS("pow", 70), SIMD("cbrt", 50), SIMD("hypot", 30),
    SIMD("erf", 40), SIMD("erfc", 50),

    PURE("asinh", 50), PURE("acosh", 50), PURE("atanh", 50), PURE("exp10", 30), PURE("lgamma", 100),
    PURE("tgamma", 200), PURE("j0", 100), PURE("j1", 100), PURE("jn", 200), PURE("y0", 100),
    PURE("y1", 100), PURE("yn", 200), PURE("fmod", 30), PURE("remainder", 30), PURE("fdim", 3),
    PURE("ldexp", 10), PURE("scalbn", 10), PURE("logb", 5), PURE("ilogb", 5), PURE("lround", 5),
    PURE("llround", 5), PURE("lrint", 2), PURE("llrint", 2), PURE("nextafter", 10),
    PURE("fpclassify", 3), PURE("isnormal", 3), PURE("popcount", 1), PURE("popcountll", 1),
    PURE("clz", 1), PURE("clzll", 1), PURE("ctz", 1), PURE("ctzll", 1), PURE("__assert_fail", 0),

    PURE("creal", 0), PURE("cimag", 0), PURE("conj", 1), PURE("complex", 0), PURE("cabs", 30),
    PURE("carg", 70), PURE("cexp", 90), PURE("clog", 130), PURE("csqrt", 70), PURE("cpow", 230),
    PURE("csin", 150), PURE("ccos", 150), PURE("ctan", 170), PURE("csinh", 150), PURE("ccosh", 150),
    PURE("ctanh", 170),

    {"sincos", 45, .kind = LIBRARY_WRITES}, {"frexp", 5, .kind = LIBRARY_WRITES},
    {"modf", 5, .kind = LIBRARY_WRITES}, {"memset", 5, .kind = LIBRARY_FILLS},
    {"memcpy", 5, .kind = LIBRARY_FILLS}, {"memmove", 5, .kind = LIBRARY_FILLS},
    {"malloc", 40, .kind = LIBRARY_ALLOCATES}, {"calloc", 60, .kind = LIBRARY_ALLOCATES},
    {"free", 30, .kind = LIBRARY_FREES},
};
/* clang-format on */

const library_function *library_function_named(const syntax_node *reference)
{
    static const char builtin[] = "__builtin_";
    if (!is_function_name(reference) || body_of(reference->declaration))
        return NULL;
    const char *name = reference->name;
    name += strncmp(name, builtin, strlen(builtin)) == 0 ? strlen(builtin) : 0;
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        const size_t length = strlen(functions[i].name);
        if (strncmp(name, functions[i].name, length) == 0 &&
            (!name[length] || (strchr("fl", name[length]) && !name[length + 1])))
            return &functions[i];
    }
    return NULL;
}

const library_function *library_function_of(const syntax_node *call)
{
    return library_function_named(bare(call->first));
}
