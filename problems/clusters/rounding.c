/* Rounded data has its density in the numbers of its copies, and false gaps between its levels. So
 * points are spread over their cells of the grid. */
#include <throng/kernel/philox.h>

#include "coordinates.h"
#include "distinct.h"

static int compare_cells(const void *a, const void *b, void *dim)
{
    return memcmp(a, b, (size_t) * (const int *)dim * sizeof(int32_t));
}

typedef struct level {
    double value, weight;
} level;

typedef struct grid {
    double step, origin; /* the first is 0 if there is none */
    int levels;
} grid;

/* Sorts them, and adds up the weights of those that are equal. Returns how many are left. */
static int gather_levels(level *levels, int count)
{
    qsort(levels, (size_t)count, sizeof *levels, compare_numbers);
    int kept = 0;
    for (int i = 1; i < count; i++)
        if (levels[i].value - levels[kept].value <= 1e-12 * fabs(levels[i].value))
            levels[kept].weight += levels[i].weight;
        else
            levels[++kept] = levels[i];
    return kept + 1;
}

/* Its step is the usual gap between two well-filled levels. A few values may lie off it, as those
 * do that were filled in. `copies` may be NULL, and `levels` is scratch for twice the points. */
static grid find_grid(const distinct_points *points, int d, const int32_t *copies, level *levels)
{
    double total = 0;
    for (int i = 0; i < points->count; i++) {
        levels[i] = (level){points->rows[(size_t)i * points->dim + d], copies ? copies[i] : 1};
        total += levels[i].weight;
    }
    const int count = gather_levels(levels, points->count);
    level *gaps = levels + count;
    level fullest = *levels;
    double left = 0;
    for (int i = 1; i < count; i++) {
        gaps[i - 1] = (level){levels[i].value - levels[i - 1].value,
                              fmin(levels[i].weight, levels[i - 1].weight)};
        left += gaps[i - 1].weight / 2;
        fullest = levels[i].weight > fullest.weight ? levels[i] : fullest;
    }
    qsort(gaps, (size_t)count - 1, sizeof *gaps, compare_numbers);
    double step = 0;
    for (int i = 0; i + 1 < count && left > 0; i++) {
        step = gaps[i].value;
        left -= gaps[i].weight;
    }
    double on_grid = 0;
    for (int i = 0; i < count; i++) {
        const double place = (levels[i].value - fullest.value) / step;
        on_grid += fabs(place - round(place)) < 0.1 && fabs(place) < 1e6 ? levels[i].weight : 0;
    }
    return (grid){on_grid >= 0.85 * total ? step : 0, fullest.value, count};
}

static double offset_in_cell(int point, int copy, size_t d)
{
    return throng_philox(0, (uint32_t)point, (uint32_t)copy, (uint32_t)d, 0).word[0] * 0x1p-32 -
           0.5;
}

/* Of a sample. Sorting a whole column is dear, and of no use without them. */
static bool has_ties(const distinct_points *points, int d, level *levels)
{
    const int count = (int)fmin(points->count, 8 * sqrt(points->count));
    for (int i = 0; i < count; i++)
        levels[i] = (level){points->rows[(size_t)i * (points->count / count) * points->dim + d], 1};
    return gather_levels(levels, count) < 0.9 * count;
}

/* The caller frees them. */
static double *spreads_of(throng_queue *queue, const distinct_points *points)
{
    double *spreads = throng_queue_allocate_on_host(queue, (size_t)points->dim, sizeof *spreads);
    if (spreads)
        measure_spreads(queue, (row_set){points->rows, points->count, points->dim}, spreads);
    return spreads;
}

/* No rounding is that coarse beside every other column. */
static bool dwarfs_others(const double *spreads, int dim, int d, double step)
{
    bool dwarfs = spreads && dim > 1;
    for (int other = 0; dwarfs && other < dim; other++)
        dwarfs = other == d || step > 6 * spreads[other];
    return dwarfs;
}

bool spread_levels(throng_queue *queue, distinct_points *points, bool even_groups)
{
    level *levels = throng_queue_allocate_on_host(queue, 2 * (size_t)points->count, sizeof *levels);
    double *spreads = NULL;
    bool has_any = false;
    for (int d = 0; levels && d < points->dim; d++) {
        const grid own =
            has_ties(points, d, levels) ? find_grid(points, d, NULL, levels) : (grid){0};
        if (own.step == 0 || own.levels > points->count / 10)
            continue;
        if (!even_groups && !spreads)
            spreads = spreads_of(queue, points);
        if (!even_groups && (own.levels <= 3 || dwarfs_others(spreads, points->dim, d, own.step)))
            continue;
        for (int i = 0; i < points->count; i++)
            points->rows[(size_t)i * points->dim + d] += own.step * offset_in_cell(i, 0, (size_t)d);
        has_any = true;
    }
    free(levels);
    free(spreads);
    return has_any;
}

/* Whether most points have another in the next cell. Otherwise the grid is too fine to be why they
 * repeat. */
