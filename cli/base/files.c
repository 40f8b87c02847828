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

exit_status read_table(const char *path, size_t limit, bool is_own, throng_table **table)
{
    const throng_status status =
        (is_own ? throng_table_read_own : throng_table_read)(path, limit, table);
    keep_with(release_table, *table);
    return from_library(status);
}

void write_content(FILE *stream, const void *subject)
{
    const throng_file *content = subject;
    fwrite(content->bytes, 1, content->size, stream);
}

typedef struct content_of_file {
    file_writer *writer;
    const void *subject;
} content_of_file;

static throng_status put_content(FILE *stream, const void *subject)
{
    const content_of_file *content = subject;
    content->writer(stream, content->subject);
    return THRONG_OK;
}

exit_status write_file(const char *path, file_writer *writer, const void *subject)
{
    return from_library(
        throng_file_replace(path, put_content, &(content_of_file){writer, subject}));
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

static bool is_same_file(const char *path, const struct stat *file)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* Any word of the command that names the file, or NULL. */
static const char *find_among_inputs(const arguments *args, const struct stat *file)
{
    for (int id = -1; id < FLAG_COUNT; id++) {
        const throng_list *words = id < 0 ? &args->operands : &args->values[id];
        for (int i = 0; id != FLAG_OUTPUT && i < words->count; i++)
            if (is_same_file(words->items[i], file))
                return words->items[i];
    }
    return NULL;
}

bool are_same_file(const char *first, const char *second)
{
    struct stat file;
    return stat(first, &file) == 0 && is_same_file(second, &file);
}

exit_status check_rows_output(const arguments *args)
{
    const char *path = given(args, FLAG_OUTPUT);
    if (strcmp(path, "-") == 0)
        return refuse("--output takes a file; --json prints the result");
    struct stat to;
    const bool exists = stat(path, &to) == 0;
    if (exists && S_ISDIR(to.st_mode))
        return refuse("--output takes a file, and '%s' is a folder", path);
    const char *input = exists && S_ISREG(to.st_mode) ? find_among_inputs(args, &to) : NULL;
    if (input)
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
