#include "ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "interrupt.h"

static throng_ranks *joined;
static bool has_met;

void join_ranks(throng_ranks *ranks)
{
    joined = ranks;
    if (!is_follower())
        return;
    hold_complaints();
    allocated(freopen("/dev/null", "w", stdout));
}

throng_ranks *job_ranks(void)
{
    return joined;
}

int rank_count(void)
{
    return joined ? joined->count : 1;
}

bool is_follower(void)
{
    return joined && joined->rank > 0;
}

exit_status check_same_subcommand(const char *name)
{
    if (!joined)
        return DONE;
    throng_message first = {allocated(strdup(name)), strlen(name) + 1};
    joined->share(joined, &first);
    keep(first.bytes);
    return strcmp(first.bytes, name) == 0
               ? DONE
               : refuse("the subcommand is '%s', and rank 0's is '%s'", name, first.bytes);
}

exit_status meet_ranks(exit_status status)
{
    if (!joined)
        return status;
    has_met = true;
    char *own = take_complaint();
    throng_message text = {own, own ? strlen(own) + 1 : 0};
    int first = (int)status;
    const int culprit = joined->agree(joined, &first, &text);
    if (culprit > 0 && !is_follower())
        complain("on rank %d: %s", culprit, text.bytes ? text.bytes : "it was interrupted");
    free(text.bytes);
    return (exit_status)first;
}

/* A launcher ends the job when a rank exits with a failure, so none may exit before rank 0 has
 * saved; and it reports the first status that it sees, which must be rank 0's. */
exit_status leave_ranks(exit_status status)
{
    if (!joined)
        return status;
    if (!has_met)
        status = meet_ranks(status);
    stop_on_signal(NULL); /* once rank 0 has failed, the launcher ends the rest: no news */
    int signalled = (int)unless_interrupted(DONE);
    joined->agree(joined, &signalled, &(throng_message){0});
    return is_follower() ? DONE : signalled ? (exit_status)signalled : status;
}

void mention_idle_ranks(const char *work)
{
    if (rank_count() > 1)
        complain("%s is not divided among ranks: rank 0 does it alone", work);
}
