/* Objectives that crash or never return. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../cli/base/patience.h"
#include "command.h"

#define SOLVE "solve bad.c --dim 2 --lower -5 --upper 5 --start 0,0 --backend cpu "

/* It does `misdeed` near its minimum, where `condition` holds too. */
static void write_bad_objective(const char *condition, const char *misdeed)
{
    write_scratch("bad.c",
                  text("#define _GNU_SOURCE\n"
                       "#include <assert.h>\n#include <pthread.h>\n#include <stdio.h>\n"
                       "#include <stdlib.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
                       "#include <signal.h>\n"
                       "int *volatile nowhere;\n"
                       "int recurse(volatile int *depth)\n"
                       "{ volatile int own = *depth + 1; return own ? recurse(&own) + own : 0; }\n"
                       "void *help(void *unused) { *nowhere = 1; return unused; }\n"
                       "double objective(const double *x, int n)\n{\n"
                       "    usleep(30);\n"
                       "    if (x[0] > 3.9 && x[0] < 4.1 && (%s)) {\n"
                       "        %s\n    }\n"
                       "    return (x[0] - 4) * (x[0] - 4) + x[1] * x[1];\n}\n",
                       condition, misdeed));
}

static void check_report(outcome ended, int status, const char *message)
{
    ck_assert_msg(ended.status == status, "status %d: %s", ended.status, ended.err);
    assert_contains(ended.err, message);
    assert_contains(ended.err, " at the point ");
    const double named = strtod(strstr(ended.err, " at the point ") + 14, NULL);
    ck_assert(named > 3.9 && named < 4.1);

    const json_t *result = parse_json(ended.out);
    ck_assert_str_eq(text_at(result, "stop_reason"), "failed");
    ck_assert_double_eq(
        json_number_value(json_array_get(json_object_get(result, "failed_point"), 0)), named);
    const json_t *best = json_object_get(result, "best_solution");
    const double x = json_number_value(json_array_get(best, 0));
    const double y = json_number_value(json_array_get(best, 1));
    ck_assert_double_eq_tol(number_at(result, "best_value"), (x - 4) * (x - 4) + y * y, 1e-12);
    ck_assert_double_le(number_at(result, "best_value"), 16);
}

static const char *const misdeeds[][2] = {
    {"*nowhere = 1;", "signal 11"},
    {"raise(SIGFPE);", "signal 8"},
    {"return *(char *)mmap(0, 9, PROT_READ, MAP_SHARED, memfd_create(\"\", 0), 0);", "signal 7"},
    {"__builtin_trap();", "crashed with signal"},
    {"assert(n == 0);", "signal 6"},
    {"return recurse(&n);", "signal 11"},
    {"exit(0);", "called exit(0)"},
    {"flockfile(stdout); flockfile(stderr); abort();", "signal 6"},
    {"pthread_t t; pthread_create(&t, 0, help, 0); pthread_join(t, 0);", "signal 11"}};

START_TEST(a_crash_ends_the_search_with_the_point_and_the_best_so_far)
{
    const bool on_a_worker = _i % 2;
    write_bad_objective(on_a_worker ? "gettid() != getpid()" : "1", misdeeds[_i / 2][0]);
    check_report(
        throng(text(SOLVE "--json --algorithm pso --evals 1e9 --threads %d", on_a_worker ? 3 : 1)),
        1, misdeeds[_i / 2][1]);
}
END_TEST

START_TEST(a_crash_leaves_a_folder_that_can_be_read_and_resumed)
{
    write_bad_objective("access(\"mended\", F_OK)", "abort();");
    const outcome ended = throng(SOLVE "--json --evals 2000 --out folder");
    check_report(ended, 1, "signal 6");
    ck_assert_double_eq(
        number_at(throng_json("eval bad.c --solution folder/solution.csv"), "value"),
        number_at(parse_json(ended.out), "best_value"));
    check_report(throng("resume folder --json"), 1, "signal 6");
    write_scratch("mended", "");
    ck_assert_double_lt(number_at(throng_json("resume folder --timeout 100"), "best_value"), 1e-6);
}
END_TEST

START_TEST(eval_names_the_point)
{
    write_bad_objective("1", _i ? "pause();" : "*nowhere = 1;");
    const outcome ended = throng("eval bad.c --at 4,0.5 --timeout 0.3");
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, _i ? "after 0.3 s at the point 4,0.5\n" : ") at the point 4,0.5\n");
    ck_assert_str_eq(ended.out, "");
}
END_TEST

