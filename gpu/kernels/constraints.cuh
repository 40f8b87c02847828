/* Around the call of an objective: the variables' values before it, and the constraints after. */
#pragma once

namespace throng
{
#include <throng/detail/constraints.h>
#include <throng/detail/variable_maps.h>
} // namespace throng

/* The violation of the constraints that are formulas. The program defines it if there are any. */
template <class Real>
__device__ __forceinline__ double throng_formula_violation(const Real *x);

THRONG_FUNCTION double throng_variable(const throng_arguments &arguments, int d, double coordinate)
{
    return THRONG_SCALES ? throng::throng_decoded(arguments.scales + d, coordinate) : coordinate;
}

/* What the objective sets. One that is left out stays NaN, and so does a spare one unless the
 * objective sets too many. Either way the point is invalid, not feasible. The members are used
 * where the source's macros are in force. */
template <class Real>
struct throng_outputs {
    Real throng_values[THRONG_FURTHER_VALUES + 2];
    Real throng_constraints[THRONG_CONSTRAINTS + 1];

    __device__ __forceinline__ throng_outputs()
    {
        for (Real &value : throng_values)
            value = NAN;
        for (Real &value : throng_constraints)
            value = NAN;
    }

    /* In a search, returns the point's ranking key, and copies several values to `out`. Outside
     * one, returns its first value and copies the further ones and the constraints. */
    template <class Number>
    __device__ __forceinline__ double throng_conclude(const throng_arguments &arguments,
                                                      const Number *x, double *out) const
    {
        const bool reports = out && threadIdx.x % THRONG_OBJECTIVE_WIDTH == 0;
        double values[1 + THRONG_FURTHER_VALUES];
        for (int m = 0; m <= THRONG_FURTHER_VALUES; m++) {
            values[m] = throng_values[m];
            if (reports && (THRONG_JUDGES ? THRONG_FURTHER_VALUES > 0 : m > 0))
                *out++ = values[m];
        }
        if (!isnan(throng_values[THRONG_FURTHER_VALUES + 1]) ||
            !isnan(throng_constraints[THRONG_CONSTRAINTS]))
            values[0] = NAN;
        double violation = 0;
        for (int i = 0; i < THRONG_CONSTRAINTS; i++) {
            violation += throng::throng_excess(throng_constraints[i], i >= THRONG_INEQUALITIES,
                                               arguments.rules.equality_tolerance);
            if (!THRONG_JUDGES && reports)
                out[i] = throng_constraints[i];
        }
#if THRONG_FORMULAS
        violation += throng_formula_violation(x);
#endif
        return THRONG_JUDGES ? throng::throng_ranking_key(
                                   throng::throng_first_value(values, 1 + THRONG_FURTHER_VALUES),
                                   violation, arguments.rules.sign)
                             : values[0];
    }
};

/* A data array as the source's own throng_array, which is not declared yet. */
struct throng_any_array {
    const throng_device_array &array;
    size_t instance;
    template <class Array>
    __device__ __forceinline__ operator Array() const
    {
        return {array.values + instance * (array.rows * array.columns), array.rows, array.columns};
    }
};

THRONG_FUNCTION throng_any_array throng_data_array(const throng_arguments &arguments, int index)
{
    return {arguments.data[index], throng_instance(arguments)};
}

#define THRONG_DATA_MEMBER(index) throng_data_array(throng_given, index),
