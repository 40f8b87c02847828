/* The one argument of every kernel, as both the host and the device see it. */
#ifndef THRONG_CUDA_ARGUMENTS_H
#define THRONG_CUDA_ARGUMENTS_H

#include <throng/run.h>

#ifdef __CUDACC_RTC__
#define THRONG_ADDRESS_OF(type) type *
#else
#define THRONG_ADDRESS_OF(type) CUdeviceptr
#endif

/* Where a block keeps the rows that it is working on. */
typedef enum throng_place { THRONG_IN_THREADS, THRONG_IN_SHARED, THRONG_IN_GLOBAL } throng_place;

/* A block's batch best on its way to other blocks: see exchange.cuh. */
typedef struct __attribute__((aligned(16))) throng_letter {
    uint64_t words[2];
} throng_letter;

/* Laid out as throng_array is. */
typedef struct throng_device_array {
    THRONG_ADDRESS_OF(const throng_real) values;
    int rows, columns;
} throng_device_array;

/* A grid has a column of blocks per run: blockIdx.x is the run, and blockIdx.y a part of it. */
typedef struct throng_arguments {
    throng_rules rules;
    int generations; /* of a resident launch */
    int restores;    /* throng_collect works the other way */

    /* The steps of a launch, in their order. All but the stages are the split schedule's. */
    int takes_back;
    unsigned stages; /* a bit for each */
    int hands_out;

    uint64_t texture;

    /* The first variable's bounds. Where all have the same, kernels load none. */
    double box_f64[2];
    float box_f32[2];
    THRONG_ADDRESS_OF(const throng_real) lower;
    THRONG_ADDRESS_OF(const throng_real) upper;
    THRONG_ADDRESS_OF(const throng_real) start;
    THRONG_ADDRESS_OF(const throng_scale) scales;

    /* A part per instance. */
    throng_device_array data[THRONG_MAX_DATA_ARRAYS];
    THRONG_ADDRESS_OF(const double) milestones;

    /* A part per run. */
    THRONG_ADDRESS_OF(throng_run) runs;
    THRONG_ADDRESS_OF(char) state;
    THRONG_ADDRESS_OF(throng_trace_slot) traces;
    THRONG_ADDRESS_OF(double) best_points;
    THRONG_ADDRESS_OF(unsigned) arrivals;

    /* A part per block. */
    THRONG_ADDRESS_OF(throng_real) incumbents; /* a row per team */
    THRONG_ADDRESS_OF(throng_letter) letters;  /* two */
    THRONG_ADDRESS_OF(char) tiles;             /* if they are THRONG_IN_GLOBAL */

    /* A batch that is handed out. Either the host lays it out and every row is live, or each run
     * has `run_rows` rows, of which its record says how many are live. */
    THRONG_ADDRESS_OF(const int64_t) first_row;
    THRONG_ADDRESS_OF(double) points;
    THRONG_ADDRESS_OF(double) values;
    int64_t run_rows;
    int64_t batch_rows;             /* fewer than all, if it was cut short */
    int64_t slice_first, slice_end; /* the rows that one launch scores */
} throng_arguments;

#endif
