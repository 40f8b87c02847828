/* The rounds that the host evaluates, by a callback, a program or the caller. It stands between the
 * method's coordinates and costs, and the user's points, values and constraints. */
#ifndef THRONG_LIB_HANDOUT_H
#define THRONG_LIB_HANDOUT_H

#include "../cpu/scorer.h"
#include "../problem/problem.h"
#include "../program/pool.h"

typedef struct handout {
    int64_t *first_row;
    size_t most_rows;
    double *coordinates, *points; /* one array, unless some variable has a scale */
    double *numbers;              /* a value and the objective's constraints, per row */
    double *standings;            /* of a constrained search */
    host_scorer *scorer;          /* or else */
    program_pool *pool;
    program_reply *replies; /* of that; from a farm, only which rows are finished */
    bool pending;           /* proposed but not yet accepted */
} handout;

double handout_bytes(const throng_job *job);
throng_status create_handout(throng_solver *solver);
void release_handout(handout *out);

/* The halves of a round, for ask and tell; and a whole one, for an objective of the problem's. */
throng_status hand_out(throng_solver *solver);
throng_status take_back(throng_solver *solver, const double *numbers);
throng_status evaluate_round(throng_solver *solver);

/* Of a program's workers, by the solver's options. */
pool_settings pool_settings_for(const throng_solver *solver, const throng_job *job);

#endif
