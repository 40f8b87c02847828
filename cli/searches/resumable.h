/* Makes the search of a result folder one that `throng resume` can continue. */
#ifndef CLI_RESUMABLE_H
#define CLI_RESUMABLE_H

#include "../base/flags.h"

/* Reads --checkpoint, and stores a new command that has them. `folder` may be NULL. */
enum { NO_CHECKPOINTS = -1 };
exit_status plan_checkpoints(const arguments *args, const char *folder, double *interval);

/* For a new search or a resumed one, once the solver has its other settings. `folder` may be NULL.
 */
exit_status set_up_checkpoints(const arguments *args, const char *folder, throng_solver *solver);

/* Of a new search that came to nothing, so that its folder can be used again. */
void discard_checkpoints(const arguments *args, const char *folder);

/* A checkpoint may be older than the results beside it. False, with a note, if a resumed search has
 * ended before it came as far as those. */
bool has_caught_up(const char *folder, const throng_result *summary);

#endif
