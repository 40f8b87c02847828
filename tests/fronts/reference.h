/* Brute force, and searches that keep every evaluation. */
#ifndef THRONG_TESTS_FRONTS_REFERENCE_H
#define THRONG_TESTS_FRONTS_REFERENCE_H

#include <math.h>

#include "harness.h"
#include "point_sets.h"
#include "solving.h"

bool dominates(const double *a, const double *b, int objectives);

/* By peeling one front after another. */
int *ranks_by_brute_force(const double *costs, int count, int objectives);

/* By inclusion and exclusion, so for few points. */
double hypervolume_by_brute_force(const double *costs, int count, int objectives,
                                  const double *reference);

/* In the unit cube: 0 scattered, 1 on a coarse grid, 2 on a sphere, and 3 along a curve. */
enum { CLOUD_KINDS = 4 };
double *draw_cloud(int kind, int count, int objectives, uint64_t *state);

/* On [-5, 5], with a source or a callback. */
throng_problem *front_source(int dim, int objectives, const char *source);
throng_problem *front_callback(int dim, int objectives, throng_objectives_callback callback,
                               void *user);

/* Its points are feasible, have their values, lie in order, and none is as good as another. */
void assert_true_front(throng_solver *solver, const throng_problem *problem,
                       const throng_result *result);
void assert_same_front(const throng_result *a, const throng_result *b, int dim);

#endif
