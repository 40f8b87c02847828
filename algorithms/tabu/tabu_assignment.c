#include <float.h>
#include <math.h>

#include "tabu.h"
#include "tabu_assignment_kernel.h"

THRONG_EMBED(tabu_assignment_text, "algorithms/tabu/tabu_assignment_kernel.h");
THRONG_EMBED(tabu_assignment_gpu_text, "algorithms/tabu/tabu_assignment.cuh");

enum { FLOWS, DISTANCES };

/* ---- The matrices ---- */

static double entry(const throng_shape *shape, int matrix, int row, int column)
{
    const double value = shape->matrices[matrix].values[row * shape->dim + column];
    return matrix == FLOWS ? shape->sign * value : value;
}

static bool is_symmetric(const throng_shape *shape, int matrix)
{
    for (int row = 0; row < shape->dim; row++)
        for (int column = 0; column < row; column++)
            if (entry(shape, matrix, row, column) != entry(shape, matrix, column, row))
                return false;
    return true;
}

/* People forbid a pairing with an entry such as 1e30, beside which sums lose all the others. So the
 * board sees the entries from `least` up times `factor`, which leaves them just as forbidding. */
typedef struct outliers {
    double least, factor, unit; /* rounding to the unit keeps sums of whole numbers exact */
} outliers;

static outliers outliers_of(const throng_shape *shape, int matrix)
{
    enum { LOWEST = DBL_MIN_EXP - DBL_MANT_DIG, EXPONENTS = DBL_MAX_EXP - LOWEST, KEPT_GAP = 32 };
    bool occurs[EXPONENTS] = {false};
    for (int i = 0; i < shape->dim * shape->dim; i++)
        if (shape->matrices[matrix].values[i] != 0)
            occurs[ilogb(shape->matrices[matrix].values[i]) - LOWEST] = true;
    outliers found = {INFINITY, 1, 1};
    for (int exponent = 0, below = -1; exponent < EXPONENTS; exponent++) {
        if (occurs[exponent] && below >= 0 && exponent - below > KEPT_GAP)
            found = (outliers){ldexp(1, exponent + LOWEST), ldexp(1, below + KEPT_GAP - exponent),
                               ldexp(1, below + LOWEST)};
        below = occurs[exponent] ? exponent : below;
    }
    return found;
}

static double tamed_entry(const throng_shape *shape, const outliers *wild, int matrix, int row,
                          int column)
{
    const double value = entry(shape, matrix, row, column);
    const outliers *own = &wild[matrix];
    return fabs(value) < own->least ? value : rint(value * own->factor / own->unit) * own->unit;
}

/* Layers are both matrices as they are and transposed. If one matrix is symmetric, the two layers
 * add up to one, in which the other matrix is the sum of itself and its transpose. */
static void fill_matrices(const throng_shape *shape, void *bytes)
{
    const int n = shape->dim;
    const int layers = shape->constants[TABU_LAYERS];
    const int summed = layers == 2 ? -1 : is_symmetric(shape, FLOWS) ? DISTANCES : FLOWS;
    const outliers wild[] = {outliers_of(shape, FLOWS), outliers_of(shape, DISTANCES)};
    for (int i = 0; i < (2 * layers * n + 2) * n; i++) {
        const int layer = i / (2 * n * n);
        const int matrix = i / (n * n) % 2;
        const int row = i / n % n;
        const int column = i % n;
        double value = 0;
        if (layer == layers)
            value = tamed_entry(shape, wild, row, column, column);
        else if (row != column && matrix == summed)
            value = tamed_entry(shape, wild, matrix, row, column) +
                    tamed_entry(shape, wild, matrix, column, row);
        else if (row != column)
            value = layer ? tamed_entry(shape, wild, matrix, column, row)
                          : tamed_entry(shape, wild, matrix, row, column);
        if (shape->real_size == sizeof(float))
            ((float *)bytes)[i] = (float)value;
        else
            ((double *)bytes)[i] = value;
    }
}

typedef struct magnitude {
    double largest;  /* entry */
    double heaviest; /* sum of a row and its column */
    bool whole;
} magnitude;

static magnitude magnitude_of(const throng_shape *shape, int matrix)
{
    magnitude found = {1, 1, true};
    for (int row = 0; row < shape->dim; row++) {
        double sum = 0;
        for (int column = 0; column < shape->dim; column++) {
            const double value = entry(shape, matrix, row, column);
            found.largest = fmax(found.largest, fabs(value));
            found.whole &= value == floor(value);
            sum += fabs(value) + fabs(entry(shape, matrix, column, row));
        }
        found.heaviest = fmax(found.heaviest, sum);
    }
    return found;
}

/* Whether floats hold exactly every number on the way to a gain, whatever the permutation. A gain
 * is four entries. An entry is at most a row and a column of one matrix times the other's largest,
 * plus what is owed within a pair or is being mended. Two layers bring halves. */
static bool floats_are_exact(const throng_shape *shape, int layers)
{
    const magnitude flows = magnitude_of(shape, FLOWS);
    const magnitude distances = magnitude_of(shape, DISTANCES);
    const double largest_entry =
        fmin(flows.heaviest * distances.largest, distances.heaviest * flows.largest) +
        8 * flows.largest * distances.largest;
    return flows.whole && distances.whole && 4 * largest_entry * layers <= 0x1p24;
}

