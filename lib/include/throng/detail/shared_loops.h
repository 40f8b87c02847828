/* What the rewritten loops of an objective call. It follows the user's own text. */
#ifndef THRONG_DETAIL_SHARED_LOOPS_H
#define THRONG_DETAIL_SHARED_LOOPS_H

/* On a GPU, gpu/kernels/spread.cuh has defined all this. */
#ifndef __CUDACC_RTC__

#include <throng/detail/vector_math.h>

#ifndef THRONG_FUNCTION
#define THRONG_FUNCTION static inline __attribute__((always_inline, unused))
#endif

/* The functions as written draw the warnings. Here a lane's values would pass for unset. */
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* ---- Threads ---- */

#ifdef _OPENMP
/* That one evaluation may use. The back end sets it. */
static int throng_threads = 1;
#define THRONG_HAS_THREADS
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared */
#define THRONG_EACH_CHUNK_ON_THREADS(chunk, count)                                                 \
    _Pragma("omp parallel for schedule(static) num_threads(throng_threads)")                       \
    for (int chunk = 0; chunk < (count); chunk++)
/* NOLINTEND(bugprone-macro-parentheses) */

THRONG_FUNCTION long throng_chunk_size(long iterations, long chunks, long multiple)
{
    return (iterations + chunks * multiple - 1) / (chunks * multiple) * multiple;
}

THRONG_FUNCTION long throng_earlier(long a, long b)
{
    return a < b ? a : b;
}

/* ---- SIMD ---- */

/* A call of `called`, which is `name` or its form for floats, that a compiler can vectorise. */
#define THRONG_IN_SIMD(name, called, ...)                                                          \
    _Generic(called(__VA_ARGS__), float : throng_simd_##name##f, default : throng_simd_##name)(    \
        __VA_ARGS__)

#define THRONG_SIMD_EXTREMUM_(real, name, beats)                                                   \
    THRONG_FUNCTION real throng_simd_##name(real a, real b)                                        \
    {                                                                                              \
        return (b beats a) | (a != a) ? b : a;                                                     \
    }

double(exp)(double);
float(expf)(float);

/* The vector library takes a lane that underflows aside, at ten times the cost, and the tail of a
 * Gaussian is all such lanes. They are masked, since a compiler would undo a condition. */
#define THRONG_SIMD_EXP_(real, whole, name, zero_below)                                            \
    THRONG_FUNCTION real throng_simd_##name(real exponent)                                         \
    {                                                                                              \
        const whole kept = -(whole) !(exponent < (zero_below));                                    \
        union {                                                                                    \
            real number;                                                                           \
            whole bits;                                                                            \
        } value = {exponent};                                                                      \
        value.bits &= kept;                                                                        \
        value.number = (name)(value.number);                                                       \
        value.bits &= kept;                                                                        \
        return value.number;                                                                       \
    }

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
THRONG_SIMD_EXP_(double, long long, exp, -746) THRONG_SIMD_EXP_(float, int, expf, -104)
THRONG_SIMD_WAVE_(double, sin) THRONG_SIMD_WAVE_(float, sinf)
THRONG_SIMD_WAVE_(double, cos) THRONG_SIMD_WAVE_(float, cosf)
/* clang-format on */

/* ---- A GPU's, for the front end to read them by ---- */

int throng_way(int width, int body_width);
void throng_meet_team(int width);
double throng_combine(int width, int body_width, int kind, double part);
int throng_block_of_point(void);
int throng_blocks_of_point(void);
void throng_post(int slot, int chunk, double part);
void throng_meet_blocks(void);
double throng_gather_chunks(int slot, int chunks, int kind, double identity);
void *throng_team_memory(long offset);
void *throng_allocate_for_team(long offset, long cleared_bytes);
void throng_copy_to_team(long offset, const void *from, long bytes);

#endif

#endif
