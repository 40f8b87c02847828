/* The split schedule: a round of evaluations in two launches, with a batch of doubles between them.
 */
#pragma once

#include <throng_cuda/generation.cuh>

namespace throng::cuda
{

THRONG_FUNCTION int rows_of_run(const throng_arguments &arguments)
{
    return (int)(arguments.first_row[blockIdx.x + 1] - arguments.first_row[blockIdx.x]);
}

/* A team calls work(candidate, batch_row, x) for each of its candidates. */
template <class Work>
THRONG_FUNCTION void for_batch_rows(const throng_arguments &arguments, const throng_search &search,
                                    Work work)
{
    const int count = rows_of_run(arguments);
    for_block_tiles(search, count, [&](int first) {
        tile(arguments, count - first).for_team_rows([&](int row, throng_real *x) {
            work(first + row, arguments.first_row[blockIdx.x] + first + row, x);
        });
    });
}

extern "C" __global__ void __launch_bounds__(THRONG_THREADS, THRONG_BLOCKS_PER_PROCESSOR)
    throng_hand_out(const __grid_constant__ throng_arguments arguments)
{
    if (!load_record_for_round(arguments))
        return;
    const throng_search search = search_of(arguments, stored_state(arguments));
    for_batch_rows(arguments, search, [&](int candidate, int64_t row, throng_real *x) {
        throng_draw_round(&search, candidate, x);
        THRONG_EACH_COORDINATE (d, &search)
            arguments.points[row * THRONG_DIM + d] = x[d];
    });
}

extern "C" __global__ void __launch_bounds__(THRONG_THREADS, THRONG_BLOCKS_PER_PROCESSOR)
    throng_take_back(const __grid_constant__ throng_arguments arguments)
{
    if (rows_of_run(arguments) == 0 || !load_record(arguments))
        return;
    const throng_search search = search_of(arguments, stored_state(arguments));
    throng_tally tally = throng_empty_tally();
    for_batch_rows(arguments, search, [&](int candidate, int64_t row, throng_real *x) {
        THRONG_EACH_COORDINATE (d, &search)
            x[d] = (throng_real)arguments.points[row * THRONG_DIM + d];
        const double *numbers =
            arguments.values + row * (THRONG_WITH_GRADIENT ? 1 + THRONG_DIM : 1);
        if constexpr (THRONG_WITH_GRADIENT)
            THRONG_EACH_COORDINATE (d, &search)
                throng_gradient_of(&search, candidate)[d] = numbers[1 + d];
        throng_team::meet();
        throng_take_round(&search, candidate, x, *numbers, &tally, own_champion(arguments));
    });
    close_from_last_block(arguments, search, tally, 1, rows_of_run(arguments));
}

} // namespace throng::cuda
