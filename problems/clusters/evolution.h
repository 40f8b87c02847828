/* A genetic algorithm over partitions, in which every child is refined before it competes. A child
 * has both parents' centres and a few new ones, merged pair by pair down to its number (Fränti,
 * 2000). */
#ifndef CLUSTERS_EVOLUTION_H
#define CLUSTERS_EVOLUTION_H

#include <throng/peaks.h>
#include <throng/problems.h>

#include "components.h"

/* What decides between numbers of components, and between forms. The last counts their overlap
 * against them too (Biernacki et al., 2000). */
typedef enum criterion { BY_VARIANCE_RATIO, BY_BIC, BY_ICL } criterion;

typedef struct evolution_plan {
    component_form form; /* the largest */
    criterion criterion;
    int least, most;
    int hint; /* a number to try first, or 0 */
    throng_breeding breeding;
    uint64_t seed;
} evolution_plan;

typedef struct evolution {
    point_cloud *cloud;
    evolution_plan plan;
    partition *members;   /* the best first, and then room for as many children */
    double *scores;       /* the best for each number of components, or -INFINITY */
    double *standings;    /* of the members and children, while they compete */
    double *block, *pool; /* the members' components, and points that may become centres */
    uint32_t drawn;       /* random numbers; 0 while there are no members */
} evolution;

/* The cloud has room for the most components. Call release_evolution whatever the outcome. */
evolution open_evolution(point_cloud *cloud, evolution_plan plan);
void release_evolution(evolution *own);

/* A `newcomer`, unless it is NULL, takes the place of a child. Returns whether there was a gain. */
bool raise_generation(evolution *own, const partition *newcomer);
/* Refines the members, which came from other points of the same set, and ranks them afresh. */
void refit_members(evolution *own);

void copy_partition(const point_cloud *cloud, const partition *from, partition *to);

/* Higher is better. */
double score_of_partition(const evolution_plan *plan, const point_cloud *cloud,
                          const partition *candidate);
/* The other numbers that scored best, beside the best member. */
void list_runners_up(const evolution *own, throng_runner_up *runners_up);

#endif
