/* The BBOB functions as one family, whose variants are such as f15:i1. An instance is the data
 * arrays of bbob_kernel.h, as COCO draws them. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include <throng/plugin.h>
#include <throng/support/error.h>

#include "draws.h"

THRONG_EMBED(bbob_kernel_text, "problems/bbob/bbob_kernel.h");

enum { BBOB_FUNCTIONS = 24, BBOB_INSTANCES = 100000, MAX_DIM = 1000000, MAX_ROTATED_DIM = 1024 };
enum { BBOB_SHIFT, BBOB_WEIGHTS, BBOB_FIRST, BBOB_SECOND, BBOB_PEAKS, BBOB_OFFSET, BBOB_ARRAYS };
enum { SEEDS_PER_INSTANCE = 10000, SECOND_SEED = 1000000, SEEDS_PER_PEAK = 1000, MOST_PEAKS = 101 };

/* Where the optimum lies. */
typedef enum shift_kind {
    ANYWHERE,
    ANYWHERE_BY_SECOND_SEED,
    POSITIVE_ON_EVEN_AXES,
    WITHIN_THREE,
    CORNER,
    SCHWEFELS_CORNER,
    LUNACEKS_CORNER,
    HALF_ALONG_THE_MAP, /* where the first map gives 1/2 in each coordinate */
    FIRST_PEAK
} shift_kind;

typedef enum weight_kind { RAMP, DISCUS, CIGAR, RIDGE, ROSENBROCKS_SCALE } weight_kind;

/* R and Q are rotations, and L is the diagonal that rises to the square root of the condition. */
typedef enum map_kind { NO_MAP, MAP_R, MAP_Q, MAP_LQ, MAP_RLQ, MAP_SCALED_Q } map_kind;

typedef struct recipe {
    const char *entry;
    shift_kind shift;
    weight_kind weights;
    double ramp; /* the power of 10 that the weights rise to */
    map_kind first, second;
    double condition;
    int peaks;
    int twin; /* the function whose random numbers it shares */
} recipe;

static const recipe recipes[BBOB_FUNCTIONS + 1] = {
    [1] = {"bbob_shifted_sphere", .shift = ANYWHERE},
    [2] = {"bbob_separable_ellipsoid", .ramp = 6},
    [3] = {"bbob_separable_rastrigin", .ramp = 0.5},
    [4] = {"bbob_bueche_rastrigin", POSITIVE_ON_EVEN_AXES, .ramp = 0.5, .twin = 3},
    [5] = {"bbob_linear_slope", CORNER, .ramp = 1},
    [6] = {"bbob_attractive_sector", .first = MAP_RLQ, .condition = 10},
    [7] = {"bbob_step_ellipsoid", .ramp = 2, .first = MAP_LQ, .second = MAP_R, .condition = 10},
    [8] = {"bbob_original_rosenbrock", WITHIN_THREE, .weights = ROSENBROCKS_SCALE},
    [9] = {"bbob_rotated_rosenbrock", HALF_ALONG_THE_MAP, .first = MAP_SCALED_Q},
    [10] = {"bbob_rotated_ellipsoid", .ramp = 6, .first = MAP_R},
    [11] = {"bbob_rotated_ellipsoid", .weights = DISCUS, .first = MAP_R},
    [12] = {"bbob_bent_cigar", ANYWHERE_BY_SECOND_SEED, CIGAR, .first = MAP_R},
    [13] = {"bbob_sharp_ridge", .weights = RIDGE, .first = MAP_RLQ, .condition = 10},
    [14] = {"bbob_different_powers", .first = MAP_R},
    [15] = {"bbob_rotated_rastrigin", .first = MAP_R, .second = MAP_RLQ, .condition = 10},
    [16] = {"bbob_weierstrass", .first = MAP_R, .second = MAP_RLQ, .condition = 0.01},
    [17] = {"bbob_schaffers", .first = MAP_R, .second = MAP_LQ, .condition = 10},
    [18] = {"bbob_schaffers", .first = MAP_R, .second = MAP_LQ, .condition = 1000, .twin = 17},
    [19] = {"bbob_griewank_rosenbrock", HALF_ALONG_THE_MAP, .first = MAP_SCALED_Q},
    [20] = {"bbob_schwefel", SCHWEFELS_CORNER, .ramp = 0.5},
    [21] = {"bbob_gallagher", FIRST_PEAK, .first = MAP_Q, .peaks = MOST_PEAKS},
    [22] = {"bbob_gallagher", FIRST_PEAK, .first = MAP_Q, .peaks = 21},
    [23] = {"bbob_katsuura", .first = MAP_RLQ, .condition = 100},
    [24] = {"bbob_lunacek", LUNACEKS_CORNER, .first = MAP_RLQ, .condition = 100},
};

