/* Registers the 23 functions of classic_kernel.h, each with its box and its minimum. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <throng/plugin.h>
#include <throng/support/error.h>

#include "transform.h"

THRONG_EMBED(classic_kernel_text, "problems/classic/classic_kernel.h");

enum { DEFAULT_DIM = 30, MAX_DIM = 1000000, MAX_FIXED_DIM = 6 };

/* A function of any dimension is the same along every axis: it gives one coordinate of its
 * minimizer, and its minimum per dimension. */
typedef struct classic_function {
    const char *name, *help;
    int min_dim, max_dim;
    double lower, upper;
    double minimum;
    double minimizer[MAX_FIXED_DIM];
    double second_axis_offset; /* moves that axis's bounds */
} classic_function;

static const classic_function functions[] = {
    {"sphere", "sum of squares", 1, MAX_DIM, -100, 100, .minimum = 0},
    {"schwefel-2.22", "sum plus product of absolute values", 1, MAX_DIM, -10, 10, .minimum = 0},
    {"schwefel-1.2", "sum of squared prefix sums", 1, MAX_DIM, -100, 100, .minimum = 0},
    {"schwefel-2.21", "largest absolute value", 1, MAX_DIM, -100, 100, .minimum = 0},
    {"rosenbrock", "narrow curved valley", 2, MAX_DIM, -30, 30, .minimum = 0, .minimizer = {1}},
    {"step", "sphere with flat steps", 1, MAX_DIM, -100, 100, .minimum = 0},
    {"quartic", "weighted fourth powers, with noise", 1, MAX_DIM, -1.28, 1.28, .minimum = 0},
    {"schwefel-2.26", "many minima, the best far from the next best", 1, MAX_DIM, -500, 500,
     .minimum = -418.9828872724337, .minimizer = {420.96874635998205}},
    {"rastrigin", "sphere with a grid of deep minima", 1, MAX_DIM, -5.12, 5.12, .minimum = 0},
    {"ackley", "rippled plateau around a narrow funnel", 1, MAX_DIM, -32, 32, .minimum = 0},
    {"griewank", "wide bowl with fine, coupled ripples", 1, MAX_DIM, -600, 600, .minimum = 0},
    {"penalized-1", "coupled ripples inside steep walls at 10", 1, MAX_DIM, -50, 50, .minimum = 0,
     .minimizer = {-1}},
    {"penalized-2", "coupled ripples inside steep walls at 5", 1, MAX_DIM, -50, 50, .minimum = 0,
     .minimizer = {1}},
    {"foxholes", "25 holes in a plateau", 2, 2, -65.536, 65.536, .minimum = 0.9980038377944502,
     .minimizer = {-31.97833483565697, -31.978334837300796}},
    {"kowalik", "least-squares fit of a rational model", 4, 4, -5, 5,
     .minimum = 0.00030748598780560606,
     .minimizer = {0.1928334529825086, 0.19083623878262915, 0.12311729627785713,
                   0.13576598998153702}},
    {"six-hump-camel", "six minima, two of them global", 2, 2, -5, 5,
     .minimum = -1.0316284534898774, .minimizer = {0.08984201310031806, -0.7126564030207396}},
    {"branin", "three global minima along a valley", 2, 2, -5, 10, .minimum = 0.3978873577297383,
     .minimizer = {3.141592653589793, 2.275}, .second_axis_offset = 5},
    {"goldstein-price", "steep polynomial with four minima", 2, 2, -2, 2, .minimum = 3,
     .minimizer = {0, -1}},
    {"hartmann-3", "four Gaussian wells", 3, 3, 0, 1, .minimum = -3.8627821478207554,
     .minimizer = {0.11461433858967197, 0.5556488499718569, 0.8525469535208657}},
    {"hartmann-6", "four Gaussian wells", 6, 6, 0, 1, .minimum = -3.3223680114155147,
     .minimizer = {0.20168951100670543, 0.15001069182345797, 0.476873974221897, 0.2753324304940561,
                   0.31165161660011326, 0.6573005340656203}},
    {"shekel-5", "five narrow wells", 4, 4, 0, 10, .minimum = -10.153199679058227,
     .minimizer = {4.000037152819676, 4.00013327659156, 4.000037152819676, 4.00013327659156}},
    {"shekel-7", "seven narrow wells", 4, 4, 0, 10, .minimum = -10.40294056681866,
     .minimizer = {4.000572916185823, 4.000689366185305, 3.9994897088591506, 3.9996061588586316}},
    {"shekel-10", "ten narrow wells", 4, 4, 0, 10, .minimum = -10.536409816692043,
     .minimizer = {4.000746531592046, 4.000592934138532, 3.9996633980403224, 3.9995098005868077}},
};

