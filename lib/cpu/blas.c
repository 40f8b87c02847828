#include "blas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

/* CBLAS's constants, so that building needs no header of it. */
enum { BY_COLUMNS = 102, AS_IS = 111, TRANSPOSED = 112, LOWER = 122, NOT_UNIT = 131, LEFT = 141 };

/* Our threads take panels of a fixed width, so their number cannot change a result. */
enum { PANEL = 64 };

static struct {
    void (*gemm)(int order, int a_form, int b_form, int m, int n, int k, double alpha,
                 const double *a, int a_stride, const double *b, int b_stride, double beta,
                 double *c, int c_stride);
    void (*trmm)(int order, int side, int triangle, int form, int diagonal, int m, int n,
                 double alpha, const double *a, int a_stride, double *b, int b_stride);
    void (*potrf)(const char *triangle, const int *n, double *a, const int *stride, int *failure,
                  size_t triangle_length);
    void (*syevd)(const char *wanted, const char *triangle, const int *n, double *a,
                  const int *stride, double *eigenvalues, double *work, const int *work_count,
                  int *indices, const int *index_count, int *failure, size_t wanted_length,
                  size_t triangle_length);
    char obstacle[256];
} blas;

static void load_once(void)
{
    void *library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
    void (*set_threads)(int) = NULL;
    if (library && (blas.gemm = dlsym(library, "cblas_dgemm")) &&
        (blas.trmm = dlsym(library, "cblas_dtrmm")) && (blas.potrf = dlsym(library, "dpotrf_")) &&
        (blas.syevd = dlsym(library, "dsyevd_")) &&
        (set_threads = dlsym(library, "openblas_set_num_threads")))
        set_threads(1); /* its own would fight ours, and their number would change results */
    else
        snprintf(blas.obstacle, sizeof blas.obstacle, "%s", dlerror());
}

static throng_status need_blas(const char *who)
{
    static pthread_once_t loading = PTHREAD_ONCE_INIT;
    pthread_once(&loading, load_once);
    return blas.obstacle[0] ? fail(THRONG_ERROR_UNAVAILABLE,
                                   "%s needs OpenBLAS here (on Debian or Ubuntu, libopenblas0): %s",
                                   who, blas.obstacle)
                            : THRONG_OK;
}

throng_status load_blas(const throng_job *job)
{
    for (int i = 0; i < job->stage_count; i++)
        if (job->stages[i].kind == THRONG_STAGE_ALGEBRA)
            return need_blas(job->method->name);
    return THRONG_OK;
}

throng_status cpu_diagonalise(int n, double *matrix, double *eigenvalues)
{
    TRY(need_blas("finding the modes"));
    const int work_count = 1 + 64 * n + 2 * n * n; /* the least, and room to work in blocks */
    const int index_count = 3 + 5 * n;
    double *work = calloc((size_t)work_count, sizeof *work);
    int *indices = calloc((size_t)index_count, sizeof *indices);
    int failure = 0;
    const bool has_memory = work && indices;
    if (has_memory)
        blas.syevd("V", "L", &n, matrix, &n, eigenvalues, work, &work_count, indices, &index_count,
                   &failure, 1, 1);
    free(work);
    free(indices);
    return !has_memory ? fail_memory()
           : failure   ? fail(THRONG_ERROR_INPUT, "LAPACK found no eigenvalues: status %d", failure)
                       : THRONG_OK;
}

static double *matrix_at(throng_algebra *request, int64_t offset)
{
    return (double *)((char *)request + offset);
}

static int columns_out(const throng_algebra *request)
{
    return request->operation == THRONG_ALGEBRA_TRANSFORM ? request->columns : request->rows;
}

static void work_on_panel(void *context, int worker, int64_t panel, int64_t count)
{
    (void)worker, (void)count; /* always 1 */
    throng_algebra *request = context;
    const int stride = request->stride;
    const int skipped = (int)panel * PANEL;
    const int width =
        columns_out(request) - skipped < PANEL ? columns_out(request) - skipped : PANEL;
    double *out = matrix_at(request, request->out) + (size_t)skipped * (size_t)stride;
    const double *first = matrix_at(request, request->first);
    const double *second = matrix_at(request, request->second);
    if (request->operation == THRONG_ALGEBRA_ACCUMULATE) {
        blas.gemm(BY_COLUMNS, AS_IS, TRANSPOSED, request->rows - skipped, width, request->columns,
                  1, first + skipped, stride, second + skipped, stride, request->keep,
                  out + skipped, stride);
        return;
    }
    memcpy(out, second + (size_t)skipped * (size_t)stride,
           (size_t)width * (size_t)stride * sizeof *out);
    blas.trmm(BY_COLUMNS, LEFT, LOWER, AS_IS, NOT_UNIT, request->rows, width, 1, first, stride, out,
              stride);
}

void meet_request(throng_algebra *request, thread_pool *pool)
{
    if (request->operation == THRONG_ALGEBRA_FACTOR) {
        double *out = matrix_at(request, request->out);
        memcpy(out, matrix_at(request, request->first),
               (size_t)request->rows * (size_t)request->stride * sizeof *out);
        blas.potrf("L", &request->rows, out, &request->stride, &request->failure, 1);
    } else if (request->operation != THRONG_ALGEBRA_NOTHING) {
        thread_pool_run(pool, &(parallel_task){.work = work_on_panel,
                                               .context = request,
                                               .count = (columns_out(request) + PANEL - 1) / PANEL,
                                               .tile = 1,
                                               .weight = 1});
    }
}
