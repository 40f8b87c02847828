/* A population under differential evolution: rand/1/bin (Storn and Price, 1997), or L-SHADE (Tanabe
 * and Fukunaga, 2014).
 *
 * A member has three rows, which take turns: its point, the point that this displaced, and a spare
 * one for a trial that wins. So a generation never writes a row that others may be reading, and the
 * displaced points are L-SHADE's archive without being copied. There are two lists of members, and
 * generations use them in turn.
 */
#ifndef DE_H
#define DE_H

#include <throng/kernel/group.h>

enum { DE_ROWS = 3, DE_SMALLEST = 4, DE_MEMORIES = 6, DE_PARTS = 32 };

typedef struct __attribute__((aligned(16))) de_member {
    int row, displaced, spare;
    int has_displaced;
    double cost, gain;      /* by which its last trial won; else 0 */
    float scale, crossover; /* of that trial */
} de_member;

/* The gains, times each of these of the trials that made them. */
typedef struct de_sums {
    double scale, scale_squared, crossover, crossover_squared;
} de_sums;

/* L-SHADE's own state. */
typedef struct de_history {
    int size, scored; /* of this generation; it may take several of the run's */
    int age, has_ended;
    int first_size, smallest_size;
    int64_t spent, budget; /* in evaluations */
    double spread;         /* between the best member's cost and the median's */
    float scales[DE_MEMORIES], crossovers[DE_MEMORIES];
    int next_memory;
    de_sums parts[DE_PARTS];
} de_history;

typedef struct de_view {
    int array, first_row; /* where its points are */
    bool is_fresh;        /* this generation is the first, of random points */
    bool is_classic;      /* then nothing is ranked */
    int size;
    const de_member *members;
    de_member *next_members;
    const throng_ranked *ranking; /* of the members, for L-SHADE; its trials come in that order */
    double *costs;                /* what is ranked */
    de_history *history;
} de_view;

THRONG_FUNCTION throng_real *de_row(const throng_search *search, const de_view *view, int row)
{
    return throng_row(search, view->array, view->first_row + row);
}

/* ---- Trials. `key` picks the random numbers. ---- */

THRONG_FUNCTION void de_scatter(const throng_search *search, int key, throng_real *__restrict__ x)
{
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, key)
        x[d] = throng_anywhere(search, d, throng_noise_word(&noise, d, 0));
}

/* Turns a draw from fewer numbers into one that avoids `taken`. Several go in rising order. */
THRONG_FUNCTION int de_avoiding(int drawn, int taken)
{
    return drawn + (drawn >= taken);
}

THRONG_FUNCTION int de_avoiding_two(int drawn, int a, int b)
{
    return de_avoiding(de_avoiding(drawn, a < b ? a : b), a < b ? b : a);
}

THRONG_FUNCTION int de_avoiding_three(int drawn, int a, int b, int c)
{
    const int highest = a > b ? (a > c ? a : c) : (b > c ? b : c);
    const int lowest = a < b ? (a < c ? a : c) : (b < c ? b : c);
    return de_avoiding(de_avoiding_two(drawn, lowest, a + b + c - highest - lowest), highest);
}

/* A mutant's coordinate that is out of bounds goes halfway from the parent's to the bound. */
THRONG_FUNCTION throng_real de_crossed(const throng_search *search, int d, throng_real parent,
                                       throng_real mutant, bool crosses)
{
    const throng_real held = throng_clamp(mutant, throng_lower(search, d), throng_upper(search, d));
    const throng_real repaired = held == mutant ? mutant : (held + parent) / 2;
    return crosses ? repaired : parent;
}

