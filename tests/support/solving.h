/* Problems and solvers in one line each. They are freed when the test's process ends. */
#ifndef THRONG_TESTS_SOLVING_H
#define THRONG_TESTS_SOLVING_H

#include <throng/throng.h>

/* The test's one context. */
throng_context *own_context(void);

/* The squared distance from (1, 1, ..). */
double bowl_at_ones(const double *x, int dim);

/* Takes a problem over, and returns it. */
throng_problem *kept_problem(throng_problem *problem);

/* On [-5, 5], without an objective; with bowl_at_ones; with a source named "mine.c"; or with a
 * formula. */
throng_problem *box_problem(int dim);
throng_problem *bowl_problem(int dim);
throng_problem *source_problem(int dim, const char *source);
throng_problem *formula_problem(int dim, const char *formula);

/* A registered problem. */
throng_problem *named_problem(const char *name, int dim);

/* `options` is a list such as "evals=100 seed=1". */
throng_solver *solver_with(throng_problem *problem, const char *method, const char *options);

/* These must succeed. */
const throng_result *solved(throng_solver *solver);
double value_at(throng_solver *solver, const double *point);

#endif
