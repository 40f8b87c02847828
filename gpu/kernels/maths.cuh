/* The maths functions with C's meaning. C++ would find sqrt(i + 1) and pow(10, i) ambiguous, and
 * would work in float wherever an argument is one. Each namespace here hides CUDA's own overloads
 * from the code within it. */
#pragma once

#include <throng_cuda/sine.cuh>

/* clang-format off */
#define THRONG_CUDAS_FUNCTIONS(X)                                                                  \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atan2) X(atanh) X(cbrt) X(ceil) X(copysign)        \
    X(cosh) X(erf) X(erfc) X(exp) X(exp2) X(expm1) X(fabs) X(fdim) X(floor) X(fma) X(fmax) X(fmin) \
    X(fmod) X(hypot) X(ilogb) X(lgamma) X(llrint) X(llround) X(log) X(log10) X(log1p) X(log2)      \
    X(logb) X(lrint) X(lround) X(nearbyint) X(nextafter) X(remainder) X(rint) X(round)             \
    X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
/* clang-format on */
#define THRONG_MATHS_FUNCTIONS(X) THRONG_CUDAS_FUNCTIONS(X) X(cos) X(pow) X(sin)

namespace throng_typed
{
#define THRONG_USE_CUDAS_(name) using ::name;
THRONG_CUDAS_FUNCTIONS(THRONG_USE_CUDAS_)

template <class Real>
THRONG_FUNCTION Real sin(Real x)
{
    return sizeof x == sizeof(float) ? ::sinf(x) : throng_sine(x, 0);
}

template <class Real>
THRONG_FUNCTION Real cos(Real x)
{
    return sizeof x == sizeof(float) ? ::cosf(x) : throng_sine(x, 1);
}

/* gcc turns a square into a product, and objectives are full of them. CUDA's pow is some hundred
 * instructions, and a less exact square. */
template <class Real>
THRONG_FUNCTION Real pow(Real base, Real exponent)
{
    return exponent == 2 ? base * base : ::pow(base, exponent);
}
} // namespace throng_typed

/* As after <math.h>: everything is double. */
namespace throng_math
{
#define THRONG_IN_DOUBLE_(name)                                                                    \
    template <class... Numbers>                                                                    \
    THRONG_FUNCTION auto name(Numbers... numbers)                                                  \
    {                                                                                              \
        return throng_typed::name((double)numbers...);                                             \
    }
THRONG_MATHS_FUNCTIONS(THRONG_IN_DOUBLE_)
} // namespace throng_math

/* As after <tgmath.h>: float if all the arguments are. */
namespace throng_tgmath
{
float promoted(float);
template <class Number>
double promoted(Number);

#define THRONG_IN_COMMON_TYPE_(name)                                                               \
    template <class... Numbers>                                                                    \
    THRONG_FUNCTION auto name(Numbers... numbers)                                                  \
    {                                                                                              \
        using Real = decltype((promoted(numbers) + ...));                                          \
        return throng_typed::name((Real)numbers...);                                               \
    }
THRONG_MATHS_FUNCTIONS(THRONG_IN_COMMON_TYPE_)
} // namespace throng_tgmath

#define THRONG_USE_TGMATH_(name) using throng_tgmath::name;
