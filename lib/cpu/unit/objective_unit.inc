/* Follows objective_unit.h and an objective's source, and turns its entries into THRONG_UNIT. The
 * source's macros are still in force, so every name here has our prefix. */

/* Compiled at run time there is one entry. A built-in family lists its own. */
#ifdef THRONG_ENTRY
#undef THRONG_ENTRIES
#define THRONG_APPLY_(macro, entry) macro(entry)
#define THRONG_ENTRIES(macro) THRONG_APPLY_(macro, THRONG_ENTRY)
#endif

#ifdef THRONG_OBJECTIVE_H
#define THRONG_NUMBER_ throng_real
#define THRONG_AND_MORE_ , (const throng_data *)throng_more
#elif defined(THRONG_NEEDS_LONG_FORM)
#error "only the long form can see data arrays and scratch: include <throng/objective.h>"
#else
#define THRONG_NUMBER_ double
#define THRONG_AND_MORE_
#endif

#ifdef THRONG_PERMUTATION
#define THRONG_POINT_ (const int *)throng_x
#else
#define THRONG_POINT_ (const THRONG_NUMBER_ *)throng_x
#endif

#ifdef THRONG_SEVERAL_OBJECTIVES
#define THRONG_AND_VALUES_ , (THRONG_NUMBER_ *)throng_values
#define THRONG_RESULT_(call) ((call), 0)
#else
#define THRONG_AND_VALUES_
#define THRONG_RESULT_(call) call
#endif

#ifdef THRONG_CONSTRAINED
#define THRONG_ARGUMENTS_                                                                          \
    THRONG_POINT_, throng_dim THRONG_AND_MORE_ THRONG_AND_VALUES_,                                 \
        (THRONG_NUMBER_ *)throng_constraints
#else
#define THRONG_ARGUMENTS_ THRONG_POINT_, throng_dim THRONG_AND_MORE_ THRONG_AND_VALUES_
#endif

#ifndef __clang__ /* where it is an error already */
#pragma GCC diagnostic error                                                                       \
    "-Wdiscarded-qualifiers" /* the point is not the objective's to change */
#endif

/* One row per call: were the compiler to vectorise across rows, a value could depend on where in
 * its tile a row happens to lie. */
#define THRONG_DEFINE_(entry)                                                                      \
    static double throng_score_##entry(const void *throng_x, int throng_dim,                       \
                                       const void *throng_more, void *throng_values,               \
                                       void *throng_constraints)                                   \
    {                                                                                              \
        (void)throng_more, (void)throng_values, (void)throng_constraints;                          \
        return THRONG_RESULT_(entry(THRONG_ARGUMENTS_));                                           \
    }
THRONG_ENTRIES(THRONG_DEFINE_)

#ifdef THRONG_HAS_SWAP_DELTA
static double throng_score_swap(const int *throng_p, int throng_dim, int throng_i, int throng_j,
                                const void *throng_more)
{
    (void)throng_more;
    return swap_delta(throng_p, throng_dim, throng_i, throng_j THRONG_AND_MORE_);
}
#else
#define throng_score_swap 0
#endif

#ifdef THRONG_GRADIENT_ENTRY
static double throng_score_with_gradient(const void *throng_x, int throng_dim,
                                         const void *throng_more, void *throng_gradient)
{
    (void)throng_more;
    return THRONG_GRADIENT_ENTRY(THRONG_ARGUMENTS_, (THRONG_NUMBER_ *)throng_gradient);
}
#else
#define throng_score_with_gradient 0
#endif

#ifdef THRONG_HAS_THREADS
#define THRONG_THREADS_ &throng_threads
#else
#define THRONG_THREADS_ 0
#endif

#define THRONG_LIST_(entry)                                                                        \
    {#entry,                                                                                       \
     sizeof(THRONG_NUMBER_),                                                                       \
     throng_score_##entry,                                                                         \
     throng_score_swap,                                                                            \
     throng_score_with_gradient,                                                                   \
     THRONG_THREADS_},
const throng_compiled_entry THRONG_UNIT[] = {THRONG_ENTRIES(THRONG_LIST_){0}};
