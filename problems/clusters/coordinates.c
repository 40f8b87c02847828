#include "coordinates.h"

#include <throng/peaks.h>
#include <throng/support/spans.h>

#include "distinct.h"
#include "tree.h"

bool is_complete(row_set rows, int index)
{
    bool lacks_any = false;
    for (int d = 0; d < rows.dim; d++)
        lacks_any |= isnan(row_of(rows, index)[d]);
    return !lacks_any;
}

/* Between the tenth and the ninth of ten parts, or failing that the whole range; and the usual
 * length of a fiftieth of the values. Neither minds a far outlier, and the second not even a far
 * group. */
static void measure_column(row_set rows, int d, double *overall, double *local)
{
    enum { MOST_MEASURED = 4096 };
    double sorted[MOST_MEASURED];
    const int step = (rows.count - 1) / MOST_MEASURED + 1;
    size_t count = 0;
    for (int row = 0; row < rows.count; row += step)
        if (!isnan(row_of(rows, row)[d]))
            sorted[count++] = row_of(rows, row)[d];
    *overall = *local = 0;
    if (count < 2)
        return;
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    const double middle = sorted[count - 1 - count / 10] - sorted[count / 10];
    *overall =
        (middle > 0 ? middle : sorted[count - 1] - *sorted) / 2.56; /* as a normal's deviation */
    const size_t window = count / 50 + 1;
    for (size_t i = 0; i + window < count; i++)
        sorted[i] = sorted[i + window] - sorted[i];
    qsort(sorted, count - window, sizeof *sorted, compare_numbers);
    const double usual = sorted[(count - window) / 2];
    *local =
        usual > 0 ? usual : 3 * *overall * (double)window / (double)count; /* as without ties */
}

bool measure_spreads(throng_queue *queue, row_set rows, double *spreads)
{
    double *locals = throng_queue_allocate_on_host(queue, (size_t)rows.dim, sizeof *locals);
    for (int d = 0; locals && d < rows.dim; d++)
        measure_column(rows, d, &spreads[d], &locals[d]);
    const bool differ =
        locals && throng_units_differ(spreads, rows.dim) && throng_units_differ(locals, rows.dim);
    free(locals);
    return differ;
}

enum { MOST_FLAG_LEVELS = 3, FEWEST_WITH_FLAGS = 10 * MOST_FLAG_LEVELS };

/* Up to one more than a flag has. */
static int count_levels(row_set rows, int d)
{
    double levels[MOST_FLAG_LEVELS + 1];
    int count = 0;
    for (int row = 0; row < rows.count && count <= MOST_FLAG_LEVELS; row++) {
        levels[count] = row_of(rows, row)[d];
        int at = 0;
        while (at < count && levels[at] != levels[count])
            at++;
        count += at == count;
    }
    return count;
}

int leave_out_flags(throng_queue *queue, row_set rows, row_set *without)
{
    int *levels = throng_queue_allocate_on_host(queue, (size_t)rows.dim, sizeof *levels);
    int flags = 0;
    int measurements = 0;
    for (int d = 0; levels && rows.count >= FEWEST_WITH_FLAGS && d < rows.dim; d++) {
        levels[d] = count_levels(rows, d);
        *(levels[d] > MOST_FLAG_LEVELS ? &measurements : &flags) += levels[d] > 1;
    }
    const size_t cells = (size_t)rows.count * (size_t)rows.dim;
    const int most_flags = measurements > 1 ? 4 * measurements : measurements;
    double *values = flags > 0 && flags <= most_flags
                         ? throng_queue_allocate_on_host(queue, cells, sizeof *values)
                         : NULL;
    for (size_t i = 0; values && i < cells; i++)
        values[i] = levels[i % (size_t)rows.dim] > MOST_FLAG_LEVELS ? rows.values[i] : 0;
    free(levels);
    *without = (row_set){values, rows.count, rows.dim};
    return values ? flags : 0;
}

/* ---- Empty cells ---- */

enum { MOST_DONORS = 512 };

