/* Scores a batch with no method at work. Rows go through a tile just as in a fused kernel, so the
 * values are the same to the bit. */
#pragma once

#include <throng_cuda/batch.cuh>
#include <throng_cuda/tile.cuh>

namespace throng::cuda
{

extern "C" __global__ void __launch_bounds__(THRONG_THREADS, THRONG_BLOCKS_PER_PROCESSOR)
    throng_score(const __grid_constant__ throng_arguments arguments)
{
    const row_range rows = rows_to_score(arguments);
    for (int64_t first = rows.first + (int64_t)blockIdx.y * THRONG_TILE_ROWS; first < rows.end;
         first += (int64_t)gridDim.y * THRONG_TILE_ROWS)
        score_tile(
            arguments, (int)min(rows.end - first, (int64_t)THRONG_TILE_ROWS),
            [&](int row, throng_real *x) {
                THRONG_TEAM_FOR (d, THRONG_DIM)
                    x[d] = (throng_real)arguments.points[(first + row) * THRONG_DIM + d];
            },
            [&](int row, throng_real *x) -> double {
                double *rest = arguments.values + (first + row) * numbers_per_row + 1;
                return is_live(arguments, first + row)
                           ? throng_score_row(arguments, (char *)x, rest)
                           : NAN;
            },
            [&](int row, const throng_real *, double value) {
                if (THRONG_TEAM_LEADER)
                    arguments.values[(first + row) * numbers_per_row] = value;
            });
}

} // namespace throng::cuda
