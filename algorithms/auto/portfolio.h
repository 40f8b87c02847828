/* Which search an island makes next, how large, and when it is given up. The searches are known
 * only by what they spent and found.
 *
 * Costs are only compared, but for the gains of the best ones at a pause. So no decision depends on
 * their scale, their offset or how bad the worst are.
 *
 * The constants were chosen together, on BBOB's instances from 16 on and on CEC 2017. Steps are
 * shares of each variable's range.
 */
#ifndef PORTFOLIO_H
#define PORTFOLIO_H

#ifndef CMA_H
#include "../cmaes/cma.h"
#endif

typedef enum portfolio_kind {
    PORTFOLIO_SMALL,  /* CMA-ES with few offspring, from anywhere: for many separate basins */
    PORTFOLIO_AXES,   /* for variables that interact little */
    PORTFOLIO_LARGE,  /* CMA-ES with ever more offspring: for ripples on a larger bowl */
    PORTFOLIO_DE,     /* L-SHADE */
    PORTFOLIO_NEAR,   /* CMA-ES from the best point: for minima that cluster */
    PORTFOLIO_POLISH, /* of a best point that no descent has settled */
    PORTFOLIO_SRTDE,  /* L-SRTDE: for ripples of several kinds at once */
    PORTFOLIO_KINDS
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

enum { PORTFOLIO_RUNGS = 160 }; /* two for each halving of the step */

typedef struct portfolio {
    portfolio_plan plan; /* of the search under way */
    portfolio_pause pause;
    int searches, evolutions;
    int is_polished;
    double last_large;             /* the offspring of that descent */
    double spent, began;           /* the island's evaluations: so far, and before this search */
    double best_cost, cost_before; /* likewise */
    double charges[PORTFOLIO_KINDS], weights[PORTFOLIO_KINDS];
    int srtde_runs;
    int has_moved;                  /* the best point, in this search */
    double ladder[PORTFOLIO_RUNGS]; /* the best median of any descent, by the length of its steps */
} portfolio;

THRONG_FUNCTION void portfolio_open(portfolio *book)
{
    book->best_cost = INFINITY;
    for (int kind = 0; kind < PORTFOLIO_KINDS; kind++)
        book->weights[kind] = 1;
    for (int rung = 0; rung < PORTFOLIO_RUNGS; rung++)
        book->ladder[rung] = INFINITY;
}

THRONG_FUNCTION bool portfolio_evolves(const portfolio *book)
{
    return book->plan.kind == PORTFOLIO_DE || book->plan.kind == PORTFOLIO_SRTDE;
}

THRONG_FUNCTION bool portfolio_descends(const portfolio *book)
{
    return book->plan.kind != PORTFOLIO_AXES && !portfolio_evolves(book);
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
#define PORTFOLIO_DE_GENERATIONS 320
#define PORTFOLIO_DE_SHARE 0.9

THRONG_FUNCTION double portfolio_de_members(double budget)
{
    return fmin(budget / PORTFOLIO_DE_GENERATIONS, 256);
}

THRONG_FUNCTION double portfolio_next_evolution(const portfolio *book, int free, double left)
{
    const double evaluations_per_variable = 2500;
    return fmin(evaluations_per_variable * free * (1 + book->evolutions),
                PORTFOLIO_DE_SHARE * left);
}

/* L-SRTDE is only good in long runs. */
THRONG_FUNCTION double portfolio_least_srtde(int free)
{
    return free * fmax(120.0 * free, 4000);
}

/* What the others spend before it. In few variables their restarts find more than it does, and in
 * many a descent needs this long to learn its covariance. */
THRONG_FUNCTION double portfolio_srtde_delay(int free)
{
    return free * fmax(50.0 * free, 7000 * pow(fmin(20.0 / free, 1), 4));
}

/* It finds little until its end, so where the time may run out first it only gets as much as has
 * been spent. */
THRONG_FUNCTION double portfolio_next_srtde(const portfolio *book, int free, double left)
{
    const double evaluations_per_variable = 25000;
    const double wanted = evaluations_per_variable * free * (1 + book->srtde_runs);
    const double most = left < 1e15 ? 0.98 * left : book->spent;
    return fmax(fmin(wanted, most), portfolio_least_srtde(free));
}

THRONG_FUNCTION double portfolio_srtde_members(int free, double budget)
{
    return fmin(budget / (180 * pow((double)free, 0.3)), 1024);
}

/* The longest list of members that an island with this budget can call for. */
THRONG_FUNCTION double portfolio_most_members(int free, double budget)
{
    const double left = budget - portfolio_srtde_delay(free);
    return fmax(portfolio_de_members(PORTFOLIO_DE_SHARE * budget),
                left < portfolio_least_srtde(free) ? 0 : 2 * portfolio_srtde_members(free, left));
}

/* ---- Choosing ---- */

/* Of the budget, beside the large descents' 1. */
THRONG_FUNCTION double portfolio_share(int kind)
{
    const double small_share = 0.5;
    const double axes_share = 0.1;
    const double srtde_share = 0.5;
    const double de_share = 0.5;
    const double near_share = 0.17;
    return kind == PORTFOLIO_SMALL   ? small_share
           : kind == PORTFOLIO_AXES  ? axes_share
           : kind == PORTFOLIO_LARGE ? 1
           : kind == PORTFOLIO_SRTDE ? srtde_share
           : kind == PORTFOLIO_DE    ? de_share
                                     : near_share;
}

/* Its first run needs all that it can get, and so does not wait for another search to end. */
THRONG_FUNCTION bool portfolio_srtde_is_due(const portfolio *book, int free, double left)
{
    return book->srtde_runs == 0 && book->best_cost < INFINITY &&
           left >= portfolio_least_srtde(free) && book->spent >= portfolio_srtde_delay(free);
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
    const bool may_run_srtde = book->srtde_runs > 0 && left >= portfolio_least_srtde(free);
    const double expected[PORTFOLIO_KINDS] = {small,
                                              0,
                                              portfolio_next_large(book, free, left) * generations,
                                              portfolio_next_evolution(book, free, left),
                                              small,
                                              INFINITY,
                                              may_run_srtde ? portfolio_next_srtde(book, free, left)
                                                            : INFINITY};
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
    const double large_step_span = 7;
    const double large_reach = 0.8;
    const double near_step = 0.025;
    const double near_step_span = 20;
    const double near_size_span = 15;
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
        plan.size = portfolio_de_members(plan.budget);
    } else if (kind == PORTFOLIO_SRTDE) {
        plan.budget = portfolio_next_srtde(book, free, left);
        plan.size = portfolio_srtde_members(free, plan.budget);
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
    if (portfolio_srtde_is_due(book, free, left))
        return portfolio_plan_for(book, PORTFOLIO_SRTDE, free, left, random);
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
    book->has_moved = 0;
    book->srtde_runs += plan.kind == PORTFOLIO_SRTDE;
    book->evolutions += plan.kind == PORTFOLIO_DE && book->best_cost < INFINITY;
    book->last_large = plan.kind == PORTFOLIO_LARGE ? plan.size : book->last_large;
    book->began = book->spent;
    book->cost_before = book->best_cost;
}

/* ---- Under way. A search is given up once its best is worse than the median that some descent had
 * with far longer steps: what is left to gain at its own scale will not make that up. ---- */

THRONG_FUNCTION int portfolio_rung(double step)
{
    return (int)fmin(fmax(-2 * log2(step), 0), PORTFOLIO_RUNGS - 1);
}

/* Until then its steps say nothing of how far it has to go. */
THRONG_FUNCTION bool portfolio_is_closing_in(const portfolio *book, const cma_descent *descent)
{
    return descent->widest_step <= book->plan.sigma && descent->generations > 5;
}

THRONG_FUNCTION void portfolio_note_descent(portfolio *book, const cma_descent *descent)
{
    const int rung = portfolio_rung(descent->widest_step);
    if (portfolio_is_closing_in(book, descent) && rung < PORTFOLIO_RUNGS - 1)
        book->ladder[rung] = fmin(book->ladder[rung], descent->best_median);
}

THRONG_FUNCTION bool portfolio_lags(const portfolio *book, double best_cost, double step)
{
    const double longest_step = 0.1;
    if (step > longest_step || best_cost <= book->best_cost)
        return false;
    for (int rung = portfolio_rung(step); rung >= 0; rung--)
        if (book->ladder[rung] < best_cost)
            return true;
    return false;
}

THRONG_FUNCTION bool portfolio_drops_evolution(const portfolio *book, double best_cost,
                                               double width)
{
    const double hope = 12;
    return portfolio_lags(book, best_cost, hope * width);
}

THRONG_FUNCTION bool portfolio_drops_descent(const portfolio *book, const cma_descent *descent)
{
    const double hope = 12;
    const double settled_step = 1e-4;
    if (book->plan.kind == PORTFOLIO_POLISH || book->plan.is_resumed ||
        !portfolio_is_closing_in(book, descent))
        return false;
    const bool retraces = book->plan.kind == PORTFOLIO_SMALL &&
                          descent->best_cost >= book->cost_before &&
                          descent->widest_step < settled_step;
    return retraces || portfolio_lags(book, descent->best_cost, hope * descent->widest_step);
}

THRONG_FUNCTION void portfolio_set_aside(portfolio *book, int turns, double cost_to_beat)
{
    portfolio_pause *pause = &book->pause;
    pause->plan = book->plan;
    pause->plan.is_resumed = 1;
    pause->turns = turns;
    pause->turns_taken = 0;
    pause->cost_to_beat = cost_to_beat;
}

/* A descent that holds the record lags behind nothing, however slowly it creeps. So once it is far
 * older than most, it pauses at each doubling of its age. It goes on afterwards, unless the others
 * gained more than it did in the later half of its life. A small one also pauses for L-SRTDE. Call
 * this once per generation. */
THRONG_FUNCTION bool portfolio_pauses(portfolio *book, const cma_descent *descent, int free,
                                      double left)
{
    if (descent->best_cost <= book->best_cost && book->plan.kind != PORTFOLIO_LARGE &&
        portfolio_srtde_is_due(book, free, left)) {
        portfolio_set_aside(book, 1, book->best_cost);
        return true;
    }
    const int unit = (int)(3 * portfolio_descent_generations(free));
    const int age = (int)(descent->generations / unit);
    if (descent->generations % unit != 0 || (age & (age - 1)) != 0)
        return false;
    portfolio_pause *pause = &book->pause;
    if (age > 1)
        portfolio_set_aside(book, age > 2 ? 3 : 2,
                            descent->best_cost - (pause->halfway_cost - descent->best_cost));
    pause->halfway_cost = descent->best_cost;
    return age > 1;
}

/* Many offspring are for choosing a basin, and only slow the way down it. So they are halved as the
 * steps shrink, and as the budget runs out. */
THRONG_FUNCTION bool portfolio_halves(const portfolio *book, const cma_descent *descent, int free,
                                      double left)
{
    const double narrow_step = 0.007;
    const double crowd = 25;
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
    const double penalty = 0.6;
    const double heaviest = 4;
    const double lightest = 0.25;
    const int kind = book->plan.kind;
    if (book->has_moved || kind == PORTFOLIO_POLISH)
        book->is_polished = portfolio_descends(book);
    if (kind == PORTFOLIO_POLISH || book->searches == 1)
        return;
    const double weight = book->weights[kind];
    book->weights[kind] =
        book->has_moved ? fmin(weight * reward, heaviest) : fmax(weight * penalty, lightest);
    book->charges[kind] += book->spent - book->began;
}

#endif
