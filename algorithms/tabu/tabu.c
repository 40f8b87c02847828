#include "tabu.h"

#include <string.h>

#include "tabu_options.h"

THRONG_EMBED(tabu_options_text, "algorithms/tabu/tabu_options.h");

static const throng_option options[] = {
    [TABU_NEIGHBOURS] =
        {"neighbours", THRONG_OPTION_INTEGER, "0", 0, 1e7, NULL,
         "scored for each move; 0 for 16 real points, or all swaps up to 2,048. Not for "
         "an assignment"},
    [TABU_TENURE] = {"tenure", THRONG_OPTION_REAL, "2", 0, 15, NULL,
                     "longest ban on undoing a swap, in moves per item; for reals, a region is "
                     "banned for 4 times this many moves, at most 15"},
    [TABU_PATIENCE] = {"patience", THRONG_OPTION_REAL, "5", 0.01, 1e5, NULL,
                       "moves without a better point that end a walk, per item or variable"},
    [TABU_CROSSOVER] = {"crossover", THRONG_OPTION_REAL, "0.5", 0, 1, NULL,
                        "share of walks that begin between two elites"},
    [TABU_PERTURBATION] =
        {"perturbation", THRONG_OPTION_REAL, "0.25", 0, 1, NULL,
         "random swaps per item, or share of variables drawn anew, as a walk begins; at most"},
    [TABU_RESTART] = {"restart", THRONG_OPTION_INTEGER, "100", 0, 1e15, NULL,
                      "a pool of permutations starts afresh after about this many walks each "
                      "without a better one; 0 never"},
};

int tabu_list_free(const throng_shape *shape, int *list)
{
    int count = 0;
    for (int d = 0; d < shape->dim; d++) {
        if (shape->lower[d] < shape->upper[d] && list)
            list[count] = d;
        count += shape->lower[d] < shape->upper[d];
    }
    return count;
}

static throng_status adapt(const throng_host *host, throng_shape *shape, throng_method *method)
{
    method->preambles[0] = (throng_source){"tabu_options.h", tabu_options_text};
    /* With fewer than two free items there is no swap, and so no board. */
    if (strcmp(shape->kind, "assignment") == 0 && tabu_list_free(shape, NULL) >= 2)
        return tabu_suit_assignment(host, shape, method);
    if (strcmp(shape->kind, "real") != 0)
        return tabu_suit_swaps(host, shape, method);
    tabu_suit_reals(shape, method);
    return THRONG_OK;
}

static int default_population(int dim)
{
    (void)dim;
    return 4;
}

static const throng_method tabu = {
    .size = sizeof tabu,
    .name = "tabu",
    .help = "tabu searches side by side, which share their best; the population is their number",
    .kind = "real|permutation",
    .kernel = {"chosen for the problem", ""},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .default_population = default_population,
    .adapt = adapt,
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &tabu);
}
