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

/* What the objective sets. One that is left out stays NaN, and so does the spare one unless the
 * objective sets too many. Either way the point is invalid, not feasible. The members are used
 * where the source's macros are in force. */
template <class Real>
struct throng_constraints {
    Real throng_values[THRONG_CONSTRAINTS + 1];

    __device__ __forceinline__ throng_constraints()
    {
        for (Real &value : throng_values)
            value = NAN;
    }

    /* In a search, returns the point's ranking key. Outside one, returns its value and copies the
     * constraints to `out`. */
    template <class Number>
    __device__ __forceinline__ double throng_conclude(const throng_arguments &arguments,
                                                      const Number *x, double value,
                                                      double *out) const
    {
        if (!isnan(throng_values[THRONG_CONSTRAINTS]))
            value = NAN;
        double violation = 0;
        for (int i = 0; i < THRONG_CONSTRAINTS; i++) {
            violation += throng::throng_excess(throng_values[i], i >= THRONG_INEQUALITIES,
                                               arguments.rules.equality_tolerance);
            if (!THRONG_JUDGES && out && threadIdx.x % THRONG_OBJECTIVE_WIDTH == 0)
                out[i] = throng_values[i];
        }
#if THRONG_FORMULAS
        violation += throng_formula_violation(x);
#endif
        return THRONG_JUDGES ? throng::throng_ranking_key(value, violation, arguments.rules.sign)
                             : value;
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
