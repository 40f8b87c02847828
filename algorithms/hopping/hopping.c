#include <throng/plugin.h>

#include "hopping_kernel.h"

THRONG_EMBED(hopping_dynamics_text, "algorithms/hopping/dynamics.h");
THRONG_EMBED(hopping_kernel_text, "algorithms/hopping/hopping_kernel.h");

static const throng_option options[] = {
    [HOP_SOFTENING] = {"softening", THRONG_OPTION_INTEGER, "16", 0, 1e4, NULL,
                       "evaluations that turn an escape towards low barriers; at most a quarter of "
                       "the number of variables"},
    [HOP_MINIMA] = {"minima", THRONG_OPTION_INTEGER, "3", 1, 100, NULL,
                    "of the cost that an escape passes before it ends"},
    [HOP_FEEDBACK] = {"feedback", THRONG_OPTION_REAL, "1.1", 1, 10, NULL,
                      "factor by which the kinetic energy rises at a known minimum, and falls at a "
                      "new one"},
    [HOP_RESTART] = {"restart", THRONG_OPTION_INTEGER, "1000", 0, 1e9, NULL,
                     "hops without a better minimum after which a walker starts afresh; 0 never"},
};

static const char *const state_names[] = {
    [HOP_WALKERS] = "walkers", [HOP_VECTORS] = "vectors", [HOP_HISTORIES] = "histories"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t dim = (size_t)shape->dim;
    const size_t each[] = {[HOP_WALKERS] = sizeof(hop_walker),
                           [HOP_VECTORS] =
                               (HOP_ROWS * dim + THRONG_LBFGS_NUMBERS(dim)) * sizeof(double),
                           [HOP_HISTORIES] = sizeof(hop_history)};
    return (size_t)shape->population * each[array];
}

static int default_population(int dim)
{
    (void)dim;
    return 16;
}

/* Atoms move as one body only where no bound tells them apart. */
static bool has_one_range(const throng_shape *shape)
{
    for (int d = 1; d < shape->dim; d++)
        if (shape->lower[d] != shape->lower[0] || shape->upper[d] != shape->upper[0])
            return false;
    return true;
}

/* What fills an H100's 132 processors, since a seed must not depend on the card. Large problems
 * fill it with fewer, which then get further. */
static double gpu_walkers(int dim)
{
    return fmin(132 * (dim <= 256 ? 32 : 16), 1e7 / dim);
}

/* A walker needs some thousands of evaluations per variable to get anywhere. */
static throng_status adapt(const throng_host *host, throng_shape *shape, throng_method *method)
{
    (void)host, (void)method;
    shape->constants[HOP_ATOMS] = shape->has_atoms && has_one_range(shape) ? shape->dim / 3 : 0;
    const double most = shape->on_gpu ? gpu_walkers(shape->dim) : default_population(shape->dim);
    if (shape->population == 0)
        shape->population = (int)fmax(2, fmin(most, (double)shape->budget / 2500 / shape->dim));
    return THRONG_OK;
}

static const throng_method hopping = {
    .size = sizeof hopping,
    .name = "hopping",
    .help = "minima hopping, for an objective with a gradient; the population is the walkers",
    .kind = "gradient",
    .kernel = {"hopping_kernel.h", hopping_kernel_text},
    .preambles = {{"dynamics.h", hopping_dynamics_text}},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
    .adapt = adapt,
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &hopping);
}
