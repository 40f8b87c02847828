/* C's complex types and <complex.h>, for translated.cuh. The functions work in double. Branch cuts
 * and signed zeros are C's; an infinite argument may give NaN where C gives an infinity. */
#pragma once

template <class Real>
struct throng_complex {
    Real throng_re, throng_im;

    throng_complex() = default;
    __device__ constexpr throng_complex(Real re, Real im = 0) : throng_re(re), throng_im(im)
    {
    }
    template <class Other>
    __device__ constexpr throng_complex(throng_complex<Other> z)
        : throng_re(z.throng_re), throng_im(z.throng_im)
    {
    }

    __device__ constexpr explicit operator bool() const
    {
        return throng_re != 0 || throng_im != 0;
    }
    template <class Number>
    __device__ constexpr explicit operator Number() const
    {
        return (Number)throng_re;
    }
};

template <class Type>
constexpr bool throng_is_complex = false;
template <class Real>
constexpr bool throng_is_complex<throng_complex<Real>> = true;

/* The parts of any number. */
template <class Number>
THRONG_FUNCTION constexpr auto throng_re_of(Number z)
{
    if constexpr (throng_is_complex<Number>)
        return z.throng_re;
    else
        return z;
}

template <class Number>
THRONG_FUNCTION constexpr auto throng_im_of(Number z)
{
    if constexpr (throng_is_complex<Number>)
        return z.throng_im;
    else
        return Number();
}

template <class Real>
THRONG_FUNCTION constexpr throng_complex<Real> throng_make_complex(Real re, Real im)
{
    return {re, im};
}
#define __builtin_complex throng_make_complex

/* ---- Operators ---- */

/* Opens an operator on a + bi and c + di. As in C, a real operand has no imaginary part at all,
 * which keeps the signs of zeros and keeps infinities from becoming NaN. */
#define THRONG_COMPLEX_OPERATOR_(sign)                                                             \
    template <class Left, class Right>                                                             \
    requires(throng_is_complex<Left> || throng_is_complex<Right>) THRONG_FUNCTION constexpr auto   \
    operator sign(Left left, Right right)
#define THRONG_PARTS_                                                                              \
    using Real = decltype(throng_re_of(left) + throng_re_of(right));                               \
    const Real a = throng_re_of(left), b = throng_im_of(left);                                     \
    const Real c = throng_re_of(right), d = throng_im_of(right)

THRONG_COMPLEX_OPERATOR_(+)
{
    THRONG_PARTS_;
    return throng_complex<Real>(a + c, !throng_is_complex<Left>    ? d
                                       : !throng_is_complex<Right> ? b
                                                                   : b + d);
}

THRONG_COMPLEX_OPERATOR_(-)
{
    THRONG_PARTS_;
    return throng_complex<Real>(a - c, throng_is_complex<Left> ? b - d : -d);
}

THRONG_COMPLEX_OPERATOR_(*)
{
    THRONG_PARTS_;
    if (!throng_is_complex<Left>)
        return throng_complex<Real>(a * c, a * d);
    if (!throng_is_complex<Right>)
        return throng_complex<Real>(a * c, b * c);
    return throng_complex<Real>(a * c - b * d, a * d + b * c);
}

/* Smith's method, which squares nothing. */
THRONG_COMPLEX_OPERATOR_(/)
{
    THRONG_PARTS_;
    if (!throng_is_complex<Right> || (c == 0 && d == 0))
        return throng_complex<Real>(a / c, b / c);
    if ((c < 0 ? -c : c) < (d < 0 ? -d : d)) {
        const Real ratio = c / d, divisor = c * ratio + d;
        return throng_complex<Real>((a * ratio + b) / divisor, (b * ratio - a) / divisor);
    }
    const Real ratio = d / c, divisor = d * ratio + c;
    return throng_complex<Real>((b * ratio + a) / divisor, (b - a * ratio) / divisor);
}

template <class Left, class Right>
requires(throng_is_complex<Left> || throng_is_complex<Right>) THRONG_FUNCTION constexpr bool
operator==(Left left, Right right)
{
    THRONG_PARTS_;
    return a == c && b == d;
}

