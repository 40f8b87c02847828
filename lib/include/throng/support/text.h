/* Numbers and names in text, whatever the host program's locale. */
#ifndef THRONG_SUPPORT_TEXT_H
#define THRONG_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include <throng/throng.h>

/* A new string, or NULL without memory. */
THRONG_API char *throng_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
THRONG_API char *throng_format_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0)));

/* Short text that reads back as the same number. */
typedef struct throng_spelling {
    char text[32];
} throng_spelling;
THRONG_API throng_spelling throng_spell(double value);

/* False unless all of `text`, blanks aside, is one number. */
THRONG_API bool throng_parse_number(const char *text, double *value);

/* A whole number from 1 to `count`, as an index from 0; or else -1. */
THRONG_API int throng_parse_position(const char *text, int count);

THRONG_API bool throng_is_blank(const char *text);
THRONG_API bool throng_has_prefix(const char *text, const char *prefix);
/* Whether `text` has one of a list of endings such as ".a|.b", in either case. */
THRONG_API bool throng_has_ending(const char *text, const char *endings);

/* Whether `name` starts with a letter and goes on in letters, digits and the `extra` characters. */
THRONG_API bool throng_is_name(const char *name, const char *extra);

/* Whether two names differ at most in case. strcasecmp would follow the locale. */
THRONG_API bool throng_same_name(const char *a, const char *b);

/* What follows `name` in a text that begins with it, in either case; or else NULL. */
THRONG_API const char *throng_after_name(const char *text, const char *name);

/* Whether `name` is one of a list such as "a|b", in either case. */
THRONG_API bool throng_is_among(const char *name, const char *list);

/* Builds a string by printing to `stream`. It must not move until it is closed. */
typedef struct throng_text {
    FILE *stream;
    char *text;
    size_t size;
} throng_text;
THRONG_API bool throng_open_text(throng_text *text);
/* The new string, or NULL without memory. */
THRONG_API char *throng_close_text(throng_text *text);

/* The rest of a stream as a new string, or NULL with errno set: EFBIG past `limit` bytes. */
THRONG_API char *throng_read_stream(FILE *stream, size_t limit, size_t *size);

#endif
