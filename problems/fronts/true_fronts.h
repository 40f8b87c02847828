/* What is known of the benchmarks' true fronts, by which their results are measured. */
#ifndef THRONG_FRONTS_TRUE_FRONTS_H
#define THRONG_FRONTS_TRUE_FRONTS_H

#include <throng/throng.h>

typedef enum front_suite { ZDT, DTLZ, WFG } front_suite;

typedef struct front_benchmark {
    const char *name, *help;
    front_suite suite;
    int number;
    int dim;            /* with the usual objectives: 2 for ZDT, and else 3 */
    double hypervolume; /* of the front then, unless a formula gives it */
} front_benchmark;

/* Gives a problem of it the ideal, the nadir, and points that are spread over the front. */
throng_status set_true_front(const front_benchmark *benchmark, throng_problem *problem);

/* NaN if it is unknown. */
double true_hypervolume(const front_benchmark *benchmark, int objectives);

#endif
