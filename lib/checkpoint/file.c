#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../hash.h"
#include "../memory.h"

#define FORMAT "throng checkpoint "
enum { VERSION = 2, HEADING_BYTES = 24, ALIGNMENT = 8 };

/* The name follows, with its terminator, and then the content. Both are padded. */
typedef struct section_head {
    uint32_t name_bytes;
    int32_t version;
    uint64_t size;
} section_head;

/* ---- Writing ---- */

void write_bytes(checkpoint_writer *writer, const void *bytes, size_t size)
{
    if (writer->failure || size == 0)
        return;
    writer->checksum = hash_more(writer->checksum, bytes, size);
    writer->size += size;
    if (fwrite(bytes, 1, size, writer->stream) < size)
        writer->failure = errno;
}

static void pad(checkpoint_writer *writer)
{
    write_bytes(writer, (char[ALIGNMENT]){0}, round_up(writer->size, ALIGNMENT) - writer->size);
}

void begin_section(checkpoint_writer *writer, section_id id, size_t size)
{
    const section_head head = {(uint32_t)strlen(id.name) + 1, id.version, size};
    pad(writer);
    write_bytes(writer, &head, sizeof head);
    write_bytes(writer, id.name, head.name_bytes);
    pad(writer);
}

void write_section(checkpoint_writer *writer, section_id id, const void *bytes, size_t size)
{
    begin_section(writer, id, size);
    write_bytes(writer, bytes, size);
}

void write_text_section(checkpoint_writer *writer, section_id id, char *text)
{
    if (text)
        write_section(writer, id, text, strlen(text) + 1);
    else if (!writer->failure)
        writer->failure = ENOMEM;
    free(text);
}

void begin_writing(const char *path, checkpoint_writer *writer)
{
    *writer = (checkpoint_writer){path, throng_format("%s.part", path), .checksum = EMPTY_HASH};
    if (!writer->draft || !(writer->stream = fopen(writer->draft, "we")))
        writer->failure = errno;
    char heading[HEADING_BYTES + 1];
    snprintf(heading, sizeof heading, FORMAT "%-5d\n", VERSION);
    write_bytes(writer, heading, HEADING_BYTES);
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
    pad(writer);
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

/* ---- Reading ---- */

throng_status fail_as_damaged(const char *path)
{
    return fail(THRONG_ERROR_INPUT, "the checkpoint '%s' is damaged or cut short", path);
}

static throng_status list_sections(checkpoint_file *file, const char *next, const char *end)
{
    while (next < end) {
        const section_head *head = (const section_head *)next;
        const size_t left = (size_t)(end - next);
        if (file->section_count == MOST_SECTIONS || left < sizeof *head)
            return fail_as_damaged(file->path);
        const char *name = next + sizeof *head;
        const size_t before = sizeof *head + round_up(head->name_bytes, ALIGNMENT);
        if (head->name_bytes == 0 || before > left || name[head->name_bytes - 1] ||
            head->size > left - before)
            return fail_as_damaged(file->path);
        file->sections[file->section_count++] =
            (section){{name, head->version}, next + before, head->size};
        next += before + round_up(head->size, ALIGNMENT);
    }
    return THRONG_OK;
}

static throng_status read_frame(checkpoint_file *file)
{
    char heading[HEADING_BYTES + 1] = "";
    memcpy(heading, file->mapping, HEADING_BYTES);
    if (!throng_has_prefix(heading, FORMAT))
        return fail(THRONG_ERROR_INPUT, "'%s' is not a checkpoint of throng, or is damaged",
                    file->path);
    const long version = strtol(heading + strlen(FORMAT), NULL, 10);
    if (version > VERSION)
        return fail(THRONG_ERROR_INPUT,
                    "the checkpoint '%s' has format version %ld, but throng " THRONG_VERSION
                    " reads only up to %d; use a newer throng",
                    file->path, version, VERSION);
    uint64_t checksum = 0;
    const char *end = file->mapping + file->size - sizeof checksum;
    memcpy(&checksum, end, sizeof checksum);
    if (file->size % ALIGNMENT ||
        hash_bytes(file->mapping, file->size - sizeof checksum) != checksum)
        return fail_as_damaged(file->path);
    if (!(file->sections = calloc(MOST_SECTIONS, sizeof *file->sections)))
        return fail_memory();
    return (version == 1 ? migrate_version1 : list_sections)(file, file->mapping + HEADING_BYTES,
                                                             end);
}

static throng_status fail_to_read(const char *path)
{
    return fail(THRONG_ERROR_INPUT, "cannot read the checkpoint '%s': %s", path, strerror(errno));
}

static throng_status map_file(int descriptor, checkpoint_file *file)
{
    struct stat about;
    if (fstat(descriptor, &about) != 0)
        return fail_to_read(file->path);
    if (!S_ISREG(about.st_mode))
        return fail(THRONG_ERROR_INPUT, "'%s' cannot be a checkpoint: it is not a plain file",
                    file->path);
    if ((size_t)about.st_size < HEADING_BYTES + sizeof(uint64_t))
        return fail_as_damaged(file->path);
    char *mapping = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED)
        return fail_to_read(file->path);
    file->mapping = mapping;
    file->size = (size_t)about.st_size;
    return read_frame(file);
}

