/* A portfolio of searches. An island makes one after another, as portfolio.h chooses them, and
 * keeps its best point. There is one island, unless the budget or the population is large.
 *
 * An island has a fixed number of seats in the run's generation. A search whose own generation is
 * larger takes several of the run's. Where every seat must be filled, those that a search leaves
 * free try random points.
 *
 * On the CPU, islands that the user did not ask for wait until the first has made its opening.
 */
#ifndef AUTO_KERNEL_H
#define AUTO_KERNEL_H

#ifndef PORTFOLIO_H
#include "../de/de.h"
#include "axes.h"
#include "portfolio.h"
#endif

#define THRONG_METHOD_HAS_WORK

enum { AUTO_FILLS = CMA_CONSTANTS, AUTO_OPENS_ALONE, AUTO_MEMBERS_EACH };
enum {
    AUTO_FREE_AXES,
    AUTO_CENSUS,
    AUTO_ISLANDS,
    AUTO_ROWS,  /* of each island: those below, a row per seat, and the members' */
    AUTO_COSTS, /* of each island: per seat, and per member */
    AUTO_DESCENTS,
    AUTO_MEMBERS,
    AUTO_RINGS,
    AUTO_RANKINGS
};
enum { AUTO_BEST_ROW, AUTO_STEPS_ROW, AUTO_COMBINED_ROW, AUTO_SEAT_ROWS };
enum { AUTO_FEWEST_MEMBERS = 16 };
enum { AUTO_STEP, AUTO_COUNT, AUTO_STAGES };

typedef struct auto_census {
    int32_t seats, restarts;
} auto_census;

typedef struct auto_island {
    portfolio book;
    int seats;      /* that the search under way takes of this generation */
    int scored;     /* those, or all if they are filled */
    int winner;     /* the seat with a new best point, or -1 */
    int is_over;    /* the search under way */
    int ranking_at; /* of the members, in their room */
    axes_state axes;
    de_history history;
} auto_island;

/* ---- An island's parts ---- */

THRONG_FUNCTION int auto_seats(const throng_search *search)
{
    return throng_constant(search, CMA_SEATS);
}

THRONG_FUNCTION int auto_island_count(const throng_search *search)
{
    return search->population / auto_seats(search);
}

THRONG_FUNCTION auto_island *auto_island_at(const throng_search *search, int island)
{
    return (auto_island *)throng_state(search, AUTO_ISLANDS) + island;
}

THRONG_FUNCTION int auto_rows_each(int seats, int members)
{
    return AUTO_SEAT_ROWS + seats + DE_ROWS * members;
}

THRONG_FUNCTION int auto_first_row(const throng_search *search, int island)
{
    return island * auto_rows_each(auto_seats(search), throng_constant(search, AUTO_MEMBERS_EACH));
}

THRONG_FUNCTION throng_real *auto_row(const throng_search *search, int island, int row)
{
    return throng_row(search, AUTO_ROWS, auto_first_row(search, island) + row);
}

THRONG_FUNCTION double *auto_costs(const throng_search *search, int island)
{
    const int each = auto_seats(search) + throng_constant(search, AUTO_MEMBERS_EACH);
    return (double *)throng_state(search, AUTO_COSTS) + (size_t)island * (size_t)each;
}

THRONG_FUNCTION throng_ranked *auto_ranking_room(const throng_search *search, int island)
{
    return (throng_ranked *)throng_state(search, AUTO_RANKINGS) +
           (size_t)island * 2 * (size_t)throng_constant(search, AUTO_MEMBERS_EACH);
}

THRONG_FUNCTION axes_view auto_axes(const throng_search *search, int island)
{
    const axes_view view = {
        &auto_island_at(search, island)->axes, (const int *)throng_state(search, AUTO_FREE_AXES),
        throng_constant(search, CMA_FREE), auto_row(search, island, AUTO_STEPS_ROW),
        auto_row(search, island, AUTO_COMBINED_ROW)};
    return view;
}

THRONG_FUNCTION de_view auto_population(const throng_search *search, int island)
{
    const size_t most = (size_t)throng_constant(search, AUTO_MEMBERS_EACH);
    auto_island *own = auto_island_at(search, island);
    de_member *members =
        (de_member *)throng_state(search, AUTO_MEMBERS) + (size_t)island * 2 * most;
    de_view view;
    view.array = AUTO_ROWS;
    view.first_row = auto_first_row(search, island) + AUTO_SEAT_ROWS + auto_seats(search);
    view.history = &own->history;
    view.is_fresh = own->history.age == 0;
    view.size = own->history.size;
    view.members = members + (own->history.age & 1) * most;
    view.next_members = members + (~own->history.age & 1) * most;
    view.variant = own->book.plan.kind == PORTFOLIO_SRTDE ? DE_LSRTDE : DE_LSHADE;
    view.weighs_gains = false;
    view.ring = (de_ring *)((char *)throng_state(search, AUTO_RINGS) +
                            (size_t)island * de_ring_bytes((int)most / 2));
    view.ranking = auto_ranking_room(search, island) + own->ranking_at;
    view.costs = auto_costs(search, island) + auto_seats(search);
    return view;
}

