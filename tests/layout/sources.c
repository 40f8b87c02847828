#include "sources.h"

#include <ftw.h>
#include <libgen.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"

size_t matched_length(const char *pattern, const char *path)
{
    regex_t compiled;
    ck_assert_int_eq(regcomp(&compiled, text("^(%s)", pattern), REG_EXTENDED), 0);
    regmatch_t match;
    const bool matches = regexec(&compiled, path, 1, &match, 0) == 0;
    regfree(&compiled);
    return matches ? (size_t)match.rm_eo : 0;
}

static void (*visit_source)(const char *file);

static int visit_entry(const char *path, const struct stat *about, int type)
{
    (void)about;
    if (type == FTW_F && matched_length(".*\\.(c|h|inc|cu|cuh)$", path))
        visit_source(path);
    return 0;
}

void each_source(void (*visit)(const char *file))
{
    static const char *const folders[] = {"lib", "algorithms", "problems", "gpu", "mpi", "cli"};
    visit_source = visit;
    for (int i = 0; i < COUNT_OF(folders); i++)
        ck_assert_int_eq(ftw(folders[i], visit_entry, 8), 0);
}

static const char *resolve_beside(const char *file, const char *name)
{
    char *root = realpath(".", NULL);
    char *found = realpath(text("%s/%s", dirname((char *)text("%s", file)), name), NULL);
    ck_assert_msg(found && strncmp(found, root, strlen(root)) == 0,
                  "%s includes \"%s\", which is no path from there to a file of ours", file, name);
    const char *path = text("%s", found + strlen(root) + 1);
    free(found);
    free(root);
    return path;
}

/* NULL unless the line includes a header of ours. */
static const char *included_by(const char *file, const char *line)
{
    char name[256];
    if (sscanf(line, " # include <throng/%255[^>]", name) == 1) {
        const char *core = text("lib/include/throng/%s", name);
        return access(core, F_OK) == 0 ? core : text("problems/include/throng/%s", name);
    }
    return sscanf(line, " # include \"%255[^\"]", name) == 1 ? resolve_beside(file, name) : NULL;
}

static void (*visit_include)(const char *file, const char *header);
static int includes_seen;

static void visit_includes_of(const char *file)
{
    for (char *rest = (char *)text("%s", read_whole(file)); rest;) {
        const char *header = included_by(file, strsep(&rest, "\n"));
        includes_seen += header != NULL;
        if (header)
            visit_include(file, header);
    }
}

void each_include(void (*visit)(const char *file, const char *header))
{
    visit_include = visit;
    each_source(visit_includes_of);
    ck_assert_int_gt(includes_seen, 500);
}
