/* In lexicographic order only an earlier row can dominate. And if a front dominates a row, so does
 * each before it, so the row's own is found by bisection. */
#include "ranks.h"

#include <math.h>

#include "staircase.h"

static void sort_from_objective(cost_rows rows, int m, int32_t *items, int count, work_room room)
{
    sort_by_numbers(rows.costs + m, (size_t)rows.objectives, items, count, room);
    for (int first = 0, end = 0; m + 1 < rows.objectives && first < count; first = end) {
        const double cost = row_at(rows, items[first])[m];
        for (end = first + 1; end < count && row_at(rows, items[end])[m] == cost;)
            end++;
        if (end - first > 1)
            sort_from_objective(rows, m + 1, items + first, end - first, room);
    }
}

int order_distinct_rows(cost_rows rows, int32_t *order, work_room room)
{
    for (int i = 0; i < rows.count; i++)
        order[i] = i;
    sort_from_objective(rows, 0, order, rows.count, room);
    int32_t *copies = TAKE(room, rows.count, int32_t);
    int count = 0;
    for (int i = 0; i < rows.count; i++)
        if (count > 0 && are_equal_rows(rows, order[i], order[count - 1]))
            copies[i - count] = order[i];
        else
            order[count++] = order[i];
    memcpy(order + count, copies, (size_t)(rows.count - count) * sizeof *order);
    return count;
}

/* ---- Up to 3 objectives: a front is the staircase of the second and the third ---- */

static int rank_by_staircases(cost_rows rows, const int32_t *order, int count, int most,
                              int32_t *ranks, work_room room)
{
    staircase *fronts = TAKE(room, count, staircase);
    int front_count = 0;
    for (int i = 0; i < count; i++) {
        const double *row = row_at(rows, order[i]);
        const stair point = {rows.objectives > 1 ? row[1] : 0, rows.objectives > 2 ? row[2] : 0};
        int rank = 0;
        int place = 0;
        for (int end = front_count; rank < end;) {
            const int middle = (rank + end - 1) / 2;
            const int found = steps_up_to(&fronts[middle], point.x);
            if (is_covered(&fronts[middle], found, point)) {
                rank = middle + 1;
            } else {
                end = middle;
                place = found;
            }
        }
        ranks[order[i]] = rank;
        if (rank == most)
            continue;
        if (rank == front_count)
            fronts[front_count++] = (staircase){0};
        add_step(&fronts[rank], place, point, &room);
    }
    return front_count;
}

/* ---- More: a front is a list of blocks, the latest first, whose rows are compared at once ---- */

enum { LANES = 8 };
typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(8)));
typedef int64_t lane_masks __attribute__((vector_size(LANES * sizeof(double))));

typedef struct row_block {
    struct row_block *earlier;
    int64_t count;
    lanes costs[]; /* from the second objective on; NaN where a lane is free */
} row_block;

FOR_EACH_SIMD static bool is_dominated(const row_block *block, const double *costs, int count)
{
    enum { BLOCKS_PER_LOOK = 4 };
    lane_masks found = {0};
    for (int seen = 1; block; block = block->earlier, seen++) {
        lane_masks are_better = block->costs[0] <= costs[0];
        for (int m = 1; m < count; m++)
            are_better &= block->costs[m] <= costs[m];
        found |= are_better;
        if (seen % BLOCKS_PER_LOOK != 0 && block->earlier)
            continue;
        int64_t any = 0;
        for (int lane = 0; lane < LANES; lane++)
            any |= found[lane];
        if (any)
            return true;
    }
    return false;
}

static size_t block_bytes(int objectives)
{
    return sizeof(row_block) + (size_t)(objectives - 1) * sizeof(lanes);
}

static row_block *add_row(row_block *block, const double *costs, int count, work_room *room)
{
    if (!block || block->count == LANES) {
        row_block *later = take_room(room, 1, block_bytes(count + 1));
        later->earlier = block;
        later->count = 0;
        for (int m = 0; m < count; m++)
            later->costs[m] = (lanes){0} + NAN;
        block = later;
    }
    for (int m = 0; m < count; m++)
        block->costs[m][block->count] = costs[m];
    block->count++;
    return block;
}

static int rank_by_blocks(cost_rows rows, const int32_t *order, int count, int most, int32_t *ranks,
                          work_room room)
{
    row_block **fronts = TAKE(room, count, row_block *);
    int front_count = 0;
    for (int i = 0; i < count; i++) {
        const double *rest = row_at(rows, order[i]) + 1;
        int rank = 0;
        for (int end = front_count; rank < end;) {
            const int middle = (rank + end - 1) / 2;
            if (is_dominated(fronts[middle], rest, rows.objectives - 1))
                rank = middle + 1;
            else
                end = middle;
        }
        ranks[order[i]] = rank;
        if (rank == most)
            continue;
        if (rank == front_count)
            fronts[front_count++] = NULL;
        fronts[rank] = add_row(fronts[rank], rest, rows.objectives - 1, &room);
    }
    return front_count;
}

/* ---- Either ---- */

size_t ranking_bytes(int objectives)
{
    const size_t of_front = objectives <= 3 ? sizeof(staircase) + STAIRS_PER_POINT * sizeof(stair)
                                            : sizeof(row_block *) + block_bytes(objectives);
    return of_front + sizeof(int32_t);
}

int rank_rows(cost_rows rows, const int32_t *order, int count, int most, int32_t *ranks,
              work_room room)
{
    return (rows.objectives <= 3 ? rank_by_staircases : rank_by_blocks)(rows, order, count, most,
                                                                        ranks, room);
}

int find_first_front(cost_rows rows, int32_t *front, work_room room)
{
    const int distinct = order_distinct_rows(rows, front, room);
    int32_t *ranks = TAKE(room, rows.count, int32_t);
    rank_rows(rows, front, distinct, 1, ranks, room);
    int count = 0;
    for (int i = 0; i < distinct; i++)
        if (ranks[front[i]] == 0)
            front[count++] = front[i];
    return count;
}
