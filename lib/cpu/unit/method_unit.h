/* A method compiled for the CPU, at one precision and for one instruction set. Rows are of that
 * precision. */
#ifndef THRONG_LIB_CPU_METHOD_UNIT_H
#define THRONG_LIB_CPU_METHOD_UNIT_H

#include <throng/detail/bookkeeping.h>

/* A run, without the types that depend on precision. */
typedef struct throng_run_frame {
    int dim, population;
    const throng_rules *rules;
    throng_run *run;
    throng_trace_slot *trace; /* or NULL */
    const double *milestones;
    char *state;
    const size_t *offsets;
    const void *lower, *upper, *start;
    const void *objective;
    double (*swap_delta)(const void *objective, const int *p, int i, int j);
    const struct throng_descent_steps *descent_steps;
} throng_run_frame;

/* The functions of evaluator.h, over a tile of candidates from `first` on. */
typedef struct throng_method_unit {
    void (*draw_round)(const throng_run_frame *frame, int first, int count, void *rows);
    void (*take_round)(const throng_run_frame *frame, int first, int count, void *rows,
                       const double *values, throng_batch_best *batch_best, void *incumbent);

    /* In place of take_round, for local searches that stay in the tile. The first learns a round's
     * values and makes the next trials of the first `going_on` rows. */
    void (*poll)(const throng_run_frame *frame, int first, int count, int round, int going_on,
                 void *rows, const double *values);
    void (*take_polled)(const throng_run_frame *frame, int first, int count, const void *rows,
                        throng_batch_best *batch_best, void *incumbent);

    bool (*close)(const throng_run_frame *frame, throng_batch_best batch_best, int rounds,
                  int count);
    void (*work)(const throng_run_frame *frame, int stage, int first, int count); /* or NULL */
} throng_method_unit;

#endif
