/* Opens every program, after the definitions of its layout (see layout.h). */
#pragma once

#include <throng_cuda/standard.cuh>

#include <throng/team.h>
#include <throng_cuda/arguments.h>
#include <throng_cuda/team.cuh>

#include <throng_cuda/maths.cuh>

#include <curand_philox4x32_x.h>

/* Methods and schedules live here, out of an objective's sight. */
namespace throng
{
THRONG_MATHS_FUNCTIONS(THRONG_USE_TGMATH_)

constexpr int throng_team_width = THRONG_TEAM_WIDTH;
using throng_team = throng_lanes<throng_team_width>;
} // namespace throng
