/* Fits in a few lines each. They are freed when the test's process ends. */
#ifndef THRONG_TESTS_FITTING_H
#define THRONG_TESTS_FITTING_H

#include <math.h>

#include <throng/fit.h>

#include "harness.h"

/* On test_backend(). `ranges` is such as "a=0:1 k=1e-3:1:log", and `options` such as "seed=1". */
throng_fit *new_fit(const char *model, const char *ranges, const char *options);
void set_options(throng_fit *fit, const char *options);
void set_xy(throng_fit *fit, const double *x, const double *y, int rows);

/* The run must succeed. Returns its first group. */
const throng_fit_group *fitted(throng_fit *fit);

double draw_uniform(uint64_t *state, double low, double high);
double draw_normal(uint64_t *state);

#define assert_near(got, expected, relative) check_near(got, expected, relative, #got, __LINE__)
void check_near(double got, double expected, double relative, const char *name, int line);

#endif
