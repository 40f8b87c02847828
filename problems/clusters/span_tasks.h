/* How near and how far each region's points come to each of a batch of points. */
#ifndef CLUSTERS_SPAN_TASKS_H
#define CLUSTERS_SPAN_TASKS_H

#include "tree.h"

typedef struct span_work {
    point_tree tree;
    const int32_t *regions; /* of each point */
    int region_count;
    int first, batch;
    double *nearest, *farthest; /* squared, in a row of `batch` for each region */
} span_work;

/* Neighbours in the tree mostly share a region, so memory is touched only where that changes. */
THRONG_TASK_FUNCTION void store_spans(const span_work *work, int region, int column, double *near,
                                      double *far)
{
    double *nearest = work->nearest + region * work->batch + column;
    double *farthest = work->farthest + region * work->batch + column;
    THRONG_EACH_LANE (lane) {
        nearest[lane] = throng_least(nearest[lane], near[lane]);
        farthest[lane] = throng_greatest(farthest[lane], far[lane]);
        near[lane] = INFINITY;
        far[lane] = 0;
    }
}

THRONG_TASK(clear_spans, span_work)
{
    work->nearest[item] = INFINITY;
    work->farthest[item] = 0;
}

/* Each pair of points is measured from the earlier one's leaf. */
THRONG_TASK(measure_spans, span_work)
{
    const point_tree *tree = &work->tree;
    const int column = item * THRONG_LANES;
    const int own = work->first + column;
    double near[THRONG_LANES];
    double far[THRONG_LANES];
    THRONG_EACH_LANE (lane) {
        near[lane] = INFINITY;
        far[lane] = 0;
    }
    int region = 0;
    for (int start = own / LEAF * LEAF; start < tree->count; start += BLOCK) {
        block_squares squares;
        clear_squares(squares);
        add_squares(tree, own, start, 0, tree->dim, squares);
        THRONG_UNROLLED
        for (int j = 0; j < BLOCK; j++) {
            const int next = work->regions[start + j < tree->count ? start + j : tree->count - 1];
            if (next != region)
                store_spans(work, region, column, near, far);
            region = next;
            THRONG_EACH_LANE (lane) {
                near[lane] = throng_least(near[lane], squares[j][lane]);
                far[lane] = throng_greatest(far[lane], squares[j][lane]);
            }
        }
    }
    store_spans(work, region, column, near, far);
}

#endif
