/* The fitnesses of docs/clustering.md, computed directly from all pairs of distinct points. */
#ifndef THRONG_TESTS_CLUSTERS_REFERENCE_H
#define THRONG_TESTS_CLUSTERS_REFERENCE_H

#include "point_sets.h"

/* The greatest default fitness of any set of peaks, by dynamic programming on the merge tree. */
double best_density_fitness(cloud set);

double direct_dunn(cloud set, labelling found);
double direct_dbcv(cloud set, labelling found);

#endif
