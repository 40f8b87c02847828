#include "spans.h"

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

void measure_regions(throng_workshop *shop, const point_tree *tree, const int32_t *regions,
                     int region_count, int stride, double *tables)
{
    const int places = leaf_count(tree) * LEAF;
    span_work work = {.tree = *tree,
                      .regions = shop_import(shop, regions, (size_t)tree->count, sizeof *regions),
                      .region_count = region_count,
                      .batch = places < LARGEST_BATCH ? places : LARGEST_BATCH};
    const size_t size = (size_t)region_count * (size_t)work.batch;
    work.nearest = shop_allocate(shop, size, sizeof *work.nearest);
    work.farthest = shop_allocate(shop, size, sizeof *work.farthest);
    double *spans = shop_allocate_on_host(shop, 2 * size, sizeof *spans);

    for (int i = 0; shop_works(shop) && i < stride * stride; i++)
        tables[i] = INFINITY;
    for (; work.first < places; work.first += work.batch) {
        const int count = places - work.first < work.batch ? places - work.first : work.batch;
        shop_run(shop, &clear_spans, &work, (int)size);
        shop_run_in_lanes(shop, &measure_spans, &work, count);
        shop_read(shop, spans, work.nearest, size * sizeof *spans);
        shop_read(shop, spans + size, work.farthest, size * sizeof *spans);
        if (!shop_works(shop))
            break;
        fold_batch(&work, regions, spans, fmin, stride, tables);
        fold_batch(&work, regions, spans + size, fmax, stride, tables + stride * stride);
    }
    free(spans);
    shop_release(shop, work.regions);
    shop_release(shop, work.nearest);
    shop_release(shop, work.farthest);
}
