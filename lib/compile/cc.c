#include "cc.h"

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
#include "cache.h"
#include "toolchain.h"

enum { MAX_ARGUMENTS = 48, MAX_OUTPUT_BYTES = 256 << 20 };

static char *compiler(void)
{
    char *chosen = secure_getenv("THRONG_CC");
    return chosen && *chosen ? chosen : "cc";
}

static int spawn(char *const *arguments, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int cause = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* Runs the compiler, without a shell, and collects what it prints. Its exit status goes unused:
 * a host program that ignores SIGCHLD makes that unavailable. */
static throng_status run_compiler(char *const *arguments, char **printed)
{
    /* A file in memory rather than a pipe, whose reads the host's signal handlers would break. */
    const int output = memfd_create("throng-log", MFD_CLOEXEC);
    FILE *log = output >= 0 ? fdopen(output, "r") : NULL;
    pid_t child = 0;
    const int cause = log ? spawn(arguments, output, &child) : errno;
    size_t size = 0;
    *printed = NULL;
    if (log && cause == 0) {
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
        rewind(log);
        *printed = read_stream(log, MAX_OUTPUT_BYTES, &size);
    }
    if (log)
        fclose(log);
    if (cause != 0)
        return fail(THRONG_ERROR_UNAVAILABLE,
                    "cannot run the C compiler '%s': %s; install gcc, or name one in THRONG_CC",
                    arguments[0], strerror(cause));
    if (!*printed)
        return fail_memory();
    if (size > 0 && (*printed)[size - 1] == '\n')
        (*printed)[size - 1] = '\0';
    return THRONG_OK;
}

/* Writes folder/name, making the folders within `name`. */
static bool write_file(const char *folder, const char *name, const char *text)
{
    char *path = format_text("%s/%s", folder, name);
    if (!path)
        return false;
    for (char *slash = strchr(path + strlen(folder) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "we");
    free(path);
    if (!file)
        return false;
    const bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

static throng_status write_sources(const char *folder, const char *text)
{
    bool written = write_file(folder, "unit.c", text);
    for (int i = 0; written && i < toolchain.header_count; i++)
        written = write_file(folder, toolchain.headers[i].name, toolchain.headers[i].text);
    if (!written)
        return fail(THRONG_ERROR_UNAVAILABLE, "cannot write to '%s': %s", folder, strerror(errno));
    return THRONG_OK;
}

static throng_status compile_files(const char *name, char *folder, char *source, char *object,
                                   char *flags, compiled_c *out)
{
    throng_binary *binary = &out->object;
    char *arguments[MAX_ARGUMENTS] = {compiler(), "-I", folder, source, "-o", object};
    for (int count = 6; flags && count < MAX_ARGUMENTS - 1; count++)
        arguments[count] = strsep(&flags, " ");
    char *log = NULL;
    TRY(run_compiler(arguments, &log));

    /* A linker marks its output executable last, so a file cut short is not. */
    struct stat status;
    FILE *file =
        stat(object, &status) == 0 && status.st_mode & S_IXUSR ? fopen(object, "rbe") : NULL;
    binary->bytes = file ? read_stream(file, MAX_OUTPUT_BYTES, &binary->size) : NULL;
    if (file)
        fclose(file);
    if (!binary->bytes) {
        if (*log)
            set_error(THRONG_ERROR_COMPILE, "%s does not compile:\n%s", name, log);
        else
            set_error(THRONG_ERROR_COMPILE,
                      "the C compiler '%s' failed on %s without a message, or was stopped",
                      arguments[0], name);
    } else if (*log) {
        out->warnings = (throng_binary){log, strlen(log) + 1};
        log = NULL;
    }
    free(log);
    return binary->bytes ? THRONG_OK : THRONG_ERROR_COMPILE;
}

static throng_status compile_afresh(const char *name, const char *text, const char *flags,
                                    compiled_c *out)
{
    char *folder = NULL;
    TRY(make_temporary_folder("to compile in", &folder));
    char *source = format_text("%s/unit.c", folder);
    char *object = format_text("%s/unit.so", folder);
    char *all_flags = format_text("%s -shared -fPIC -fvisibility=hidden -Wl,-z,defs -lm", flags);
    throng_status status =
        source && object && all_flags ? write_sources(folder, text) : fail_memory();
    if (status == THRONG_OK)
        status = compile_files(name, folder, source, object, all_flags, out);
    remove_folder(folder);
    free(all_flags);
    free(object);
    free(source);
    free(folder);
    return status;
}

throng_status compile_c(const char *name, const char *text, const char *flags, compiled_c *out)
{
    char *identity = NULL;
    TRY(run_compiler((char *[]){compiler(), "-v", NULL}, &identity));
    char *key = format_text("%s\nglibc %s\n%s\n%s", identity, gnu_get_libc_version(), flags, text);
    char *warnings_key = key ? format_text("warnings of %s", key) : NULL;
    throng_status status = THRONG_OK;
    if (!warnings_key) {
        status = fail_memory();
    } else if (cache_load(key, &out->object)) {
        cache_load(warnings_key, &out->warnings);
    } else if ((status = compile_afresh(name, text, flags, out)) == THRONG_OK) {
        if (out->warnings.bytes)
            cache_store(warnings_key, &out->warnings);
        cache_store(key, &out->object);
    }
    free(warnings_key);
    free(key);
    free(identity);
    return status;
}
