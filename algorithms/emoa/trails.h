/* Where each end of the front has lately been. An end often lies in a narrow valley between
 * constraints, and its own past steps are the only guide along that. */
#ifndef EMOA_TRAILS_H
#define EMOA_TRAILS_H

#include "population.h"

size_t trail_bytes(const throng_shape *shape);

/* By the ends that have moved. */
void extend_trails(const population *own);

/* A child of the best parent in an objective. Returns false if its trail is too short. */
bool follow_trail(population *own, int objective, double *x);

#endif
