/* For stages of the kind THRONG_STAGE_GROUP, whose items are too much for a team. A group is one
 * thread on the CPU and a whole block on a GPU.
 *
 * Every member must reach every meeting, and only after one does it see what the others wrote. How
 * a sum is divided follows from its length alone, so a group's size cannot change a result.
 */
#ifndef THRONG_KERNEL_GROUP_H
#define THRONG_KERNEL_GROUP_H

#include <throng/method.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared */
#ifdef __CUDACC_RTC__

enum { THRONG_LUMP = 1, THRONG_GROUP_IS_BLOCK = 1 };
#define THRONG_GROUP_LEADER (threadIdx.x == 0)
#define THRONG_GROUP_LAST (threadIdx.x == THRONG_THREADS - 1)
#define THRONG_GROUP_FOR(i, count)                                                                 \
    _Pragma("unroll 1")                                                                            \
    for (int i = (int)threadIdx.x; i < (count); i += THRONG_THREADS)
#define THRONG_GROUP_MAP THRONG_GROUP_FOR
#define THRONG_EACH_IN_LUMP(k) for (int k = 0; k < 1; k++)

THRONG_FUNCTION void throng_group_meet(void)
{
    __syncthreads();
}

THRONG_FUNCTION double *throng_group_room(void)
{
    return (double *)cuda::shared_memory;
}

THRONG_FUNCTION bool throng_group_has_room(void)
{
    return THRONG_GROUP_ROOM;
}

/* Several loads are in flight, since each takes as long as hundreds of instructions. */
THRONG_FUNCTION void throng_group_copy(double *to, const double *from, size_t count)
{
    constexpr int in_flight = 4;
    const int pairs = (int)(count / 2);
#pragma unroll 1
    for (int first = (int)threadIdx.x; first < pairs; first += in_flight * THRONG_THREADS) {
        double2 read[in_flight];
#pragma unroll
        for (int k = 0; k < in_flight; k++)
            read[k] = ((const double2 *)from)[min(first + k * THRONG_THREADS, pairs - 1)];
#pragma unroll
        for (int k = 0; k < in_flight; k++)
            if (first + k * THRONG_THREADS < pairs)
                ((double2 *)to)[first + k * THRONG_THREADS] = read[k];
    }
}

THRONG_FUNCTION int throng_row_lanes(int length)
{
    return length < 32 ? 1 : 32;
}

#define THRONG_GROUP_ROWS(i, count, length)                                                        \
    _Pragma("unroll 1")                                                                            \
    for (int i = (int)threadIdx.x / throng_row_lanes(length); i < (count);                         \
         i += THRONG_THREADS / throng_row_lanes(length))
#define THRONG_ALONG_ROW(d, length)                                                                \
    for (int d = (int)threadIdx.x & (throng_row_lanes(length) - 1); d < (length);                  \
         d += throng_row_lanes(length))
#define THRONG_ROW_LEADER(length) ((threadIdx.x & (throng_row_lanes(length) - 1)) == 0)

THRONG_FUNCTION double throng_row_sum(double own, int length)
{
    if (throng_row_lanes(length) > 1)
        throng_lanes<32>::combine(own, throng_add);
    return own;
}

THRONG_FUNCTION double throng_row_max(double own, int length)
{
    if (throng_row_lanes(length) > 1)
        throng_lanes<32>::combine(own, throng_larger);
    return own;
}

#else

/* A member takes so many neighbouring doubles at once, so rows are padded to a multiple of it. */
enum { THRONG_LUMP = 8, THRONG_GROUP_IS_BLOCK = 0 };
#define THRONG_GROUP_LEADER 1
#define THRONG_GROUP_LAST 1
#define THRONG_GROUP_FOR(i, count) for (int i = 0; i < (count); i++)
/* The same for a body without loops, whose iterations can be SIMD lanes. */
#define THRONG_GROUP_MAP THRONG_TEAM_FOR
#define THRONG_EACH_IN_LUMP(k) THRONG_TEAM_FOR (k, THRONG_LUMP)

