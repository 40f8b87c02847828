/* Opens a model's code, after its sizes and work.h. */
#include <throng/team.h>

#ifdef __CUDACC_RTC__
#include <throng_cuda/team.cuh>

#include <curand_philox4x32_x.h>
#include <throng_cuda/maths.cuh>

#define FIT_UNROLLED _Pragma("unroll")
#define FIT_SIDE_BY_SIDE _Pragma("unroll")
#else
#define FIT_UNROLLED _Pragma("GCC unroll 64")
#ifdef THRONG_KEEPS_STATE
#define FIT_SIDE_BY_SIDE
#else
#define FIT_SIDE_BY_SIDE _Pragma("omp simd") /* a loop's calls of the model */
#endif

#include <throng/kernel/simd.h>
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared */
#define FIT_EACH_PARAMETER(j) for (int j = 0; j < FIT_PARAMETERS; j++)
/* For what is done row by row, where the arrays must become registers. */
#define FIT_EACH(i, count) FIT_UNROLLED for (int i = 0; i < (count); i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Defined after the model's source, if it has one. */
THRONG_FUNCTION double fit_source_model(const double *x, const double *p);
THRONG_FUNCTION void fit_source_rates(double t, const double *y, const double *p, double *dydt);

#ifdef __CUDACC_RTC__
namespace throng
{
THRONG_MATHS_FUNCTIONS(THRONG_USE_TGMATH_)
#endif

/* One link of the chain rule. Where a formula has a value but no slope, as x^b has at x = 0, the
 * link counts as flat. */
THRONG_FUNCTION double fit_chain(double outer, double inner)
{
    const double product = outer * inner;
    return fabs(product) < INFINITY ? product : 0;
}

THRONG_FUNCTION double fit_input(const fit_subject *subject, int input, int row)
{
    return subject->cells[input * subject->work->stride + row];
}

THRONG_FUNCTION double fit_measured(const fit_subject *subject, int response, int row)
{
    return fit_input(subject, FIT_INPUTS + response, row);
}

/* Beside a measurement that is missing, the model need have no value. */
THRONG_FUNCTION double fit_weighted(const fit_subject *subject, int response, int row,
                                    double number)
{
    const double weight = fit_input(subject, FIT_INPUTS + FIT_RESPONSES + response, row);
    const double product = weight * number;
    return (FIT_RESPONSES > 1 || FIT_STATES > 0) && weight == 0 ? 0 : product;
}

THRONG_FUNCTION void fit_store(const fit_subject *subject, int response, int row, double value)
{
    const fit_work *work = subject->work;
    work->fitted[response * work->stride + (subject->cells - work->cells) + row] = value;
}

/* Parameter j moved for a difference, towards the side that has more room. */
THRONG_FUNCTION double fit_nudged_inwards(const fit_work *work, int j, double value, double by)
{
    return fit_nudged(work, j, value, work->upper[j] - value > value - work->lower[j] ? by : -by);
}

/* Over the products of a row's slopes and residual. Only a GPU gains by holding their sums in
 * registers, and only while they fit. */
#if defined(__CUDACC_RTC__) && FIT_PARAMETERS <= 12
#define FIT_EACH_TERM FIT_EACH
#else
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name being declared */
#define FIT_EACH_TERM(i, count) for (int i = 0; i < (count); i++)
#endif
