/* The GPU's side of team.h: a team is a power of two of neighbouring lanes of a warp. */
#pragma once

#define THRONG_FUNCTION static __device__ __forceinline__

/* 0 stands for the width that a generic program is given. */
template <int fixed_width>
struct throng_lanes {
    THRONG_FUNCTION int width()
    {
#if THRONG_GENERIC
        return fixed_width ? fixed_width : THRONG_TEAM_WIDTH;
#else
        return fixed_width;
#endif
    }

    THRONG_FUNCTION int lane()
    {
        return (int)(threadIdx.x & (width() - 1));
    }

    /* Only the team's own: the teams of a warp may take different branches. */
    THRONG_FUNCTION unsigned mask()
    {
        return 0xFFFFFFFFU >> (32 - width()) << (threadIdx.x % 32 - lane());
    }

    /* These return their value for the sake of the loop macros. */
    THRONG_FUNCTION bool meet(bool value = true)
    {
        if (width() > 1)
            __syncwarp(mask());
        return value;
    }

    template <class Number>
    THRONG_FUNCTION Number from_first(Number number)
    {
        return width() > 1 ? __shfl_sync(mask(), number, 0, width()) : number;
    }

    /* What the variable held before the loop must count once. */
    template <class Number>
    THRONG_FUNCTION bool divide(Number &variable, int neutral)
    {
        variable = lane() == 0 ? variable : (Number)neutral;
        return meet();
    }

    /* A butterfly, so every lane ends with the same bits. */
    template <class Number, class Operation>
    THRONG_FUNCTION bool combine(Number &variable, Operation operation)
    {
#pragma unroll
        for (int distance = width() / 2; distance > 0; distance /= 2)
            variable = operation(variable, (Number)__shfl_xor_sync(mask(), variable, distance));
        return meet(false);
    }
};

constexpr auto throng_add = [](auto a, auto b) { return a + b; };
constexpr auto throng_multiply = [](auto a, auto b) { return a * b; };
constexpr auto throng_larger = [](auto a, auto b) { return b > a || b != b ? b : a; };

/* Each namespace that holds a method or an objective says what `throng_team` is. */
#define THRONG_TEAM_LOOP_(begin, end, i, count)                                                    \
    for (bool i##_pending = (begin); i##_pending; i##_pending = (end))                             \
        for (int i##_first = 0; i##_first < (count); i##_first += throng_team::width())            \
            if (const int i = i##_first + throng_team::lane(); i >= (count)) {                     \
            } else

#define THRONG_TEAM_FOR(i, count)                                                                  \
    THRONG_TEAM_LOOP_(throng_team::meet(), throng_team::meet(false), i, count)
#define THRONG_TEAM_SUM(sum, i, count)                                                             \
    THRONG_TEAM_LOOP_(throng_team::divide(sum, 0), throng_team::combine(sum, throng_add), i, count)
#define THRONG_TEAM_PRODUCT(product, i, count)                                                     \
    THRONG_TEAM_LOOP_(throng_team::divide(product, 1),                                             \
                      throng_team::combine(product, throng_multiply), i, count)
#define THRONG_TEAM_MAX(largest, i, count)                                                         \
    THRONG_TEAM_LOOP_(throng_team::meet(), throng_team::combine(largest, throng_larger), i, count)

#define THRONG_TEAM_LEADER (throng_team::lane() == 0)
