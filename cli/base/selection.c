#include "selection.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "text.h"

enum { MAX_DIM = 1000000 };

/* Such as 1-5 or f1-f5, for a part such as f3. */
static bool is_in_range(const char *item, const char *part)
{
    char *digits = allocate(strlen(item) + 1, 1);
    for (char *end = digits; *item; item++)
        if (tolower((unsigned char)*item) != 'f')
            *end++ = *item;
    int first = 0;
    int last = 0;
    return parse_range(digits, INT_MAX, &first, &last) && *part == 'f' &&
           throng_parse_position(part + 1, last) + 1 >= first;
}

static bool matches(const char *item, const char *part)
{
    return strcasecmp(item, part) == 0 || fnmatch(item, part, FNM_CASEFOLD) == 0 ||
           is_in_range(item, part);
}

/* By the whole name, or by a part between colons. */
static bool picks(const char *item, const char *name)
{
    bool picked = matches(item, name);
    for (char *rest = copy_text(name); rest && !picked;)
        picked = matches(item, strsep(&rest, ":"));
    return picked;
}

exit_status select_problems(const arguments *args, const throng_list *names, bool **chosen)
{
    const char *list = given(args, FLAG_PROBLEMS);
    *chosen = memset(allocate((size_t)names->count, 1), !list, (size_t)names->count);
    for (char *rest = list ? copy_text(list) : NULL; rest;) {
        const char *item = trimmed(strsep(&rest, ","));
        bool picks_any = false;
        for (int i = 0; i < names->count; i++)
            if (picks(item, names->items[i]))
                picks_any = (*chosen)[i] = true;
        if (!picks_any)
            return refuse("--problems: '%s' is none of the problems, which run from %s to %s", item,
                          names->items[0], names->items[names->count - 1]);
    }
    return DONE;
}

exit_status select_dims(const arguments *args, count_list *dims)
{
    return given_counts(args, FLAG_DIM, MAX_DIM, dims);
}
