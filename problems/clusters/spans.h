#ifndef CLUSTERS_SPANS_H
#define CLUSTERS_SPANS_H

#include "tree.h"

/* Fills two square tables of `stride` columns, one after the other: the least squared distance
 * between the points of any two regions, and the greatest. `regions` is on the host. */
void measure_regions(throng_queue *queue, const point_tree *tree, const int32_t *regions,
                     int region_count, int stride, double *tables);

#endif
