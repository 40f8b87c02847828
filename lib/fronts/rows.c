#include "rows.h"

#include <math.h>
#include <string.h>

#include "../cpu/sort.h"

uint64_t key_of_number(double number)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits = 0;
    number += 0; /* -0 is 0 */
    memcpy(&bits, &number, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

void sort_by_keys(uint64_t *keys, int32_t *items, int count, work_room room)
{
    keyed_items spare = {.keys = TAKE(room, count, uint64_t)};
    spare.values = TAKE(room, count, int32_t);
    sort_items(NULL, (keyed_items){keys, items}, spare, count);
}

void sort_by_numbers(const double *numbers, size_t stride, int32_t *items, int count,
                     work_room room)
{
    uint64_t *keys = TAKE(room, count, uint64_t);
    for (int i = 0; i < count; i++)
        keys[i] = key_of_number(numbers[(size_t)items[i] * stride]);
    sort_by_keys(keys, items, count, room);
}

cost_scale cost_range(cost_rows rows, const int32_t *items, int count)
{
    cost_scale scale = {0};
    for (int m = 0; m < rows.objectives; m++) {
        double least = INFINITY;
        double greatest = -INFINITY;
        for (int i = 0; i < count; i++) {
            const double cost = row_at(rows, items ? items[i] : i)[m];
            least = cost < least ? cost : least;
            greatest = cost > greatest ? cost : greatest;
        }
        scale.ideal[m] = least;
        const double rounding = 0x1p-46 * fmax(fabs(least), fabs(greatest));
        scale.spans[m] = greatest - least > rounding ? greatest - least : 0;
    }
    return scale;
}

cost_scale bulk_range(cost_rows rows, const int32_t *items, int count, work_room room)
{
    const double widest_leap = 4;
    cost_scale scale = cost_range(rows, items, count);
    int32_t *order = TAKE(room, count, int32_t);
    for (int m = 0; count > 0 && m < rows.objectives; m++) {
        for (int i = 0; i < count; i++)
            order[i] = items ? items[i] : i;
        sort_by_numbers(rows.costs + m, (size_t)rows.objectives, order, count, room);
        for (int i = count - 1 - count / 10; scale.spans[m] > 0 && i < count - 1; i++) {
            const double offset = row_at(rows, order[i])[m] - scale.ideal[m];
            if (offset > 0 &&
                row_at(rows, order[i + 1])[m] - scale.ideal[m] > widest_leap * offset) {
                scale.spans[m] = offset;
                break;
            }
        }
    }
    return scale;
}
