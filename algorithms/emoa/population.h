/* A population on the host. Points and their costs lie in slots, which survival orders: the
 * parents, and then the slots that the children take. */
#ifndef EMOA_POPULATION_H
#define EMOA_POPULATION_H

#include <string.h>

#include <throng/plugin.h>

#include "variation.h"

typedef struct population {
    const throng_host_search *search;
    const throng_shape *shape;
    const double *lower, *upper;
    int dim, objectives, size, children;
    int64_t generation;
    double weights[THRONG_MAX_OBJECTIVES]; /* of the objectives, in a distance */
    int ends[THRONG_MAX_OBJECTIVES];       /* the best parent in each */
    const double *costs, *points;
    const int32_t *order;
    void *room;       /* survival's, which is free while children are made */
    uint64_t counter; /* of the random numbers */
} population;

static inline const double *parent_at(const population *own, int place)
{
    return own->points + (size_t)own->order[place] * (size_t)own->dim;
}

static inline const double *costs_at(const population *own, int place)
{
    return own->costs + (size_t)own->order[place] * (size_t)own->objectives;
}

/* Wang Yi's wyrand, from a seed of the search's own generator: that would take most of a
 * generation. */
static inline uint64_t random_bits(population *own)
{
    own->counter += 0xA0761D6478BD642FU;
    const __uint128_t product = (__uint128_t)own->counter * (own->counter ^ 0xE7037ED1A0B428DBU);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline double random_share(population *own)
{
    return (double)(random_bits(own) >> 11) * 0x1p-53;
}

static inline int random_below(population *own, int count)
{
    return (int)((random_bits(own) >> 32) * (uint64_t)count >> 32);
}

/* ---- reals.c and permutations.c ---- */

enum { OPERATOR_COUNT = 4 };

/* How the points of one space are made. */
typedef struct variation {
    /* Anywhere, but after the first generation near the best parent where there is no bound. */
    void (*draw)(population *own, double *x);
    /* NSGA's two children of the parents at two places. */
    void (*cross)(population *own, int first, int second, double *x, double *twin);
    /* The default method's operators: the least share of the children that each is to make, and a
     * child by one of them. */
    void (*suggest_shares)(const population *own, double *least);
    void (*vary)(population *own, int kind, int parent, double *x);
} variation;

extern const variation real_variation, permutation_variation;

bool has_unbounded_variable(const population *own);

/* Of the population's room. */
size_t variation_bytes(const throng_shape *shape);

/* Of a few parents at random, the nearest to it in costs. */
int pick_neighbour(population *own, int parent);

#endif
