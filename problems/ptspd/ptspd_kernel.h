/* The mean cost of a tour with deadlines, over the problem's scenarios. */
#ifndef PTSPD_KERNEL_H
#define PTSPD_KERNEL_H

#define THRONG_F64_ONLY

#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES legs, customers, scenarios
#define THRONG_PERMUTATION 1
#endif
#include <throng/objective.h>

#include <throng/kernel/scenarios.h>

THRONG_FUNCTION double sampled_cost(const int *order, int n, const throng_data *data)
{
    const throng_round round = {n, (const double *)data->legs.values, /* never in f32 */
                                (const double *)data->customers.values,
                                (const double *)data->scenarios.values};
    const throng_shift none = {0, 0, 0, false, false};
    return throng_mean_cost(round, order, none, 0, data->scenarios.rows);
}

#define THRONG_ENTRIES(X) X(sampled_cost)

#endif
