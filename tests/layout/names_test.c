/* lib/ and gpu/ name no application and no method, in code, comments or messages. */
#include <ctype.h>
#include <regex.h>

#include "harness.h"
#include "solving.h"
#include "sources.h"

static const char applications[] =
    "tours?|cit(y|ies)|tsp(lib)?|ptspd|customers?|deliver(y|ies)|assignments?|qap(lib)?|"
    "cluster(s|ing|ings)?|atoms?|lj|fitted|residuals?|bbob|cec|"
    "swarms?|ants?|pheromones?|cma|l?shade|l?srtde|portfolio";

/* Where a word has another meaning, or is part of a name that plugins were promised. */
static const struct {
    const char *files, *identifiers;
} exceptions[] = {
    {".", ".*auto.*"},            /* a value of options, and a keyword */
    {".", ".*(pattern|lbfgs).*"}, /* the local steps, which any method can take */
    {"gpu/kernels/", "atom"},     /* PTX's instruction */
    {"(lib/(loops|syntax|source)|gpu/kernels)/", ".*assignment.*"}, /* of C */
    {"lib/table/point_table\\.c", "cluster_?"},                     /* a heading in users' tables */
    {"lib/include/throng/plugin\\.h", "has_atoms|set_atoms|create_assignment|create_tour"},
};

static const char *forbidden;
static const char *found = "";

static bool is_excepted(const char *file, const char *identifier)
{
    for (int i = 0; i < COUNT_OF(exceptions); i++)
        if (matched_length(exceptions[i].files, file) &&
            matched_length(text("(%s)$", exceptions[i].identifiers), identifier))
            return true;
    return false;
}

static void search_text(const char *file, const char *content)
{
    char *lower = (char *)text(" %s ", content);
    for (char *at = lower; *at; at++)
        *at = isalnum((unsigned char)*at) || *at == '_' ? (char)tolower(*at) : ' ';
    regex_t compiled;
    ck_assert_int_eq(regcomp(&compiled, text("[ _](%s)[ _]", forbidden), REG_EXTENDED), 0);
    regmatch_t match;
    for (const char *at = lower; regexec(&compiled, at, 1, &match, 0) == 0; at += match.rm_eo - 1) {
        const char *start = at + match.rm_so + 1;
        while (start[-1] != ' ')
            start--;
        const char *identifier = text("%.*s", (int)strcspn(start, " "), start);
        if (!is_excepted(file, identifier))
            found = text("%s\n%s: %s", found, file, identifier);
    }
    regfree(&compiled);
}

static void search_file(const char *file)
{
    if (matched_length("(lib|gpu)/", file))
        search_text(file, read_whole(file));
}

START_TEST(the_core_names_no_application_or_method)
{
    forbidden = applications;
    const throng_entry *method = NULL;
    for (int i = 0; (method = throng_context_entry(own_context(), THRONG_ALGORITHMS, i)); i++)
        forbidden = text("%s|%s", forbidden, method->name);
    forbidden =
        text("%s|throng_fit|fit_(group|model|program)s?", forbidden); /* alone, it is a verb */
    each_source(search_file);
    ck_assert_msg(!*found, "%.3000s", found);

    search_text("lib/new.c", "if (is_Tour) /* as mmas does */ throng_fit_run(detour);");
    ck_assert_str_eq(found, "\nlib/new.c: is_tour\nlib/new.c: mmas\nlib/new.c: throng_fit_run");
}
END_TEST

void add_tests(void)
{
    add_test(the_core_names_no_application_or_method, 1);
}