typedef struct bbob_array {
    const char *name;
    int rows, columns;
    double *values;
} bbob_array;

typedef struct workbench {
    const recipe *of;
    int seed, dim;
    double *q, *r;   /* the rotations, where the recipe has them */
    double *numbers; /* room for a row per peak, and one more */
} workbench;

static int padded(int count)
{
    return (count + 7) / 8 * 8;
}

/* From 0 at the first coordinate to 1 at the last. */
static double along(const workbench *bench, int i)
{
    return i / (bench->dim - 1.0);
}

static double rosenbrocks_scale(int dim)
{
    return fmax(1, sqrt(dim) / 8);
}

static double optimum_in_hundredths(int seed)
{
    double numerator = 0;
    double denominator = 0;
    bbob_normals(seed, 1, &numerator);
    bbob_normals(seed + 1, 1, &denominator);
    return fmin(fmax(floor(1e4 * numerator / denominator + 0.5), -1e5), 1e5);
}

static void fill_weights(const workbench *bench, double *weights)
{
    for (int i = 0; i < bench->dim; i++) {
        const double kinds[] = {[RAMP] = pow(10, bench->of->ramp * along(bench, i)),
                                [DISCUS] = i == 0 ? 1e6 : 1,
                                [CIGAR] = i == 0 ? 1 : 1e6,
                                [RIDGE] = i == 0 ? 0 : 1,
                                [ROSENBROCKS_SCALE] = rosenbrocks_scale(bench->dim)};
        weights[i] = kinds[bench->of->weights];
    }
}

static void fill_map(const workbench *bench, map_kind kind, double *map)
{
    const int dim = bench->dim;
    double *diagonal = bench->numbers;
    for (int i = 0; i < dim; i++)
        diagonal[i] = kind == MAP_SCALED_Q ? rosenbrocks_scale(dim)
                      : kind == MAP_LQ || kind == MAP_RLQ
                          ? pow(bench->of->condition, along(bench, i) / 2)
                          : 1;
    for (int j = 0; j < dim; j++, map += padded(dim)) {
        const double *column = (kind == MAP_R ? bench->r : bench->q) + j * dim;
        for (int k = 0; k < dim; k++) {
            if (kind != MAP_RLQ)
                map[k] = diagonal[k] * column[k];
            for (int i = 0; kind == MAP_RLQ && i < dim; i++)
                map[i] += bench->r[k * dim + i] * diagonal[k] * column[k];
        }
    }
}

/* ---- The optimum ---- */

/* Gallagher's peaks lie within this distance of the origin on each axis, the highest within 80%. */
static double peak_coordinate(const recipe *of, int peak, double uniform)
{
    const double reach = of->peaks == MOST_PEAKS ? 5 : 4.9;
    return (peak == 0 ? 0.8 : 1) * (2 * reach * uniform - reach);
}

static double optimum_coordinate(const workbench *bench, int i, double drawn)
{
    const double on_grid = 8 * floor(1e4 * drawn) / 1e4 - 4;
    const double anywhere = on_grid == 0 ? -1e-5 : on_grid;
    switch (bench->of->shift) {
    case POSITIVE_ON_EVEN_AXES:
        return i % 2 == 0 ? fabs(anywhere) : anywhere;
    case WITHIN_THREE:
        return 0.75 * anywhere;
    case CORNER:
        return copysign(5, anywhere);
    case SCHWEFELS_CORNER:
        return copysign(4.2096874637 / 2, drawn - 0.5);
    case LUNACEKS_CORNER:
        return copysign(1.25, drawn);
    case FIRST_PEAK:
        return peak_coordinate(bench->of, 0, drawn);
    case HALF_ALONG_THE_MAP: {
        double sum = 0;
        for (int k = 0; k < bench->dim; k++)
            sum += bench->q[i * bench->dim + k];
        return sum / 2 / rosenbrocks_scale(bench->dim);
    }
    default:
        return anywhere;
    }
}

