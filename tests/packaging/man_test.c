/* The man page against the help that it is made of. */
#include "harness.h"
#include "shell.h"

static const char *typeset(const char *options)
{
    return text("groff -man -Tascii %s '%s'", options, build_path("share/man/man1/throng.1"));
}

/* The lines break elsewhere, and the usage line is a heading. */
static const char *letters_of(const char *command)
{
    return shell_output(text("%s | sed 's/^Usage://' | tr -d ' \\n'", command));
}

static void assert_in_page(const char *page, const char *arguments)
{
    const char *help = letters_of(text("'%s' %s", build_path("bin/throng"), arguments));
    ck_assert_msg(*help && strstr(page, help), "the page differs from 'throng %s'", arguments);
}

START_TEST(the_page_is_typeset_without_a_warning)
{
    ck_assert_str_eq(shell_output(typeset("-ww -z")), "");
}
END_TEST

START_TEST(the_page_has_every_word_of_every_help)
{
    const char *page = letters_of(typeset("-P-cbou"));
    assert_in_page(page, "list problems");
    assert_in_page(page, "list suites");

    char *rest = (char *)shell_output(
        text("'%s' --help | sed -n '/^Subcommands/,/^$/s/^  \\([a-z]*\\).*/\\1/p'",
             build_path("bin/throng")));
    assert_contains(rest, "solve\n");
    for (const char *name; *(name = strsep(&rest, "\n"));)
        assert_in_page(page, text("%s --help", name));
}
END_TEST

void add_tests(void)
{
    add_test(the_page_is_typeset_without_a_warning, 1);
    add_test(the_page_has_every_word_of_every_help, 1);
}
