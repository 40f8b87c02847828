/* Dependencies run one way: each #include keeps to the layers of docs/architecture.md. */
#include <ftw.h>
#include <libgen.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"

/* Regular expressions for the beginnings of paths. */
#define HEADERS "lib/include/throng/"
#define RANKS HEADERS "detail/ranks.h"
#define LIB_BASE HEADERS "|lib/[a-z_]+\\.h"
#define PLUGIN_HEADERS HEADERS "(detail/|(plugin|method|objective|team|run|ode)\\.h)"
#define CLI_BASE HEADERS "(throng|fit)\\.h|" RANKS "|cli/base/"

/* A file has the first rule that it matches. It may also include from the folder that matched. */
static const struct {
    const char *files, *may_include;
} rules[] = {
    {HEADERS, HEADERS},
    /* These put a context together, from the built-in parts and for plugins. */
    {"lib/(builtins|context|plugin)\\.c", LIB_BASE "|lib/(cpu|problem)/"},
    {"lib/[a-z_]+\\.[ch]", LIB_BASE},
    {"lib/(compile|formula)/", LIB_BASE},
    {"lib/syntax/", LIB_BASE "|lib/compile/"},
    {"lib/loops/", LIB_BASE "|lib/syntax/"},
    {"lib/source/", LIB_BASE "|lib/(compile|syntax|loops)/"},
    {"lib/cpu/", LIB_BASE "|lib/(compile|source)/"},
    {"lib/problem/", LIB_BASE "|lib/(compile|formula|source|cpu)/"},
    {"lib/(fit|program)/", LIB_BASE "|lib/(compile|formula|source|cpu|problem)/"},
    {"lib/evaluators/", LIB_BASE "|lib/(cpu|program)/"},
    {"lib/(solver|checkpoint|ranks)/", LIB_BASE
     "|lib/(compile|formula|source|cpu|problem|program|evaluators|solver|checkpoint|ranks)/"},

    {"algorithms/auto/", PLUGIN_HEADERS "|algorithms/(cmaes|de)/"},
    {"(algorithms|problems)/[^/]+/", PLUGIN_HEADERS},
    {"gpu/", HEADERS},
    {"mpi/command\\.c", "mpi/|cli/command.h"},
    {"mpi/", HEADERS "[a-z_]+\\.h|" RANKS},

    {"cli/(base|tables)/", CLI_BASE},
    {"cli/(problems|folders)/", CLI_BASE "|cli/tables/"},
    {"cli/(searches|suites|fits)/", CLI_BASE "|cli/(tables|problems|folders)/"},
    {"cli/plots/", CLI_BASE "|cli/(tables|problems|folders|searches|suites|fits)/"},
    {"cli/[a-z_]+\\.[ch]", CLI_BASE "|cli/"},
};

/* 0 if the path does not begin that way. */
static size_t matched_length(const char *pattern, const char *path)
{
    regex_t compiled;
    ck_assert_int_eq(regcomp(&compiled, text("^(%s)", pattern), REG_EXTENDED), 0);
    regmatch_t match;
    const bool matches = regexec(&compiled, path, 1, &match, 0) == 0;
    regfree(&compiled);
    return matches ? (size_t)match.rm_eo : 0;
}

/* A folder without a rule may include nothing. */
static bool may_include(const char *file, const char *header)
{
    for (int i = 0; i < COUNT_OF(rules); i++) {
        const size_t length = matched_length(rules[i].files, file);
        if (length > 0)
            return strncmp(file, header, length) == 0 ||
                   matched_length(rules[i].may_include, header) > 0;
    }
    return false;
}

/* From the repository's root. */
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
    if (sscanf(line, " # include <throng/%255[^>]", name) == 1)
        return text(HEADERS "%s", name);
    return sscanf(line, " # include \"%255[^\"]", name) == 1 ? resolve_beside(file, name) : NULL;
}

static int includes_seen;
static const char *breaches = "";

static int check_file(const char *file, const struct stat *about, int type)
{
    (void)about;
    if (type != FTW_F || !matched_length(".*\\.(c|h|inc|cu|cuh)$", file))
        return 0;
    for (char *rest = (char *)text("%s", read_whole(file)); rest;) {
        const char *header = included_by(file, strsep(&rest, "\n"));
        includes_seen += header != NULL;
        if (header && !may_include(file, header))
            breaches = text("%s\n%s may not include %s", breaches, file, header);
    }
    return 0;
}

START_TEST(every_include_keeps_to_the_layers)
{
    static const char *const folders[] = {"lib", "algorithms", "problems", "gpu", "mpi", "cli"};
    for (int i = 0; i < COUNT_OF(folders); i++)
        if (access(folders[i], F_OK) == 0)
            ck_assert_int_eq(ftw(folders[i], check_file, 8), 0);
    ck_assert_int_gt(includes_seen, 500);
    ck_assert_msg(!*breaches, "%.2000s", breaches);
}
END_TEST

START_TEST(the_rules_refuse_what_goes_up_or_sideways)
{
    static const char *const refused[][2] = {{"lib/fit/fit.c", "lib/solver/solver.h"},
                                             {"lib/context.h", "lib/problem/problem.h"},
                                             {"lib/solver/job.c", "algorithms/de/de.h"},
                                             {"lib/unplaced/new.c", "lib/error.h"},
                                             {"algorithms/pso/pso.c", "algorithms/de/de.h"},
                                             {"problems/qap/qap.c", HEADERS "backend.h"},
                                             {"gpu/session.c", "lib/error.h"},
                                             {"mpi/ranks.c", HEADERS "detail/bookkeeping.h"},
                                             {"cli/solve.c", HEADERS "plugin.h"},
                                             {"cli/base/text.c", "cli/tables/table.h"},
                                             {"cli/fits/fit_input.c", "cli/suites/suite.h"},
                                             {"cli/plots/map.c", "cli/subcommand.h"}};
    for (int i = 0; i < COUNT_OF(refused); i++)
        ck_assert_msg(!may_include(refused[i][0], refused[i][1]), "%s", refused[i][0]);
}
END_TEST

void add_tests(void)
{
    add_test(every_include_keeps_to_the_layers, 1);
    add_test(the_rules_refuse_what_goes_up_or_sideways, 1);
}
