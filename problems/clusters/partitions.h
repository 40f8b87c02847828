/* Clusterings by the sum of squares and by a Gaussian mixture, which are found while a problem is
 * made; and the default's choice between the mixture and density. */
#ifndef CLUSTERS_PARTITIONS_H
#define CLUSTERS_PARTITIONS_H

#include <throng/problems.h>

#include "distinct.h"

typedef struct settled_clusters {
    int count;        /* 0 if there are none */
    int32_t *labels;  /* of the points, from 0 */
    float *strengths; /* or NULL */
    double fitness;
    throng_runner_up runners_up[THRONG_RUNNERS_UP];
} settled_clusters;

typedef struct partition_request {
    int least, most; /* clusters */
    uint64_t seed;
} partition_request;

/* The caller frees their arrays whatever the outcome. */
settled_clusters find_centres(throng_queue *queue, const distinct_points *points,
                              partition_request request);
settled_clusters find_mixture(throng_queue *queue, const distinct_points *points,
                              partition_request request);

/* What density makes of the points. */
typedef struct density_verdict {
    double evidence;    /* of any structure: 1 is what chance may give */
    int clusters;       /* about so many */
    double log_density; /* the mean, by the distances to their neighbours */
} density_verdict;

typedef enum cluster_choice { BY_DENSITY, BY_MIXTURE, AS_ONE } cluster_choice;

/* It fills `mixture` if it chooses that. */
cluster_choice weigh_mixture(throng_queue *queue, const distinct_points *points,
                             partition_request request, density_verdict verdict,
                             settled_clusters *mixture);

#endif
