/* The split schedule: the method alone, with a batch of doubles that is scored between launches.
 *
 * One kernel takes a round's values back, runs the stages and hands the next round out, or does
 * such of these as its launch asks for. A launch that does several saves the gaps between them. */
#pragma once

#include <throng_cuda/generation.cuh>
#if THRONG_STAGE_COUNT
#include <throng_cuda/stages.cuh>
#endif

namespace throng
{
#include <throng/detail/constraints.h>
} // namespace throng

namespace throng::cuda
{

/* This run's part of the batch. */
struct run_rows {
    int64_t first;
    int count;
};

THRONG_FUNCTION run_rows rows_of_run(const throng_arguments &arguments)
{
    if (!arguments.run_rows) {
        const int64_t *first_row = arguments.first_row + blockIdx.x;
        return {first_row[0], (int)(first_row[1] - first_row[0])};
    }
    const int64_t first = blockIdx.x * arguments.run_rows;
    return {first, (int)max(min(arguments.batch_rows - first, (int64_t)record.batch_size), 0L)};
}

/* A team calls work(candidate, batch_row, x) for each of its candidates. */
template <class Work>
THRONG_FUNCTION void for_batch_rows(const throng_arguments &arguments, const throng_search &search,
                                    run_rows rows, Work work)
{
    for_block_tiles(search, rows.count, [&](int first) {
        tile(arguments, rows.count - first).for_team_rows([&](int row, throng_real *x) {
            work(first + row, rows.first + first + row, x);
        });
    });
}

THRONG_FUNCTION void hand_out(const throng_arguments &arguments, char *state)
{
    const throng_search search = search_of(arguments, state);
    for_batch_rows(arguments, search, rows_of_run(arguments),
                   [&](int candidate, int64_t row, throng_real *x) {
                       throng_draw_round(&search, candidate, x);
                       THRONG_EACH_COORDINATE (d, &search)
                           arguments.points[row * THRONG_DIM + d] = x[d];
                   });
}

/* Most methods read only the points that win, so one that needs no change is left where it is. */
THRONG_FUNCTION throng_real *point_of_row(const throng_arguments &arguments,
                                          const throng_search &search, int64_t row, throng_real *x)
{
    double *point = arguments.points + row * THRONG_DIM;
    if (sizeof *x == sizeof *point && !THRONG_LOCAL_STEP)
        return (throng_real *)point;
    THRONG_EACH_COORDINATE (d, &search)
        x[d] = (throng_real)point[d];
    return x;
}

/* Returns whether this is the block that closed the round, on its copy of the record. */
THRONG_FUNCTION bool take_back(const throng_arguments &arguments, char *state)
{
    const run_rows rows = rows_of_run(arguments);
    if (rows.count == 0)
        return false;
    const throng_search search = search_of(arguments, state);
    throng_batch_best batch_best = throng_empty_batch_best();
    for_batch_rows(arguments, search, rows, [&](int candidate, int64_t row, throng_real *room) {
        throng_real *x = point_of_row(arguments, search, row, room);
        const double *numbers =
            arguments.values + row * (1 + (THRONG_WITH_GRADIENT ? THRONG_DIM : values_after_a_key));
        if constexpr (THRONG_WITH_GRADIENT)
            THRONG_EACH_COORDINATE (d, &search)
                throng_gradient_of(&search, candidate)[d] = numbers[1 + d];
        double *costs = (double *)throng_state(&search, THRONG_COSTS);
        for (int m = 0; THRONG_TEAM_LEADER && m < values_after_a_key; m++)
            costs[(size_t)candidate * values_after_a_key + m] = throng_objective_cost(
                throng_cost(&search, *numbers), numbers[1 + m], THRONG_MAXIMIZED >> m & 1);
        throng_team::meet();
        throng_take_round(&search, candidate, x, *numbers, &batch_best, own_incumbent(arguments));
    });
    const bool closes = merge_in_last_block<true>(arguments, search, batch_best, 1);
    __syncwarp();
    if (closes)
        record = closed(arguments, search, record, batch_best, 1, rows.count, true);
    return __syncthreads_or(closes);
}

/* Only a launch with one block for each run may hand out after another step. */
extern "C" __global__ void __launch_bounds__(THRONG_MOST_THREADS, THRONG_BLOCKS_PER_PROCESSOR)
    throng_split(const __grid_constant__ throng_arguments arguments)
{
    if (!load_record(arguments))
        return;
    char *state = stored_state(arguments);
    if (arguments.takes_back && !take_back(arguments, state))
        return;
    const bool alone = arguments.takes_back || gridDim.y == 1;
#if THRONG_STAGE_COUNT
    run_chosen_stages(arguments, state, alone);
#endif
    if (alone && threadIdx.x == 0)
        arguments.runs[blockIdx.x] = record;
    if (arguments.hands_out && begins_round(arguments))
        hand_out(arguments, state);
}

} // namespace throng::cuda
