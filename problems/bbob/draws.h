/* The random numbers that COCO makes its instances from. Each call starts afresh from its seed. */
#ifndef THRONG_PROBLEMS_BBOB_DRAWS_H
#define THRONG_PROBLEMS_BBOB_DRAWS_H

#include <stddef.h>

/* In (0, 1). */
void bbob_uniforms(int seed, size_t count, double *numbers);
void bbob_normals(int seed, size_t count, double *numbers);

/* An orthogonal matrix, column after column. */
void bbob_rotation(int seed, int dim, double *matrix);

#endif