typedef struct filling {
    row_set rows;
    const double *spreads;
    double *filled;
} filling;

/* The mean square, over the coordinates that both have. */
static double square_between(const filling *own, const double *a, const double *b)
{
    double sum = 0;
    int shared = 0;
    for (int d = 0; d < own->rows.dim; d++) {
        const double gap = (a[d] - b[d]) / own->spreads[d];
        sum += isfinite(gap) ? gap * gap : 0;
        shared += isfinite(gap) != 0;
    }
    return shared > 0 ? sum / shared : INFINITY;
}

static int fill_rows(void *subject, int first, int end)
{
    const filling *own = subject;
    const int donors = own->rows.count < MOST_DONORS ? own->rows.count : MOST_DONORS;
    const double step = (double)own->rows.count / donors;
    for (int row = first; row < end; row++) {
        double *cells = own->filled + (size_t)row * (size_t)own->rows.dim;
        memcpy(cells, row_of(own->rows, row), (size_t)own->rows.dim * sizeof *cells);
        if (is_complete(own->rows, row))
            continue;
        const double *others[MOST_DONORS];
        double squares[MOST_DONORS];
        for (int i = 0; i < donors; i++) {
            others[i] = row_of(own->rows, (int)(i * step + fmod(i * M_SQRT2, 1) * (step - 1)));
            squares[i] = square_between(own, cells, others[i]);
        }
        for (int d = 0; d < own->rows.dim; d++) {
            double least = isnan(cells[d]) ? INFINITY : -1;
            for (int i = 0; i < donors && least >= 0; i++)
                if (squares[i] < least && !isnan(others[i][d])) {
                    least = squares[i];
                    cells[d] = others[i][d];
                }
        }
    }
    return end;
}

row_set fill_empty_cells(throng_queue *queue, row_set rows, const double *spreads)
{
    filling own = {rows, spreads,
                   throng_queue_allocate_on_host(queue, (size_t)rows.count,
                                                 (size_t)rows.dim * sizeof(double))};
    if (own.filled)
        throng_share_spans(0, rows.count, 64, fill_rows, &own);
    return (row_set){own.filled, rows.count, rows.dim};
}

/* ---- The globe ---- */

static void direction_of(const double *row, globe_columns columns, double *direction)
{
    const double latitude = row[columns.latitude] * (M_PI / 180);
    const double longitude = row[columns.longitude] * (M_PI / 180);
    direction[0] = cos(latitude) * cos(longitude);
    direction[1] = cos(latitude) * sin(longitude);
    direction[2] = sin(latitude) + 0 * longitude; /* half a place is none */
}

