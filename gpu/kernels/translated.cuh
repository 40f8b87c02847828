/* What a source needs once lib/source/cuda.c has translated it. It is included within the source's
 * namespace, after dialect.cuh. */
#pragma once

#undef class
#undef explicit
#undef operator
#undef requires
#undef template
#undef this
#undef typename
#undef using

/* ---- Types ---- */

template <class Type>
using throng_type = Type;

template <class Type>
struct throng_unreferenced {
    using throng_is = Type;
};
template <class Type>
struct throng_unreferenced<Type &> : throng_unreferenced<Type> {
};
template <class Type>
using throng_value_type = typename throng_unreferenced<Type>::throng_is;

#define THRONG_TYPE(...) throng_type<__VA_ARGS__>
#define THRONG_TYPE_OF(...) throng_value_type<decltype((__VA_ARGS__))>

template <class One, class Other>
constexpr bool throng_is_same = false;
template <class Type>
constexpr bool throng_is_same<Type, Type> = true;

/* C's enums count. */
#define THRONG_ENUM_ASSIGNMENT_(sign)                                                              \
    template <class Enum, class Number>                                                            \
    requires(__is_enum(Enum)) THRONG_FUNCTION Enum &operator sign##=(Enum &value, Number other)    \
    {                                                                                              \
        return value = (Enum)(value sign other);                                                   \
    }
#define THRONG_ENUM_STEP_(step, sign)                                                              \
    THRONG_ENUM_ASSIGNMENT_(sign)                                                                  \
    template <class Enum>                                                                          \
    requires(__is_enum(Enum)) THRONG_FUNCTION Enum &operator step(Enum &value)                     \
    {                                                                                              \
        return value sign## = 1;                                                                   \
    }                                                                                              \
    template <class Enum>                                                                          \
    requires(__is_enum(Enum)) THRONG_FUNCTION Enum operator step(Enum &value, int)                 \
    {                                                                                              \
        const Enum before = value;                                                                 \
        step value;                                                                                \
        return before;                                                                             \
    }
THRONG_ENUM_STEP_(++, +)
THRONG_ENUM_STEP_(--, -)
THRONG_ENUM_ASSIGNMENT_(*)
THRONG_ENUM_ASSIGNMENT_(/)
THRONG_ENUM_ASSIGNMENT_(%)
THRONG_ENUM_ASSIGNMENT_(&)
THRONG_ENUM_ASSIGNMENT_(|)
THRONG_ENUM_ASSIGNMENT_(^)
THRONG_ENUM_ASSIGNMENT_(<<)
THRONG_ENUM_ASSIGNMENT_(>>)

/* ---- Literals ---- */

template <class Character, int length>
THRONG_FUNCTION constexpr Character throng_character(const Character (&string)[length], int place)
{
    return place < length ? string[place] : 0;
}

/* For a compound literal, which may be an array, or const. */
template <class Type>
struct throng_room {
    struct throng_box {
        Type throng_value;
    };
    alignas(Type) char throng_bytes[sizeof(Type)];

    __device__ __forceinline__ Type &throng_hold(const throng_box &box)
    {
        memcpy(throng_bytes, &box, sizeof throng_bytes);
        return *(Type *)throng_bytes;
    }
};

/* ---- Arrays of variable length ---- */

/* Where the length is known to fit once the calls are inlined, nothing of this is left. */
struct throng_overflow {
    void *throng_block = nullptr;

    template <class Element, long room>
    __device__ __forceinline__ Element *throng_place(Element (&stack)[room], long count)
    {
        if (count <= room)
            return stack;
        throng_block = ::malloc(count * sizeof(Element));
        if (!throng_block)
            __assertfail("the heap has room for an array of variable length", "throng", 0, "", 1);
        return (Element *)throng_block;
    }

    __device__ __forceinline__ ~throng_overflow()
    {
        if (throng_block)
            ::free(throng_block);
    }
};

