/* The command, given a plugin's own type of problem: the subsets of examples/subset_plugin. */
#include "command.h"

/* 1 + 4 + 32 is the only way to 37. */
static const char *with_coins(const char *subcommand, const char *flags)
{
    write_scratch("coins.subset", "37\n1 2 4 8 16 32\n");
    return text("%s coins.subset --plugin %s %s", subcommand, build_path("examples/subset.so"),
                flags);
}

START_TEST(the_solution_is_spelled_by_its_type)
{
    assert_contains(throng_output(with_coins("solve", "--seed 1 --target 0")),
                    "solution     {1 3 6}\nbest point   1,0,1,0,0,1\n");
    ck_assert_str_eq(text_at(throng_json(with_coins("solve", "--seed 1 --target 0")), "solution"),
                     "{1 3 6}");
}
END_TEST

static const char *const points[][2] = {
    {"'{1 3 6}'", "0\n"}, {"2,3", "31\n"}, {"6", "5\n"}, {"'{}'", "37\n"}, {"1,1,0,0,0,1", "2\n"}};

START_TEST(a_point_is_spelled_or_listed)
{
    ck_assert_str_eq(throng_output(with_coins("eval", text("--at %s", points[_i][0]))),
                     points[_i][1]);
}
END_TEST

START_TEST(a_spelling_does_not_give_the_size)
{
    const json_t *report = throng_json(text("solve subset-sum --plugin %s --start 1,4,7 --evals 1",
                                            build_path("examples/subset.so")));
    ck_assert_double_eq(number_at(report, "dim"), 20);
    ck_assert_str_eq(text_at(report, "solution"), "{1 4 7}");
}
END_TEST

START_TEST(its_folder_is_read_as_any_other)
{
    throng_output(with_coins("solve", "--seed 1 --evals 300 --out saved"));
    assert_contains(read_whole(scratch_path("saved/manifest.json")), "\"space\": \"real\"");
    ck_assert_str_eq(throng_output(with_coins("eval", "--solution saved/solution.csv")), "0\n");
    assert_contains(throng_output("resume saved --evals 600"), "solution     {1 3 6}");
}
END_TEST

START_TEST(a_family_may_choose_to_maximise)
{
    const char *plugin = build_path("tests/fixtures/hill_plugin.so");
    throng_output(text("solve hill --plugin %s --evals 100 --out saved", plugin));
    assert_contains(read_whole(scratch_path("saved/manifest.json")), "\"maximize\": true");
}
END_TEST

static const char *const refusals[][2] = {{"--start '{7}'", "--start: there is no item"},
                                          {"--lower 0 --upper 2", "a subset takes no bounds"},
                                          {"--integer 1", "a subset takes no"},
                                          {"--constraint 'x1 <= 0'", "a subset takes no"},
                                          {"--pin 1=2", "--pin is for permutations"},
                                          {"--open", "--open is for tours"},
                                          {"--atoms", "takes no atoms"},
                                          {"--modes", "subset"},
                                          {"--dim 5", "has size 6"}};

START_TEST(flags_that_the_type_would_not_use_are_refused)
{
    assert_refused(with_coins("solve", refusals[_i][0]), refusals[_i][1]);
}
END_TEST

void add_tests(void)
{
    add_test(the_solution_is_spelled_by_its_type, 1);
    add_test(a_point_is_spelled_or_listed, COUNT_OF(points));
    add_test(a_spelling_does_not_give_the_size, 1);
    add_test(its_folder_is_read_as_any_other, 1);
    add_test(a_family_may_choose_to_maximise, 1);
    add_test(flags_that_the_type_would_not_use_are_refused, COUNT_OF(refusals));
}
