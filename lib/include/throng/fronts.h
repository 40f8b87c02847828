/* Several objectives. A search of them returns a front: points of which none is as good as another
 * in every objective. throng.h includes this. */
#ifndef THRONG_FRONTS_H
#define THRONG_FRONTS_H

#include <throng/throng.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Says that each evaluation gives so many values, from 1 to 20. With several, a
 * source defines `void objectives(const double *x, int n, double *values)`, and takes any
 * constraints as a further parameter. A program, a batch or device callback and a tell give all of
 * a point's values before its constraints. */
THRONG_API throng_status throng_problem_set_objective_count(throng_problem *problem, int count);
THRONG_API int throng_problem_objective_count(const throng_problem *problem);

/* `index` counts from 0. A NULL name leaves it as it is: at first f1, f2 and so on.
 * throng_problem_set_maximize sets the direction of all. */
THRONG_API throng_status throng_problem_describe_objective(throng_problem *problem, int index,
                                                           const char *name, int maximize);
THRONG_API const char *throng_problem_objective_name(const throng_problem *problem, int index);
THRONG_API int throng_problem_maximizes_objective(const throng_problem *problem, int index);

/* It writes all the values, and any constraints. A permutation arrives as whole numbers. */
typedef void (*throng_objectives_callback)(const double *x, int dim, double *values,
                                           double *constraints, void *user);
THRONG_API throng_status throng_problem_set_objectives_callback(throng_problem *problem,
                                                                throng_objectives_callback callback,
                                                                void *user, unsigned flags);

/* A formula for each objective, which sets their count too. */
THRONG_API throng_status throng_problem_set_formulas(throng_problem *problem,
                                                     const char *const *texts, int count);

/* What is known of the true front, by which results are measured: each objective's best and worst
 * value on it, and for IGD+ `count` rows of values that lie on it, or none. Methods never see it.
 * Set it last: like an optimum, it is forgotten when the problem changes. */
THRONG_API throng_status throng_problem_set_true_front(throng_problem *problem, const double *ideal,
                                                       const double *nadir, const double *values,
                                                       int count);

/* ---- Of any `count` rows of `objectives` finite numbers, all minimised ---- */

/* Non-dominated sorting: 0 for the rows that no other dominates, 1 for those that only such rows
 * do, and so on. */
THRONG_API throng_status throng_rank_fronts(const double *costs, int count, int objectives,
                                            int *ranks);

/* The exact volume that they dominate, up to a reference point. Past 3 objectives its time grows
 * steeply with each further one. */
THRONG_API throng_status throng_hypervolume(const double *costs, int count, int objectives,
                                            const double *reference, double *volume);

#ifdef __cplusplus
}
#endif

#endif
