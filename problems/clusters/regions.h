/* Cuts a merge tree down to the peaks that the search may choose. The other basins go the same way
 * whichever are chosen, so each of those peaks stands for a fixed region of points. A candidate
 * then costs as much as there are genes, however many points there are. */
#ifndef CLUSTERS_REGIONS_H
#define CLUSTERS_REGIONS_H

#include "merges.h"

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