static double along(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

row_set leave_globe(throng_queue *queue, row_set rows, row_set reference, globe_columns columns)
{
    const double radius = 6371.0088;
    const double flat_enough = 0.99; /* the cosine, and so the worst scale, at the region's edge */
    double sum[3] = {0};
    double own[3] = {0};
    for (int row = 0; row < reference.count; row++) {
        direction_of(row_of(reference, row), columns, own);
        for (int i = 0; i < 3 && !isnan(own[2]); i++)
            sum[i] += own[i];
    }
    const double east = atan2(sum[1], sum[0]);
    const double north = atan2(sum[2], hypot(sum[0], sum[1]));
    const double axes[3][3] = {{-sin(east), cos(east), 0},
                               {-sin(north) * cos(east), -sin(north) * sin(east), cos(north)},
                               {cos(north) * cos(east), cos(north) * sin(east), sin(north)}};
    int dim = 2;
    for (int row = 0; row < reference.count && dim == 2; row++) {
        direction_of(row_of(reference, row), columns, own);
        dim = along(own, axes[2]) < flat_enough ? 3 : 2;
    }
    double *places = throng_queue_allocate_on_host(queue, (size_t)rows.count, dim * sizeof *places);
    for (int row = 0; places && row < rows.count; row++) {
        direction_of(row_of(rows, row), columns, own);
        for (int i = 0; i < dim; i++)
            places[(size_t)row * dim + i] = radius * along(own, axes[i]);
    }
    return (row_set){places, rows.count, dim};
}

/* ---- The nearest known row ---- */

typedef struct nearest_search {
    point_tree tree; /* on the host */
    row_set rows;
    const double *factors;
    int32_t *nearest;
} nearest_search;

typedef struct nearest_so_far {
    const double *row;
    int place;
    double square;
} nearest_so_far;

/* To a box, which may be a point. */
static double square_to(const nearest_search *own, const double *row, const double *least,
                        const double *most, int stride)
{
    double sum = 0;
    for (int d = 0; d < own->rows.dim; d++) {
        const double x = row[d] * own->factors[d];
        const double gap = throng_greatest(least[d * stride] - x, x - most[d * stride]);
        sum += gap > 0 ? gap * gap : 0;
    }
    return sum;
}

static void search_node(const nearest_search *own, int node, nearest_so_far *best)
{
    const point_tree *tree = &own->tree;
    const int first = (node - (1 << tree->depth)) * LEAF;
    for (int place = first; first >= 0 && place < first + LEAF && place < tree->count; place++) {
        const double square =
            square_to(own, best->row, point_at(tree, place), point_at(tree, place), BLOCK);
        if (square < best->square || best->place < 0)
            *best = (nearest_so_far){best->row, place, square};
    }
    double squares[2];
    for (int side = 0; first < 0 && side < 2; side++) {
        const double *box = box_of(tree, 2 * node + side);
        squares[side] = square_to(own, best->row, box, box + tree->dim, 1);
    }
    for (int turn = 0; first < 0 && turn < 2; turn++) {
        const int side = turn ^ (squares[1] < squares[0]);
        if (squares[side] < best->square || best->place < 0)
            search_node(own, 2 * node + side, best);
    }
}

static int search_rows(void *subject, int first, int end)
{
    const nearest_search *own = subject;
    for (int row = first; row < end; row++) {
        nearest_so_far best = {row_of(own->rows, row), -1, INFINITY};
        bool has_any = false;
        for (int d = 0; d < own->rows.dim; d++)
            has_any |= !isnan(best.row[d]);
        if (has_any)
            search_node(own, 1, &best);
        own->nearest[row] = has_any ? own->tree.order[best.place] : -1;
    }
    return end;
}

void find_nearest(throng_queue *queue, row_set known, row_set rows, const double *spreads,
                  int32_t *nearest)
{
    const size_t dim = (size_t)known.dim;
    const size_t cells = (size_t)known.count * dim;
    double *factors = throng_queue_allocate_on_host(queue, dim + cells, sizeof *factors);
    if (!factors)
        return;
    double *scaled = factors + dim;
    double largest = 0;
    for (size_t i = 0; i < cells; i++)
        largest = fmax(largest, fabs(known.values[i]));
    for (size_t d = 0; d < dim; d++)
        factors[d] = !spreads ? 1 / fmax(largest, 1e-300) : spreads[d] > 0 ? 1 / spreads[d] : 0;
    for (size_t i = 0; i < cells; i++)
        scaled[i] = known.values[i] * factors[i % dim];
    const point_tree tree = build_tree(queue, scaled, known.count, known.dim);
    nearest_search search = {.tree = tree, .rows = rows, .factors = factors};
    search.nearest = nearest;
    search.tree.order =
        throng_queue_export(queue, tree.order, (size_t)known.count, sizeof(int32_t));
    search.tree.leaves = throng_queue_export(queue, tree.leaves, (size_t)leaf_count(&tree) * LEAF,
                                             dim * sizeof(double));
    search.tree.boxes =
        throng_queue_export(queue, tree.boxes, (size_t)4 << tree.depth, dim * sizeof(double));
    release_tree(queue, &tree);
    if (throng_queue_works(queue))
        throng_share_spans(0, rows.count, 256, search_rows, &search);
    free(search.tree.order);
    free(search.tree.leaves);
    free(search.tree.boxes);
    free(factors);
}
