#include "model.h"
#include "span_tasks.h"

enum { LARGEST_BATCH = 8192 };

/* Into both halves of a symmetric table. */
static void fold_batch(const span_work *work, const int32_t *regions, const double *spans,
                       double (*choose)(double, double), int stride, double *table)
{
    for (int other = 0; other < work->region_count; other++)
        for (int i = 0; i < work->batch && work->first + i < work->tree.count; i++) {
            const int own = regions[work->first + i];
            table[own * stride + other] = table[other * stride + own] =
                choose(table[other * stride + own], spans[other * work->batch + i]);
        }
}

void measure_regions(throng_queue *queue, const point_tree *tree, const int32_t *regions,
                     int region_count, int stride, double *tables)
{
    const int places = leaf_count(tree) * LEAF;
    span_work work = {.tree = *tree,
                      .regions =
                          throng_queue_import(queue, regions, (size_t)tree->count, sizeof *regions),
                      .region_count = region_count,
                      .batch = places < LARGEST_BATCH ? places : LARGEST_BATCH};
    const size_t size = (size_t)region_count * (size_t)work.batch;
    work.nearest = throng_queue_allocate(queue, size, sizeof *work.nearest);
    work.farthest = throng_queue_allocate(queue, size, sizeof *work.farthest);
    double *spans = throng_queue_allocate_on_host(queue, 2 * size, sizeof *spans);

    for (int i = 0; throng_queue_works(queue) && i < stride * stride; i++)
        tables[i] = INFINITY;
    for (; work.first < places; work.first += work.batch) {
        const int count = places - work.first < work.batch ? places - work.first : work.batch;
        throng_queue_run(queue, &clear_spans, &work, (int)size);
        throng_queue_run_in_lanes(queue, &measure_spans, &work, count);
        throng_queue_read(queue, spans, work.nearest, size * sizeof *spans);
        throng_queue_read(queue, spans + size, work.farthest, size * sizeof *spans);
        if (!throng_queue_works(queue))
            break;
        fold_batch(&work, regions, spans, fmin, stride, tables);
        fold_batch(&work, regions, spans + size, fmax, stride, tables + stride * stride);
    }
    free(spans);
    throng_queue_release(queue, work.regions);
    throng_queue_release(queue, work.nearest);
    throng_queue_release(queue, work.farthest);
}
