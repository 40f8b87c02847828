/* Non-dominated sorting, in linear memory. */
#ifndef THRONG_LIB_FRONTS_RANKS_H
#define THRONG_LIB_FRONTS_RANKS_H

#include "rows.h"

/* For each row, of the room that these take. */
size_t ranking_bytes(int objectives);

/* Lists the rows in lexicographic order, and then those that equal one of a lower index. Returns
 * how many come before such copies. */
int order_distinct_rows(cost_rows rows, int32_t *order, work_room room);

/* For distinct rows in that order, `ranks` gets each row's front, or `most` for any past those.
 * Returns the number of fronts. */
int rank_rows(cost_rows rows, const int32_t *order, int count, int most, int32_t *ranks,
              work_room room);

/* Lists the first front, without copies and in that order. Returns its size. */
int find_first_front(cost_rows rows, int32_t *front, work_room room);

#endif
