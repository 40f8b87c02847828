#include "component_tasks.h"
#include "distinct.h"

#define THRONG_CHOLESKY_ORDER MAX_FULL_DIM
#include <throng/kernel/cholesky.h>

enum { LEAST_CHUNK = 256, MOST_CHUNKS = 2048, MOST_CHUNK_SUMS = 1 << 22 };

cloud_source measure_source(throng_queue *queue, const double *rows, int count, int dim)
{
    double *origin = throng_queue_allocate_on_host(queue, 2 * (size_t)dim, sizeof *origin);
    if (!origin)
        return (cloud_source){0};
    double *variances = origin + dim;
    for (const double *row = rows; row < rows + (size_t)count * (size_t)dim; row += dim)
        for (int d = 0; d < dim; d++) {
            origin[d] += row[d] - rows[d];
            variances[d] += (row[d] - rows[d]) * (row[d] - rows[d]);
        }
    for (int d = 0; d < dim; d++) {
        const double shift = origin[d] / count;
        variances[d] = fmax(variances[d] / count - shift * shift, 1e-200);
        origin[d] = rows[d] + shift;
    }
    return (cloud_source){rows, count, dim, origin, variances};
}

void take_point(const point_cloud *cloud, int index, double *point)
{
    const cloud_source *source = cloud->source;
    const size_t dim = (size_t)source->dim;
    const double stride = (double)source->count / cloud->work.count;
    const double *row = source->rows + (size_t)(index * stride) * dim;
    for (size_t d = 0; d < dim; d++)
        point[d] = row[d] - source->origin[d];
}

static void send_points(point_cloud *cloud)
{
    enum { MOST_NUMBERS = 1 << 16 };
    component_work *work = &cloud->work;
    const size_t width = (size_t)work->dim + 1;
    const size_t tiles = ((size_t)work->count + CLOUD_TILE - 1) / CLOUD_TILE;
    const size_t at_once = MOST_NUMBERS / (width * CLOUD_TILE) + 1;
    work->cloud = throng_queue_allocate(cloud->queue, tiles * CLOUD_TILE, width * sizeof(double));
    double *block =
        throng_queue_allocate_on_host(cloud->queue, at_once * CLOUD_TILE, width * sizeof(double));
    for (size_t first = 0; throng_queue_works(cloud->queue) && first < tiles; first += at_once) {
        const size_t points = (tiles - first < at_once ? tiles - first : at_once) * CLOUD_TILE;
        for (size_t i = 0; i < points; i++) {
            const int index = (int)(first * CLOUD_TILE + i);
            double *cell = block + i / CLOUD_TILE * CLOUD_TILE * width + i % CLOUD_TILE;
            take_point(cloud, index < work->count ? index : 0, cloud->packed);
            for (size_t d = 0; d < width; d++)
                cell[d * CLOUD_TILE] = d + 1 < width ? cloud->packed[d] : index < work->count;
        }
        throng_queue_write(cloud->queue, work->cloud + first * CLOUD_TILE * width, block,
                           points * width * sizeof *block);
    }
    free(block);
}

int component_size(component_form form, int dim)
{
    return COMPONENT_MEAN + dim + (form == FORM_FULL ? dim * dim : form == FORM_CENTRE ? 0 : dim);
}

point_cloud make_cloud(throng_queue *queue, const cloud_source *source, int count,
                       component_form form, int room)
{
    point_cloud cloud = {queue,
                         {.count = count,
                          .dim = source->dim,
                          .room = room,
                          .size = component_size(form, source->dim)},
                         .source = source};
    component_work *work = &cloud.work;
    const size_t sums = (size_t)sum_count(work) * MOST_REFINED;
    /* A chunk's sums should be far less work than its points. */
    const double chunks = fmax(1, fmin(fmin(MOST_CHUNKS, MOST_CHUNK_SUMS / (double)sums),
                                       count / fmax(LEAST_CHUNK, sqrt(count) * 2)));
    work->chunk_points = (int)ceil(count / chunks / CLOUD_TILE) * CLOUD_TILE;
    work->chunk_count = (count - 1) / work->chunk_points + 1;
    work->heads = throng_queue_allocate(queue, MOST_REFINED, sizeof *work->heads);
    work->components = throng_queue_allocate(queue, sums, sizeof(double));
    work->sums = throng_queue_allocate(queue, sums, sizeof(double));
    work->chunk_sums =
        throng_queue_allocate(queue, sums * (size_t)work->chunk_count, sizeof(double));
    cloud.packed = throng_queue_allocate_on_host(queue, sums, sizeof(double));
    if (throng_queue_works(queue))
        send_points(&cloud);
    return cloud;
}

