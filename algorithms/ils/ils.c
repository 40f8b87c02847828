#include <string.h>

#include <throng/patching.h>
#include <throng/plugin.h>

#include "ils_kernel.h"

THRONG_EMBED(ils_kernel_text, "algorithms/ils/ils_kernel.h");

static const throng_option options[] = {
    [ILS_WALKERS] = {"walkers", THRONG_OPTION_INTEGER, "0", 0, 1e6, NULL,
                     "that share the population; 0 for one to each 16 candidates"},
    [ILS_MOVES] = {"moves", THRONG_OPTION_INTEGER, "64", 1, 4096, NULL,
                   "scored on 32 scenarios, of which the best becomes a candidate"},
    [ILS_PATIENCE] = {"patience", THRONG_OPTION_REAL, "20", 0, 1e9, NULL,
                      "moves without a gain that end a descent, per customer"},
    [ILS_RESTART] = {"restart", THRONG_OPTION_INTEGER, "20", 0, 1e15, NULL,
                     "descents without a better tour after which a walker starts afresh; 0 never"},
};

/* ---- What the host works out ---- */

enum { MOST_STOPS = 1024 };

/* The stop with the least key that is not yet taken, or -1. It is taken now. */
static int take_least(const double *keys, int stride, int count, bool *taken)
{
    int least = -1;
    for (int stop = 0; stop < count; stop++)
        if (!taken[stop] && (least < 0 || keys[stop * stride] < keys[least * stride]))
            least = stop;
    if (least >= 0)
        taken[least] = true;
    return least;
}

static bool is_road(const void *subject, int from, int to)
{
    const throng_shape *shape = subject;
    return !shape->constants[ILS_LACKS_ROADS] ||
           shape->matrices[THRONG_DETOURS].values[to * shape->dim + from] == 0;
}

/* Infinite where the road is absent. Returns `times`. */
static const double *roads_from(const throng_shape *shape, int stop, double *times)
{
    const double *legs = shape->matrices[THRONG_LEGS].values + stop; /* a column */
    for (int to = 0; to < shape->dim; to++)
        times[to] = is_road(shape, stop, to) ? legs[to * shape->dim] : INFINITY;
    return times;
}

static void fill_first_tours(const throng_shape *shape, int *by_deadline)
{
    const int n = shape->dim;
    const int depot = (int)shape->lower[0];
    const double *deadlines = shape->matrices[THRONG_CUSTOMERS].values + THRONG_DEADLINE;
    int *by_distance = by_deadline + n;
    bool taken[ILS_FIRST_TOUR_COUNT][MOST_STOPS] = {{false}};
    double times[MOST_STOPS];
    taken[0][depot] = taken[1][depot] = true;
    by_deadline[0] = by_distance[0] = depot;
    for (int i = 1; i < n; i++) {
        by_deadline[i] = take_least(deadlines, THRONG_CUSTOMER_FIELDS, n, taken[0]);
        by_distance[i] = take_least(roads_from(shape, by_distance[i - 1], times), 1, n, taken[1]);
    }
    for (int i = 0; shape->constants[ILS_LACKS_ROADS] && i < ILS_FIRST_TOUR_COUNT; i++)
        throng_keep_to_roads(is_road, shape, n, by_deadline + i * n);
}

/* Other customers, who repeat if there are few. */
static void fill_neighbours(const throng_shape *shape, int *neighbours)
{
    for (int stop = 0; stop < shape->dim; stop++, neighbours += ILS_NEIGHBOUR_COUNT) {
        bool taken[MOST_STOPS] = {false};
        double times[MOST_STOPS];
        roads_from(shape, stop, times);
        taken[stop] = taken[(int)shape->lower[0]] = true;
        for (int k = 0, found = 0; k < ILS_NEIGHBOUR_COUNT; k++) {
            const int next = take_least(times, 1, shape->dim, taken);
            const bool is_new = found == 0 || (next >= 0 && times[next] < INFINITY);
            neighbours[k] = is_new ? next : neighbours[k % found];
            found += is_new;
        }
    }
}

/* ---- The descriptor ---- */

static const char *const state_names[] = {[THRONG_LEGS] = "legs",
                                          [THRONG_CUSTOMERS] = "customers",
                                          [THRONG_SCENARIOS] = "scenarios",
                                          [THRONG_DETOURS] = "detours",
                                          [ILS_FIRST_TOURS] = "first tours",
                                          [ILS_NEIGHBOURS] = "neighbours",
                                          [ILS_RECORDS] = "walkers",
                                          [ILS_TOURS] = "tours",
                                          [ILS_PROPOSALS] = "proposals",
                                          [ILS_COSTS] = "costs"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    if (array == THRONG_DETOURS && !shape->constants[ILS_LACKS_ROADS])
        return 0;
    if (array < THRONG_ROUND_ARRAYS)
        return (size_t)shape->matrices[array].rows * (size_t)shape->matrices[array].columns *
               sizeof(double);
    const size_t row = (size_t)shape->dim * sizeof(int);
    const size_t walkers = (size_t)shape->constants[ILS_WALKER_COUNT];
    const size_t bytes[] = {[ILS_FIRST_TOURS] = ILS_FIRST_TOUR_COUNT * row,
                            [ILS_NEIGHBOURS] = ILS_NEIGHBOUR_COUNT * row,
                            [ILS_RECORDS] = walkers * sizeof(ils_walker),
                            [ILS_TOURS] = 3 * walkers * row,
                            [ILS_PROPOSALS] = (size_t)shape->population * row,
                            [ILS_COSTS] = (size_t)shape->population * sizeof(double)};
    return bytes[array];
}

static void fill_state(const throng_shape *shape, int array, void *bytes)
{
    if (array >= THRONG_ROUND_ARRAYS)
        (array == ILS_FIRST_TOURS ? fill_first_tours : fill_neighbours)(shape, bytes);
    else if (state_bytes(shape, array) > 0)
        memcpy(bytes, shape->matrices[array].values, state_bytes(shape, array));
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    (void)index;
    stage->count = shape->constants[ILS_WALKER_COUNT];
}

static int default_population(int dim)
{
    (void)dim;
    return 8;
}

static throng_status adapt(const throng_host *host, throng_shape *shape, throng_method *method)
{
    (void)host;
    enum { CANDIDATES_PER_WALKER = 16, GPU_CANDIDATES = 132 * 32 }; /* that fill an H100 */
    const double chosen = shape->options[ILS_WALKERS];
    if (shape->population == 0)
        shape->population =
            (int)fmax(shape->on_gpu ? GPU_CANDIDATES : default_population(shape->dim), 8 * chosen);
    method->min_population = shape->constants[ILS_WALKER_COUNT] =
        chosen > 0 ? (int)chosen : (shape->population - 1) / CANDIDATES_PER_WALKER + 1;
    shape->constants[ILS_BUNDLES] = shape->matrices[THRONG_SCENARIOS].rows;
    shape->constants[ILS_LACKS_ROADS] = shape->constraint_count > 0;
    shape->default_evals = (int64_t)fmin(20.0 * shape->dim, 4000) * shape->population;
    return THRONG_OK;
}

static const throng_method ils = {
    .size = sizeof ils,
    .name = "ils",
    .help = "iterated local search, which screens its moves on a few of the shared scenarios",
    .kind = "deadlines",
    .kernel = {"ils_kernel.h", ils_kernel_text},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
    .stage_count = 1,
    .describe_stage = describe_stage,
    .adapt = adapt,
    .fill_state = fill_state,
    .filled_count = ILS_NEIGHBOURS + 1,
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &ils);
}
