#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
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

exit_status close_written(FILE *stream, const char *name)
{
    const bool failed_earlier = ferror(stream);
    if (fclose(stream) != 0)
        return fail("cannot write to %s: %s", name, strerror(errno));
    return failed_earlier ? fail("cannot write to %s", name) : DONE;
}
