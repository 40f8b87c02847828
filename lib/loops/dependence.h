/* Whether the iterations of a loop are independent. */
#ifndef THRONG_LIB_LOOPS_DEPENDENCE_H
#define THRONG_LIB_LOOPS_DEPENDENCE_H

#include "study.h"

/* Gives each loop its obstacle, or else its reductions and its private variables. */
void judge_loops(loop_study *study);

/* Of an independent loop: whether an access writes what outlives the iteration, and is no
 * reduction. */
bool is_result_of(const memory_access *access, const loop_region *loop, const syntax_tree *tree);
bool is_private_in(const syntax_node *variable, const loop_region *loop);
/* The reduction whose variable an lvalue is, or NULL. */
const loop_reduction *reduction_of(const syntax_tree *tree, const loop_region *loop,
                                   const syntax_node *lvalue);
/* In another order it may leave the range of numbers. */
bool is_real_product(const loop_reduction *reduction);
bool has_real_product(const loop_region *loop);

/* liveness.c. Whether each iteration sets a local variable of the loop's own function before it
 * reads it, and nothing reads what the loop leaves there. */
bool is_temporary(const loop_study *study, const loop_region *loop, const memory_object *variable);

#endif
