/* Which search an island makes next. It knows the searches only by what they spent and found. */
#ifndef PORTFOLIO_H
#define PORTFOLIO_H

#include <throng/detail/group.h>

typedef enum portfolio_kind {
    PORTFOLIO_SMALL, /* CMA-ES with few offspring, from anywhere: for many separate basins */
    PORTFOLIO_AXES,  /* for variables that interact little */
    PORTFOLIO_LARGE, /* CMA-ES with ever more offspring: for ripples on a larger bowl */
    PORTFOLIO_DE,    /* L-SHADE */
    PORTFOLIO_NEAR,  /* CMA-ES from the best point: for minima that cluster */
    PORTFOLIO_KINDS,
    PORTFOLIO_POLISH = PORTFOLIO_KINDS /* of a best point that no descent has settled */
} portfolio_kind;

typedef struct portfolio {
    int kind, searches;
    int counts[PORTFOLIO_KINDS];
    int is_polished;
    double spent, began; /* the island's evaluations: so far, and when this search began */
    double best_cost, cost_before; /* likewise */
    double charges[PORTFOLIO_KINDS], weights[PORTFOLIO_KINDS];
    double last_spent[PORTFOLIO_KINDS];
} portfolio;

THRONG_FUNCTION void portfolio_open(portfolio *book)
{
    book->best_cost = INFINITY;
    for (int kind = 0; kind < PORTFOLIO_KINDS; kind++)
        book->weights[kind] = 1;
}

THRONG_FUNCTION double portfolio_share(int kind)
{
    return kind == PORTFOLIO_SMALL   ? T_SMALL
           : kind == PORTFOLIO_AXES  ? T_AXESW
           : kind == PORTFOLIO_LARGE ? 1
           : kind == PORTFOLIO_DE    ? T_DEW
                                     : T_NEARW;
}

/* A search that found a better minimum, and not just more digits of the same, raises the weight of
 * its kind. One that did not lowers it. */
THRONG_FUNCTION void portfolio_settle(portfolio *book, bool has_settled)
{
    
    const bool has_progressed = book->cost_before - book->best_cost > 1e-9 * fabs(book->best_cost);
    book->is_polished = book->kind == PORTFOLIO_POLISH || (has_progressed ? has_settled : book->is_polished);
    if (book->kind == PORTFOLIO_POLISH)
        return;
    const double spent = book->spent - book->began;
    double *weight = &book->weights[book->kind];
    if (book->searches > 1)
        *weight = has_progressed ? fmin(*weight * T_UP, T_MAXW) : fmax(*weight * T_DOWN, T_MINW);
    book->charges[book->kind] += book->searches > 1 ? spent : 0;
    book->last_spent[book->kind] = spent;
}

/* The kind that is furthest behind its weighted share, once it has made its next search. */
THRONG_FUNCTION int portfolio_choose(const portfolio *book, const double *expected)
{
    if (book->searches == 0 || !(book->best_cost < INFINITY))
        return PORTFOLIO_SMALL;
    if (!book->is_polished)
        return PORTFOLIO_POLISH;
    int chosen = PORTFOLIO_SMALL;
    double least = INFINITY;
    for (int kind = 0; kind < PORTFOLIO_KINDS; kind++) {
        const double load = (book->charges[kind] + T_AHEAD * expected[kind]) /
                            (portfolio_share(kind) * book->weights[kind]);
        chosen = load < least ? kind : chosen;
        least = load < least ? load : least;
    }
    return chosen;
}

THRONG_FUNCTION void portfolio_start(portfolio *book, int kind)
{
    book->kind = kind;
    book->searches++;
    if (kind < PORTFOLIO_KINDS)
        book->counts[kind]++;
    book->began = book->spent;
    book->cost_before = book->best_cost;
}

#endif
