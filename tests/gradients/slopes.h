/* Objectives with gradients, in each form. */
#ifndef THRONG_TESTS_SLOPES_H
#define THRONG_TESTS_SLOPES_H

#include "harness.h"
#include "solving.h"

/* Rosenbrock's function, whose least value is 0 at (1, 1, ..). `gradient` may be NULL. */
double valley(const double *x, int dim, double *gradient, void *user);

typedef enum slope_form {
    BY_CALLBACK,
    BY_BATCH,
    BY_PLAIN_SOURCE,
    BY_LONG_SOURCE,
    FORM_COUNT
} slope_form;
/* That function on [-5, 5]. */
throng_problem *valley_problem(int dim, slope_form form);
/* Any function on [-5, 5], by callbacks. */
throng_problem *sloped_problem(int dim, throng_gradient_callback function, void *user);

/* On the tests' back end. */
throng_solver *solver_here(throng_problem *problem, const char *method, const char *options);

#endif
