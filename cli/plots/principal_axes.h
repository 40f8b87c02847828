/* The plane in which points spread the most. */
#ifndef CLI_PRINCIPAL_AXES_H
#define CLI_PRINCIPAL_AXES_H

#include <stdbool.h>

typedef struct principal_plane {
    double shares[2]; /* of the variance */
    bool is_standardized;
} principal_plane;

/* Writes each row's place along the two axes to the first two of its `stride` numbers. A NaN counts
 * as its column's mean. Columns whose spreads differ widely are given the same. `rows` is used up.
 */
principal_plane project_on_principal_axes(double *rows, int count, int dim, double *places,
                                          int stride);

#endif
