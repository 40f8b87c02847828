/* Follows objective_unit.h and an objective's source, and turns its entries into THRONG_UNIT. The
 * source's macros are still in force, so every name here has our prefix. */

/* Compiled at run time there is one entry. A built-in family lists its own. */
#ifdef THRONG_ENTRY
#undef THRONG_ENTRIES
#define THRONG_APPLY_(macro, entry) macro(entry)
#define THRONG_ENTRIES(macro) THRONG_APPLY_(macro, THRONG_ENTRY)
#endif

#ifdef THRONG_OBJECTIVE_H
#define THRONG_COORDINATE_ throng_real
#define THRONG_ARGUMENTS_                                                                          \
    (const throng_real *)throng_x, throng_dim, (const throng_data *)throng_more
#elif defined(THRONG_NEEDS_LONG_FORM)
#error "only the long form can see data arrays and scratch: include <throng/objective.h>"
#else
#define THRONG_COORDINATE_ double
#define THRONG_ARGUMENTS_ (const double *)throng_x, throng_dim
#endif

#ifndef __clang__ /* where it is an error already */
#pragma GCC diagnostic error                                                                       \
    "-Wdiscarded-qualifiers" /* the point is not the objective's to change */
#endif

/* One row per call: were the compiler to vectorise across rows, a value could depend on where in
 * its tile a row happens to lie. */
#define THRONG_DEFINE_(entry)                                                                      \
    static double throng_score_##entry(const void *throng_x, int throng_dim,                       \
                                       const void *throng_more)                                    \
    {                                                                                              \
        (void)throng_more;                                                                         \
        return entry(THRONG_ARGUMENTS_);                                                           \
    }
THRONG_ENTRIES(THRONG_DEFINE_)

#define THRONG_LIST_(entry) {#entry, sizeof(THRONG_COORDINATE_), throng_score_##entry},
const throng_compiled_entry THRONG_UNIT[] = {THRONG_ENTRIES(THRONG_LIST_){0}};
