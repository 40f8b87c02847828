/* For methods of several objectives: which points of a generation live on. */
#ifndef THRONG_SUPPORT_SURVIVAL_H
#define THRONG_SUPPORT_SURVIVAL_H

#include <throng/plugin.h>

/* The rule of hypervolume takes time as the square of the count, and at most this many. */
enum { THRONG_MOST_EXACT_OBJECTIVES = 5 };

THRONG_API size_t throng_survival_bytes(int count, int objectives);

/* Orders rows of costs, as evaluations have them, so that the first `keep` are the survivors: front
 * by front, and within a front by the rule. Copies of a row come last. `room` has
 * throng_survival_bytes, and is aligned for a double. */
THRONG_API void throng_survive(const double *costs, throng_survival survival, void *room,
                               int32_t *order);

#endif
