#include <throng/plugin.h>

#include "aco_kernel.h"

THRONG_EMBED(aco_kernel_text, "algorithms/aco/aco_kernel.h");

/* clang-format off */
#define OPTIONS(xi, restart) {                                                                     \
    [ACO_ARCHIVE] = {"archive", THRONG_OPTION_INTEGER, "0", 0, 2e7, NULL,                          \
        "points that the colony remembers, at least 2; 0 for an eighth of the ants, at least 50"}, \
    [ACO_Q] = {"q", THRONG_OPTION_REAL, "0.1", 1e-9, 1e3, NULL,                                    \
        "share of the archive that guides most ants; smaller is greedier"},                        \
    [ACO_XI] = {"xi", THRONG_OPTION_REAL, xi, 1e-3, 10, NULL,                                      \
        "how far ants stray, relative to the archive's spread; smaller converges sooner"},         \
    [ACO_RESTART] = {"restart", THRONG_OPTION_INTEGER, restart, 0, 1e15, NULL,                     \
        "start afresh after this many generations without a better point, each counted as at "     \
        "least an archive's worth of ants; 0 never"}}
/* clang-format on */
static const throng_option options[] = OPTIONS("0.85", "50");
/* The pattern search spreads the ants too, and makes a generation long. */
static const throng_option hybrid_options[] = OPTIONS("0.7", "15");

static const char *const state_names[] = {
    [ACO_POINTS] = "points",         [ACO_COSTS] = "costs",     [ACO_RANKING] = "ranking",
    [ACO_DEVIATIONS] = "deviations", [ACO_WEIGHTS] = "weights", [ACO_PHEROMONE] = "pheromone"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t row = (size_t)shape->dim * shape->real_size;
    const size_t ants = (size_t)shape->population;
    const size_t size = (size_t)aco_archive_size(shape->population, shape->options[ACO_ARCHIVE]);
    const size_t bytes[] = {[ACO_POINTS] = (ants + 2 * size) * row,
                            [ACO_COSTS] = (ants + size) * sizeof(double),
                            [ACO_RANKING] = (ants + size) * sizeof(throng_ranked),
                            [ACO_DEVIATIONS] = size * row,
                            [ACO_WEIGHTS] = size * sizeof(uint32_t),
                            [ACO_PHEROMONE] = size * sizeof(uint32_t)};
    return bytes[array];
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    const int size = aco_archive_size(shape->population, shape->options[ACO_ARCHIVE]);
    stage->count = size;
    stage->once = index == ACO_WEIGH || index == ACO_ACCUMULATE;
    if (index == ACO_ACCUMULATE) {
        stage->kind = THRONG_STAGE_SCAN;
        stage->input = ACO_WEIGHTS;
        stage->output = ACO_PHEROMONE;
    } else if (index == ACO_RANK) {
        stage->kind = THRONG_STAGE_RANK;
        stage->count = shape->population + size;
        stage->keep = size;
        stage->input = ACO_COSTS;
        stage->output = ACO_RANKING;
    }
}

static int default_population(int dim)
{
    (void)dim;
    return 32;
}

static const throng_method aco = {
    .size = sizeof aco,
    .name = "aco",
    .help = "ant colony for real variables (ACO_R) with restarts",
    .kind = "real",
    .kernel = {"aco_kernel.h", aco_kernel_text},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
    .stage_count = ACO_STAGE_COUNT,
    .describe_stage = describe_stage,
    .gathers = true,
};

THRONG_PLUGIN(host, context)
{
    throng_method hybrid = aco;
    hybrid.name = "aco-ps";
    hybrid.help = "ant colony with a pattern search from every ant";
    hybrid.options = hybrid_options;
    hybrid.local = "pattern";
    const throng_status status = host->add_method(context, &aco);
    return status == THRONG_OK ? host->add_method(context, &hybrid) : status;
}
