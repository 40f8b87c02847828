/* Strings, and numbers as text. The command never leaves the C locale. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <throng/support/text.h>

/* These are in the pool. */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *copy_text(const char *text) __attribute__((returns_nonnull));

/* With U+FFFD in place of each byte that is not UTF-8: file names can hold anything. The caller
 * frees it. */
char *as_utf8(const char *bytes);

/* Cuts the blanks off both ends, in place. */
char *trimmed(char *text);

bool same_text(const char *a, const char *b); /* NULL counts as "" */

/* Such as 3 or 1-15, from 1 to `most`. */
bool parse_range(const char *text, int most, int *first, int *last);

/* In characters, not bytes. */
int width_of(const char *text);
int widest(const char *const *texts, int count, int least);
void print_padded(const char *text, int width);

/* Returns a new string. It is called on several threads at once, so it must not use the pool. */
typedef char *item_speller(const void *subject, int index);
void write_items(FILE *stream, int count, const char *separator, item_speller *spell,
                 const void *subject);

#endif
