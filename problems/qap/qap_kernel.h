/* The cost of a quadratic assignment. It is summed in double, so it is exact for whole numbers at
 * either precision of the data. */
#ifndef QAP_KERNEL_H
#define QAP_KERNEL_H

#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES flows, distances
#define THRONG_PERMUTATION 1
#endif
#include <throng/objective.h>

THRONG_FUNCTION double assignment_cost(const int *p, int n, const throng_data *data)
{
    double cost = 0;
    for (int i = 0; i < n; i++) {
        const throng_real *flows = data->flows.values + i * n;
        const throng_real *distances = data->distances.values + p[i] * n;
        THRONG_TEAM_SUM (cost, j, n)
            cost += (double)flows[j] * distances[p[j]];
    }
    return cost;
}

#define THRONG_ENTRIES(X) X(assignment_cost)

#endif