THRONG_FUNCTION void de_propose_classic(const throng_search *search, const de_view *view, int own,
                                        throng_real scale, throng_real crossover,
                                        throng_real *__restrict__ x)
{
    const throng_words random = throng_random(search, search->generation, own, 0);
    const int a = de_avoiding(throng_below(random.word[0], view->size - 1), own);
    const int b = de_avoiding_two(throng_below(random.word[1], view->size - 2), own, a);
    const int c = de_avoiding_three(throng_below(random.word[2], view->size - 3), own, a, b);
    const int forced = throng_below(random.word[3], search->dim);
    const throng_real *parent = de_row(search, view, view->members[own].row);
    const throng_real *base = de_row(search, view, view->members[a].row);
    const throng_real *plus = de_row(search, view, view->members[b].row);
    const throng_real *minus = de_row(search, view, view->members[c].row);
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, own) {
        const throng_real mutant = throng_fma(scale, plus[d] - minus[d], base[d]);
        const bool crosses =
            (throng_uniform(throng_noise_word(&noise, d, 0)) < crossover) | (d == forced);
        x[d] = de_crossed(search, d, parent[d], mutant, crosses);
    }
}

/* Cauchy's distribution around a remembered scale, cut off at 0 and held to 1. */
THRONG_FUNCTION float de_draw_scale(float centre, uint32_t word)
{
    const float least = atanf(-10 * centre);
    const float angle = least + (1.5707963F - least) * (float)throng_uniform(word);
    const float scale = centre + 0.1F * tanf(angle);
    return scale > 1 || (angle > 1.57F) ? 1 : scale > 1e-6F ? scale : 1e-6F;
}

THRONG_FUNCTION const de_member *de_ranked(const de_view *view, int rank)
{
    return &view->members[view->ranking[rank].index];
}

/* Toward one of the best ninth, and along the difference of a member and any point, displaced ones
 * too. */
THRONG_FUNCTION void de_propose_shade(const throng_search *search, const de_view *view, int own,
                                      int key, throng_real *__restrict__ x)
{
    const throng_words picks = throng_random(search, search->generation, key, 0);
    const throng_words random = throng_random(search, search->generation, key, 1);
    const int memory = throng_below(random.word[0], DE_MEMORIES);
    const float scale = de_draw_scale(view->history->scales[memory], random.word[1]);
    const float crossover =
        (float)throng_clamp(view->history->crossovers[memory] +
                                THRONG_REAL(0.1) * throng_normal(random.word[2], random.word[3]),
                            0, 1);
    if (THRONG_TEAM_LEADER) {
        view->next_members[own].scale = scale;
        view->next_members[own].crossover = crossover;
    }
    const int elite = throng_below(picks.word[0], view->size < 18 ? 2 : view->size / 9);
    const int a = de_avoiding(throng_below(picks.word[1], view->size - 1), own);
    const de_member *b =
        de_ranked(view, de_avoiding_two(throng_below(picks.word[2], view->size - 2), own, a));
    const int forced = throng_below(picks.word[3], search->dim);
    const throng_real *parent = de_row(search, view, de_ranked(view, own)->row);
    const throng_real *leader = de_row(search, view, de_ranked(view, elite)->row);
    const throng_real *plus = de_row(search, view, de_ranked(view, a)->row);
    const throng_real *minus =
        de_row(search, view, b->has_displaced && picks.word[2] & 1 ? b->displaced : b->row);
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, key) {
        const throng_real mutant =
            throng_fma(scale, (leader[d] - parent[d]) + (plus[d] - minus[d]), parent[d]);
        const bool crosses =
            (throng_uniform(throng_noise_word(&noise, d, 0)) < crossover) | (d == forced);
        x[d] = de_crossed(search, d, parent[d], mutant, crosses);
    }
}

