#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <throng/support/error.h>

#include "../spawn.h"

void prepare_process(int lifeline, program_process *process)
{
    if (!process->next_keeper)
        spawn_keeper(lifeline, NULL, &process->next_keeper);
}

throng_status start_process(char *const *words, const char *folder, int lifeline,
                            program_process *process)
{
    int own[3] = {-1, -1, -1};
    process->keeper = process->next_keeper;
    process->next_keeper = 0;
    int cause = process->keeper ? 0 : spawn_keeper(lifeline, NULL, &process->keeper);
    for (int i = 0; i < STREAM_COUNT; i++) {
        int ends[2] = {-1, -1};
        if (!cause && (pipe2(ends, O_CLOEXEC) != 0 || fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0))
            cause = errno;
        captured_stream *stream = &process->streams[i];
        stream->pipe = ends[0];
        stream->has_overflowed = false;
        stream->text[stream->size = 0] = '\0';
        own[i + 1] = ends[1];
    }
    if (!cause)
        cause = spawn(words, environ, folder, own, process->keeper, &process->child);
    for (int i = 1; i < 3; i++)
        if (own[i] >= 0)
            close(own[i]);
    if (!cause)
        return THRONG_OK;
    end_process(process);
    const bool is_the_users = cause == ENOENT || cause == EACCES || cause == ENOEXEC;
    return fail(is_the_users ? THRONG_ERROR_INPUT : THRONG_ERROR_UNAVAILABLE,
                "cannot run '%s': %s%s", words[0], strerror(cause),
                cause == EACCES    ? "; is it executable?"
                : cause == ENOEXEC ? "; a script needs a first line such as #!/bin/sh"
                                   : "");
}

static void close_stream(captured_stream *stream)
{
    if (stream->pipe >= 0)
        close(stream->pipe);
    stream->pipe = -1;
}

/* At most what a pipe can hold, so that an endless stream cannot keep us here. */
static void capture(captured_stream *stream)
{
    enum { LARGEST_PIPE = 1 << 20 };
    for (ssize_t taken = 0, got = 1; stream->pipe >= 0 && got > 0 && taken < LARGEST_PIPE;
         taken += got) {
        if (stream->size == KEPT_BYTES) {
            stream->size /= 2;
            memcpy(stream->text, stream->text + stream->size, stream->size);
            stream->has_overflowed = true;
        }
        got = read(stream->pipe, stream->text + stream->size, KEPT_BYTES - stream->size);
        stream->size += got > 0 ? (size_t)got : 0;
        stream->text[stream->size] = '\0';
        if (got == 0)
            close_stream(stream);
    }
}

bool poll_process(program_process *process, int *status)
{
    *status = -1;
    const bool has_ended = waitpid(process->child, status, WNOHANG) != 0;
    if (has_ended)
        process->child = 0;
    for (int i = 0; i < STREAM_COUNT; i++)
        capture(&process->streams[i]);
    return has_ended;
}

void unprepare_process(program_process *process)
{
    if (process->next_keeper)
        kill(process->next_keeper, SIGKILL);
    reap(&process->next_keeper);
}

/* For those that have made groups of their own, as timeout(1) and mpirun do. Each is frozen first,
 * so that its children are neither added to nor reaped while we read of them. */
static void kill_with_descendants(pid_t process)
{
    kill(process, SIGSTOP);
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/children", (int)process);
    glob_t lists = {0};
    glob(pattern, GLOB_NOSORT, NULL, &lists);
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *list = fopen(lists.gl_pathv[i], "re");
        for (char word[16]; list && fscanf(list, "%15s", word) == 1;)
            if (strtol(word, NULL, 10) > 1)
                kill_with_descendants((pid_t)strtol(word, NULL, 10));
        if (list)
            fclose(list);
    }
    globfree(&lists);
    kill(process, SIGKILL);
}

void end_process(program_process *process)
{
    if (process->child) {
        kill_with_descendants(process->child);
        kill(-process->child, SIGKILL);
    }
    if (process->keeper)
        kill(-process->keeper, SIGKILL);
    reap(&process->child);
    reap(&process->keeper);
    for (int i = 0; i < STREAM_COUNT; i++)
        close_stream(&process->streams[i]);
}