void release_cloud(point_cloud *cloud)
{
    const component_work *work = &cloud->work;
    const void *arrays[] = {work->cloud, work->heads, work->components, work->sums,
                            work->chunk_sums};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        throng_queue_release(cloud->queue, arrays[i]);
    free(cloud->packed);
}

/* ---- From sums to components ---- */

/* A trace of the whole set's spread keeps a Gaussian from shrinking onto a few points. */
static double variance_of(const point_cloud *cloud, int d, double scatter, double weight)
{
    const double prior = 0.01;
    return (fmax(scatter, 0) + prior * cloud->source->variances[d]) / (weight + prior);
}

/* The factors hold its scatter, below and on the diagonal, and become what whitens it. */
static void whiten(const point_cloud *cloud, component_form form, double *component)
{
    const int dim = cloud->work.dim;
    const double weight = component[COMPONENT_WEIGHT];
    double *factors = component + COMPONENT_MEAN + dim;
    double height = log(fmax(weight, 1e-9) / cloud->work.count) - 0.5 * dim * log(2 * M_PI);
    for (int i = 0; form != FORM_FULL && i < dim; i++)
        height += log(factors[i] = 1 / sqrt(variance_of(cloud, i, factors[i], weight)));
    if (form == FORM_FULL) {
        for (int i = 0; i < dim; i++) {
            factors[i * dim + i] = variance_of(cloud, i, factors[i * dim + i], weight);
            for (int j = 0; j < i; j++)
                factors[j * dim + i] = factors[i * dim + j] /= weight + 0.01;
        }
        throng_cholesky factor;
        throng_factorise(dim, factors, 1e-14, &factor);
        throng_orthogonalising(dim, &factor, factors);
        for (int i = 0; i < dim; i++) {
            const double steepness = i < factor.rank ? sqrt(factor.by_pivot[i]) : 1e7;
            height += log(steepness * factor.scale[i]);
            for (int j = 0; j < dim; j++)
                factors[i * dim + j] *= steepness;
        }
    }
    component[COMPONENT_HEIGHT] = height;
}

/* With one variance for all axes and all Gaussians. */
static void round_off(const point_cloud *cloud, partition *own, double scatter)
{
    const int dim = cloud->work.dim;
    double spread = 0;
    for (int d = 0; d < dim; d++)
        spread += cloud->source->variances[d];
    const double variance = (scatter + 1e-4 * spread) / cloud->work.count / dim;
    for (int c = 0; c < own->head.count; c++) {
        double *component = component_at(cloud, own, c);
        double *factors = component + COMPONENT_MEAN + dim;
        const bool is_full = own->head.form == FORM_FULL;
        for (int i = 0; i < (is_full ? dim * dim : dim); i++)
            factors[i] = is_full && i % (dim + 1) ? 0 : 1 / sqrt(variance);
        component[COMPONENT_HEIGHT] =
            log(fmax(component[COMPONENT_WEIGHT], 1e-9) / cloud->work.count) -
            0.5 * dim * log(2 * M_PI * variance);
    }
}

void make_gaussians(const point_cloud *cloud, partition *own, component_form form)
{
    own->head.form = form;
    round_off(cloud, own, -own->fit);
}

