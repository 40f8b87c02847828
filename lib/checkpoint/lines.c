#include "lines.h"

#include <stdlib.h>

#include <throng/support/text.h>

const char *find_line(const char *text, const char *start, size_t length)
{
    for (; *text; text = next_line(text))
        if (strncmp(text, start, length) == 0)
            return text;
    return NULL;
}

const char *find_value(const char *text, const char *name)
{
    const size_t length = strlen(name);
    for (; (text = find_line(text, name, length)); text = next_line(text))
        if (throng_has_prefix(text + length, ": "))
            return text + length + 2;
    return NULL;
}

bool read_integer(const char *text, const char *name, int64_t least, int64_t *value)
{
    const char *found = find_value(text, name);
    char *end = NULL;
    *value = found ? strtoll(found, &end, 10) : 0;
    return found && end != found && *value >= least;
}

bool read_real(const char *text, const char *name, double most, double *value)
{
    const char *found = find_value(text, name);
    throng_spelling number = {""};
    if (found)
        snprintf(number.text, sizeof number.text, "%.*s", line_length(found), found);
    return throng_parse_number(number.text, value) && *value >= 0 && *value <= most;
}
