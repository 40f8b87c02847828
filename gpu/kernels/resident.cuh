/* The resident schedule: one launch runs many generations.
 *
 * A run with one block keeps its state in shared memory where that fits. A run with several is
 * launched cooperatively. Its blocks exchange batch bests, and each closes the generation on its
 * own copy of the record. Meanwhile another warp waits until all their state is visible.
 */
#pragma once

#include <throng_cuda/fused.cuh>
#if THRONG_STAGE_COUNT
#include <throng_cuda/stages.cuh>
#endif

namespace throng::cuda
{

THRONG_FUNCTION void copy_state(char *to, const char *from)
{
#pragma unroll 1
    for (size_t i = threadIdx.x; i < THRONG_STATE_BYTES / sizeof(uint4); i += THRONG_THREADS)
        ((uint4 *)to)[i] = ((const uint4 *)from)[i];
    __syncthreads();
}

/* On one thread of a block that has met: waits for the run's other blocks and for their writes.
 * `earlier` counts the times that they have met within this generation. */
THRONG_FUNCTION void meet_other_blocks(const throng_arguments &arguments, int64_t generation,
                                       int earlier)
{
    unsigned *arrivals = &arguments.arrivals[blockIdx.x];
    const unsigned due =
        THRONG_BLOCKS * ((unsigned)generation * (THRONG_STAGE_MEETINGS + 1) + earlier + 1);
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(arrivals) : "memory");
    unsigned arrived = 0;
    do
        asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                     : "=r"(arrived)
                     : "l"(arrivals)
                     : "memory");
    while ((int)(arrived - due) < 0);
}

THRONG_FUNCTION void close_in_every_block(const throng_arguments &arguments,
                                          const throng_search &search, throng_batch_best batch_best,
                                          int count)
{
    const bool alone = THRONG_BLOCKS == 1;
    hand_in(batch_best);
    if (threadIdx.x < 32) {
        batch_best = block_best();
        if (!alone) {
            if (threadIdx.x == 0)
                post_letter(arguments, search.generation, batch_best);
            batch_best = merge_letters(arguments, search.generation);
        }
        __syncwarp();
        if (threadIdx.x == 0)
            record = closed(arguments, search, record, batch_best, rounds_of(search), count,
                            blockIdx.y == 0);
    }
    if (!alone && threadIdx.x == THRONG_THREADS - 1)
        meet_other_blocks(arguments, search.generation, 0);
    __syncthreads();
}

/* Between one generation and the next. */
THRONG_FUNCTION void run_stages(const throng_arguments &arguments, char *state)
{
#if THRONG_STAGE_COUNT
    const throng_search search = search_of(arguments, state);
    int meetings = 0;
    for_stages([&](auto stage) {
        constexpr stage_plan plan = plan_of(stage.index);
        if (plan.once || record.stop != THRONG_RUN_ACTIVE)
            return;
        if constexpr (!plan.counts())
            work_on_stage<stage.index>(search, THRONG_BLOCKS == 1);
        __syncthreads();
        if (threadIdx.x == 0) {
            if constexpr (plan.counts())
                take_count<stage.index>(search, &record);
            if (THRONG_BLOCKS > 1)
                meet_other_blocks(arguments, search.generation - 1, ++meetings);
        }
        __syncthreads();
    });
#endif
}

extern "C" __global__ void __launch_bounds__(THRONG_THREADS, THRONG_BLOCKS_PER_PROCESSOR)
    throng_resident(const __grid_constant__ throng_arguments arguments)
{
    if (!load_record(arguments))
        return;
    constexpr size_t after_tile = THRONG_TILE_PLACE == THRONG_IN_SHARED ? tile_bytes() : 0;
    char *state = THRONG_SHARED_STATE ? shared_memory + after_tile : stored_state(arguments);
    if (THRONG_SHARED_STATE)
        copy_state(state, stored_state(arguments));

    for (int left = arguments.generations; left > 0 && record.stop == THRONG_RUN_ACTIVE; left--) {
        if (throng_must_hold(&arguments.rules, &record))
            break;
        const throng_search search = search_of(arguments, state);
        const int count = evaluations_of(search);
        close_in_every_block(arguments, search, fused_generation(arguments, search), count);
        run_stages(arguments, state);
    }

    if (THRONG_SHARED_STATE)
        copy_state(stored_state(arguments), state);
    if (blockIdx.y == 0 && threadIdx.x == 0)
        arguments.runs[blockIdx.x] = record;
}

} // namespace throng::cuda
