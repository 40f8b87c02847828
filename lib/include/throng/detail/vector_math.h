/* glibc declares its vector maths functions only under -ffast-math, which would break the handling
 * of NaN. Declaring them here lets loops that call them be vectorised all the same. */
#ifndef THRONG_DETAIL_VECTOR_MATH_H
#define THRONG_DETAIL_VECTOR_MATH_H

/* At run time the version is given: a header of the C library here would come before the source's
 * own _GNU_SOURCE. */
#ifdef THRONG_GLIBC_MINOR
#define THRONG_AT_RUN_TIME_
#else
#include <features.h>
#define THRONG_GLIBC_MINOR __GLIBC_MINOR__
#endif

#if defined(__x86_64__) && THRONG_GLIBC_MINOR && defined(__NO_MATH_ERRNO__) &&                     \
    !defined(__clang__) && !defined(__cplusplus)

#define THRONG_VECTOR_ __attribute__((simd("notinbranch")))
#define THRONG_VECTOR_UNARY_(name)                                                                 \
    THRONG_VECTOR_ double(name)(double);                                                           \
    THRONG_VECTOR_ float(name##f)(float);
#define THRONG_VECTOR_BINARY_(name)                                                                \
    THRONG_VECTOR_ double(name)(double, double);                                                   \
    THRONG_VECTOR_ float(name##f)(float, float);

/* The vector sine and cosine can pass 1 by a rounding error, which makes sqrt(1 - cos(x)) NaN.
 * Another name also keeps them from being merged into a sincos, which is never vectorised. */
#define THRONG_BOUNDED_WAVE_(real, name, head)                                                     \
    THRONG_VECTOR_ __attribute__((const)) real throng_unbounded_##name##_(real) __asm__(#name);    \
    head(real angle)                                                                               \
    {                                                                                              \
        if (__builtin_constant_p(angle))                                                           \
            return __builtin_##name(angle);                                                        \
        const real wave = throng_unbounded_##name##_(angle);                                       \
        return __builtin_fabs(wave) > 1 ? (real)__builtin_copysign(1, wave) : wave;                \
    }

#define THRONG_VECTOR_WAVE_(real, name)                                                            \
    THRONG_BOUNDED_WAVE_(real, name, extern inline __attribute__((gnu_inline)) real(name))

/* clang-format off */
#ifdef THRONG_SCALAR_WAVES /* loops that are vectorised name their own: see shared_loops.h */
#elif defined(THRONG_AT_RUN_TIME_)
THRONG_VECTOR_WAVE_(double, cos) THRONG_VECTOR_WAVE_(float, cosf)
THRONG_VECTOR_WAVE_(double, sin) THRONG_VECTOR_WAVE_(float, sinf)
#else /* the built-in problems need no bound, and save its time */
THRONG_VECTOR_UNARY_(cos) THRONG_VECTOR_UNARY_(sin)
#endif

THRONG_VECTOR_UNARY_(exp) THRONG_VECTOR_UNARY_(log) THRONG_VECTOR_BINARY_(pow)

#if THRONG_GLIBC_MINOR >= 35
THRONG_VECTOR_UNARY_(tan) THRONG_VECTOR_UNARY_(acos) THRONG_VECTOR_UNARY_(asin)
THRONG_VECTOR_UNARY_(atan) THRONG_VECTOR_UNARY_(cosh) THRONG_VECTOR_UNARY_(sinh)
THRONG_VECTOR_UNARY_(tanh) THRONG_VECTOR_UNARY_(exp2) THRONG_VECTOR_UNARY_(expm1)
THRONG_VECTOR_UNARY_(log2) THRONG_VECTOR_UNARY_(log10) THRONG_VECTOR_UNARY_(log1p)
THRONG_VECTOR_UNARY_(cbrt) THRONG_VECTOR_UNARY_(erf) THRONG_VECTOR_UNARY_(erfc)
THRONG_VECTOR_BINARY_(atan2) THRONG_VECTOR_BINARY_(hypot)
#endif
/* clang-format on */

#endif
#endif
