#include "algebra.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <throng/kernel/algebra.h>

/* clang-format off */
#define LIBRARY_FUNCTIONS(X)                                                                       \
    X(cublasCreate) X(cublasDestroy) X(cublasSetStream) X(cublasDgemm) X(cublasDtrmm)              \
    X(cusolverDnCreate) X(cusolverDnDestroy) X(cusolverDnSetStream)                                \
    X(cusolverDnDpotrf_bufferSize) X(cusolverDnDpotrf)                                             \
    X(cusolverDnDsyevd_bufferSize) X(cusolverDnDsyevd)
/* clang-format on */

#define SPELL(name) #name
#define SPELL_VALUE(name) SPELL(name)

static struct {
#define MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    LIBRARY_FUNCTIONS(MEMBER)
    char obstacle[256];
} library;

struct gpu_algebra {
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    CUdeviceptr workspace;
    int workspace_count;
};

/* cuSOLVER brings cuBLAS along. */
static void load_once(void)
{
    void *loaded = dlopen("libcusolver.so." SPELL_VALUE(CUSOLVER_VER_MAJOR), RTLD_NOW | RTLD_LOCAL);
#define FIND(name) &&(library.name = (__typeof__(library.name))dlsym(loaded, SPELL(name)))
    if (!(loaded LIBRARY_FUNCTIONS(FIND)))
        snprintf(library.obstacle, sizeof library.obstacle, "%s", dlerror());
}

throng_status load_algebra(const throng_host *host)
{
    static pthread_once_t loading = PTHREAD_ONCE_INIT;
    pthread_once(&loading, load_once);
    return library.obstacle[0] ? fail(host, THRONG_ERROR_UNAVAILABLE,
                                      "this size needs cuBLAS and cuSOLVER: %s", library.obstacle)
                               : THRONG_OK;
}

/* Both libraries give 0 for success. */
static throng_status library_status(const gpu_device *device, unsigned code)
{
    return code ? fail(device->host, THRONG_ERROR_DEVICE,
                       "cuBLAS or cuSOLVER failed with status %u", code)
                : THRONG_OK;
}

static throng_status open_algebra(const gpu_device *device, gpu_algebra **opened)
{
    gpu_algebra *algebra = *opened = calloc(1, sizeof *algebra);
    if (!algebra)
        return fail_memory(device->host);
    TRY(library_status(device, library.cublasCreate(&algebra->blas)));
    TRY(library_status(device, library.cublasSetStream(algebra->blas, device->stream)));
    TRY(library_status(device, library.cusolverDnCreate(&algebra->solver)));
    return library_status(device, library.cusolverDnSetStream(algebra->solver, device->stream));
}

void close_algebra(gpu_algebra *algebra)
{
    if (!algebra)
        return;
    if (algebra->workspace)
        driver.cuMemFree(algebra->workspace);
    if (algebra->solver)
        library.cusolverDnDestroy(algebra->solver);
    if (algebra->blas)
        library.cublasDestroy(algebra->blas);
    free(algebra);
}

/* A job's matrices all have one size, so the first one's workspace serves them all. */
static throng_status factorise(const gpu_device *device, gpu_algebra *algebra,
                               const throng_algebra *request, CUdeviceptr at)
{
    double *out = as_pointer(at + request->out);
    if (!algebra->workspace) {
        TRY(library_status(device, library.cusolverDnDpotrf_bufferSize(
                                       algebra->solver, CUBLAS_FILL_MODE_LOWER, request->rows, out,
                                       request->stride, &algebra->workspace_count)));
        const size_t bytes = ((size_t)algebra->workspace_count + 1) * sizeof(double);
        TRY(driver_status(device->host, driver.cuMemAlloc(&algebra->workspace, bytes),
                          "allocating"));
    }
    const size_t bytes = (size_t)request->rows * (size_t)request->stride * sizeof(double);
    TRY(driver_status(
        device->host,
        driver.cuMemcpyDtoDAsync(at + request->out, at + request->first, bytes, device->stream),
        "copying"));
    return library_status(
        device, library.cusolverDnDpotrf(algebra->solver, CUBLAS_FILL_MODE_LOWER, request->rows,
                                         out, request->stride, as_pointer(algebra->workspace),
                                         algebra->workspace_count,
                                         as_pointer(at + offsetof(throng_algebra, failure))));
}

