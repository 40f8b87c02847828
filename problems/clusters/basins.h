/* The density landscape at one scale, brought back to the host. */
#ifndef CLUSTERS_BASINS_H
#define CLUSTERS_BASINS_H

#include "neighbours.h"

typedef struct point_pair {
    int32_t points[2];
} point_pair;

typedef struct landscape {
    int count, scale;
    int32_t *densest; /* the points, by ascending radius */
    uint64_t *levels; /* their densities, in that order */

    int basin_count;
    int32_t *basins; /* of each point; they are numbered by their peaks' density */
    int32_t *peaks;  /* of each basin */

    int crossing_count;
    uint64_t *passes; /* of the crossings, by ascending weight */
    point_pair *ends; /* likewise */
} landscape;

/* A level's radius, or a pass's weight. */
THRONG_TASK_FUNCTION float height_of(uint64_t key)
{
    return throng_float_of_bits((uint32_t)(key >> 32));
}

THRONG_TASK_FUNCTION float evenness_of(uint64_t level)
{
    return throng_float_of_bits((uint32_t)level);
}

#ifndef __CUDACC_RTC__
static inline float length_of(uint64_t pass)
{
    return throng_float_of_bits((uint32_t)pass);
}

/* Unless a point `climbs`, each is a peak. Call free_landscape whatever the outcome. */
landscape survey(throng_queue *queue, const neighbourhoods *graph, int scale, bool climbs);
void free_landscape(landscape *land);
#endif

#endif
