#include "lines.h"

#include <inttypes.h>
#include <stdlib.h>

#include <throng/support/checkpoint.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../hash.h"

#define DIGEST_MARK '#'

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

void put_digest(FILE *out, const char *name, uint64_t hash)
{
    fprintf(out, "%s: %c%016" PRIx64 "\n", name, DIGEST_MARK, hash);
}

void throng_write_digest(FILE *out, const char *name, const void *bytes, size_t size)
{
    put_digest(out, name, hash_bytes(bytes, size));
}

static bool has_line(const char *text, const char *line)
{
    return find_line(text, line, (size_t)(next_line(line) - line)) != NULL;
}

const char *first_missing(const char *lines, const char *other)
{
    while (*lines && has_line(other, lines))
        lines = next_line(lines);
    return lines;
}

throng_status check_same_settings(const char *path, const char *now, const char *stored,
                                  const char *defaults)
{
    for (; *(now = first_missing(now, stored)); now = next_line(now)) {
        const int name = (int)strcspn(now, ":");
        const char *other = find_line(stored, now, (size_t)name + 1);
        if (now[name] && now[name + 1] && now[name + 2] == DIGEST_MARK)
            return fail(THRONG_ERROR_INPUT,
                        "%.*s has changed since the checkpoint '%s' was written", name, now, path);
        if (other)
            return fail(THRONG_ERROR_INPUT,
                        "the checkpoint '%s' is of another search: it has '%.*s', not '%.*s'", path,
                        line_length(other), other, line_length(now), now);
        if (!has_line(defaults, now))
            return fail(THRONG_ERROR_INPUT,
                        "the checkpoint '%s' is of another search: it was made without '%.*s'",
                        path, line_length(now), now);
    }
    return THRONG_OK;
}
