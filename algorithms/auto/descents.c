/* It declares the phases that the kernel goes on to define. */
#pragma GCC diagnostic ignored "-Wunused-function"
#include "descents.h"

#include <string.h>

#include "../descent/steps.h"
#include "auto_kernel.h"
#include "confirmations.h"

_Static_assert(AUTO_RANKINGS + 1 == AUTO_KERNEL_ARRAYS, "the host's arrays follow the kernel's");

/* What a part of the search has taken. Beside a GPU, a generation takes about as long whatever its
 * size, so there time is counted too: in round trips, of some 30 us. */
typedef struct effort {
    double evaluations, trips;
} effort;

typedef struct turns {
    int is_descending, is_restart, was_overtaken, is_scanning;
    int descents;
    int searches; /* of the kernel, as of the last polish */
    double share; /* of the run's effort, for restarts */
    effort spent, restarts_spent;
    effort first_price;  /* of the first descent */
    int64_t generations; /* of all descents */
    double cost_before;  /* the record, as this descent began */
    double settled_cost; /* the record, as a descent last left it */
    int64_t polished_at; /* the run's evaluations then */
    double best_cost;    /* of all descents */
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
    return array == AUTO_TURNS ? sizeof(turns) + (size_t)shape->dim * sizeof(double)
                               : confirmations_bytes(shape->dim);
}

/* The islands' books, and the first one's best point. */
static size_t shared_bytes(const throng_shape *shape, int array)
{
    _Static_assert(AUTO_BEST_ROW == 0, "only the start of an array can be shared");
    const size_t islands = (size_t)(shape->population / shape->constants[CMA_SEATS]);
    return array == AUTO_ISLANDS ? islands * sizeof(auto_island)
           : array == AUTO_ROWS  ? (size_t)shape->dim * sizeof(double)
                                 : 0;
}

/* ---- What the kernel has found ---- */

typedef struct record {
    double cost;
    const double *point;
    int searches; /* of all islands */
    double rival; /* the least cost that the descent under way has not found itself */
} record;

static record record_of(const throng_host_search *search)
{
    const auto_island *islands = search->state[AUTO_ISLANDS];
    const int count = search->shape->population / search->shape->constants[CMA_SEATS];
    int searches = 0;
    for (int i = 0; i < count && islands[i].book.searches > 0; i++)
        searches += islands[i].book.searches;
    const turns *own = search->state[AUTO_TURNS];
    const double cost = search->best_cost;
    const double rival = own->descents > 0 && cost < own->best_cost ? cost : own->cost_before;
    return (record){cost, search->best_coordinates, searches, rival};
}

/* The first island goes on from a better point as if it had found that itself. But its opening
 * search is not told, which would give that up: it is the quickest to finish where slopes fail.
 * In many variables, though, its last digits would take most of the budget. */
static void hand_over(const throng_host_search *search, const turns *own)
{
    portfolio *book = &((auto_island *)search->state[AUTO_ISLANDS])->book;
    const bool opens = book->searches < 2 && cma_has_matrix(search->shape->constants[CMA_FORM]);
    if (own->descents == 0 || opens || !(own->best_cost < book->best_cost))
        return;
    book->best_cost = book->cost_before = own->best_cost;
    memcpy(search->state[AUTO_ROWS], own->best_point, (size_t)search->shape->dim * sizeof(double));
}

/* ---- Whose turn it is ---- */

static bool is_better(double cost, double than)
{
    return cost < than && !(than - cost <= 1e-9 * fabs(cost));
}

static effort sum_of(effort a, effort b)
{
    return (effort){a.evaluations + b.evaluations, a.trips + b.trips};
}

static effort share_of(double share, effort whole)
{
    return (effort){share * whole.evaluations, share * whole.trips};
}

static bool is_within(effort taken, effort limit)
{
    return taken.evaluations <= limit.evaluations && taken.trips <= limit.trips;
}

