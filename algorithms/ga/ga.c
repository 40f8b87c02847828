#include <throng/peaks.h>
#include <throng/plugin.h>

#include "ga_kernel.h"

THRONG_EMBED(ga_kernel_text, "algorithms/ga/ga_kernel.h");

enum { MEMBERS_PER_SCALE = 64, IDLE_GENERATIONS = 30, MOST_GENERATIONS = 10000 };

static const throng_option options[] = {
    [GA_CROSSOVER] = {"crossover", THRONG_OPTION_REAL, "0.9", 0, 1, NULL,
                      "chance that a child has two parents"},
    [GA_MUTATION] = {"mutation", THRONG_OPTION_REAL, "0.5", 0, 1, NULL,
                     "chance that a child loses peaks or centres, and likewise that it gains some"},
};

static const char *const state_names[] = {
    [GA_SCALES] = "scales", [GA_MEMBERS] = "members", [GA_COSTS] = "costs"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    if (array == GA_SCALES)
        return THRONG_MAX_SCALES * sizeof(ga_scale);
    const size_t per_member =
        array == GA_MEMBERS ? (size_t)shape->dim * shape->real_size : sizeof(double);
    return 2 * (size_t)shape->population * per_member;
}

static void fill_scales(const throng_shape *shape, int array, void *bytes)
{
    (void)array;
    const throng_peaks *peaks = shape->details;
    ga_scale *scales = bytes;
    for (int i = 0; i < peaks->scale_count; i++) {
        const int count = peaks->scales[i].peaks;
        scales[i] = (ga_scale){count, peaks->scales[i].promising, peaks->least,
                               peaks->most < count ? peaks->most : count};
    }
}

static int default_population(int dim)
{
    (void)dim;
    return MEMBERS_PER_SCALE;
}

/* ---- Centres and Gaussians, which their problem breeds ---- */

static const throng_breeder *breeder_of(const throng_shape *shape)
{
    return ((const throng_peaks *)shape->details)->breeder;
}

static size_t breeder_bytes(const throng_shape *shape, int array)
{
    (void)array;
    return breeder_of(shape)->state_bytes(breeder_of(shape), shape->population);
}

static int ask_breeder(throng_host_search *search, double *rows)
{
    const throng_shape *shape = search->shape;
    const throng_breeding breeding = {shape->population, shape->options[GA_CROSSOVER],
                                      shape->options[GA_MUTATION]};
    return breeder_of(shape)->ask(breeder_of(shape), breeding, search, rows);
}

static void tell_breeder(throng_host_search *search, int row, const double *coordinates,
                         const throng_evaluation *evaluation)
{
    const throng_shape *shape = search->shape;
    if (search->generation == 0 && row < shape->start_count &&
        evaluation->cost <= search->best_cost)
        breeder_of(shape)->adopt(breeder_of(shape), search, coordinates);
}

static void leave_to_breeder(throng_shape *shape, throng_method *method)
{
    static const char *const names[] = {"partitions"};
    method->kernel.text = NULL;
    method->ask = ask_breeder;
    method->tell = tell_breeder;
    method->state_names = names;
    method->state_count = 1;
    method->state_bytes = breeder_bytes;
    method->filled_count = 0;
    method->min_population = 2;
    if (shape->population == 0)
        shape->population = breeder_of(shape)->usual_population;
    shape->default_evals = (int64_t)MOST_GENERATIONS * shape->population;
}

static throng_status adapt(const throng_host *host, throng_shape *shape, throng_method *method)
{
    (void)host;
    const throng_peaks *peaks = shape->details;
    if (peaks->breeder) {
        leave_to_breeder(shape, method);
        return THRONG_OK;
    }
    const int scales = shape->constants[GA_SCALE_COUNT] = peaks->scale_count;
    method->min_population = scales;
    if (shape->population == 0)
        shape->population = MEMBERS_PER_SCALE * scales;
    shape->default_evals = (int64_t)MOST_GENERATIONS * shape->population;
    shape->default_stagnation = (int64_t)IDLE_GENERATIONS * shape->population;
    return THRONG_OK;
}

static const throng_method ga = {
    .size = sizeof ga,
    .name = "ga",
    .help = "a genetic algorithm over the density peaks, centres or Gaussians of a clustering",
    .kind = "points",
    .kernel = {"ga_kernel.h", ga_kernel_text},
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = sizeof state_names / sizeof *state_names,
    .state_bytes = state_bytes,
    .adapt = adapt,
    .fill_state = fill_scales,
    .filled_count = 1,
};

THRONG_PLUGIN(host, context)
{
    return host->add_method(context, &ga);
}
