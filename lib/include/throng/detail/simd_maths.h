/* The maths functions that vectorised loops call in place of the library's. */
#ifndef THRONG_DETAIL_SIMD_MATHS_H
#define THRONG_DETAIL_SIMD_MATHS_H

#include <throng/detail/vector_math.h>

#ifndef THRONG_FUNCTION
#define THRONG_FUNCTION static inline __attribute__((always_inline, unused))
#endif

/* A call of `called`, which is `name` or its form for floats. */
#define THRONG_IN_SIMD(name, called, ...)                                                          \
    _Generic(called(__VA_ARGS__), float                                                            \
             : throng_simd_##name##f, default                                                      \
             : throng_simd_##name)(__VA_ARGS__)

/* ---- fmax and fmin, which compilers leave as calls ---- */

#define THRONG_SIMD_EXTREMUM_(real, name, beats)                                                   \
    THRONG_FUNCTION real throng_simd_##name(real a, real b)                                        \
    {                                                                                              \
        return ((b beats a) | (a != a)) ? b : a;                                                   \
    }

/* ---- sin and cos, which they would merge into a sincos ---- */

#ifdef THRONG_VECTOR_
#define THRONG_SIMD_WAVE_(real, name)                                                              \
    THRONG_BOUNDED_WAVE_(real, name, THRONG_FUNCTION real throng_simd_##name)
#else
#define THRONG_SIMD_WAVE_(real, name)                                                              \
    THRONG_FUNCTION real throng_simd_##name(real angle)                                            \
    {                                                                                              \
        return __builtin_##name(angle);                                                            \
    }
#endif

/* clang-format off */
THRONG_SIMD_EXTREMUM_(double, fmax, >) THRONG_SIMD_EXTREMUM_(float, fmaxf, >)
THRONG_SIMD_EXTREMUM_(double, fmin, <) THRONG_SIMD_EXTREMUM_(float, fminf, <)
THRONG_SIMD_WAVE_(double, sin) THRONG_SIMD_WAVE_(float, sinf)
THRONG_SIMD_WAVE_(double, cos) THRONG_SIMD_WAVE_(float, cosf)
/* clang-format on */

/* ---- pow ----
 * The vector library takes each lane with a base of zero or less aside, at ten times the cost. */

#ifdef THRONG_VECTOR_
#define THRONG_LIBRARY_POWER_(f) (pow##f)
#else
#define THRONG_LIBRARY_POWER_(f) __builtin_pow##f
#endif

#define THRONG_SIMD_POWER_(real, f)                                                                \
    THRONG_FUNCTION real throng_simd_pow##f(real base, real exponent)                              \
    {                                                                                              \
        const real square = base * base;                                                           \
        if (__builtin_constant_p(exponent) && (exponent == 2 || exponent == 3 || exponent == 4))   \
            return exponent == 2 ? square : square * (exponent == 3 ? base : square);              \
        const real huge = __builtin_huge_val##f();                                                 \
        const real half = exponent / 2;                                                            \
        const real of_size =                                                                       \
            THRONG_LIBRARY_POWER_(f)(__builtin_fabs##f(base) + (base == 0 ? 1 : 0), exponent);     \
        const real of_zero = exponent > 0 ? 0 : exponent < 0 ? huge : exponent + 1;                \
        const real size = base == 0 ? of_zero : of_size;                                           \
        const real of_whole =                                                                      \
            __builtin_rint##f(half) == half ? size : __builtin_copysign##f(size, base);            \
        const real of_fraction = ((base < 0) & (base > -huge)) ? __builtin_nan##f("") : size;      \
        return __builtin_rint##f(exponent) == exponent ? of_whole : of_fraction;                   \
    }

    /* clang-format off */
THRONG_SIMD_POWER_(double, ) THRONG_SIMD_POWER_(float, f)
/* clang-format on */

/* ---- exp and tanh ----
 * The vector library takes each lane that underflows aside, at ten times the cost, and the tail of
 * a Gaussian is all such lanes. A call also spills every register. These are within 1 and 3 ulp. */

#ifdef __FP_FAST_FMA
#define THRONG_MULTIPLY_ADD_ __builtin_fma
#else
#define THRONG_MULTIPLY_ADD_(a, b, c) ((a) * (b) + (c))
#endif

        typedef union throng_number_bits_ {
    double number;
    unsigned long long bits;
} throng_number_bits_;

/* Returns e^x / 2^n - 1 for the nearest whole n, and leaves n + 2046 in the low bits of `turns`.
 * The polynomial interpolates at Chebyshev's nodes. */
THRONG_FUNCTION double throng_reduced_expm1_(double x, unsigned long long *turns)
{
    const double rounder = 0x1.8p52 + 2046;
    const throng_number_bits_ shifted = {THRONG_MULTIPLY_ADD_(x, 0x1.71547652b82fep0, rounder)};
    const double n = shifted.number - rounder;
    const double r = THRONG_MULTIPLY_ADD_(n, -0x1.a39ef35793c76p-33,
                                          THRONG_MULTIPLY_ADD_(n, -0x1.62e42feep-1, x));
    const double square = r * r;
    double sum = THRONG_MULTIPLY_ADD_(0x1.af38a0d2d9620p-26, r, 0x1.28917e2c43a66p-22);
    sum = THRONG_MULTIPLY_ADD_(
        sum, square, THRONG_MULTIPLY_ADD_(0x1.71de0db21e27fp-19, r, 0x1.a019b9133a48ap-16));
    sum = THRONG_MULTIPLY_ADD_(
        sum, square, THRONG_MULTIPLY_ADD_(0x1.a01a01a7c327ap-13, r, 0x1.6c16c1788a49bp-10));
    sum = THRONG_MULTIPLY_ADD_(sum, square,
                               THRONG_MULTIPLY_ADD_(0x1.11111111109b4p-7, r, 0x1.5555555553d67p-5));
    sum = THRONG_MULTIPLY_ADD_(sum, square,
                               THRONG_MULTIPLY_ADD_(0x1.5555555555556p-3, r, 0x1.0000000000001p-1));
    *turns = shifted.bits;
    return THRONG_MULTIPLY_ADD_(sum, square, r);
}

/* From an exponent with its bias of 1023, in the low bits. */
THRONG_FUNCTION double throng_power_of_two_(unsigned long long exponent)
{
    const throng_number_bits_ power = {.bits = exponent << 52};
    return power.number;
}

/* In two steps, so that the result may be subnormal or infinite. A lane far beyond those would
 * make subnormals by chance, which are slow. */
THRONG_FUNCTION double throng_simd_exp(double x)
{
    unsigned long long turns = 0;
    const int is_beyond = __builtin_fabs(x) > 746;
    const double rest = throng_reduced_expm1_(is_beyond ? 0 : x, &turns);
    const double first = throng_power_of_two_(turns >> 1);
    const double second = throng_power_of_two_(turns - (turns >> 1));
    const double half = THRONG_MULTIPLY_ADD_(rest, first, first);
    const double beyond = x > 0 ? __builtin_huge_val() : 0;
    return is_beyond ? beyond : half * second;
}

THRONG_FUNCTION double throng_simd_tanh(double x)
{
    unsigned long long turns = 0;
    const double size = __builtin_fabs(x);
    const double rest = throng_reduced_expm1_(2 * size, &turns);
    const double power = throng_power_of_two_(turns - 1023);
    const double rise = THRONG_MULTIPLY_ADD_(rest, power, power - 1);
    return __builtin_copysign(size > 20 ? 1 : rise / (rise + 2), x);
}

THRONG_FUNCTION float throng_simd_expf(float x)
{
    return (float)throng_simd_exp(x);
}

THRONG_FUNCTION float throng_simd_tanhf(float x)
{
    return (float)throng_simd_tanh(x);
}

#endif
