/* A portfolio of searches. An island makes one after another, as portfolio.h chooses them, and
 * keeps its best point. There is one island, unless the budget or the population is large.
 *
 * An island has a fixed number of seats in the run's generation. A search whose own generation is
 * larger takes several of the run's. Where every seat must be filled, those that a search leaves
 * free try random points.
 */
#ifndef AUTO_KERNEL_H
#define AUTO_KERNEL_H

#ifndef CMA_H
#include "../cmaes/cma.h"
#include "../de/de.h"
#endif
#define T_AXES0 ((int)TUNE(4, 5))
#define T_AXES1 ((int)TUNE(5, 15))
#define T_AXES2 ((int)TUNE(6, 80))
#define T_JUMP ((float)TUNE(7, 6))
#define T_AFTER ((throng_real)TUNE(8, 16))
#define T_SMALL TUNE(9, 0.3)
#define T_AXESW TUNE(10, 0.05)
#define T_DEW TUNE(11, 0.3)
#define T_NEARW TUNE(12, 0.1)
#define T_UP TUNE(13, 2)
#define T_DOWN TUNE(14, 0.9)
#define T_MAXW TUNE(15, 4)
#define T_MINW TUNE(16, 0.5)
#define T_AHEAD TUNE(17, 0.5)
#define T_HOPE TUNE(18, 5)
#define T_GROW TUNE(19, 2.5)
#define T_GENS TUNE(20, 150)
#define T_DEB TUNE(21, 2000)
#define T_DEN TUNE(22, 5)
#define T_LSIG TUNE(23, 0.2)
#define T_SSIG TUNE(24, 10)
#define T_LREACH TUNE(25, 0.8)
#define T_FIRSTL TUNE(26, 4)
#define T_NSIG TUNE(27, 0.03)
#define T_NOFF TUNE(28, 4)
#define T_DEHOPE TUNE(29, 10)
#define T_STALL TUNE(30, 1000)
#ifndef AXES_H
#include "axes.h"
#include "portfolio.h"
#endif

#define THRONG_METHOD_HAS_WORK

enum { AUTO_FILLS = CMA_CONSTANTS, AUTO_MEMBERS_EACH };
enum {
    AUTO_FREE_AXES,
    AUTO_CENSUS,
    AUTO_ISLANDS,
    AUTO_ROWS,  /* of each island: those below, a row per seat, and the members' */
    AUTO_COSTS, /* of each island: per seat, and per member */
    AUTO_DESCENTS,
    AUTO_MEMBERS,
    AUTO_RANKINGS
};
enum { AUTO_BEST_ROW, AUTO_STEPS_ROW, AUTO_COMBINED_ROW, AUTO_SEAT_ROWS };
enum { AUTO_STEP, AUTO_COUNT, AUTO_STAGES };

typedef struct auto_census {
    int32_t seats, restarts;
} auto_census;

typedef struct auto_island {
    portfolio book;
    int seats;      /* that the search under way takes of this generation */
    int winner;     /* the seat with a new best point, or -1 */
    int is_over;    /* the search under way */
    int size;       /* its offspring or members */
    int large_size; /* of the last large descent */
    int ranking_at; /* of the members, in their room */
    double sigma, reach;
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
    view.ranking = auto_ranking_room(search, island) + own->ranking_at;
    view.costs = auto_costs(search, island) + auto_seats(search);
    return view;
}

/* The first of the keys for the random numbers of its descents, past those of all the seats. */
THRONG_FUNCTION int auto_key(const throng_search *search, int island)
{
    return island * throng_constant(search, CMA_CAPACITY);
}

THRONG_FUNCTION bool auto_descends(int kind)
{
    return kind != PORTFOLIO_AXES && kind != PORTFOLIO_DE;
}

/* ---- Planning a search, for the leader ---- */

THRONG_FUNCTION double auto_left(const throng_search *search)
{
    return (double)throng_evaluations_left(search) / auto_island_count(search);
}

