/* Precedes a model's C source. */
#ifdef __CUDACC_RTC__
#define THRONG_OBJECTIVE_WIDTH 1
#define THRONG_TYPE_GENERIC 0
#define THRONG_CONSTANT_DIM 0
#include <throng_cuda/dialect.cuh>
#define FIT_IN_SOURCE throng_math::source::
#else
#define FIT_IN_SOURCE
#ifndef __clang__ /* where it is an error already */
#pragma GCC diagnostic error "-Wdiscarded-qualifiers"
#endif
#endif

/* So that another signature is an error in the source's own line, and the calls are inlined. */
#if FIT_CALLS_SOURCE
static inline double model(const double *x, const double *p);
#endif
#if FIT_HAS_SOURCE_RATES
static inline void rates(double t, const double *y, const double *p, double *dydt);
#endif
