#include "distinct.h"

#include <math.h>
#include <string.h>

#include <throng/queue.h>

/* The largest coordinate becomes about 2 to this power, which leaves most room below it. */
enum { LARGEST_EXPONENT = 100 };

typedef struct given_rows {
    const double *values;
    int count, width;
    int *columns; /* those that vary, or else the first */
    int dim;
} given_rows;

/* Adding zero makes -0 and 0 alike. */
static double value_at(const given_rows *given, int row, int d)
{
    return given->values[(size_t)row * (size_t)given->width + (size_t)given->columns[d]] + 0.0;
}

static void choose_columns(given_rows *given)
{
    for (int column = 0; column < given->width; column++) {
        const double *first = given->values + column;
        size_t row = 1;
        while (row < (size_t)given->count && first[row * (size_t)given->width] == *first)
            row++;
        if (row < (size_t)given->count)
            given->columns[given->dim++] = column;
    }
    given->dim += given->dim == 0;
}

static uint64_t hash_row(const given_rows *given, int row)
{
    uint64_t hash = 0;
    for (int d = 0; d < given->dim; d++)
        hash = mix_into_hash(hash, value_at(given, row, d));
    return hash;
}

static int compare_rows(const void *a, const void *b, void *subject)
{
    const given_rows *given = subject;
    for (int d = 0; d < given->dim; d++) {
        const double x = value_at(given, *(const int32_t *)a, d);
        const double y = value_at(given, *(const int32_t *)b, d);
        if (x != y)
            return x < y ? -1 : 1;
    }
    return 0;
}

static void sort_by_hash(throng_queue *queue, const given_rows *given, uint64_t *hashes,
                         int32_t *rows)
{
    const size_t count = (size_t)given->count;
    for (int row = 0; row < given->count; row++) {
        hashes[row] = hash_row(given, row);
        rows[row] = row;
    }
    uint64_t *keys = throng_queue_import(queue, hashes, count, sizeof *keys);
    int32_t *values = throng_queue_import(queue, rows, count, sizeof *values);
    throng_queue_sort(queue, keys, values, given->count);
    throng_queue_read(queue, hashes, keys, count * sizeof *keys);
    throng_queue_read(queue, rows, values, count * sizeof *values);
    throng_queue_release(queue, keys);
    throng_queue_release(queue, values);
}

static void keep_distinct(given_rows *given, const uint64_t *hashes, int32_t *rows,
                          distinct_points *points)
{
    double *next = points->rows;
    for (int first = 0, end = 0; first < given->count; first = end) {
        while (end < given->count && hashes[end] == hashes[first])
            end++;
        if (end - first > 1) /* other rows may share a hash */
            qsort_r(rows + first, (size_t)(end - first), sizeof *rows, compare_rows, given);
        for (int i = first; i < end; i++) {
            if (i == first || compare_rows(&rows[i - 1], &rows[i], given) != 0) {
                for (int d = 0; d < given->dim; d++)
                    *next++ = value_at(given, rows[i], d);
                points->count++;
            }
            points->of_row[rows[i]] = points->count - 1;
        }
    }
}

/* By a power of two, which is exact; in two steps, since one factor could overflow. Returns
 * that power. */
static int rescale(double *values, size_t count, size_t stride, int wanted_exponent)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fabs(values[i * stride]) > largest ? fabs(values[i * stride]) : largest;
    const int shift = largest > 0 ? wanted_exponent - ilogb(largest) : 0;
    const double first = ldexp(1, shift / 2);
    const double second = ldexp(1, shift - shift / 2);
    for (size_t i = 0; i < count; i++)
        values[i * stride] = values[i * stride] * first * second;
    return shift;
}

static void standardize_column(double *values, size_t count, size_t stride)
{
    rescale(values, count, stride, 0);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i * stride];
    const double mean = sum / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i * stride] - mean) * (values[i * stride] - mean);
    const double deviation = sqrt(squares / (double)count);
    for (size_t i = 0; i < count && deviation > 0; i++)
        values[i * stride] = (values[i * stride] - mean) / deviation;
}

distinct_points find_distinct(throng_queue *queue, const double *rows, int count, int dim,
                              bool standardize)
{
    given_rows given = {rows, count, dim,
                        throng_queue_allocate_on_host(queue, (size_t)dim, sizeof(int)), 0};
    uint64_t *hashes = throng_queue_allocate_on_host(queue, (size_t)count, sizeof *hashes);
    int32_t *order = throng_queue_allocate_on_host(queue, (size_t)count, sizeof *order);
    if (given.columns && throng_queue_works(queue)) {
        choose_columns(&given);
        sort_by_hash(queue, &given, hashes, order);
    }
    distinct_points points = {.dim = given.dim, .row_count = count};
    const size_t width = (size_t)points.dim;
    points.rows = throng_queue_allocate_on_host(queue, (size_t)count * width, sizeof *points.rows);
    points.of_row = throng_queue_allocate_on_host(queue, (size_t)count, sizeof *points.of_row);
    if (throng_queue_works(queue)) {
        keep_distinct(&given, hashes, order, &points);
        for (size_t d = 0; standardize && d < width; d++)
            standardize_column(points.rows + d, (size_t)points.count, width);
        points.shift = rescale(points.rows, (size_t)points.count * width, 1, LARGEST_EXPONENT);
    }
    free(given.columns);
    free(hashes);
    free(order);
    return points;
}

void divide_columns(distinct_points *points, const double *divisors)
{
    const size_t cells = (size_t)points->count * (size_t)points->dim;
    for (size_t i = 0; i < cells; i++)
        points->rows[i] /= divisors[i % (size_t)points->dim] > 0 ? divisors[i % (size_t)points->dim]
                                                                 : fabs(points->rows[i]) + 1;
    points->shift = rescale(points->rows, cells, 1, LARGEST_EXPONENT);
}

point_tree order_by_tree(throng_queue *queue, distinct_points *points)
{
    const point_tree tree = build_tree(queue, points->rows, points->count, points->dim);
    int32_t *order = throng_queue_export(queue, tree.order, (size_t)points->count, sizeof *order);
    const size_t width = (size_t)points->dim;
    double *rows =
        throng_queue_allocate_on_host(queue, (size_t)points->count * width, sizeof *rows);
    int32_t *places = throng_queue_allocate_on_host(queue, (size_t)points->count, sizeof *places);
    if (throng_queue_works(queue)) {
        for (int place = 0; place < points->count; place++) {
            memcpy(rows + (size_t)place * width, points->rows + (size_t)order[place] * width,
                   width * sizeof *rows);
            places[order[place]] = place;
        }
        for (int row = 0; row < points->row_count; row++)
            points->of_row[row] = places[points->of_row[row]];
    }
    free(points->rows);
    points->rows = rows;
    free(places);
    free(order);
    return tree;
}