/* A centre without points takes half of those of the widest. */
static void revive_centres(const point_cloud *cloud, partition *own)
{
    const int dim = cloud->work.dim;
    for (int c = 0; c < own->head.count; c++) {
        double *empty = component_at(cloud, own, c);
        double *widest = own->components;
        for (int other = 1; empty[COMPONENT_WEIGHT] == 0 && other < own->head.count; other++)
            if (component_at(cloud, own, other)[COMPONENT_HEIGHT] > widest[COMPONENT_HEIGHT])
                widest = component_at(cloud, own, other);
        if (empty[COMPONENT_WEIGHT] > 0 || !(widest[COMPONENT_HEIGHT] > 0))
            continue;
        const double step = 1e-3 * sqrt(widest[COMPONENT_HEIGHT] / widest[COMPONENT_WEIGHT] / dim);
        for (int d = 0; d < dim; d++)
            empty[COMPONENT_MEAN + d] = widest[COMPONENT_MEAN + d] + step * sin(1.0 + c + d);
        widest[COMPONENT_HEIGHT] /= 2;
    }
}

static void update(const point_cloud *cloud, const double *sums, double stride, partition *own)
{
    const int dim = cloud->work.dim;
    const component_form form = own->head.form;
    double scatter = 0;
    for (int c = 0; c < own->head.count; c++) {
        const double *found = sums + SUM_TOTALS + (size_t)c * (size_t)cloud->work.size;
        const double *moves = found + COMPONENT_MEAN;
        double *component = component_at(cloud, own, c);
        double *factors = component + COMPONENT_MEAN + dim;
        const double weight = component[COMPONENT_WEIGHT] = found[COMPONENT_WEIGHT];
        const double by_weight = weight > 0 ? 1 / weight : 0;
        component[COMPONENT_HEIGHT] = found[COMPONENT_HEIGHT];
        for (int i = 0; i < dim; i++) {
            component[COMPONENT_MEAN + i] += stride * moves[i] * by_weight;
            for (int j = form == FORM_FULL ? 0 : i; form != FORM_CENTRE && j <= i; j++) {
                const int at = form == FORM_FULL ? i * dim + j : i;
                scatter += factors[at] = moves[dim + at] - moves[i] * moves[j] * by_weight;
            }
        }
        if (form > FORM_ROUND)
            whiten(cloud, form, component);
    }
    if (form == FORM_ROUND)
        round_off(cloud, own, scatter);
    else if (form == FORM_CENTRE)
        revive_centres(cloud, own);
}

/* ---- Passes ---- */

/* Leaves their sums in `packed`. */
static void make_pass(point_cloud *cloud, partition *const *partitions, int count)
{
    throng_queue *queue = cloud->queue;
    component_work *work = &cloud->work;
    const size_t each = (size_t)work->room * (size_t)work->size;
    partition_head heads[MOST_REFINED];
    for (int i = 0; i < count; i++) {
        heads[i] = partitions[i]->head;
        memcpy(cloud->packed + i * each, partitions[i]->components,
               (size_t)heads[i].count * (size_t)work->size * sizeof(double));
    }
    work->partition_count = count;
    throng_queue_write(queue, work->heads, heads, (size_t)count * sizeof *heads);
    throng_queue_write(queue, work->components, cloud->packed, count * each * sizeof(double));
    throng_queue_run(queue, &pass_over_chunk, work, count * work->chunk_count);
    throng_queue_run(queue, &add_chunk_sums, work, count * (int)sum_count(work));
    throng_queue_read(queue, cloud->packed, work->sums,
                      (size_t)(count * sum_count(work)) * sizeof(double));
}

static void refine_together(point_cloud *cloud, partition *partitions, int count, int passes,
                            double tolerance)
{
    partition *active[MOST_REFINED];
    for (int i = 0; i < count; i++)
        active[i] = &partitions[i];
    for (int pass = 0; pass < passes && count > 0 && throng_queue_works(cloud->queue); pass++) {
        if (pass > 0 && cloud->search && cloud->search->is_ending(cloud->search)) {
            cloud->was_cut_short = true;
            return;
        }
        make_pass(cloud, active, count);
        int kept = 0;
        for (int i = 0; i < count && throng_queue_works(cloud->queue); i++) {
            const double *sums = cloud->packed + i * sum_count(&cloud->work);
            partition *own = active[i];
            const double unit = own->head.form == FORM_CENTRE ? -sums[SUM_FIT] : cloud->work.count;
            const bool goes_on = pass == 0 || sums[SUM_FIT] - own->fit > tolerance * unit;
            /* Centres that creep get there sooner by overshooting, which below 2 still gains. */
            const bool creeps =
                goes_on && pass > 2 && pass + 1 < passes && own->head.form == FORM_CENTRE;
            if (goes_on)
                active[kept++] = own;
            own->fit = sums[SUM_FIT];
            own->overlap = sums[SUM_OVERLAP];
            update(cloud, sums, creeps ? 1.8 : 1, own);
        }
        count = kept;
    }
}