static void fill_shift(const workbench *bench, double *shift)
{
    const shift_kind kind = bench->of->shift;
    (kind == LUNACEKS_CORNER ? bbob_normals : bbob_uniforms)(
        bench->seed + (kind == ANYWHERE_BY_SECOND_SEED ? SECOND_SEED : 0), (size_t)bench->dim,
        shift);
    for (int i = 0; i < bench->dim; i++)
        shift[i] = optimum_coordinate(bench, i, shift[i]);
}

/* ---- Gallagher's peaks ---- */

/* The indices of `count` draws, from the least draw to the greatest, as shares of count - 1. */
static void shuffle_shares(int seed, int count, double *draws, double *shares)
{
    bbob_uniforms(seed, (size_t)count, draws);
    for (int i = 0; i < count; i++) {
        int rank = 0;
        for (int other = 0; other < count; other++)
            rank += other < i ? draws[other] <= draws[i] : draws[other] < draws[i];
        shares[rank] = i / (count - 1.0);
    }
}

static void fill_peak_shapes(const workbench *bench, bbob_array peaks)
{
    const int count = bench->of->peaks;
    double draws[MOST_PEAKS];
    double conditions[MOST_PEAKS] = {count == MOST_PEAKS ? 0.5 : 1}; /* as powers of 1000 */
    shuffle_shares(bench->seed, count - 1, draws, conditions + 1);
    double *shares = bench->numbers + bench->dim;
    for (int peak = 0; peak < count; peak++) {
        peaks.values[peak] = peak == 0 ? 0 : log((1.1 + 8 * (peak - 1.0) / (count - 2)) / 10);
        shuffle_shares(bench->seed + SEEDS_PER_PEAK * peak, bench->dim, bench->numbers, shares);
        for (int i = 0; i < bench->dim; i++)
            peaks.values[(2 * i + 2) * peaks.columns + peak] =
                pow(1000, conditions[peak] * (shares[i] - 0.5)) / (2 * bench->dim);
    }
    for (int padding = count; padding < peaks.columns; padding++)
        peaks.values[padding] = -INFINITY;
}

/* As the kernel sees them: shifted, and then rotated. */
static void fill_peak_centres(const workbench *bench, const double *shift, bbob_array peaks)
{
    const int dim = bench->dim;
    bbob_uniforms(bench->seed, (size_t)dim * (size_t)bench->of->peaks, bench->numbers);
    for (int peak = 0; peak < bench->of->peaks; peak++)
        for (int j = 0; j < dim; j++) {
            const double offset =
                peak_coordinate(bench->of, peak, bench->numbers[peak * dim + j]) - shift[j];
            for (int i = 0; i < dim; i++)
                peaks.values[(2 * i + 1) * peaks.columns + peak] += bench->q[j * dim + i] * offset;
        }
}

/* ---- The whole ---- */

static void fill_arrays(const workbench *bench, const bbob_array *arrays)
{
    if (bench->of->first != NO_MAP) {
        bbob_rotation(bench->seed, bench->dim, bench->q);
        bbob_rotation(bench->seed + SECOND_SEED, bench->dim, bench->r);
        fill_map(bench, bench->of->first, arrays[BBOB_FIRST].values);
    }
    if (bench->of->second != NO_MAP)
        fill_map(bench, bench->of->second, arrays[BBOB_SECOND].values);
    fill_shift(bench, arrays[BBOB_SHIFT].values);
    fill_weights(bench, arrays[BBOB_WEIGHTS].values);
    if (bench->of->peaks) {
        fill_peak_shapes(bench, arrays[BBOB_PEAKS]);
        fill_peak_centres(bench, arrays[BBOB_SHIFT].values, arrays[BBOB_PEAKS]);
    }
    arrays[BBOB_OFFSET].values[0] = optimum_in_hundredths(bench->seed);
}

