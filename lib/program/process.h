/* One run of an external program, in a process group of its own that cannot outlive this process.
 */
#ifndef THRONG_LIB_PROGRAM_PROCESS_H
#define THRONG_LIB_PROGRAM_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

#include <throng/throng.h>

enum { STANDARD_OUTPUT, STANDARD_ERROR, STREAM_COUNT };
enum { KEPT_BYTES = 1 << 16 };

/* The end of what a stream has brought. */
typedef struct captured_stream {
    int pipe; /* -1 once it has ended */
    bool has_overflowed;
    size_t size;
    char text[KEPT_BYTES + 1];
} captured_stream;

typedef struct program_process {
    pid_t keeper, child; /* 0 unless it is running */
    pid_t next_keeper;   /* 0 unless one has been started ahead */
    captured_stream streams[STREAM_COUNT];
} program_process;

/* The group is killed when the write end of the pipe `lifeline` closes. */
throng_status start_process(char *const *words, const char *folder, int lifeline,
                            program_process *process);

/* Does part of the next start's work now. A failure is left for that start to find. */
void prepare_process(int lifeline, program_process *process);
void unprepare_process(program_process *process);

/* Takes what it has printed, without waiting. Returns whether it has ended, and if so with which
 * status of waitpid, or -1 if that is unknown. */
bool poll_process(program_process *process, int *status);

/* Kills all that is left of the group. The streams' texts stay. */
void end_process(program_process *process);

#endif
