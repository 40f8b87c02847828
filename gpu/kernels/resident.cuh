/* The resident schedule: one launch runs many generations.
 *
 * A run with one block keeps its state in shared memory where that fits. A run with several is
 * launched cooperatively, and the exchange of tallies is its only barrier: every block reads them
 * all and closes the generation on its own copy of the record.
 */
#pragma once

#include <throng_cuda/fused.cuh>

namespace throng::cuda
{

THRONG_FUNCTION void copy_state(char *to, const char *from)
{
#pragma unroll 1
    for (size_t i = threadIdx.x; i < THRONG_STATE_BYTES / sizeof(uint4); i += THRONG_THREADS)
        ((uint4 *)to)[i] = ((const uint4 *)from)[i];
    __syncthreads();
}

extern "C" __global__ void __launch_bounds__(THRONG_THREADS, THRONG_BLOCKS_PER_PROCESSOR)
    throng_resident(const __grid_constant__ throng_arguments arguments)
{
    if (!load_record(arguments))
        return;
    constexpr size_t after_tile = THRONG_TILE_PLACE == THRONG_IN_SHARED ? tile_bytes : 0;
    char *state = THRONG_SHARED_STATE ? shared_memory + after_tile : stored_state(arguments);
    if (THRONG_SHARED_STATE)
        copy_state(state, stored_state(arguments));

    for (int left = arguments.generations; left > 0 && record.stop == THRONG_RUN_ACTIVE; left--) {
        const throng_search search = search_of(arguments, state);
        const int count = record.allowance;
        throng_tally tally = merge_block(fused_generation(arguments, search, count));
        if (!THRONG_SHARED_STATE && gridDim.y > 1 && threadIdx.x < 32) {
            if (threadIdx.x == 0)
                post_letter(arguments, search.generation, tally);
            tally = merge_letters(arguments, search.generation);
        }
        if (threadIdx.x == 0)
            close_generation(arguments, search, tally, count, blockIdx.y == 0);
        __syncthreads();
    }

    if (THRONG_SHARED_STATE)
        copy_state(stored_state(arguments), state);
    if (blockIdx.y == 0 && threadIdx.x == 0)
        arguments.runs[blockIdx.x] = record;
}

} // namespace throng::cuda
