/* The box that a method searches, whatever the space. A whole variable is a real one there, with an
 * equal stretch for each of its values; a logarithmic one is the binary logarithm of its ratio to
 * an anchor. */
#ifndef THRONG_LIB_SPACE_COORDINATES_H
#define THRONG_LIB_SPACE_COORDINATES_H

#include <throng/run.h>

#include "space.h"

typedef struct coordinate_box {
    int dim;
    double *lower, *upper;
    double *starts;       /* and a spare row after them */
    throng_scale *scales; /* NULL where coordinates are the variables' values */
} coordinate_box;

/* A copy of the space that a search can cover: an infinite bound gives way to one far beyond the
 * starts. The caller frees `*bounds`, which stays NULL if there was none. */
throng_status close_space(const variable_space *space, bool f32, const double *starts,
                          int start_count, variable_space *closed, double **bounds);

/* Call release_box whatever the outcome. */
throng_status map_to_coordinates(const variable_space *space, bool f32, const double *starts,
                                 int start_count, coordinate_box *box);
void release_box(coordinate_box *box);

/* The user's points, from a method's. The arrays may be one, and must be without scales. */
void decode_points(const coordinate_box *box, const double *coordinates, int64_t count,
                   double *points);
/* The reverse, for a point whose real variables have moved. It is then decoded again. */
void encode_point(const coordinate_box *box, bool f32, double *point, double *coordinates);

#endif
