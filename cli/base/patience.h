/* When to conclude that a call of the objective will never return. A slow objective is judged by
 * its own earlier calls, and the first call has none. */
#ifndef CLI_PATIENCE_H
#define CLI_PATIENCE_H

#include <math.h>
#include <stdbool.h>

typedef struct call_history {
    double seconds;      /* that the call has taken so far */
    double late_seconds; /* of those, since its search was to end */
    double longest;      /* of the calls that have returned */
    bool is_first;
    bool was_interrupted;
    double timeout; /* the user's, or 0 */
} call_history;

typedef enum call_state {
    CALL_IS_USUAL,
    CALL_IS_SLOW, /* enough to say so */
    CALL_HAS_TIMED_OUT,
    CALL_OUTLASTS_SEARCH,
    CALL_IS_STUCK
} call_state;

static inline call_state judge_call(call_history call)
{
    const double ratio = call.is_first ? INFINITY : call.seconds / call.longest;
    if (call.was_interrupted && call.late_seconds > 1 && ratio > 2)
        return CALL_OUTLASTS_SEARCH;
    if (call.timeout > 0)
        return call.seconds > call.timeout ? CALL_HAS_TIMED_OUT : CALL_IS_USUAL;
    if (call.late_seconds > (call.is_first ? 10 : 2) && ratio > 10)
        return CALL_OUTLASTS_SEARCH;
    if (!call.is_first && call.seconds > 30 && ratio > 1000)
        return CALL_IS_STUCK;
    return call.seconds > 10 && ratio > 10 ? CALL_IS_SLOW : CALL_IS_USUAL;
}

#endif
