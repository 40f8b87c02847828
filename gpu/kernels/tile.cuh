/* A tile is the rows that a block works on at one time. Each has its point and, after that, the
 * room that the objective needs. */
#pragma once

namespace throng::cuda
{

THRONG_FUNCTION int teams_per_block()
{
    return THRONG_THREADS / THRONG_TEAM_WIDTH;
}

THRONG_FUNCTION THRONG_CONSTEXPR size_t tile_bytes()
{
    return (size_t)THRONG_TILE_ROWS * THRONG_ROW_BYTES;
}

/* The tile and then the run's state, each if the layout puts it here. */
extern __shared__ __align__(16) char shared_memory[];

THRONG_FUNCTION int team_in_block()
{
    return (int)(threadIdx.x / THRONG_TEAM_WIDTH);
}

THRONG_FUNCTION size_t block_in_grid()
{
    return (size_t)blockIdx.x * gridDim.y + blockIdx.y;
}

struct tile {
    const throng_arguments &arguments;
    int count; /* of rows in use; it may be more than there are */

    /* A team of one needs to share nothing, and a short row then stays in registers. */
    static constexpr bool is_own = !THRONG_GENERIC && THRONG_TILE_PLACE == THRONG_IN_THREADS;
    throng_real own[is_own ? THRONG_ROW_BYTES / sizeof(throng_real) : 1] __align__(16);

    __device__ __forceinline__ tile(const throng_arguments &given, int rows)
        : arguments(given), count(rows)
    {
    }

    __device__ __forceinline__ throng_real *point(int row)
    {
        if (is_own)
            return own;
        char *rows = THRONG_TILE_PLACE == THRONG_IN_SHARED
                         ? shared_memory
                         : arguments.tiles + block_in_grid() * tile_bytes();
        return (throng_real *)__builtin_assume_aligned(rows + row * (size_t)THRONG_ROW_BYTES, 16);
    }

    /* A team calls work(row, x) for each of its rows, and then meets. Whole warps meet here, which
     * costs nothing, where a team on its own would have its mask checked. */
    template <class Work>
    __device__ __forceinline__ void for_team_rows(Work work)
    {
#pragma unroll 1
        for (int first = 0; first < THRONG_TILE_ROWS; first += teams_per_block()) {
            const int row = first + team_in_block();
            if (row < count &&
                (THRONG_DIVIDES(teams_per_block(), THRONG_TILE_ROWS) || row < THRONG_TILE_ROWS))
                work(row, point(row));
            if (THRONG_TEAM_WIDTH > 1)
                __syncwarp();
        }
    }
};

#ifdef THRONG_OBJECTIVE_WIDTH
/* Has teams fill(row, x) the tile's first `count` rows, then score(row, x) them with as many lanes
 * as the objective can use, and has the first teams use(row, x, outcome). The whole block must call
 * it. */
template <class Fill, class Score, class Use>
THRONG_FUNCTION void score_tile(const throng_arguments &arguments, int count, Fill fill,
                                Score score, Use use)
{
    using Outcome = decltype(score(0, nullptr));
    tile rows(arguments, count);
    if constexpr (THRONG_OBJECTIVE_WIDTH == THRONG_TEAM_WIDTH) {
        Outcome outcome = {}; /* such a tile has at most a row per team */
        rows.for_team_rows(fill);
        rows.for_team_rows([&](int row, throng_real *x) { outcome = score(row, x); });
        rows.for_team_rows([&](int row, throng_real *x) { use(row, x, outcome); });
    } else {
        /* The objective cannot share its loops. Teams still move the rows, which keeps memory
         * accesses whole, and then each row gets a thread. Blocks begin at different warps, or the
         * scoring of a whole multiprocessor would fall to one of its four schedulers. */
        __shared__ Outcome outcomes[THRONG_TILE_ROWS];
        rows.for_team_rows(fill);
        __syncthreads();
        const int own = (int)((threadIdx.x + 32 * (blockIdx.x + blockIdx.y % 7)) % THRONG_THREADS);
        if (own < THRONG_TILE_ROWS && own < count)
            outcomes[own] = score(own, rows.point(own));
        __syncthreads();
        rows.for_team_rows([&](int row, throng_real *x) { use(row, x, outcomes[row]); });
    }
}
#endif

} // namespace throng::cuda
