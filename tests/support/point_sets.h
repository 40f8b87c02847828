/* Seeded point sets, and comparing their labellings. All of it lasts until the test ends. */
#ifndef THRONG_TESTS_POINT_SETS_H
#define THRONG_TESTS_POINT_SETS_H

#include <stdbool.h>
#include <stdint.h>

#include <throng/throng.h>

typedef struct cloud {
    int count, dim;
    double *points;
    int *groups; /* from 1: what each point was drawn from */
} cloud;

typedef struct labelling {
    int *labels;
    int clusters;
    double fitness;
} labelling;

double next_uniform(uint64_t *state);
double next_normal(uint64_t *state);

cloud empty_cloud(int count, int dim);
/* Unit normal groups whose centres lie `gap` apart on a grid. Point i is of group i % groups + 1.
 */
cloud blobs(int count, int dim, int groups, double gap, uint64_t seed);

/* These must succeed. They run on test_backend() unless the options name another. */
labelling clustered(cloud set, const char *options);
throng_problem *clustering_of(cloud set, const char *options);
labelling labelled_by(throng_problem *problem, int count, const double *solution);

/* Whether they differ at most in the clusters' numbers. */
bool same_partition(const int *a, const int *b, int count);

#endif
