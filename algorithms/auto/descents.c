/* It declares the phases that the kernel goes on to define. */
#pragma GCC diagnostic ignored "-Wunused-function"
#include "descents.h"

#include <string.h>

#include "../descent/steps.h"
#include "auto_kernel.h"
#include "confirmations.h"

_Static_assert(AUTO_RANKINGS + 1 == AUTO_KERNEL_ARRAYS, "the host's arrays follow the kernel's");

typedef struct turns {
    int is_descending, is_restart, was_overtaken;
    int descents;
    int searches;                 /* of the kernel, as of the last polish */
    double share;                 /* of the run's evaluations, for restarts */
    double spent, restarts_spent; /* evaluations */
    double first_price;           /* the evaluations that the first descent took */
    double cost_before;           /* the record, as this descent began */
    double settled_cost;          /* the record, as a descent last left it */
    int64_t polished_at;          /* the run's evaluations then */
    double best_cost;             /* of all descents */
    double best_point[];
} turns;

static const descent_model *model_for(const throng_shape *shape)
{
    return shape->constraint_count > 0 ? &sqp_model : &lbfgs_model;
}

size_t descents_bytes(const throng_shape *shape, int array)
{
    if (array == AUTO_SLOPES)
        return descent_bytes(shape, model_for(shape));
    return (array == AUTO_TURNS ? sizeof(turns) : sizeof(confirmations)) +
           (size_t)shape->dim * sizeof(double);
}

/* ---- What the kernel has found ---- */

typedef struct record {
    double cost;
    double *point;
    int searches; /* of all islands */
    double rival; /* the least cost that the descent under way has not found itself */
} record;

static double *best_row_of(const throng_host_search *search, int island)
{
    const int *constants = search->shape->constants;
    const int rows = auto_rows_each(constants[CMA_SEATS], constants[AUTO_MEMBERS_EACH]);
    return (double *)search->state[AUTO_ROWS] +
           ((size_t)island * (size_t)rows + AUTO_BEST_ROW) * (size_t)search->shape->dim;
}

static record record_of(const throng_host_search *search)
{
    const auto_island *islands = search->state[AUTO_ISLANDS];
    const int count = search->shape->population / search->shape->constants[CMA_SEATS];
    int best = 0;
    int searches = 0;
    for (int i = 0; i < count && islands[i].book.searches > 0; i++) {
        best = islands[i].book.best_cost < islands[best].book.best_cost ? i : best;
        searches += islands[i].book.searches;
    }
    turns *own = search->state[AUTO_TURNS];
    const double cost = islands[best].book.best_cost;
    const double rival = own->descents > 0 && cost < own->best_cost ? cost : own->cost_before;
    if (own->descents > 0 && own->best_cost < cost)
        return (record){own->best_cost, own->best_point, searches, rival};
    return (record){cost, best_row_of(search, best), searches, rival};
}

/* The first island goes on from a better point as if it had found that itself. But its opening
 * search is not told, which would give that up: it is the quickest to finish where slopes fail. */
static void hand_over(const throng_host_search *search, const turns *own)
{
    portfolio *book = &((auto_island *)search->state[AUTO_ISLANDS])->book;
    if (own->descents == 0 || book->searches < 2 || !(own->best_cost < book->best_cost))
        return;
    book->best_cost = book->cost_before = own->best_cost;
    memcpy(best_row_of(search, 0), own->best_point, (size_t)search->shape->dim * sizeof(double));
}

/* ---- Whose turn it is ---- */

static bool is_better(double cost, double than)
{
    return cost < than && !(than - cost <= 1e-9 * fabs(cost));
}

static void charge(turns *own, double evaluations)
{
    own->spent += evaluations;
    own->restarts_spent += own->is_restart * evaluations;
    own->first_price += (own->descents == 1) * evaluations;
}

/* Populations are slow along constraints, so there descents get more. A restart that finds a better
 * minimum earns the others a larger share, and one that does not costs them a little. */
static void settle(const throng_shape *shape, turns *own, double cost)
{
    const bool is_constrained = shape->constraint_count > 0;
    const double least = is_constrained ? 0.1 : 0.01;
    const double most = is_constrained ? 0.7 : 0.3;
    if (own->descents == 1)
        own->share = is_constrained ? most : 0.05;
    else if (own->is_restart)
        own->share = is_better(cost, own->cost_before) ? fmin(2 * own->share, most)
                                                       : fmax(0.97 * own->share, least);
    if (!own->is_restart || cost < own->cost_before)
        own->settled_cost = cost;
    own->is_descending = false;
}

/* Slopes may lead every restart to the same false end of a valley. So without constraints, they
 * wait for the opening search to end as well. */
static bool may_confirm(const throng_host_search *search)
{
    const auto_island *first = search->state[AUTO_ISLANDS];
    return search->shape->constraint_count > 0 || first->book.searches > 1;
}

static int confirmations_of(const throng_host_search *search)
{
    const record best = record_of(search);
    return count_confirmations(search->state[AUTO_CONFIRMATIONS], search,
                               (scored_point){best.point, best.cost});
}

static bool is_settled(const throng_host_search *search)
{
    const turns *own = search->state[AUTO_TURNS];
    const double share =
        fmax(own->spent, (double)search->evaluations) / (double)search->shape->budget;
    return is_confirmed(search->state[AUTO_CONFIRMATIONS], confirmations_of(search), share);
}

/* Restarts then have every turn, until they confirm the best point or disagree. The first to
 * confirm it must come cheaply, since on a rugged function none will. */