void refine(point_cloud *cloud, partition *partitions, int count, int passes, double tolerance)
{
    for (int first = 0; first < count; first += MOST_REFINED)
        refine_together(cloud, partitions + first, (int)fmin(count - first, MOST_REFINED), passes,
                        tolerance);
}

void measure_fit(point_cloud *cloud, partition *own)
{
    if (!throng_queue_works(cloud->queue))
        return;
    make_pass(cloud, &own, 1);
    own->fit = cloud->packed[SUM_FIT];
    own->overlap = cloud->packed[SUM_OVERLAP];
}

void label_cloud(point_cloud *cloud, partition *own, int32_t *labels, float *strengths)
{
    throng_queue *queue = cloud->queue;
    component_work *work = &cloud->work;
    const size_t count = (size_t)work->count;
    if (!throng_queue_works(queue))
        return;
    work->labels = throng_queue_allocate(queue, count + CLOUD_TILE, sizeof *labels);
    work->strengths = throng_queue_allocate(queue, count + CLOUD_TILE, sizeof *strengths);
    measure_fit(cloud, own);
    throng_queue_read(queue, labels, work->labels, count * sizeof *labels);
    throng_queue_read(queue, strengths, work->strengths, count * sizeof *strengths);
    throng_queue_release(queue, work->labels);
    throng_queue_release(queue, work->strengths);
    work->labels = NULL;
}

/* ---- Single points ---- */

/* Adds a point to a centre's mean, or with -1 takes it away. */
static void shift_centre(int dim, double *centre, const double *point, double sign)
{
    centre[COMPONENT_WEIGHT] += sign;
    for (int d = 0; d < dim; d++)
        centre[COMPONENT_MEAN + d] +=
            sign * (point[d] - centre[COMPONENT_MEAN + d]) / centre[COMPONENT_WEIGHT];
}

static bool move_point(const point_cloud *cloud, partition *own, const double *point,
                       int32_t *label)
{
    const int dim = cloud->work.dim;
    double *from = component_at(cloud, own, *label);
    const double size = from[COMPONENT_WEIGHT];
    if (size < 2)
        return false;
    double least =
        (1 - 1e-9) * size / (size - 1) * squared_distance(dim, point, from + COMPONENT_MEAN);
    int best = *label;
    for (int c = 0; c < own->head.count; c++) {
        const double *to = component_at(cloud, own, c);
        const double cost = to[COMPONENT_WEIGHT] / (to[COMPONENT_WEIGHT] + 1) *
                            squared_distance(dim, point, to + COMPONENT_MEAN);
        if (to != from && cost < least) {
            least = cost;
            best = c;
        }
    }
    if (best == *label)
        return false;
    shift_centre(dim, from, point, -1);
    shift_centre(dim, component_at(cloud, own, best), point, 1);
    *label = best;
    return true;
}

void move_single_points(point_cloud *cloud, partition *own)
{
    enum { MOST_SWEEPS = 20 };
    const size_t count = (size_t)cloud->work.count;
    int32_t *labels = throng_queue_allocate_on_host(cloud->queue, count, sizeof *labels);
    float *strengths = throng_queue_allocate_on_host(cloud->queue, count, sizeof *strengths);
    label_cloud(cloud, own, labels, strengths);
    bool has_moved = throng_queue_works(cloud->queue);
    if (has_moved)
        update(cloud, cloud->packed, 1, own);
    for (int sweep = 0; has_moved && sweep < MOST_SWEEPS; sweep++) {
        has_moved = false;
        for (int i = 0; i < cloud->work.count; i++) /* only those near a border can gain */
            if (strengths[i] * sqrt(component_at(cloud, own, labels[i])[COMPONENT_WEIGHT]) < 2) {
                take_point(cloud, i, cloud->packed);
                has_moved |= move_point(cloud, own, cloud->packed, &labels[i]);
            }
    }
    free(labels);
    free(strengths);
}
