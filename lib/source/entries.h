/* Where a user's project defines its entry points. The compiler and the linker are asked, so the
 * answer holds whatever macros and conditions there are, and needs no libclang. */
#ifndef THRONG_LIB_SOURCE_ENTRIES_H
#define THRONG_LIB_SOURCE_ENTRIES_H

#include "prepare.h"

/* Each is the index of a source, THRONG_IN_LINKED_FILES or THRONG_NOWHERE. */
typedef struct entry_places {
    int objective, companion;
} entry_places;

/* `companion` is the name of the entry that may stand beside `objective`. Where a source does not
 * compile, or there is no compiler, its words decide. */
throng_status find_entries(source_memo *memo, const throng_objective *objective,
                           const char *companion, entry_places *places);
/* By the words of the sources alone. */
entry_places guess_entries(const throng_objective *objective, const char *companion);

#endif
