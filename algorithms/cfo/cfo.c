#include <throng/plugin.h>

#include "cfo_kernel.h"

THRONG_EMBED(cfo_kernel_text, "algorithms/cfo/cfo_kernel.h");
THRONG_EMBED(cfo_forces_text, "algorithms/cfo/cfo_forces.cuh");

/* Past this a probe and its pull are far more than a GPU thread's registers. */
enum { LARGEST_TUNED_DIM = 128 };

/* Roughly how many pulls take as long as proposing and scoring a point. */
enum { PAIRS_PER_PROPOSAL = 64 };

static const throng_option options[] = {
    [CFO_VARIANT] = {"variant", THRONG_OPTION_CHOICE, "parameter-free", 0, 0,
                     "parameter-free|pseudo-random",
                     "a set of constants; pseudo-random shrinks the box more slowly"},
    [CFO_SWEEP] = {"sweep", THRONG_OPTION_CHOICE, "on", 0, 0, "off|on",
                   "divide the probes among systems of several sizes and every gamma, or make them "
                   "one system"},
    [CFO_GAMMA] = {"gamma", THRONG_OPTION_REAL, "0.5", 0, 1, NULL,
                   "with sweep=off, where on the box's diagonal the first probes' lines cross"},
    [CFO_MASS] = {"mass", THRONG_OPTION_CHOICE, "relative", 0, 0, "relative|absolute",
                  "measure values by their spread and lengths by the box, or take both as they "
                  "are"},
    [CFO_POWER] = {"power", THRONG_OPTION_CHOICE, "2", 0, 0, "2|1",
                   "the exponent of both mass and distance in a force"},
    [CFO_TOLERANCE] = {"tolerance", THRONG_OPTION_REAL, "1e-6", 0, 1e300, NULL,
                       "a system stops once its best value moves by less than this mass; 0 never"},
};

static const char *const state_names[] = {
    [CFO_SYSTEMS] = "systems",     [CFO_BOXES] = "boxes",
    [CFO_POSITIONS] = "positions", [CFO_COSTS] = "costs",
    [CFO_EXTREMES] = "extremes",   [CFO_TURNED] = "turned",
    [CFO_PULLS] = "pulls",         [CFO_SLICE_PULLS] = "slice_pulls",
    [CFO_SEATS] = "seats",         [CFO_CANDIDATES] = "candidates"};

static int system_count(const throng_shape *shape)
{
    return cfo_system_count(shape->dim, shape->options[CFO_SWEEP] != 0);
}

static int bundle_count(const throng_shape *shape)
{
    return cfo_bundles_before(shape->population, system_count(shape));
}

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t row = (size_t)shape->dim * shape->real_size;
    const size_t systems = (size_t)system_count(shape);
    const size_t bundles = (size_t)bundle_count(shape);
    const size_t slots = bundles * CFO_BUNDLE;
    const size_t bytes[] = {[CFO_SYSTEMS] = systems * sizeof(cfo_system),
                            [CFO_BOXES] = 3 * systems * row,
                            [CFO_POSITIONS] = 2 * slots * row,
                            [CFO_COSTS] = slots * sizeof(double),
                            [CFO_EXTREMES] = bundles * sizeof(cfo_extremes),
                            [CFO_TURNED] = slots * row,
                            [CFO_PULLS] = slots * row,
                            [CFO_SLICE_PULLS] = slots * row,
                            [CFO_SEATS] = (size_t)shape->population * sizeof(cfo_seat),
                            [CFO_CANDIDATES] = sizeof(int32_t)};
    return bytes[array];
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    if (index == CFO_COUNT) {
        stage->kind = THRONG_STAGE_CENSUS;
        stage->input = CFO_CANDIDATES;
        return;
    }
    stage->count = index == CFO_REVIEW ? system_count(shape) : bundle_count(shape);
    stage->tuned = index == CFO_ATTRACT && shape->dim <= LARGEST_TUNED_DIM;
    if (index == CFO_ATTRACT) {
        stage->threads = CFO_SLICES * CFO_BUNDLE;
        const double pairs = (double)shape->population * shape->population / system_count(shape);
        stage->effort = pairs * shape->dim / PAIRS_PER_PROPOSAL;
    }
}

/* The whole sweep: a share is two probes per axis. */
static int default_population(int dim)
{
    return cfo_shares_before(cfo_system_count(dim, true)) * 2 * dim;
}

/* The default budget lets the sweep end by itself, unless a local step takes from it. */
static throng_status adapt(const throng_host *host, throng_shape *shape, throng_method *method)
{
    (void)host, (void)method;
    const int64_t probes = shape->population ? shape->population : default_population(shape->dim);
    shape->no_effect[CFO_GAMMA] = shape->options[CFO_SWEEP] ? "with sweep=on" : NULL;
    shape->default_evals = probes * (CFO_MOST_STEPS + 2);
    return THRONG_OK;
}

static const throng_method cfo = {
    .size = sizeof cfo,
    .name = "cfo",
    .help = "central force optimisation: deterministic, and drawn to the middle of the box",
    .kind = "real",
    .kernel = {"cfo_kernel.h", cfo_kernel_text},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .min_population = 2,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
    .stage_count = CFO_STAGE_COUNT,
    .describe_stage = describe_stage,
    .gpu_kernel = {"cfo_forces.cuh", cfo_forces_text},
    .gathers = true,
    .adapt = adapt,
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &cfo);
}
