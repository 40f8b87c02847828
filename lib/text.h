/* Numbers and names in text, whatever the host program's locale. */
#ifndef THRONG_LIB_TEXT_H
#define THRONG_LIB_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/* A new string, or NULL without memory. */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *format_text_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Short text that reads back as the same number. */
typedef struct number_text {
    char text[32];
} number_text;
number_text spell_number(double value);

/* False unless all of `text`, blanks aside, is one number. */
bool parse_number(const char *text, double *value);

bool is_blank(const char *text);
bool has_prefix(const char *text, const char *prefix);

/* Whether `name` starts with a letter and goes on in letters, digits and the `extra` characters. */
bool is_name(const char *name, const char *extra);

/* Whether two names differ at most in case. strcasecmp would follow the locale. */
bool same_name(const char *a, const char *b);

/* Whether `name` is one of a list such as "a|b", in either case. */
bool is_among(const char *name, const char *list);

/* Builds a string by printing to `stream`. It must not move until it is closed. */
typedef struct text_stream {
    FILE *stream;
    char *text;
    size_t size;
} text_stream;
bool open_text(text_stream *text);
/* The new string, or NULL without memory. */
char *close_text(text_stream *text);

/* The rest of a stream as a new string, or NULL with errno set: EFBIG past `limit` bytes. */
char *read_stream(FILE *stream, size_t limit, size_t *size);

#endif
