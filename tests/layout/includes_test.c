/* Dependencies run one way, as docs/architecture.md shows them. */
#include "harness.h"
#include "sources.h"

/* Regular expressions for the beginnings of paths. */
#define CORE_HEADERS "lib/include/throng/"
#define TYPE_HEADERS "problems/include/throng/"
#define RANKS CORE_HEADERS "detail/ranks\\.h"
#define USER_HEADERS CORE_HEADERS "(throng\\.h|support/)|" TYPE_HEADERS "[a-z]+\\.h"
#define PLUGIN_HEADERS                                                                             \
    TYPE_HEADERS "|" CORE_HEADERS                                                                  \
                 "(kernel/|support/|(throng|plugin|method|objective|team|run|ode|queue)\\.h)"

/* A file has the first rule that it matches. It may also include from the folder that matched. */
static const struct {
    const char *files, *may_include;
} rules[] = {
    /* So that one header serves a program. The core is compiled without that folder. */
    {CORE_HEADERS "throng\\.h", TYPE_HEADERS "problems\\.h"},
    {CORE_HEADERS, CORE_HEADERS},
    {"lib/", "lib/"},
    {"gpu/", CORE_HEADERS},
    {"algorithms/auto/", PLUGIN_HEADERS "|algorithms/(cmaes|de|descent)/"},
    {"(algorithms|problems)/[^/]+/", PLUGIN_HEADERS},
    {"problems/host_table\\.c", PLUGIN_HEADERS "|problems/"},
    {"mpi/command\\.c", "mpi/|cli/command\\.h"},
    {"mpi/", USER_HEADERS "|" CORE_HEADERS "mpi\\.h|" RANKS},
    {"cli/", USER_HEADERS "|" RANKS},
};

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

static const char *breaches = "";

static void check_include(const char *file, const char *header)
{
    if (!may_include(file, header))
        breaches = text("%s\n%s may not include %s", breaches, file, header);
}

START_TEST(every_include_keeps_to_the_layers)
{
    each_include(check_include);
    ck_assert_msg(!*breaches, "%.2000s", breaches);
}
END_TEST

START_TEST(the_rules_refuse_what_goes_up_or_sideways)
{
    static const char *const refused[][2] = {
        {"lib/solver/job.c", "algorithms/de/de.h"},
        {"lib/solver/job.c", TYPE_HEADERS "problems.h"},
        {CORE_HEADERS "plugin.h", "lib/context.h"},
        {"algorithms/pso/pso.c", "algorithms/de/de.h"},
        {"algorithms/pso/pso_kernel.h", CORE_HEADERS "detail/bookkeeping.h"},
        {"problems/qap/qap.c", CORE_HEADERS "backend.h"},
        {"problems/fit/fit.c", "lib/solver/solver.h"},
        {"gpu/session.c", "lib/memory.h"},
        {"mpi/ranks.c", CORE_HEADERS "detail/bookkeeping.h"},
        {"cli/solve.c", CORE_HEADERS "plugin.h"}};
    for (int i = 0; i < COUNT_OF(refused); i++)
        ck_assert_msg(!may_include(refused[i][0], refused[i][1]), "%s", refused[i][0]);
}
END_TEST

/* ---- Cycles ---- */

enum { MOST_FOLDERS = 128 };
static const char *folders[MOST_FOLDERS];
static int folder_count;
static bool reaches[MOST_FOLDERS][MOST_FOLDERS];

/* The installed headers count as one folder. */
static int folder_of(const char *path)
{
    const char *name = matched_length(CORE_HEADERS "|" TYPE_HEADERS, path)
                           ? "the installed headers"
                           : text("%.*s", (int)(strrchr(path, '/') - path), path);
    for (int i = 0; i < folder_count; i++)
        if (strcmp(folders[i], name) == 0)
            return i;
    ck_assert_int_lt(folder_count, MOST_FOLDERS);
    folders[folder_count] = name;
    return folder_count++;
}

static void add_edge(const char *file, const char *header)
{
    const int from = folder_of(file);
    const int to = folder_of(header);
    reaches[from][to] |= from != to;
}

/* By Warshall's closure. */
static const char *folders_in_cycles(void)
{
    for (int via = 0; via < folder_count; via++)
        for (int from = 0; from < folder_count; from++)
            for (int to = 0; to < folder_count; to++)
                reaches[from][to] |= reaches[from][via] && reaches[via][to];
    const char *names = "";
    for (int i = 0; i < folder_count; i++)
        names = reaches[i][i] ? text("%s %s", names, folders[i]) : names;
    return names;
}

START_TEST(no_folders_include_each_other)
{
    each_include(add_edge);
    ck_assert_str_eq(folders_in_cycles(), "");

    add_edge("lib/checkpoint/file.c", "lib/ranks/farm.h");
    assert_contains(folders_in_cycles(), " lib/solver");
}
END_TEST

void add_tests(void)
{
    add_test(every_include_keeps_to_the_layers, 1);
    add_test(the_rules_refuse_what_goes_up_or_sideways, 1);
    add_test(no_folders_include_each_other, 1);
}
