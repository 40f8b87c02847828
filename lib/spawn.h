/* Starting other programs, in process groups that cannot outlive this process. */
#ifndef THRONG_LIB_SPAWN_H
#define THRONG_LIB_SPAWN_H

#include <sys/types.h>

/* `streams` are its standard ones, with -1 for /dev/null. A NULL `folder` is ours, and a `group` of
 * 0 a new one. Both this and the next return 0 or an error number. */
int spawn(char *const *words, char *const *environment, const char *folder, const int streams[3],
          pid_t group, pid_t *process);

/* The leader of a new group, which it kills once the pipe `lifeline` has no writer, as happens
 * even on SIGKILL. It removes `litter` then, a folder, unless that is NULL. It also keeps the
 * group's number from being reused. */
int spawn_keeper(int lifeline, const char *litter, pid_t *keeper);

/* Waits for a process, unless it is 0, and makes it 0. */
void reap(pid_t *process);

#endif
