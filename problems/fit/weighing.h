/* Weights that follow from the fit: by formulas of `fitted`, and by a robust loss's scale. They are
 * held during a descent, and brought up to date after it, until they no longer change.
 *
 * `fitted` has the model's values, as columns of the layout. */
#ifndef THRONG_FIT_WEIGHING_H
#define THRONG_FIT_WEIGHING_H

#include "results.h"

/* The layout's weights are the roots here, divided by the scales. */
typedef struct weighing {
    const fit_model *model;
    row_layout *layout;
    double *roots;     /* of the weights */
    double *scales;    /* by group; 1 without a robust loss */
    double *ties;      /* by group: a value that the scale leaves out, or NaN */
    double *variables; /* of a weight's formula */
    double *sizes;     /* room for all residuals */
} weighing;

/* Call release_weighing whatever the outcome. It leaves the layout's weights without the scales. */
throng_status open_weighing(const fit_model *model, row_layout *layout, weighing *own);
void release_weighing(weighing *own);

/* Before there is a fit, by the measurements alone. */
void weigh_first(const weighing *own, group_pool pool);
/* Returns whether the weights have changed. They move by `stride` of the way. */
bool reweigh(const weighing *own, group_pool pool, const double *fitted, double stride);

/* Factors for the variance that a robust sum suggests. */
typedef struct dispersion {
    double of_errors, of_profiles;
} dispersion;

/* Gives the pool's results their sums and their scale, or their fault. */
dispersion sum_up(const weighing *own, group_pool pool, const double *fitted, fit_results *results);

#endif
