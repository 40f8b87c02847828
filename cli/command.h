/* The whole command, for throng and for throng-mpi. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <throng/detail/ranks.h>

/* Returns the exit status. `ranks` is NULL without MPI. */
int run_command(int argc, char **argv, throng_ranks *ranks);

#endif
