/* Precedes an objective's source, and makes C++ as much like C as macros can. It opens two
 * namespaces, which its caller closes: the source's own names hide those of the library. */
#pragma once

namespace throng_math
{

/* A void pointer that converts as C's does. */
struct throng_any_pointer {
    void *address;
    template <class Target>
    __device__ operator Target *() const
    {
        return (Target *)address;
    }
};

THRONG_FUNCTION throng_any_pointer malloc(size_t size)
{
    return {::malloc(size)};
}

THRONG_FUNCTION throng_any_pointer calloc(size_t count, size_t size)
{
    void *address = ::malloc(count * size);
    return {address ? memset(address, 0, count * size) : nullptr};
}

THRONG_FUNCTION int abs(int number)
{
    return ::abs(number);
}

/* C would drop the fraction, which nobody means. */
template <class Real>
requires((Real)0.5 != 0) int abs(Real use_fabs) = delete;

/* Those whose last parameter is no real. CUDA's overloads would be ambiguous for an integer. */
#define THRONG_OF_DOUBLE_(name, Last)                                                              \
    THRONG_FUNCTION double name(double number, Last last)                                          \
    {                                                                                              \
        return ::name(number, last);                                                               \
    }
THRONG_OF_DOUBLE_(frexp, int *)
THRONG_OF_DOUBLE_(ldexp, int)
THRONG_OF_DOUBLE_(scalbn, int)

THRONG_FUNCTION double remquo(double dividend, double divisor, int *quotient)
{
    return ::remquo(dividend, divisor, quotient);
}

#define THRONG_CLASSIFY_(name)                                                                     \
    THRONG_FUNCTION int name(double number)                                                        \
    {                                                                                              \
        return ::name(number);                                                                     \
    }
THRONG_CLASSIFY_(isfinite)
THRONG_CLASSIFY_(isinf)
THRONG_CLASSIFY_(isnan)
THRONG_CLASSIFY_(signbit)

namespace source
{

constexpr int throng_team_width = THRONG_OBJECTIVE_WIDTH;
using throng_team = throng_lanes<throng_team_width>;

#if THRONG_TYPE_GENERIC
THRONG_MATHS_FUNCTIONS(THRONG_USE_TGMATH_)
#endif

/* For a source that the host has not translated. NVRTC has no variable-length arrays. But the
 * dimension is known, so `double y[n]` compiles once the objective's second parameter is a
 * template's. The first line finishes the declaration that the source has begun. */
#if THRONG_CONSTANT_DIM && THRONG_FURTHER_VALUES
#define objectives(x, n, ...)                                                                      \
    throng_returned();                                                                             \
    template <n>                                                                                   \
    void objectives(x, __VA_ARGS__)
#elif THRONG_CONSTANT_DIM
#define objective(x, n, ...)                                                                       \
    throng_returned();                                                                             \
    template <n>                                                                                   \
    decltype(throng_returned()) objective(x, ##__VA_ARGS__)
#endif

#include <throng_cuda/keywords.cuh>
