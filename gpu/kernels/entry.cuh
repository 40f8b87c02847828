/* Follows an objective's source, and calls it on a row of a tile. The source's macros are still in
 * force, so every name here has our prefix. */

#if THRONG_CONSTANT_DIM
#undef objective
#define THRONG_CALL_(x, ...) objective<THRONG_DIM>(x, ##__VA_ARGS__)
#else
#define THRONG_CALL_(x, ...) THRONG_ENTRY(x, THRONG_DIM, ##__VA_ARGS__)
#endif

THRONG_FUNCTION double throng_call(const throng_arguments &throng_given, char *throng_row)
{
    const throng_real *throng_x = (const throng_real *)throng_row;
#if defined(THRONG_OBJECTIVE_H)
    const throng_data throng_more = {
        THRONG_SCRATCH_OFFSET ? (throng_real *)(throng_row + THRONG_SCRATCH_OFFSET) : nullptr,
        THRONG_DATA_MEMBERS};
    return THRONG_CALL_(throng_x, &throng_more);
#elif defined(THRONG_NEEDS_LONG_FORM)
#error "only the long form can see data arrays and scratch: include <throng/objective.h>"
#elif defined(THRONG_F32)
    static_assert(THRONG_WIDENED_OFFSET, "throng/objective.h is named but not included");
    double *throng_widened = (double *)(throng_row + THRONG_WIDENED_OFFSET);
    THRONG_TEAM_FOR (throng_d, THRONG_DIM)
        throng_widened[throng_d] = throng_x[throng_d];
    return THRONG_CALL_((const double *)throng_widened);
#else
    return THRONG_CALL_(throng_x);
#endif
}

} // namespace source
} // namespace throng_math

__device__ __forceinline__ double throng_score_row(const throng_arguments &throng_given,
                                                   char *throng_row)
{
    return throng_math::source::throng_call(throng_given, throng_row);
}