THRONG_FUNCTION void throng_group_meet(void)
{
}

/* A GPU may grant the stage's `shared_bytes`, for the time of one item. What a member writes
 * there the others can read without a trip to the L2 cache. */
THRONG_FUNCTION bool throng_group_has_room(void)
{
    return false;
}

THRONG_FUNCTION double *throng_group_room(void)
{
    return NULL;
}

/* An even number of doubles, from and to a multiple of 16 bytes. */
THRONG_FUNCTION void throng_group_copy(double *to, const double *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

/* For rows of `length` numbers, which on a GPU get a warp each if they are long. Each of a row's
 * members goes along its own share, and all then call a function below to get the whole. */
#define THRONG_GROUP_ROWS(i, count, length) THRONG_GROUP_FOR (i, count)
#define THRONG_ALONG_ROW THRONG_GROUP_FOR
#define THRONG_ROW_LEADER(length) 1

THRONG_FUNCTION double throng_row_sum(double own, int length)
{
    (void)length;
    return own;
}

THRONG_FUNCTION double throng_row_max(double own, int length)
{
    (void)length;
    return own;
}

#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* For one member: a lump of `sums` becomes `keep` times the lump at `start`, plus a combination of
 * the lumps at rows[0], rows[stride] and so on. Their factors lie `factor_stride` apart. */
THRONG_FUNCTION void throng_combine(double *sums, double keep, const double *start,
                                    const double *rows, size_t stride, const double *factors,
                                    size_t factor_stride, int count)
{
    double lump[THRONG_LUMP];
    THRONG_EACH_IN_LUMP (k)
        lump[k] = 0;
    for (int row = 0; row < count; row++, rows += stride, factors += factor_stride)
        THRONG_EACH_IN_LUMP (k)
            lump[k] += *factors * rows[k];
    THRONG_EACH_IN_LUMP (k)
        sums[k] = keep == 0 ? lump[k] : keep * start[k] + lump[k];
}

/* Whether every member goes on to see the same value, however soon the leader changes it. */
THRONG_FUNCTION int throng_group_reads(const int *value)
{
    throng_group_meet();
    const int read = *value;
    throng_group_meet();
    return read;
}

/* Where an entry goes when its sorted run is merged with the one beside it. */
THRONG_FUNCTION int throng_merged_place(const throng_ranked *from, int count, int run, int place)
{
    const int own = place / run * run;
    const bool is_first = own / run % 2 == 0;
    const int other = is_first ? own + run : own - run;
    int low = other;
    for (int high = other + run < count ? other + run : count; low < high;) {
        const int middle = (low + high) / 2;
        if (is_first ? from[middle].cost < from[place].cost : from[middle].cost <= from[place].cost)
            low = middle + 1;
        else
            high = middle;
    }
    return (is_first ? own : other) + (place - own) + (low - other);
}

/* Ranks costs as THRONG_STAGE_RANK does, in one half of `room`, which has 2 * count entries. Short
 * runs are ranked by comparing all pairs, and then merged. The group meets after it. */
THRONG_FUNCTION const throng_ranked *throng_group_rank(const double *costs, int count,
                                                       throng_ranked *room)
{
    enum { RUN = 128 };
    throng_ranked *from = room;
    throng_ranked *to = room + count;
    THRONG_GROUP_FOR (i, count) {
        const int first = i / RUN * RUN;
        const int end = first + RUN < count ? first + RUN : count;
        int64_t rank = first;
        for (int other = first; other < end; other++)
            rank += (costs[other] < costs[i]) | ((costs[other] == costs[i]) & (other < i));
        from[rank].cost = costs[i];
        from[rank].index = i;
    }
    throng_group_meet();
    for (int run = RUN; run < count; run *= 2) {
        THRONG_GROUP_FOR (place, count)
            to[throng_merged_place(from, count, run, place)] = from[place];
        throng_group_meet();
        throng_ranked *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

#endif