static void charge(turns *own, effort taken)
{
    own->spent = sum_of(own->spent, taken);
    own->restarts_spent = sum_of(own->restarts_spent, share_of(own->is_restart, taken));
    own->first_price = sum_of(own->first_price, share_of(own->descents == 1, taken));
}

/* The host copies its rows several times, and the kernel's never leave the card. */
static double trips_of_rows(const throng_shape *shape, int rows, bool are_hosts)
{
    const double coordinates_per_trip = are_hosts ? 1 << 15 : 1 << 20;
    return shape->is_paired ? 1 + (double)rows * shape->dim / coordinates_per_trip : 0;
}

static effort effort_of_run(const throng_host_search *search)
{
    const turns *own = search->state[AUTO_TURNS];
    const double each = trips_of_rows(search->shape, search->shape->population, false);
    return (effort){(double)search->evaluations,
                    own->spent.trips + each * (double)(search->generation - own->generations)};
}

/* Of a whole search by the kernel. */
static effort usual_budget(const throng_shape *shape)
{
    const double evaluations = fmin((double)shape->budget, 1e6);
    return (effort){evaluations, evaluations / cma_usual_offspring(shape->constants[CMA_FREE])};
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
    return count_confirmations(search->state[AUTO_CONFIRMATIONS], search,
                               (scored_point){search->best_coordinates, search->best_cost});
}

static bool is_settled(const throng_host_search *search)
{
    const turns *own = search->state[AUTO_TURNS];
    const double evaluations = fmax(own->spent.evaluations, (double)search->evaluations);
    const double share = fmax(evaluations / (double)search->shape->budget,
                              own->spent.trips / usual_budget(search->shape).trips);
    return is_confirmed(search->state[AUTO_CONFIRMATIONS], confirmations_of(search), share);
}

/* Restarts then have every turn, until they confirm the best point or disagree. The first to
 * confirm it must come cheaply, since on a rugged function none will. */
static bool is_confirming(const throng_host_search *search)
{
    const turns *own = search->state[AUTO_TURNS];
    const int count = confirmations_of(search);
    const bool is_cheap = is_within(sum_of(own->restarts_spent, own->first_price),
                                    share_of(0.03, usual_budget(search->shape)));
    return may_confirm(search) && (count > 0 || is_cheap) &&
           do_restarts_agree(search->state[AUTO_CONFIRMATIONS], count) && !is_settled(search);
}

/* A new record of the kernel's is polished once its search has ended, or has gone on for as long as
 * all before it. A lead of the last look counts as a restart. */
static bool begin_descent(throng_host_search *search, const descent_view *view, turns *own,
                          record best, const double *lead)
{
    const bool is_ripe =
        best.searches > own->searches || search->evaluations >= 2 * own->polished_at;
    const bool polishes =
        !lead && (own->descents == 0 || (is_ripe && is_better(best.cost, own->settled_cost)));
    const bool is_affordable = is_within(sum_of(own->restarts_spent, own->first_price),
                                         share_of(own->share, effort_of_run(search)));
    if (!(best.cost < INFINITY) || !(lead || polishes || is_affordable || is_confirming(search)))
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
    descent_begin(view, search, polishes ? best.point : lead);
    return true;
}

/* In many variables one descent could take the whole budget, and end in a poor minimum. So past an
 * allowance they wait for the kernel, unless there are constraints. */
static bool must_wait(const throng_host_search *search, const turns *own)
{
    const effort allowance = {fmax(2000, 0.1 * usual_budget(search->shape).evaluations), 4000};
    const effort earned = share_of(own->was_overtaken ? 0.02 : 0.3, effort_of_run(search));
    return search->shape->constraint_count == 0 &&
           !is_within(own->spent, sum_of(allowance, earned));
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
    const bool must_finish = own->is_restart && (own->is_scanning || is_confirming(search));
    return descent_ask(view, must_finish ? INFINITY : best.rival, rows, search->shape->host_rows);
}

