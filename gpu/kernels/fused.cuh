/* A generation with the objective compiled into it, for the resident and streaming schedules. */
#pragma once

#include <throng_cuda/generation.cuh>

namespace throng::cuda
{

/* Proposes, scores and accepts this block's share of a generation. Returns the team's tally. */
THRONG_FUNCTION throng_tally fused_generation(const throng_arguments &arguments,
                                              const throng_search &search, int count)
{
    throng_tally tally = throng_empty_tally();
    for_block_tiles(search, count, [&](int first) {
        score_tile(
            arguments, count - first,
            [&](int row, throng_real *x) { throng_draw_point(&search, first + row, x); },
            [&](int row, const throng_real *x, double value) {
                throng_take_value(&search, first + row, x, value, &tally, own_champion(arguments));
            });
    });
    return tally;
}

} // namespace throng::cuda
