/* Iterated local search for tours with deadlines. Several walkers each keep a tour, and share out
 * a generation's candidates.
 *
 * A candidate draws a few moves, scores them on one bundle of the problem's scenarios, and proposes
 * the best; the objective then scores that on all. A walker takes its best candidate if that
 * improves. When none has for long, it shakes its best tour, or begins again from a random one.
 */
#ifndef ILS_KERNEL_H
#define ILS_KERNEL_H

#define THRONG_F64_ONLY

#include <throng/kernel/scenarios.h>
#include <throng/kernel/starts.h>
#include <throng/method.h>

#define THRONG_METHOD_HAS_WORK

enum { ILS_WALKERS, ILS_MOVES, ILS_PATIENCE, ILS_RESTART }; /* the options */
enum { ILS_WALKER_COUNT, ILS_BUNDLES, ILS_LACKS_ROADS };    /* the constants */

/* The state arrays, after copies of the problem's. */
enum {
    ILS_FIRST_TOURS = THRONG_ROUND_ARRAYS, /* by deadline, and by nearest neighbour */
    ILS_NEIGHBOURS,                        /* of each stop */
    ILS_RECORDS,                           /* an ils_walker each */
    ILS_TOURS, /* for each walker: its order, their positions, and its best */
    ILS_PROPOSALS,
    ILS_COSTS
};
enum { ILS_FIRST_TOUR_COUNT = 2, ILS_NEIGHBOUR_COUNT = 8 };

typedef enum ils_task { ILS_BEGIN, ILS_DESCEND, ILS_SHAKE } ils_task;

typedef struct ils_walker {
    double cost, best_cost;
    int64_t idle_moves, idle_shakes;
    ils_task task; /* of its next candidates */
} ils_walker;

THRONG_FUNCTION int *ils_row(const throng_search *search, int array, int index)
{
    return (int *)throng_state(search, array) + (size_t)index * search->dim;
}

/* ---- Moves. None touches position 0, which is the depot's. ---- */

/* From 1 to `most`, with each power of two about as likely. */
THRONG_FUNCTION int ils_any_scale(uint32_t word, int most)
{
    const int bits = 32 - __builtin_clz((uint32_t)most);
    const int limit = 1 << throng_below(word << 16, bits + 1);
    return 1 + throng_below(word, limit < most ? limit : most);
}

/* Brings a stretch that has `from` at one end beside the stop at `to`: the whole way there, which
 * is a reversal, or a shorter one, turned round or not. */
THRONG_FUNCTION throng_shift ils_move_between(int from, int to, uint32_t word, uint32_t choices)
{
    const int low = from < to ? from : to;
    const int high = from < to ? to : from;
    throng_shift shift = {low, high + 1, high + 1, true, false};
    if (choices % 4 == 0) {
        shift.first += choices >> 2 & 1;
        shift.middle = shift.end -= ~choices >> 2 & 1;
        return shift;
    }
    const int length = choices >> 2 & 1 ? 1 : ils_any_scale(word, high - low);
    const bool turns = choices >> 3 & 1;
    const int passes = high - low == length || choices >> 4 & 1; /* the stop at `to` */
    shift.first = from < to ? low : low + 1 - passes;
    shift.end = from < to ? high + passes : high + 1;
    shift.middle = from < to ? low + length : high + 1 - length;
    shift.turns_first = turns && from < to;
    shift.turns_second = turns && from > to;
    return shift;
}

/* Half of the moves lead to a stop nearby on the map, and half to one nearby in the order. */
THRONG_FUNCTION throng_shift ils_draw_move(const throng_search *search, const int *order,
                                           throng_words words)
{
    const int customers = search->dim - 1;
    const int from = 1 + throng_below(words.word[0], customers);
    const int apart = ils_any_scale(words.word[1], customers - 1);
    const int ahead = words.word[3] >> 5 & 1 ? apart : customers - apart;
    int to = 1 + (from - 1 + ahead) % customers;
    if (words.word[3] >> 6 & 1) {
        const int *neighbours = (const int *)throng_state(search, ILS_NEIGHBOURS);
        const int stop =
            neighbours[order[from] * ILS_NEIGHBOUR_COUNT + words.word[1] % ILS_NEIGHBOUR_COUNT];
        to = order[search->dim + stop];
    }
    return ils_move_between(from, to, words.word[2], words.word[3]);
}

THRONG_FUNCTION throng_shift ils_most_promising(const throng_search *search, int candidate,
                                                const int *order)
{
    const throng_round round = {search->dim, (const double *)throng_state(search, THRONG_LEGS),
                                (const double *)throng_state(search, THRONG_CUSTOMERS),
                                (const double *)throng_state(search, THRONG_SCENARIOS)};
    const int bundle =
        (int)((search->generation + candidate) % throng_constant(search, ILS_BUNDLES));
    const int moves = (int)throng_number(search, ILS_MOVES);
    throng_shift best = {0, 0, 0, false, false};
    double least = INFINITY;
    double fewest_absent = INFINITY;
    for (int i = 0; i < moves; i++) {
        const throng_shift move =
            ils_draw_move(search, order, throng_random(search, search->generation, candidate, i));
        const double absent =
            throng_constant(search, ILS_LACKS_ROADS)
                ? throng_absent_roads((const double *)throng_state(search, THRONG_DETOURS),
                                      search->dim, order, move)
                : 0;
        if (absent > fewest_absent)
            continue;
        const double cost = moves > 1 ? throng_mean_cost(round, order, move, bundle, 1) : 0;
        if (absent < fewest_absent || cost < least) {
            fewest_absent = absent;
            least = cost;
            best = move;
        }
    }
    return best;
}

