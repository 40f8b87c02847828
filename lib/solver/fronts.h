/* What a search with several objectives keeps, and how that becomes its results. With one
 * objective, each of these does nothing. */
#ifndef THRONG_LIB_SOLVER_FRONTS_H
#define THRONG_LIB_SOLVER_FRONTS_H

#include <throng/plugin.h>

#include "../archive/front.h"

/* The arrays that a result points to. */
typedef struct presented_front {
    int size;
    double *points, *values;
    int64_t *trace_evaluations;
    double *trace_values, *trace_seconds;
    number_log lent_history; /* of a run that another rank made */
} presented_front;

typedef struct search_fronts {
    int count; /* of runs */
    front_archive *archives;
    presented_front *presented; /* and one more, for all runs together */
    int *due;                   /* room for a list of runs */
    cost_scale scale;           /* of the measures */
    throng_result merged;       /* as far as it is about that last front */
} search_fronts;

/* ---- fronts.c: the search ---- */

throng_status check_front_options(const throng_solver *solver);
int front_size_of(const throng_solver *solver);

/* Call release_fronts whatever the outcome. */
throng_status open_fronts(throng_solver *solver);
void release_fronts(search_fronts *fronts);

/* Gives the evaluation its `costs`, for which that is the room, and keeps it if it is feasible. */
void archive_evaluation(throng_solver *solver, int run, double *costs,
                        throng_evaluation *evaluation);
/* After each advance. */
throng_status tend_fronts(throng_solver *solver);

/* Gives the runs' results their fronts. */
throng_status choose_fronts(throng_solver *solver);

void save_fronts(checkpoint_writer *writer, const search_fronts *fronts);
throng_status load_fronts(const checkpoint_file *file, throng_solver *solver);

/* For ranks. The numbers stay the caller's. */
number_log history_of(const search_fronts *fronts, int run);
void lend_history(search_fronts *fronts, int run, const double *numbers, size_t count);

/* ---- front_results.c ---- */

/* Replaces what `front` has by room for so many points. */
throng_status resize_front(const throng_solver *solver, presented_front *front, int size);
/* Turns costs into values, or back. */
void apply_signs(const throng_solver *solver, const double *from, double *to);

/* Once the runs' results have their fronts: merges those, and gives each its measures. */
throng_status measure_fronts(throng_solver *solver);
void present_merged_front(const throng_solver *solver, throng_result *summary);

#endif
