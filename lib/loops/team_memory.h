/* On a GPU all threads of a team run the whole objective, each with variables of its own. So an
 * array that a divided loop fills must move to memory that the team shares, and outside such loops
 * only the team's first thread may write there. */
#ifndef THRONG_LIB_LOOPS_TEAM_MEMORY_H
#define THRONG_LIB_LOOPS_TEAM_MEMORY_H

#include "study.h"

/* Whether a write is a statement that the first thread can make alone. */
bool can_be_guarded(const memory_access *write);

/* Whether a loop has so much of the work that it should not be left to one thread. */
bool carries_weight(const loop_study *study, const loop_region *region);

/* Gives a place there to each array that an independent loop of some weight fills, and to what is
 * allocated outside loops. Arrays within an independent loop keep that from being divided, so they
 * move only if `are_any`. Returns the bytes taken. */
int64_t place_in_team_memory(const loop_study *study, bool are_any);
bool may_be_written_unseen(const loop_study *study, const memory_object *object);

static inline bool is_in_team_memory(const memory_object *object)
{
    return object && (object->team_offset >= 0 || object->kind == OBJECT_SCRATCH);
}

#endif
