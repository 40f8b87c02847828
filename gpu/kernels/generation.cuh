/* What all schedules share: a block's view of its run, and how a generation is dealt out and
 * closed. Tiles go round the run's blocks in turn, and a tile's rows round the block's teams. */
#pragma once

namespace throng
{
#include <throng/detail/evaluator.h>
}

#include <throng_cuda/exchange.cuh>
#include <throng_cuda/tile.cuh>

namespace throng::cuda
{

/* Each block works on a copy of its run's record. */
__shared__ throng_run record;

/* Returns whether the run is still active. */
THRONG_FUNCTION bool load_record(const throng_arguments &arguments)
{
    static_assert(sizeof record / 8 <= 32, "the smallest block copies a word per thread");
    if (threadIdx.x < sizeof record / 8)
        ((uint64_t *)&record)[threadIdx.x] = ((uint64_t *)&arguments.runs[blockIdx.x])[threadIdx.x];
    __syncthreads();
    return record.stop == THRONG_RUN_ACTIVE;
}

/* Whether the run's next round may begin. A run that must hold is marked, so that later launches
 * pass it over. */
THRONG_FUNCTION bool begins_round(const throng_arguments &arguments)
{
    if (record.stop != THRONG_RUN_ACTIVE)
        return false;
    const bool holds = throng_must_hold(&arguments.rules, &record);
    if (holds && blockIdx.y == 0 && threadIdx.x == 0)
        arguments.runs[blockIdx.x].stop = THRONG_RUN_HELD;
    return !holds;
}

/* The mask changes nothing. It shows the assembler that rows are aligned, and so that it may merge
 * a strip's loads into one. The compiler's own hint is lost before that stage. */
THRONG_FUNCTION char *stored_state(const throng_arguments &arguments)
{
    size_t address = __cvta_generic_to_global(arguments.state);
    asm("and.b64 %0, %0, -128;" : "+l"(address));
    return (char *)__cvta_global_to_generic(address) + blockIdx.x * THRONG_STATE_BYTES;
}

THRONG_FUNCTION throng_search search_of(const throng_arguments &arguments, char *state)
{
#ifdef THRONG_F32
    const throng_real *box = arguments.box_f32;
#else
    const throng_real *box = arguments.box_f64;
#endif
    throng_search search;
    search.dim = THRONG_DIM;
    search.population = THRONG_POPULATION;
    search.generation = record.generation;
    search.age = record.age;
    search.rules_ = &arguments.rules;
    search.run_ = &record;
    search.number_ = record.number;
    search.trace_ = arguments.traces + blockIdx.x * (size_t)arguments.rules.trace_length;
    search.milestones_ =
        arguments.milestones + throng_instance(arguments) * arguments.rules.milestone_count;
    search.state_ = state;
    search.lower_ = THRONG_SAME_BOUNDS ? &box[0] : arguments.lower;
    search.upper_ = THRONG_SAME_BOUNDS ? &box[1] : arguments.upper;
    search.start_ = arguments.start;
    search.objective_ = &arguments;
    search.texture_ = arguments.texture;
    search.texture_start_ = state - blockIdx.x * THRONG_STATE_BYTES;
    return search;
}

/* Calls work(first) with the first candidate of each of this block's tiles. Odd generations go
 * backward, and so begin with the rows that are still in the cache. */
template <class Work>
THRONG_FUNCTION void for_block_tiles(const throng_search &search, int count, Work work)
{
    const int stride = THRONG_BLOCKS * THRONG_TILE_ROWS;
    const int lowest = THRONG_BLOCKS > 1 ? (int)blockIdx.y * THRONG_TILE_ROWS : 0;
    if (stride >= THRONG_POPULATION) {
        work(lowest);
        return;
    }
    const bool backward = search.generation & 1;
    int first = backward && lowest < count ? count - 1 - (count - 1 - lowest) % stride : lowest;
    for (; first >= 0 && first < count; first += backward ? -stride : stride)
        work(first);
}

THRONG_FUNCTION throng_real *incumbent_row(const throng_arguments &arguments, int team_in_run)
{
    const size_t teams_per_run = (size_t)THRONG_BLOCKS * teams_per_block();
    return arguments.incumbents + (blockIdx.x * teams_per_run + team_in_run) * THRONG_DIM;
}

THRONG_FUNCTION throng_real *own_incumbent(const throng_arguments &arguments)
{
    return incumbent_row(arguments, (int)blockIdx.y * teams_per_block() + team_in_block());
}

/* Brings `run`, a copy of the record in one thread's registers, up to date. One of the run's blocks
 * keeps the trace. */
THRONG_FUNCTION throng_run closed(const throng_arguments &arguments, throng_search search,
                                  throng_run run, throng_batch_best batch_best, int rounds,
                                  int count, bool keeps_trace)
{
    search.trace_ = keeps_trace && arguments.rules.trace_length ? search.trace_ : nullptr;
    search.run_ = &run;
    throng_close_rounds(&search, batch_best, rounds, count);
    return run;
}

/* Merges the batch bests of a launch of one generation or round. Returns true to the one thread
 * that then has the whole: the first of whichever of the run's blocks comes last. With
 * `sees_state`, that block will also see what the others wrote, once it has met. */
template <bool sees_state>
THRONG_FUNCTION bool merge_in_last_block(const throng_arguments &arguments,
                                         const throng_search &search, throng_batch_best &batch_best,
                                         int rounds)
{
    hand_in(batch_best);
    if (threadIdx.x >= 32)
        return false;
    batch_best = block_best();
    if (THRONG_BLOCKS == 1)
        return threadIdx.x == 0;
    /* Each launch needs a stamp of its own. */
    const int64_t turn = THRONG_LOCAL_STEP && rounds == 1
                             ? search.generation * arguments.rules.rounds + record.round
                             : search.generation;
    unsigned earlier = 0;
    if (threadIdx.x == 0) {
        post_letter(arguments, turn, batch_best);
        unsigned *arrivals = &arguments.arrivals[blockIdx.x];
        if constexpr (sees_state)
            asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                         : "=r"(earlier)
                         : "l"(arrivals), "r"(THRONG_BLOCKS - 1U)
                         : "memory");
        else
            earlier = atomicInc(arrivals, THRONG_BLOCKS - 1U); /* either wraps to 0 */
    }
    if (__shfl_sync(whole_warp, earlier, 0) != THRONG_BLOCKS - 1U)
        return false;
    batch_best = merge_letters(arguments, turn);
    return threadIdx.x == 0;
}

/* Fetches each run's best point from the team that found it, or gives it back. Its grid is that of
 * the search. */
extern "C" __global__ void throng_collect(const __grid_constant__ throng_arguments arguments)
{
    const unsigned candidate = (unsigned)arguments.runs[blockIdx.x].best_candidate;
    const unsigned block = candidate / THRONG_TILE_ROWS % THRONG_BLOCKS;
    if (block != blockIdx.y)
        return;
    const unsigned team = candidate % THRONG_TILE_ROWS % teams_per_block();
    throng_real *incumbent = incumbent_row(arguments, (int)(block * teams_per_block() + team));
    double *best = arguments.best_points + (size_t)blockIdx.x * THRONG_DIM;
#pragma unroll 1
    for (unsigned d = threadIdx.x; d < THRONG_DIM; d += THRONG_THREADS)
        if (arguments.restores)
            incumbent[d] = (throng_real)best[d];
        else
            best[d] = incumbent[d];
}

} // namespace throng::cuda