/* An array that the function does not use has one value. */
static throng_status add_arrays(const workbench *bench, throng_problem *problem, double *optimum)
{
    const recipe *of = bench->of;
    const int dim = bench->dim;
    const int stride = padded(dim);
    bbob_array arrays[BBOB_ARRAYS] = {
        [BBOB_SHIFT] = {"shift", 1, stride},
        [BBOB_WEIGHTS] = {"weights", 1, stride},
        [BBOB_FIRST] = {"first", of->first ? dim : 1, of->first ? stride : 1},
        [BBOB_SECOND] = {"second", of->second ? dim : 1, of->second ? stride : 1},
        [BBOB_PEAKS] = {"peaks", of->peaks ? 2 * dim + 1 : 1, of->peaks ? padded(of->peaks) : 1},
        [BBOB_OFFSET] = {"offset", 1, 1}};
    throng_status status = THRONG_OK;
    for (bbob_array *array = arrays; array < arrays + BBOB_ARRAYS; array++)
        if (!(array->values = calloc((size_t)array->rows * (size_t)array->columns, sizeof(double))))
            status = fail_memory();
    if (status == THRONG_OK) {
        fill_arrays(bench, arrays);
        *optimum = arrays[BBOB_OFFSET].values[0] / 100;
    }
    for (const bbob_array *array = arrays; array < arrays + BBOB_ARRAYS; array++) {
        if (status == THRONG_OK)
            status = throng_problem_add_data(problem, array->name, array->values, array->rows,
                                             array->columns);
        free(array->values);
    }
    return status;
}

static throng_status set_instance(const throng_host *host, int function, int instance, int dim,
                                  throng_problem *problem)
{
    const recipe *of = &recipes[function];
    const size_t matrix = of->first ? (size_t)dim * (size_t)dim : 0;
    double *room = calloc(2 * matrix + (size_t)(of->peaks + 1) * (size_t)dim, sizeof *room);
    if (!room)
        return fail_memory();
    const int seed = (of->twin ? of->twin : function) + SEEDS_PER_INSTANCE * instance;
    const workbench bench = {
        of, seed, dim, .q = room, .r = room + matrix, .numbers = room + 2 * matrix};
    double optimum = 0;
    const throng_status status = add_arrays(&bench, problem, &optimum);
    free(room);
    TRY(status);
    TRY(throng_problem_set_box(problem, -5, 5));
    TRY(throng_problem_set_scratch(problem, 2 * padded(dim)));
    TRY(throng_problem_set_entry(problem, &(throng_source){"bbob_kernel.h", bbob_kernel_text},
                                 of->entry));
    host->set_optimum(problem, optimum);
    return THRONG_OK;
}

/* ---- The family ---- */

/* Reads the letter and a number from 1 to `most`, and moves past them. Gives 0 for anything else.
 */
static int take_number(const char **text, char letter, int most)
{
    if (tolower((unsigned char)**text) != letter || !isdigit((unsigned char)(*text)[1]))
        return 0;
    char *end = NULL;
    const long number = strtol(*text + 1, &end, 10);
    *text = end;
    return number <= most ? (int)number : 0;
}

static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    (void)family;
    const char *rest = variant;
    const int function = take_number(&rest, 'f', BBOB_FUNCTIONS);
    int instance = 1;
    if (*rest == ':') {
        rest++;
        instance = take_number(&rest, 'i', BBOB_INSTANCES);
    }
    if (!function || !instance || *rest)
        return fail_input("bbob takes a function from 1 to %d and an instance from 1 to %d, as in "
                          "bbob:f15:i1, not 'bbob:%s'",
                          BBOB_FUNCTIONS, BBOB_INSTANCES, variant);
    if (recipes[function].first != NO_MAP && dim > MAX_ROTATED_DIM) /* it takes O(dim^3) to make */
        return fail_input("bbob:f%d is rotated, and takes at most %d dimensions, not %d", function,
                          MAX_ROTATED_DIM, dim);
    return set_instance(host, function, instance, dim, problem);
}

static const throng_family bbob = {
    .size = sizeof bbob,
    .name = "bbob",
    .help = "the 24 noiseless functions of COCO, by number and instance",
    .kind = "real",
    .variants = "f1..24:i1..100000",
    .default_dim = 10,
    .min_dim = 2,
    .max_dim = MAX_DIM,
    .define = define,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &bbob);
}
