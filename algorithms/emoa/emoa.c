/* Evolutionary methods for several objectives: the default one, NSGA-II and NSGA-III. They differ
 * in their operators and their rule of survival. */
#include <throng/support/error.h>
#include <throng/support/survival.h>

#include "generation.h"
#include "repair.h"

THRONG_EMBED(emoa_variation_text, "algorithms/emoa/variation.h");
THRONG_EMBED(emoa_on_gpu_text, "algorithms/emoa/on_gpu.cuh");

enum { EMOA_SURVIVAL };
enum { BY_SIZE, BY_HYPERVOLUME, BY_CROWDING, BY_DIRECTIONS };

static const throng_option emoa_options[] = {
    [EMOA_SURVIVAL] = {"survival", THRONG_OPTION_CHOICE, "auto", 0, 0,
                       "auto|hypervolume|crowding|directions",
                       "which points of a front live on; auto is hypervolume where that is quick"},
};

static const throng_option nsga_options[] = {
    [NSGA_CROSSOVER] = {"crossover", THRONG_OPTION_REAL, "0.9", 0, 1, NULL,
                        "the chance that two parents are crossed"},
    [NSGA_CROSSOVER_INDEX] = {"crossover_index", THRONG_OPTION_REAL, "20", 0, 1000, NULL,
                              "a greater one keeps children nearer to their parents"},
    [NSGA_MUTATION] = {"mutations", THRONG_OPTION_REAL, "1", 0, 1e6, NULL,
                       "how many of a child's variables mutate, on average"},
    [NSGA_MUTATION_INDEX] = {"mutation_index", THRONG_OPTION_REAL, "20", 0, 1000, NULL,
                             "a greater one makes mutations smaller"},
};

static const char *const state_names[] = {
    [EMOA_COSTS] = "costs",   [EMOA_ORDER] = "order",      [EMOA_POINTS] = "points",
    [EMOA_BATCH] = "batch",   [EMOA_SHARES] = "operators", [EMOA_SLOPES] = "slopes",
    [EMOA_TRAILS] = "trails", [EMOA_ROOM] = "room"};

static int default_population(int dim)
{
    (void)dim;
    return 100;
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    (void)index;
    const double coordinates_per_point = 300; /* that a CPU proposes in the time of its survival */
    *stage = (throng_stage){.kind = THRONG_STAGE_SURVIVAL,
                            .count = shape->population + count_children(shape),
                            .input = EMOA_COSTS,
                            .output = EMOA_ORDER,
                            .keep = shape->population,
                            .effort = coordinates_per_point * shape->population};
}

static throng_status adapt_to_rule(throng_shape *shape, throng_survival_rule rule,
                                   throng_method *method)
{
    enum { LARGEST_POPULATION = 10000000 };
    if (shape->population > LARGEST_POPULATION)
        return fail_input("%s takes a population of at most 1e7", method->name);
    shape->constants[EMOA_OBJECTIVES] = shape->objective_count;
    shape->constants[EMOA_RULE] = (int)rule;
    shape->constants[EMOA_REPAIRED] = count_repaired(
        shape, !shape->constants[EMOA_IS_NSGA] && !shape->on_gpu && !is_of_permutations(shape));
    const double children =
        fmax(fmin(fmax(2500.0 * shape->dim, 25000), 250000), 100.0 * shape->population);
    shape->default_evals = (int64_t)children * (count_equalities_of(shape) > 0 ? 4 : 1);
    if (!shape->on_gpu)
        return THRONG_OK;
    method->ask = NULL;
    method->tell = NULL;
    method->preambles[0] = (throng_source){"variation.h", emoa_variation_text};
    method->kernel = (throng_source){"on_gpu.cuh", emoa_on_gpu_text};
    method->state_count = EMOA_POINTS + 1;
    method->stage_count = 1;
    method->survival_rule = rule;
    method->points_array = EMOA_POINTS;
    method->describe_stage = describe_stage;
    return THRONG_OK;
}

static throng_status adapt_emoa(const throng_host *host, throng_shape *shape, throng_method *method)
{
    (void)host;
    const int objectives = shape->objective_count;
    const bool is_exact = objectives <= THRONG_MOST_EXACT_OBJECTIVES && !shape->on_gpu;
    int choice = (int)shape->options[EMOA_SURVIVAL];
    if (choice == BY_SIZE)
        choice = is_exact && shape->population <= (objectives <= 3 ? 2000 : 300) ? BY_HYPERVOLUME
                 : objectives == 2                                               ? BY_CROWDING
                                                                                 : BY_DIRECTIONS;
    if (choice == BY_HYPERVOLUME && !is_exact)
        return fail_input("survival=hypervolume takes at most %d objectives, and with a population "
                          "of %d or more the cpu back end",
                          THRONG_MOST_EXACT_OBJECTIVES, method->least_population_on_gpu);
    return adapt_to_rule(shape,
                         choice == BY_HYPERVOLUME ? THRONG_BY_HYPERVOLUME
                         : choice == BY_CROWDING  ? THRONG_BY_CROWDING
                                                  : THRONG_BY_PENALTY,
                         method);
}

static throng_status adapt_nsga(const throng_host *host, throng_shape *shape, throng_method *method)
{
    (void)host;
    shape->constants[EMOA_IS_NSGA] = true;
    if (is_of_permutations(shape))
        shape->no_effect[NSGA_CROSSOVER_INDEX] = shape->no_effect[NSGA_MUTATION_INDEX] =
            "on permutations";
    return adapt_to_rule(
        shape, strcmp(method->name, "nsga2") == 0 ? THRONG_BY_CROWDING : THRONG_BY_DIRECTIONS,
        method);
}

THRONG_PLUGIN(host, context)
{
    throng_method method = {
        .size = sizeof method,
        .name = "emoa",
        .help = "an evolutionary method that keeps the most hypervolume, and chooses its operators",
        .kind = "front",
        .priority = 1,
        .options = emoa_options,
        .option_count = sizeof emoa_options / sizeof *emoa_options,
        .min_population = 2,
        .default_population = default_population,
        .state_names = state_names,
        .state_count = sizeof state_names / sizeof *state_names,
        .state_bytes = emoa_state_bytes,
        .adapt = adapt_emoa,
        .fill_state = fill_costs,
        .filled_count = EMOA_COSTS + 1,
        .ask = ask_for_children,
        .tell = tell_child,
        .least_population_on_gpu = 2048,
    };
    TRY(host->add_method(context, &method));
    method.name = "nsga2";
    method.help = "NSGA-II: non-dominated sorting and crowding distance";
    method.priority = 0;
    method.options = nsga_options;
    method.option_count = sizeof nsga_options / sizeof *nsga_options;
    method.adapt = adapt_nsga;
    TRY(host->add_method(context, &method));
    method.name = "nsga3";
    method.help = "NSGA-III: non-dominated sorting and reference directions";
    return host->add_method(context, &method);
}