throng_status open_checkpoint(const char *path, checkpoint_file *file)
{
    *file = (checkpoint_file){.path = path};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno == ENOENT ? THRONG_OK : fail_to_read(path);
    const throng_status status = map_file(descriptor, file);
    close(descriptor);
    if (status != THRONG_OK)
        close_checkpoint(file);
    return status;
}

void close_checkpoint(checkpoint_file *file)
{
    if (file->mapping)
        munmap(file->mapping, file->size);
    free(file->sections);
    free(file->migrated[0]);
    free(file->migrated[1]);
    *file = (checkpoint_file){0};
}

static const section *find_section(const checkpoint_file *file, const char *name)
{
    for (int i = 0; i < file->section_count; i++)
        if (strcmp(file->sections[i].id.name, name) == 0)
            return &file->sections[i];
    return NULL;
}

bool has_section(const checkpoint_file *file, section_id id)
{
    return find_section(file, id.name) != NULL;
}

throng_status read_section(const checkpoint_file *file, section_id id, section *found)
{
    const section *stored = find_section(file, id.name);
    if (!stored)
        return fail_as_damaged(file->path);
    if (stored->id.version < id.version)
        return fail_input("the checkpoint '%s' has the earlier version %d of the section '%s'",
                          file->path, stored->id.version, id.name);
    if (stored->id.version > id.version)
        return fail(
            THRONG_ERROR_INPUT,
            "the checkpoint '%s' has version %d of the section '%s', but throng " THRONG_VERSION
            " reads only up to %d; use a newer throng",
            file->path, stored->id.version, id.name, id.version);
    *found = *stored;
    return THRONG_OK;
}

throng_status read_rows(const checkpoint_file *file, section_id id, size_t rows, size_t row_bytes,
                        const void **bytes)
{
    section found;
    size_t size = 0;
    TRY(read_section(file, id, &found));
    if (__builtin_mul_overflow(rows, row_bytes, &size) || size != found.size)
        return fail_as_damaged(file->path);
    *bytes = found.bytes;
    return THRONG_OK;
}

throng_status copy_rows(const checkpoint_file *file, section_id id, size_t rows, size_t row_bytes,
                        void *copy)
{
    const void *stored = NULL;
    TRY(read_rows(file, id, rows, row_bytes, &stored));
    memcpy(copy, stored, rows * row_bytes);
    return THRONG_OK;
}

throng_status read_text_section(const checkpoint_file *file, section_id id, const char **text)
{
    section found;
    TRY(read_section(file, id, &found));
    if (found.size == 0 || found.bytes[found.size - 1])
        return fail_as_damaged(file->path);
    *text = found.bytes;
    return THRONG_OK;
}