/* The first of the keys for the random numbers of its descents: one for each offspring. */
THRONG_FUNCTION int auto_key(const throng_search *search, int island)
{
    return island * throng_constant(search, CMA_CAPACITY);
}

THRONG_FUNCTION double auto_left(const throng_search *search)
{
    return (double)throng_evaluations_left(search) / auto_island_count(search);
}

/* Whether all islands but the first are still waiting, as of the last census. */
THRONG_FUNCTION bool auto_is_alone(const throng_search *search)
{
    return throng_constant(search, AUTO_OPENS_ALONE) && throng_restarts(search) == 0;
}

THRONG_FUNCTION bool auto_fills(const throng_search *search)
{
    return throng_constant(search, AUTO_FILLS) && !auto_is_alone(search);
}

/* Seats that must be filled anyway may as well hold offspring. */
THRONG_FUNCTION int auto_offspring(const throng_search *search, double wanted)
{
    const int step = auto_fills(search) ? auto_seats(search) : 1;
    const int capacity = throng_constant(search, CMA_CAPACITY);
    const int least = cma_usual_offspring(throng_constant(search, CMA_FREE));
    const int nearest = (int)rint(fmin(wanted, (double)capacity) / step) * step;
    return nearest >= least ? nearest : (least + step - 1) / step * step;
}

/* ---- Between generations, for a group ---- */

/* For the leader. */
THRONG_FUNCTION void auto_plan_search(const throng_search *search, int island)
{
    portfolio *book = &auto_island_at(search, island)->book;
    const int free = throng_constant(search, CMA_FREE);
    const throng_words random =
        throng_random(search, search->generation, auto_key(search, island), 1 << 30);
    if (book->searches == 0)
        portfolio_open(book);
    const portfolio_plan plan =
        search->generation == 0 && island == 0
            ? portfolio_opening(book, throng_start_count(search), free, auto_left(search), random)
            : portfolio_next_plan(book, free, auto_left(search), random);
    portfolio_start(book, plan, free);
    const int most_members = throng_constant(search, AUTO_MEMBERS_EACH) /
                             de_entries(auto_population(search, island).variant, 1);
    book->plan.size =
        portfolio_evolves(book)
            ? floor(fmin(fmax(book->plan.size, (double)AUTO_FEWEST_MEMBERS), (double)most_members))
            : auto_offspring(search, book->plan.size);
}

THRONG_FUNCTION void auto_begin_search(const throng_search *search, int island,
                                       const cma_view *descent)
{
    auto_island *own = auto_island_at(search, island);
    if (THRONG_GROUP_LEADER)
        auto_plan_search(search, island);
    throng_group_meet();
    const portfolio_plan plan = own->book.plan;
    const int size = (int)plan.size;
    if (plan.kind == PORTFOLIO_AXES) {
        const axes_view axes = auto_axes(search, island);
        axes_begin(search, &axes, auto_seats(search));
    } else if (portfolio_evolves(&own->book)) {
        const de_view population = auto_population(search, island);
        const int smallest = auto_fills(search) ? auto_seats(search) : 0;
        de_begin(&population, size, smallest > 2 * DE_SMALLEST ? smallest : 2 * DE_SMALLEST,
                 (int64_t)ceil(plan.budget));
    } else if (!plan.is_resumed) {
        const bool is_local = plan.kind == PORTFOLIO_NEAR || plan.kind == PORTFOLIO_POLISH;
        const bool opens_run = search->generation == 0 && island == 0;
        const throng_real *point = is_local    ? auto_row(search, island, AUTO_BEST_ROW)
                                   : opens_run ? throng_start_point(search, 0)
                                               : NULL;
        cma_set_offspring(descent, size, true);
        cma_begin(search, descent, auto_key(search, island), point, plan.reach, plan.sigma);
    }
}

/* Whether two points differ by more than the last digits of one minimum do. */
THRONG_FUNCTION bool auto_are_apart(const throng_search *search, const throng_real *a,
                                    const throng_real *b)
{
    const double share = sizeof(throng_real) == sizeof(float) ? 1e-4 : 1e-6;
    for (int d = 0; d < search->dim; d++)
        if (fabs((double)a[d] - b[d]) >
            share * fmin(cma_range(search, d), 100 * fabs((double)a[d])))
            return true;
    return false;
}