static bool is_confirming(const throng_host_search *search)
{
    const turns *own = search->state[AUTO_TURNS];
    const int count = confirmations_of(search);
    const bool is_cheap =
        own->restarts_spent + own->first_price <= 0.03 * fmin((double)search->shape->budget, 1e6);
    return may_confirm(search) && (count > 0 || is_cheap) &&
           do_restarts_agree(search->state[AUTO_CONFIRMATIONS], count) && !is_settled(search);
}

/* A new record of the kernel's is polished once its search has ended, or has gone on for as long as
 * all before it. */
static bool begin_descent(throng_host_search *search, const descent_view *view, turns *own,
                          record best)
{
    const bool is_ripe =
        best.searches > own->searches || search->evaluations >= 2 * own->polished_at;
    const bool polishes =
        own->descents == 0 || (is_ripe && is_better(best.cost, own->settled_cost));
    const bool is_affordable =
        own->restarts_spent + own->first_price <= own->share * (double)search->evaluations;
    if (!(best.cost < INFINITY) || !(polishes || is_affordable || is_confirming(search)))
        return false;
    if (is_ripe) {
        own->searches = best.searches;
        own->polished_at = search->evaluations;
    }
    if (own->descents++ == 0)
        own->best_cost = INFINITY;
    own->is_descending = true;
    own->is_restart = !polishes;
    own->cost_before = best.cost;
    descent_begin(view, search, polishes ? best.point : NULL);
    return true;
}

/* In many variables one descent could take the whole budget, and end in a poor minimum. So past an
 * allowance they wait for the kernel, unless there are constraints. */
static bool must_wait(const throng_host_search *search, const turns *own)
{
    const double usual_budget = fmin((double)search->shape->budget, 1e6);
    const double allowance = fmax(2000, 0.1 * usual_budget);
    return search->shape->constraint_count == 0 &&
           own->spent > allowance + (own->was_overtaken ? 0.02 : 0.3) * (double)search->evaluations;
}

static scored_point reached_by(const descent_view *view)
{
    return (scored_point){descent_point(view), view->own->cost};
}

/* A restart that is back at the best point has nothing to add. One that may yet confirm that point
 * is not given up for lagging. */
static int go_on_descending(const throng_host_search *search, const descent_view *view, record best,
                            double *rows)
{
    const turns *own = search->state[AUTO_TURNS];
    if (own->is_restart && !(best.cost < best.rival) &&
        is_same_minimum(search, reached_by(view), (scored_point){best.point, best.cost}))
        return 0;
    const bool must_finish = own->is_restart && is_confirming(search);
    return descent_ask(view, must_finish ? INFINITY : best.rival, rows, search->shape->host_rows);
}

static int ask(throng_host_search *search, double *rows)
{
    const throng_shape *shape = search->shape;
    confirmations *tally = search->state[AUTO_CONFIRMATIONS];
    const int64_t budget = search->evaluations + search->evaluations_left;
    if (search->generation == 0 && shape->ends_when_confirmed)
        tally->confirmable_budget = budget;
    if (search->generation == 0 || search->evaluations < shape->start_count)
        return 0;
    const descent_view view = descent_view_of(search, model_for(shape), search->state[AUTO_SLOPES]);
    turns *own = search->state[AUTO_TURNS];
    hand_over(search, own);
    const record best = record_of(search);
    if (must_wait(search, own)) {
        if (own->is_descending && is_better(best.rival, own->best_cost)) {
            own->was_overtaken = true;
            own->is_descending = false;
        }
        return 0;
    }
    if (own->is_descending) {
        const int count = go_on_descending(search, &view, best, rows);
        if (count > 0)
            return count;
        charge(own, descent_saving(&view)); /* their time is in the steps, not the evaluations */
        if (own->is_restart)
            note_restart(tally, search, reached_by(&view), (scored_point){best.point, best.cost});
        settle(shape, own, best.cost);
        search->is_confirmed =
            budget == tally->confirmable_budget && may_confirm(search) && is_settled(search);
    }
    return begin_descent(search, &view, own, best)
               ? descent_ask(&view, best.cost, rows, shape->host_rows)
               : 0;
}

static void tell(throng_host_search *search, int row, const double *coordinates,
                 const throng_evaluation *evaluation)
{
    const descent_view view =
        descent_view_of(search, model_for(search->shape), search->state[AUTO_SLOPES]);
    turns *own = search->state[AUTO_TURNS];
    charge(own, 1);
    descent_tell(&view, row, coordinates, evaluation);
    if (evaluation->cost < own->best_cost) {
        own->best_cost = evaluation->cost;
        memcpy(own->best_point, coordinates, (size_t)search->shape->dim * sizeof(double));
    }
}

void add_descents(throng_shape *shape, throng_method *method)
{
    /* Past these, the slopes would take a whole search's evaluations before they led anywhere. */
    enum { MOST_VARIABLES = 10000, FEWEST_ITERATIONS = 10 };
    const int free = descent_count_free(shape);
    const int constraints = shape->constraint_count;
    const int most = constraints > 0 ? SQP_LARGEST_SIZE - constraints : MOST_VARIABLES;
    if (!shape->takes_host_part || constraints < 0 || free == 0 || free > most ||
        shape->budget / free < FEWEST_ITERATIONS)
        return;
    shape->host_rows = free < shape->constants[CMA_SEATS] ? free : shape->constants[CMA_SEATS];
    method->state_count = AUTO_ALL_ARRAYS;
    method->ask = ask;
    method->tell = tell;
    method->count_confirmations = confirmations_of;
}
