#include "spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int spawn(char *const *words, char *const *environment, const char *folder, const int streams[3],
          pid_t group, pid_t *process)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        if (streams[i] < 0)
            posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);

    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);

    const int cause = posix_spawnp(process, words[0], &actions, &attributes, words, environment);
    *process = cause ? 0 : *process;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

int spawn_keeper(int lifeline, const char *litter, pid_t *keeper)
{
    static char script[] = "trap '' HUP INT TERM; read -r _; "
                           "[ -z \"$1\" ] || { kill -s TERM 0; rm -rf -- \"$1\"; }; kill -s KILL 0";
    return spawn((char *[]){"/bin/sh", "-c", script, "keeper", (char *)litter, NULL}, environ, "/",
                 (int[]){lifeline, -1, -1}, 0, keeper);
}

void reap(pid_t *process)
{
    while (*process && waitpid(*process, NULL, 0) < 0 && errno == EINTR)
        continue;
    *process = 0;
}
