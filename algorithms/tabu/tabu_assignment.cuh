/* tabu_walk with a block per search, and the same moves. The board stays in shared memory where it
 * fits. A thread keeps one item's side in registers, and takes every few of that item's pairs. */

constexpr int tabu_count = throng_constant(nullptr, TABU_FREE_COUNT);
constexpr int tabu_layers = throng_constant(nullptr, TABU_LAYERS);
constexpr int tabu_plane = throng_constant(nullptr, TABU_PLANE);
constexpr int tabu_threads = THRONG_TUNED_THREADS;
constexpr int tabu_threads_per_item = tabu_threads > tabu_count ? tabu_threads / tabu_count : 1;

/* Ends with the block met. */
THRONG_FUNCTION void tabu_block_scan(const throng_search *search, const tabu_board *board,
                                     tabu_walker *walker)
{
    constexpr int length = tabu_plane / tabu_count;
    const tabu_rule rule = tabu_rule_of(walker);
    throng_real best = -INFINITY;
    int best_move = TABU_NO_MOVE;
    for (int task = threadIdx.x; task < tabu_count * tabu_threads_per_item; task += tabu_threads) {
        const int i = task % tabu_count;
        const tabu_side own = tabu_side_of(search, board, tabu_layers, i);
#pragma unroll 16
        for (int first = 0; first < length; first += tabu_threads_per_item) {
            const int k = first + task / tabu_count;
            if (length % tabu_threads_per_item != 0 && k >= length)
                break;
            const int forth = tabu_pair_index(search, i, k);
            const tabu_side other = tabu_side_of(search, board, tabu_layers, i + 1 + k);
            const throng_real gain =
                tabu_update_pair(board, rule, tabu_layers, forth, tabu_plane + forth, &own, &other);
            best_move = gain > best ? i << TABU_K_BITS | k : best_move;
            best = gain > best ? gain : best;
        }
    }

    constexpr int warps = tabu_threads / 32;
    __shared__ throng_ranked warp_bests[warps];
    throng_ranked least = throng_warp_least(-best, best_move);
    if (warps > 1 && threadIdx.x % 32 == 0)
        warp_bests[threadIdx.x / 32] = least;
    __syncthreads();
    if (warps > 1) {
        least = warp_bests[threadIdx.x % 32 % warps];
        least = throng_warp_least(least.cost, least.index);
    }
    walker->next_move = least.index;
    walker->next_gain = -least.cost;
}

THRONG_FUNCTION void tabu_block_move(const throng_search *search, const tabu_board *board,
                                     int index, tabu_walker *walker, int spent)
{
    const tabu_move move = tabu_decode(search, board, walker->next_move);
    const bool improves = tabu_count_move(walker, walker->next_gain);
    for (int j = threadIdx.x; j < tabu_count; j += tabu_threads) {
        const bool moves = j == move.r || j == move.s;
        const int free_at = moves ? tabu_free_time(search, index, walker, spent, j == move.r) : 0;
        const int place = tabu_prepare(search, board, move, j, free_at);
        if (improves)
            tabu_row(search, index, TABU_BEST)[tabu_item(search, j)] = place;
    }
    __syncthreads();
    if (threadIdx.x == 0) /* the scan does not read them */
        tabu_exchange(board->places, move.r_item, move.s_item);
}

THRONG_FUNCTION void tabu_copy_board(const throng_search *search, char *to, const char *from)
{
    for (size_t i = threadIdx.x; i < tabu_own_board_bytes(search) / sizeof(uint4);
         i += tabu_threads)
        ((uint4 *)to)[i] = ((const uint4 *)from)[i];
}

THRONG_FUNCTION void throng_block_work(const throng_search *search, int, int index, char *shared)
{
    if (search->age == 0) {
        if (threadIdx.x == 0)
            ((int32_t *)throng_state(search, TABU_SPENT))[index] = 0;
        return;
    }
    char *stored = tabu_stored_board(search, index);
    const tabu_board board = tabu_board_in(search, THRONG_TUNED_SHARED ? shared : stored);
    tabu_walker walker = *tabu_walker_of(search, index);
    if (THRONG_TUNED_SHARED)
        tabu_copy_board(search, shared, stored);
    __syncthreads();
    if (walker.built == 0) {
        for (int item = threadIdx.x; item < THRONG_DIM; item += tabu_threads)
            board.places[item] = tabu_row(search, index, TABU_BEST)[item] =
                tabu_row(search, index, TABU_CURRENT)[item];
        __syncthreads();
        for (int j = threadIdx.x; j < tabu_count; j += tabu_threads)
            tabu_clear(search, &board, j);
        walker.built = 1;
    }

    const int allowed = tabu_allowed_moves(search, index);
    int spent = 0;
#pragma unroll 1
    for (int pass = 0; pass < throng_constant(search, TABU_STINT) && spent < allowed; pass++) {
        if (walker.built <= THRONG_DIM) {
            for (int j = threadIdx.x; j < tabu_count; j += tabu_threads)
                tabu_build(search, &board, walker.built - 1, j);
            walker.built++;
            __syncthreads();
        } else if (walker.next_move != TABU_NO_MOVE) {
            tabu_block_move(search, &board, index, &walker, spent++);
        } else {
            break;
        }
        tabu_block_scan(search, &board, &walker);
    }

    __syncthreads();
    if (THRONG_TUNED_SHARED)
        tabu_copy_board(search, stored, shared);
    if (threadIdx.x == 0)
        tabu_end_stint(search, index, &walker, spent);
}
