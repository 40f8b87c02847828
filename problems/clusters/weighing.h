/* The default's choice between density and a mixture, which is made with the problem. */
#ifndef CLUSTERS_WEIGHING_H
#define CLUSTERS_WEIGHING_H

#include "partitions.h"

#define FIRM_EVIDENCE 1.5

/* What density makes of the points. */
typedef struct density_verdict {
    double evidence;    /* of any structure: 1 is what chance may give */
    int clusters;       /* about so many */
    double log_density; /* the mean, by the distances to their neighbours */
} density_verdict;

typedef enum cluster_choice { BY_DENSITY, BY_MIXTURE, AS_ONE } cluster_choice;

/* `mixture` has its place, and is ready to be searched if that is the choice. */
cluster_choice weigh_mixture(throng_queue *queue, const distinct_points *points,
                             partition_request request, uint64_t seed, density_verdict verdict,
                             partition_search *mixture);

#endif
