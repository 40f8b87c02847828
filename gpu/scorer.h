/* An objective on the device: its data arrays, and scoring a batch apart from any method. */
#ifndef THRONG_GPU_SCORER_H
#define THRONG_GPU_SCORER_H

#include "program.h"

/* Appends the objective's data arrays to `arrays`, and returns how many there are. */
int list_data(const throng_job *job, throng_arguments *arguments, gpu_array *arrays);
throng_status upload_data(const gpu_device *device, const throng_job *job,
                          const throng_arguments *arguments);

/* Queues the scoring of the arguments' batch: by `program` for source, or by a device callback. */
throng_status score_batch(const gpu_device *device, const throng_job *job,
                          const gpu_program *program, const throng_arguments *arguments);

/* The back end's operation `evaluate`. */
throng_status cuda_evaluate(const throng_job *job, const double *points, int64_t count,
                            double *values);

#endif
