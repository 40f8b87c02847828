/* Looks for the row to blame when a model had no valid point, such as x = 0 under log(x). */
#ifndef THRONG_FIT_UNDEFINED_ROWS_H
#define THRONG_FIT_UNDEFINED_ROWS_H

#include "layout.h"

typedef struct row_examiner row_examiner;

/* NULL where formulas alone do not give the model's values, or without memory. `measured` has a
 * number per row and response, which is NaN where the fit leaves it out. Release it with free. */
row_examiner *create_row_examiner(const fit_model *model, const double *measured);

/* A group's first row at which the model is finite at none of a spread of parameters. NONE if there
 * is no such row, or if the others are no better. */
int find_undefined_row(row_examiner *own, const row_layout *layout, const fit_group *group);

#endif
