/* Simulated binary crossover and polynomial mutation of one variable (Deb and Agrawal, 1995; Deb
 * and Goyal, 1996), for the host and a GPU. A greater index keeps a child nearer to its parents.
 * `u` is uniform in [0, 1). */
#ifndef EMOA_VARIATION_H
#define EMOA_VARIATION_H

#include <math.h>
#include <stdbool.h>

#include <throng/team.h>

/* State arrays, of which a GPU has the first three; NSGA's options; and constants. */
enum {
    EMOA_COSTS,
    EMOA_ORDER,
    EMOA_POINTS,
    EMOA_BATCH,
    EMOA_SHARES,
    EMOA_SLOPES,
    EMOA_TRAILS,
    EMOA_ROOM
};
enum { NSGA_CROSSOVER, NSGA_CROSSOVER_INDEX, NSGA_MUTATION, NSGA_MUTATION_INDEX };
enum { EMOA_OBJECTIVES, EMOA_RULE, EMOA_IS_NSGA, EMOA_REPAIRED };

enum { EMOA_USUAL_INDEX = 20 };

/* Otherwise the cut would be by less than 1e-18. */
THRONG_FUNCTION bool is_sbx_cut(double gap, double room, double index)
{
    return room < (index < EMOA_USUAL_INDEX ? INFINITY : 3.5 * gap);
}

/* The child on the side of `own`. Its distribution is cut off `room` beyond that parent. */
THRONG_FUNCTION double sbx_child(double own, double other, double room, double index, double u)
{
    const double gap = fabs(own - other);
    if (!(gap > 0))
        return own;
    const double scaled =
        u * (is_sbx_cut(gap, room, index) ? 2 - pow(1 + 2 * room / gap, -(index + 1)) : 2);
    const double spread = pow(scaled <= 1 ? scaled : 1 / (2 - scaled), 1 / (index + 1));
    return own + (spread - 1) * (own - other) / 2;
}

THRONG_FUNCTION double bounded_sbx_child(double own, double other, double lower, double upper,
                                         double index, double u)
{
    return sbx_child(own, other, own < other ? own - lower : upper - own, index, u);
}

/* As a share of the variable's range. Its distribution is cut off at the shares that lie below and
 * above the variable. */
THRONG_FUNCTION double polynomial_step(double below, double above, double index, double u)
{
    const double side = u < 0.5 ? 2 * u : 2 - 2 * u;
    const double room = u < 0.5 ? below : above;
    const double cut = room < 1 ? (1 - side) * pow(1 - room, index + 1) : 0;
    const double step = 1 - pow(side + cut, 1 / (index + 1));
    return u < 0.5 ? -step : step;
}

THRONG_FUNCTION double bounded_mutation(double x, double lower, double upper, double index,
                                        double u)
{
    const double range = upper - lower;
    return range > 0 && x >= lower && x <= upper
               ? x + range * polynomial_step((x - lower) / range, (upper - x) / range, index, u)
               : x;
}

#endif
