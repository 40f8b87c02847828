#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text.h"

exit_status read_file(const char *path, throng_file *content)
{
    return from_library(throng_file_read(path, THRONG_FILE_LIMIT, content));
}

void write_content(FILE *stream, const void *subject)
{
    const throng_file *content = subject;
    fwrite(content->bytes, 1, content->size, stream);
}

exit_status write_file(const char *path, file_writer *writer, const void *subject)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return fail("cannot write to %s: %s", path, strerror(errno));
    writer(stream, subject);
    return close_written(stream, path);
}

char *path_in(const char *folder, const char *name)
{
    return format_text("%s%s%s", folder, throng_has_ending(folder, "/") ? "" : "/", name);
}

exit_status write_in(const char *folder, const char *name, file_writer *writer, const void *subject)
{
    char *path = path_in(folder, name);
    const exit_status status = write_file(path, writer, subject);
    free(path);
    return status;
}

exit_status make_folder(const char *path)
{
    if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
        return fail("cannot make the folder %s: %s", path, strerror(errno));
    return DONE;
}

exit_status sync_in(const char *folder, const char *name)
{
    char *path = path_in(folder, name);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
    const exit_status status =
        synced ? DONE : fail("cannot write to %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    free(path);
    return status;
}

bool exists_in(const char *folder, const char *name)
{
    char *path = path_in(folder, name);
    const bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

void remove_in(const char *folder, const char *name)
{
    char *path = path_in(folder, name);
    unlink(path);
    free(path);
}

bool is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

exit_status check_rows_output(const arguments *args)
{
    const char *input = args->operands.items[0];
    const char *path = given(args, FLAG_OUTPUT);
    if (strcmp(path, "-") == 0)
        return refuse("--output takes a file; --json prints the result");
    struct stat from;
    struct stat to;
    const bool exists = stat(path, &to) == 0;
    if (exists && S_ISDIR(to.st_mode))
        return refuse("--output takes a file, and '%s' is a folder", path);
    if (exists && S_ISREG(to.st_mode) && stat(input, &from) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        return refuse("--output would replace the input '%s'; choose another file", input);
    if (!exists && given(args, FLAG_OUT)) /* it may lie in that folder, which is yet to be made */
        return DONE;
    char *copy = format_text("%s", path);
    const exit_status status = access(exists ? path : dirname(copy), W_OK) == 0
                                   ? DONE
                                   : refuse("cannot write to %s: %s", path, strerror(errno));
    free(copy);
    return status;
}

exit_status close_written(FILE *stream, const char *name)
{
    const bool failed_earlier = ferror(stream);
    if (fclose(stream) != 0)
        return fail("cannot write to %s: %s", name, strerror(errno));
    return failed_earlier ? fail("cannot write to %s", name) : DONE;
}
