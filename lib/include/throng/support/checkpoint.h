/* Checkpoints of work whose state is a few arrays, in the same file format as a solver's. */
#ifndef THRONG_SUPPORT_CHECKPOINT_H
#define THRONG_SUPPORT_CHECKPOINT_H

#include <stdbool.h>
#include <stdio.h>

#include <throng/throng.h>

typedef struct throng_checkpoint {
    const char *path;
    double interval; /* in seconds; 0 for a minute, or longer where writing would cost over 1% */

    /* Writes all that must be the same for the work to go on, as lines of "name: value". */
    void (*describe)(const void *subject, FILE *out);
    const void *subject;

    double due; /* of the next one, by throng_seconds; reading and writing set it */
} throng_checkpoint;

/* Such a line, for a value that is too large to spell. */
THRONG_API void throng_write_digest(FILE *out, const char *name, const void *bytes, size_t size);

/* Raise its version whenever its layout changes, and take up an older file by reading again with
 * the older layout and version. A list of them ends with an empty one. */
typedef struct throng_section {
    const char *name;
    int version;
    void *bytes;
    size_t size;
} throng_section;

/* Fills the sections, if there is a file. It refuses a path that cannot be written, and a file of
 * other work by the name of the first line that differs. */
THRONG_API throng_status throng_checkpoint_read(throng_checkpoint *checkpoint,
                                                const throng_section *sections, bool *is_found);
/* The file is replaced whole or not at all. */
THRONG_API throng_status throng_checkpoint_write(throng_checkpoint *checkpoint,
                                                 const throng_section *sections);

#endif
