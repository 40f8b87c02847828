/* External programs: good ones, and all the ways that they go wrong. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "shell.h"

#define SOLVE "solve --command ./sim --lower -2,-2 --upper 2 "
#define SUM "awk '{ printf \"%.17g\\n\", $1 + $2 }' \"$1\"\n"

/* $LOG is a file that outlasts the worker's folder. */
static void write_program(const char *name, const char *script)
{
    const char *path = write_scratch(
        name, text("#!/bin/sh\nexport LC_ALL=C LOG='%s'\n%s", scratch_path("log"), script));
    ck_assert_int_eq(chmod(path, S_IRWXU), 0);
    write_scratch("log", "");
}

static int logged_lines(void)
{
    int count = 0;
    for (const char *at = read_whole(scratch_path("log")); (at = strchr(at, '\n')); at++)
        count++;
    return count;
}

static void wait_for_lines(int count)
{
    while (logged_lines() < count)
        usleep(2000);
}

/* The log holds process numbers. A killed one may linger until it is reaped, but not run. */
static void wait_until_none_runs(void)
{
    ck_assert_int_gt(logged_lines(), 0);
    shell_output(text("for p in $(cat '%s'); do while grep -qs '^State:.[^Z]' /proc/$p/status; do "
                      "sleep 0.01; done; done",
                      scratch_path("log")));
}

static json_t *without_timings(json_t *result)
{
    static const char *const keys[] = {"seconds", "setup_seconds", "checkpoint_seconds",
                                       "workers_busy", "joules"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        json_object_del(result, keys[i]);
    return result;
}

START_TEST(the_example_ends_on_its_circle_at_any_number_of_workers)
{
    char *path = realpath("examples/simulator.sh", NULL);
    const char *search =
        text("solve --command '%s' --lower -2,-2 --upper 2 --evals 300 --backend %s", path,
             test_backend());
    free(path);
    json_t *alone = throng_json(search);
    ck_assert(json_is_true(json_object_get(alone, "feasible")));
    ck_assert_double_eq_tol(number_at(alone, "best_value"), -1.98, 0.02);
    ck_assert(number_at(alone, "workers_busy") > 0 && number_at(alone, "workers_busy") <= 1);
    ck_assert(json_equal(without_timings(alone),
                         without_timings(throng_json(text("%s --workers 5", search)))));
}
END_TEST

/* Each waits until all three are running. */
START_TEST(workers_run_at_once_in_empty_folders_of_their_own)
{
    write_program("sim", "[ \"$(ls)\" = point.txt ] || exit 1\ntouch left-over\npwd >> $LOG\n"
                         "until [ $(wc -l < $LOG) -ge 3 ]; do sleep 0.01; done\n" SUM);
    const json_t *result = throng_json(SOLVE "--evals 12 --workers 3");
    ck_assert_double_eq(number_at(result, "invalid_evaluations"), 0);
    ck_assert_int_eq(logged_lines(), 12);
    ck_assert_str_eq(
        shell_output(text("sort -u '%s' | while read f; do [ -e $f ] || echo gone; done",
                          scratch_path("log"))),
        "gone\ngone\ngone\n");
}
END_TEST

START_TEST(a_command_has_arguments_and_stays_text)
{
    write_program("my sim; touch ran",
                  "echo \"$1|$(cat \"$2\")|$(cat \"$3\")\" >> $LOG; echo 1.5D0");
    write_scratch("in.txt", "input");
    const json_t *score =
        throng_json("eval --command \"'./my sim; touch ran' 'a b' in.txt\" --at 3,0.1");
    ck_assert_double_eq(number_at(score, "value"), 1.5);
    ck_assert_str_eq(read_whole(scratch_path("log")), "a b|input|3 0.1\n");
    write_program("my sim; touch ran", "echo 2");
    ck_assert_str_eq(throng_output("eval --command 'my sim; touch ran' --at 1"), "2\n");
    assert_refused("eval --command 'echo $(touch ran)' --at 1", "in a script");
    ck_assert(!scratch_exists("ran"));
    ck_assert_int_eq(mkdir(scratch_path("cat"), S_IRWXU), 0); /* hides no program */
    ck_assert_str_eq(throng_output("eval --command 'cat --' --at 4"), "4\n");
}
END_TEST

static const char *const misdeeds[][2] = {
    {"echo 1; echo 'no licence' >&2; exit 3",
     "exited with status 3. Its error output:\nno licence"},
    {"kill -s SEGV $$", "signal 11"},
    {"kill -s KILL 0", "signal 9"},
    {"sleep 1000", "still running after 0.3 s"},
    {"trap '' TERM; exec >&- 2>&-; sleep 1000", "still running after 0.3 s"},
    {"exec timeout 1000 sh -c 'echo $$ >> $LOG; exec sleep 1000'", "still running after 0.3 s"},
    {"timeout 1000 sh -c 'echo $$ >> $LOG; exec sleep 1000'; true", "still running after 0.3 s"},
    {"echo 'Result: 5'", "printed 'Result:', which is not a number"},
    {"echo 1,5", "printed '1,5'"},
    {"true", "printed no value"},
    {"yes 1", "printed 64 KiB or more"},
    {"printf '1\\0002'", "not text"},
    {"yes >&2", "still running"}};

START_TEST(a_program_that_always_fails_is_shown_and_leaves_nothing)
{
    write_program("sim", text("ulimit -c 0; echo $$ >> $LOG; sleep 1000 & echo $! >> $LOG\n%s",
                              misdeeds[_i][0]));
    const outcome ended =
        throng(text(SOLVE "--workers 10 --population 20 --out folder --timeout %s",
                    strstr(misdeeds[_i][1], "still") ? "0.3" : "100"));
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "the first 20 evaluations all failed: in evaluation 1 the program ");
    assert_contains(ended.err, misdeeds[_i][1]);
    ck_assert(!scratch_exists("folder"));
    wait_until_none_runs();
}
END_TEST

