/* Which search an island makes next, how large, and when it is given up. The searches are known
 * only by what they spent and found.
 *
 * The constants were chosen together, on BBOB's instances from 16 on. Steps are shares of each
 * variable's range.
 */
#ifndef PORTFOLIO_H
#define PORTFOLIO_H

#ifndef CMA_H
#include "../cmaes/cma.h"
#endif

typedef enum portfolio_kind {
    PORTFOLIO_SMALL, /* CMA-ES with few offspring, from anywhere: for many separate basins */
    PORTFOLIO_AXES,  /* for variables that interact little */
    PORTFOLIO_LARGE, /* CMA-ES with ever more offspring: for ripples on a larger bowl */
    PORTFOLIO_DE,    /* L-SHADE */
    PORTFOLIO_NEAR,  /* CMA-ES from the best point: for minima that cluster */
    PORTFOLIO_KINDS,
    PORTFOLIO_POLISH = PORTFOLIO_KINDS /* of a best point that no descent has settled */
} portfolio_kind;

typedef struct portfolio_plan {
    int kind;
    double size;   /* offspring or members */
    double sigma;  /* a descent's first step */
    double reach;  /* see cma_begin */
    double budget; /* over which a population shrinks */
} portfolio_plan;

typedef struct portfolio {
    portfolio_plan plan; /* of the search under way */
    int searches, evolutions;
    int is_polished;
    double last_large;             /* the offspring of that descent */
    double spent, began;           /* the island's evaluations: so far, and before this search */
    double best_cost, cost_before; /* likewise */
    double charges[PORTFOLIO_KINDS], weights[PORTFOLIO_KINDS];
} portfolio;

THRONG_FUNCTION void portfolio_open(portfolio *book)
{
    book->best_cost = INFINITY;
    for (int kind = 0; kind < PORTFOLIO_KINDS; kind++)
        book->weights[kind] = 1;
}

THRONG_FUNCTION bool portfolio_descends(const portfolio *book)
{
    return book->plan.kind != PORTFOLIO_AXES && book->plan.kind != PORTFOLIO_DE;
}

/* ---- Sizes, for `free` variables and the evaluations that are `left` ---- */

THRONG_FUNCTION double portfolio_descent_generations(int free)
{
    const double in_ten_dimensions = 275;
    return in_ten_dimensions * sqrt(free / 10.0);
}

/* Several times the last one's offspring, but no more than can finish. */
THRONG_FUNCTION double portfolio_next_large(const portfolio *book, int free, double left)
{
    const double first_growth = 5;
    const double later_growth = 10;
    const double usual = cma_usual_offspring(free);
    const double wanted =
        book->last_large > 0 ? later_growth * book->last_large : first_growth * usual;
    return fmax(fmin(wanted, left / portfolio_descent_generations(free)), usual);
}

THRONG_FUNCTION double portfolio_next_evolution(const portfolio *book, int free, double left)
{
    const double evaluations_per_variable = 2500;
    return fmin(evaluations_per_variable * free * (1 + book->evolutions), left);
}

/* ---- Choosing ---- */

/* Of the budget, beside the large descents' 1. */
THRONG_FUNCTION double portfolio_share(int kind)
{
    const double small_share = 0.5;
    const double axes_share = 0.05;
    const double de_share = 0.4;
    const double near_share = 0.07;
    return kind == PORTFOLIO_SMALL   ? small_share
           : kind == PORTFOLIO_AXES  ? axes_share
           : kind == PORTFOLIO_LARGE ? 1
           : kind == PORTFOLIO_DE    ? de_share
                                     : near_share;
}

/* The kind that is furthest behind its weighted share, some way into its next search. */
THRONG_FUNCTION int portfolio_choose(const portfolio *book, int free, double left)
{
    const double foresight = 0.5;
    if (!(book->best_cost < INFINITY))
        return PORTFOLIO_SMALL;
    if (!book->is_polished)
        return PORTFOLIO_POLISH;
    const double generations = portfolio_descent_generations(free);
    const double small = cma_usual_offspring(free) * generations;
    const double expected[PORTFOLIO_KINDS] = {small, 0,
                                              portfolio_next_large(book, free, left) * generations,
                                              portfolio_next_evolution(book, free, left), small};
    int chosen = PORTFOLIO_SMALL;
    double least = INFINITY;
    for (int kind = 0; kind < PORTFOLIO_KINDS; kind++) {
        const double load = (book->charges[kind] + foresight * expected[kind]) /
                            (portfolio_share(kind) * book->weights[kind]);
        chosen = load < least ? kind : chosen;
        least = load < least ? load : least;
    }
    return chosen;
}