/* Seats that must be filled anyway may as well hold offspring. */
THRONG_FUNCTION int auto_offspring(const throng_search *search, double wanted)
{
    const int step = throng_constant(search, AUTO_FILLS) ? auto_seats(search) : 1;
    const int held = (int)cma_least(wanted, throng_constant(search, CMA_CAPACITY));
    return held > step ? (held + step / 2) / step * step : step > 3 ? step : 4;
}

THRONG_FUNCTION double auto_descent_generations(const throng_search *search)
{
    return T_GENS * sqrt(throng_constant(search, CMA_FREE) / 10.0);
}

/* Several times the last one's offspring, but no more than can finish, and all that can if there
 * would be no room for the next. */
THRONG_FUNCTION double auto_next_large(const throng_search *search, const auto_island *own)
{
    const double usual = cma_usual_offspring(throng_constant(search, CMA_FREE));
    const double wanted = own->large_size ? T_GROW * own->large_size : T_FIRSTL * usual;
    return cma_greatest(cma_least(wanted, auto_left(search) / auto_descent_generations(search)),
                        usual);
}

THRONG_FUNCTION double auto_next_evolution(const throng_search *search, const auto_island *own)
{
    const int earlier = own->book.counts[PORTFOLIO_DE];
    return cma_least(T_DEB * throng_constant(search, CMA_FREE) * (1 + earlier), auto_left(search));
}

THRONG_FUNCTION void auto_plan_search(const throng_search *search, int island)
{
    auto_island *own = auto_island_at(search, island);
    const int n = throng_constant(search, CMA_FREE);
    const int usual = cma_usual_offspring(n);
    const double small = usual * auto_descent_generations(search);
    const double expected[PORTFOLIO_KINDS] = {
        small, 0, auto_next_large(search, own) * auto_descent_generations(search),
        auto_next_evolution(search, own), small};
    const int kind = portfolio_choose(&own->book, expected);
    const throng_words random =
        throng_random(search, search->generation, auto_key(search, island), 1 << 30);
    const double draws[] = {throng_uniform(random.word[0]), throng_uniform(random.word[1])};
    const bool is_first = own->book.searches == 0 && island == 0;
    own->reach = is_first ? 0 : kind == PORTFOLIO_LARGE ? T_LREACH : 0.9;
    own->size = auto_offspring(search, usual);
    if (kind == PORTFOLIO_SMALL) {
        own->sigma = is_first ? 0.2 : 0.2 * pow(T_SSIG, -draws[0]);
    } else if (kind == PORTFOLIO_LARGE) {
        own->size = own->large_size = auto_offspring(search, auto_next_large(search, own));
        own->sigma = T_LSIG * pow(TUNE(34, 4), -draws[0]);
    } else if (kind == PORTFOLIO_NEAR) {
        own->size = auto_offspring(search, usual * pow(T_NOFF, draws[1]));
        own->sigma = T_NSIG * pow(TUNE(40, 30), -draws[0]);
    } else if (kind == PORTFOLIO_DE) {
        own->sigma = auto_next_evolution(search, own);
        own->size = (int)cma_least(cma_greatest(own->sigma / T_DEB * T_DEN, 16),
                                   throng_constant(search, AUTO_MEMBERS_EACH));
    } else {
        own->sigma = 1e-4;
    }
    portfolio_start(&own->book, kind);
}

/* ---- Between generations, for a group ---- */

THRONG_FUNCTION void auto_begin_search(const throng_search *search, int island,
                                       const cma_view *descent)
{
    auto_island *own = auto_island_at(search, island);
    if (THRONG_GROUP_LEADER)
        auto_plan_search(search, island);
    throng_group_meet();
    const int kind = own->book.kind;
    if (kind == PORTFOLIO_AXES) {
        const axes_view axes = auto_axes(search, island);
        axes_begin(search, &axes, auto_seats(search), own->book.best_cost);
    } else if (kind == PORTFOLIO_DE) {
        de_begin(&own->history, own->size,
                 throng_constant(search, AUTO_FILLS) ? own->size : 2 * DE_SMALLEST,
                 (int64_t)own->sigma, TUNE(33, 0.5));
    } else {
        const bool is_local = kind == PORTFOLIO_NEAR || kind == PORTFOLIO_POLISH;
        const throng_real *point = is_local ? auto_row(search, island, AUTO_BEST_ROW)
                                   : search->generation == 0 && island == 0
                                       ? throng_start_point(search)
                                       : NULL;
        cma_set_offspring(descent, own->size, true);
        cma_begin(search, descent, auto_key(search, island), point, own->reach, own->sigma);
    }
}

