/* The journal, against the bytes of its file. */
#include <sys/wait.h>
#include <unistd.h>

#include <throng/support/journal.h>

#include "harness.h"

static throng_status collect(void *seen, char *line)
{
    *(const char **)seen = text("%s[%s]", *(const char **)seen, line);
    return strcmp(line, "bad") == 0 ? THRONG_ERROR_INPUT : THRONG_OK;
}

START_TEST(a_torn_line_is_handed_over_and_spoils_no_later_one)
{
    const char *path = write_scratch("journal", "one\n\ntw");
    const char *seen = "";
    throng_journal *journal = NULL;
    assert_ok(throng_journal_open(path, collect, &seen, &journal));
    ck_assert_str_eq(seen, "[one][][tw]");
    ck_assert_str_eq(read_whole(path), "one\n\ntw");
    assert_ok(throng_journal_append(journal, "two"));
    assert_ok(throng_journal_append(journal, "three"));
    ck_assert_str_eq(read_whole(path), "one\n\ntw\ntwo\nthree\n"); /* while it is still open */
    assert_status(throng_journal_append(journal, "a\nb"), THRONG_ERROR_INPUT, "one line");
    assert_ok(throng_journal_restart(journal, "anew"));
    assert_ok(throng_journal_sync(journal));
    throng_journal_close(journal);
    ck_assert_str_eq(read_whole(path), "anew\n");
}
END_TEST

START_TEST(a_journal_that_is_refused_stays_as_it_is)
{
    const char *path = write_scratch("journal", "bad\nrest");
    const char *seen = "";
    throng_journal *journal = NULL;
    ck_assert_int_eq(throng_journal_open(path, collect, &seen, &journal), THRONG_ERROR_INPUT);
    ck_assert_ptr_null(journal);
    ck_assert_str_eq(seen, "[bad]");
    ck_assert_str_eq(read_whole(path), "bad\nrest");
    assert_status(throng_journal_open(scratch_path("absent/journal"), collect, &seen, &journal),
                  THRONG_ERROR_FILE, "absent/journal");
}
END_TEST

static throng_status open_in_another_process(const char *path)
{
    const pid_t child = fork();
    if (child == 0) {
        const char *seen = "";
        throng_journal *journal = NULL;
        _exit((int)throng_journal_open(path, collect, &seen, &journal));
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFEXITED(status));
    return (throng_status)WEXITSTATUS(status);
}

START_TEST(an_open_journal_keeps_other_processes_out)
{
    const char *path = write_scratch("journal", "one\n");
    const char *seen = "";
    throng_journal *journal = NULL;
    assert_ok(throng_journal_open(path, collect, &seen, &journal));
    ck_assert_int_eq(open_in_another_process(path), THRONG_ERROR_INPUT);
    assert_ok(throng_journal_restart(journal, "anew"));
    ck_assert_int_eq(open_in_another_process(path), THRONG_ERROR_INPUT);
    throng_journal_close(journal);
    ck_assert_int_eq(open_in_another_process(path), THRONG_OK);
}
END_TEST

void add_tests(void)
{
    add_test(an_open_journal_keeps_other_processes_out, 1);
    add_test(a_torn_line_is_handed_over_and_spoils_no_later_one, 1);
    add_test(a_journal_that_is_refused_stays_as_it_is, 1);
}