/* First steps are drawn evenly on a log scale, from a longest one down by a factor. */
THRONG_FUNCTION portfolio_plan portfolio_plan_for(const portfolio *book, int kind, int free,
                                                  double left, throng_words random)
{
    const double small_step = 0.15;
    const double small_step_span = 6;
    const double large_step = 0.1;
    const double large_step_span = 9;
    const double large_reach = 0.8;
    const double near_step = 0.03;
    const double near_step_span = 20;
    const double near_size_span = 12;
    const double de_generations = 400;
    const double step_draw = throng_uniform(random.word[0]);
    portfolio_plan plan = {kind, (double)cma_usual_offspring(free), 1e-4, 0.9, 0};
    if (kind == PORTFOLIO_SMALL) {
        plan.sigma = small_step * pow(small_step_span, -step_draw);
    } else if (kind == PORTFOLIO_LARGE) {
        plan.size = portfolio_next_large(book, free, left);
        plan.sigma = large_step * pow(large_step_span, -step_draw);
        plan.reach = large_reach;
    } else if (kind == PORTFOLIO_NEAR) {
        plan.size *= pow(near_size_span, (double)throng_uniform(random.word[1]));
        plan.sigma = near_step * pow(near_step_span, -step_draw);
    } else if (kind == PORTFOLIO_DE) {
        plan.budget = portfolio_next_evolution(book, free, left);
        plan.size = plan.budget / de_generations;
    }
    return plan;
}

/* A run opens with the usual CMA-ES from the middle, which is all that an easy problem needs. */
THRONG_FUNCTION void portfolio_start(portfolio *book, bool opens_run, int free, double left,
                                     throng_words random)
{
    const int kind = portfolio_choose(book, free, left);
    book->plan = portfolio_plan_for(book, kind, free, left, random);
    if (opens_run) {
        book->plan.sigma = 0.2;
        book->plan.reach = 0;
    }
    book->searches++;
    book->evolutions += kind == PORTFOLIO_DE;
    book->last_large = kind == PORTFOLIO_LARGE ? book->plan.size : book->last_large;
    book->began = book->spent;
    book->cost_before = book->best_cost;
}

/* Several starts are a population, so they take the place of that opening. */
THRONG_FUNCTION void portfolio_adopt_starts(portfolio *book, int count, int free, double left)
{
    const throng_words unused = {{0, 0, 0, 0}};
    book->plan = portfolio_plan_for(book, PORTFOLIO_DE, free, left, unused);
    book->plan.size = count;
}

/* ---- Under way. A search is given up once what it might still gain, by the spread of its costs,
 * is far less than it lags behind. ---- */

THRONG_FUNCTION bool portfolio_drops_evolution(const portfolio *book, double best_cost,
                                               double spread)
{
    const double de_hope = 10;
    return best_cost - book->best_cost > de_hope * spread;
}

THRONG_FUNCTION bool portfolio_drops_descent(const portfolio *book, const cma_descent *descent)
{
    const double hope = 5;
    const double hope_when_idle = 1000;
    const double settled_step = 1e-4;
    if (book->plan.kind == PORTFOLIO_POLISH || descent->widest_step > book->plan.sigma ||
        descent->generations <= 5)
        return false;
    const bool retraces = book->plan.kind == PORTFOLIO_SMALL &&
                          descent->best_cost >= book->cost_before &&
                          descent->widest_step < settled_step;
    return retraces || descent->best_cost - book->best_cost > hope * descent->spread ||
           (descent->idle > 3 &&
            descent->last_cost - book->best_cost > hope_when_idle * descent->spread);
}

/* Many offspring are for choosing a basin, and only slow the way down it. So they are halved as the
 * steps shrink, and as the budget runs out. */
THRONG_FUNCTION bool portfolio_halves(const portfolio *book, const cma_descent *descent, int free,
                                      double left)
{
    const double narrow_step = 0.007;
    const double crowd = 10;
    const double last_stretch = 0.25;
    const int usual = cma_usual_offspring(free);
    const double kept = descent->offspring / book->plan.size;
    const bool is_narrow =
        descent->offspring >= crowd * usual && descent->widest_step < narrow_step * kept * kept;
    const bool is_late =
        left < last_stretch * portfolio_descent_generations(free) * descent->offspring;
    return descent->offspring >= 2 * usual && (is_narrow || is_late);
}

/* A search that found a better minimum, and not just more digits of the same, raises the weight of
 * its kind. One that did not lowers it. The first has nothing to beat, and so does not count. */
THRONG_FUNCTION void portfolio_settle(portfolio *book)
{
    const double reward = 4;
    const double penalty = 0.75;
    const double heaviest = 4;
    const double lightest = 0.25;
    const int kind = book->plan.kind;
    const bool has_progressed = book->cost_before - book->best_cost > 1e-9 * fabs(book->best_cost);
    if (has_progressed || kind == PORTFOLIO_POLISH)
        book->is_polished = portfolio_descends(book);
    if (kind == PORTFOLIO_POLISH || book->searches == 1)
        return;
    const double weight = book->weights[kind];
    book->weights[kind] =
        has_progressed ? fmin(weight * reward, heaviest) : fmax(weight * penalty, lightest);
    book->charges[kind] += book->spent - book->began;
}

#endif
