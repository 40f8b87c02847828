/* What tabu searches of permutations share: the elite pool, and where each walk begins.
 *
 * Each search owns one elite. When a walk runs out of patience, its best permutation replaces that
 * elite if it is better and no other elite has its cost, which keeps the pool varied. The next walk
 * begins from the elite, either crossed with another one or perturbed.
 */
#ifndef TABU_POOL_H
#define TABU_POOL_H

#include <throng/kernel/starts.h>
#include <throng/method.h>

#ifndef TABU_OPTIONS_H
#include "tabu_options.h"
#endif

#define THRONG_METHOD_HAS_WORK

/* Constants. */
enum { TABU_SEARCHES, TABU_FREE_COUNT, TABU_OWN_CONSTANTS };
/* Arrays. TABU_ITEMS is the items that are not pinned, and then a permutation that keeps the pins.
 */
enum {
    TABU_ITEMS,
    TABU_MATRICES,
    TABU_WALKERS,
    TABU_PERMUTATIONS,
    TABU_SPENT,
    TABU_CANDIDATES,
    TABU_OWN_ARRAYS
};
/* A search's permutations. Others read its elite in a stage, so a new one waits as the heir. */
enum { TABU_CURRENT, TABU_BEST, TABU_ELITE, TABU_HEIR, TABU_HOLDERS, TABU_ROWS };

/* Draws. Those of a walk's moves follow. */
enum {
    TABU_DRAW_PLAN,
    TABU_DRAW_SHUFFLE = 1 << 8,
    TABU_DRAW_CROSS = 1 << 16,
    TABU_DRAW_MOVES = 1 << 17
};

enum { TABU_RIVALS = 2048 }; /* how many elites a new one is compared with, at most */

typedef struct tabu_walker {
    double elite_cost, heir_cost;
    double best_cost;      /* of this walk */
    double height, lowest; /* the current cost and the walk's best, as deltas have it */
    int moves, idle;       /* of this walk, and since its best */
    int built;             /* how far its table of deltas has come */
    int seen;              /* or how many neighbours it has seen since its last move */
    int next_move;
    double next_gain;
    bool over;
} tabu_walker;

typedef struct tabu_pool {
    double best_cost; /* since the last restart */
    int64_t best_age;
} tabu_pool;

THRONG_FUNCTION int tabu_free_count(const throng_search *search)
{
    return throng_constant(search, TABU_FREE_COUNT);
}

/* The index-th item that may move. */
THRONG_FUNCTION int tabu_item(const throng_search *search, int index)
{
    return tabu_free_count(search) == search->dim
               ? index
               : ((const int *)throng_state(search, TABU_ITEMS))[index];
}

THRONG_FUNCTION tabu_walker *tabu_walker_of(const throng_search *search, int walker)
{
    return (tabu_walker *)throng_state(search, TABU_WALKERS) + walker;
}

THRONG_FUNCTION int *tabu_row(const throng_search *search, int walker, int which)
{
    return (int *)throng_state(search, TABU_PERMUTATIONS) +
           ((size_t)walker * TABU_ROWS + which) * (size_t)search->dim;
}

THRONG_FUNCTION void tabu_copy(const throng_search *search, int *to, const int *from)
{
    THRONG_TEAM_FOR (item, search->dim)
        to[item] = from[item];
}

THRONG_FUNCTION void tabu_exchange(int *p, int i, int j)
{
    const int held = p[i];
    p[i] = p[j];
    p[j] = held;
}

/* Taillard's: most are short, and a few reach `tenure` times the items. */
THRONG_FUNCTION int tabu_tenure(const throng_search *search, uint32_t word)
{
    const uint64_t u = word >> 16;
    const uint64_t longest =
        (uint64_t)(throng_number(search, TABU_TENURE) * tabu_free_count(search));
    return (int)(u * u * u * longest >> 48);
}

THRONG_FUNCTION bool tabu_is_impatient(const throng_search *search, const tabu_walker *walker)
{
    return walker->idle >= throng_number(search, TABU_PATIENCE) * tabu_free_count(search) ||
           walker->moves >= 1 << 30;
}

/* ---- A new walk. One thread changes the permutation. ---- */

/* Up to all the free items, this is a whole shuffle. */
THRONG_FUNCTION void tabu_perturb(const throng_search *search, int walker, int *p, int swaps)
{
    const int count = tabu_free_count(search);
    for (int i = 0; i < swaps; i++) {
        const throng_words random =
            throng_random(search, search->generation, walker, TABU_DRAW_SHUFFLE + i);
        const int first = swaps < count ? throng_below(random.word[0], count) : i;
        const int second = throng_below(random.word[1], swaps < count ? count : i + 1);
        tabu_exchange(p, tabu_item(search, first), tabu_item(search, second));
    }
}

/* Swaps p halfway toward the mate, in a random order. What the two share stays, and so do pins.
 * Returns how many items they placed differently. */
THRONG_FUNCTION int tabu_cross(const throng_search *search, int walker, int *p, const int *mate)
{
    int *holders = tabu_row(search, walker, TABU_HOLDERS);
    int distance = 0;
    THRONG_TEAM_SUM (distance, item, search->dim) {
        holders[p[item]] = item;
        distance += p[item] != mate[item];
    }
    uint32_t coins = 0;
    for (int item = 0; item < search->dim && THRONG_TEAM_LEADER; item++, coins >>= 1) {
        if (item % 32 == 0)
            coins = throng_random(search, search->generation, walker, TABU_DRAW_CROSS + item / 32)
                        .word[0];
        if (coins & 1) {
            const int other = holders[mate[item]];
            holders[p[item]] = other;
            holders[mate[item]] = item;
            tabu_exchange(p, item, other);
        }
    }
    return distance;
}