static throng_status meet_request(const gpu_device *device, gpu_algebra *algebra,
                                  const throng_algebra *request, CUdeviceptr at)
{
    const double one = 1;
    const int stride = request->stride;
    double *out = as_pointer(at + request->out);
    const double *first = as_pointer(at + request->first);
    const double *second = as_pointer(at + request->second);
    switch (request->operation) {
    case THRONG_ALGEBRA_ACCUMULATE:
        return library_status(
            device, library.cublasDgemm(algebra->blas, CUBLAS_OP_N, CUBLAS_OP_T, request->rows,
                                        request->rows, request->columns, &one, first, stride,
                                        second, stride, &request->keep, out, stride));
    case THRONG_ALGEBRA_FACTOR:
        return factorise(device, algebra, request, at);
    case THRONG_ALGEBRA_TRANSFORM:
        return library_status(device, library.cublasDtrmm(algebra->blas, CUBLAS_SIDE_LEFT,
                                                          CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N,
                                                          CUBLAS_DIAG_NON_UNIT, request->rows,
                                                          request->columns, &one, first, stride,
                                                          second, stride, out, stride));
    default:
        return THRONG_OK;
    }
}

throng_status meet_requests(const gpu_device *device, gpu_algebra **algebra, CUdeviceptr requests,
                            int count)
{
    if (!*algebra)
        TRY(open_algebra(device, algebra));
    throng_algebra read[THRONG_MOST_REQUESTS];
    TRY(download(device, read, requests, (size_t)count * sizeof *read));
    for (int i = 0; i < count; i++)
        TRY(meet_request(device, *algebra, &read[i], requests + (size_t)i * sizeof *read));
    return THRONG_OK;
}

static throng_status diagonalise_on(gpu_device *device, gpu_algebra **algebra, int n,
                                    double *matrix, double *eigenvalues)
{
    TRY(open_algebra(device, algebra));
    cusolverDnHandle_t solver = (*algebra)->solver;
    int work_count = 0;
    TRY(library_status(device, library.cusolverDnDsyevd_bufferSize(solver, CUSOLVER_EIG_MODE_VECTOR,
                                                                   CUBLAS_FILL_MODE_LOWER, n, NULL,
                                                                   n, NULL, &work_count)));
    const size_t row_bytes = (size_t)n * sizeof(double);
    CUdeviceptr vectors = 0, values = 0, work = 0, outcome = 0;
    const gpu_array arrays[] = {{&vectors, (double)row_bytes * n},
                                {&values, (double)row_bytes},
                                {&work, (double)work_count * sizeof(double)},
                                {&outcome, sizeof(int)}};
    TRY(allocate_arrays(device, arrays, sizeof arrays / sizeof *arrays));
    TRY(upload(device, vectors, matrix, row_bytes * (size_t)n));
    TRY(library_status(
        device, library.cusolverDnDsyevd(solver, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
                                         n, as_pointer(vectors), n, as_pointer(values),
                                         as_pointer(work), work_count, as_pointer(outcome))));
    int failure = 0;
    TRY(download(device, &failure, outcome, sizeof failure));
    TRY(library_status(device, (unsigned)failure));
    TRY(download(device, matrix, vectors, row_bytes * (size_t)n));
    return download(device, eigenvalues, values, row_bytes);
}

throng_status cuda_diagonalise(const throng_host *host, int index, int n, double *matrix,
                               double *eigenvalues)
{
    gpu_device device = {.host = host};
    TRY(find_card(host, index, &device.card));
    TRY(load_algebra(host));
    TRY(enter_device(&device));
    gpu_algebra *algebra = NULL;
    const throng_status status = diagonalise_on(&device, &algebra, n, matrix, eigenvalues);
    close_algebra(algebra);
    release_device(&device);
    return leave_device(status);
}
