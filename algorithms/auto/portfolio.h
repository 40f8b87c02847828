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
    int is_resumed;
} portfolio_plan;

/* A long descent is set aside while the searches that do not use its state have a turn. */
typedef struct portfolio_pause {
    portfolio_plan plan;
    int turns, turns_taken; /* the last turn is the descent's own */
    double halfway_cost;    /* its best, at half the age of its next pause */
    double cost_to_beat;    /* for the others to take its place */
} portfolio_pause;

typedef struct portfolio {
    portfolio_plan plan; /* of the search under way */
    portfolio_pause pause;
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

/* An evolution's generations, and the most that it gets: some are kept back for the polish. */
#define PORTFOLIO_DE_GENERATIONS 400
#define PORTFOLIO_DE_SHARE 0.9

THRONG_FUNCTION double portfolio_most_members(double budget)
{
    return PORTFOLIO_DE_SHARE * budget / PORTFOLIO_DE_GENERATIONS;
}

THRONG_FUNCTION double portfolio_next_evolution(const portfolio *book, int free, double left)
{
    const double evaluations_per_variable = 2500;
    return fmin(evaluations_per_variable * free * (1 + book->evolutions),
                PORTFOLIO_DE_SHARE * left);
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

/* The kind that is furthest behind its weighted share, some way into its next search. Until a point
 * is valid, populations are best: they begin all over the box. */
THRONG_FUNCTION int portfolio_choose(const portfolio *book, int free, double left)
{
    const double foresight = 0.5;
    if (!(book->best_cost < INFINITY))
        return book->searches == 0 ? PORTFOLIO_SMALL : PORTFOLIO_DE;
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
    const double step_draw = throng_uniform(random.word[0]);
    portfolio_plan plan = {kind, (double)cma_usual_offspring(free), 1e-4, 0.9, 0, 0};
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
        plan.size = plan.budget / PORTFOLIO_DE_GENERATIONS;
    }
    return plan;
}

/* A run opens with the usual CMA-ES, which is all that an easy problem needs: from the middle, or
 * with shorter steps from a start. Several starts are a population, which briefly evolves. */
THRONG_FUNCTION portfolio_plan portfolio_opening(const portfolio *book, int starts, int free,
                                                 double left, throng_words random)
{
    const double generations_of_starts = 50;
    const int kind = starts > 1 ? PORTFOLIO_DE : PORTFOLIO_SMALL;
    portfolio_plan plan = portfolio_plan_for(book, kind, free, left, random);
    plan.sigma = starts > 0 ? 0.02 : 0.2;
    plan.reach = 0;
    if (starts > 1) {
        plan.size = starts;
        plan.budget = fmin(generations_of_starts * starts, left / 4);
    }
    return plan;
}

THRONG_FUNCTION portfolio_plan portfolio_next_plan(portfolio *book, int free, double left,
                                                   throng_words random)
{
    portfolio_pause *pause = &book->pause;
    const int turn = pause->turns_taken < pause->turns ? ++pause->turns_taken : 0;
    if (turn > 0 && turn == pause->turns && book->best_cost >= pause->cost_to_beat)
        return pause->plan;
    const int kind = turn == 0 || turn == pause->turns ? portfolio_choose(book, free, left)
                     : turn == 1                       ? PORTFOLIO_AXES
                                                       : PORTFOLIO_DE;
    return portfolio_plan_for(book, kind, free, left, random);
}

/* In many variables a long step only leads away, and takes very long to shrink. */
THRONG_FUNCTION void portfolio_start(portfolio *book, portfolio_plan plan, int free)
{
    book->plan = plan;
    book->plan.sigma = fmin(plan.sigma, 2 / sqrt((double)free));
    book->searches++;
    book->evolutions += plan.kind == PORTFOLIO_DE && book->best_cost < INFINITY;
    book->last_large = plan.kind == PORTFOLIO_LARGE ? plan.size : book->last_large;
    book->began = book->spent;
    book->cost_before = book->best_cost;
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
    if (book->plan.kind == PORTFOLIO_POLISH || book->plan.is_resumed ||
        descent->widest_step > book->plan.sigma || descent->generations <= 5)
        return false;
    const bool retraces = book->plan.kind == PORTFOLIO_SMALL &&
                          descent->best_cost >= book->cost_before &&
                          descent->widest_step < settled_step;
    return retraces || descent->best_cost - book->best_cost > hope * descent->spread ||
           (descent->idle > 3 &&
            descent->last_cost - book->best_cost > hope_when_idle * descent->spread);
}

/* A descent that holds the record lags behind nothing, however slowly it creeps. So once it is far
 * older than most, it pauses at each doubling of its age. It goes on afterwards, unless the others
 * gained more than it did in the later half of its life. Call this once per generation. */
THRONG_FUNCTION bool portfolio_pauses(portfolio *book, const cma_descent *descent, int free)
{
    const int unit = (int)(3 * portfolio_descent_generations(free));
    const int age = (int)(descent->generations / unit);
    if (descent->generations % unit != 0 || (age & (age - 1)) != 0)
        return false;
    portfolio_pause *pause = &book->pause;
    if (age > 1) {
        pause->plan = book->plan;
        pause->plan.is_resumed = 1;
        pause->turns = age > 2 ? 3 : 2;
        pause->turns_taken = 0;
        pause->cost_to_beat = descent->best_cost - (pause->halfway_cost - descent->best_cost);
    }
    pause->halfway_cost = descent->best_cost;
    return age > 1;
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
