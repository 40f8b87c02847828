/* What --out writes, and what it leaves alone. */
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "command.h"
#include "shell.h"

static const char *list_at(const json_t *object, const char *key)
{
    const char *list = "";
    size_t index = 0;
    const json_t *value = NULL;
    json_array_foreach (json_object_get(object, key), index, value)
        list = text("%s%s%.17g", list, index ? "," : "", json_number_value(value));
    return list;
}

/* Without its last column, the seconds. */
static const char *timeless(const char *table)
{
    return shell_output(text("sed 's/,[^,]*$//' '%s'", scratch_path(table)));
}

START_TEST(the_folder_alone_repeats_the_search)
{
    write_table_probe();
    write_scratch("t.csv", "a;b\n0,1;7\n0,3;-2\n");
    throng_output(text("solve probe.c --lower 0,-1 --upper 3.5,1 --start 0.1 --maximize --runs 3 "
                       "--evals 99 --seed 7 --population 5 --data t=t.csv --backend %s "
                       "--out deep/first/",
                       test_backend()));
    remove(scratch_path("probe.c"));
    remove(scratch_path("t.csv"));

    const json_t *manifest = parse_json(read_whole(scratch_path("deep/first/manifest.json")));
    ck_assert_double_eq(number_at(manifest, "format_version"), 1);
    const json_t *search = json_array_get(json_object_get(manifest, "searches"), 0);
    ck_assert(json_is_true(json_object_get(search, "maximize")));
    const char *again = text(
        "solve deep/first/%s --data t=deep/first/%s --lower %s --upper %s --start %s --maximize "
        "--algorithm %s --out second",
        text_at(search, "source"), text_at(json_object_get(search, "data"), "t"),
        list_at(search, "lower"), list_at(search, "upper"), list_at(search, "start"),
        text_at(search, "algorithm"));
    const char *option = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(search, "options"), option, value)
        again = text("%s --set %s=%s", again, option, json_string_value(value));
    throng_output(again);

    ck_assert_str_eq(read_whole(scratch_path("second/solution.csv")),
                     read_whole(scratch_path("deep/first/solution.csv")));
    ck_assert_str_eq(timeless("second/runs.csv"), timeless("deep/first/runs.csv"));
    ck_assert_str_eq(timeless("second/trace.csv"), timeless("deep/first/trace.csv"));
}
END_TEST

START_TEST(the_tables_agree_with_the_result)
{
    const json_t *result =
        throng_json("solve ackley --dim 3 --evals 1000 --first-run 4 --out folder");
    const char *value = throng_output("eval ackley --solution folder/solution.csv");
    ck_assert_double_eq(strtod(value, NULL), number_at(result, "best_value"));
    ck_assert_str_eq(timeless("folder/runs.csv"),
                     text("search,run,best_value,evaluations,invalid_evaluations,stop_reason\n"
                          "1,4,%.*s,1000,0,evaluations\n",
                          (int)strlen(value) - 1, value));
    const char *trace = timeless("folder/trace.csv");
    assert_contains(trace, "search,run,evaluations,best_value\n1,4,");
    ck_assert_str_eq(strrchr(trace, ',') + 1, value);
    ck_assert(!scratch_exists("folder/manifest.json.part"));
}
END_TEST

/* The budget has no end, so a refusal that came after the search would never come. */
START_TEST(an_unusable_folder_is_refused_before_the_search)
{
    ck_assert_int_eq(mkdir(scratch_path("folder"), S_IRWXU), 0);
    throng_output("solve sphere --evals 5 --out folder");
    const char *before = read_whole(scratch_path("folder/manifest.json"));
    assert_refused("solve ackley --evals 1e18 --out folder", "not empty");
    assert_refused("solve ackley --evals 1e18 --out folder/runs.csv", "Not a directory");
    assert_refused("solve ackley --evals 1e18 --out folder/runs.csv/below", "Not a directory");
    ck_assert_str_eq(read_whole(scratch_path("folder/manifest.json")), before);
}
END_TEST

START_TEST(a_failure_to_save_still_prints_the_result)
{
    const struct rlimit room_for_a_report = {1 << 16, 1 << 16};
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &room_for_a_report), 0);
    const outcome ended = throng("solve sphere --dim 2 --runs 5000 --evals 40 --out folder");
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "cannot write to folder/runs.csv");
    assert_contains(ended.out, "best point");
    ck_assert(scratch_exists("folder/solution.csv"));
    ck_assert(!scratch_exists("folder/manifest.json"));
}
END_TEST

START_TEST(a_failure_to_print_still_saves_the_result)
{
    ck_assert_int_eq(throng("solve sphere --evals 5 --out folder >/dev/full").status, 1);
    ck_assert(scratch_exists("folder/manifest.json"));
}
END_TEST

START_TEST(a_search_without_a_valid_point_saves_no_solution)
{
    write_objective("my.c", "NAN");
    ck_assert_int_eq(throng("solve my.c --lower 0,0 --upper 1 --evals 9 --out folder").status, 1);
    assert_contains(read_whole(scratch_path("folder/runs.csv")), "\n1,0,,9,9,evaluations,");
    ck_assert(!scratch_exists("folder/solution.csv"));
    assert_refused("plot folder", "nothing to draw");
}
END_TEST

void add_tests(void)
{
    add_backend_test(the_folder_alone_repeats_the_search, 1);
    add_test(the_tables_agree_with_the_result, 1);
    add_test(an_unusable_folder_is_refused_before_the_search, 1);
    add_test(a_failure_to_save_still_prints_the_result, 1);
    add_test(a_failure_to_print_still_saves_the_result, 1);
    add_test(a_search_without_a_valid_point_saves_no_solution, 1);
}
