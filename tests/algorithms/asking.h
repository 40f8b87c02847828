/* Ask and tell, for tests that watch a method's points. */
#ifndef THRONG_TESTS_ASKING_H
#define THRONG_TESTS_ASKING_H

#include <throng/throng.h>

/* Asks, copies the points out, and tells their values. Returns how many there were, which must be
 * at most `room`. */
int answer_round(throng_solver *solver, throng_function objective, int dim, int room,
                 double *points, double *values);

/* The median over a solver's runs, which must be odd in number. */
double median_value(throng_solver *solver);
double median_evaluations(throng_solver *solver);

#endif
