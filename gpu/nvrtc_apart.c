/* The caller's side of tools/nvrtc_process.c. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "nvrtc_process.h"
#include "nvrtc_unit.h"

enum { MILLISECONDS_BETWEEN_LOOKS = 2 };

static char program_path[PATH_MAX + sizeof NVRTC_PROCESS];

/* It lies beside this plugin, whose name may be relative to the folder that it was loaded in. */
__attribute__((constructor)) static void find_program(void)
{
    Dl_info self;
    if (dladdr(program_path, &self) && realpath(self.dli_fname, program_path))
        memcpy(strrchr(program_path, '/') + 1, NVRTC_PROCESS, sizeof NVRTC_PROCESS);
}

/* 0 if it did not start. */
static pid_t start_program(const char **arguments, int input, int output)
{
    arguments[0] = program_path;
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return 0;
    pid_t process = 0;
    const bool has_failed =
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) ||
        posix_spawn(&process, program_path, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return has_failed ? 0 : process;
}

typedef struct answer_pipe {
    int descriptor;
    pid_t writer;
    nvrtc_unit *unit;
} answer_pipe;

static bool has_answered(void *from)
{
    return poll(&(struct pollfd){((answer_pipe *)from)->descriptor, POLLIN, 0}, 1, 0) > 0;
}

static bool gives_up(const answer_pipe *from)
{
    nvrtc_unit *unit = from->unit;
    if (unit->is_abandoned)
        return atomic_load(unit->is_abandoned);
    unit->has_run_out = unit->toolchain->await_compiler(has_answered, (void *)from, unit->name,
                                                        unit->free_seconds) != THRONG_OK;
    return unit->has_run_out;
}

/* The writer is killed only while the pipe is open: once it has ended, the host's own handler of
 * SIGCHLD may have freed its number. */
static bool read_whole(const answer_pipe *from, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        struct pollfd waiting = {from->descriptor, POLLIN, 0};
        if (poll(&waiting, 1, MILLISECONDS_BETWEEN_LOOKS) > 0) {
            const ssize_t count = read(from->descriptor, (char *)bytes + done, size - done);
            if (count <= 0)
                return false;
            done += (size_t)count;
        } else if (gives_up(from)) {
            kill(from->writer, SIGKILL);
            return false;
        }
    }
    return true;
}

static nvrtcResult read_answer(const answer_pipe *from, throng_binary *output)
{
    answer_head head;
    if (!read_whole(from, &head, sizeof head))
        return NVRTC_ERROR_INTERNAL_ERROR;
    char *bytes = calloc((size_t)head.size + 1, 1);
    if (!bytes || !read_whole(from, bytes, (size_t)head.size)) {
        free(bytes);
        return NVRTC_ERROR_INTERNAL_ERROR;
    }
    *output = (throng_binary){bytes, (size_t)head.size};
    return (nvrtcResult)head.result;
}

nvrtcResult run_nvrtc(nvrtc_unit *unit, const char **arguments, int input, throng_binary *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NVRTC_ERROR_INTERNAL_ERROR;
    const answer_pipe from = {ends[0], start_program(arguments, input, ends[1]), unit};
    close(ends[1]);
    const nvrtcResult result =
        from.writer ? read_answer(&from, output) : NVRTC_ERROR_INTERNAL_ERROR;
    close(ends[0]);
    while (from.writer && waitpid(from.writer, NULL, 0) < 0 && errno == EINTR)
        continue;
    return result;
}
