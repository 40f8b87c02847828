#include <throng/support/text.h>

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "c_locale.h"
#include "memory.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static locale_t c_locale;

static void make_c_locale(void)
{
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t the_c_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return c_locale;
}

/* Switches this thread alone to the C locale, and returns the one to go back to. */
static locale_t enter_c_locale(void)
{
    return uselocale(the_c_locale());
}

char *throng_format_list(const char *format, va_list arguments)
{
    locale_t previous = enter_c_locale();
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    uselocale(previous);
    return length < 0 ? NULL : text;
}

char *throng_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = throng_format_list(format, arguments);
    va_end(arguments);
    return text;
}

throng_spelling throng_spell(double value)
{
    throng_spelling spelled = {"nan"}; /* never "-nan" */
    locale_t previous = enter_c_locale();
    for (int digits = 15; digits <= 17 && !isnan(value); digits++) {
        snprintf(spelled.text, sizeof spelled.text, "%.*g", digits, value);
        if (strtod(spelled.text, NULL) == value)
            break;
    }
    uselocale(previous);
    return spelled;
}

bool throng_parse_number(const char *text, double *value)
{
    char *end = NULL;
    *value = strtod_l(text, &end, the_c_locale());
    return end != text && (!*end || throng_is_blank(end));
}

int throng_parse_position(const char *text, int count)
{
    double number = 0;
    const bool whole = throng_parse_number(text, &number) && number == floor(number);
    return whole && number >= 1 && number <= count ? (int)number - 1 : -1;
}

bool throng_has_ending(const char *text, const char *endings)
{
    while (*text && !throng_is_among(text, endings))
        text++;
    return *text;
}

bool throng_has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool throng_is_blank(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '\0';
}

bool throng_is_name(const char *name, const char *extra)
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

const char *throng_after_name(const char *text, const char *name)
{
    while (*name && lower_case(*text) == lower_case(*name))
        text++, name++;
    return *name ? NULL : text;
}

bool throng_same_name(const char *a, const char *b)
{
    const char *rest = throng_after_name(a, b);
    return rest && !*rest;
}

bool throng_open_text(throng_text *text)
{
    text->text = NULL;
    return (text->stream = open_memstream(&text->text, &text->size)) != NULL;
}

char *throng_close_text(throng_text *text)
{
    if (fclose(text->stream) == 0)
        return text->text;
    free(text->text);
    return NULL;
}

char *throng_read_stream(FILE *stream, size_t limit, size_t *size)
{
    struct stat about;
    const size_t expected = fstat(fileno(stream), &about) == 0 ? (size_t)about.st_size : 0;
    int cause = expected > limit ? EFBIG : 0;
    char *text = NULL;
    *size = 0;
    for (size_t room = expected + BUFSIZ; cause == 0; room *= 2) { /* a pipe has no size */
        room = room > limit ? limit + 1 : room;
        char *larger = reallocate_to_fill(text, room + 1);
        if (larger) {
            text = larger;
            *size += fread(text + *size, 1, room - *size, stream);
            text[*size] = '\0';
        }
        cause = !larger ? ENOMEM : ferror(stream) ? errno : *size > limit ? EFBIG : 0;
        if (cause == 0 && *size < room)
            return text;
    }
    free(text);
    errno = cause;
    return NULL;
}

bool throng_is_among(const char *name, const char *list)
{
    while (list && *list) {
        size_t same = 0;
        while (name[same] && name[same] != '|' && lower_case(name[same]) == lower_case(list[same]))
            same++;
        if (!name[same] && (!list[same] || list[same] == '|'))
            return true;
        for (list += same; *list && *list != '|';) /* too short to repay a call */
            list++;
        list += *list == '|';
    }
    return false;
}
