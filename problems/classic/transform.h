/* The shifts and rotations of the classic functions. People store results, so these numbers must
 * never change or differ between machines: they use only integers and correctly rounded
 * operations (+, -, *, /, sqrt), in a fixed order. */
#ifndef THRONG_PROBLEMS_CLASSIC_TRANSFORM_H
#define THRONG_PROBLEMS_CLASSIC_TRANSFORM_H

/* Building a rotation takes O(dim^3) time, and using it O(dim^2) per evaluation. */
enum { CLASSIC_MAX_ROTATED_DIM = 1024 };

/* Writes a point whose every coordinate is 30% to 80% of the way from the box's centre to a wall,
 * and is a float, so that both precisions can reach it. */
void classic_shift(const char *name, int dim, const double *lower, const double *upper,
                   double *shift);

/* Writes a dim x dim orthogonal matrix of determinant 1. */
void classic_rotation(const char *name, int dim, double *matrix);

#endif