THRONG_FUNCTION void auto_keep_best(const throng_search *search, int island)
{
    auto_island *own = auto_island_at(search, island);
    if (THRONG_GROUP_LEADER) {
        const double *costs = auto_costs(search, island);
        double best_cost = own->book.best_cost;
        int winner = -1;
        for (int seat = 0; seat < own->scored; seat++)
            if (costs[seat] < best_cost)
                best_cost = costs[winner = seat];
        if (winner >= 0 && !own->book.has_moved)
            own->book.has_moved = auto_are_apart(search, auto_row(search, island, AUTO_BEST_ROW),
                                                 auto_row(search, island, AUTO_SEAT_ROWS + winner));
        own->book.best_cost = best_cost;
        own->winner = winner;
        own->book.spent += own->scored;
    }
    throng_group_meet();
    if (own->winner >= 0) {
        throng_real *best = auto_row(search, island, AUTO_BEST_ROW);
        const throng_real *winner = auto_row(search, island, AUTO_SEAT_ROWS + own->winner);
        THRONG_GROUP_MAP (d, search->dim)
            best[d] = winner[d];
    }
    throng_group_meet();
}

/* Returns whether its generation is whole. */
THRONG_FUNCTION bool auto_evolve(const throng_search *search, int island)
{
    auto_island *own = auto_island_at(search, island);
    de_view population = auto_population(search, island);
    const bool is_whole = own->history.scored + own->seats >= population.size;
    throng_group_meet();
    if (THRONG_GROUP_LEADER)
        own->history.scored += own->seats;
    if (!is_whole)
        return false;
    throng_ranked *room = auto_ranking_room(search, island);
    population.ranking =
        throng_group_rank(population.costs, de_entries(population.variant, population.size), room);
    if (THRONG_GROUP_LEADER) {
        own->ranking_at = (int)(population.ranking - room);
        /* Descents on the host may have spent some of what it was to shrink over. */
        const double room_to_end = auto_left(search) - 0.01 * own->book.plan.budget;
        own->history.budget = (int64_t)fmin((double)own->history.budget,
                                            (double)own->history.spent + fmax(room_to_end, 1));
    }
    de_learn(search, &population);
    return true;
}

/* The largest difference of two points, as a share of its variable's range. */
THRONG_FUNCTION double auto_distance(const throng_search *search, const throng_real *a,
                                     const throng_real *b)
{
    double widest = 0;
    for (int d = 0; d < search->dim; d++)
        if (cma_range(search, d) > 0)
            widest = cma_greatest(fabs((double)a[d] - b[d]) / cma_range(search, d), widest);
    return widest;
}

/* For the leader. */
THRONG_FUNCTION bool auto_evolution_is_over(const throng_search *search, int island)
{
    const de_view population = auto_population(search, island);
    const double best_cost = population.ranking[0].cost;
    const throng_real *best = de_row(search, &population, de_ranked(&population, 0)->row);
    const throng_real *median =
        de_row(search, &population, de_ranked(&population, population.size / 2)->row);
    return population.history->has_ended ||
           (!throng_is_infeasible(search, best_cost) &&
            portfolio_drops_evolution(&auto_island_at(search, island)->book, best_cost,
                                      auto_distance(search, best, median)));
}

/* For the leader. A search that is still infeasible is never given up: its costs say nothing of the
 * values that it will find. */
THRONG_FUNCTION bool auto_search_is_over(const throng_search *search, int island,
                                         const cma_descent *descent)
{
    auto_island *own = auto_island_at(search, island);
    const int free = throng_constant(search, CMA_FREE);
    if (own->book.plan.kind == PORTFOLIO_AXES)
        return own->axes.has_ended || portfolio_srtde_is_due(&own->book, free, auto_left(search));
    if (portfolio_evolves(&own->book))
        return auto_evolution_is_over(search, island);
    portfolio_note_descent(&own->book, descent);
    return descent->has_ended ||
           (!throng_is_infeasible(search, descent->best_cost) &&
            portfolio_drops_descent(&own->book, descent)) ||
           portfolio_pauses(&own->book, descent, free, auto_left(search));
}

