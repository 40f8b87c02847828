/* The mean cost of a tour with deadlines where roads are absent. Its one constraint counts those
 * that it takes when all customers are present. */
#ifndef DETOURS_KERNEL_H
#define DETOURS_KERNEL_H

#define THRONG_F64_ONLY
#define THRONG_CONSTRAINED 1

#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES legs, customers, scenarios, detours
#define THRONG_PERMUTATION 1
#endif
#include <throng/objective.h>

#include <throng/kernel/scenarios.h>

THRONG_FUNCTION double sampled_road_cost(const int *order, int n, const throng_data *data,
                                         throng_real *constraints)
{
    const throng_round round = {n, (const double *)data->legs.values, /* never in f32 */
                                (const double *)data->customers.values,
                                (const double *)data->scenarios.values};
    const throng_shift none = {0, 0, 0, false, false};
    constraints[0] =
        (throng_real)throng_absent_roads((const double *)data->detours.values, n, order, none);
    return throng_mean_cost(round, order, none, 0, data->scenarios.rows);
}

#define THRONG_ENTRIES(X) X(sampled_road_cost)

#endif
