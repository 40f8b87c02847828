/* The length of a tour. */
#ifndef TSP_KERNEL_H
#define TSP_KERNEL_H

#define THRONG_F64_ONLY

#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES cities, route
#define THRONG_PERMUTATION 1
#endif
#include <throng/objective.h>

#include <throng/kernel/distance.h>

THRONG_FUNCTION double path_length(const int *order, int n, const double *rows, int columns,
                                   throng_metric metric)
{
    const throng_cities cities = {rows, columns, metric};
    double length = 0;
    THRONG_TEAM_SUM (length, i, n - 1)
        length += throng_distance(cities, order[i], order[i + 1]);
    return length;
}

THRONG_FUNCTION double tour_length(const int *order, int n, const throng_data *data)
{
    const double *route = (const double *)data->route.values; /* a tour is never in f32 */
    const throng_cities cities = {(const double *)data->cities.values, data->cities.columns,
                                  (throng_metric)(int)route[THRONG_ROUTE_METRIC]};
    const bool returns = n > 1 && route[THRONG_ROUTE_IS_OPEN] == 0;
    const double back = returns ? throng_distance(cities, order[n - 1], order[0]) : 0;

    /* The usual metrics get loops without branches, which can use SIMD lanes. */
    if (cities.metric == THRONG_MATRIX)
        return back + path_length(order, n, cities.rows, n, THRONG_MATRIX);
    if (cities.metric == THRONG_EUC && cities.columns == 2)
        return back + path_length(order, n, cities.rows, 2, THRONG_EUC);
    if (cities.metric == THRONG_EUCLIDEAN && cities.columns == 2)
        return back + path_length(order, n, cities.rows, 2, THRONG_EUCLIDEAN);
    return back + path_length(order, n, cities.rows, cities.columns, cities.metric);
}

#define THRONG_ENTRIES(X) X(tour_length)

#endif
