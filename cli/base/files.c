#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text.h"

exit_status read_file(const char *path, throng_file *content)
{
    TRY(from_library(throng_file_read(path, THRONG_FILE_LIMIT, content)));
    keep(content->bytes);
    return DONE;
}

static void release_table(void *table)
{
    throng_table_free(table);
}

exit_status read_table(const char *path, size_t limit, throng_table **table)
{
    const throng_status status = throng_table_read(path, limit, table);
    keep_with(release_table, *table);
    return from_library(status);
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
    return write_file(path_in(folder, name), writer, subject);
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
    return status;
}

bool exists_in(const char *folder, const char *name)
{
    return access(path_in(folder, name), F_OK) == 0;
}

void remove_in(const char *folder, const char *name)
{
    unlink(path_in(folder, name));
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
    if (access(exists ? path : dirname(copy_text(path)), W_OK) != 0)
        return refuse("cannot write to %s: %s", path, strerror(errno));
    return DONE;
}

exit_status close_written(FILE *stream, const char *name)
{
    const bool failed_earlier = ferror(stream);
    if (fclose(stream) != 0)
        return fail("cannot write to %s: %s", name, strerror(errno));
    return failed_earlier ? fail("cannot write to %s", name) : DONE;
}
