/* On a GPU all threads of a team run the whole objective, each with variables of its own. So an
 * array that a divided loop fills must move to memory that the team shares, and outside such loops
 * only the team's first thread may write there. */
#ifndef THRONG_LIB_LOOPS_TEAM_MEMORY_H
#define THRONG_LIB_LOOPS_TEAM_MEMORY_H

#include "study.h"

/* The statement in which the first thread alone makes a write; NULL if it has no such form. */
const syntax_node *guarded_statement(const memory_access *write);

/* Gives a place there to each array that an independent loop of some weight fills, and to what is
 * allocated outside loops. Arrays within an independent loop keep that from being divided, so they
 * move only if `are_any`. Returns the bytes taken. */
int64_t place_in_team_memory(const loop_study *study, bool are_any);
void clear_team_memory(const loop_study *study);
bool can_be_shared(const loop_study *study, const memory_object *object);

static inline bool is_in_team_memory(const memory_object *object)
{
    return object && (object->team_offset >= 0 || object->kind == OBJECT_SCRATCH);
}

#endif
