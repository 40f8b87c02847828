/* Variables that are declared before a loop and are only its temporaries. */
#ifndef THRONG_LIB_LOOPS_LIVENESS_H
#define THRONG_LIB_LOOPS_LIVENESS_H

#include "study.h"

/* Whether each iteration sets the variable before it reads it, and nothing reads what the loop
 * leaves there. It is a local variable of the loop's own function. */
bool is_temporary(const loop_study *study, const loop_region *loop, const memory_object *variable);

#endif