/* ---- Candidates ---- */

/* Writes the order after a move to `x`, and keeps a copy to move on from. */
THRONG_FUNCTION void ils_apply(const throng_search *search, const int *order, throng_shift move,
                               int *copy, throng_real *x)
{
    THRONG_TEAM_FOR (i, search->dim)
        x[i] = (throng_real)order[throng_shifted(move, i)];
    THRONG_TEAM_FOR (i, search->dim)
        copy[i] = (int)x[i];
}

/* Two stretches trade places, several times. No single move undoes that. */
THRONG_FUNCTION void ils_shake(const throng_search *search, int candidate, const int *order,
                               int times, throng_real *x)
{
    const int n = search->dim;
    int *copy = ils_row(search, ILS_PROPOSALS, candidate);
    for (int i = 0; i < times; i++, order = copy) {
        const throng_words words = throng_random(search, search->generation, candidate, i);
        const int reach = (n + 2) / 4;
        const int first_length = ils_any_scale(words.word[0], reach);
        const int length = first_length + ils_any_scale(words.word[1], reach);
        const int first = 1 + throng_below(words.word[2], n - length);
        const throng_shift move = {first, first + first_length, first + length,
                                   words.word[3] % 4 == 0, false};
        ils_apply(search, order, move, copy, x);
    }
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    enum { SHAKES = 3 };
    const int walkers = throng_constant(search, ILS_WALKER_COUNT);
    const int index = candidate % walkers;
    const ils_task task = ((const ils_walker *)throng_state(search, ILS_RECORDS))[index].task;
    const int *order = ils_row(search, ILS_TOURS, 3 * index);
    int *copy = ils_row(search, ILS_PROPOSALS, candidate);
    throng_shift move = {0, 0, 0, false, false};
    if (search->dim > 2 && task != ILS_DESCEND) {
        ils_shake(search, candidate, order + 2 * search->dim,
                  task == ILS_SHAKE ? SHAKES : search->dim, x);
        return;
    }
    if (search->dim > 2)
        move = ils_most_promising(search, candidate, order);
    ils_apply(search, order, move, copy, x);
}

/* Each walker's candidates are one of the first tours. Later walkers shake theirs, ever more. */
THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    const int index = candidate % throng_constant(search, ILS_WALKER_COUNT);
    const int *order = ils_row(search, ILS_FIRST_TOURS, candidate % ILS_FIRST_TOUR_COUNT);
    const throng_shift none = {0, 0, 0, false, false};
    if (index < ILS_FIRST_TOUR_COUNT || search->dim <= 2)
        ils_apply(search, order, none, ils_row(search, ILS_PROPOSALS, candidate), x);
    else
        ils_shake(search, candidate, order, index / ILS_FIRST_TOUR_COUNT, x);
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    if (search->generation == 0 || throng_is_migrant(search, candidate)) { /* or a user's start */
        THRONG_TEAM_FOR (i, search->dim)
            ils_row(search, ILS_PROPOSALS, candidate)[i] = (int)x[i];
    }
    if (THRONG_TEAM_LEADER)
        ((double *)throng_state(search, ILS_COSTS))[candidate] = cost;
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false;
}

/* ---- Between generations ---- */

THRONG_FUNCTION ils_task ils_next_task(const throng_search *search, ils_walker *walker)
{
    const double customers = search->dim - 1;
    if ((double)walker->idle_moves < throng_number(search, ILS_PATIENCE) * customers)
        return ILS_DESCEND;
    const double restart = throng_number(search, ILS_RESTART);
    return restart > 0 && (double)walker->idle_shakes++ >= restart ? ILS_BEGIN : ILS_SHAKE;
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int index)
{
    (void)stage;
    if (search->age == 0)
        return;
    const int n = search->dim;
    const int walkers = throng_constant(search, ILS_WALKER_COUNT);
    const int own_candidates = (search->population - 1 - index) / walkers + 1;
    const double *costs = (const double *)throng_state(search, ILS_COSTS);
    ils_walker *record = (ils_walker *)throng_state(search, ILS_RECORDS) + index;
    ils_walker walker = *record;
    int best = index; /* the best of many shakes would be the mildest */
    for (int i = 1; i < own_candidates && (walker.task == ILS_DESCEND || search->age == 1); i++)
        best = costs[index + i * walkers] < costs[best] ? index + i * walkers : best;

    walker.idle_moves += own_candidates * (int64_t)throng_number(search, ILS_MOVES);
    const bool gains = walker.task != ILS_DESCEND || costs[best] < walker.cost * (1 - 1e-12);
    /* Tours with equally many absent roads tie, so the way to fewer leads over a plateau. */
    if (gains || (costs[best] == walker.cost && walker.cost >= THRONG_INFEASIBLE_COST)) {
        const bool is_best =
            walker.task == ILS_BEGIN || costs[best] < walker.best_cost * (1 - 1e-12);
        int *order = ils_row(search, ILS_TOURS, 3 * index);
        THRONG_TEAM_FOR (i, n) {
            const int stop = order[i] = ils_row(search, ILS_PROPOSALS, best)[i];
            order[n + stop] = i;
            order[2 * n + i] = is_best ? stop : order[2 * n + i];
        }
        walker.cost = costs[best];
        walker.idle_moves = gains ? 0 : walker.idle_moves;
        walker.best_cost = is_best ? walker.cost : walker.best_cost;
        walker.idle_shakes = is_best ? 0 : walker.idle_shakes;
    }
    walker.task = ils_next_task(search, &walker);
    throng_meet();
    if (THRONG_TEAM_LEADER)
        *record = walker;
}

#endif
