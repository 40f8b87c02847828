/* How a value and its constraints become the one number that methods rank by. The host and every
 * back end compute it alike, to the bit. */
#ifndef THRONG_DETAIL_CONSTRAINTS_H
#define THRONG_DETAIL_CONSTRAINTS_H

#include <math.h>
#include <stdbool.h>

#include <throng/run.h>
#include <throng/team.h>

/* What a constraint adds to a point's violation. NaN stays NaN. */
THRONG_FUNCTION double throng_excess(double value, bool is_equality, double tolerance)
{
    const double excess = is_equality ? fabs(value) - tolerance : value;
    return excess <= 0 ? 0 : excess;
}

typedef union throng_double_bits {
    double number;
    uint64_t bits;
} throng_double_bits;

/* The doubles from THRONG_INFEASIBLE_COST up are too few for every violation, so it loses some
 * bits. */
enum { THRONG_VIOLATION_SHIFT = 7 };

/* The value by which a constrained point is ranked: its own if it is feasible, and otherwise one
 * whose cost is past all of those and grows with the violation. These are Deb's rules (2000), in
 * one number, so that no method needs to know of them. */
THRONG_FUNCTION double throng_ranking_key(double value, double violation, double sign)
{
    throng_double_bits own;
    throng_double_bits cost;
    own.number = violation;
    cost.number = THRONG_INFEASIBLE_COST;
    cost.bits += own.bits >> THRONG_VIOLATION_SHIFT;
    const bool is_valid = fabs(value) < THRONG_INFEASIBLE_COST && violation < INFINITY;
    return !is_valid ? NAN : violation > 0 ? sign * cost.number : value;
}

/* One of several objectives as methods compare it, given the cost of the point's ranking key. A
 * point that is infeasible or invalid has that cost in each, so dominance keeps Deb's rules. */
THRONG_FUNCTION double throng_objective_cost(double cost, double value, bool is_maximized)
{
    return cost < THRONG_INFEASIBLE_COST ? (is_maximized ? -value : value) : cost;
}

/* The first of several values, or NaN if any is not valid. */
THRONG_FUNCTION double throng_first_value(const double *values, int count)
{
    bool is_valid = true;
    for (int m = 1; m < count; m++)
        is_valid &= fabs(values[m]) < THRONG_INFEASIBLE_COST;
    return is_valid ? values[0] : NAN;
}

/* The inverse of a ranking key, to 13 digits. */
THRONG_FUNCTION double throng_violation_of(double infeasible_cost)
{
    throng_double_bits own;
    throng_double_bits least;
    own.number = infeasible_cost;
    least.number = THRONG_INFEASIBLE_COST;
    own.bits = (own.bits - least.bits) << THRONG_VIOLATION_SHIFT | 1;
    return own.number;
}

#endif