START_TEST(failures_rank_last_and_can_be_retried)
{
    write_program("sim", "grep -q '^-' \"$1\" && exit 1\n" SUM);
    const outcome half = throng(SOLVE "--evals 100 --json");
    ck_assert_int_eq(half.status, 0);
    assert_contains(half.err, "exited with status 1");
    ck_assert_double_gt(number_at(parse_json(half.out), "invalid_evaluations"), 0);
    ck_assert_double_ge(number_at(parse_json(half.out), "best_value"), -2);

    write_program("sim",
                  "cat \"$1\" >> $LOG; [ $(grep -cxF -f \"$1\" $LOG) -ge 3 ] || exit 1\n" SUM);
    ck_assert_double_eq(
        number_at(throng_json(SOLVE "--evals 6 --retries 2"), "invalid_evaluations"), 0);
    ck_assert_int_eq(logged_lines(), 18);
}
END_TEST

START_TEST(a_reply_that_is_cut_short_is_not_feasible)
{
    write_program("sim", "awk '{ if ($1 < 0) print $1; else print $1, -1, $2 }' \"$1\"");
    const outcome ended =
        throng(text(SOLVE "--evals 200 --json %s", _i ? "--inequalities 1 --equalities 1" : ""));
    assert_contains(ended.err, "printed 1 number, not 3");
    ck_assert_double_ge(number_at(parse_json(ended.out), "best_value"), 0);
}
END_TEST

START_TEST(one_that_cannot_run_is_named)
{
    assert_refused(SOLVE "--out folder", "sim': No such file");
    write_scratch("sim", "echo 1\n");
    assert_refused(SOLVE "--out folder", "is it executable?");
    ck_assert_int_eq(chmod(scratch_path("sim"), S_IRWXU), 0);
    assert_refused(SOLVE "--out folder", "#!/bin/sh");
}
END_TEST

/* The first evaluation hangs, and the others of its generation finish. */
START_TEST(a_signal_keeps_what_has_finished_and_no_process_outlives_throng)
{
    static const int signals[] = {SIGINT, SIGKILL};
    write_program("sim", "echo $$ >> $LOG; grep -qx '1 1' \"$1\" && sleep 1000\n" SUM);
    const pid_t process =
        start_throng(SOLVE "--start 1,1 --workers 2 --population 8 --json --out folder");
    shell_output(text("until [ \"$(cat '%s' | wc -l)\" = 8 ]; do sleep 0.01; done",
                      scratch_path("folder/checkpoint.journal")));
    kill(process, signals[_i]);
    if (signals[_i] == SIGINT) {
        const json_t *result = parse_json(wait_for_throng(process).out);
        ck_assert_str_eq(text_at(result, "stop_reason"), "requested");
        ck_assert(number_at(result, "evaluations") == 7 &&
                  number_at(result, "invalid_evaluations") == 0);
    }
    wait_until_none_runs();
}
END_TEST