/* Returns whether the search's own generation is whole. */
THRONG_FUNCTION bool auto_learn(const throng_search *search, int island, const cma_view *descent)
{
    auto_island *own = auto_island_at(search, island);
    const int kind = own->book.plan.kind;
    bool is_whole = true;
    if (island == 0 && portfolio_descends(&own->book))
        cma_take_migrant(search, descent);
    if (kind == PORTFOLIO_AXES) {
        const axes_view axes = auto_axes(search, island);
        const axes_outcome outcome = {auto_row(search, island, AUTO_BEST_ROW), own->book.best_cost,
                                      auto_row(search, island, AUTO_SEAT_ROWS),
                                      auto_costs(search, island)};
        axes_learn(search, &axes, &outcome, auto_seats(search));
    } else {
        is_whole = portfolio_evolves(&own->book) ? auto_evolve(search, island)
                                                 : cma_learn(search, descent, own->seats);
    }
    auto_keep_best(search, island);
    if (THRONG_GROUP_LEADER) {
        own->is_over = is_whole && auto_search_is_over(search, island, descent->own);
        if (own->is_over)
            portfolio_settle(&own->book);
    }
    return is_whole;
}

THRONG_FUNCTION void auto_sample(const throng_search *search, int island, const cma_view *descent)
{
    const int offspring = descent->own->offspring;
    const bool halves = portfolio_halves(&auto_island_at(search, island)->book, descent->own,
                                         descent->free, auto_left(search));
    const int fitting = halves ? auto_offspring(search, offspring / 2.0) : offspring;
    throng_group_meet();
    if (fitting < offspring)
        cma_set_offspring(descent, fitting, true);
    cma_sample(search, descent, auto_key(search, island));
}

THRONG_FUNCTION int auto_seats_wanted(const throng_search *search, int island,
                                      const cma_view *descent)
{
    const auto_island *own = auto_island_at(search, island);
    const axes_view axes = auto_axes(search, island);
    if (portfolio_evolves(&own->book))
        return (int)cma_least(own->history.size - own->history.scored, auto_seats(search));
    return own->book.plan.kind == PORTFOLIO_AXES ? axes_seats_wanted(&axes)
                                                 : cma_seats_wanted(descent, auto_seats(search));
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int island)
{
    (void)stage;
    if (island > 0 && auto_is_alone(search))
        return;
    auto_island *own = auto_island_at(search, island);
    const cma_view descent = cma_view_of(search, AUTO_DESCENTS, island);
    const bool is_new = own->scored == 0;
    const bool is_whole = is_new || auto_learn(search, island, &descent);
    throng_group_meet();
    if (is_new || own->is_over)
        auto_begin_search(search, island, &descent);
    if (is_whole && portfolio_descends(&own->book))
        auto_sample(search, island, &descent);
    if (!THRONG_GROUP_LEADER)
        return;
    own->seats = auto_seats_wanted(search, island, &descent);
    own->scored = auto_fills(search) ? auto_seats(search) : own->seats;
    if (island == 0) {
        const auto_census census = {auto_fills(search) ? search->population : own->seats,
                                    own->book.searches - 1};
        *(auto_census *)throng_state(search, AUTO_CENSUS) = census;
    }
}

/* ---- The candidates. Those past the last island's seats are nobody's. ---- */

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const int island = candidate / auto_seats(search);
    const int seat = candidate % auto_seats(search);
    const auto_island *own = auto_island_at(search, island);
    const bool is_free = island == auto_island_count(search) || seat >= own->seats;
    if (is_free || (portfolio_evolves(&own->book) && own->history.age == 0)) {
        de_scatter(search, candidate, x);
    } else if (portfolio_evolves(&own->book)) {
        const de_view population = auto_population(search, island);
        de_propose(search, &population, own->history.scored + seat, candidate, x);
    } else if (own->book.plan.kind == PORTFOLIO_AXES) {
        const axes_view axes = auto_axes(search, island);
        axes_propose(search, &axes, auto_row(search, island, AUTO_BEST_ROW), seat, candidate, x);
    } else {
        const cma_view descent = cma_view_of(search, AUTO_DESCENTS, island);
        cma_propose(search, &descent, auto_key(search, island), seat, x);
    }
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    throng_propose(search, candidate, x);
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    const int island = candidate / auto_seats(search);
    const int seat = candidate % auto_seats(search);
    if (island == auto_island_count(search))
        return;
    const auto_island *own = auto_island_at(search, island);
    if (THRONG_TEAM_LEADER)
        auto_costs(search, island)[seat] = cost;
    if (cost < own->book.best_cost) {
        throng_real *row = auto_row(search, island, AUTO_SEAT_ROWS + seat);
        THRONG_EACH_COORDINATE (d, search)
            row[d] = x[d];
    }
    if (seat < own->seats && portfolio_evolves(&own->book)) {
        const de_view population = auto_population(search, island);
        de_accept(search, &population, own->history.scored + seat, x, cost);
    } else if (seat < own->seats && own->book.plan.kind != PORTFOLIO_AXES) {
        const cma_view descent = cma_view_of(search, AUTO_DESCENTS, island);
        cma_accept(&descent, seat, cost);
    }
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false;
}

#endif
