/* A task is a function of one item, which a compute queue (queue.h) runs for many items at once.
 * Its file is C11 that is also CUDA C++. Tasks that use only + - * / and sqrt give the same bits on
 * every back end.
 *
 *     THRONG_TASK(halve, halving)
 *     {
 *         work->to[item] = work->from[item] / 2;
 *     }
 *
 * A task may also treat an item as THRONG_LANES neighbouring things that move in step: the lanes of
 * a SIMD register, or on a GPU a single thread's, in step with the rest of its warp. Then the count
 * of things must be a multiple of 32.
 */
#ifndef THRONG_KERNEL_TASK_H
#define THRONG_KERNEL_TASK_H

/* On a GPU. They are few, since some tasks have few items and long ones. */
enum { THRONG_TASK_BLOCK_THREADS = 64 };

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared */
#ifdef __CUDACC_RTC__

#include <throng_cuda/standard.cuh>

enum { THRONG_LANES = 1 };

#define THRONG_TASK_FUNCTION static __device__ __forceinline__
#define THRONG_UNROLLED _Pragma("unroll")
#define THRONG_EACH_LANE(lane) if (const int lane = 0; true)

#define THRONG_TASK(name, type)                                                                    \
    THRONG_TASK_FUNCTION void name##_item(const type *work, int item);                             \
    extern "C" __global__ void name(const type work, int count)                                    \
    {                                                                                              \
        const int item = (int)(blockIdx.x * blockDim.x + threadIdx.x);                             \
        if (item < count)                                                                          \
            name##_item(&work, item);                                                              \
    }                                                                                              \
    THRONG_TASK_FUNCTION void name##_item(const type *work, int item)

#else

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct throng_task {
    const char *name;
    void (*run_on_cpu)(const void *work, int first, int count);
} throng_task;

enum { THRONG_LANES = 8 };

#define THRONG_TASK_FUNCTION static inline __attribute__((always_inline, unused))
#define THRONG_UNROLLED _Pragma("GCC unroll 8")
#define THRONG_EACH_LANE(lane)                                                                     \
    _Pragma("omp simd")                                                                            \
    for (int lane = 0; lane < THRONG_LANES; lane++)

#ifdef __x86_64__
#define THRONG_FOR_EACH_SIMD_ __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define THRONG_FOR_EACH_SIMD_
#endif

#define THRONG_TASK(name, type)                                                                    \
    THRONG_TASK_FUNCTION void name##_item(const type *work, int item);                             \
    THRONG_FOR_EACH_SIMD_ static void name##_items(const void *given, int first, int count)        \
    {                                                                                              \
        const type work = *(const type *)given; /* a copy, which no store can alias */             \
        for (int item = first; item < first + count; item++)                                       \
            name##_item(&work, item);                                                              \
    }                                                                                              \
    static const throng_task name = {#name, name##_items};                                         \
    THRONG_TASK_FUNCTION void name##_item(const type *work, int item)

#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#define THRONG_BIT_CAST_(name, from_type, to_type)                                                 \
    THRONG_TASK_FUNCTION to_type name(from_type from)                                              \
    {                                                                                              \
        to_type to;                                                                                \
        memcpy(&to, &from, sizeof to);                                                             \
        return to;                                                                                 \
    }
THRONG_BIT_CAST_(throng_bits_of_float, float, uint32_t)
THRONG_BIT_CAST_(throng_float_of_bits, uint32_t, float)
THRONG_BIT_CAST_(throng_bits_of_double, double, uint64_t)
THRONG_BIT_CAST_(throng_double_of_bits, uint64_t, double)

/* For numbers that are not NaN, and unlike fmin and fmax a single instruction. */
THRONG_TASK_FUNCTION double throng_least(double a, double b)
{
    return a < b ? a : b;
}

THRONG_TASK_FUNCTION double throng_greatest(double a, double b)
{
    return a > b ? a : b;
}

/* Whether any of the things that move in step has a number below its bound. Neither is negative, so
 * their bits compare as they do, in a form that compilers vectorise. */
THRONG_TASK_FUNCTION bool throng_any_below(const double *numbers, const double *bounds)
{
#ifdef __CUDACC_RTC__
    return __any_sync(0xFFFFFFFFU, *numbers < *bounds);
#else
    uint64_t differences = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < THRONG_LANES; lane++)
        differences |= throng_bits_of_double(numbers[lane]) - throng_bits_of_double(bounds[lane]);
    return differences >> 63;
#endif
}

#endif
