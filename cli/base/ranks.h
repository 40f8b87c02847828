/* The ranks of throng-mpi. Each reads the command line and the input for itself, but only rank 0
 * prints and saves. The others are its followers. */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include <stdbool.h>

#include <throng/detail/ranks.h>

#include "status.h"

void join_ranks(throng_ranks *ranks);
throng_ranks *job_ranks(void); /* NULL without MPI */
int rank_count(void);          /* 1 without it */
bool is_follower(void);

/* All ranks, first. A launcher can give them different arguments. */
exit_status check_same_subcommand(const char *name);

/* All ranks, before they work together. If any has failed by then, rank 0 has given the reason, and
 * each returns that status. */
exit_status meet_ranks(exit_status status);

/* All ranks, last. It stands in for the meeting that a rank which failed early has missed. Rank 0
 * gets the status of a signal to any rank. */
exit_status leave_ranks(exit_status status);

/* For work that is not divided. */
void mention_idle_ranks(const char *work);

#endif