#define THRONG_COMPLEX_ASSIGNMENT_(sign)                                                           \
    template <class Left, class Right>                                                             \
    requires(throng_is_complex<Left> || throng_is_complex<Right>) THRONG_FUNCTION Left &           \
    operator sign##=(Left &left, Right right)                                                      \
    {                                                                                              \
        return left = (Left)(left sign right);                                                     \
    }
THRONG_COMPLEX_ASSIGNMENT_(+)
THRONG_COMPLEX_ASSIGNMENT_(-)
THRONG_COMPLEX_ASSIGNMENT_(*)
THRONG_COMPLEX_ASSIGNMENT_(/)

template <class Real>
THRONG_FUNCTION constexpr throng_complex<Real> operator+(throng_complex<Real> z)
{
    return z;
}

template <class Real>
THRONG_FUNCTION constexpr throng_complex<Real> operator-(throng_complex<Real> z)
{
    return {-z.throng_re, -z.throng_im};
}

/* ---- Functions ---- */

#define THRONG_Z_ throng_complex<double>

THRONG_FUNCTION double creal(THRONG_Z_ z)
{
    return z.throng_re;
}

THRONG_FUNCTION double cimag(THRONG_Z_ z)
{
    return z.throng_im;
}

THRONG_FUNCTION double cabs(THRONG_Z_ z)
{
    return hypot(creal(z), cimag(z));
}

THRONG_FUNCTION double carg(THRONG_Z_ z)
{
    return atan2(cimag(z), creal(z));
}

THRONG_FUNCTION THRONG_Z_ conj(THRONG_Z_ z)
{
    return {creal(z), -cimag(z)};
}

THRONG_FUNCTION THRONG_Z_ cproj(THRONG_Z_ z)
{
    return isinf(creal(z)) || isinf(cimag(z)) ? THRONG_Z_(INFINITY, copysign(0.0, cimag(z))) : z;
}

THRONG_FUNCTION THRONG_Z_ throng_times_i(THRONG_Z_ z)
{
    return {-cimag(z), creal(z)};
}

THRONG_FUNCTION THRONG_Z_ throng_over_i(THRONG_Z_ z)
{
    return {cimag(z), -creal(z)};
}

static inline THRONG_Z_ cexp(THRONG_Z_ z)
{
    const double size = exp(creal(z)), angle = cimag(z);
    return {size * cos(angle), angle == 0 ? angle : size * sin(angle)};
}

static inline THRONG_Z_ clog(THRONG_Z_ z)
{
    const double large = fmax(fabs(creal(z)), fabs(cimag(z)));
    const double small = fmin(fabs(creal(z)), fabs(cimag(z)));
    const double size = cabs(z);
    const bool is_near_one = size > 0.7 && size < 1.4;
    return {is_near_one ? log1p(fma(large - 1, large + 1, small * small)) / 2 : log(size), carg(z)};
}

static inline THRONG_Z_ cpow(THRONG_Z_ base, THRONG_Z_ exponent)
{
    return !base && creal(exponent) > 0 ? THRONG_Z_(0) : cexp(exponent * clog(base));
}

static inline THRONG_Z_ csqrt(THRONG_Z_ z)
{
    if (!z)
        return {0, cimag(z)};
    const double large = sqrt(fabs(creal(z)) / 2 + cabs(z) / 2);
    const double small = fabs(cimag(z)) / (2 * large);
    return creal(z) >= 0 ? THRONG_Z_(large, copysign(small, cimag(z)))
                         : THRONG_Z_(small, copysign(large, cimag(z)));
}

static inline THRONG_Z_ csinh(THRONG_Z_ z)
{
    return {sinh(creal(z)) * cos(cimag(z)), cosh(creal(z)) * sin(cimag(z))};
}

static inline THRONG_Z_ ccosh(THRONG_Z_ z)
{
    return {cosh(creal(z)) * cos(cimag(z)), sinh(creal(z)) * sin(cimag(z))};
}

