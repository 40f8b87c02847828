#include <throng/plugin.h>

#include "champions.h"
#include "mmas_kernel.h"
#include "terrain.h"

THRONG_EMBED(mmas_graph_text, "algorithms/mmas/graph.h");
THRONG_EMBED(mmas_ant_text, "algorithms/mmas/ant.h");
THRONG_EMBED(mmas_construction_text, "algorithms/mmas/construction.h");
THRONG_EMBED(mmas_local_search_text, "algorithms/mmas/local_search.h");
THRONG_EMBED(mmas_kernel_text, "algorithms/mmas/mmas_kernel.h");

static const throng_option options[] = {
    [MMAS_CONSTRUCTION] = {"construction", THRONG_OPTION_CHOICE, "auto", 0, 0, "auto|full|focused",
                           "an ant builds a whole tour, or changes its colony's in one place; auto "
                           "focuses, unless there are few cities or no local search"},
    [MMAS_LOCAL_SEARCH] = {"local_search", THRONG_OPTION_CHOICE, "3-opt", 0, 0, "3-opt|2-opt|none",
                           "that improves each ant's tour; 3-opt includes 2-opt and Or-opt"},
    [MMAS_CANDIDATES] = {"candidates", THRONG_OPTION_INTEGER, "10", 2, MMAS_WIDEST, NULL,
                         "cities near each city that an ant and its local search try"},
    [MMAS_COLONIES] = {"colonies", THRONG_OPTION_INTEGER, "0", 0, 1e5, NULL,
                       "of focused ants, which share the trail; 0 for more the fewer the cities"},
    [MMAS_ALPHA] = {"alpha", THRONG_OPTION_REAL, "1", 0, 10, NULL, "exponent of the trail"},
    [MMAS_BETA] = {"beta", THRONG_OPTION_REAL, "2", 0, 10, NULL, "exponent of 1 / distance"},
    [MMAS_EVAPORATION] = {"evaporation", THRONG_OPTION_REAL, "0", 0, 1, NULL,
                          "share of the trail that is lost while each colony deposits once; 0 for "
                          "0.5 with focus, else 0.2, or 0.02 without local search"},
    [MMAS_NEW_EDGES] = {"new_edges", THRONG_OPTION_INTEGER, "8", 1, 1e6, NULL,
                        "that a focused ant takes before it stops"},
    [MMAS_TOLERANCE] =
        {"tolerance", THRONG_OPTION_REAL, "0.3", 0, 1e6, NULL,
         "a focused colony may take a tour that is longer by up to this many mean legs"},
    [MMAS_RESTART] =
        {"restart", THRONG_OPTION_INTEGER, "-1", -1, 1e15, NULL,
         "start afresh after this many generations without a better tour, or as many as that one "
         "took; 0 never; -1 for 5,000 with focus, else 250, or 1,000 without local search"},
    [MMAS_LOWER_LIMIT] = {"lower_limit", THRONG_OPTION_REAL, "0", 0, 1, NULL,
                          "of the trail, as a share of the upper one; 0 for 0.02 with focus, else "
                          "1 / (2 cities)"},
    [MMAS_DEEP_SEARCH] =
        {"deep_search", THRONG_OPTION_REAL, "1", 0, 1000, NULL,
         "effort on Lin-Kernighan search and crossover of focused colonies' tours, "
         "beside the usual; 0 for none"},
};

static const char *const state_names[] = {
    [MMAS_TERRAIN] = "terrain", [MMAS_SOURCES] = "sources",    [MMAS_SOURCE_COSTS] = "source costs",
    [MMAS_TOURS] = "tours",     [MMAS_COSTS] = "costs",        [MMAS_ROOM] = "room",
    [MMAS_CENSUS] = "census",   [MMAS_CHAMPIONS] = "champions"};

static int node_count(const throng_shape *shape)
{
    return shape->constants[MMAS_PLACES] + shape->constants[MMAS_IS_OPEN];
}

