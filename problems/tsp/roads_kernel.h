/* The length of a tour by a matrix that lacks some roads. Its one constraint counts those. */
#ifndef ROADS_KERNEL_H
#define ROADS_KERNEL_H

#define THRONG_F64_ONLY
#define THRONG_CONSTRAINED 1

#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES cities, route
#define THRONG_PERMUTATION 1
#endif
#include <throng/objective.h>

#include <throng/kernel/distance.h>

THRONG_FUNCTION double road_length(const int *order, int n, const throng_data *data,
                                   throng_real *constraints)
{
    const double *route = (const double *)data->route.values; /* a tour is never in f32 */
    const throng_cities cities = {(const double *)data->cities.values, n, THRONG_MATRIX};
    const int legs = n - (route[THRONG_ROUTE_IS_OPEN] != 0);
    double length = 0;
    THRONG_TEAM_SUM (length, i, legs)
        length += throng_distance(cities, order[i], order[i + 1 < n ? i + 1 : 0]);
    double absent = 0;
    if (length >= route[THRONG_ROUTE_NO_ROAD]) {
        THRONG_TEAM_SUM (absent, i, legs)
            absent += throng_distance(cities, order[i], order[i + 1 < n ? i + 1 : 0]) >=
                      route[THRONG_ROUTE_NO_ROAD];
    }
    constraints[0] = (throng_real)absent;
    return length;
}

#define THRONG_ENTRIES(X) X(road_length)

#endif
