/* An objective that is the program's own kernel. Points and values never leave the GPU.
 *     nvcc -arch=native device_callback.cu $(pkg-config --cflags --libs throng)  */
#include <stdio.h>

#include <throng/throng.h>

static __global__ void distance_kernel(const double *points, int64_t count, int dim, double *values)
{
    const int64_t row = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= count)
        return;
    double sum = 0;
    for (int d = 0; d < dim; d++) {
        const double offset = points[row * dim + d] - (d + 1);
        sum += offset * offset;
    }
    values[row] = sum;
}

/* Only queues the work: the solver's next kernel follows on the same stream. */
static int distance(const double *points, int64_t count, int dim, double *values, void *stream,
                    void *)
{
    const unsigned threads = 128, blocks = (count + threads - 1) / threads;
    distance_kernel<<<blocks, threads, 0, (cudaStream_t)stream>>>(points, count, dim, values);
    return cudaGetLastError() != cudaSuccess;
}

int main()
{
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    const int failed = throng_context_create(&context) ||
                       throng_problem_create(context, 3, &problem) ||
                       throng_problem_set_box(problem, -5, 5) ||
                       throng_problem_set_device_callback(problem, distance, NULL) ||
                       throng_solver_create(problem, NULL, &solver) ||
                       throng_solver_set(solver, "population", "1024") ||
                       throng_solver_set(solver, "evals", "2e5") || throng_solver_run(solver) ||
                       !(result = throng_solver_result(solver));
    if (failed)
        fprintf(stderr, "%s\n", throng_last_error());
    else
        printf("minimum at (%.3f, %.3f, %.3f)\n", result->best_point[0], result->best_point[1],
               result->best_point[2]);

    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return failed;
}
