/* A population under differential evolution: rand/1/bin (Storn and Price, 1997), L-SHADE (Tanabe
 * and Fukunaga, 2014) or L-SRTDE (Stanovov and Semenkin, 2024). A generation never writes a row
 * that others may be reading. There are two lists of members, and generations use them in turn.
 *
 * In the first two, a member has three rows, which take turns: its point, the point that this
 * displaced, and a spare one for a trial that wins. So the displaced points are L-SHADE's archive
 * without being copied.
 *
 * L-SRTDE has two sets of points: the best so far, and the newest that won. Its list is twice as
 * long, with a row for each entry: a generation's trials, and then the best before them. Once that
 * is ranked, its first half are the best, and the other half's rows are free for the next trials.
 * The newest are copies, in a ring of rows behind those.
 */
#ifndef DE_H
#define DE_H

#include <throng/kernel/group.h>

typedef enum de_variant { DE_LSHADE, DE_CLASSIC, DE_LSRTDE } de_variant;
enum { DE_ROWS = 3, DE_SMALLEST = 4, DE_MEMORIES = 6, DE_PARTS = 32 };

typedef struct __attribute__((aligned(16))) de_member {
    int row, displaced, spare; /* for L-SRTDE, `displaced` is a place in the ring */
    int has_displaced;
    double cost, gain;      /* by which its last trial won; else 0 */
    float scale, crossover; /* of that trial */
} de_member;

/* The gains, times each of these of the trials that made them. */
typedef struct de_sums {
    double scale, scale_squared, crossover, crossover_squared;
} de_sums;

/* The state of a population that learns and shrinks: any but the classic. */
typedef struct de_history {
    int size, scored; /* of this generation; it may take several of the run's */
    int age, has_ended;
    int first_size, smallest_size;
    int64_t spent, budget; /* in evaluations */
    double success_rate;   /* of L-SRTDE's trials, lately */
    float scales[DE_MEMORIES], crossovers[DE_MEMORIES];
    int next_memory;
    de_sums parts[DE_PARTS];
} de_history;

/* L-SRTDE's newest points. Their costs follow this. */
typedef struct __attribute__((aligned(8))) de_ring {
    float scale;
    int elite; /* how many of the best may lead a trial */
    int oldest;
    int wins[DE_PARTS];
} de_ring;

typedef struct de_view {
    int variant;
    int array, first_row; /* where its points are */
    bool is_fresh;        /* this generation is the first, of random points */
    bool weighs_gains;    /* else L-SHADE learns from all improvements alike */
    int size;
    const de_member *members;
    de_member *next_members;
    const throng_ranked *ranking; /* of the members, but for the classic; trials go in that order */
    double *costs;                /* what is ranked */
    de_history *history;
    de_ring *ring;
} de_view;

/* The length of a list of members. */
THRONG_FUNCTION int de_entries(int variant, int size)
{
    return variant == DE_LSRTDE ? 2 * size : size;
}

THRONG_FUNCTION size_t de_ring_bytes(int size)
{
    return sizeof(de_ring) + (size_t)size * sizeof(double);
}

THRONG_FUNCTION double *de_newest_costs(const de_view *view)
{
    return (double *)(view->ring + 1);
}

THRONG_FUNCTION throng_real *de_row(const throng_search *search, const de_view *view, int row)
{
    return throng_row(search, view->array, view->first_row + row);
}

