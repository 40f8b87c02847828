#include "compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../spawn.h"
#include "limit.h"

enum { MAX_OUTPUT_BYTES = 256 << 20 };

/* ---- Arguments ---- */

void add_argument(argument_list *list, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *argument = throng_format_list(format, values);
    va_end(values);
    char **items =
        argument ? reallocarray(list->items, (size_t)list->count + 2, sizeof *items) : NULL;
    if (!items) {
        free(argument);
        list->lacks_memory = true;
        return;
    }
    items[list->count++] = argument;
    items[list->count] = NULL;
    list->items = items;
}

void add_flags(argument_list *list, const char *flags)
{
    while (*(flags += strspn(flags, " "))) {
        const int length = (int)strcspn(flags, " ");
        add_argument(list, "%.*s", length, flags);
        flags += length;
    }
}

void free_arguments(argument_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (argument_list){0};
}

/* ---- The process ---- */

static const char *compiler_name(void)
{
    const char *chosen = secure_getenv("THRONG_CC");
    return chosen && *chosen ? chosen : "cc";
}

typedef struct compiler_process {
    pid_t keeper, child; /* or 0 */
    int lifeline;
    int status;
} compiler_process;

/* What it leaves in TMPDIR goes with the folder, and what it prints can be read. */
static argument_list environment_for(const compiler_task *task)
{
    argument_list variables = {0};
    add_argument(&variables, "LANGUAGE=C");
    if (task->folder)
        add_argument(&variables, "TMPDIR=%s", task->folder);
    for (char **variable = environ; variable && *variable; variable++)
        if (strncmp(*variable, "LANGUAGE=", 9) != 0 && strncmp(*variable, "TMPDIR=", 7) != 0)
            add_argument(&variables, "%s", *variable);
    return variables;
}

/* Returns an error number. */
static int start(const compiler_task *task, const argument_list *arguments, FILE *printed,
                 FILE *log, compiler_process *process)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    process->lifeline = ends[1];
    int cause = spawn_keeper(ends[0], task->folder, &process->keeper);
    close(ends[0]);

    argument_list words = {0};
    add_argument(&words, "%s", compiler_name());
    for (int i = 0; i < arguments->count; i++)
        add_argument(&words, "%s", arguments->items[i]);
    argument_list variables = environment_for(task);
    if (arguments->lacks_memory || words.lacks_memory || variables.lacks_memory)
        cause = ENOMEM;
    if (cause == 0)
        cause = spawn(words.items, variables.items, NULL, (int[]){-1, fileno(printed), fileno(log)},
                      process->keeper, &process->child);
    free_arguments(&variables);
    free_arguments(&words);
    return cause;
}

static bool has_ended(void *user)
{
    compiler_process *process = user;
    if (waitpid(process->child, &process->status, WNOHANG) != 0)
        process->child = 0;
    return process->child == 0;
}

/* A compiler that has ended by itself may leave a server running, as some caches do. */
static void end(compiler_process *process)
{
    if (process->keeper)
        kill(process->child ? -process->keeper : process->keeper, SIGKILL);
    reap(&process->child);
    reap(&process->keeper);
    if (process->lifeline >= 0)
        close(process->lifeline);
}

/* A file in memory rather than a pipe, whose reads the host's signal handlers would break. */
static FILE *open_capture(void)
{
    const int descriptor = memfd_create("throng-log", MFD_CLOEXEC);
    FILE *capture = descriptor >= 0 ? fdopen(descriptor, "r") : NULL;
    if (!capture && descriptor >= 0)
        close(descriptor);
    return capture;
}

static char *close_capture(FILE *capture)
{
    if (!capture)
        return NULL;
    size_t size = 0;
    rewind(capture);
    char *text = throng_read_stream(capture, MAX_OUTPUT_BYTES, &size);
    fclose(capture);
    if (text && size > 0 && text[size - 1] == '\n')
        text[size - 1] = '\0';
    return text;
}

throng_status run_compiler(const compiler_task *task, const argument_list *arguments,
                           compiler_output *output)
{
    FILE *printed = open_capture();
    FILE *log = printed ? open_capture() : NULL;
    compiler_process process = {.lifeline = -1};
    const int cause = log ? start(task, arguments, printed, log, &process) : errno;
    const throng_status status =
        cause == 0
            ? await_compiler(has_ended, &process, task->name, task->is_users ? 0 : INFINITY)
            : fail(THRONG_ERROR_UNAVAILABLE,
                   "cannot run the C compiler '%s': %s; install gcc, or name one in THRONG_CC",
                   compiler_name(), strerror(cause));
    end(&process);
    *output = (compiler_output){close_capture(printed), close_capture(log), process.status != 0};
    TRY(status);
    return output->printed && output->log ? THRONG_OK : fail_memory();
}

void free_output(compiler_output *output)
{
    free(output->printed);
    free(output->log);
    *output = (compiler_output){0};
}

throng_status fail_with_log(const char *name, const compiler_output *output)
{
    if (*output->log)
        return fail(THRONG_ERROR_COMPILE, "%s does not compile:\n%s", name, output->log);
    return fail(THRONG_ERROR_COMPILE,
                "the C compiler '%s' failed on %s without a message, or was stopped",
                compiler_name(), name);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

throng_status identify_compiler(const compiler_task *task, char **identity)
{
    compiler_output output;
    const throng_status status =
        run_compiler(task, &(argument_list){(char *[]){"-v", NULL}, 1, false}, &output);
    *identity = status == THRONG_OK
                    ? throng_format("%s\n%s\nglibc %s\n%s\n%s\n%s", output.printed, output.log,
                                    gnu_get_libc_version(), variable("CPATH"),
                                    variable("C_INCLUDE_PATH"), variable("LIBRARY_PATH"))
                    : NULL;
    free_output(&output);
    TRY(status);
    return *identity ? THRONG_OK : fail_memory();
}
