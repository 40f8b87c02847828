/* libthrong-mpi. The cases themselves are in job/. */
#include "launcher.h"
#include "shell.h"

static void run_job(int ranks, const char *name)
{
    allow_mpirun();
    shell_output(text("mpirun -n %d '%s' %s %s '%s' '%s'", ranks, build_path("tests/mpi_job"), name,
                      test_backend(), scratch_path(""),
                      build_path("tests/fixtures/cards_plugin.so")));
}

static const char *const searches[] = {"runs", "farm", "islands"};

START_TEST(a_search_on_ranks_is_as_it_should_be)
{
    run_job(2, searches[_i]);
}
END_TEST

START_TEST(so_it_is_on_one_rank_and_on_four)
{
    run_job(_i % 2 ? 4 : 1, searches[_i / 2]);
}
END_TEST

START_TEST(three_ranks_work_together)
{
    static const char *const cases[] = {"shares", "migrants", "failures", "callers"};
    run_job(3, cases[_i]);
}
END_TEST

START_TEST(the_plain_library_and_command_do_not_need_mpi)
{
    const char *needs = shell_output(
        text("ldd '%s' '%s'", build_path("bin/throng"), build_path("lib/libthrong.so")));
    assert_contains(needs, "libthrong.so");
    ck_assert_ptr_null(strstr(needs, "libmpi"));
    assert_contains(shell_output(text("ldd '%s'", build_path("bin/throng-mpi"))), "libmpi");
}
END_TEST

void add_tests(void)
{
    add_mpi_test(add_backend_test, a_search_on_ranks_is_as_it_should_be, COUNT_OF(searches));
    add_mpi_test(add_unsanitized_test, so_it_is_on_one_rank_and_on_four, 2 * COUNT_OF(searches));
    add_mpi_test(add_test, three_ranks_work_together, 4);
    add_mpi_test(add_test, the_plain_library_and_command_do_not_need_mpi, 1);
}
