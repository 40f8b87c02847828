/* Rows of costs, a number for each objective, and the room that work on them takes. A method cannot
 * fail for lack of memory, so its caller provides all of that. */
#ifndef THRONG_LIB_FRONTS_ROWS_H
#define THRONG_LIB_FRONTS_ROWS_H

#include <stdbool.h>

#include <throng/run.h>

typedef struct cost_rows {
    const double *costs;
    int count, objectives;
} cost_rows;

static inline const double *row_at(cost_rows rows, int index)
{
    return rows.costs + (size_t)index * (size_t)rows.objectives;
}

static inline bool are_equal_rows(cost_rows rows, int a, int b)
{
    for (int m = 0; m < rows.objectives; m++)
        if (row_at(rows, a)[m] != row_at(rows, b)[m])
            return false;
    return true;
}

/* It is passed by value, so what a function takes is free again once that returns. */
typedef struct work_room {
    char *next;
} work_room;

static inline void *take_room(work_room *room, size_t count, size_t size)
{
    void *taken = room->next;
    room->next += (count * size + 7) / 8 * 8;
    return taken;
}

#define TAKE(room, count, type) ((type *)take_room(&(room), (size_t)(count), sizeof(type)))

#ifdef __x86_64__
#define FOR_EACH_SIMD __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_SIMD
#endif

/* Keys in the order of the numbers. */
uint64_t key_of_number(double number);
/* These sort `items` stably. The first goes by a key for each place, which moves along. */
void sort_by_keys(uint64_t *keys, int32_t *items, int count, work_room room);
void sort_by_numbers(const double *numbers, size_t stride, int32_t *items, int count,
                     work_room room);

/* Each objective's least cost among some rows, and how far the greatest lies from that. */
typedef struct cost_scale {
    double ideal[THRONG_MAX_OBJECTIVES], spans[THRONG_MAX_OBJECTIVES];
} cost_scale;

/* NULL lists the first rows. A span that is only rounding counts as 0. */
cost_scale cost_range(cost_rows rows, const int32_t *items, int count);
/* The same without up to a tenth of the rows that lie beyond a wide gap, such as those with a
 * model's penalty for a failure. */
cost_scale bulk_range(cost_rows rows, const int32_t *items, int count, work_room room);

#endif
