/* Moves a point onto its equalities, which a random point would never meet. */
#ifndef THRONG_LIB_CONSTRAINTS_PROJECTION_H
#define THRONG_LIB_CONSTRAINTS_PROJECTION_H

#include "../space/space.h"

enum { MOST_PROJECTED = 128 };

/* Writes each equality's value at x and its row of slopes, which arrives zeroed. Returns whether
 * they all hold as nearly as they can. */
typedef bool linearisation(void *subject, const double *x, double *values, double *slopes);

typedef struct projector projector;

/* For up to `most` equalities. NULL without memory; free() releases it. */
projector *create_projector(const variable_space *space, int most);

/* By Newton's method, with the shortest steps that stay within the bounds. Integers stay as they
 * are. Returns whether x has moved; it may still miss. */
bool project_point(projector *own, int count, linearisation *linearise, void *subject, double *x);

/* For a point that misses only by the rounding of large variables: moves it until it does not miss
 * at all, or else leaves it. If it `is_placed`, as for a difference, only the last bits of those
 * variables change. Returns whether x has moved. */
bool close_gaps(projector *own, int count, linearisation *linearise, void *subject, bool is_placed,
                double *x);

#endif
