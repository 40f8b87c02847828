/* An instance of a BBOB function: the data arrays of bbob_kernel.h, as COCO draws them. */
#ifndef THRONG_PROBLEMS_BBOB_INSTANCE_H
#define THRONG_PROBLEMS_BBOB_INSTANCE_H

#include <stdbool.h>

enum { BBOB_FUNCTIONS = 24, BBOB_INSTANCES = 100000 };
enum { BBOB_SHIFT, BBOB_WEIGHTS, BBOB_FIRST, BBOB_SECOND, BBOB_PEAKS, BBOB_OFFSET, BBOB_ARRAYS };

typedef struct bbob_array {
    double *values;
    int rows, columns;
} bbob_array;

typedef struct bbob_instance {
    const char *entry;
    bbob_array arrays[BBOB_ARRAYS];
    int scratch;
    double optimum;
} bbob_instance;

/* Whether it has a matrix, which takes O(dim^3) time to make. Functions count from 1. */
bool bbob_is_rotated(int function);

/* False without memory. Either way, bbob_release undoes it. */
bool bbob_make_instance(int function, int instance, int dim, bbob_instance *made);
void bbob_release(bbob_instance *made);

#endif
