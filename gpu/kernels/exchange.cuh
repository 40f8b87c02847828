/* Merging batch bests: across a warp, a block, and the blocks of a run. */
#pragma once

namespace throng::cuda
{

constexpr unsigned whole_warp = 0xFFFFFFFFU;

THRONG_FUNCTION unsigned warp_min(unsigned value)
{
#if __CUDA_ARCH__ >= 800
    value = __reduce_min_sync(whole_warp, value);
#else
    throng_lanes<32>::combine(value, [](unsigned a, unsigned b) { return min(a, b); });
#endif
    return value;
}

THRONG_FUNCTION int warp_sum(int value)
{
#if __CUDA_ARCH__ >= 800
    value = __reduce_add_sync(whole_warp, value);
#else
    throng_lanes<32>::combine(value, throng_add);
#endif
    return value;
}

/* The hardware reduces only 32-bit integers, so a cost goes as two words that sort as it does. */
THRONG_FUNCTION throng_batch_best merge_warp(throng_batch_best own)
{
    const int64_t bits = __double_as_longlong(own.cost + 0.0); /* -0 ties with 0 */
    const uint64_t key = (uint64_t)(bits ^ (bits >> 63 | INT64_MIN));
    const unsigned high = (unsigned)(key >> 32);
    const unsigned low = (unsigned)key;
    bool best = high == warp_min(high);
    best &= low == warp_min(best ? low : UINT_MAX);
    const int place = (int)warp_min(best ? (unsigned)own.place : UINT_MAX);
    const int winner = __ffs((int)__ballot_sync(whole_warp, best && own.place == place));
    return {__shfl_sync(whole_warp, own.cost, winner - 1), place, warp_sum(own.invalid)};
}

__shared__ throng_batch_best warp_bests[THRONG_MOST_THREADS / 32];

/* Each team hands its batch best in, and the block meets. */
THRONG_FUNCTION void hand_in(throng_batch_best batch_best)
{
    batch_best.invalid = THRONG_TEAM_LEADER ? batch_best.invalid : 0;
    batch_best = merge_warp(batch_best);
    if (threadIdx.x % 32 == 0)
        warp_bests[threadIdx.x / 32] = batch_best;
    __syncthreads();
}

/* For the first warp, after hand_in. */
THRONG_FUNCTION throng_batch_best block_best()
{
    const unsigned warps = THRONG_THREADS / 32;
    if (warps > 2)
        return merge_warp(threadIdx.x < warps ? warp_bests[threadIdx.x % (THRONG_MOST_THREADS / 32)]
                                              : throng_empty_batch_best());
    throng_batch_best batch_best = warp_bests[0];
    if (warps == 2)
        throng_merge_batch_best(&batch_best, warp_bests[warps - 1]);
    return batch_best;
}

/* Blocks post their batch bests as letters. Each of a letter's two words is written atomically and
 * has half of the cost, a count, and a stamp of the generation. So a reader waits for the letter
 * itself, and neither side needs a fence. */
constexpr int count_bits = 27;
constexpr unsigned count_mask = (1U << count_bits) - 1;
static_assert(THRONG_GENERIC || THRONG_POPULATION < count_mask,
              "a letter cannot count this population");

/* Never 0, as fresh memory is, nor that of the letter which this one replaces. */
THRONG_FUNCTION unsigned stamp_of(int64_t generation)
{
    return (16 | (unsigned)generation % 16) << count_bits;
}

/* Generations alternate between two sets, so a fast block cannot overwrite an unread letter. */
THRONG_FUNCTION throng_letter *letters_of(const throng_arguments &arguments, int64_t generation)
{
    return arguments.letters + (2 * (size_t)blockIdx.x + (generation & 1)) * THRONG_BLOCKS;
}

THRONG_FUNCTION void post_letter(const throng_arguments &arguments, int64_t generation,
                                 throng_batch_best batch_best)
{
    const unsigned stamp = stamp_of(generation);
    const uint64_t first = (uint64_t)__double2hiint(batch_best.cost) << 32 | stamp |
                           ((unsigned)batch_best.place & count_mask);
    const uint64_t second =
        (uint64_t)__double2loint(batch_best.cost) << 32 | stamp | (unsigned)batch_best.invalid;
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};"
                 :
                 : "l"(letters_of(arguments, generation) + blockIdx.y), "l"(first), "l"(second)
                 : "memory");
}

THRONG_FUNCTION throng_letter read_letter(const throng_letter *address)
{
    throng_letter letter;
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(letter.words[0]), "=l"(letter.words[1])
                 : "l"(address)
                 : "memory");
    return letter;
}

THRONG_FUNCTION bool is_stamped(throng_letter letter, int64_t generation)
{
    const unsigned stamp = stamp_of(generation);
    return (((unsigned)letter.words[0] ^ stamp) | ((unsigned)letter.words[1] ^ stamp)) <=
           count_mask;
}

THRONG_FUNCTION throng_batch_best batch_best_in(throng_letter letter)
{
    return {__hiloint2double((int)(letter.words[0] >> 32), (int)(letter.words[1] >> 32)),
            (int)(letter.words[0] & count_mask), (int)(letter.words[1] & count_mask)};
}

/* One warp waits for the letters of all the run's blocks. Each lane has several loads in flight. */
THRONG_FUNCTION throng_batch_best merge_letters(const throng_arguments &arguments,
                                                int64_t generation)
{
    constexpr int in_flight = THRONG_GENERIC        ? 4
                              : THRONG_BLOCKS < 256 ? (THRONG_BLOCKS + 31) / 32
                                                    : 8;
    const throng_letter *letters = letters_of(arguments, generation);
    throng_batch_best batch_best = throng_empty_batch_best();
    for (unsigned first = threadIdx.x; first < THRONG_BLOCKS; first += 32 * in_flight) {
        throng_letter read[in_flight];
        for (bool complete = false; !complete;) {
#pragma unroll
            for (int k = 0; k < in_flight; k++)
                read[k] = read_letter(letters + min(first + 32 * k, THRONG_BLOCKS - 1U));
            complete = true;
#pragma unroll
            for (int k = 0; k < in_flight; k++)
                complete &= is_stamped(read[k], generation);
        }
#pragma unroll
        for (int k = 0; k < in_flight; k++)
            if (first + 32 * k < THRONG_BLOCKS)
                throng_merge_batch_best(&batch_best, batch_best_in(read[k]));
    }
    __syncwarp();
    return merge_warp(batch_best);
}

} // namespace throng::cuda
