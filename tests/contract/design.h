/* A small design problem with every kind of variable and constraint, in every form of objective.
 * Its arithmetic is exact alike everywhere, so all forms must take one path. */
#ifndef THRONG_TESTS_DESIGN_H
#define THRONG_TESTS_DESIGN_H

#include "subjects.h"

enum { DESIGN_DIM = 5 };

/* What a host objective saw. The best is by Deb's rules. */
typedef struct design_witness {
    int64_t calls, strays, small_rates;
    double best_value, best_violation;
    double first_points[64][DESIGN_DIM];
} design_witness;

typedef struct design {
    setup setup;
    throng_problem *problem;
    throng_solver *solver;
    design_witness seen;
} design;

/* The set-ups that are worth a kernel each, on test_backend(). */
int design_setup_count(void);
setup design_setup_at(int index);

/* `options` is a list such as "evals=100 seed=1". The design must not move until it is closed. */
void open_design(design *own, int method, setup of, const char *options);
/* One generation, or by ask and tell one round. */
throng_status step_design(design *own);
throng_status solve_design(design *own);
void close_design(design *own);

/* Of the points, values and counts of all its runs. A local step's trace differs by schedule. */
uint64_t hash_design_result(const design *own, bool with_traces);

#endif
