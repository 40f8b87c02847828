#include "inputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../hash.h"

/* A large library would take longer to read than to link, so its inode's last change must do. */
static uint64_t fingerprint(const char *path, const struct stat *about)
{
    enum { LARGEST_READ = 1 << 20 };
    if (about->st_size <= LARGEST_READ)
        return hash_file(path);
    uint64_t hash = hash_bytes(&about->st_ino, sizeof about->st_ino);
    hash = hash_more(hash, &about->st_size, sizeof about->st_size);
    return hash_more(hash, &about->st_ctim, sizeof about->st_ctim);
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

bool open_inputs(input_list *list, const char *folder)
{
    *list = (input_list){.folder = folder};
    clock_gettime(CLOCK_REALTIME, &list->began);
    return throng_open_text(&list->text);
}

/* False if there is no such file. */
static bool add_input(input_list *list, const char *path)
{
    if (strstr(path, strrchr(list->folder, '/')))
        return true;
    struct stat about;
    if (stat(path, &about) != 0)
        return false;
    const uint64_t mark = fingerprint(path, &about);
    list->is_unsure |= stat(path, &about) != 0 || is_later(about.st_ctim, list->began);
    fprintf(list->text.stream, "%016" PRIx64 " %s\n", mark, path);
    return true;
}

/* Takes a word off a rule and undoes make's escapes in it; NULL at the end. */
static char *next_word(char **rule)
{
    char *from = *rule;
    while (*from == ' ' || *from == '\n' || (*from == '\\' && from[1] == '\n'))
        from++;
    char *const word = from;
    char *to = word;
    for (; *from && *from != ' ' && *from != '\n'; *to++ = *from++)
        from += (*from == '\\' && (from[1] == ' ' || from[1] == '\t' || from[1] == '#')) ||
                (*from == '$' && from[1] == '$');
    *rule = from + (*from != '\0');
    *to = '\0';
    return *word ? word : NULL;
}

void add_make_rule(input_list *list, char *rule)
{
    list->is_unsure |= !next_word(&rule); /* its target */
    for (const char *path; (path = next_word(&rule));)
        list->is_unsure |= !add_input(list, path);
}

/* Linkers name an archive's member as ARCHIVE(MEMBER) or (ARCHIVE)MEMBER, and some name a library
 * as -lNAME (PATH). Lines that name no file are remarks. */
void add_link_trace(input_list *list, char *trace)
{
    for (char *line; (line = strsep(&trace, "\n"));)
        if (!add_input(list, line))
            for (const char *part; (part = strsep(&line, "()")) && !add_input(list, part);)
                continue;
}

char *close_inputs(input_list *list)
{
    char *lines = throng_close_text(&list->text);
    if (!list->is_unsure)
        return lines;
    free(lines);
    return NULL;
}

bool are_inputs_unchanged(char *lines)
{
    for (char *line; (line = strsep(&lines, "\n")) && *line;) {
        char *path = NULL;
        const uint64_t mark = strtoull(line, &path, 16);
        struct stat about;
        if (*path++ != ' ' || stat(path, &about) != 0 || fingerprint(path, &about) != mark)
            return false;
    }
    return true;
}
