/* Signals and the progress line. Each test waits for an event, never for a length of time. */
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"

static const int signals[] = {SIGINT, SIGTERM};

static bool pause_while_running(pid_t process)
{
    usleep(10000);
    siginfo_t about = {0};
    ck_assert_int_eq(waitid(P_PID, (id_t)process, &about, WEXITED | WNOHANG | WNOWAIT), 0);
    return about.si_pid == 0;
}

/* The command claims its folder once it handles signals, and a search writes a checkpoint once it
 * has begun. */
static pid_t start_endless(const char *arguments)
{
    const pid_t process = start_throng(text("%s --evals 1e18 --json --out folder", arguments));
    while (!scratch_exists(strstr(arguments, "solve") ? "folder/checkpoint"
                                                      : "folder/manifest.json.part"))
        ck_assert_msg(pause_while_running(process), "%s", read_whole(scratch_path(".err")));
    return process;
}

START_TEST(a_signal_ends_the_search_with_its_best_point)
{
    const pid_t process = start_endless(text("solve sphere --backend %s", test_backend()));
    kill(process, signals[_i]);
    const outcome ended = wait_for_throng(process);
    ck_assert_int_eq(ended.status, 128 + signals[_i]);
    const json_t *result = parse_json(ended.out);
    ck_assert_str_eq(text_at(result, "stop_reason"), "requested");
    ck_assert(scratch_exists("folder/manifest.json"));
    ck_assert_double_eq_tol(
        number_at(throng_json("eval sphere --solution folder/solution.csv"), "value"),
        number_at(result, "best_value"), 1e-6);
}
END_TEST

/* The signal may come before the first evaluation. */
START_TEST(a_signal_ends_a_fit)
{
    write_scratch("a.csv", "x,y\n1,2\n2,5\n");
    const pid_t process = start_endless("fit a.csv --model y=a*x --param a=0:9");
    kill(process, signals[_i]);
    const outcome ended = wait_for_throng(process);
    ck_assert_int_eq(ended.status, 128 + signals[_i]);
    if (*ended.out)
        ck_assert_str_eq(text_at(parse_json(ended.out), "stop_reason"), "requested");
    else
        assert_contains(ended.err, "stopped before");
    ck_assert_int_eq(scratch_exists("folder/manifest.json"), *ended.out != 0);
}
END_TEST

START_TEST(a_further_signal_ends_a_hung_objective)
{
    write_scratch("hung.c", "double objective(const double *x, int n)\n"
                            "{\n"
                            "    for (volatile int hung = 1; hung;) {}\n"
                            "    return 0;\n"
                            "}\n");
    const char *problem = "hung.c --lower 0,0 --upper 1";
    throng_output(text("solve %s --check", problem)); /* so that no compiler is left running */
    const pid_t process = start_endless(text("solve %s", problem));
    while (pause_while_running(process))
        kill(process, signals[_i]);
    const outcome ended = wait_for_throng(process);
    ck_assert_int_eq(ended.status, 128 + signals[_i]);
    ck_assert_str_eq(ended.out, "");
}
END_TEST

START_TEST(a_terminal_shows_progress)
{
    setenv("TERM", "xterm", 1);
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const pid_t process = start_endless(text("solve sphere 2>%s", ptsname(terminal)));
    char shown[256] = "";
    const ssize_t length = read(terminal, shown, sizeof shown - 1);
    kill(process, SIGINT);
    const outcome ended = wait_for_throng(process);
    ck_assert_int_gt(length, 0);
    assert_contains(shown, "\r  0%  best ");
    ck_assert_str_eq(text_at(parse_json(ended.out), "stop_reason"), "requested");
}
END_TEST

START_TEST(a_folder_in_use_is_refused)
{
    const pid_t process = start_endless("solve sphere >/dev/null");
    const outcome second = throng("solve sphere --out folder");
    kill(process, SIGTERM);
    ck_assert_int_eq(wait_for_throng(process).status, 143);
    ck_assert_int_eq(second.status, 2);
    assert_contains(read_whole(scratch_path("folder/runs.csv")), "requested");
}
END_TEST

void add_tests(void)
{
    add_test(a_signal_ends_a_fit, COUNT_OF(signals));
    add_backend_test(a_signal_ends_the_search_with_its_best_point, COUNT_OF(signals));
    add_test(a_further_signal_ends_a_hung_objective, COUNT_OF(signals));
    add_test(a_terminal_shows_progress, 1);
    add_test(a_folder_in_use_is_refused, 1);
}