/* ---- The descriptor ---- */

static const char *const state_names[] = {TABU_POOL_NAMES, [TABU_BOARDS] = "boards"};

static size_t board_bytes(const throng_shape *shape)
{
    return tabu_board_bytes(shape->real_size, shape->dim, shape->constants[TABU_FREE_COUNT],
                            shape->constants[TABU_PLANE]);
}

static size_t state_bytes(const throng_shape *shape, int array)
{
    const size_t n = (size_t)shape->dim;
    if (array == TABU_MATRICES)
        return (2 * (size_t)shape->constants[TABU_LAYERS] * n + 2) * n * shape->real_size;
    return array == TABU_BOARDS ? (size_t)shape->population * board_bytes(shape)
                                : tabu_pool_bytes(shape, array);
}

static void fill_state(const throng_shape *shape, int array, void *bytes)
{
    if (array == TABU_ITEMS)
        tabu_fill_items(shape, array, bytes);
    else
        fill_matrices(shape, bytes);
}

static int block_threads(const throng_shape *shape)
{
    enum { WARP = 32, PAIRS_PER_THREAD = 26, LARGEST_BLOCK = 1024 };
    const int count = shape->constants[TABU_FREE_COUNT];
    const int per_item = (count / 2 - 1) / PAIRS_PER_THREAD + 1;
    const int threads = (count * per_item + WARP - 1) / WARP * WARP;
    return threads < LARGEST_BLOCK ? threads : LARGEST_BLOCK;
}

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    stage->count = shape->population;
    if (index == TABU_WALK) {
        stage->tuned = true;
        stage->threads = block_threads(shape);
        stage->shared_bytes = board_bytes(shape);
    } else if (index == TABU_CHARGE) {
        stage->kind = THRONG_STAGE_CHARGE;
        stage->input = TABU_SPENT;
    }
}

/* A large board takes seconds to build, and many would share the time too thinly. */
static int cpu_searches(int free_count)
{
    return free_count <= 256 ? 16 : free_count <= 512 ? 4 : 2;
}

/* What fills an H100's 132 processors of 227 KiB, since a seed must not depend on the card. */
static int gpu_searches(const throng_shape *shape)
{
    const double fitting = floor((227 << 10) / ((double)board_bytes(shape) + 2048));
    return 132 * (int)fmax(1, fmin(fmin(fitting, 1024.0 / block_threads(shape)), 16));
}

throng_status tabu_suit_assignment(const throng_host *host, throng_shape *shape,
                                   throng_method *method)
{
    const int layers = is_symmetric(shape, FLOWS) || is_symmetric(shape, DISTANCES) ? 1 : 2;
    const bool narrow = floats_are_exact(shape, layers);
    if (shape->real_size == sizeof(float) && !narrow)
        return host->fail(THRONG_ERROR_INPUT, "f32 would round these costs: leave the precision to "
                                              "tabu, which takes f32 wherever that is exact");
    shape->real_size = narrow ? sizeof(float) : sizeof(double);

    const int count = tabu_list_free(shape, NULL);
    /* Rows of whole 64-byte vectors leave a CPU no scalar tail. */
    const int lanes = shape->on_gpu ? 1 : narrow ? TABU_PADDING : TABU_PADDING / 2;
    const int length = (count / 2 + lanes - 1) / lanes * lanes;
    int *constants = shape->constants;
    constants[TABU_FREE_COUNT] = count;
    constants[TABU_LAYERS] = layers;
    constants[TABU_I_STEP] = shape->on_gpu ? 1 : length;
    constants[TABU_K_STEP] = shape->on_gpu ? count : 1;
    constants[TABU_PLANE] = count * length;
    /* Some milliseconds at most, since a stop waits for it, and short beside a walk. */
    const double prompt = fmin(2e7 / count / count, 4096);
    constants[TABU_STINT] =
        (int)fmax(4, fmin(prompt, fmax(1, shape->options[TABU_PATIENCE]) * count));
    if (shape->population == 0)
        shape->population = shape->on_gpu ? gpu_searches(shape) : cpu_searches(count);
    shape->default_evals =
        (int64_t)fmax(fmin(1e4 * count, 1e10 / count / count), 2.0 * shape->population * count);

    shape->no_effect[TABU_NEIGHBOURS] = "on an assignment, all of whose swaps are scored";
    tabu_suit_pool(shape, method);
    method->kernel = (throng_source){"tabu_assignment_kernel.h", tabu_assignment_text};
    method->gpu_kernel = (throng_source){"tabu_assignment.cuh", tabu_assignment_gpu_text};
    method->state_names = state_names;
    method->state_count = sizeof state_names / sizeof *state_names;
    method->state_bytes = state_bytes;
    method->fill_state = fill_state;
    method->filled_count = 2;
    method->stage_count = TABU_ASSIGNMENT_STAGES;
    method->describe_stage = describe_stage;
    return THRONG_OK;
}
