/* The shape of a vectorised loop that has loops within it. Its statements each become a loop over
 * SIMD lanes, and the inner loops, which all lanes run alike, go around those: unroll and jam. So a
 * variable that lives from one such segment to another needs a value for each lane. */
#ifndef THRONG_LIB_LOOPS_LANES_H
#define THRONG_LIB_LOOPS_LANES_H

#include "study.h"

enum { STRIP_LANES = 64 };

typedef enum lane_layout {
    LANES_NONE,  /* it stays as it is */
    LANES_LAST,  /* v[i][lane], which SIMD instructions load whole */
    LANES_FIRST, /* v[lane][i], for what a pointer may reach */
    LANES_IMPOSSIBLE
} lane_layout;

/* Whether the loops within that are planned as jammed can be. */
bool can_jam(const loop_study *study, const loop_region *loop);
/* Whether a statement stands outside the loops over lanes: a jammed loop, a block around one, or a
 * declaration that all lanes share. */
bool is_between_segments(const loop_region *loop, const syntax_node *statement);
lane_layout layout_of(const loop_region *loop, const syntax_node *variable);
/* The array that an expression is a whole element of, or NULL. */
const syntax_node *array_under(const syntax_node *element);

#endif
