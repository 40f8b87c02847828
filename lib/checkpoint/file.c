#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../error.h"
#include "../hash.h"
#include "../memory.h"
#include "../text.h"

#define FORMAT "throng checkpoint "
enum { VERSION = 1, HEADING_BYTES = 24, ALIGNMENT = 8 };

static void write_bytes(checkpoint_writer *writer, const void *bytes, size_t size)
{
    if (writer->failure || size == 0)
        return;
    writer->checksum = hash_more(writer->checksum, bytes, size);
    if (fwrite(bytes, 1, size, writer->stream) < size)
        writer->failure = errno;
}

void write_part(checkpoint_writer *writer, const void *bytes, size_t size)
{
    write_bytes(writer, bytes, size);
    write_bytes(writer, (char[ALIGNMENT]){0}, round_up(size, ALIGNMENT) - size);
}

void begin_writing(const char *path, checkpoint_writer *writer)
{
    *writer = (checkpoint_writer){path, format_text("%s.part", path), .checksum = EMPTY_HASH};
    if (!writer->draft || !(writer->stream = fopen(writer->draft, "we")))
        writer->failure = errno;
    char heading[HEADING_BYTES + 1];
    snprintf(heading, sizeof heading, FORMAT "%-5d\n", VERSION);
    write_part(writer, heading, HEADING_BYTES);
}

/* So that the new name, too, outlasts a loss of power. Not every file system can. */
static void sync_folder_of(char *path)
{
    const int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

throng_status end_writing(checkpoint_writer *writer, throng_status status)
{
    write_bytes(writer, &(uint64_t){writer->checksum}, sizeof writer->checksum);
    if (!writer->failure && (fflush(writer->stream) != 0 || fsync(fileno(writer->stream)) != 0))
        writer->failure = errno;
    if (writer->stream && fclose(writer->stream) != 0 && !writer->failure)
        writer->failure = errno;
    if (status == THRONG_OK && !writer->failure && rename(writer->draft, writer->path) != 0)
        writer->failure = errno;
    if (status == THRONG_OK && writer->failure)
        status = fail(THRONG_ERROR_FILE, "cannot write the checkpoint '%s': %s%s", writer->path,
                      strerror(writer->failure),
                      access(writer->path, F_OK) == 0 ? "; the one before it is still there" : "");
    if (status == THRONG_OK)
        sync_folder_of(writer->draft);
    else if (writer->stream)
        unlink(writer->draft);
    free(writer->draft);
    return status;
}

throng_status fail_as_damaged(const char *path)
{
    return fail(THRONG_ERROR_INPUT, "the checkpoint '%s' is damaged or cut short", path);
}

static throng_status check_frame(const char *path, checkpoint_reader *reader)
{
    char heading[HEADING_BYTES + 1] = "";
    memcpy(heading, reader->mapping, HEADING_BYTES);
    if (strncmp(heading, FORMAT, strlen(FORMAT)) != 0)
        return fail(THRONG_ERROR_INPUT, "'%s' is not a checkpoint of throng, or is damaged", path);
    const long version = strtol(heading + strlen(FORMAT), NULL, 10);
    if (version > VERSION)
        return fail(THRONG_ERROR_INPUT,
                    "the checkpoint '%s' has format version %ld, but throng " THRONG_VERSION
                    " reads only up to %d; use a newer throng",
                    path, version, VERSION);
    uint64_t checksum = 0;
    reader->next = reader->mapping + HEADING_BYTES;
    reader->end = reader->mapping + reader->size - sizeof checksum;
    memcpy(&checksum, reader->end, sizeof checksum);
    const bool is_whole = reader->size % ALIGNMENT == 0 &&
                          hash_bytes(reader->mapping, reader->size - sizeof checksum) == checksum;
    return is_whole ? THRONG_OK : fail_as_damaged(path);
}

static throng_status fail_to_read(const char *path)
{
    return fail(THRONG_ERROR_INPUT, "cannot read the checkpoint '%s': %s", path, strerror(errno));
}

static throng_status map_file(const char *path, int file, checkpoint_reader *reader)
{
    struct stat about;
    if (fstat(file, &about) != 0)
        return fail_to_read(path);
    if (!S_ISREG(about.st_mode))
        return fail(THRONG_ERROR_INPUT, "'%s' cannot be a checkpoint: it is not a plain file",
                    path);
    if ((size_t)about.st_size < HEADING_BYTES + sizeof(uint64_t))
        return fail_as_damaged(path);
    char *mapping = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (mapping == MAP_FAILED)
        return fail_to_read(path);
    *reader = (checkpoint_reader){.mapping = mapping, .size = (size_t)about.st_size};
    return check_frame(path, reader);
}

throng_status begin_reading(const char *path, checkpoint_reader *reader)
{
    *reader = (checkpoint_reader){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT ? THRONG_OK : fail_to_read(path);
    const throng_status status = map_file(path, file, reader);
    close(file);
    if (status != THRONG_OK)
        end_reading(reader);
    return status;
}

const void *read_part(checkpoint_reader *reader, size_t count, size_t size)
{
    if (size > 0 && count > (size_t)(reader->end - reader->next) / size)
        return NULL;
    const char *part = reader->next;
    reader->next += round_up(count * size, ALIGNMENT);
    return part;
}

void end_reading(checkpoint_reader *reader)
{
    if (reader->mapping)
        munmap(reader->mapping, reader->size);
    *reader = (checkpoint_reader){0};
}
