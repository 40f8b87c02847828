/* Points of two coordinates of which none dominates another: x rises and y falls. A sweep along a
 * third coordinate keeps one. It has room at both ends, since a curved front adds at one. */
#ifndef THRONG_LIB_FRONTS_STAIRCASE_H
#define THRONG_LIB_FRONTS_STAIRCASE_H

#include <string.h>

#include "rows.h"

typedef struct stair {
    double x, y;
} stair;

typedef struct staircase {
    stair *steps;
    int count, room_before, room_after;
} staircase;

/* Of the room that a staircase takes, for each point that it is given. */
enum { STAIRS_PER_POINT = 8 };

/* How many steps lie at x or before it. */
static inline int steps_up_to(const staircase *own, double x)
{
    const stair *base = own->steps;
    int left = own->count;
    for (; left > 1; left -= left / 2)
        base += base[left / 2].x <= x ? left / 2 : 0;
    return left == 0 ? 0 : (int)(base - own->steps) + (base->x <= x);
}

/* `place` is what steps_up_to gave for the point. */
static inline bool is_covered(const staircase *own, int place, stair point)
{
    return place > 0 && own->steps[place - 1].y <= point.y;
}

static inline void widen_staircase(staircase *own, work_room *room)
{
    const int spare = own->count + 1;
    stair *steps = TAKE(*room, own->count + 2 * spare, stair) + spare;
    if (own->count > 0)
        memcpy(steps, own->steps, (size_t)own->count * sizeof *steps);
    *own = (staircase){steps, own->count, spare, spare};
}

/* For a point that is not covered. It replaces the steps that it dominates. */
static inline void add_step(staircase *own, int place, stair point, work_room *room)
{
    const int first = place - (place > 0 && own->steps[place - 1].x == point.x);
    int end = place;
    while (end < own->count && own->steps[end].y >= point.y)
        end++;
    const int growth = 1 - (end - first);
    const int after = own->count - end;
    if (growth > (first < after ? own->room_before : own->room_after))
        widen_staircase(own, room);
    if (first < after) {
        memmove(own->steps - growth, own->steps, (size_t)(growth ? first : 0) * sizeof point);
        own->steps -= growth;
        own->room_before -= growth;
    } else {
        memmove(own->steps + first + 1, own->steps + end,
                (size_t)(growth ? after : 0) * sizeof point);
        own->room_after -= growth;
    }
    own->count += growth;
    own->steps[first] = point;
}

#endif