/* A trial that is no worse replaces its parent, so that the population can cross a plateau. */
THRONG_FUNCTION void de_accept(const throng_search *search, const de_view *view, int own,
                               const throng_real *__restrict__ x, double cost)
{
    const de_member unborn = {
        DE_ROWS * own, DE_ROWS * own + 1, DE_ROWS * own + 2, 0, INFINITY, 0, 0, 0};
    const de_member parent = view->is_fresh     ? unborn
                             : view->is_classic ? view->members[own]
                                                : *de_ranked(view, own);
    const bool wins = cost <= parent.cost;
    if (wins) {
        throng_real *row = de_row(search, view, parent.spare);
        THRONG_EACH_COORDINATE (d, search)
            row[d] = x[d];
    }
    if (!THRONG_TEAM_LEADER)
        return;
    de_member *next = &view->next_members[own];
    next->row = wins ? parent.spare : parent.row;
    next->displaced = wins ? parent.row : parent.displaced;
    next->spare = wins ? parent.displaced : parent.spare;
    next->has_displaced = parent.has_displaced || (wins && !view->is_fresh);
    next->cost = wins ? cost : parent.cost;
    if (!view->is_classic) {
        next->gain = wins && parent.cost - cost < INFINITY ? parent.cost - cost : 0;
        view->costs[own] = next->cost;
    }
}

/* ---- L-SHADE between generations, for a group ---- */

THRONG_FUNCTION void de_begin(de_history *history, int size, int smallest_size, int64_t budget)
{
    if (THRONG_GROUP_LEADER) {
        history->size = history->first_size = size;
        history->smallest_size = smallest_size < size ? smallest_size : size;
        history->scored = history->age = history->has_ended = history->next_memory = 0;
        history->budget = budget;
        history->spent = 0;
        for (int i = 0; i < DE_MEMORIES; i++)
            history->scales[i] = history->crossovers[i] = 0.5F;
    }
    throng_group_meet();
}

/* For the leader: Lehmer's means of what won, weighted by the gains, take the oldest memory. */
THRONG_FUNCTION void de_remember(de_history *history, int parts)
{
    de_sums sums = {0, 0, 0, 0};
    for (int part = 0; part < parts; part++) {
        sums.scale += history->parts[part].scale;
        sums.scale_squared += history->parts[part].scale_squared;
        sums.crossover += history->parts[part].crossover;
        sums.crossover_squared += history->parts[part].crossover_squared;
    }
    if (!(sums.scale > 0 && sums.scale < INFINITY && sums.crossover < INFINITY))
        return;
    const int memory = history->next_memory;
    history->scales[memory] = (float)(sums.scale_squared / sums.scale);
    history->crossovers[memory] =
        sums.crossover > 0 ? (float)(sums.crossover_squared / sums.crossover) : 0;
    history->next_memory = (memory + 1) % DE_MEMORIES;
}

/* After a whole generation, with its members ranked. The population shrinks evenly over its budget,
 * and ends with that or once its costs are all one. */
THRONG_FUNCTION void de_learn(const de_view *view)
{
    de_history *history = view->history;
    const int size = view->size;
    const int parts = size < 4 * DE_PARTS ? (size + 3) / 4 : DE_PARTS;
    THRONG_GROUP_FOR (part, parts) {
        de_sums sums = {0, 0, 0, 0};
        for (const de_member *at = view->next_members + part; at < view->next_members + size;
             at += parts) {
            sums.scale += at->gain * at->scale;
            sums.scale_squared += at->gain * at->scale * at->scale;
            sums.crossover += at->gain * at->crossover;
            sums.crossover_squared += at->gain * at->crossover * at->crossover;
        }
        history->parts[part] = sums;
    }
    throng_group_meet();
    if (THRONG_GROUP_LEADER) {
        de_remember(history, parts);
        history->spent += size;
        const double left = 1 - (double)history->spent / (double)history->budget;
        const int shrinkage = history->first_size - history->smallest_size;
        history->size = history->smallest_size + (left > 0 ? (int)(left * shrinkage + 0.5) : 0);
        const double rounding = sizeof(throng_real) == sizeof(float) ? 0x1p-22 : 0x1p-51;
        const double best = view->ranking[0].cost;
        const double spread = view->ranking[size - 1].cost - best;
        history->spread = view->ranking[size / 2].cost - best;
        history->has_ended = left <= 0 || !(best < INFINITY) || spread <= rounding * fabs(best);
        history->scored = 0;
        history->age++;
    }
    throng_group_meet();
}

#endif
