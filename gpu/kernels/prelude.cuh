/* Opens every program, after the definitions of its layout (see layout.h). */
#pragma once

#include <throng_cuda/standard.cuh>

#if THRONG_GENERIC
/* What the definitions of its sizes stand for: see sizes.h. */
__constant__ int64_t throng_sizes[THRONG_SIZE_COUNT];
#define THRONG_CONSTEXPR
#else
#define THRONG_CONSTEXPR constexpr
#endif

#include <throng/team.h>
#include <throng_cuda/arguments.h>
#include <throng_cuda/team.cuh>

#include <throng_cuda/maths.cuh>

#include <curand_philox4x32_x.h>

/* Whether that is known when compiling, which spares a test. */
#define THRONG_DIVIDES(step, count) (!THRONG_GENERIC && (count) % (step) == 0)

/* Whose data and milestones this block's run has. */
THRONG_FUNCTION size_t throng_instance(const throng_arguments &arguments)
{
    return THRONG_INSTANCED ? blockIdx.x / (unsigned)arguments.rules.runs_per_instance : 0;
}

/* Defined after the objective's source, by entry.cuh, in a program that has them. */
__device__ __forceinline__ double throng_score_row(const throng_arguments &arguments, char *row,
                                                   double *further_numbers = nullptr);
__device__ __forceinline__ double throng_score_swap(const throng_arguments &arguments, const int *p,
                                                    int i, int j);

/* Methods and schedules live here, out of an objective's sight. */
namespace throng
{
THRONG_MATHS_FUNCTIONS(THRONG_USE_TGMATH_)

/* In a search with several objectives, all of a row's values follow its ranking key. */
constexpr int values_after_a_key = THRONG_FURTHER_VALUES ? 1 + THRONG_FURTHER_VALUES : 0;

constexpr int throng_team_width = THRONG_GENERIC ? 0 : THRONG_TEAM_WIDTH;
using throng_team = throng_lanes<throng_team_width>;
} // namespace throng