/* This and the inverses are Kahan's formulas, which neither overflow early nor cancel. */
static inline THRONG_Z_ ctanh(THRONG_Z_ z)
{
    const double x = creal(z), y = cimag(z);
    if (fabs(x) > 22)
        return {copysign(1.0, x), 4 * sin(y) * cos(y) * exp(-2 * fabs(x))};
    const double t = tan(y), beta = 1 + t * t, s = sinh(x);
    return THRONG_Z_(beta * sqrt(1 + s * s) * s, t) / (1 + beta * s * s);
}

static inline THRONG_Z_ casin(THRONG_Z_ z)
{
    const THRONG_Z_ minus = csqrt(1 - z), plus = csqrt(1 + z);
    return {atan2(creal(z), creal(minus * plus)), asinh(cimag(conj(minus) * plus))};
}

static inline THRONG_Z_ cacos(THRONG_Z_ z)
{
    const THRONG_Z_ minus = csqrt(1 - z), plus = csqrt(1 + z);
    return {2 * atan2(creal(minus), creal(plus)), asinh(cimag(conj(plus) * minus))};
}

static inline THRONG_Z_ cacosh(THRONG_Z_ z)
{
    const THRONG_Z_ minus = csqrt(z - 1), plus = csqrt(z + 1);
    return {asinh(creal(conj(minus) * plus)), 2 * atan2(cimag(minus), creal(plus))};
}

static inline THRONG_Z_ catanh(THRONG_Z_ z)
{
    const double x = fabs(creal(z)), y = cimag(z);
    return {copysign(log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, creal(z)),
            atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

THRONG_FUNCTION THRONG_Z_ ccos(THRONG_Z_ z)
{
    return ccosh(throng_times_i(z));
}

#define THRONG_TURNED_(name, other)                                                                \
    THRONG_FUNCTION THRONG_Z_ name(THRONG_Z_ z)                                                    \
    {                                                                                              \
        return throng_over_i(other(throng_times_i(z)));                                            \
    }
THRONG_TURNED_(csin, csinh)
THRONG_TURNED_(ctan, ctanh)
THRONG_TURNED_(catan, catanh)
THRONG_TURNED_(casinh, casin)

/* ---- In float, and for <tgmath.h> ---- */

/* clang-format off */
#define THRONG_COMPLEX_FORMS_(X)                                                                   \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cos) X(cosh) X(exp) X(log) X(sin) X(sinh) \
    X(sqrt) X(tan) X(tanh)
/* clang-format on */

#define THRONG_IN_FLOAT_(Result, name)                                                             \
    THRONG_FUNCTION Result name##f(throng_complex<float> z)                                        \
    {                                                                                              \
        return name(z);                                                                            \
    }
#define THRONG_FORM_IN_FLOAT_(name) THRONG_IN_FLOAT_(throng_complex<float>, c##name)
THRONG_COMPLEX_FORMS_(THRONG_FORM_IN_FLOAT_)
THRONG_IN_FLOAT_(throng_complex<float>, conj)
THRONG_IN_FLOAT_(throng_complex<float>, cproj)
THRONG_IN_FLOAT_(float, creal)
THRONG_IN_FLOAT_(float, cimag)
THRONG_IN_FLOAT_(float, cabs)
THRONG_IN_FLOAT_(float, carg)

THRONG_FUNCTION throng_complex<float> cpowf(throng_complex<float> base,
                                            throng_complex<float> exponent)
{
    return cpow(base, exponent);
}

#if THRONG_TYPE_GENERIC
#define THRONG_GENERIC_FORM_(name)                                                                 \
    template <class Real>                                                                          \
    THRONG_FUNCTION throng_complex<Real> name(throng_complex<Real> z)                              \
    {                                                                                              \
        return c##name(z);                                                                         \
    }
THRONG_COMPLEX_FORMS_(THRONG_GENERIC_FORM_)

template <class Real>
THRONG_FUNCTION Real fabs(throng_complex<Real> z)
{
    return cabs(z);
}

template <class Left, class Right>
requires(throng_is_complex<Left> || throng_is_complex<Right>) THRONG_FUNCTION
    auto pow(Left base, Right exponent)
{
    return (decltype(base * exponent))cpow(base, exponent);
}
#endif
