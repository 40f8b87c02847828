/* Scores points around a given one, for finite differences (gradient_check.c and modes.c). */
#ifndef THRONG_LIB_PROBE_H
#define THRONG_LIB_PROBE_H

#include "solver.h"

/* Changes a copy of the centre into point `index`. */
typedef void probe_mover(const void *subject, int64_t index, double *point);
/* Learns its value, which its gradient follows if that was asked for. */
typedef void probe_taker(void *subject, int64_t index, const double *numbers);

typedef struct probe_plan {
    const double *centre;
    int64_t count;
    bool with_gradient;
    probe_mover *move;
    probe_taker *take;
    void *subject;
} probe_plan;

/* Always in f64. It takes the points in order, a batch at a time. */
throng_status probe(throng_solver *solver, const probe_plan *plan);

/* The size of a variable at that value, to which a step should be in proportion. */
double variable_scale(const throng_problem *problem, int d, double value);

/* Whether `point` is finite or NULL, and the problem one of real variables with an objective. */
throng_status check_can_probe(const throng_solver *solver, const double *point);

#endif
