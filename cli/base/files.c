#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static exit_status refuse_size(const char *path, int limit)
{
    return refuse("'%s' is larger than the limit of %d MiB", path, limit >> 20);
}

exit_status read_stream(FILE *stream, const char *path, int limit, file_content *content)
{
    struct stat about;
    if (fstat(fileno(stream), &about) == 0 && about.st_size > limit)
        return refuse_size(path, limit);
    enum { CHUNK = 1 << 20 };
    do { /* a pipe has no size to go by */
        content->bytes = allocated(realloc(content->bytes, content->size + CHUNK + 1));
        content->size += fread(content->bytes + content->size, 1, CHUNK, stream);
        content->bytes[content->size] = '\0';
        if (ferror(stream))
            return refuse("cannot read '%s': %s", path, strerror(errno));
        if (content->size > (size_t)limit)
            return refuse_size(path, limit);
    } while (!feof(stream));
    return DONE;
}

exit_status read_file(const char *path, file_content *content)
{
    return read_file_up_to(path, MAX_FILE_BYTES, content);
}

exit_status read_file_up_to(const char *path, int limit, file_content *content)
{
    *content = (file_content){0};
    FILE *stream = fopen(path, "re");
    if (!stream)
        return refuse("cannot read '%s': %s", path, strerror(errno));
    const exit_status status = read_stream(stream, path, limit, content);
    fclose(stream);
    return status;
}

exit_status text_of(const file_content *content, const char *path, const char **text)
{
    if (strlen(content->bytes) < content->size)
        return refuse("'%s' is not UTF-8 text; save it in UTF-8", path);
    const size_t mark = strlen(BYTE_ORDER_MARK);
    *text = content->bytes + (strncmp(content->bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
    return DONE;
}

void write_content(FILE *stream, const void *subject)
{
    const file_content *content = subject;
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
    return format_text("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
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