static bool may_end(const throng_host_search *search)
{
    const confirmations *tally = search->state[AUTO_CONFIRMATIONS];
    return search->evaluations + search->evaluations_left == tally->confirmable_budget &&
           may_confirm(search) && is_settled(search);
}

static void end_descent(const throng_host_search *search, const descent_view *view, record best)
{
    turns *own = search->state[AUTO_TURNS];
    /* With exact slopes, their time is in the steps and not the evaluations. */
    charge(own, (effort){descent_saving(view), 0});
    if (own->is_restart)
        note_restart(search->state[AUTO_CONFIRMATIONS], search, reached_by(view),
                     (scored_point){best.point, best.cost});
    settle(search->shape, own, best.cost);
    own->is_scanning = may_end(search);
}

static int choose_rows(throng_host_search *search, double *rows)
{
    const throng_shape *shape = search->shape;
    confirmations *tally = search->state[AUTO_CONFIRMATIONS];
    if (search->generation == 0 && shape->ends_when_confirmed)
        tally->confirmable_budget = search->evaluations + search->evaluations_left;
    if (search->generation == 0 || search->evaluations < shape->start_count)
        return 0;
    const descent_view view = descent_view_of(search, model_for(shape), search->state[AUTO_SLOPES]);
    turns *own = search->state[AUTO_TURNS];
    hand_over(search, own);
    const record best = record_of(search);
    if (!own->is_scanning && must_wait(search, own)) {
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
        end_descent(search, &view, best);
    }
    const double *lead = take_lead(tally, shape->dim);
    if (own->is_scanning && !lead) {
        const int count = scan_box(tally, search, rows);
        if (count > 0)
            return count;
        own->is_scanning = false;
        search->is_confirmed = may_end(search);
    }
    return begin_descent(search, &view, own, best, lead)
               ? descent_ask(&view, best.cost, rows, shape->host_rows)
               : 0;
}

static int ask(throng_host_search *search, double *rows)
{
    turns *own = search->state[AUTO_TURNS];
    const int count = choose_rows(search, rows);
    if (count > 0 && own->is_descending) {
        own->generations++;
        charge(own, (effort){0, trips_of_rows(search->shape, count, true)});
    }
    return count;
}

static void tell(throng_host_search *search, int row, const double *coordinates,
                 const throng_evaluation *evaluation)
{
    const descent_view view =
        descent_view_of(search, model_for(search->shape), search->state[AUTO_SLOPES]);
    turns *own = search->state[AUTO_TURNS];
    if (own->is_descending) {
        charge(own, (effort){1, 0});
        descent_tell(&view, row, coordinates, evaluation);
    } else {
        note_scanned(search->state[AUTO_CONFIRMATIONS], search->shape->dim, row, coordinates,
                     evaluation);
    }
    if (evaluation->cost < own->best_cost) {
        own->best_cost = evaluation->cost;
        memcpy(own->best_point, coordinates, (size_t)search->shape->dim * sizeof(double));
    }
}

/* A GPU that scores a source takes all of a gradient's rows at once. */
static int most_rows(const throng_shape *shape, int free)
{
    const double most_coordinates = 1 << 21;
    const int seats = shape->constants[CMA_SEATS];
    if (shape->is_fused)
        return (int)fmax(seats, fmin(2.0 * free, most_coordinates / shape->dim));
    return shape->is_paired || free > seats ? seats : (int)fmax(free, 2);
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
    shape->host_rows = most_rows(shape, free);
    shape->has_no_fixed_population = true;
    method->host_state_count = AUTO_ALL_ARRAYS - AUTO_KERNEL_ARRAYS;
    method->shared_bytes = shared_bytes;
    method->state_count = AUTO_ALL_ARRAYS;
    method->ask = ask;
    method->tell = tell;
    method->count_confirmations = confirmations_of;
}
