/* Descents by finite differences, as methods that restart from random points. */
#include <math.h>

#include "steps.h"

enum { RESTART };
enum { DESCENT, BOOK };

typedef struct restart_book {
    int64_t descents;
    double best_cost, cost_before; /* the second as this descent began */
} restart_book;

static const throng_option options[] = {
    [RESTART] = {"restart", THRONG_OPTION_CHOICE, "on", 0, 0, "off|on",
                 "begin again from a random point when a descent has ended"}};
static const char *const state_names[] = {[DESCENT] = "descent", [BOOK] = "book"};

static const descent_model *model_for(const throng_shape *shape)
{
    return shape->constants[0] ? &sqp_model : &lbfgs_model;
}

static size_t state_bytes(const throng_shape *shape, int array)
{
    return array == DESCENT ? descent_bytes(shape, model_for(shape)) : sizeof(restart_book);
}

static int ask(throng_host_search *search, double *rows)
{
    const throng_shape *shape = search->shape;
    const descent_view view = descent_view_of(search, model_for(shape), search->state[DESCENT]);
    restart_book *book = search->state[BOOK];
    const int count = descent_ask(&view, book->cost_before, rows, shape->population);
    if (count > 0 || (book->descents > 0 && !shape->options[RESTART]))
        return count;
    if (book->descents == 0)
        book->best_cost = INFINITY;
    book->cost_before = book->best_cost;
    if (book->descents++ == 0 && shape->start_count > 0)
        descent_begin_at_starts(&view, shape->start_count);
    else
        descent_begin(&view, search, NULL);
    return descent_ask(&view, book->cost_before, rows, shape->population);
}

static void tell(throng_host_search *search, int row, const double *coordinates,
                 const throng_evaluation *evaluation)
{
    const descent_view view =
        descent_view_of(search, model_for(search->shape), search->state[DESCENT]);
    restart_book *book = search->state[BOOK];
    book->best_cost = fmin(book->best_cost, evaluation->cost);
    descent_tell(&view, row, coordinates, evaluation);
}

/* Room for central differences. */
static int default_population(int dim)
{
    return dim < 128 ? 2 * dim : 256;
}

/* A step then takes an evaluation or two, where differences take one for each variable. */
static void suit_budget_to_formulas(throng_shape *shape)
{
    if (shape->find_slopes)
        shape->default_evals = 10000;
}

static throng_status adapt_lbfgs(const throng_host *host, throng_shape *shape,
                                 throng_method *method)
{
    if (shape->constraint_count > 0)
        return host->fail(THRONG_ERROR_INPUT, "lbfgs takes no constraints: use sqp");
    shape->constraint_count = 0;
    suit_budget_to_formulas(shape);
    if (shape->has_gradient)
        method->kind = "gradient";
    return THRONG_OK;
}

static throng_status adapt_sqp(const throng_host *host, throng_shape *shape, throng_method *method)
{
    if (shape->constraint_count < 0)
        return host->fail(THRONG_ERROR_INPUT,
                          "sqp must know how many constraints a program prints: "
                          "give --inequalities, even if it is 0");
    if (descent_count_free(shape) + shape->constraint_count > SQP_LARGEST_SIZE)
        return host->fail(THRONG_ERROR_INPUT,
                          "sqp takes at most %d variables and constraints together",
                          SQP_LARGEST_SIZE);
    shape->constants[0] = true;
    suit_budget_to_formulas(shape);
    if (shape->has_gradient)
        method->kind = "gradient";
    return THRONG_OK;
}

THRONG_PLUGIN(host, context)
{
    throng_method method = {
        .size = sizeof method,
        .name = "lbfgs",
        .help = "bounded quasi-Newton descents (L-BFGS) by finite differences, with restarts",
        .kind = "real",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .default_population = default_population,
        .state_names = state_names,
        .state_count = sizeof state_names / sizeof *state_names,
        .state_bytes = state_bytes,
        .adapt = adapt_lbfgs,
        .ask = ask,
        .tell = tell};
    const throng_status status = host->add_method(context, &method);
    method.name = "sqp";
    method.help = "sequential quadratic programming by finite differences, with restarts";
    method.adapt = adapt_sqp;
    return status == THRONG_OK ? host->add_method(context, &method) : status;
}