/* ---- Static variables ---- */

template <class Type>
THRONG_FUNCTION Type &throng_cleared_copy(Type &, char *copy)
{
    return *(Type *)copy;
}

/* At its first use, since an entry cannot see a function's own statics. A flag follows it. */
template <class Type>
THRONG_FUNCTION Type &throng_initialised_copy(Type &original, char *copy)
{
    if (!copy[sizeof(Type)]) {
        memcpy(copy, (const void *)&original, sizeof(Type));
        copy[sizeof(Type)] = true;
    }
    return *(Type *)copy;
}

/* A pointer to one of the source's functions is to its entry, which would make new copies. These
 * macros are used where `template` is no keyword. */
#define THRONG_CALL_THROUGH_                                                                       \
    static auto throng_call_through(char *throng_state, auto *throng_pointer,                      \
                                    auto... throng_arguments)                                      \
        ->decltype(throng_pointer(throng_arguments...))
#define THRONG_CANDIDATE(entry, function)                                                          \
    if constexpr (throng_is_same<decltype(throng_pointer), decltype(&entry)>)                      \
        if (throng_pointer == &entry)                                                              \
            return function(throng_state, throng_arguments...);
#define THRONG_DEFINE_CALL_THROUGH(...)                                                            \
    THRONG_CALL_THROUGH_                                                                           \
    {                                                                                              \
        __VA_ARGS__ return throng_pointer(throng_arguments...);                                    \
    }
THRONG_CALL_THROUGH_;

/* ---- What the macros of the C library expand to ---- */

template <class Real>
THRONG_FUNCTION int throng_classify(int nan, int infinite, int normal, int subnormal, int zero,
                                    Real number)
{
    const double size = ::fabs((double)number);
    return size != size                                                   ? nan
           : size == INFINITY                                             ? infinite
           : size >= (sizeof number == sizeof(float) ? FLT_MIN : DBL_MIN) ? normal
           : size > 0                                                     ? subnormal
                                                                          : zero;
}

THRONG_FUNCTION int throng_sign_if_infinite(double number)
{
    return (number == INFINITY) - (number == -INFINITY);
}

/* Negative, zero or positive; NaN if either is. */
THRONG_FUNCTION double throng_order(double a, double b)
{
    return a < b ? -1 : a > b ? 1 : a == b ? 0 : NAN;
}

#define __builtin_nan(tag) ((double)NAN)
#define __builtin_nanf(tag) NAN
#define __builtin_inf() HUGE_VAL
#define __builtin_inff() INFINITY
#define __builtin_huge_val() HUGE_VAL
#define __builtin_huge_valf() INFINITY
#define __builtin_huge_vall() HUGE_VAL
#define __builtin_isnan ::throng_math::isnan
#define __builtin_isinf ::throng_math::isinf
#define __builtin_isfinite ::throng_math::isfinite
#define __builtin_signbit ::throng_math::signbit
#define __builtin_isinf_sign throng_sign_if_infinite
#define __builtin_fpclassify throng_classify
#define __builtin_isnormal(...) throng_classify(0, 0, 1, 0, 0, __VA_ARGS__)
#define __builtin_isgreater(...) (throng_order(__VA_ARGS__) > 0)
#define __builtin_isgreaterequal(...) (throng_order(__VA_ARGS__) >= 0)
#define __builtin_isless(...) (throng_order(__VA_ARGS__) < 0)
#define __builtin_islessequal(...) (throng_order(__VA_ARGS__) <= 0)
#define __builtin_islessgreater(...) (::fabs(throng_order(__VA_ARGS__)) > 0)
#define __builtin_isunordered(...) ::throng_math::isnan(throng_order(__VA_ARGS__))
#define __assert_fail(...) __assertfail(__VA_ARGS__, 1)
#define __auto_type auto

#if THRONG_COMPLEX
#include <throng_cuda/complex.cuh>
#endif

#include <throng_cuda/keywords.cuh>
