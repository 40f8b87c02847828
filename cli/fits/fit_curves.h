/* A fitted model's values: at the table's rows, and between them for drawing. */
#ifndef CLI_FIT_CURVES_H
#define CLI_FIT_CURVES_H

#include "fit_input.h"

enum { NO_AXIS = -1 };

typedef struct fit_curves {
    int axis; /* the input to draw against: the time, or the only one that varies in a group */
    int rows; /* the table's, and then the curves' points */
    double *inputs; /* a row each, as are the values */
    int *groups;
    double *values;
    const double *confidence,
        *prediction; /* how far the bands reach, at the curves' points alone */
} fit_curves;

exit_status trace_curves(const fit_input *fit, fit_curves *curves);

#endif
