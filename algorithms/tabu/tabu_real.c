#include "tabu.h"
#include "tabu_real_kernel.h"

THRONG_EMBED(tabu_real_text, "algorithms/tabu/tabu_real_kernel.h");

static const char *const state_names[] = {[TABU_AXES] = "axes",
                                          [TABU_SEARCHERS] = "searchers",
                                          [TABU_POINTS] = "points",
                                          [TABU_TRIALS] = "trials",
                                          [TABU_TRIAL_POINTS] = "trial_points"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t row = (size_t)shape->dim * shape->real_size;
    const size_t searches = (size_t)shape->population;
    const size_t bytes[] = {[TABU_AXES] = ((size_t)shape->dim + 1) * sizeof(int),
                            [TABU_SEARCHERS] = searches * sizeof(tabu_searcher),
                            [TABU_POINTS] = searches * TABU_ROWS * row,
                            [TABU_TRIALS] = (size_t)shape->candidates * sizeof(tabu_trial),
                            [TABU_TRIAL_POINTS] = (size_t)shape->candidates * row};
    return bytes[array];
}

/* With every variable fixed, neighbours take the first and cannot move it. */
static void fill_state(const throng_shape *shape, int array, void *bytes)
{
    (void)array;
    int *axes = bytes;
    axes[0] = tabu_list_free(shape, axes + 1);
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    (void)index;
    stage->count = shape->population;
}

void tabu_suit_reals(throng_shape *shape, throng_method *method)
{
    const int asked = (int)shape->options[TABU_NEIGHBOURS];
    shape->constants[TABU_WIDTH] = asked ? asked : 16;
    if (shape->population == 0)
        shape->population = method->default_population(shape->dim);
    shape->candidates = (int64_t)shape->population * shape->constants[TABU_WIDTH];

    shape->no_effect[TABU_RESTART] = "on real variables";
    method->kernel = (throng_source){"tabu_real_kernel.h", tabu_real_text};
    method->state_names = state_names;
    method->state_count = sizeof state_names / sizeof *state_names;
    method->state_bytes = state_bytes;
    method->fill_state = fill_state;
    method->filled_count = 1;
    method->stage_count = 1;
    method->describe_stage = describe_stage;
}
