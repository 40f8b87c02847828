#include "text.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Switches this thread alone to the C locale, and returns the one to go back to. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

char *format_text_list(const char *format, va_list arguments)
{
    locale_t previous = enter_c_locale();
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    leave_c_locale(previous);
    return length < 0 ? NULL : text;
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}

number_text spell_number(double value)
{
    locale_t previous = enter_c_locale();
    number_text spelled;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(spelled.text, sizeof spelled.text, "%.*g", digits, value);
        if (strtod(spelled.text, NULL) == value)
            break;
    }
    leave_c_locale(previous);
    return spelled;
}

bool parse_number(const char *text, double *value)
{
    locale_t previous = enter_c_locale();
    char *end = NULL;
    *value = strtod(text, &end);
    leave_c_locale(previous);
    return end != text && is_blank(end);
}

bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '\0';
}

bool is_name(const char *name, const char *extra)
{
    if (!name || !*name || !strchr(LETTERS, *name))
        return false;
    for (; *name; name++)
        if (!strchr(LETTERS "0123456789", *name) && !strchr(extra, *name))
            return false;
    return true;
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool same_name(const char *a, const char *b)
{
    while (*a && lower_case(*a) == lower_case(*b))
        a++, b++;
    return *a == *b;
}

bool open_text(text_stream *text)
{
    text->text = NULL;
    return (text->stream = open_memstream(&text->text, &text->size)) != NULL;
}

char *close_text(text_stream *text)
{
    if (fclose(text->stream) == 0)
        return text->text;
    free(text->text);
    return NULL;
}

char *read_stream(FILE *stream, size_t limit, size_t *size)
{
    char *text = NULL;
    FILE *copy = open_memstream(&text, size);
    if (!copy)
        return NULL;
    char chunk[16384];
    size_t total = 0;
    size_t count = 0;
    while (total <= limit && (count = fread(chunk, 1, sizeof chunk, stream)) > 0)
        total += fwrite(chunk, 1, count, copy);
    const int cause = total > limit ? EFBIG : ferror(stream) ? errno : ferror(copy) ? ENOMEM : 0;
    if (fclose(copy) == 0 && cause == 0)
        return text;
    free(text);
    errno = cause ? cause : ENOMEM;
    return NULL;
}

bool is_among(const char *name, const char *list)
{
    while (list && *list) {
        const size_t length = strcspn(list, "|");
        char offered[64];
        snprintf(offered, sizeof offered, "%.*s", (int)length, list);
        if (same_name(offered, name))
            return true;
        list += length + (list[length] == '|');
    }
    return false;
}
