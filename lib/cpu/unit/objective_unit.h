/* Objectives compiled for the CPU. This precedes users' code, so it includes nothing that could
 * clash with their names. */
#ifndef THRONG_LIB_CPU_OBJECTIVE_UNIT_H
#define THRONG_LIB_CPU_OBJECTIVE_UNIT_H

#include <throng/detail/vector_math.h>

/* A unit is an array of these that ends with an empty one. */
typedef struct throng_compiled_entry {
    const char *name;
    int real_size; /* of its data and constraints, and of its coordinates unless they are ints */
    /* With several objectives it writes them to `values`, and returns 0. */
    double (*score)(const void *x, int dim, const void *data, void *values, void *constraints);
    double (*score_swap)(const int *p, int dim, int i, int j, const void *data); /* or null */
    double (*score_with_gradient)(const void *x, int dim, const void *data,
                                  void *gradient); /* or null */
    const int **threads; /* for the caller to point at how many one evaluation may use; or null */
} throng_compiled_entry;

#endif
