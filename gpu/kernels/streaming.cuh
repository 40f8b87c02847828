/* The streaming schedule: a launch per generation, which needs nothing from the host. */
#pragma once

#include <throng_cuda/fused.cuh>

namespace throng::cuda
{

extern "C" __global__ void __launch_bounds__(THRONG_THREADS, THRONG_BLOCKS_PER_PROCESSOR)
    throng_streaming(const __grid_constant__ throng_arguments arguments)
{
    if (!load_record(arguments) || !begins_round(arguments))
        return;
    const throng_search search = search_of(arguments, stored_state(arguments));
    const int count = evaluations_of(search);
    throng_batch_best batch_best = fused_generation(arguments, search);
    if (merge_in_last_block<false>(arguments, search, batch_best, rounds_of(search)))
        arguments.runs[blockIdx.x] =
            closed(arguments, search, record, batch_best, rounds_of(search), count, true);
}

} // namespace throng::cuda
