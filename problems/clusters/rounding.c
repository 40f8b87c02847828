/* Rounded data has its density in the numbers of its copies. So copies are spread over their cell
 * of the grid, where neighbours show it again. */
#include <throng/kernel/philox.h>

#include "distinct.h"

static int compare_cells(const void *a, const void *b, void *dim)
{
    return memcmp(a, b, (size_t) * (const int *)dim * sizeof(int32_t));
}

/* Of the grid that a column's values lie on, whose cells it writes; or 0 if there is none. */
static double find_step(const distinct_points *points, int d, double *sorted, int32_t *cells)
{
    const size_t dim = (size_t)points->dim;
    for (int i = 0; i < points->count; i++)
        sorted[i] = points->rows[i * dim + d];
    qsort(sorted, (size_t)points->count, sizeof *sorted, compare_numbers);
    const double range = sorted[points->count - 1] - *sorted;
    double step = INFINITY;
    for (int i = 1; i < points->count; i++)
        step =
            sorted[i] - sorted[i - 1] > 1e-9 * range ? fmin(step, sorted[i] - sorted[i - 1]) : step;
    step = range / round(range / step);
    for (int i = 0; i < points->count; i++) {
        const double place = (points->rows[i * dim + d] - *sorted) / step;
        if (!(fabs(place - round(place)) < 0.1 && place < 1e6))
            return 0;
        cells[i * dim + d] = (int32_t)round(place);
    }
    return step;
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
    int divisor = *copies;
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
            for (size_t d = 0; d < dim; d++) {
                const uint32_t word =
                    throng_philox(0, (uint32_t)i, (uint32_t)copy, (uint32_t)d, 0).word[0];
                *next++ = rows[i * dim + d] + (steps ? steps[d] : 0) * (word * 0x1p-32 - 0.5);
            }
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
    double *steps = throng_queue_allocate_on_host(queue, dim + count, sizeof *steps);
    const int total = throng_queue_works(queue) ? count_copies(points, copies) : 0;
    bool is_rounded = total >= 1.1 * points->count;
    for (int d = 0; is_rounded && d < points->dim; d++)
        is_rounded = (steps[d] = find_step(points, d, steps + dim, copies + count)) > 0;
    is_rounded = is_rounded && are_side_by_side(copies + count, points->count, points->dim);
    if (is_rounded)
        add_copies(queue, points, copies, total, steps);
    free(copies);
    free(steps);
    return is_rounded;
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
