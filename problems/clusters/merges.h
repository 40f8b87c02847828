/* The order in which basins join as the density falls, and what each side of a join would score as
 * a cluster under the default fitness. docs/clustering.md has the formula. */
#ifndef CLUSTERS_MERGES_H
#define CLUSTERS_MERGES_H

#include "basins.h"
#include "distinct.h"

typedef struct merge {
    int32_t ends[2];    /* the basins on either side of the pass */
    int32_t summits[2]; /* the densest basin of all that has joined on each side */
    double scores[2];
} merge;

typedef struct merge_tree {
    merge *merges; /* one fewer than the basins; the caller frees them */
    int count;
    bool has_structure; /* some pass is too deep to be chance */
} merge_tree;

/* The number of neighbours that suits a set, but for wider scales. */
static inline int usual_scale(int count)
{
    return count < 12 ? 2 : count < 4 * LINKS ? count / 4 : LINKS;
}

/* `widest` holds the points' densities at the widest scale. */
merge_tree merge_basins(throng_queue *queue, const landscape *land, const density *widest,
                        const distinct_points *points);

#endif
