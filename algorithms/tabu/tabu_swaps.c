#include <math.h>

#include "tabu.h"
#include "tabu_swaps_kernel.h"

THRONG_EMBED(tabu_swaps_text, "algorithms/tabu/tabu_swaps_kernel.h");

enum { USUAL_WIDTH = 2048, GPU_NEIGHBOURS = 1 << 16 /* at a time, that fill a card */ };

static const char *const state_names[] = {
    TABU_POOL_NAMES, [TABU_VALUES] = "values", [TABU_FREE_AT] = "free_at"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t searches = (size_t)shape->population;
    if (array == TABU_VALUES)
        return searches * (size_t)shape->constants[TABU_WIDTH] * sizeof(double);
    if (array == TABU_FREE_AT)
        return searches * (size_t)shape->dim * (size_t)shape->dim * sizeof(uint32_t);
    return tabu_pool_bytes(shape, array);
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    const int width = shape->constants[TABU_WIDTH];
    const bool has_delta = shape->constants[TABU_HAS_DELTA];
    index -= has_delta;
    stage->count = shape->population;
    if (index < 0) {
        stage->count *= (width - 1) / TABU_CHUNK + 1;
    } else if (index == TABU_COUNT) {
        stage->kind = has_delta ? THRONG_STAGE_CHARGE : THRONG_STAGE_CENSUS;
        stage->input = has_delta ? TABU_SPENT : TABU_CANDIDATES;
    }
}

throng_status tabu_suit_swaps(const throng_host *host, throng_shape *shape, throng_method *method)
{
    const double free_count = tabu_list_free(shape, NULL);
    const double asked = shape->options[TABU_NEIGHBOURS];
    const int width =
        (int)fmax(1, fmin(free_count * (free_count - 1) / 2, asked > 0 ? asked : USUAL_WIDTH));
    const bool has_delta = shape->has_swap_delta && free_count >= 2;
    if (shape->population == 0)
        shape->population = shape->on_gpu ? (int)fmin(fmax(4, (double)GPU_NEIGHBOURS / width), 256)
                                          : method->default_population(shape->dim);
    const int64_t neighbours = (int64_t)shape->population * width;
    if (neighbours > 100000000)
        return host->fail(
            THRONG_ERROR_INPUT,
            "a generation has at most 1e8 evaluations: lower the population or neighbours");
    shape->candidates = has_delta ? shape->population : neighbours;
    shape->default_evals =
        (int64_t)fmin(40 * free_count + 1, 2000) * neighbours; /* some walks each */
    shape->constants[TABU_WIDTH] = width;
    shape->constants[TABU_HAS_DELTA] = has_delta;

    tabu_suit_pool(shape, method);
    method->kernel = (throng_source){"tabu_swaps_kernel.h", tabu_swaps_text};
    method->state_names = state_names;
    method->state_count = sizeof state_names / sizeof *state_names;
    method->state_bytes = state_bytes;
    method->fill_state = tabu_fill_items;
    method->filled_count = 1;
    method->stage_count = TABU_SWAPS_STAGES + has_delta;
    method->describe_stage = describe_stage;
    return THRONG_OK;
}
