/* A compiled program on a device, and launching its kernels. */
#ifndef THRONG_GPU_PROGRAM_H
#define THRONG_GPU_PROGRAM_H

#include "device.h"
#include "layout.h"

typedef enum kernel_name {
    KERNEL_RESIDENT,
    KERNEL_STREAMING,
    KERNEL_SPLIT,
    KERNEL_COLLECT,
    KERNEL_SCORE,
    KERNEL_STAGES,
    KERNEL_TUNED_STAGE,
    KERNEL_COUNT
} kernel_name;

typedef struct gpu_program {
    gpu_layout layout;
    int runs;           /* the columns of its grid, once it is loaded */
    throng_binary code; /* until it is loaded */
    CUmodule module;
    CUfunction kernels[KERNEL_COUNT]; /* those that its kind has */
} gpu_program;

/* Compiles or finds the code, which needs no context. unload_program follows in any case. */
throng_status build_program(const throng_job *job, const gpu_card *card, gpu_layout layout,
                            gpu_program *program);
/* Of a program that has its layout and its code. */
throng_status load_program(const gpu_device *device, const throng_job *job, gpu_program *program);
void unload_program(gpu_program *program);

/* The global memory that the tiles take. */
double tile_bytes(const gpu_layout *layout, int runs);

throng_status launch_grid(const gpu_device *device, const gpu_program *program, kernel_name kernel,
                          gpu_grid grid, const throng_arguments *arguments);
/* On the layout's grid. */
throng_status launch(const gpu_device *device, const gpu_program *program, kernel_name kernel,
                     const throng_arguments *arguments);

#endif
