/* Choosing the few points that stand for a large front. */
#ifndef THRONG_LIB_FRONTS_SUBSET_H
#define THRONG_LIB_FRONTS_SUBSET_H

#include <throng/throng.h>

#include "rows.h"

/* The reference point of hypervolumes, where a front spans 0 to 1 in each objective. */
#define REFERENCE_COST 1.1

typedef enum subset_effort {
    BY_DIRECTIONS, /* in about the time of a sort */
    ROUGHLY,       /* by hypervolume, among a few times as many */
    THOROUGHLY
} subset_effort;

/* Lists up to `most` of the feasible rows that no other dominates, in lexicographic order. The
 * caller frees `*chosen`, whatever the outcome. */
throng_status choose_subset(cost_rows rows, int most, subset_effort effort, int32_t **chosen,
                            int *count);

#endif
