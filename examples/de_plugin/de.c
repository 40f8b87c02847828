/* A method from outside throng's tree: its descriptor. The phases are in de_kernel.h, which throng
 * compiles at run time for whichever back end runs them. */
#include <throng/plugin.h>

#include "de_kernel.h"

THRONG_EMBED(de_kernel_text, "de_kernel.h");

static const throng_option options[] = {
    [DE_WEIGHT] = {"weight", THRONG_OPTION_REAL, "0.6", 0, 2, NULL,
                   "factor on the difference of two members"},
    [DE_CROSSOVER] = {"crossover", THRONG_OPTION_REAL, "0.9", 0, 1, NULL,
                      "chance that a coordinate comes from the mutant"},
};

static const char *const state_names[] = {[DE_MEMBERS] = "members", [DE_COSTS] = "costs"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t per_member =
        array == DE_MEMBERS ? (size_t)shape->dim * shape->real_size : sizeof(double);
    return 2 * (size_t)shape->population * per_member;
}

static int default_population(int dim)
{
    return dim < 20 ? 20 + 4 * dim : 100;
}

static const throng_method de = {
    .size = sizeof de,
    .name = "example-de",
    .help = "differential evolution (DE/rand/1/bin)",
    .kind = "real",
    .kernel = {"de_kernel.h", de_kernel_text},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .min_population = 4,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &de);
}
