#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include <throng/support/spans.h>

#include "status.h"

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = throng_format_list(format, arguments);
    va_end(arguments);
    return keep(allocated(text));
}

char *copy_text(const char *text)
{
    return keep(allocated(strdup(text)));
}

/* The length of the character at `bytes`, or 0. Jansson judges, as it must accept the result. */
static size_t character_length(const char *bytes)
{
    if ((unsigned char)*bytes < 0x80)
        return 1;
    for (size_t length = 2; length <= 4 && bytes[length - 1]; length++) {
        json_t *valid = json_stringn(bytes, length);
        if (valid) {
            json_decref(valid);
            return length;
        }
    }
    return 0;
}

char *as_utf8(const char *bytes)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    char *text = allocated(calloc(strlen(bytes) + 1, sizeof replacement));
    for (char *end = text; *bytes;) {
        const size_t length = character_length(bytes);
        end = length ? mempcpy(end, bytes, length) : stpcpy(end, replacement);
        bytes += length ? length : 1;
    }
    return text;
}

char *trimmed(char *text)
{
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]);)
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

bool same_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

bool parse_range(const char *text, int most, int *first, int *last)
{
    const char *dash = strchrnul(text, '-');
    char *start = format_text("%.*s", (int)(dash - text), text);
    *first = throng_parse_position(start, most) + 1;
    *last = *dash ? throng_parse_position(dash + 1, most) + 1 : *first;
    return *first > 0 && *last >= *first;
}

int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xC0) != 0x80;
    return width;
}

int widest(const char *const *texts, int count, int least)
{
    for (int i = 0; i < count; i++)
        least = width_of(texts[i]) > least ? width_of(texts[i]) : least;
    return least;
}

void print_padded(const char *text, int width)
{
    printf("%s%*s", text, width - width_of(text), "");
}

enum { BATCH_ITEMS = 8192, SPAN_ITEMS = 64 };

typedef struct item_batch {
    item_speller *spell;
    const void *subject;
    char *texts[BATCH_ITEMS];
} item_batch;

static int spell_items(void *argument, int first, int end)
{
    item_batch *batch = argument;
    for (int i = first; i < end; i++)
        batch->texts[i % BATCH_ITEMS] = batch->spell(batch->subject, i);
    return end;
}

/* Spelling takes far longer than writing, so threads share a batch. */
void write_items(FILE *stream, int count, const char *separator, item_speller *spell,
                 const void *subject)
{
    item_batch batch = {spell, .subject = subject};
    for (int i = 0; i < count; i++) {
        if (i % BATCH_ITEMS == 0)
            throng_share_spans(i, count - i < BATCH_ITEMS ? count : i + BATCH_ITEMS, SPAN_ITEMS,
                               spell_items, &batch);
        fprintf(stream, "%s%s", i ? separator : "", batch.texts[i % BATCH_ITEMS]);
        free(batch.texts[i % BATCH_ITEMS]);
    }
}