THRONG_FUNCTION throng_real *de_newest(const throng_search *search, const de_view *view, int place)
{
    return de_row(search, view, 2 * view->history->first_size + place);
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

/* Around a remembered rate. */
THRONG_FUNCTION float de_draw_crossover(float centre, throng_real deviation, throng_words random)
{
    return (float)throng_clamp(centre + deviation * throng_normal(random.word[2], random.word[3]),
                               0, 1);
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
        de_draw_crossover(view->history->crossovers[memory], THRONG_REAL(0.1), random);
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

/* From any of the newest toward one of the best, and along the difference of a good one of the
 * newest and any of the best. A coordinate that leaves the box is drawn anew. */
THRONG_FUNCTION void de_propose_srtde(const throng_search *search, const de_view *view, int own,
                                      int key, throng_real *__restrict__ x)
{
    const throng_words picks = throng_random(search, search->generation, key, 0);
    const throng_words random = throng_random(search, search->generation, key, 1);
    const throng_words rivals = throng_random(search, search->generation, key, 2);
    const float crossover =
        de_draw_crossover(view->history->crossovers[throng_below(random.word[0], DE_MEMORIES)],
                          THRONG_REAL(0.05), random);
    const throng_real scale =
        view->ring->scale + THRONG_REAL(0.07) * (throng_uniform(random.word[1]) - THRONG_REAL(0.5));
    const throng_real pull = THRONG_REAL(0.89);
    const int from = throng_below(picks.word[0], view->size);
    if (THRONG_TEAM_LEADER) {
        view->next_members[own].displaced = from;
        view->next_members[own].scale = (float)scale;
        view->next_members[own].crossover = crossover;
    }
    const double *costs = de_newest_costs(view);
    int a = throng_below(rivals.word[0], view->size);
    for (int i = 1; i < 4; i++) {
        const int rival = throng_below(rivals.word[i], view->size);
        a = costs[rival] < costs[a] ? rival : a;
    }
    const int elite = throng_below(picks.word[1], view->ring->elite);
    const int b = de_avoiding(throng_below(picks.word[2], view->size - 1), elite);
    const int forced = throng_below(picks.word[3], search->dim);
    const throng_real *parent = de_newest(search, view, from);
    const throng_real *leader = de_row(search, view, de_ranked(view, elite)->row);
    const throng_real *plus = de_newest(search, view, a);
    const throng_real *minus = de_row(search, view, de_ranked(view, b)->row);
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, key) {
        const throng_real mutant = throng_fma(
            scale, throng_fma(pull, leader[d] - parent[d], plus[d] - minus[d]), parent[d]);
        const throng_real anywhere = throng_anywhere(search, d, throng_noise_word(&noise, d, 1));
        const bool is_inside =
            (mutant >= throng_lower(search, d)) & (mutant <= throng_upper(search, d));
        const bool crosses =
            (throng_uniform(throng_noise_word(&noise, d, 0)) < crossover) | (d == forced);
        const throng_real repaired = is_inside ? mutant : anywhere;
        const throng_real kept = parent[d];
        x[d] = crosses ? repaired : kept;
    }
}

/* For any but the classic. */
THRONG_FUNCTION void de_propose(const throng_search *search, const de_view *view, int own, int key,
                                throng_real *__restrict__ x)
{
    if (view->variant == DE_LSRTDE)
        de_propose_srtde(search, view, own, key, x);
    else
        de_propose_shade(search, view, own, key, x);
}

/* A trial that is no worse than its parent wins, but does not replace it. All wins count alike. */
THRONG_FUNCTION void de_accept_srtde(const throng_search *search, const de_view *view, int own,
                                     const throng_real *__restrict__ x, double cost)
{
    const int free_row = view->is_fresh ? own : de_ranked(view, view->size + own)->row;
    throng_real *row = de_row(search, view, free_row);
    THRONG_EACH_COORDINATE (d, search)
        row[d] = x[d];
    if (!THRONG_TEAM_LEADER)
        return;
    de_member *trial = &view->next_members[own];
    const bool wins = view->is_fresh || cost <= de_newest_costs(view)[trial->displaced];
    trial->row = free_row;
    trial->gain = wins;
    view->costs[own] = wins ? cost : INFINITY;
    view->next_members[view->size + own].row =
        view->is_fresh ? view->size + own : de_ranked(view, own)->row;
    view->costs[view->size + own] = view->is_fresh ? INFINITY : view->ranking[own].cost;
}

/* A trial that is no worse replaces its parent, so that the population can cross a plateau. */
THRONG_FUNCTION void de_accept(const throng_search *search, const de_view *view, int own,
                               const throng_real *__restrict__ x, double cost)
{
    if (view->variant == DE_LSRTDE) {
        de_accept_srtde(search, view, own, x, cost);
        return;
    }
    const bool is_classic = view->variant == DE_CLASSIC;
    const de_member unborn = {
        DE_ROWS * own, DE_ROWS * own + 1, DE_ROWS * own + 2, 0, INFINITY, 0, 0, 0};
    const de_member parent = view->is_fresh ? unborn
                             : is_classic   ? view->members[own]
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
    if (!is_classic) {
        const double gain = wins && parent.cost - cost < INFINITY ? parent.cost - cost : 0;
        next->gain = view->weighs_gains ? gain : gain > 0;
        view->costs[own] = next->cost;
    }
}

/* ---- Between generations, for a group ---- */

THRONG_FUNCTION void de_begin(const de_view *view, int size, int smallest_size, int64_t budget)
{
    de_history *history = view->history;
    if (THRONG_GROUP_LEADER) {
        history->size = history->first_size = size;
        history->smallest_size = smallest_size < size ? smallest_size : size;
        history->scored = history->age = history->has_ended = history->next_memory = 0;
        history->budget = budget;
        history->spent = 0;
        for (int i = 0; i < DE_MEMORIES; i++) {
            history->scales[i] = 0.5F;
            history->crossovers[i] = view->variant == DE_LSRTDE ? 1 : 0.5F;
        }
    }
    throng_group_meet();
}

/* For the leader: Lehmer's means of what won, weighted by the gains, take the oldest memory.
 * L-SRTDE's crossover only moves a little way toward its mean. */
THRONG_FUNCTION void de_remember(const de_view *view, int parts)
{
    const float pace = 0.14F;
    de_history *history = view->history;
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
    const float mean = sums.crossover > 0 ? (float)(sums.crossover_squared / sums.crossover) : 0;
    float *crossover = &history->crossovers[memory];
    *crossover = view->variant == DE_LSRTDE ? *crossover + pace * (mean - *crossover) : mean;
    history->next_memory = (memory + 1) % DE_MEMORIES;
}

/* The trials that won overwrite the oldest of the newest. */
THRONG_FUNCTION void de_turn_ring(const throng_search *search, const de_view *view, int parts)
{
    de_ring *ring = view->ring;
    de_member *trials = view->next_members;
    THRONG_GROUP_FOR (part, parts) {
        int wins = 0;
        for (int i = part; i < view->size; i += parts)
            wins += trials[i].gain > 0;
        ring->wins[part] = wins;
    }
    throng_group_meet();
    THRONG_GROUP_FOR (part, parts) {
        int place = view->is_fresh ? 0 : ring->oldest;
        for (int earlier = 0; earlier < part; earlier++)
            place += ring->wins[earlier];
        for (int i = part; i < view->size; i += parts)
            if (trials[i].gain > 0) {
                trials[i].displaced = place++ % view->size;
                de_newest_costs(view)[trials[i].displaced] = view->costs[i];
            }
    }
    throng_group_meet();
    THRONG_GROUP_ROWS (i, view->size, search->dim)
        if (trials[i].gain > 0) {
            throng_real *__restrict__ to = de_newest(search, view, trials[i].displaced);
            const throng_real *__restrict__ from = de_row(search, view, trials[i].row);
            THRONG_ALONG_ROW (d, search->dim)
                to[d] = from[d];
        }
}

/* For the leader, once the next size is known. While many trials win, steps are long and follow the
 * very best. */
THRONG_FUNCTION void de_follow_success(const de_view *view, int parts)
{
    de_history *history = view->history;
    de_ring *ring = view->ring;
    int wins = 0;
    for (int part = 0; part < parts; part++)
        wins += ring->wins[part];
    const double rate =
        view->is_fresh ? 0.5 : 0.2 * history->success_rate + 0.8 * wins / view->size;
    const double age = fmin((double)history->spent / (double)history->budget, 1);
    const double elite = history->size * fmin((0.82 + 0.25 * age) * exp(-7.2 * rate), 1);
    history->success_rate = rate;
    ring->scale = (float)(0.36 + 0.028 * age + 0.41 * tanh(4.1 * rate));
    ring->elite = elite > 2 ? (int)elite : 2;
    ring->oldest = view->is_fresh ? 0 : (ring->oldest + wins) % view->size;
}

/* After a whole generation, with its members ranked. The population shrinks evenly over its budget,
 * and ends with that or once its costs are all one. */
THRONG_FUNCTION void de_learn(const throng_search *search, const de_view *view)
{
    de_history *history = view->history;
    const int size = view->size;
    const int parts = size < 4 * DE_PARTS ? (size + 3) / 4 : DE_PARTS;
    if (view->variant == DE_LSRTDE)
        de_turn_ring(search, view, parts);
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
        if (!view->is_fresh)
            de_remember(view, parts);
        history->spent += size;
        const double left = 1 - (double)history->spent / (double)history->budget;
        const int shrinkage = history->first_size - history->smallest_size;
        history->size = history->smallest_size + (left > 0 ? (int)(left * shrinkage + 0.5) : 0);
        if (view->variant == DE_LSRTDE)
            de_follow_success(view, parts);
        const double rounding = sizeof(throng_real) == sizeof(float) ? 0x1p-22 : 0x1p-51;
        const double best = view->ranking[0].cost;
        const double spread = view->ranking[size - 1].cost - best;
        history->has_ended = left <= 0 || !(best < INFINITY) || spread <= rounding * fabs(best);
        history->scored = 0;
        history->age++;
    }
    throng_group_meet();
}

#endif
