#include "scorer.h"

#include <math.h>

/* Larger batches are scored piece by piece. */
static const double largest_batch_bytes = 1 << 28;

int list_data(const throng_job *job, throng_arguments *arguments, gpu_array *arrays)
{
    const int count = job->objective->form == THRONG_FORM_SOURCE ? job->objective->data_count : 0;
    for (int i = 0; i < count; i++) {
        const throng_data_array *array = &job->objective->data[i];
        arguments->data[i] = (throng_device_array){0, array->rows, array->columns};
        const double values = (double)job->instances * array->rows * array->columns;
        arrays[i] = (gpu_array){&arguments->data[i].values, values * (double)real_size(job)};
    }
    return count;
}

throng_status upload_data(const gpu_device *device, const throng_job *job,
                          const throng_arguments *arguments)
{
    for (int i = 0; i < THRONG_MAX_DATA_ARRAYS && arguments->data[i].values; i++) {
        const throng_data_array *array = &job->objective->data[i];
        TRY(upload_reals(device, arguments->data[i].values, array->values,
                         (size_t)job->instances * (size_t)array->rows * (size_t)array->columns,
                         job->f32));
    }
    return THRONG_OK;
}

throng_status score_batch(const gpu_device *device, const throng_job *job,
                          const gpu_program *program, const throng_arguments *arguments)
{
    const throng_objective *objective = job->objective;
    if (objective->form == THRONG_FORM_SOURCE)
        return launch(device, program, KERNEL_SCORE, arguments);

    /* All ones is a NaN, so that a value left out is invalid, not stale. */
    TRY(fill_bytes(device, arguments->values, 0xFF,
                   (size_t)arguments->batch_rows * sizeof(double)));
    const int refusal =
        objective->device(as_pointer(arguments->points), arguments->batch_rows, job->dim,
                          as_pointer(arguments->values), device->stream, objective->user);
    if (refusal)
        return fail(job->host, THRONG_ERROR_CALLBACK, "the device callback returned %d", refusal);
    return THRONG_OK;
}

static throng_status evaluate_on(gpu_device *device, const throng_job *job, gpu_program *program,
                                 const double *points, int64_t count, double *values)
{
    if (job->objective->form == THRONG_FORM_SOURCE)
        TRY(load_program(device, job, PROGRAM_SCORE, program));
    const size_t row_bytes = (size_t)job->dim * sizeof *points;
    const int width = throng_numbers_per_point(job);
    const size_t value_bytes = (size_t)width * sizeof *values;
    const double piece =
        fmin((double)count, ceil(largest_batch_bytes / (double)(row_bytes + value_bytes)));
    throng_arguments arguments = {0};
    gpu_array arrays[3 + THRONG_MAX_DATA_ARRAYS] = {
        {&arguments.points, piece * (double)row_bytes},
        {&arguments.values, piece * (double)value_bytes},
        {&arguments.tiles, tile_bytes(program)}};
    TRY(allocate_arrays(device, arrays, 3 + list_data(job, &arguments, arrays + 3)));
    TRY(upload_data(device, job, &arguments));

    for (int64_t first = 0; first < count; first += arguments.batch_rows) {
        arguments.batch_rows = (int64_t)fmin(piece, (double)(count - first));
        const size_t rows = (size_t)arguments.batch_rows;
        TRY(upload(device, arguments.points, points + first * job->dim, rows * row_bytes));
        TRY(score_batch(device, job, program, &arguments));
        TRY(download(device, values + first * width, arguments.values, rows * value_bytes));
    }
    return THRONG_OK;
}

throng_status cuda_evaluate(const throng_job *job, const double *points, int64_t count,
                            double *values)
{
    gpu_device device = {.host = job->host};
    TRY(find_card(job->host, job->device, &device.card));
    TRY(enter_device(&device));
    gpu_program program = {0};
    const throng_status status = evaluate_on(&device, job, &program, points, count, values);
    release_device(&device);
    unload_program(&program);
    return leave_device(status);
}
