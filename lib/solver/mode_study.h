/* What taking derivatives (hessian.c), finding the modes (modes.c) and judging a point by them
 * (optimality.c) share. */
#ifndef THRONG_LIB_MODE_STUDY_H
#define THRONG_LIB_MODE_STUDY_H

#include <math.h>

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

/* Distances are shares of each variable's scale. A point this near a minimum is at it. */
static const double hair = 1e-3;

/* The modes, with all that they point to. */
typedef struct stored_modes {
    throng_modes modes;
    double *eigenvalues, *vectors;
    unsigned char *is_flat;
} stored_modes;

typedef struct mode_study {
    const throng_problem *problem;
    derivatives found;
    stored_modes *stored;
    double *refined; /* the point after Newton's step */
    double *curvatures;
    double *downhill; /* Newton's step over the modes that are not flat */
    double refined_cost, lowest;
} mode_study;

static inline const double *vector_of(const mode_study *study, int64_t mode)
{
    return study->stored->vectors + mode * study->problem->space.dim;
}

/* One that is inside its bounds stays there. */
static inline void shift_variable(const throng_problem *problem, int d, double shift, double *point)
{
    const bool is_inside = is_in_bounds(&problem->space, d, point[d]);
    point[d] += shift;
    if (is_inside)
        point[d] = fmin(fmax(point[d], problem->space.lower[d]), problem->space.upper[d]);
}

/* The largest share of its scale that a shift moves any variable by. */
static inline double extent_of(const mode_study *study, const double *shift)
{
    double most = 0;
    for (int d = 0; d < study->problem->space.dim; d++)
        if (shift[d] != 0)
            most = fmax(most,
                        fabs(shift[d]) / variable_scale(study->problem, d, study->found.centre[d]));
    return most;
}

static inline double slope_along(const mode_study *study, int mode)
{
    double slope = 0;
    for (int i = 0; i < study->found.count; i++)
        slope += study->found.slopes[i] * vector_of(study, mode)[study->found.variables[i]];
    return slope;
}

/* Sets the verdict and the gain, once the modes have been classified. */
throng_status test_optimality(throng_solver *solver, mode_study *study);

#endif
