/* Sections of text, whose lines are "name: value". They are read by name, so they can grow. */
#ifndef THRONG_LIB_CHECKPOINT_LINES_H
#define THRONG_LIB_CHECKPOINT_LINES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <throng/throng.h>

static inline int line_length(const char *line)
{
    return (int)strcspn(line, "\n");
}

static inline const char *next_line(const char *line)
{
    const char *end = line + line_length(line);
    return end + (*end != '\0');
}

/* The first line that begins with `length` characters of `start`, or NULL. */
const char *find_line(const char *text, const char *start, size_t length);
/* What follows "name: " on its line, or NULL. */
const char *find_value(const char *text, const char *name);

/* These return false unless the line is there, with such a number in that range. */
bool read_integer(const char *text, const char *name, int64_t least, int64_t *value);
bool read_real(const char *text, const char *name, double most, double *value);

void put_digest(FILE *out, const char *name, uint64_t hash);

/* The first of those that `other` lacks, or the end. */
const char *first_missing(const char *lines, const char *other);
/* Fails by the first line that differs. One that the checkpoint knows nothing of must be among the
 * defaults. */
throng_status check_same_settings(const char *path, const char *now, const char *stored,
                                  const char *defaults);

#endif