THRONG_FUNCTION void auto_keep_best(const throng_search *search, int island)
{
    auto_island *own = auto_island_at(search, island);
    if (THRONG_GROUP_LEADER) {
        const double *costs = auto_costs(search, island);
        const int scored = throng_constant(search, AUTO_FILLS) ? auto_seats(search) : own->seats;
        own->winner = -1;
        for (int seat = 0; seat < scored; seat++)
            if (costs[seat] < own->book.best_cost) {
                own->book.best_cost = costs[seat];
                own->winner = seat;
            }
        own->book.spent += scored;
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
    population.ranking = throng_group_rank(population.costs, population.size, room);
    if (THRONG_GROUP_LEADER)
        own->ranking_at = (int)(population.ranking - room);
    de_learn(&population);
    return true;
}

THRONG_FUNCTION bool auto_is_hopeless(const auto_island *own, const cma_descent *descent)
{
    const portfolio *book = &own->book;
    if (book->kind == PORTFOLIO_POLISH || descent->widest_step > own->sigma || descent->generations <= 5)
        return false;
    const bool is_behind = descent->best_cost >= book->cost_before;
    const bool retraces = book->kind == PORTFOLIO_SMALL && is_behind && descent->widest_step < TUNE(39, 1e-4);
    return retraces || descent->best_cost - book->best_cost > T_HOPE * descent->spread ||
           (descent->idle > 3 && descent->last_cost - book->best_cost > T_STALL * descent->spread);
}

/* For the leader. A search is given up once what it might still gain, by the spread of its costs,
 * is far less than it lags behind. */
THRONG_FUNCTION void auto_judge_search(const throng_search *search, int island,
                                       const cma_view *descent)
{
    auto_island *own = auto_island_at(search, island);
    portfolio *book = &own->book;
    const cma_descent *state = descent->own;
    if (book->kind == PORTFOLIO_AXES)
        own->is_over = own->axes.has_ended;
    else if (book->kind == PORTFOLIO_DE)
        own->is_over = own->history.has_ended ||
                       auto_population(search, island).ranking[0].cost - book->best_cost >
                           T_DEHOPE * own->history.spread;
    else
        own->is_over = state->has_ended || auto_is_hopeless(own, state);
#ifdef TUNING
    if (own->is_over && TUNE(47, 0))
        __builtin_printf("%c%d:%.0f:%.2g%s ", "SALDNP"[book->kind], own->size, book->spent - book->began, book->best_cost - TUNE(46, 0), book->best_cost < book->cost_before ? "*" : "");
#endif
    if (own->is_over) portfolio_settle(book, auto_descends(book->kind));
}

/* Many offspring are for choosing a basin, and only slow the way down it. So they are halved as the
 * steps shrink, and as the budget runs out. */
THRONG_FUNCTION int auto_fitting_offspring(const throng_search *search, const auto_island *own,
                                           const cma_descent *descent)
{
    const int usual = cma_usual_offspring(throng_constant(search, CMA_FREE));
    if (descent->offspring < 2 * usual)
        return descent->offspring;
    const bool is_narrow = descent->offspring >= TUNE(36, 8) * usual &&
        descent->widest_step < TUNE(35, 0.003) * pow((double)descent->offspring / own->size, TUNE(37, 2));
    const bool is_late = auto_left(search) < TUNE(38, 0.2) * auto_descent_generations(search) * descent->offspring;
    return is_narrow || is_late ? auto_offspring(search, descent->offspring / 2) : descent->offspring;
}

/* Returns whether a descent is due to sample. */
THRONG_FUNCTION bool auto_learn(const throng_search *search, int island, const cma_view *descent)
{
    auto_island *own = auto_island_at(search, island);
    const int kind = own->book.kind;
    bool is_whole = true;
    if (kind == PORTFOLIO_AXES) {
        const axes_view axes = auto_axes(search, island);
        axes_learn(search, &axes, auto_row(search, island, AUTO_BEST_ROW),
                   auto_row(search, island, AUTO_SEAT_ROWS), auto_costs(search, island),
                   auto_seats(search));
    } else {
        is_whole = kind == PORTFOLIO_DE ? auto_evolve(search, island)
                                        : cma_learn(search, descent, own->seats);
    }
    auto_keep_best(search, island);
    if (THRONG_GROUP_LEADER && is_whole)
        auto_judge_search(search, island, descent);
    return is_whole;
}

THRONG_FUNCTION int auto_seats_wanted(const throng_search *search, int island,
                                      const cma_view *descent)
{
    const auto_island *own = auto_island_at(search, island);
    const axes_view axes = auto_axes(search, island);
    if (own->book.kind == PORTFOLIO_DE)
        return (int)cma_least(own->history.size - own->history.scored, auto_seats(search));
    return own->book.kind == PORTFOLIO_AXES ? axes_seats_wanted(&axes)
                                            : cma_seats_wanted(descent, auto_seats(search));
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int island)
{
    (void)stage;
    auto_island *own = auto_island_at(search, island);
    const cma_view descent = cma_view_of(search, AUTO_DESCENTS, island);
    const bool is_opening = search->generation == 0;
    if (is_opening && THRONG_GROUP_LEADER)
        portfolio_open(&own->book);
    const bool is_whole = is_opening || auto_learn(search, island, &descent);
    if (is_whole && (throng_group_reads(&own->is_over) || is_opening))
        auto_begin_search(search, island, &descent);
    if (is_whole && auto_descends(own->book.kind)) {
        const int offspring = auto_fitting_offspring(search, own, descent.own);
        const bool differs = offspring < descent.own->offspring;
        throng_group_meet();
        if (differs)
            cma_set_offspring(&descent, offspring, true);
    }
    if (is_whole && auto_descends(own->book.kind)) cma_sample(search, &descent, auto_key(search, island));
    if (!THRONG_GROUP_LEADER)
        return;
    own->seats = auto_seats_wanted(search, island, &descent);
    if (island == 0) {
        const auto_census census = {throng_constant(search, AUTO_FILLS) ? search->population
                                                                        : own->seats,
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
    if (is_free || (own->book.kind == PORTFOLIO_DE && own->history.age == 0)) {
        de_scatter(search, candidate, x);
    } else if (own->book.kind == PORTFOLIO_DE) {
        const de_view population = auto_population(search, island);
        de_propose_shade(search, &population, own->history.scored + seat, candidate, x);
    } else if (own->book.kind == PORTFOLIO_AXES) {
        const axes_view axes = auto_axes(search, island);
        axes_propose(search, &axes, auto_row(search, island, AUTO_BEST_ROW), seat, candidate, x);
    } else {
        const cma_view descent = cma_view_of(search, AUTO_DESCENTS, island);
        cma_propose(search, &descent, seat, x);
    }
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    const cma_view descent = cma_view_of(search, AUTO_DESCENTS, candidate / auto_seats(search));
    const int island = candidate / auto_seats(search);
    if (island < auto_island_count(search) &&
        candidate % auto_seats(search) < auto_island_at(search, island)->seats)
        cma_propose(search, &descent, candidate % auto_seats(search), x);
    else
        de_scatter(search, candidate, x);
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
    if (seat < own->seats && own->book.kind == PORTFOLIO_DE) {
        const de_view population = auto_population(search, island);
        de_accept(search, &population, own->history.scored + seat, x, cost);
    } else if (seat < own->seats && own->book.kind != PORTFOLIO_AXES) {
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