/* Only those under way at a kill may run twice. */
START_TEST(the_journal_loses_and_repeats_no_finished_evaluation)
{
    enum { EVALS = 200, KILLS = 6, WORKERS = 2 };
    write_program("sim", "cat \"$1\" >> $LOG\n" SUM);
    const char *search = text(SOLVE "--evals %d --workers %d --runs 2 %s", EVALS / 2, WORKERS,
                              _i ? "--checkpoint 0.01" : "");
    json_t *unbroken = throng_json(text("%s --out other", search));
    write_scratch("log", "");
    for (int kills = 0; kills < KILLS; kills++) {
        const pid_t process =
            start_throng(kills ? "resume folder" : text("%s --out folder", search));
        wait_for_lines(25 * (kills + 1));
        kill(process, SIGKILL);
        waitpid(process, NULL, 0);
        shell_output(
            text("printf '0123\\t7\\t1 cut o' >> '%s'", scratch_path("folder/checkpoint.journal")));
    }
    ck_assert(json_equal(without_timings(throng_json("resume folder --workers 3")),
                         without_timings(unbroken)));
    const int calls = logged_lines();
    ck_assert_int_le(calls, EVALS + KILLS * WORKERS);
    ck_assert_double_eq(number_at(throng_json("resume folder --evals 110"), "evaluations"),
                        EVALS + 20);
    ck_assert_int_eq(logged_lines(), calls + 20);

    write_program("sim", "echo 1");
    assert_refused("resume folder", "the objective's file 'sim' has changed");
}
END_TEST

/* As a job scheduler does it: the program first. */
START_TEST(a_signal_to_every_process_fails_no_evaluation)
{
    write_program("sim", "[ -s $LOG ] || { echo $$ >> $LOG; exec sleep 1000; }\n" SUM);
    const pid_t process = start_throng(SOLVE "--evals 30 --out folder");
    wait_for_lines(1);
    shell_output(text("kill $(cat '%s') %d", scratch_path("log"), (int)process));
    ck_assert_int_eq(wait_for_throng(process).status, 143);
    const json_t *result = throng_json("resume folder");
    ck_assert(number_at(result, "evaluations") == 30 &&
              number_at(result, "invalid_evaluations") == 0);
}
END_TEST

START_TEST(a_program_that_has_broken_since_does_not_use_up_the_budget)
{
    write_program("sim", "[ -s $LOG ] && { echo 'no licence' >&2; exit 1; }\n" SUM);
    throng_output(SOLVE "--evals 25 --out folder");
    write_scratch("log", "expired\n");
    const outcome broken = throng("resume folder --evals 100");
    ck_assert_int_eq(broken.status, 1);
    assert_contains(broken.err, "since resuming all failed");
    write_scratch("log", "");
    ck_assert_double_eq(
        number_at(parse_json(throng("resume folder --json").out), "invalid_evaluations"), 20);
}
END_TEST

START_TEST(no_constraints_can_be_asked_for)
{
    write_program("sim", "echo 1 2");
    assert_contains(throng(SOLVE "--inequalities 0").err, "printed 2 numbers, not 1");
}
END_TEST

void add_tests(void)
{
    add_backend_test(the_example_ends_on_its_circle_at_any_number_of_workers, 1);
    add_test(workers_run_at_once_in_empty_folders_of_their_own, 1);
    add_test(a_command_has_arguments_and_stays_text, 1);
    add_test(a_program_that_always_fails_is_shown_and_leaves_nothing, COUNT_OF(misdeeds));
    add_test(failures_rank_last_and_can_be_retried, 1);
    add_test(a_reply_that_is_cut_short_is_not_feasible, 2);
    add_test(a_signal_to_every_process_fails_no_evaluation, 1);
    add_test(a_program_that_has_broken_since_does_not_use_up_the_budget, 1);
    add_test(no_constraints_can_be_asked_for, 1);
    add_test(one_that_cannot_run_is_named, 1);
    add_test(a_signal_keeps_what_has_finished_and_no_process_outlives_throng, 2);
    add_test(the_journal_loses_and_repeats_no_finished_evaluation, 2);
}
