/* A genetic algorithm over partitions, in which every child is refined before it competes. A child
 * has both parents' centres and a few new ones, merged pair by pair down to its number (Fränti,
 * 2000). */
#ifndef CLUSTERS_EVOLUTION_H
#define CLUSTERS_EVOLUTION_H

#include "components.h"

enum { MEMBERS = 8 };

/* What decides between numbers of components, and between forms. The last counts their overlap
 * against them too (Biernacki et al., 2000). */
typedef enum criterion { BY_VARIANCE_RATIO, BY_BIC, BY_ICL } criterion;

typedef struct evolution_plan {
    component_form form; /* the largest */
    criterion criterion;
    int least, most;
    int hint;     /* a number to try first, or 0 */
    int patience; /* generations without a gain */
    uint64_t seed;
} evolution_plan;

typedef struct evolution {
    point_cloud *cloud;
    evolution_plan plan;
    partition members[2 * MEMBERS]; /* the best first, and then room for children */
    double *scores;                 /* the best for each number of components, or -INFINITY */
    double *block, *pool; /* the members' components, and points that may become centres */
    uint32_t drawn;
} evolution;

/* The cloud has room for the most components, and for MEMBERS partitions. Call
 * release_evolution whatever the outcome. */
evolution evolve(point_cloud *cloud, evolution_plan plan);
/* Goes on with centres, on other points of the same set. */
void move_to(evolution *own, point_cloud *cloud, int patience);
void release_evolution(evolution *own);

/* Whether a member is not the best again, and so near it that more points might put it first. */
bool is_rival(const evolution *own, const partition *member);

/* Higher is better. */
double score_of_partition(const evolution *own, const partition *candidate);

#endif