static int source_count(const throng_shape *shape)
{
    return shape->constants[MMAS_IS_FOCUSED] ? shape->constants[MMAS_COLONY_COUNT]
                                             : MMAS_FULL_SOURCES;
}

static bool searches_deeply(const throng_shape *shape)
{
    enum { FEWEST_PLACES = 30 };
    return shape->takes_host_part && shape->constants[MMAS_IS_FOCUSED] &&
           shape->constants[MMAS_PLACES] >= FEWEST_PLACES && shape->options[MMAS_DEEP_SEARCH] > 0 &&
           shape->options[MMAS_LOCAL_SEARCH] == MMAS_THREE_OPT;
}

static size_t state_bytes(const throng_shape *shape, int array)
{
    if (array == MMAS_CHAMPIONS)
        return mmas_champions_bytes(shape);
    const int *constants = shape->constants;
    const size_t nodes = (size_t)node_count(shape);
    const size_t sources = (size_t)source_count(shape);
    const size_t ants = (size_t)shape->population;
    const size_t bytes[] = {[MMAS_TERRAIN] = mmas_layout_for(shape).size,
                            [MMAS_SOURCES] = sources * 2 * nodes * sizeof(int),
                            [MMAS_SOURCE_COSTS] = sources * sizeof(double),
                            [MMAS_TOURS] = ants * nodes * sizeof(int),
                            [MMAS_COSTS] = ants * sizeof(double),
                            [MMAS_ROOM] =
                                constants[MMAS_IS_OPEN] ? ants * 2 * nodes * sizeof(int) : 0,
                            [MMAS_CENSUS] = sizeof(int32_t)};
    return bytes[array];
}

/* What the host reads of the terrain never changes. */
static size_t shared_bytes(const throng_shape *shape, int array)
{
    return array == MMAS_SOURCES || array == MMAS_CENSUS ? state_bytes(shape, array) : 0;
}

/* The deep search knows a tour's length already. */
static void tell(throng_host_search *search, int row, const double *coordinates,
                 const throng_evaluation *evaluation)
{
    (void)search, (void)row, (void)coordinates, (void)evaluation;
}

static void add_deep_search(throng_shape *shape, throng_method *method)
{
    shape->host_rows = 1;
    method->ask = mmas_ask_champions;
    method->tell = tell;
    method->state_count++;
    method->host_state_count = 1;
    method->shared_bytes = shared_bytes;
}

static void fill_state(const throng_shape *shape, int array, void *bytes)
{
    (void)array;
    mmas_fill_terrain(shape, shape->options[MMAS_BETA], bytes);
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    const int *constants = shape->constants;
    if (index == MMAS_ADOPT) {
        stage->count = source_count(shape);
    } else if (index == MMAS_DEPOSIT) {
        const int edges = node_count(shape) * constants[MMAS_WIDTH];
        stage->count = edges / MMAS_EDGES_PER_ITEM + 1;
    } else {
        stage->kind = THRONG_STAGE_CENSUS;
        stage->input = MMAS_CENSUS;
    }
}

static int default_population(int dim)
{
    (void)dim;
    return 32;
}

/* What fills an H100's 132 processors, since a seed must not depend on the card; and fewer where
 * their tours would take gigabytes. */
static int gpu_ants(int cities)
{
    return 132 * (int)fmax(1, fmin(16, 1.5e5 / cities));
}

/* Colonies pay once each has had time to settle, which takes the longer the more cities. */
static int usual_colonies(const throng_shape *shape)
{
    if (!shape->constants[MMAS_IS_FOCUSED])
        return 1;
    const double affordable = (shape->on_gpu ? 2e8 : 5e7) / node_count(shape) / node_count(shape);
    return (int)fmax(1, fmin(affordable, shape->population / (shape->on_gpu ? 64.0 : 8.0)));
}

