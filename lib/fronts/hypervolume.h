/* Exact hypervolumes, and what one point adds to one. */
#ifndef THRONG_LIB_FRONTS_HYPERVOLUME_H
#define THRONG_LIB_FRONTS_HYPERVOLUME_H

#include "rows.h"

/* A column for each objective, so that many points are compared at once. */
typedef struct point_set {
    double *columns;
    size_t stride;
    int count, objectives;
} point_set;

static inline double *column_of(point_set set, int m)
{
    return set.columns + (size_t)m * set.stride;
}

enum { SET_LANES = 8 };

/* An empty one. Its columns are padded, so that a loop needs no scalar tail. */
static inline point_set take_set(work_room *room, int most, int objectives)
{
    const size_t stride = ((size_t)most + SET_LANES - 1) / SET_LANES * SET_LANES;
    return (point_set){TAKE(*room, stride * (size_t)objectives, double), stride, 0, objectives};
}

static inline void put_point(point_set set, int place, const double *point)
{
    for (int m = 0; m < set.objectives; m++)
        column_of(set, m)[place] = point[m];
}

static inline void get_point(point_set set, int place, double *point)
{
    for (int m = 0; m < set.objectives; m++)
        point[m] = column_of(set, m)[place];
}

/* For each point of a set, of the room that these take. */
size_t hypervolume_bytes(int objectives);

/* Of points that all lie below the reference. */
double hypervolume_of(point_set set, const double *reference, work_room room);

/* What the point would add. One of the set that is infinite counts as absent. */
double gain_of(point_set set, const double *point, const double *reference, work_room room);

#endif
