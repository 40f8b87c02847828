/* The first and second derivatives of a cost, by central differences. */
#ifndef THRONG_LIB_HESSIAN_H
#define THRONG_LIB_HESSIAN_H

#include "probe.h"

typedef struct derivatives {
    const double *centre;
    int count;
    int *variables; /* the free ones: continuous, and clear of their bounds */
    double *steps;
    double sign; /* a cost is a value times this */
    bool from_gradient;

    double cost;
    double *slopes, *hessian;
    double *diagonal; /* the size of each entry there, for when the matrix is gone */
    bool is_doubted;  /* some values seem to contradict the gradient */
} derivatives;

throng_status check_can_differentiate(const throng_problem *problem);
/* Call free_derivatives whatever the outcome. */
throng_status differentiate(throng_solver *solver, const double *point, derivatives *found);
void free_derivatives(derivatives *found);

#endif
