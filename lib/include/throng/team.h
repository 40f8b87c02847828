/* What objectives and methods share: the working precision, and loops that a team divides.
 *
 * A team works on one candidate. On the CPU it is one thread's SIMD lanes. On the GPU it is 1 to 32
 * threads, each of which runs the whole function but only its own share of a team loop. So every
 * member must reach every team loop, the iterations must be independent, and a body may not
 * `break` or `return`.
 */
#ifndef THRONG_TEAM_H
#define THRONG_TEAM_H

#ifdef THRONG_F32
typedef float throng_real;
#else
typedef double throng_real;
#endif

/* A constant in the working precision. A bare 0.5 would pull f32 arithmetic into double. */
#define THRONG_REAL(constant) ((throng_real)(constant))

#define THRONG_PRAGMA_(text) _Pragma(#text)

/* The CUDA back end brings its own forms of the rest. */
#ifndef __CUDACC_RTC__

#include <throng/detail/vector_math.h>

/* Marks a helper of an objective or a method. */
#define THRONG_FUNCTION static inline __attribute__((always_inline, unused))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared */

/* Runs the body for i = 0 .. count - 1. Afterwards the whole team sees what it wrote. */
#define THRONG_TEAM_FOR(i, count) THRONG_PRAGMA_(omp simd) for (int i = 0; i < (count); i++)

/* The same, with a body that adds to, multiplies or raises one variable. Afterwards every member
 * holds the whole result:  THRONG_TEAM_SUM (sum, i, n) sum += x[i] * x[i];  */
#define THRONG_TEAM_SUM(sum, i, count)                                                             \
    THRONG_PRAGMA_(omp simd reduction(+ : sum)) for (int i = 0; i < (count); i++)
#define THRONG_TEAM_PRODUCT(product, i, count)                                                     \
    THRONG_PRAGMA_(omp simd reduction(* : product)) for (int i = 0; i < (count); i++)
#define THRONG_TEAM_MAX(largest, i, count)                                                         \
    THRONG_PRAGMA_(omp simd reduction(max : largest)) for (int i = 0; i < (count); i++)

/* NOLINTEND(bugprone-macro-parentheses) */

/* True for one member of the team: the one that should write a single value. */
#define THRONG_TEAM_LEADER 1

#endif
#endif
