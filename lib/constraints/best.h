/* The constraints at each run's best point. An inequality is active there if a very slight move
 * could break it, by how fast it has been seen to change between that point and others near it. */
#ifndef THRONG_LIB_CONSTRAINTS_BEST_H
#define THRONG_LIB_CONSTRAINTS_BEST_H

#include "../checkpoint/file.h"
#include "../problem/problem.h"

typedef struct best_constraints {
    const throng_problem *problem;
    int runs, room; /* the second is the most constraints that a point may have */
    double *records;
    throng_constraint *presented;
} best_constraints;

double best_constraints_bytes(const throng_problem *problem, int runs);
/* Call release_best_constraints whatever the outcome. */
throng_status open_best_constraints(const throng_problem *problem, int runs,
                                    best_constraints *best);
void release_best_constraints(best_constraints *best);

/* For a run's new best point. Without `tolerances`, each equality has `tolerance`. */
void keep_constraints(const best_constraints *best, int run, const throng_evaluation *point,
                      const double *tolerances, double tolerance);
/* For any other. */
void note_neighbour(const best_constraints *best, int run, const throng_evaluation *point);

/* NULL if the run has kept none. */
const throng_constraint *present_constraints(const best_constraints *best, int run);

void save_best_constraints(checkpoint_writer *writer, const best_constraints *best);
/* Version 1 of the format has none. */
throng_status load_best_constraints(const checkpoint_file *file, const best_constraints *best);

#endif
