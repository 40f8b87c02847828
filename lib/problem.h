#ifndef THRONG_LIB_PROBLEM_H
#define THRONG_LIB_PROBLEM_H

#include <stdatomic.h>

#include <throng/backend.h>

enum { MAX_DIM = 1000000, MAX_SOURCE_BYTES = 16 << 20 };

struct throng_problem {
    atomic_int references; /* the caller's, and one per solver */
    throng_context *context;
    int dim;
    double *lower, *upper;
    bool maximize;
    double optimum;
    throng_objective objective; /* owns its text and arrays */
};

void retain_problem(throng_problem *problem);

throng_status set_problem_source(throng_problem *problem, const throng_source *source,
                                 const char *entry);
void set_problem_optimum(throng_problem *problem, double value);

#endif
