/* Tells which of a mixture's Gaussians are groups of their own, and which only help to follow one
 * group's shape. */
#ifndef CLUSTERS_VALLEYS_H
#define CLUSTERS_VALLEYS_H

#include "components.h"

/* How many are left once those are joined that no valley parts. `labels` are those of the cloud's
 * points. */
int count_parted_groups(const point_cloud *cloud, const partition *mixture, const int32_t *labels);

#endif
