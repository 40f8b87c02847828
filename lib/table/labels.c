#include <stdlib.h>
#include <string.h>

#include "table_parts.h"

static const char *after_spaces(const char *text)
{
    while (*text && ((unsigned char)*text <= ' ' || throng_has_prefix(text, NO_BREAK_SPACE)))
        text += (unsigned char)*text <= ' ' ? 1 : strlen(NO_BREAK_SPACE);
    return text;
}

/* A heading that was wrapped or padded in a spreadsheet is still the same label. */
static char *with_plain_spaces(const char *text)
{
    char *plain = calloc(strlen(text) + 1, 1);
    text = after_spaces(text);
    for (char *end = plain; plain && *text;) {
        *end++ = *text++;
        const char *next = after_spaces(text);
        if (next > text && *next)
            *end++ = ' ';
        text = next;
    }
    return plain;
}

/* The numbers lie in the list's own block, since every permutation has them. */
enum { NUMBER_BYTES = sizeof "2147483647" };

static char *number_at(const throng_labels *list, int index)
{
    return (char *)(list->texts + list->count) + (size_t)index * NUMBER_BYTES;
}

throng_status throng_labels_create(int count, throng_labels *list)
{
    *list = (throng_labels){.texts = calloc((size_t)count, sizeof *list->texts + NUMBER_BYTES)};
    if (!list->texts)
        return fail_memory();
    list->count = count;
    for (int i = 0; i < count; i++)
        snprintf(list->texts[i] = number_at(list, i), NUMBER_BYTES, "%u", (unsigned)i + 1);
    return THRONG_OK;
}

static void free_label(const throng_labels *list, int index)
{
    if (list->texts[index] != number_at(list, index))
        free(list->texts[index]);
}

throng_status throng_labels_set(throng_labels *list, int index, const char *text)
{
    char *plain = with_plain_spaces(text);
    if (!plain)
        return fail_memory();
    free_label(list, index);
    list->texts[index] = plain;
    const int position = throng_parse_position(plain, list->count);
    list->renumbers |= position >= 0 && position != index;
    list->own = true;
    return THRONG_OK;
}

void throng_labels_free(throng_labels *list)
{
    for (int i = 0; i < list->count; i++)
        free_label(list, i);
    free(list->texts);
    *list = (throng_labels){0};
}

int find_exact_label(const throng_labels *list, const char *text)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->texts[i], text) == 0)
            return i;
    return -1;
}

static int find_in_either_case(const throng_labels *list, const char *text)
{
    int found = -1;
    int matches = 0;
    for (int i = 0; i < list->count; i++)
        if (throng_same_name(list->texts[i], text)) {
            found = i;
            matches++;
        }
    return matches == 1 ? found : -1;
}

/* The apostrophe is among these so that adding one can always be undone. */
static bool needs_apostrophe(const char *label)
{
    label = after_spaces(label);
    return *label && strchr("=+-@'", *label);
}

int throng_labels_find(const throng_labels *list, const char *text)
{
    char *plain = with_plain_spaces(text);
    text = plain ? plain : text; /* without memory, the spaces must match too */
    int found = -1;
    if (*text == '\'' && needs_apostrophe(text + 1))
        found = find_exact_label(list, text + 1);
    if (found < 0)
        found = find_exact_label(list, text);
    if (found < 0)
        found = find_in_either_case(list, text);
    free(plain);
    return found;
}

int throng_labels_resolve(const throng_labels *list, const char *text)
{
    const int found = list->own ? throng_labels_find(list, text) : -1;
    return found >= 0 || list->renumbers ? found : throng_parse_position(text, list->count);
}

throng_status throng_labels_refuse(const throng_labels *list, const char *origin, const char *noun,
                                   const char *text)
{
    const int stem = (int)strlen(noun) - throng_has_ending(noun, "y");
    return fail_input("%s: there is no %s '%s'; the %.*s%s run from %s to %s", origin, noun, text,
                      stem, noun, noun[stem] ? "ies" : "s", list->texts[0],
                      list->texts[list->count - 1]);
}

static void write_quoted(FILE *stream, const char *text, bool with_apostrophe)
{
    fputs(with_apostrophe ? "\"'" : "\"", stream);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fwrite(text, 1, (size_t)(quote - text), stream);
        fputs("\"\"", stream);
    }
    fputs(text, stream);
    fputc('"', stream);
}

void throng_write_label(FILE *stream, const char *label)
{
    write_quoted(stream, label, needs_apostrophe(label));
}

void throng_write_cell(FILE *stream, const char *cell, char separator)
{
    const bool is_special = strchr(cell, separator) || strpbrk(cell, "\"\r\n") || *cell == ' ' ||
                            (*cell && cell[strlen(cell) - 1] == ' ');
    const char *first = after_spaces(cell); /* a spreadsheet may trim them */
    const bool is_risky =
        (*cell && strchr("\t\r", *cell)) ||
        (*first && strchr("=+-@", *first) && !is_number(first) && !is_blank_cell(first));
    if (is_special || is_risky)
        write_quoted(stream, cell, is_risky);
    else
        fputs(cell, stream);
    fputc(separator, stream);
}