static bool is_focused(const throng_shape *shape)
{
    enum { FEWEST_TO_FOCUS = 30 };
    const double *chosen = shape->options;
    if (chosen[MMAS_CONSTRUCTION] != MMAS_AUTO)
        return chosen[MMAS_CONSTRUCTION] == MMAS_FOCUSED;
    return chosen[MMAS_COLONIES] > 1 ||
           (shape->dim >= FEWEST_TO_FOCUS && chosen[MMAS_LOCAL_SEARCH] != MMAS_NO_SEARCH);
}

/* Seconds rather than minutes. A whole tour costs about as much as a focused one per 100 cities. */
static int64_t usual_budget(const throng_shape *shape)
{
    const double cities = shape->dim;
    const double focused = shape->on_gpu ? fmin(2000 * cities, 1e7) : fmin(100 * cities, 1e5);
    const double dearness = shape->constants[MMAS_IS_FOCUSED] ? 1 : fmax(1, cities / 100);
    const double most = searches_deeply(shape) ? mmas_deep_budget(shape) : INFINITY;
    return (int64_t)fmax(fmin(focused / dearness, most), 4.0 * shape->population);
}

static throng_status adapt(const throng_host *host, throng_shape *shape, throng_method *method)
{
    const double *chosen = shape->options;
    int *constants = shape->constants;
    constants[MMAS_IS_FOCUSED] = is_focused(shape);
    if (!mmas_survey(shape, constants[MMAS_IS_FOCUSED]))
        return host->fail(THRONG_ERROR_MEMORY, "no memory to sort the cities");
    if (constants[MMAS_IS_DIRECTED] && chosen[MMAS_LOCAL_SEARCH] == MMAS_TWO_OPT)
        return host->fail(THRONG_ERROR_INPUT,
                          "2-opt needs distances that are the same both ways; 3-opt does not");
    if (!constants[MMAS_IS_FOCUSED] && chosen[MMAS_COLONIES] > 1)
        return host->fail(THRONG_ERROR_INPUT, "several colonies need construction=focused");
    if (!constants[MMAS_IS_FOCUSED])
        shape->no_effect[MMAS_NEW_EDGES] = shape->no_effect[MMAS_TOLERANCE] =
            "without construction=focused";
    constants[MMAS_WIDTH] = (int)fmin(chosen[MMAS_CANDIDATES], node_count(shape) - 1);

    if (shape->population == 0)
        shape->population =
            (int)fmax(shape->on_gpu ? gpu_ants(shape->dim) : default_population(shape->dim),
                      chosen[MMAS_COLONIES]);
    constants[MMAS_COLONY_COUNT] =
        chosen[MMAS_COLONIES] > 0 ? (int)chosen[MMAS_COLONIES] : usual_colonies(shape);
    method->min_population = constants[MMAS_COLONY_COUNT];
    shape->default_evals = usual_budget(shape);
    if (searches_deeply(shape))
        add_deep_search(shape, method);
    else if (chosen[MMAS_DEEP_SEARCH] > 0)
        shape->no_effect[MMAS_DEEP_SEARCH] =
            "below 30 cities, without focused ants and 3-opt, or for several runs on a GPU";
    return THRONG_OK;
}

static const throng_method mmas = {
    .size = sizeof mmas,
    .name = "mmas",
    .help = "MAX-MIN Ant System with candidate lists and local search; the population is the ants",
    .kind = "tour",
    .kernel = {"mmas_kernel.h", mmas_kernel_text},
    .preambles = {{"graph.h", mmas_graph_text},
                  {"ant.h", mmas_ant_text},
                  {"construction.h", mmas_construction_text},
                  {"local_search.h", mmas_local_search_text}},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = MMAS_CHAMPIONS,
    .state_bytes = state_bytes,
    .stage_count = MMAS_STAGES,
    .describe_stage = describe_stage,
    .adapt = adapt,
    .fill_state = fill_state,
    .filled_count = 1,
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &mmas);
}
