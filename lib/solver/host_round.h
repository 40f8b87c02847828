/* The rounds that the host evaluates, by a callback, a program or the caller. It stands between the
 * method's coordinates and costs, and the user's points, values and constraints. */
#ifndef THRONG_LIB_HOST_ROUND_H
#define THRONG_LIB_HOST_ROUND_H

#include "../evaluators/evaluator.h"
#include "../problem/problem.h"

typedef struct host_round {
    evaluator *evaluator;
    evaluation_batch batch;
    int64_t *first_row;           /* of each run in that */
    double *coordinates, *points; /* one array, unless some variable has a scale */
    double *keys;                 /* that the method ranks by, in a constrained search */
    double *constraints;          /* of one row, for a host method */
} host_round;

double host_round_bytes(const throng_job *job);
throng_status create_host_round(throng_solver *solver);
void release_host_round(host_round *out);

/* The halves of a round. The first submits the method's points, and the second awaits their numbers
 * and gives them to the method. */
throng_status submit_round(throng_solver *solver);
throng_status accept_round(throng_solver *solver);
throng_status evaluate_round(throng_solver *solver);
/* For a round that is frozen (see ../calls.h): gives the method the rows that are done. */
void salvage_round(throng_solver *solver);

/* By the solver's options, for a job that is scored on that back end if its form allows. */
evaluator_settings evaluator_settings_for(const throng_solver *solver, const throng_job *job,
                                          const throng_backend *backend);

#endif
