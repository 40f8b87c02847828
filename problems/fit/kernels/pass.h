/* A pass over a group's rows. They are summed in equal chunks, and the chunks' sums are added in
 * order. The number of rows alone fixes the chunks, so the bits are the same whether one thread
 * makes the pass or it is spread over many. */

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#ifdef __CUDACC_RTC__
/* Unrolling the steps' loops over many parameters takes NVRTC longer than a long fit takes. */
#define fit_size(work)                                                                             \
    (FIT_HAS_CHUNKS && FIT_PARAMETERS > 8 ? (work)->parameter_count : FIT_PARAMETERS)
#else
#define FIT_HAS_CHUNKS 1
#define FIT_HAS_OFFSETS 1
#define FIT_HAS_PROFILES 1
#define FIT_HAS_REFITS 1
#define FIT_DERIVED 1
#define fit_size(work) ((work)->parameter_count)
#define fit_rss(subject, ...) (subject)->work->residuals.rss(subject, __VA_ARGS__)
#define fit_linearise(subject, ...) (subject)->work->residuals.linearise(subject, __VA_ARGS__)
#define fit_derive(subject, ...) (subject)->work->residuals.derive(subject, __VA_ARGS__)
#endif

enum { FIT_ROOT_ROOM = FIT_HAS_OFFSETS ? FIT_ROOM * FIT_ROOM : 1 };

typedef struct fit_pass {
    fit_need need;
    double enough; /* without slopes, any sum above this will do */
    double point[FIT_ROOM], reach[FIT_ROOM];
    double sums[FIT_SUMS(FIT_ROOM + 1)];
    bool is_orthogonal; /* its slopes are combined by the shares */
    double shares[FIT_ROOT_ROOM];
} fit_pass;

THRONG_FUNCTION const double *fit_shares(const fit_pass *pass)
{
    return FIT_HAS_OFFSETS && pass->is_orthogonal ? pass->shares : 0;
}

THRONG_FUNCTION int fit_sum_count(const fit_work *work, fit_need need)
{
    return need == FIT_NEEDS_SLOPES ? FIT_SUMS(fit_size(work) + 1) : 1;
}

THRONG_FUNCTION fit_subject fit_subject_of(const fit_work *work, int group, bool is_precise)
{
    const fit_group *own = &work->groups[group];
    const fit_subject subject = {work,
                                 work->cells + own->first_row,
                                 own->rows,
                                 own->size,
                                 is_precise,
                                 is_precise ? work->polish_noise : work->search_noise,
                                 work->longest_step,
                                 {0, 0, 0},
                                 0,
                                 0,
                                 0};
    return subject;
}

/* Of each chunk but the last. */
THRONG_FUNCTION int fit_chunk_rows(const fit_subject *subject)
{
    const int warps = (subject->rows - 1) / FIT_WARP;
    return (warps / fit_most_chunks(subject->work->chunk_rows, subject->rows) + 1) * FIT_WARP;
}

THRONG_FUNCTION int fit_chunk_count(const fit_subject *subject)
{
    return (subject->rows - 1) / fit_chunk_rows(subject) + 1;
}

/* Past the last chunk it has no rows. */
THRONG_FUNCTION fit_subject fit_chunk_of(const fit_subject *subject, int index)
{
    const int rows = fit_chunk_rows(subject);
    const int64_t left = subject->rows - (int64_t)index * rows;
    fit_subject chunk = *subject;
    chunk.rows = left < 0 ? 0 : left < rows ? (int)left : rows;
    chunk.cells += chunk.rows > 0 ? index * rows : 0;
    return chunk;
}

THRONG_FUNCTION void fit_sum_rows(fit_subject *subject, const fit_pass *pass, fit_need need,
                                  double enough, double *sums)
{
    subject->shares = fit_shares(pass);
    if (need == FIT_NEEDS_SLOPES)
        fit_linearise(subject, pass->point, pass->reach, sums);
    else
        *sums = fit_rss(subject, pass->point, enough, false);
}

/* Products of a peak's tails are subnormal, which costs a CPU a hundred cycles each. */
THRONG_FUNCTION void fit_sum_chunk_alone(fit_subject *chunk, const fit_pass *pass, double *sums)
{
#ifdef __SSE2__
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON);
#endif
    fit_sum_rows(chunk, pass, pass->need, INFINITY, sums);
#ifdef __SSE2__
    _mm_setcsr(mode);
#endif
}

/* Whether the remaining chunks are left out. Whether the pass fails depends on that. */
THRONG_FUNCTION bool fit_has_enough(const fit_pass *pass, double total)
{
    return pass->need == FIT_NEEDS_SQUARES && !(total <= pass->enough);
}
