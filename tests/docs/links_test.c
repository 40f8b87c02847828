/* The manual's relative links lead to files and headings that exist. */
#include <ctype.h>
#include <glob.h>
#include <unistd.h>

#include "harness.h"
#include "pages.h"

static const page *pages;
static int page_count;

/* As GitHub makes it, from the text after a heading's marks. */
static const char *anchor_of(const char *heading)
{
    char *anchor = lasting(strcspn(heading, "\n") + 1, 1);
    for (char *end = anchor; *heading != '\n'; heading++) {
        const unsigned char c = *heading;
        if (c == ' ')
            *end++ = '-';
        else if (isalnum(c) || c == '-' || c == '_')
            *end++ = (char)tolower(c);
    }
    return anchor;
}

static bool has_anchor(const char *path, const char *anchor)
{
    for (const char *line = read_page(path).prose; *line; line = strchr(line, '\n') + 1) {
        const size_t level = strspn(line, "#");
        if (level && line[level] == ' ' && strcmp(anchor_of(line + level + 1), anchor) == 0)
            return true;
    }
    return false;
}

static bool resolves(const char *from, const char *link)
{
    const int name_length = (int)strcspn(link, "#");
    const int folder_length = (int)(basename(from) - from);
    const char *path =
        name_length ? text("%.*s%.*s", folder_length, from, name_length, link) : from;
    return access(path, F_OK) == 0 &&
           (!link[name_length] || has_anchor(path, link + name_length + 1));
}

/* Each with a space before it. */
static const char *broken_links(const page *checked)
{
    const char *broken = "";
    bool in_code = false;
    for (const char *at = checked->prose; *at; at++) {
        in_code ^= *at == '`';
        if (in_code || strncmp(at, "](", 2) != 0)
            continue;
        const char *link = text("%.*s", (int)strcspn(at + 2, ")"), at + 2);
        if (!strstr(link, "://") && !resolves(checked->path, link))
            broken = text("%s %s", broken, link);
    }
    ck_assert_msg(!in_code, "%s has a backquote without its pair", checked->path);
    return broken;
}

START_TEST(every_link_resolves)
{
    const char *broken = broken_links(&pages[_i]);
    ck_assert_msg(!*broken, "%s has broken links:%s", pages[_i].path, broken);
}
END_TEST

/* The build folder is laid out as a prefix. */
START_TEST(every_link_resolves_in_an_install)
{
    glob_t found;
    const char *pattern = build_path("share/doc/throng/{.,docs,results,results/*}/*.md");
    ck_assert_int_eq(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    ck_assert_uint_ge(found.gl_pathc, page_count);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const page installed = read_page(found.gl_pathv[i]);
        const char *broken = broken_links(&installed);
        ck_assert_msg(!*broken, "%s has broken links:%s", installed.path, broken);
    }
    globfree(&found);
}
END_TEST

START_TEST(the_readme_leads_to_every_page)
{
    const char *readme = read_whole("README.md");
    for (int i = 0; i < page_count; i++)
        if (strcmp(pages[i].path, "README.md") != 0)
            ck_assert_msg(strstr(readme, text("](%s)", pages[i].path)),
                          "README.md has no link to %s", pages[i].path);
}
END_TEST

START_TEST(missing_files_and_headings_are_noticed)
{
    write_scratch("other.md", "# `cmaes`: CMA-ES\n```sh\n# comment\n```\n");
    const page sample = read_page(write_scratch(
        "sample.md", "## Own part\n[a](other.md#cmaes-cma-es) [b](#own-part) `f[i](x)`\n"
                     "[c](gone.md) [d](other.md#comment) [e](#own)\n"));
    ck_assert_str_eq(broken_links(&sample), " gone.md other.md#comment #own");
}
END_TEST

void add_tests(void)
{
    pages = manual_pages(&page_count);
    add_test(every_link_resolves, page_count);
    add_test(every_link_resolves_in_an_install, 1);
    add_test(the_readme_leads_to_every_page, 1);
    add_test(missing_files_and_headings_are_noticed, 1);
}
