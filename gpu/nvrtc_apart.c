/* The caller's side of tools/nvrtc_process.c. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "nvrtc_call.h"

enum { MILLISECONDS_BETWEEN_LOOKS = 2 };

static char program_path[PATH_MAX + sizeof NVRTC_PROCESS];

/* It lies beside this plugin, whose name may be relative to the folder that it was loaded in. */
__attribute__((constructor)) static void find_program(void)
{
    Dl_info self;
    if (dladdr(program_path, &self) && realpath(self.dli_fname, program_path))
        memcpy(strrchr(program_path, '/') + 1, NVRTC_PROCESS, sizeof NVRTC_PROCESS);
}

static void put_strings(FILE *out, const char *const *strings, int count)
{
    for (int i = 0; i < count; i++)
        fwrite(strings[i], strlen(strings[i]) + 1, 1, out);
}

/* A file in memory, so that neither side waits for the other; or NULL. */
static FILE *write_request(const nvrtc_request *request)
{
    const int descriptor = memfd_create("throng.cu", MFD_CLOEXEC);
    FILE *out = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (!out) {
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    const request_head head = {request->wants_ptx, request->refuses_races, request->flag_count,
                               request->header_count};
    fwrite(&head, sizeof head, 1, out);
    put_strings(out, &request->text, 1);
    put_strings(out, request->flags, request->flag_count);
    put_strings(out, request->header_names, request->header_count);
    put_strings(out, request->header_texts, request->header_count);
    if (fflush(out) == 0 && !ferror(out))
        return out;
    fclose(out);
    return NULL;
}

/* 0 if it did not start. */
static pid_t start_program(int input, int output)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return 0;
    pid_t process = 0;
    const bool has_failed =
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) ||
        posix_spawn(&process, program_path, &actions, NULL, (char *[]){program_path, NULL},
                    environ);
    posix_spawn_file_actions_destroy(&actions);
    return has_failed ? 0 : process;
}

typedef struct answer_pipe {
    int descriptor;
    pid_t writer;
    nvrtc_patience *patience;
} answer_pipe;

static bool has_answered(void *from)
{
    return poll(&(struct pollfd){((answer_pipe *)from)->descriptor, POLLIN, 0}, 1, 0) > 0;
}

static bool gives_up(const answer_pipe *from)
{
    nvrtc_patience *patience = from->patience;
    if (patience->is_abandoned)
        return atomic_load(patience->is_abandoned);
    patience->has_run_out =
        patience->toolchain->await_compiler(has_answered, (void *)from, patience->name,
                                            patience->free_seconds) != THRONG_OK;
    return patience->has_run_out;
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

nvrtcResult call_nvrtc_apart(const nvrtc_request *request, nvrtc_patience *patience,
                             throng_binary *output)
{
    *output = (throng_binary){0};
    FILE *input = write_request(request);
    int ends[2];
    nvrtcResult result = NVRTC_ERROR_INTERNAL_ERROR;
    if (input && pipe2(ends, O_CLOEXEC) == 0) {
        const answer_pipe from = {ends[0], start_program(fileno(input), ends[1]), patience};
        close(ends[1]);
        if (from.writer)
            result = read_answer(&from, output);
        close(ends[0]);
        while (from.writer && waitpid(from.writer, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    if (input)
        fclose(input);
    return result;
}
