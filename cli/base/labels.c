#include "labels.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <csv.h>

#include "status.h"
#include "text.h"

#define NO_BREAK_SPACE "\xC2\xA0"

/* A heading that was wrapped or padded in a spreadsheet is still the same label. */
static char *with_plain_spaces(const char *text)
{
    char *plain = allocate(strlen(text) + 1, 1);
    char *end = plain;
    for (bool gap = false; *text; text++) {
        const bool no_break = strncmp(text, NO_BREAK_SPACE, 2) == 0;
        if (no_break || (unsigned char)*text <= ' ') {
            text += no_break;
            gap = end > plain;
            continue;
        }
        if (gap)
            *end++ = ' ';
        *end++ = *text;
        gap = false;
    }
    return plain;
}

label_list numbered_labels(int count)
{
    const label_list list = {.texts = allocate((size_t)count, sizeof *list.texts), .count = count};
    for (int i = 0; i < count; i++)
        list.texts[i] = format_text("%d", i + 1);
    return list;
}

void set_label(label_list *list, int index, const char *text)
{
    free(list->texts[index]);
    list->texts[index] = with_plain_spaces(text);
    const int position = find_position(list, text);
    list->renumbers |= position >= 0 && position != index;
    list->own = true;
}

void free_labels(label_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->texts[i]);
    free(list->texts);
    *list = (label_list){0};
}

int find_position(const label_list *list, const char *text)
{
    return parse_position(text, list->count);
}

int find_exact_label(const label_list *list, const char *text)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->texts[i], text) == 0)
            return i;
    return -1;
}

static int find_in_either_case(const label_list *list, const char *text)
{
    int found = -1;
    int matches = 0;
    for (int i = 0; i < list->count; i++)
        if (strcasecmp(list->texts[i], text) == 0) {
            found = i;
            matches++;
        }
    return matches == 1 ? found : -1;
}

/* The apostrophe is among these so that adding one can always be undone. */
static bool needs_apostrophe(const char *label)
{
    return *label && strchr("=+-@'", *label);
}

int find_label(const label_list *list, const char *text)
{
    char *plain = with_plain_spaces(text);
    int found = -1;
    if (*plain == '\'' && needs_apostrophe(plain + 1))
        found = find_exact_label(list, plain + 1);
    if (found < 0)
        found = find_exact_label(list, plain);
    if (found < 0)
        found = find_in_either_case(list, plain);
    free(plain);
    return found;
}

int find_label_or_position(const label_list *list, const char *text)
{
    const int found = list->own ? find_label(list, text) : -1;
    return found >= 0 || list->renumbers ? found : find_position(list, text);
}

bool is_label_repeated(const label_list *list, int index)
{
    for (int i = index + 1; i < list->count; i++)
        if (strcmp(list->texts[i], list->texts[index]) == 0)
            return true;
    return false;
}

void write_label(FILE *stream, const char *label)
{
    char *cell = format_text("%s%s", needs_apostrophe(label) ? "'" : "", label);
    csv_fwrite(stream, cell, strlen(cell));
    free(cell);
}
