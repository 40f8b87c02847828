/* What is kept of each point's exact nearest neighbours. Points go by their places in the tree. */
#ifndef CLUSTERS_NEIGHBOURS_H
#define CLUSTERS_NEIGHBOURS_H

#include "tree.h"

enum { LINKS = 12, SCALES = 3, NEIGHBOURS = 48 /* of the widest scale */ };

/* A point's surroundings at one scale, which is a number k of neighbours. */
typedef struct density {
    float radius;   /* their mean distance */
    float evenness; /* that of all but the last, over the last's: D / (D + 1) in D dimensions */
} density;

typedef struct neighbourhoods {
    int count;
    int link_count;     /* LINKS, unless there are fewer other points */
    int scales[SCALES]; /* 0 for one that is not wanted */
    int32_t *links;     /* LINKS to a point: its nearest neighbours, the nearest first */
    float *lengths;     /* of those */
    density *densities; /* `count` for each scale */
} neighbourhoods;

THRONG_TASK_FUNCTION density *densities_at(const neighbourhoods *found, int scale)
{
    return found->densities ? found->densities + (size_t)scale * found->count : found->densities;
}

#ifndef __CUDACC_RTC__
static inline double apparent_dimension(double evenness)
{
    return evenness / (1 - evenness + 1e-9);
}

/* Call release_neighbours whatever the outcome. */
neighbourhoods find_neighbours(throng_queue *queue, const point_tree *tree,
                               const int scales[SCALES]);
void release_neighbours(throng_queue *queue, const neighbourhoods *found);
#endif

#endif
