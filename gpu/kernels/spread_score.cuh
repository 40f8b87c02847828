/* Scores a batch of an objective whose loops are divided: a team for each point, or as many blocks
 * as the batch leaves room for. */
#pragma once

#include <throng_cuda/batch.cuh>
#include <throng_cuda/spread.cuh>

namespace throng::cuda
{

/* No more than get equal numbers of chunks. */
THRONG_FUNCTION int blocks_for_each(int64_t points)
{
    const int room = points > most_points_with_many_blocks ? 1 : (int)gridDim.y / (int)points;
    if (THRONG_CHUNKS == 0 || room <= 1)
        return 1;
    const int turns = (THRONG_CHUNKS + room - 1) / room;
    return (THRONG_CHUNKS + turns - 1) / turns;
}

THRONG_FUNCTION void score_point(const throng_arguments &arguments, int64_t row)
{
    throng_real *x = (throng_real *)row_of_team();
    throng_meet_team(THRONG_SPREAD_WIDTH);
    THRONG_EACH_OF_POINT (d)
        x[d] = (throng_real)arguments.points[row * THRONG_DIM + d];

    double *numbers = arguments.values + row * numbers_per_row;
    const bool reports = throng_way(THRONG_SPREAD_WIDTH, 1) == 0 && context.block == 0;
    const double value = throng_score_row(arguments, (char *)x, reports ? numbers + 1 : nullptr);
    if (reports)
        *numbers = value;
}

extern "C" __global__ void __launch_bounds__(THRONG_THREADS, THRONG_BLOCKS_PER_PROCESSOR)
    throng_score(const __grid_constant__ throng_arguments arguments)
{
    const row_range rows = rows_to_score(arguments);
    if (rows.first >= rows.end)
        return;
    const int blocks = blocks_for_each(rows.end - rows.first);
    const int64_t first = rows.first + (int64_t)(blockIdx.y / blocks) * THRONG_TILE_ROWS;
    if (first >= rows.end)
        return;
    if (threadIdx.x == 0) {
        context.tile = arguments.tiles + blockIdx.y * (size_t)THRONG_TILE_ROWS * THRONG_ROW_BYTES;
        context.place = &meeting_places[blocks > 1 ? blockIdx.y / blocks : 0];
        context.block = (int)(blockIdx.y % blocks);
        context.blocks = blocks;
        context.meetings = blocks > 1 ? context.place->meetings : 0;
    }
    __syncthreads();
    const int64_t stride = (int64_t)(gridDim.y / blocks) * THRONG_TILE_ROWS;
    for (int64_t row = first + threadIdx.x / THRONG_SPREAD_WIDTH; row < rows.end; row += stride)
        if (is_live(arguments, row))
            score_point(arguments, row);
}

} // namespace throng::cuda
