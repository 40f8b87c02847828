/* Survival on a card, in linear memory. Nothing returns to the host, so every launch has a size
 * that is known before. lib/fronts/survival.c has the same rules for the host. */
#include "thrust_queue.cuh"

#include <thrust/sort.h>

#include <throng/detail/directions.h>

namespace
{

/* Rows that take no part in any front come last: the infeasible, and then copies. */
constexpr int infeasible_rank = INT32_MAX - 1;
constexpr int copy_rank = INT32_MAX;

template <class Work>
__global__ void run_items(int count, Work work)
{
    const int item = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (item < count)
        work(item);
}

__device__ uint64_t key_of(double number)
{
    const uint64_t bits = static_cast<uint64_t>(__double_as_longlong(number + 0));
    return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

/* Of the first `end` items, those for which `is_before` holds: they come first. */
template <class Test>
__device__ int count_before(int end, Test is_before)
{
    int first = 0;
    while (first < end) {
        const int middle = first + (end - first) / 2;
        if (is_before(middle))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* ---- Ranks. In lexicographic order a row's is one more than that of any earlier one that is no
 * worse. Each launch applies a finished tile to all later rows, and finishes the next. ---- */

constexpr int tile_rows = 512;

/* For each objective but the first, how many rows have a lower cost: those compare faster than
 * doubles. */
template <int most_columns>
struct alignas(most_columns == 1 ? 8 : 16) graded_row {
    int grades[most_columns];
    int next_rank; /* the least of a row that it dominates */

    __device__ graded_row(const int *all, int columns, int count, int row) : next_rank(0)
    {
        for (int m = 0; m < most_columns; m++)
            grades[m] = m < columns && row < count ? all[static_cast<size_t>(m) * count + row] : 0;
    }
    graded_row() = default;

    __device__ bool is_no_worse(const graded_row &other) const
    {
        bool is_so = true;
        for (int m = 0; m < most_columns; m++)
            is_so &= grades[m] <= other.grades[m];
        return is_so;
    }
};

__device__ int rank_after(int rank)
{
    return rank < infeasible_rank ? rank + 1 : 0;
}

template <int count, class Row>
__device__ int raise_rank(int rank, const Row &own, const Row *earlier)
{
#pragma unroll 32
    for (int i = 0; i < count; i++) {
        const Row other = earlier[i];
        rank = other.is_no_worse(own) ? max(rank, other.next_rank) : rank;
    }
    return rank;
}

/* Warp after warp. Within one, only the lanes that dominate another need a turn. */
template <class Row>
__device__ int finish_tile(int rank, const Row &own, Row *tile)
{
    constexpr unsigned all = 0xFFFFFFFF;
    const int lane = static_cast<int>(threadIdx.x) % 32;
    const int warp = static_cast<int>(threadIdx.x) - lane;
    __syncthreads();
    tile[threadIdx.x] = own;
    __syncthreads();
    unsigned dominators = 0;
    unsigned dominating = 0;
    for (int i = 0; i < 32; i++) {
        const bool dominates = i < lane && tile[warp + i].is_no_worse(own);
        dominators |= static_cast<unsigned>(dominates) << i;
        dominating |= static_cast<unsigned>(__any_sync(all, dominates) != 0) << i;
    }
    __syncthreads();
    for (int turn = 0; turn < tile_rows; turn += 32) {
        for (; warp == turn && dominating; dominating &= dominating - 1) {
            const int i = __ffs(static_cast<int>(dominating)) - 1;
            const int least = __shfl_sync(all, rank_after(rank), i);
            rank = dominators >> i & 1 ? max(rank, least) : rank;
        }
        if (warp == turn)
            tile[threadIdx.x].next_rank = rank_after(rank);
        __syncthreads();
        if (warp > turn)
            rank = raise_rank<32>(rank, own, tile + turn);
    }
    return rank;
}

/* `most_columns` is at least the number of the grades' columns. */
template <int most_columns>
__global__ void __launch_bounds__(tile_rows)
    rank_tile(const int *grades, int columns, int count, int first, int *ranks)
{
    using row_type = graded_row<most_columns>;
    __shared__ row_type tile[tile_rows];
    const int row = first + static_cast<int>(blockIdx.x * tile_rows + threadIdx.x);
    const row_type own(grades, columns, count, row);
    int rank = row < count ? ranks[row] : copy_rank;
    if (first > 0) {
        const int earlier = first - tile_rows + static_cast<int>(threadIdx.x);
        tile[threadIdx.x] = row_type(grades, columns, count, earlier);
        tile[threadIdx.x].next_rank = rank_after(ranks[earlier]);
        __syncthreads();
        rank = raise_rank<tile_rows>(rank, own, tile);
    }
    if (blockIdx.x == 0)
        rank = finish_tile(rank, own, tile);
    if (row < count)
        ranks[row] = rank;
}

/* ---- One block's least of a key over all rows ---- */

constexpr int reducing_threads = 1024;

template <class Key, class Take>
__global__ void __launch_bounds__(reducing_threads) find_least(int count, Key key, Take take)
{
    __shared__ double least[reducing_threads];
    __shared__ int rows[reducing_threads];
    const int own = static_cast<int>(threadIdx.x);
    least[own] = INFINITY;
    rows[own] = 0;
    for (int row = own; row < count; row += reducing_threads) {
        const double number = key(static_cast<int>(blockIdx.x), row);
        rows[own] = number < least[own] ? row : rows[own];
        least[own] = fmin(number, least[own]);
    }
    for (int half = reducing_threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (own < half && least[own + half] < least[own]) {
            least[own] = least[own + half];
            rows[own] = rows[own + half];
        }
    }
    if (own == 0)
        take(static_cast<int>(blockIdx.x), rows[0]);
}

/* ---- The steps. `order` is a list of all rows, which each sort rearranges stably. ---- */

struct contest {
    cudaStream_t stream;
    workspace *room;
    const double *costs;
    int count, objectives;
    int32_t *order;
    uint64_t *keys; /* of the latest sort, by place */
    int *ranks;     /* by row */

    __device__ double cost(int row, int m) const
    {
        return costs[static_cast<size_t>(row) * objectives + m];
    }
};

template <class Work>
void for_each_place(const contest &own, Work work)
{
    constexpr int threads = 256;
    run_items<<<(own.count - 1) / threads + 1, threads, 0, own.stream>>>(own.count, work);
}

/* `key` gets a row, and its place so far. */
template <class Key>
void sort_rows(const contest &own, Key key)
{
    for_each_place(own,
                   [=] __device__(int place) { own.keys[place] = key(own.order[place], place); });
    thrust::stable_sort_by_key(thrust::cuda::par_nosync(*own.room).on(own.stream), own.keys,
                               own.keys + own.count, own.order);
}

void sort_by_cost(const contest &own, int m)
{
    sort_rows(own, [=] __device__(int row, int) { return key_of(own.cost(row, m)); });
}

/* It leaves the rows in lexicographic order. `grades` gets a column for each objective, by row. */
void rank_rows(const contest &own, int *grades)
{
    const size_t count = static_cast<size_t>(own.count);
    for_each_place(own, [=] __device__(int place) { own.order[place] = place; });
    for (int m = own.objectives - 1; m >= 0; m--) {
        sort_by_cost(own, m);
        for_each_place(own, [=] __device__(int place) {
            grades[m * count + own.order[place]] =
                count_before(place, [&](int other) { return own.keys[other] < own.keys[place]; });
        });
    }
    const int columns = own.objectives - 1;
    int *sorted = own.room->take<int>(columns * count);
    int *ranks = own.room->take<int>(count);
    for_each_place(own, [=] __device__(int place) {
        const int row = own.order[place];
        bool is_copy = place > 0;
        for (int m = 0; m <= columns; m++) {
            is_copy =
                is_copy && grades[m * count + row] == grades[m * count + own.order[place - 1]];
            if (m > 0)
                sorted[(m - 1) * count + place] = grades[m * count + row];
        }
        ranks[place] = is_copy                                     ? copy_rank
                       : own.cost(row, 0) < THRONG_INFEASIBLE_COST ? 0
                                                                   : infeasible_rank;
    });
    const auto kernel = columns == 1   ? rank_tile<1>
                        : columns == 2 ? rank_tile<2>
                        : columns == 3 ? rank_tile<3>
                        : columns <= 7 ? rank_tile<7>
                                       : rank_tile<THRONG_MAX_OBJECTIVES - 1>;
    for (int first = 0; first < own.count; first += tile_rows)
        kernel<<<(own.count - first - 1) / tile_rows + 1, tile_rows, 0, own.stream>>>(
            sorted, columns, own.count, first, ranks);
    for_each_place(own, [=] __device__(int place) { own.ranks[own.order[place]] = ranks[place]; });
}

__device__ uint64_t paired(int high, uint32_t low)
{
    return static_cast<uint64_t>(high) << 32 | low;
}

/* By rank, and then by a key. The infeasible go by their violations, and copies by their rows. */
template <class Key>
void sort_within_fronts(const contest &own, const int *grades, Key key)
{
    sort_rows(own, [=] __device__(int row, int) {
        const int rank = own.ranks[row];
        return paired(rank, rank == copy_rank         ? row
                            : rank == infeasible_rank ? grades[row]
                                                      : key(row));
    });
}

void order_by_crowding(const contest &own, const int *grades)
{
    double *distances = own.room->take<double>(static_cast<size_t>(own.count));
    for (int m = 0; m < own.objectives; m++) {
        const int *column = grades + static_cast<size_t>(m) * own.count;
        sort_within_fronts(own, grades, [=] __device__(int row) { return column[row]; });
        for_each_place(own, [=] __device__(int place) {
            const int row = own.order[place];
            const uint64_t rank = static_cast<uint64_t>(own.ranks[row]);
            const int first = count_before(place, [&](int i) { return own.keys[i] >> 32 < rank; });
            const int last =
                count_before(own.count, [&](int i) { return own.keys[i] >> 32 <= rank; }) - 1;
            const auto cost_at = [&](int i) { return own.cost(own.order[i], m); };
            const double span = rank < infeasible_rank ? cost_at(last) - cost_at(first) : 0;
            distances[row] = (m > 0 ? distances[row] : 0) +
                             (span == 0 ? 0
                              : place == first || place == last
                                  ? INFINITY
                                  : (cost_at(place + 1) - cost_at(place - 1)) / span);
        });
    }
    sort_within_fronts(own, grades, [=] __device__(int row) {
        return ~__float_as_uint(static_cast<float>(distances[row]));
    });
}

struct front_scale {
    double ideal[THRONG_MAX_OBJECTIVES], worst[THRONG_MAX_OBJECTIVES];
    double ranges[THRONG_MAX_OBJECTIVES], spans[THRONG_MAX_OBJECTIVES];
    unsigned long long salt;
};

void scale_by_ends(const contest &own, front_scale *scale)
{
    const int objectives = own.objectives;
    find_least<<<2 * objectives, reducing_threads, 0, own.stream>>>(
        own.count,
        [=] __device__(int side, int row) {
            return own.ranks[row] > 0 ? INFINITY : own.cost(row, side / 2) * (side % 2 ? -1 : 1);
        },
        [=] __device__(int side, int row) {
            (side % 2 ? scale->worst : scale->ideal)[side / 2] = own.cost(row, side / 2);
        });
    run_items<<<1, 32, 0, own.stream>>>(objectives, [=] __device__(int m) {
        scale->ranges[m] = scale->worst[m] - scale->ideal[m];
        if (m == 0)
            scale->salt = 0;
    });
    find_least<<<objectives, reducing_threads, 0, own.stream>>>(
        own.count,
        [=] __device__(int m, int row) {
            return own.ranks[row] > 0
                       ? INFINITY
                       : throng_distance_from_end(own.costs + static_cast<size_t>(row) * objectives,
                                                  objectives, m, scale->ideal, scale->ranges);
        },
        [=] __device__(int m, int row) {
            scale->spans[m] = throng_span(own.cost(row, m), scale->ideal[m], scale->ranges[m]);
        });
}

void order_by_niches(const contest &own, const int *grades, throng_lattice lattice)
{
    const size_t count = static_cast<size_t>(own.count);
    front_scale *scale = own.room->take<front_scale>(1);
    throng_niche *niches = own.room->take<throng_niche>(count);
    int *turns = own.room->take<int>(count);
    scale_by_ends(own, scale);
    for_each_place(own, [=] __device__(int row) {
        niches[row] =
            own.ranks[row] < infeasible_rank
                ? throng_niche_of(&lattice, own.costs + static_cast<size_t>(row) * own.objectives,
                                  scale->ideal, scale->spans)
                : throng_niche{lattice.count, 0};
        if (row % 64 == 0)
            atomicAdd(&scale->salt, throng_mix_bits(paired(row, niches[row].index)));
    });
    const auto chance = [=] __device__(int row) {
        return static_cast<uint32_t>(throng_mix_bits(scale->salt + row) >> 32);
    };
    const auto turn_in_niche = [=] __device__(int place) {
        const uint64_t niche = own.keys[place] >> 32;
        turns[own.order[place]] =
            place - count_before(place, [&](int i) { return own.keys[i] >> 32 < niche; });
    };
    /* The nearest of its first front leads a niche, and the others follow at random. */
    sort_within_fronts(own, grades, [=] __device__(int row) {
        return __float_as_uint(static_cast<float>(niches[row].distance));
    });
    sort_rows(own, [=] __device__(int row, int) { return paired(niches[row].index, 0); });
    for_each_place(own, turn_in_niche);
    sort_within_fronts(own, grades, chance);
    sort_rows(own,
              [=] __device__(int row, int) { return paired(niches[row].index, turns[row] > 0); });
    for_each_place(own, turn_in_niche);
    sort_rows(own, [=] __device__(int row, int) { return static_cast<uint64_t>(chance(row)); });
    sort_within_fronts(own, grades, [=] __device__(int row) { return turns[row]; });
}

} // namespace

size_t survival_workspace_bytes(throng_survival survival)
{
    const size_t of_a_row = 2 * sizeof(int) * static_cast<size_t>(survival.objectives) + 48;
    return collective_workspace_bytes(survival.count) +
           of_a_row * static_cast<size_t>(survival.count) + (1 << 13);
}

const char *survive_with_thrust(const collective *work, throng_survival survival)
{
    return queue(work, survival_workspace_bytes(survival), [=](auto, workspace &room) {
        const size_t count = static_cast<size_t>(survival.count);
        const contest own = {work->stream,
                             &room,
                             reinterpret_cast<const double *>(work->input),
                             survival.count,
                             survival.objectives,
                             reinterpret_cast<int32_t *>(work->output),
                             room.take<uint64_t>(count),
                             room.take<int>(count)};
        int *grades = room.take<int>(count * static_cast<size_t>(survival.objectives));
        rank_rows(own, grades);
        if (survival.rule == THRONG_BY_CROWDING)
            order_by_crowding(own, grades);
        else
            order_by_niches(own, grades, throng_lattice_of(survival));
    });
}
