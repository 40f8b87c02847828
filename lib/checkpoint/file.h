/* A checkpoint is a line with the format's version, named sections, and a checksum. Each section
 * has an owner, who writes it, reads it and counts its versions. See docs/formats.md. */
#ifndef THRONG_LIB_CHECKPOINT_FILE_H
#define THRONG_LIB_CHECKPOINT_FILE_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include <throng/throng.h>

typedef struct section_id {
    const char *name;
    int version;
} section_id;

/* All that must be the same to go on from it, as lines.h reads it. */
#define SETTINGS_SECTION ((section_id){"settings", 1})

/* ---- Writing ---- */

/* By default a checkpoint waits a minute, and at least so many times what the last one took. */
enum { WAIT_PER_WRITING = 100 };
static inline double checkpoint_wait(double interval, double seconds_writing)
{
    return interval > 0 ? interval : fmax(60, WAIT_PER_WRITING * seconds_writing);
}

typedef struct checkpoint_writer {
    const char *path;
    char *draft;
    FILE *stream;
    uint64_t checksum;
    size_t size;
    int failure; /* the first errno */
} checkpoint_writer;

/* Writes go to a draft, and a failure shows at the end. Only a whole draft, with `status` still OK
 * and on the disk, takes the place of the file. */
void begin_writing(const char *path, checkpoint_writer *writer);
throng_status end_writing(checkpoint_writer *writer, throng_status status);

void write_section(checkpoint_writer *writer, section_id id, const void *bytes, size_t size);
/* Frees the text, for which NULL stands for a lack of memory. */
void write_text_section(checkpoint_writer *writer, section_id id, char *text);
/* For content that comes in pieces, of `size` bytes in all. */
void begin_section(checkpoint_writer *writer, section_id id, size_t size);
void write_bytes(checkpoint_writer *writer, const void *bytes, size_t size);

/* ---- Reading ---- */

typedef struct section {
    section_id id;
    const char *bytes; /* aligned for any number */
    size_t size;
} section;

enum { MOST_SECTIONS = 64 };

typedef struct checkpoint_file {
    const char *path;
    char *mapping; /* NULL if there is no such file */
    size_t size;
    section *sections;
    int section_count;
    char *migrated[2]; /* what a migration has made of an older format */
} checkpoint_file;

/* Checks the version and the checksum. The file keeps `path`. */
throng_status open_checkpoint(const char *path, checkpoint_file *file);
void close_checkpoint(checkpoint_file *file);

bool has_section(const checkpoint_file *file, section_id id);
/* These fail unless it is there, and of that version. Sections that nobody asks for do no harm. */
throng_status read_section(const checkpoint_file *file, section_id id, section *found);
throng_status read_rows(const checkpoint_file *file, section_id id, size_t rows, size_t row_bytes,
                        const void **bytes);
throng_status copy_rows(const checkpoint_file *file, section_id id, size_t rows, size_t row_bytes,
                        void *copy);
throng_status read_text_section(const checkpoint_file *file, section_id id, const char **text);

throng_status fail_as_damaged(const char *path);

/* Gives the file the sections that its content amounts to, each in its own version 1. */
throng_status migrate_version1(checkpoint_file *file, const char *next, const char *end);

#endif
