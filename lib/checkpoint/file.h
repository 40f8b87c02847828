/* The frame of a checkpoint: a line with the format's version, the content, and a checksum of both.
 * See docs/formats.md. */
#ifndef THRONG_LIB_CHECKPOINT_FILE_H
#define THRONG_LIB_CHECKPOINT_FILE_H

#include <stdio.h>

#include <throng/throng.h>

typedef struct checkpoint_writer {
    const char *path;
    char *draft;
    FILE *stream;
    uint64_t checksum;
    int failure; /* the first errno */
} checkpoint_writer;

/* Writes go to a draft, and a failure shows at the end. Only a whole draft, with `status` still OK
 * and on the disk, takes the place of the file. */
void begin_writing(const char *path, checkpoint_writer *writer);
void write_part(checkpoint_writer *writer, const void *bytes, size_t size);
throng_status end_writing(checkpoint_writer *writer, throng_status status);

typedef struct checkpoint_reader {
    char *mapping; /* NULL if there is no such file */
    size_t size;
    const char *next, *end; /* of the content */
} checkpoint_reader;

/* Checks the version and the checksum. */
throng_status begin_reading(const char *path, checkpoint_reader *reader);
/* NULL if the content has less. A part is aligned for any number. */
const void *read_part(checkpoint_reader *reader, size_t count, size_t size);
void end_reading(checkpoint_reader *reader);

throng_status fail_as_damaged(const char *path);

#endif
