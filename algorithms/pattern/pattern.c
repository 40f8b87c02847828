#include <throng/plugin.h>

#include "pattern_kernel.h"

THRONG_EMBED(pattern_kernel_text, "algorithms/pattern/pattern_kernel.h");

static const throng_option options[] = {
    [PATTERN_RESTART] =
        {"restart", THRONG_OPTION_INTEGER, "15", 0, 1e15, NULL,
         "a searcher starts afresh after this many generations without a better point; 0 never"},
};

static const char *const state_names[] = {
    [PATTERN_BASES] = "bases", [PATTERN_MOVES] = "moves", [PATTERN_SEARCHERS] = "searchers"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t row = (size_t)shape->dim * shape->real_size;
    return (size_t)shape->population *
           (array == PATTERN_SEARCHERS ? sizeof(pattern_searcher) : row);
}

static int default_population(int dim)
{
    (void)dim;
    return 4;
}

static const throng_method pattern = {
    .size = sizeof pattern,
    .name = "pattern",
    .help = "pattern search (Hooke and Jeeves) from several points, with restarts",
    .kind = "real",
    .kernel = {"pattern_kernel.h", pattern_kernel_text},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
    .local = "pattern",
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &pattern);
}
