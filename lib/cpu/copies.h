/* Lets several threads run compiled code that keeps static state, such as a work array: each gets a
 * loaded copy of its own. State that lies in another library cannot be copied, so code that reaches
 * any is run by one thread of the process at a time. */
#ifndef THRONG_LIB_CPU_COPIES_H
#define THRONG_LIB_CPU_COPIES_H

#include "code.h"

/* Zeroed, it holds nothing. */
typedef struct code_copies {
    bool has_static_state; /* of either kind: no two threads may be in one copy */
    bool takes_turns;      /* calls go between take_turn and end_turn */
    int threads;           /* that can work at once: those asked for, or fewer */
    char *note;            /* why they are fewer; or NULL */

    const void *unit;    /* the original's, which is thread 0's */
    loaded_code *others; /* NULL if all threads share that */
} code_copies;

/* `unit` is what loading `code` gave, and may be built in. release_copies undoes it, whatever the
 * outcome. */
throng_status make_copies(const loaded_code *code, const void *unit, int threads,
                          code_copies *copies);
void release_copies(code_copies *copies);

const void *unit_for(const code_copies *copies, int thread);

/* One lock for the whole process. */
void take_turn(void);
void end_turn(void);

#endif
