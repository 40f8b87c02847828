/* The GPU's side of method.h, where each of these is described. What the layout fixes is a
 * constant here, so that loops unroll and unused choices vanish. */
#pragma once

#include <throng_cuda/texture.cuh>

THRONG_FUNCTION throng_real throng_lower(const throng_search *search, int d)
{
    return THRONG_SAME_BOUNDS ? *search->lower_ : __ldg(search->lower_ + d);
}

THRONG_FUNCTION throng_real throng_upper(const throng_search *search, int d)
{
    return THRONG_SAME_BOUNDS ? *search->upper_ : __ldg(search->upper_ + d);
}

THRONG_FUNCTION int throng_choice(const throng_search *, int option)
{
    constexpr int choices[THRONG_MAX_OPTIONS] = {THRONG_CHOICES};
    return choices[option];
}

THRONG_FUNCTION THRONG_CONSTEXPR int throng_constant(const throng_search *, int index)
{
    THRONG_CONSTEXPR const int constants[THRONG_MAX_CONSTANTS] = {THRONG_CONSTANTS};
    return constants[index];
}

THRONG_FUNCTION double throng_swap_cost(const throng_search *search, const int *p, int i, int j)
{
#ifdef THRONG_HAS_SWAP_DELTA
    const double delta = throng_score_swap(*(const throng_arguments *)search->objective_, p, i, j);
    return fabs(delta) < INFINITY ? search->rules_->sign * delta : INFINITY;
#else
    return INFINITY;
#endif
}

THRONG_FUNCTION bool throng_may_charge()
{
    return THRONG_CHARGES;
}

THRONG_FUNCTION bool throng_has_starts(const throng_search *)
{
    return THRONG_STARTS;
}

THRONG_FUNCTION bool throng_takes_migrants(const throng_search *)
{
    return THRONG_MIGRANTS;
}

THRONG_FUNCTION bool throng_has_milestones(const throng_search *)
{
    return THRONG_MILESTONES;
}

THRONG_FUNCTION int64_t throng_replace_if(int64_t *address, int64_t expected, int64_t replacement)
{
    int64_t found;
    asm volatile("atom.acq_rel.gpu.cas.b64 %0, [%1], %2, %3;"
                 : "=l"(found)
                 : "l"(address), "l"(expected), "l"(replacement)
                 : "memory");
    return found;
}

THRONG_FUNCTION void *throng_state(const throng_search *search, int array)
{
    THRONG_CONSTEXPR const size_t offsets[THRONG_ALL_ARRAYS] = {THRONG_STATE_OFFSETS};
    return __builtin_assume_aligned(search->state_ + offsets[array], 16);
}

THRONG_FUNCTION throng_real *throng_row(const throng_search *search, int array, int row)
{
    return (throng_real *)throng_state(search, array) + (size_t)(unsigned)row * THRONG_DIM;
}

THRONG_FUNCTION void throng_meet()
{
    throng_team::meet();
}

THRONG_FUNCTION bool throng_has_local_step(const throng_search *)
{
    return THRONG_LOCAL_STEP;
}

THRONG_FUNCTION constexpr bool throng_descends(const throng_search *)
{
    return THRONG_DESCENDS;
}

THRONG_FUNCTION int throng_bound_stride()
{
    return !THRONG_SAME_BOUNDS;
}

THRONG_FUNCTION throng_real throng_fma(throng_real a, throng_real b, throng_real c)
{
    return fma(a, b, c);
}

THRONG_FUNCTION throng_real throng_clamp(throng_real x, throng_real lower, throng_real upper)
{
#ifdef THRONG_F32
    return fminf(fmaxf(x, lower), upper);
#else
    const double raised = x > lower ? x : lower; /* fmax is no single instruction in f64 */
    return raised < upper ? raised : upper;
#endif
}

/* The word becomes the fraction of a number in [1, 2): conversions run at an eighth of the rate. */
THRONG_FUNCTION throng_real throng_uniform(uint32_t word)
{
#ifdef THRONG_F32
    return __uint_as_float(__funnelshift_r(word, 0x3F800000U >> 23, 9)) - 1;
#else
    return __hiloint2double(0x41300000, (int)word) - 0x1p20; /* there, the last bit is 2^-32 */
#endif
}

struct throng_words {
    uint32_t word[4];
};

THRONG_FUNCTION throng_words throng_philox(uint64_t key, uint32_t c0, uint32_t c1, uint32_t c2,
                                           uint32_t c3)
{
    const uint4 words = curand_Philox4x32_10(make_uint4(c0, c1, c2, c3),
                                             make_uint2((uint32_t)key, (uint32_t)(key >> 32)));
    return {{words.x, words.y, words.z, words.w}};
}

/* A lane takes neighbouring coordinates a strip at a time, so that it loads them as one vector and
 * uses all of each Philox block: coordinates 2b and 2b + 1 share block b. */
struct throng_noise {
    throng_words blocks[THRONG_STRIP / 2];
    int first;
};

THRONG_FUNCTION throng_noise throng_strip_noise(const throng_search *search, int candidate,
                                                int first)
{
    throng_noise noise;
    noise.first = first;
#pragma unroll
    for (int block = 0; block < THRONG_STRIP / 2; block++)
        noise.blocks[block] =
            throng_philox(search->rules_->seed, (uint32_t)first / 2 + block,
                          (uint32_t)search->generation, (uint32_t)candidate, search->number_);
    return noise;
}

THRONG_FUNCTION uint32_t throng_noise_word(const throng_noise *noise, int d, int which)
{
    const int place = d - noise->first;
    return noise->blocks[place / 2].word[2 * (place % 2) + which];
}

#define THRONG_TEAM_SPAN_ (THRONG_TEAM_WIDTH * THRONG_STRIP)
#define THRONG_STRIPS_PER_LANE_ ((THRONG_DIM + THRONG_TEAM_SPAN_ - 1) / THRONG_TEAM_SPAN_)
constexpr int throng_strips_unrolled = THRONG_GENERIC                 ? 1
                                       : THRONG_STRIPS_PER_LANE_ <= 8 ? THRONG_STRIPS_PER_LANE_
                                                                      : 2;

/* clang-format off */
#define THRONG_EACH_STRIP_(first)                                                                  \
    _Pragma("unroll throng_strips_unrolled")                                                       \
    for (int first##_turn = 0; first##_turn < THRONG_STRIPS_PER_LANE_; first##_turn++)             \
        if (const int first = first##_turn * THRONG_TEAM_SPAN_ +                                   \
                              throng_team::lane() * THRONG_STRIP;                                  \
            !THRONG_DIVIDES(THRONG_TEAM_SPAN_, THRONG_DIM) && first >= THRONG_DIM) {} else

#define THRONG_WITHIN_STRIP_(d, first)                                                             \
    _Pragma("unroll")                                                                              \
    for (int d##_place = 0; d##_place < THRONG_STRIP; d##_place++)                                 \
        if (const int d = first + d##_place;                                                       \
            !THRONG_DIVIDES(THRONG_STRIP, THRONG_DIM) && d >= THRONG_DIM) {} else

#define THRONG_EACH_COORDINATE(d, search)                                                          \
    THRONG_EACH_STRIP_(d##_strip) THRONG_WITHIN_STRIP_(d, d##_strip)

#define THRONG_EACH_COORDINATE_WITH_NOISE(d, noise, search, candidate)                             \
    THRONG_EACH_STRIP_(d##_strip)                                                                  \
        if (const throng_noise noise = throng_strip_noise(search, candidate, d##_strip); false) {  \
        } else THRONG_WITHIN_STRIP_(d, d##_strip)
/* clang-format on */
