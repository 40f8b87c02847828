/* Ends the command when an objective crashes or never returns: with a message, the point, and the
 * best result so far. A thread of its own watches for both. */
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include <stdbool.h>

#include "status.h"

/* The first lasts until the second, or to the end of the command. */
void start_guard(void);
void stop_guard(void);

/* For one evaluation, in place of the guard's own judgement. */
exit_status set_guard_timeout(const char *seconds);
/* Points are permutations, which are shown from 1. */
void guard_permutations(void);

/* Has the guard's thread deliver the results of this solver's search, if it abandons that. Any
 * other has its best point in the message. Call it again with NULL before freeing the solver. */
typedef void result_deliverer(const throng_abandoned *abandoned, void *user);
void deliver_if_abandoned(throng_solver *solver, result_deliverer *deliver, void *user);

#endif
