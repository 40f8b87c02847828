/* The CPU's side of method.h, where each of these is described. */
#ifndef THRONG_DETAIL_METHOD_CPU_H
#define THRONG_DETAIL_METHOD_CPU_H

#include <tgmath.h>
#undef I
#undef complex

#include <throng/kernel/philox.h>

THRONG_FUNCTION throng_real throng_lower(const throng_search *search, int d)
{
    return search->lower_[d];
}

THRONG_FUNCTION throng_real throng_upper(const throng_search *search, int d)
{
    return search->upper_[d];
}

THRONG_FUNCTION int throng_choice(const throng_search *search, int option)
{
    return (int)search->rules_->options[option];
}

THRONG_FUNCTION int throng_constant(const throng_search *search, int index)
{
    return search->rules_->constants[index];
}

THRONG_FUNCTION double throng_swap_cost(const throng_search *search, const int *p, int i, int j)
{
    const double delta = search->swap_delta_(search->objective_, p, i, j);
    return fabs(delta) < INFINITY ? search->rules_->sign * delta : INFINITY;
}

THRONG_FUNCTION bool throng_may_charge(void)
{
    return true;
}

THRONG_FUNCTION bool throng_has_starts(const throng_search *search)
{
    return search->rules_->start_count > 0;
}

THRONG_FUNCTION bool throng_takes_migrants(const throng_search *search)
{
    return search->rules_->takes_migrants;
}

THRONG_FUNCTION bool throng_has_milestones(const throng_search *search)
{
    return search->rules_->milestone_count > 0;
}

/* Compare and swap, in order with what comes before and after. Returns what was there. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it */
THRONG_FUNCTION int64_t throng_replace_if(int64_t *address, int64_t expected, int64_t replacement)
{
    __atomic_compare_exchange_n(address, &expected, replacement, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
    return expected;
}

THRONG_FUNCTION void *throng_state(const throng_search *search, int array)
{
    return search->state_ + search->offsets_[array];
}

/* In a population too large for the cache, a row's start is fetched while its noise is made. */
THRONG_FUNCTION throng_real *throng_row(const throng_search *search, int array, int row)
{
    enum { CACHED_BYTES = 1 << 19, LINE = 64 / sizeof(throng_real), FETCHED = 16 * LINE };
    const size_t dim = (size_t)search->dim;
    throng_real *start = (throng_real *)throng_state(search, array) + (size_t)row * dim;
    if ((size_t)search->population * dim * sizeof *start > CACHED_BYTES)
        for (size_t d = 0; d < dim && d < FETCHED; d += LINE)
            __builtin_prefetch(start + d);
    return start;
}

THRONG_FUNCTION throng_real throng_gather(const throng_search *search, const throng_real *row,
                                          int d)
{
    (void)search;
    return row[d];
}

THRONG_FUNCTION uint32_t throng_gather_word(const throng_search *search, const uint32_t *words,
                                            int i)
{
    (void)search;
    return words[i];
}

THRONG_FUNCTION void throng_meet(void)
{
}

THRONG_FUNCTION bool throng_has_local_step(const throng_search *search)
{
    return search->rules_->rounds > 1;
}

THRONG_FUNCTION bool throng_descends(const throng_search *search)
{
    return sizeof(throng_real) == sizeof(double) && search->rules_->descends;
}

/* Between one variable's bounds and the next one's. */
THRONG_FUNCTION int throng_bound_stride(void)
{
    return 1;
}

THRONG_FUNCTION throng_real throng_fma(throng_real a, throng_real b, throng_real c)
{
    return fma(a, b, c);
}

THRONG_FUNCTION throng_real throng_clamp(throng_real x, throng_real lower, throng_real upper)
{
    const throng_real raised = x > lower ? x : lower;
    return raised < upper ? raised : upper;
}

/* The word's top 23 bits in f32, and all 32 in f64. */
THRONG_FUNCTION throng_real throng_uniform(uint32_t word)
{
#ifdef THRONG_F32
    return (float)(int32_t)(word >> 9) * 0x1p-23F;
#else
    return (double)(int32_t)(word ^ 0x80000000U) * 0x1p-32 + 0.5; /* AVX2 converts only signed */
#endif
}

/* Noise is made a strip at a time, in a loop of its own: coordinates 2b and 2b + 1 share block b.
 */
enum { THRONG_STRIP = 128 };

typedef struct throng_noise {
    uint32_t words[2][THRONG_STRIP] __attribute__((aligned(64)));
    int first, end;
} throng_noise;

/* Makes the noise from coordinate d on, `vectors` at a time, for as long as they all have work. */
THRONG_FUNCTION int throng_make_noise(throng_noise *noise, const throng_search *search,
                                      int candidate, int d, int vectors)
{
    const int per_vector = 2 * THRONG_PHILOX_LANES;
    for (; d + (vectors - 1) * per_vector < noise->end; d += vectors * per_vector)
        throng_philox_lanes(vectors, search->rules_->seed, (uint32_t)d / 2,
                            (uint32_t)search->generation, (uint32_t)candidate, search->number_,
                            &noise->words[0][d - noise->first], &noise->words[1][d - noise->first]);
    return d;
}

THRONG_FUNCTION bool throng_next_strip(throng_noise *noise, const throng_search *search,
                                       int candidate)
{
    int d = noise->first = noise->end;
    noise->end = d + THRONG_STRIP < search->dim ? d + THRONG_STRIP : search->dim;
    d = throng_make_noise(noise, search, candidate, d, THRONG_PHILOX_VECTORS);
    d = throng_make_noise(noise, search, candidate, d, 2);
    throng_make_noise(noise, search, candidate, d, 1);
    return noise->first < noise->end;
}

THRONG_FUNCTION uint32_t throng_noise_word(const throng_noise *noise, int d, int which)
{
    return noise->words[which][d - noise->first];
}

#define THRONG_EACH_COORDINATE(d, search) THRONG_TEAM_FOR (d, (search)->dim)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared */
/* The pointer exists to set `end` without an initialiser, which would clear all the words. */
#define THRONG_EACH_COORDINATE_WITH_NOISE(d, noise, search, candidate)                             \
    for (throng_noise noise, *noise##_at = (noise.end = 0, &noise);                                \
         throng_next_strip(noise##_at, search, candidate);)                                        \
    THRONG_PRAGMA_(omp simd) for (int d = noise.first; d < noise.end; d++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
