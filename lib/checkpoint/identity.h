/* All that must be the same for a search to go on from a checkpoint, as lines of "name: value". */
#ifndef THRONG_LIB_CHECKPOINT_IDENTITY_H
#define THRONG_LIB_CHECKPOINT_IDENTITY_H

#include <throng/throng.h>

/* Of a planned search: a new string, or NULL without memory. */
char *describe_search(const throng_solver *solver);

/* Fails by the first line that differs. */
throng_status check_same_search(const char *path, const char *stored, const char *now);

#endif
