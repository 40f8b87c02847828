#include "compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../error.h"
#include "../folder.h"
#include "../text.h"
#include "toolchain.h"

enum { MAX_OUTPUT_BYTES = 256 << 20 };

/* ---- Arguments ---- */

void add_argument(argument_list *list, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *argument = format_text_list(format, values);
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

const char *compiler_name(void)
{
    const char *chosen = secure_getenv("THRONG_CC");
    return chosen && *chosen ? chosen : "cc";
}

/* Returns an error number. */
static int spawn(const argument_list *arguments, FILE *printed, FILE *log, pid_t *child)
{
    char **words = calloc((size_t)arguments->count + 2, sizeof *words);
    if (!words)
        return ENOMEM;
    words[0] = (char *)compiler_name();
    memcpy(words + 1, arguments->items, (size_t)arguments->count * sizeof *words);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(printed), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int cause = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
    return cause;
}

static throng_status await(pid_t child, bool *has_failed)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    *has_failed = status != 0;
    return THRONG_OK;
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
    char *text = read_stream(capture, MAX_OUTPUT_BYTES, &size);
    fclose(capture);
    if (text && size > 0 && text[size - 1] == '\n')
        text[size - 1] = '\0';
    return text;
}

throng_status run_compiler(argument_list *arguments, compiler_output *output)
{
    FILE *printed = open_capture();
    FILE *log = printed ? open_capture() : NULL;
    pid_t child = 0;
    int cause = log ? ENOMEM : errno;
    if (log && !arguments->lacks_memory)
        cause = spawn(arguments, printed, log, &child);
    free_arguments(arguments);
    *output = (compiler_output){0};
    const throng_status status =
        cause == 0
            ? await(child, &output->has_failed)
            : fail(THRONG_ERROR_UNAVAILABLE,
                   "cannot run the C compiler '%s': %s; install gcc, or name one in THRONG_CC",
                   compiler_name(), strerror(cause));
    output->printed = close_capture(printed);
    output->log = close_capture(log);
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

throng_status identify_compiler(char **identity)
{
    argument_list arguments = {0};
    add_flags(&arguments, "-v");
    compiler_output output;
    const throng_status status = run_compiler(&arguments, &output);
    *identity = status == THRONG_OK
                    ? format_text("%s\n%s\nglibc %s\n%s\n%s\n%s", output.printed, output.log,
                                  gnu_get_libc_version(), variable("CPATH"),
                                  variable("C_INCLUDE_PATH"), variable("LIBRARY_PATH"))
                    : NULL;
    free_output(&output);
    TRY(status);
    return *identity ? THRONG_OK : fail_memory();
}

/* ---- Its folder ---- */

throng_status write_build_file(const char *folder, const char *name, const char *text)
{
    char *path = text ? format_text("%s/%s", folder, name) : NULL;
    if (!path)
        return fail_memory();
    for (char *slash = strchr(path + strlen(folder) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "we");
    free(path);
    const bool written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !written)
        return fail(THRONG_ERROR_UNAVAILABLE, "cannot write to '%s': %s", folder, strerror(errno));
    return THRONG_OK;
}

bool read_build_file(const char *folder, const char *name, throng_binary *content)
{
    char *path = format_text("%s/%s", folder, name);
    FILE *file = path ? fopen(path, "rbe") : NULL;
    free(path);
    content->bytes = file ? read_stream(file, MAX_OUTPUT_BYTES, &content->size) : NULL;
    if (file)
        fclose(file);
    return content->bytes != NULL;
}

throng_status open_build_folder(char **folder)
{
    TRY(make_temporary_folder("to compile in", folder));
    for (int i = 0; i < toolchain.header_count; i++)
        TRY(write_build_file(*folder, toolchain.headers[i].name, toolchain.headers[i].text));
    return THRONG_OK;
}

void close_build_folder(char *folder)
{
    if (folder)
        remove_folder(folder);
    free(folder);
}