START_TEST(a_permutation_is_named_from_one)
{
    write_scratch("bad.c", "#include <stdlib.h>\n"
                           "double objective(const int *p, int n) { return p[0]; }\n"
                           "double swap_delta(const int *p, int n, int i, int j) { abort(); }\n");
    const outcome ended = throng("solve bad.c --permutation --start 2,3,1 --population 1 --json");
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "at the point 2,3,1\n");
    ck_assert_double_eq(number_at(parse_json(ended.out), "best_value"), 1);
}
END_TEST

START_TEST(bench_names_the_point_and_the_best_so_far)
{
    const outcome ended =
        throng(text("bench classic --problems sphere --dim 2 --runs 2 --algorithm pso --plugin %s",
                    build_path("tests/fixtures/crashing_plugin.so")));
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "signal 6 (Aborted) at the point ");
    assert_contains(ended.err, "the best value so far was ");
}
END_TEST

START_TEST(a_limit_ends_an_objective_that_never_returns)
{
    write_bad_objective("1", "for (;;) pause();");
    const outcome ended = throng(_i ? SOLVE "--json --time 1" : SOLVE "--json --timeout 0.5");
    check_report(ended, 1, _i ? "after the search was to end" : "still running after 0.5 s");
}
END_TEST

START_TEST(one_signal_ends_an_objective_that_never_returns)
{
    write_bad_objective("1", "fclose(fopen(\"stuck\", \"w\")); for (;;) pause();");
    const pid_t process = start_throng(SOLVE "--json");
    while (!scratch_exists("stuck"))
        usleep(10000);
    kill(process, SIGINT);
    check_report(wait_for_throng(process), 128 + SIGINT, "still running");
}
END_TEST

START_TEST(a_bad_timeout_is_refused)
{
    assert_refused("solve sphere --timeout 0", "timeout takes");
    assert_refused("solve sphere --set timeout=soon", "timeout takes");
}
END_TEST

static const struct {
    call_history call;
    call_state state;
} histories[] = {
    {{.seconds = 5, .longest = 0.02}, CALL_IS_USUAL},
    {{.seconds = 20, .longest = 0.02}, CALL_IS_SLOW},
    {{.seconds = 31, .longest = 0.02}, CALL_IS_STUCK},
    {{.seconds = 900, .longest = 100}, CALL_IS_USUAL},
    {{.seconds = 900, .longest = 1}, CALL_IS_SLOW},
    {{.seconds = 1e6, .longest = 0.02, .is_first = true}, CALL_IS_SLOW},
    {{.seconds = 900, .late_seconds = 800, .longest = 0.02, .timeout = 1000}, CALL_IS_USUAL},
    {{.seconds = 90, .late_seconds = 80, .longest = 60}, CALL_IS_USUAL},
    {{.seconds = 90, .late_seconds = 80, .longest = 60, .was_interrupted = true}, CALL_IS_USUAL},
    {{.seconds = 9, .late_seconds = 8, .longest = 0.02, .is_first = true}, CALL_IS_USUAL},
    {{.seconds = 12, .late_seconds = 11, .longest = 0.02, .is_first = true}, CALL_OUTLASTS_SEARCH}};

START_TEST(a_slow_objective_is_judged_by_its_earlier_calls)
{
    for (int i = 0; i < COUNT_OF(histories); i++)
        ck_assert_msg(judge_call(histories[i].call) == histories[i].state, "history %d", i);
}
END_TEST

void add_tests(void)
{
    add_test(a_crash_ends_the_search_with_the_point_and_the_best_so_far, 2 * COUNT_OF(misdeeds));
    add_test(a_crash_leaves_a_folder_that_can_be_read_and_resumed, 1);
    add_test(eval_names_the_point, 2);
    add_test(a_permutation_is_named_from_one, 1);
    add_test(bench_names_the_point_and_the_best_so_far, 1);
    add_test(a_limit_ends_an_objective_that_never_returns, 2);
    add_test(one_signal_ends_an_objective_that_never_returns, 1);
    add_test(a_bad_timeout_is_refused, 1);
    add_test(a_slow_objective_is_judged_by_its_earlier_calls, 1);
}
