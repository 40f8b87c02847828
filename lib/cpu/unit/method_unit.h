/* A method compiled for the CPU, at one precision and for one instruction set. Rows are of that
 * precision. */
#ifndef THRONG_LIB_CPU_METHOD_UNIT_H
#define THRONG_LIB_CPU_METHOD_UNIT_H

#include <throng/detail/tally.h>

/* A run, without the types that depend on precision. */
typedef struct run_frame {
    int dim, population;
    const throng_rules *rules;
    throng_run *run;
    char *state;
    const size_t *offsets;
    const void *lower, *upper, *start;
} run_frame;

typedef struct method_unit {
    void (*draw)(const run_frame *frame, int first, int count, void *rows);
    void (*take)(const run_frame *frame, int first, int count, const void *rows,
                 const double *values, throng_tally *tally, void *champion);
    bool (*close)(const run_frame *frame, throng_tally tally, int count, throng_trace_slot *trace);
} method_unit;

#endif
