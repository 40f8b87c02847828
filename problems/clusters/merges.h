/* The order in which basins join as the density falls, and what each side of a join would score as
 * a cluster under the default fitness. docs/clustering.md has the formula. */
#ifndef CLUSTERS_MERGES_H
#define CLUSTERS_MERGES_H

#include "lines.h"

typedef struct merge {
    int32_t ends[2];    /* the basins on either side of the pass */
    int32_t summits[2]; /* the densest basin of all that has joined on each side */
    double scores[2];
    double standings[2], dimensions[2]; /* of each side's core, which make up its evidence */
} merge;

typedef struct merge_tree {
    merge *merges; /* one fewer than the basins; the caller frees them */
    int count;
    double evidence;     /* above 1, some pass is too deep to be chance */
    double beside_lines; /* the points on both sides of such passes between lines side by side */
} merge_tree;

/* The number of neighbours that suits a set, but for wider scales. */
static inline int usual_scale(int count)
{
    return count < 12 ? 2 : count < 4 * LINKS ? count / 4 : LINKS;
}

/* `widest` holds the points' densities at the widest scale. Without a `judge`, a gap in a line is a
 * pass like any other, and infinitely deep if no link crosses it. */
merge_tree merge_basins(throng_queue *queue, const landscape *land, const density *widest,
                        const distinct_points *points, line_judge *judge);

/* Lets no cluster gain at a pass that chance explains, given how many others are real. */
void discount_chance(merge_tree *tree, int point_count);

/* ---- Regions: a merge tree cut down to the peaks that the search may choose. The other basins go
 * the same way whichever are chosen, so each of those peaks stands for a fixed region of points. A
 * candidate then costs as much as there are genes, however many points there are. ---- */

typedef struct ranked_basin {
    double promise; /* its best score as the summit of a cluster */
    int basin;
} ranked_basin;

/* The most promising first. The caller frees them. */
ranked_basin *rank_basins(throng_queue *queue, const merge_tree *tree);

/* Gives each of the first `count` of the ranking a region. It writes the joins between those, as
 * clusters_kernel.h reads them, and turns each point's basin into its region. */
void draw_regions(throng_queue *queue, const merge_tree *tree, const ranked_basin *ranking,
                  int count, double *joins, landscape *land);

#endif
