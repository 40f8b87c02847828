/* Up to 3 objectives a sweep keeps the area under a staircase. With more, a sweep along the last
 * adds what each point gains in the others, as While, Bradstreet and Barone (2012) do. A gain is a
 * box less the volume of the few points that reach into it. */
#include "hypervolume.h"

#include <math.h>

#include "staircase.h"

size_t hypervolume_bytes(int objectives)
{
    const size_t of_level = (2 * (size_t)objectives + 2) * sizeof(double);
    return (size_t)(objectives > 3 ? objectives - 2 : 1) * of_level +
           (STAIRS_PER_POINT + 1) * sizeof(stair);
}

static int32_t *order_by_last(point_set set, work_room *room)
{
    enum { FEW = 24 };
    const double *last = column_of(set, set.objectives - 1);
    int32_t *order = TAKE(*room, set.count, int32_t);
    for (int i = 0; i < set.count; i++) {
        int place = i;
        for (; set.count <= FEW && place > 0 && last[order[place - 1]] > last[i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    if (set.count > FEW)
        sort_by_numbers(last, 1, order, set.count, *room);
    return order;
}

/* Of a point that is not covered. */
static double area_gained(const staircase *stairs, int place, stair point, stair corner)
{
    double top = place > 0 ? stairs->steps[place - 1].y : corner.y;
    double left = point.x;
    double area = 0;
    for (; place < stairs->count && stairs->steps[place].y >= point.y; place++) {
        area += (stairs->steps[place].x - left) * (top - point.y);
        left = stairs->steps[place].x;
        top = stairs->steps[place].y;
    }
    const double right = place < stairs->count ? stairs->steps[place].x : corner.x;
    return area + (right - left) * (top - point.y);
}

/* With 2 objectives the staircase is of the first alone, and as high as 1. */
static double sweep_staircase(point_set set, const double *reference, work_room room)
{
    const int last = set.objectives - 1;
    const int32_t *order = order_by_last(set, &room);
    const stair corner = {last > 0 ? reference[0] : 1, last > 1 ? reference[1] : 1};
    staircase stairs = {TAKE(room, 2 * set.count, stair) + set.count, 0, set.count, set.count};
    double volume = 0;
    for (int i = 0; i < set.count; i++) {
        const stair point = {last > 0 ? column_of(set, 0)[order[i]] : 0,
                             last > 1 ? column_of(set, 1)[order[i]] : 0};
        const int place = steps_up_to(&stairs, point.x);
        if (is_covered(&stairs, place, point))
            continue;
        volume += area_gained(&stairs, place, point, corner) *
                  (reference[last] - column_of(set, last)[order[i]]);
        add_step(&stairs, place, point, &room);
    }
    return volume;
}

static void drop_dominated(point_set *set, const double *by)
{
    for (int i = set->count - 1; i >= 0; i--) {
        bool is_dominated = true;
        for (int m = 0; m < set->objectives; m++)
            is_dominated &= by[m] <= column_of(*set, m)[i];
        set->count -= is_dominated;
        for (int m = 0; is_dominated && m < set->objectives; m++)
            column_of(*set, m)[i] = column_of(*set, m)[set->count];
    }
}

double hypervolume_of(point_set set, const double *reference, work_room room)
{
    if (set.objectives <= 3)
        return sweep_staircase(set, reference, room);
    const int last = set.objectives - 1;
    const int32_t *order = order_by_last(set, &room);
    point_set earlier = take_set(&room, set.count, last);
    double volume = 0;
    for (int i = 0; i < set.count; i++) {
        double point[THRONG_MAX_OBJECTIVES];
        get_point(set, order[i], point);
        const double gain = gain_of(earlier, point, reference, room);
        if (gain == 0)
            continue;
        volume += gain * (reference[last] - point[last]);
        drop_dominated(&earlier, point);
        put_point(earlier, earlier.count++, point);
    }
    return volume;
}

/* These are inlined, so that their loops know the `count` of objectives. */
#define INLINED static inline __attribute__((always_inline))

/* Another point that is worse in one objective alone ends the box there. Returns its volume. */
INLINED double bound_box(point_set set, int count, const double *point, double *corner)
{
    double ends[THRONG_MAX_OBJECTIVES][SET_LANES];
    for (int m = 0; m < count; m++)
        for (int lane = 0; lane < SET_LANES; lane++)
            ends[m][lane] = corner[m];
    for (int64_t first = 0; first < set.count; first += SET_LANES) {
#pragma omp simd
        for (int64_t lane = 0; lane < SET_LANES; lane++) {
            int64_t worse = first + lane < set.count ? 0 : 2;
#pragma GCC unroll 5
            for (int m = 0; m < count; m++)
                worse += column_of(set, m)[first + lane] > point[m];
#pragma GCC unroll 5
            for (int m = 0; m < count; m++) {
                const double cost = column_of(set, m)[first + lane];
                const double bound = worse == (cost > point[m]) ? cost : INFINITY;
                ends[m][lane] = bound < ends[m][lane] ? bound : ends[m][lane];
            }
        }
    }
    double volume = 1;
    for (int m = 0; m < count; m++) {
        for (int half = SET_LANES / 2; half > 0; half /= 2)
            for (int lane = 0; lane < half; lane++)
                ends[m][lane] =
                    ends[m][lane + half] < ends[m][lane] ? ends[m][lane + half] : ends[m][lane];
        corner[m] = ends[m][0];
        volume *= corner[m] > point[m] ? corner[m] - point[m] : 0;
    }
    return volume;
}

/* The points that reach into the box. Returns how many they are. */
INLINED int list_inside(point_set set, int count, const double *corner, int32_t *inside)
{
    enum { WORD = 64 };
    int found = 0;
    for (int64_t first = 0; first < set.count; first += WORD) {
        const int64_t length = set.count - first < WORD ? set.count - first : WORD;
        const int64_t padded = (length + SET_LANES - 1) / SET_LANES * SET_LANES;
        uint64_t bits = 0;
#pragma omp simd reduction(| : bits)
        for (int64_t i = 0; i < padded; i++) {
            uint64_t is_inside = i < length;
#pragma GCC unroll 5
            for (int m = 0; m < count; m++)
                is_inside &= column_of(set, m)[first + i] < corner[m];
            bits |= is_inside << i;
        }
        for (; bits; bits &= bits - 1)
            inside[found++] = (int32_t)first + __builtin_ctzll(bits);
    }
    return found;
}

/* With 2 objectives no point reaches into it. */
INLINED double survey_box(point_set set, int count, const double *point, double *corner,
                          int32_t *inside, int *inside_count)
{
    const double volume = bound_box(set, count, point, corner);
    *inside_count = count > 2 && volume > 0 ? list_inside(set, count, corner, inside) : 0;
    return volume;
}

FOR_EACH_SIMD static double find_box(point_set set, const double *point, double *corner,
                                     int32_t *inside, int *inside_count)
{
    switch (set.objectives) {
    case 2:
        return survey_box(set, 2, point, corner, inside, inside_count);
    case 3:
        return survey_box(set, 3, point, corner, inside, inside_count);
    case 4:
        return survey_box(set, 4, point, corner, inside, inside_count);
    case 5:
        return survey_box(set, 5, point, corner, inside, inside_count);
    default:
        return survey_box(set, set.objectives, point, corner, inside, inside_count);
    }
}

double gain_of(point_set set, const double *point, const double *reference, work_room room)
{
    double corner[THRONG_MAX_OBJECTIVES];
    for (int m = 0; m < set.objectives; m++)
        corner[m] = reference[m];
    int32_t *inside = TAKE(room, set.count, int32_t);
    int count = 0;
    const double box = find_box(set, point, corner, inside, &count);
    if (count == 0)
        return box;
    point_set clipped = take_set(&room, count, set.objectives);
    clipped.count = count;
    for (int m = 0; m < set.objectives; m++)
        for (int i = 0; i < count; i++) {
            const double cost = column_of(set, m)[inside[i]];
            column_of(clipped, m)[i] = cost > point[m] ? cost : point[m];
        }
    const double gain = box - hypervolume_of(clipped, corner, room);
    return gain > 0 ? gain : 0;
}
