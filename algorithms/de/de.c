#include "de_kernel.h"
#include "de_source.h"

THRONG_EMBED(de_kernel_text, "algorithms/de/de_kernel.h");

static const throng_option options[] = {
    [DE_VARIANT] = {"variant", THRONG_OPTION_CHOICE, "lshade", 0, 0, "lshade|rand1bin|lsrtde",
                    "L-SHADE and L-SRTDE learn the next two and shrink the population; rand1bin is "
                    "the classic"},
    [DE_SCALE] = {"scale", THRONG_OPTION_REAL, "0.5", 0, 2, NULL,
                  "for rand1bin, F: the weight of a difference"},
    [DE_CROSSOVER] =
        {"crossover", THRONG_OPTION_REAL, "0.9", 0, 1, NULL,
         "for rand1bin, CR: the share of coordinates that a trial takes from its mutant"},
};

static const char *const state_names[] = {
    [DE_POINTS] = "points",   [DE_MEMBERS] = "members", [DE_COSTS] = "costs",
    [DE_RANKING] = "ranking", [DE_HISTORY] = "history", [DE_CENSUS] = "census",
    [DE_RING] = "ring"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    const int variant = (int)shape->options[DE_VARIANT];
    const size_t size = (size_t)shape->population;
    const size_t entries = (size_t)de_entries(variant, 1) * size;
    const size_t bytes[] = {[DE_POINTS] = DE_ROWS * size * (size_t)shape->dim * shape->real_size,
                            [DE_MEMBERS] = 2 * entries * sizeof(de_member),
                            [DE_COSTS] = entries * sizeof(double),
                            [DE_RANKING] = entries * sizeof(throng_ranked),
                            [DE_HISTORY] = sizeof(de_history),
                            [DE_CENSUS] = sizeof(de_census),
                            [DE_RING] =
                                de_ring_bytes(variant == DE_LSRTDE ? shape->population : 0)};
    return bytes[array];
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    enum { COPYING_THREADS = 512 }; /* for the rows that join L-SRTDE's ring */
    const int entries = de_entries((int)shape->options[DE_VARIANT], shape->population);
    const throng_stage stages[] = {
        [DE_RANK] = {THRONG_STAGE_RANK, entries, DE_COSTS, DE_RANKING, .keep = entries},
        [DE_STEP] = {THRONG_STAGE_GROUP, 1,
                     .threads = entries > shape->population ? COPYING_THREADS : DE_PARTS},
        [DE_COUNT] = {THRONG_STAGE_CENSUS, .input = DE_CENSUS, .has_restarts = true}};
    *stage = stages[index];
}

static int default_population(int dim)
{
    return dim < 100 ? 18 * dim : 1800;
}

/* The usual populations are for 10,000 evaluations per variable, and too large for far fewer. */
static throng_status adapt(const throng_host *host, throng_shape *shape, throng_method *method)
{
    (void)host;
    enum { MOST_COORDINATES = 1 << 24 };
    const double least_generations = shape->options[DE_VARIANT] == DE_LSRTDE ? 400 : 150;
    const bool is_classic = shape->options[DE_VARIANT] == DE_CLASSIC;
    if (!is_classic)
        shape->no_effect[DE_SCALE] = shape->no_effect[DE_CROSSOVER] =
            "without variant=rand1bin: the others learn it by themselves";
    const double usual = default_population(shape->dim) * (is_classic ? 10 / 18.0 : 1);
    const double affordable =
        fmin((double)shape->budget / least_generations, (double)MOST_COORDINATES / shape->dim);
    if (shape->population == 0)
        shape->population = (int)fmax(fmin(rint(usual), affordable), 16);
    method->stage_count = is_classic ? 0 : DE_STAGES;
    method->preambles[0] = de_source;
    return THRONG_OK;
}

static const throng_method de = {
    .size = sizeof de,
    .name = "de",
    .help = "differential evolution: L-SHADE, L-SRTDE, or the classic rand/1/bin",
    .kind = "real",
    .kernel = {"de_kernel.h", de_kernel_text},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .min_population = DE_SMALLEST,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
    .describe_stage = describe_stage,
    .adapt = adapt,
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &de);
}