static bool is_scalable(const classic_function *function)
{
    return function->min_dim < function->max_dim;
}

/* `room` has four rows of `dim` numbers, and then a square matrix of `rows`. */
static throng_status add_arrays(const classic_function *function, bool is_moved, int dim, int rows,
                                double *room, throng_problem *problem)
{
    double *lower = room;
    double *upper = room + dim;
    double *shift = room + 2 * dim;
    double *minimizer = room + 3 * dim;
    double *rotation = room + 4 * dim;
    for (int d = 0; d < dim; d++) {
        const double offset = d == 1 ? function->second_axis_offset : 0;
        lower[d] = function->lower + offset;
        upper[d] = function->upper + offset;
        minimizer[d] = function->minimizer[is_scalable(function) ? 0 : d];
    }
    TRY(throng_problem_set_bounds(problem, lower, upper));
    if (!is_moved)
        return THRONG_OK;
    classic_shift(function->name, dim, lower, upper, shift);
    classic_rotation(function->name, rows, rotation);
    TRY(throng_problem_add_data(problem, "shift", shift, 1, dim));
    TRY(throng_problem_add_data(problem, "minimizer", minimizer, 1, dim));
    TRY(throng_problem_add_data(problem, "rotation", rotation, rows, rows));
    return throng_problem_set_scratch(problem, dim);
}

static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    const classic_function *function = family->details;
    const bool is_rotated = strcmp(variant, "rotated") == 0;
    const bool is_moved = is_rotated || strcmp(variant, "shifted") == 0;
    if (*variant && !is_moved)
        return fail_input("%s has no variant '%s': use shifted or rotated", family->name, variant);
    if (is_rotated && dim > CLASSIC_MAX_ROTATED_DIM)
        return fail_input("%s:rotated takes at most %d dimensions, not %d", family->name,
                          CLASSIC_MAX_ROTATED_DIM, dim);
    const int rows = is_rotated ? dim : 1;
    double *room = calloc(4 * (size_t)dim + (size_t)rows * (size_t)rows, sizeof *room);
    const throng_status status =
        room ? add_arrays(function, is_moved, dim, rows, room, problem) : fail_memory();
    free(room);
    TRY(status);

    char entry[32];
    snprintf(entry, sizeof entry, "%s_%s", function->name, is_moved ? "moved" : "plain");
    for (char *mark = entry; (mark = strpbrk(mark, "-."));)
        *mark = '_';
    TRY(host->set_source(problem, &(throng_source){"classic_kernel.h", classic_kernel_text},
                         entry));
    host->set_optimum(problem, function->minimum * (is_scalable(function) ? dim : 1));
    return THRONG_OK;
}

THRONG_PLUGIN(host, context)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        const classic_function *function = &functions[i];
        const throng_family family = {
            .size = sizeof family,
            .name = function->name,
            .help = function->help,
            .kind = "real",
            .variants = "shifted|rotated",
            .default_dim = is_scalable(function) ? DEFAULT_DIM : function->min_dim,
            .min_dim = function->min_dim,
            .max_dim = function->max_dim,
            .details = function,
            .define = define,
        };
        TRY(host->add_family(context, &family)); /* which copies it */
    }
    return THRONG_OK;
}
