/* Follows an objective's source, and calls it on a row of a tile. The source's macros are still in
 * force, so every name here has our prefix. */

#if THRONG_FURTHER_VALUES && THRONG_CONSTRAINTS
#define THRONG_AND_OUTPUTS_ , throng_set.throng_values, throng_set.throng_constraints
#elif THRONG_FURTHER_VALUES
#define THRONG_AND_OUTPUTS_ , throng_set.throng_values
#elif THRONG_CONSTRAINTS
#define THRONG_AND_OUTPUTS_ , throng_set.throng_constraints
#else
#define THRONG_AND_OUTPUTS_
#endif

#if THRONG_CONSTANT_DIM
#undef objective
#undef objectives
#define THRONG_CALL_(x) THRONG_ENTRY<THRONG_DIM>(x THRONG_AND_MORE_ THRONG_AND_OUTPUTS_)
#else
#define THRONG_CALL_(x) THRONG_ENTRY(x, THRONG_DIM THRONG_AND_MORE_ THRONG_AND_OUTPUTS_)
#endif

#if defined(THRONG_OBJECTIVE_H)
#define THRONG_MORE_(scratch) const throng_data throng_more = {scratch, THRONG_DATA_MEMBERS}
#define THRONG_AND_MORE_ , &throng_more
#elif defined(THRONG_NEEDS_LONG_FORM)
#error "only the long form can see data arrays and scratch: include <throng/objective.h>"
#else
#define THRONG_MORE_(scratch)
#define THRONG_AND_MORE_
#endif

#if defined(THRONG_PERMUTATION)
#define THRONG_NUMBER_ int
#elif defined(THRONG_OBJECTIVE_H)
#define THRONG_NUMBER_ throng_real
#else
#define THRONG_NUMBER_ double
#endif

#ifndef THRONG_EACH_OF_POINT
#define THRONG_EACH_OF_POINT(d) THRONG_TEAM_FOR (d, THRONG_DIM)
#endif

THRONG_FUNCTION double throng_call(const throng_arguments &throng_given, char *throng_row,
                                   double *throng_out)
{
    const throng_real *throng_coordinates = (const throng_real *)throng_row;
    THRONG_MORE_(THRONG_SCRATCH_OFFSET ? (throng_real *)(throng_row + THRONG_SCRATCH_OFFSET)
                                       : nullptr);
    static_assert(THRONG_CONVERTED_OFFSET || sizeof(THRONG_NUMBER_) == sizeof(throng_real),
                  "throng/objective.h is named but not included");
    THRONG_NUMBER_ *throng_converted = (THRONG_NUMBER_ *)(throng_row + THRONG_CONVERTED_OFFSET);
#if THRONG_CONVERTED_OFFSET
    THRONG_EACH_OF_POINT (throng_d)
        throng_converted[throng_d] =
            (THRONG_NUMBER_)throng_variable(throng_given, throng_d, throng_coordinates[throng_d]);
#endif
    const THRONG_NUMBER_ *throng_x = throng_converted;
#if THRONG_WITH_GRADIENT
    THRONG_TEAM_FOR (throng_d, THRONG_DIM) /* one that is left out must not be stale */
        throng_out[throng_d] = NAN;
    const double throng_value =
        THRONG_GRADIENT_ENTRY(throng_x, THRONG_DIM THRONG_AND_MORE_, throng_out);
    throng_team::meet();
    return throng_value;
#elif THRONG_CONSTRAINTS || THRONG_JUDGES || THRONG_FURTHER_VALUES
#ifdef THRONG_OBJECTIVE_H
    throng_outputs<throng_real> throng_set;
#else
    throng_outputs<double> throng_set;
#endif
#if THRONG_FURTHER_VALUES
    THRONG_CALL_(throng_x);
#else
    throng_set.throng_values[0] = THRONG_CALL_(throng_x);
#endif
    return throng_set.throng_conclude(throng_given, throng_x, throng_out);
#else
    return THRONG_CALL_(throng_x);
#endif
}

#ifdef THRONG_HAS_SWAP_DELTA
THRONG_FUNCTION double throng_call_delta(const throng_arguments &throng_given, const int *throng_p,
                                         int throng_i, int throng_j)
{
    THRONG_MORE_(nullptr);
    return swap_delta(throng_p, THRONG_DIM, throng_i, throng_j THRONG_AND_MORE_);
}
#endif

} // namespace source
} // namespace throng_math

__device__ __forceinline__ double throng_score_row(const throng_arguments &throng_given,
                                                   char *throng_row, double *throng_out)
{
    return throng_math::source::throng_call(throng_given, throng_row, throng_out);
}

#ifdef THRONG_HAS_SWAP_DELTA
__device__ __forceinline__ double throng_score_swap(const throng_arguments &throng_given,
                                                    const int *throng_p, int throng_i, int throng_j)
{
    return throng_math::source::throng_call_delta(throng_given, throng_p, throng_i, throng_j);
}
#endif
