#include <throng/plugin.h>

#include "pso_kernel.h"

THRONG_EMBED(pso_kernel_text, "algorithms/pso/pso_kernel.h");

/* The standard's coefficients: 1 / (2 ln 2) and 1/2 + ln 2. */
/* clang-format off */
#define OPTIONS(restart, straight) {                                                               \
    [PSO_TOPOLOGY] = {"topology", THRONG_OPTION_CHOICE, "random", 0, 0, "global|ring|random",      \
        "whom a particle learns from: the whole swarm, its two neighbours, or random informants"}, \
    [PSO_INERTIA] = {"inertia", THRONG_OPTION_REAL, "0.7213475204444817", 0, 1, NULL,              \
        "share of its velocity that a particle keeps"},                                            \
    [PSO_COGNITIVE] = {"cognitive", THRONG_OPTION_REAL, "1.1931471805599454", 0, 4, NULL,          \
        "greatest pull toward the particle's own best point"},                                     \
    [PSO_SOCIAL] = {"social", THRONG_OPTION_REAL, "1.1931471805599454", 0, 4, NULL,                \
        "greatest pull toward its informants' best point"},                                        \
    [PSO_INFORMANTS] = {"informants", THRONG_OPTION_INTEGER, "3", 1, 32, NULL,                     \
        "mean number of informants in the random topology"},                                       \
    [PSO_RESTART] = {"restart", THRONG_OPTION_INTEGER, restart, 0, 1e15, NULL,                     \
        "start afresh after this many generations without a better point; 0 never"},               \
    [PSO_STRAIGHT] = {"straight", THRONG_OPTION_REAL, straight, 0, 1, NULL,                        \
        "share of moves with the same pulls on every coordinate, falling to none at 29 "           \
        "variables; 0 is the standard"}}
/* clang-format on */
static const throng_option options[] = OPTIONS("200", "0.85");
static const throng_option hybrid_options[] = OPTIONS("20", "0"); /* its generations are long */

static const char *const state_names[] = {[PSO_POINTS] = "points", [PSO_PARTICLES] = "particles"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t row = (size_t)shape->dim * shape->real_size;
    const size_t per_particle[] = {
        [PSO_POINTS] = PSO_SLOTS * row, [PSO_PARTICLES] = 2 * sizeof(pso_particle)};
    return (size_t)shape->population * per_particle[array];
}

static int default_population(int dim)
{
    (void)dim;
    return 40;
}

static throng_status adapt(const throng_host *host, throng_shape *shape, throng_method *method)
{
    (void)host, (void)method;
    if (shape->options[PSO_TOPOLOGY] != PSO_RANDOM)
        shape->no_effect[PSO_INFORMANTS] = "without topology=random";
    return THRONG_OK;
}

static const throng_method pso = {
    .size = sizeof pso,
    .name = "pso",
    .help = "particle swarm (Standard PSO 2006, synchronous) with straight moves and restarts",
    .kind = "real",
    .priority = 1,
    .kernel = {"pso_kernel.h", pso_kernel_text},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .min_population = 2,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
    .gathers = true,
    .adapt = adapt,
};

THRONG_PLUGIN(host, context)
{
    throng_method hybrid = pso;
    hybrid.name = "pso-ps";
    hybrid.help = "particle swarm with a pattern search from every particle";
    hybrid.priority = 0;
    hybrid.options = hybrid_options;
    hybrid.local = "pattern";
    const throng_status status = host->add_method(context, &pso);
    return status == THRONG_OK ? host->add_method(context, &hybrid) : status;
}
