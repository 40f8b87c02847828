/* A genetic algorithm over sets of density peaks (see throng/peaks.h).
 *
 * Peaks of different scales have nothing in common, so member i keeps to scale i modulo their
 * number, and mates within it. A child replaces its own slot's member unless it is worse. The state
 * holds two populations: a generation reads one and writes the other.
 */
#ifndef GA_KERNEL_H
#define GA_KERNEL_H

#define THRONG_F64_ONLY

#include <throng/method.h>

enum { GA_CROSSOVER, GA_MUTATION };
enum { GA_SCALES, GA_MEMBERS, GA_COSTS };
enum { GA_SCALE_COUNT };
enum { GA_DRAW_PARENTS, GA_DRAW_CHANCES, GA_DRAW_COUNTS, GA_DRAW_PLACES };

typedef struct ga_scale {
    int peaks, promising;
    int least, most; /* chosen ones */
} ga_scale;

THRONG_FUNCTION int ga_scale_of(const throng_search *search, int candidate)
{
    return candidate % throng_constant(search, GA_SCALE_COUNT);
}

THRONG_FUNCTION ga_scale ga_limits(const throng_search *search, int candidate)
{
    return ((const ga_scale *)throng_state(search, GA_SCALES))[ga_scale_of(search, candidate)];
}

/* Where the state arrays hold a member as `generation` finds it. */
THRONG_FUNCTION int ga_slot(const throng_search *search, int64_t generation, int member)
{
    return (int)(generation & 1) * search->population + member;
}

THRONG_FUNCTION throng_words ga_draw(const throng_search *search, int candidate, int draw)
{
    return throng_random(search, search->generation, candidate, draw);
}

THRONG_FUNCTION int ga_within(int number, int least, int most)
{
    return number < least ? least : number > most ? most : number;
}

/* From 0 to count - 1, with each order of magnitude about as likely as any other. */
THRONG_FUNCTION int ga_small_number(uint32_t word, int count)
{
    const int limit = 2 << throng_below(word << 16, 32 - __builtin_clz(count));
    return throng_below(word, limit < count ? limit : count);
}

/* The most promising peaks: all of them for a scale's first member, and any number for the rest. */
THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    const ga_scale scale = ga_limits(search, candidate);
    const int own = ga_scale_of(search, candidate);
    const uint32_t word = ga_draw(search, candidate, GA_DRAW_COUNTS).word[0];
    const int wanted = candidate == own ? scale.promising : 1 + ga_small_number(word, scale.peaks);
    const int count = ga_within(wanted, scale.least, scale.most);
    THRONG_EACH_COORDINATE (d, search)
        x[d] = (throng_real)(d == 0 ? own : d <= count);
}

/* The better of two members of the candidate's scale. */
THRONG_FUNCTION const throng_real *ga_tournament(const throng_search *search, int candidate,
                                                 uint32_t word, uint32_t other_word)
{
    const int scales = throng_constant(search, GA_SCALE_COUNT);
    const int own = ga_scale_of(search, candidate);
    const int members = (search->population - own + scales - 1) / scales;
    const int a = ga_slot(search, search->generation, own + scales * throng_below(word, members));
    const int b =
        ga_slot(search, search->generation, own + scales * throng_below(other_word, members));
    const double *costs = (const double *)throng_state(search, GA_COSTS);
    return throng_row(search, GA_MEMBERS, costs[b] < costs[a] ? b : a);
}

/* Flips `count` of the genes that equal `from`, after passing over `skipped` of them. */
THRONG_FUNCTION void ga_flip(throng_real *genes, throng_real from, int skipped, int count)
{
    for (; count > 0; genes++)
        if (*genes == from && skipped-- <= 0) {
            *genes = 1 - from;
            count--;
        }
}

/* Mostly one gene, and now and then a run of them. */
THRONG_FUNCTION int ga_mutation_size(const throng_search *search, uint32_t chance, uint32_t word,
                                     int peaks)
{
    const throng_real rate = (throng_real)throng_number(search, GA_MUTATION);
    if (throng_uniform(chance) >= rate)
        return 0;
    return throng_uniform(chance) < rate / 4 ? 1 + ga_small_number(word, peaks) : 1;
}

/* Drops any peaks and adds promising ones, as many as keep the count within its bounds. */
THRONG_FUNCTION void ga_mutate(const throng_search *search, int candidate, throng_real *genes)
{
    const ga_scale scale = ga_limits(search, candidate);
    const throng_words chances = ga_draw(search, candidate, GA_DRAW_CHANCES);
    const throng_words counts = ga_draw(search, candidate, GA_DRAW_COUNTS);
    const throng_words places = ga_draw(search, candidate, GA_DRAW_PLACES);
    int chosen = 0;
    for (int peak = 0; peak < scale.peaks; peak++)
        chosen += genes[peak] != 0;
    const int losses = ga_mutation_size(search, chances.word[1], counts.word[0], scale.peaks);
    const int gains = ga_mutation_size(search, chances.word[2], counts.word[1], scale.peaks);
    const int wanted = ga_within(chosen - losses + gains, scale.least, scale.most);

    const int dropped = ga_within(losses, chosen - wanted, chosen);
    ga_flip(genes, 1, throng_below(places.word[0], chosen - dropped + 1), dropped);
    const int added = wanted - (chosen - dropped);
    ga_flip(genes, 0, ga_small_number(places.word[1], scale.peaks - wanted + 1), added);
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const throng_words parents = ga_draw(search, candidate, GA_DRAW_PARENTS);
    const bool crossed = throng_uniform(ga_draw(search, candidate, GA_DRAW_CHANCES).word[0]) <
                         (throng_real)throng_number(search, GA_CROSSOVER);
    const throng_real *mother = ga_tournament(search, candidate, parents.word[0], parents.word[1]);
    const throng_real *father =
        crossed ? ga_tournament(search, candidate, parents.word[2], parents.word[3]) : mother;
    const throng_real own = (throng_real)ga_scale_of(search, candidate);
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate) {
        const throng_real hers = mother[d];
        const throng_real his = father[d];
        const throng_real gene = throng_noise_word(&noise, d, 0) & 1 ? hers : his;
        x[d] = d == 0 ? own : gene >= THRONG_REAL(0.5) ? 1 : 0;
    }
    throng_meet();
    if (THRONG_TEAM_LEADER)
        ga_mutate(search, candidate, x + 1);
    throng_meet();
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    double *costs = (double *)throng_state(search, GA_COSTS);
    const int slot = ga_slot(search, search->generation, candidate);
    const int next = ga_slot(search, search->generation + 1, candidate);
    const bool replaced = search->age == 0 || cost <= costs[slot];
    const throng_real *held = throng_row(search, GA_MEMBERS, slot);
    throng_real *survivor = throng_row(search, GA_MEMBERS, next);
    THRONG_EACH_COORDINATE (d, search)
        survivor[d] = replaced ? x[d] : held[d];
    if (THRONG_TEAM_LEADER)
        costs[next] = replaced ? cost : costs[slot];
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false;
}

#endif