THRONG_FUNCTION bool tabu_deserves_the_pool(const throng_search *search, int walker)
{
    const int searches = throng_constant(search, TABU_SEARCHES);
    const double cost = tabu_walker_of(search, walker)->best_cost;
    int equals = 0;
    THRONG_TEAM_SUM (equals, i, searches < TABU_RIVALS ? searches : TABU_RIVALS)
        equals += tabu_walker_of(search, (walker + i) % searches)->elite_cost == cost;
    return equals == 0 && cost < tabu_walker_of(search, walker)->elite_cost;
}

THRONG_FUNCTION void tabu_begin_walk(tabu_walker *walker)
{
    walker->best_cost = INFINITY;
    walker->height = walker->lowest = 0;
    walker->moves = walker->idle = walker->built = walker->seen = 0;
    walker->over = false;
}

/* A stage's item: if the walk is over, begins the next. */
THRONG_FUNCTION void tabu_renew(const throng_search *search, int index)
{
    tabu_walker *walker = tabu_walker_of(search, index);
    if (search->age == 0 || !walker->over)
        return;
    const bool promoted = tabu_deserves_the_pool(search, index);
    const int *parent = tabu_row(search, index, promoted ? TABU_BEST : TABU_ELITE);
    int *p = tabu_row(search, index, TABU_CURRENT);
    tabu_copy(search, tabu_row(search, index, TABU_HEIR), parent);
    tabu_copy(search, p, parent);

    const throng_words random = throng_random(search, search->generation, index, TABU_DRAW_PLAN);
    const int count = tabu_free_count(search);
    int distance = 0;
    if (random.word[0] * 0x1p-32 < throng_number(search, TABU_CROSSOVER)) {
        const int one = throng_below(random.word[1], throng_constant(search, TABU_SEARCHES));
        const int other = throng_below(random.word[2], throng_constant(search, TABU_SEARCHES));
        const bool one_wins =
            tabu_walker_of(search, one)->elite_cost <= tabu_walker_of(search, other)->elite_cost;
        distance =
            tabu_cross(search, index, p, tabu_row(search, one_wins ? one : other, TABU_ELITE));
    }
    if (THRONG_TEAM_LEADER) {
        /* A near mate has moved it too little. */
        const int most = (int)(throng_number(search, TABU_PERTURBATION) * count) + 1;
        tabu_perturb(search, index, p,
                     (most + throng_below(random.word[3], most + 1)) / 2 + 1 - distance / 2);
        walker->heir_cost = promoted ? walker->best_cost : walker->elite_cost;
        tabu_begin_walk(walker);
    }
}

/* ---- The phases' common parts, for a walker's first candidate ---- */

THRONG_FUNCTION void tabu_write_point(const throng_search *search, const int *p,
                                      throng_real *__restrict__ x)
{
    THRONG_EACH_COORDINATE (item, search)
        x[item] = (throng_real)p[item];
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    int *p = tabu_row(search, candidate, TABU_CURRENT);
    tabu_copy(search, p, (const int *)throng_state(search, TABU_ITEMS) + search->dim);
    if (THRONG_TEAM_LEADER)
        tabu_perturb(search, candidate, p, tabu_free_count(search));
    throng_meet();
    tabu_write_point(search, p, x);
}

/* The first point, which may be the user's, is all that a search has. A migrant may take that place
 * too. */
THRONG_FUNCTION void tabu_accept_start(const throng_search *search, int index,
                                       const throng_real *__restrict__ x, double cost)
{
    for (int row = TABU_CURRENT; row <= TABU_ELITE; row++) {
        int *p = tabu_row(search, index, row);
        THRONG_EACH_COORDINATE (item, search)
            p[item] = (int)x[item];
    }
    if (THRONG_TEAM_LEADER) {
        tabu_walker *walker = tabu_walker_of(search, index);
        tabu_begin_walk(walker);
        walker->elite_cost = walker->heir_cost = walker->best_cost = cost;
    }
}

/* For a migrant, where the walk under way must go on: it becomes the parent of the next. */
THRONG_FUNCTION void tabu_make_elite(const throng_search *search, int index,
                                     const throng_real *__restrict__ x, double cost)
{
    int *elite = tabu_row(search, index, TABU_ELITE);
    THRONG_EACH_COORDINATE (item, search)
        elite[item] = (int)x[item];
    if (THRONG_TEAM_LEADER)
        tabu_walker_of(search, index)->elite_cost = cost;
}

THRONG_FUNCTION void tabu_crown_heir(const throng_search *search, int index)
{
    tabu_walker *walker = tabu_walker_of(search, index);
    if (!(walker->heir_cost < walker->elite_cost))
        return;
    tabu_copy(search, tabu_row(search, index, TABU_ELITE), tabu_row(search, index, TABU_HEIR));
    if (THRONG_TEAM_LEADER)
        walker->elite_cost = walker->heir_cost;
}

/* The pool starts afresh once it has gone without a new best for `restart` walks' patience, and for
 * as long as that best took to find. A generation is `moves` moves of each walk. */
THRONG_FUNCTION bool tabu_pool_is_spent(const throng_search *search, double cost, int moves)
{
    tabu_pool *pool = (tabu_pool *)throng_variables(search);
    if (search->age == 0 || cost < pool->best_cost) {
        pool->best_cost = cost;
        pool->best_age = search->age;
    }
    const int64_t idle = search->age - pool->best_age;
    const double walk = throng_number(search, TABU_PATIENCE) * tabu_free_count(search) / moves + 1;
    const double walks = throng_number(search, TABU_RESTART);
    return walks > 0 && idle > pool->best_age && (double)idle >= walks * walk;
}

#endif
