/* What a method's kernel file is written against. The file is C11 that is also CUDA C++, and it
 * defines the four phases declared at the end. A generation is
 *
 *     first, if the descriptor has any:                 its stages, one after another
 *     for each candidate, in any order or all at once:  start or propose; evaluate; accept
 *     then once:                                        conclude
 *
 * One candidate may be accepted before another is proposed. So what a phase reads of other
 * candidates must not be written in the same generation: keep two copies, and alternate.
 *
 * The core holds points to the bounds, counts evaluations, keeps the best point and stops the run.
 * With a local step it also improves each point before the method accepts it.
 * A permutation is a point of whole numbers, which it is the method's service to keep distinct.
 * A method sees costs: lower is better, and an invalid value is infinity. It sees a box of real
 * coordinates, whatever the variables' kinds and scales.
 */
#ifndef THRONG_METHOD_H
#define THRONG_METHOD_H

#include <stdbool.h>

#include <throng/run.h>
#include <throng/team.h>

/* One run, as its method sees it. */
typedef struct throng_search {
    int dim;
    int population;
    int64_t generation; /* from 0 */
    int64_t age;        /* generations since the last start or restart */

    /* Private: use the functions below. */
    const throng_rules *rules_;
    throng_run *run_;
    uint32_t number_;
    throng_trace_slot *trace_;
    const double *milestones_;
    char *state_;
    const size_t *offsets_;
    const throng_real *lower_, *upper_, *start_;
    uint64_t texture_; /* over the state of all runs, which begins at the address below */
    const char *texture_start_;
    const void *objective_;
    double (*swap_delta_)(const void *objective, const int *p, int i, int j);
    const struct throng_descent_steps *descent_steps_;
} throng_search;

#ifdef __CUDACC_RTC__
#include <throng_cuda/method.cuh>
#define THRONG_LARGE_FUNCTION THRONG_FUNCTION
#else
#include <throng/detail/method_cpu.h>
/* For a helper so long that a copy at each call would only slow the compiler. */
#define THRONG_LARGE_FUNCTION static __attribute__((noinline, unused))
#endif
#include <throng/detail/normal.h>

/* Each back end supplies these:
 *
 * throng_lower(search, d), throng_upper(search, d)   the bounds of coordinate d
 * throng_choice(search, option)    a choice option's position in its list
 * throng_constant(search, index)   one of the shape's constants, which a GPU compiles in
 * throng_state(search, array)      a state array
 * throng_row(search, array, row)   a row of a state array of `dim` reals per row
 * throng_fma(a, b, c)              a * b + c in one rounding; nothing is fused unless written so
 * throng_clamp(x, lower, upper)    the nearest value in the range; NaN gives `lower`
 * throng_uniform(word)             a random word as a real in [0, 1)
 * throng_normal(word, other_word)  two as a standard normal variate, with a float's precision
 * throng_meet()                    waits for the rest of the team, and sees what they wrote
 *
 * throng_swap_cost(search, p, i, j)
 *     What exchanging p[i] and p[j], i < j, adds to the cost; infinity if invalid. For one thread,
 *     in a stage, if the shape has a delta.
 *
 * throng_gather(search, row, d), throng_gather_word(search, words, i)
 *     row[d] and words[i], through a texture where the job has one. For what the candidates of this
 *     generation, or the items of this stage, only read. `row` is one from throng_row, or another
 *     that starts at a multiple of 16 bytes; `words` is a whole state array of uint32_t.
 *
 * THRONG_EACH_COORDINATE (d, search) { .. }
 *     A loop over the coordinates that the team divides. A member keeps the same ones in every such
 *     loop, and members do not wait for each other: they meet between phases, and before and after
 *     each loop of team.h. A GPU loads whole vectors here if the body writes nothing but x.
 * THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate) { .. }
 *     The same with two random words per coordinate, throng_noise_word(&noise, d, 0 or 1), which
 *     depend on the seed, run, generation, candidate and coordinate alone.
 */

THRONG_FUNCTION double throng_number(const throng_search *search, int option)
{
    return search->rules_->options[option];
}

/* Under constraints, such a point's cost lies above all feasible ones, and grows with its
 * violation. A method that only compares costs need not ask. */
THRONG_FUNCTION bool throng_is_infeasible(const throng_search *search, double cost)
{
    return search->rules_->is_constrained && cost >= THRONG_INFEASIBLE_COST;
}

/* The evaluations made so far. */
THRONG_FUNCTION int64_t throng_evaluations_made(const throng_search *search)
{
    return search->run_->evaluations;
}

THRONG_FUNCTION int64_t throng_restarts(const throng_search *search)
{
    return search->run_->restarts;
}

/* The run's, before this generation. */
THRONG_FUNCTION double throng_best_cost(const throng_search *search)
{
    return search->run_->best_cost;
}

/* A cost is a value times this. */
THRONG_FUNCTION double throng_sign(const throng_search *search)
{
    return search->rules_->sign;
}

/* What is left of the budget, as a generation's stages begin. */
THRONG_FUNCTION int64_t throng_evaluations_left(const throng_search *search)
{
    return search->rules_->budget - search->run_->evaluations;
}

/* The run's variables: up to THRONG_VARIABLE_BYTES, zero at first, written only by conclude. */
THRONG_FUNCTION void *throng_variables(const throng_search *search)
{
    return search->run_->variables;
}

/* Four more random words, apart from the coordinates' noise. `draw` is from 0 to 2^30. Asking for
 * an earlier generation repeats its words, which saves storing them. */
THRONG_FUNCTION throng_words throng_random(const throng_search *search, int64_t generation,
                                           int candidate, int draw)
{
    const uint32_t past_the_noise = 0x80000000U;
    return throng_philox(search->rules_->seed, past_the_noise | (uint32_t)draw,
                         (uint32_t)generation, (uint32_t)candidate, search->number_);
}

/* A random word as a whole number from 0 to count - 1. */
THRONG_FUNCTION int throng_below(uint32_t word, int count)
{
    return (int)(((uint64_t)word * (uint32_t)count) >> 32);
}

/* A random word as a point within the bounds of coordinate d. */
THRONG_FUNCTION throng_real throng_anywhere(const throng_search *search, int d, uint32_t word)
{
    const throng_real lower = throng_lower(search, d);
    return throng_fma(throng_uniform(word), throng_upper(search, d) - lower, lower);
}

/* ---- The phases. A team runs each of the first three for one candidate. ---- */

/* Writes the candidate's point to x: start when the search's age is 0, propose after that. */
THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x);
THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x);

/* Learns the point as it was evaluated, and its cost. The core may have moved it, or put a start or
 * another island's point in its place. */
THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost);

/* Learns the generation's best candidate (the lowest among equals) and returns whether to restart.
 * One thread runs it. It may use the run's variables but not the state arrays. */
THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost);

/* A method with stages of the kind THRONG_STAGE_WORK also defines the macro THRONG_METHOD_HAS_WORK
 * and this, which a team runs for each item:
 *
 *     THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item)
 */

#endif