static bool are_side_by_side(int32_t *cells, int count, int dim)
{
    const size_t width = (size_t)dim * sizeof *cells;
    int32_t *sought = cells + (size_t)count * dim;
    qsort_r(cells, (size_t)count, width, compare_cells, &dim);
    int accompanied = 0;
    for (int i = 0; i < count; i++) {
        bool is_found = false;
        for (int side = 0; side < 2 * dim && !is_found; side++) {
            memcpy(sought, cells + (size_t)i * dim, width);
            sought[side / 2] += side % 2 ? 1 : -1;
            int low = 0;
            for (int high = count - 1; low < high;)
                if (memcmp(cells + (size_t)(low + high) / 2 * dim, sought, width) < 0)
                    low = (low + high) / 2 + 1;
                else
                    high = (low + high) / 2;
            is_found = memcmp(cells + (size_t)low * dim, sought, width) == 0;
        }
        accompanied += is_found;
    }
    return 2 * accompanied > count;
}

/* A table that is there several times over says no more than once. Returns their sum. */
static int count_copies(const distinct_points *points, int32_t *copies)
{
    for (int row = 0; row < points->row_count; row++)
        copies[points->of_row[row]]++;
    int divisor = *copies > 1 ? *copies : 1;
    for (int i = 1; i < points->count && divisor > 1; i++)
        for (int other = copies[i]; other > 0;) {
            const int rest = divisor % other;
            divisor = other;
            other = rest;
        }
    for (int i = 0; i < points->count; i++)
        copies[i] /= divisor;
    return points->row_count / divisor;
}

/* The points themselves stay, and come first. */
static void add_copies(throng_queue *queue, distinct_points *points, const int32_t *copies,
                       int total, const double *steps)
{
    const size_t dim = (size_t)points->dim;
    double *rows = throng_queue_allocate_on_host(queue, (size_t)total, dim * sizeof *rows);
    if (!rows)
        return;
    memcpy(rows, points->rows, (size_t)points->count * dim * sizeof *rows);
    double *next = rows + (size_t)points->count * dim;
    for (int i = 0; i < points->count; i++)
        for (int copy = 1; copy < copies[i]; copy++)
            for (size_t d = 0; d < dim; d++)
                *next++ = rows[i * dim + d] + (steps ? steps[d] * offset_in_cell(i, copy, d) : 0);
    free(points->rows);
    points->rows = rows;
    points->count = total;
}

bool spread_copies(throng_queue *queue, distinct_points *points)
{
    const size_t count = (size_t)points->count;
    const size_t dim = (size_t)points->dim;
    if (points->row_count < 1.1 * points->count || count < FEWEST_WITH_DENSITY)
        return false;
    int32_t *copies =
        throng_queue_allocate_on_host(queue, count + (count + 1) * dim, sizeof *copies);
    double *steps = throng_queue_allocate_on_host(queue, dim, sizeof *steps);
    level *levels = throng_queue_allocate_on_host(queue, 2 * count, sizeof *levels);
    const int total = throng_queue_works(queue) ? count_copies(points, copies) : 0;
    bool is_rounded = total >= 1.1 * points->count;
    for (size_t d = 0; is_rounded && d < dim; d++) {
        const grid own = find_grid(points, (int)d, copies, levels);
        is_rounded = (steps[d] = own.step) > 0;
        for (size_t i = 0; is_rounded && i < count; i++)
            copies[count + i * dim + d] = (int32_t)fmax(
                fmin(round((points->rows[i * dim + d] - own.origin) / own.step), 1e9), -1e9);
    }
    is_rounded = is_rounded && are_side_by_side(copies + count, points->count, points->dim);
    if (is_rounded)
        add_copies(queue, points, copies, total, steps);
    free(copies);
    free(steps);
    free(levels);
    return is_rounded;
}

void spread_heaps(throng_queue *queue, distinct_points *points)
{
    enum { HEAP = 10 }; /* times the usual number of copies */
    if (points->row_count < points->count + HEAP || points->count < FEWEST_WITH_DENSITY)
        return;
    int32_t *copies = throng_queue_allocate_on_host(queue, (size_t)points->count, sizeof *copies);
    double *steps = spreads_of(queue, points);
    if (throng_queue_works(queue)) {
        const double usual = (double)count_copies(points, copies) / points->count;
        int total = 0;
        int largest = 1;
        for (int i = 0; i < points->count; i++) {
            total += copies[i] = copies[i] >= HEAP * usual ? copies[i] : 1;
            largest = copies[i] > largest ? copies[i] : largest;
        }
        for (int d = 0; d < points->dim; d++)
            steps[d] *= fmin(4 * pow((double)largest / points->count, 1.0 / points->dim), 2);
        if (largest > 1)
            add_copies(queue, points, copies, total, steps);
    }
    free(copies);
    free(steps);
}

void restore_copies(throng_queue *queue, distinct_points *points)
{
    if (points->count >= points->row_count)
        return;
    int32_t *copies = throng_queue_allocate_on_host(queue, (size_t)points->count, sizeof *copies);
    for (int row = 0; copies && row < points->row_count; row++)
        copies[points->of_row[row]]++;
    if (copies)
        add_copies(queue, points, copies, points->row_count, NULL);
    free(copies);
}
