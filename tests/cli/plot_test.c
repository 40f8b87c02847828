/* plot. SVG keeps its text readable, so most tests draw that. */
#include <stdlib.h>
#include <sys/stat.h>

#include "command.h"
#include "shell.h"

static void copy_version1(void)
{
    shell_output(text("cp -R tests/cli/version1 '%s'", scratch_path("folder")));
}

static const char *drawn(const char *folders)
{
    throng_output(text("plot %s --output picture.svg", folders));
    return read_whole(scratch_path("picture.svg"));
}

START_TEST(the_ending_chooses_the_format)
{
    copy_version1();
    ck_assert_str_eq(throng_output("plot folder"), "folder/convergence.png\n");
    ck_assert_mem_eq(read_whole(scratch_path("folder/convergence.png")), "\x89PNG", 4);
    throng_output("plot folder --output picture.PDF");
    ck_assert_mem_eq(read_whole(scratch_path("picture.PDF")), "%PDF", 4);
    assert_refused("plot folder --output picture.jpg", ".png, .svg or .pdf");
}
END_TEST

static void replace_gnuplot(const char *commands)
{
    ck_assert_int_eq(chmod(write_scratch("gnuplot", text("#!/bin/sh\n%s\n", commands)), S_IRWXU),
                     0);
    setenv("PATH", text("%s:%s", scratch_path(""), getenv("PATH")), 1);
}

START_TEST(curves_are_the_quartiles_of_each_search)
{
    ck_assert_int_eq(mkdir(scratch_path("folder"), S_IRWXU), 0);
    const char *search = "{\"problem\": \"p\", \"dim\": 1, \"maximize\": false, \"optimum\": null,"
                         " \"options\": {}, \"added_later\": 1, \"algorithm\": ";
    write_scratch("folder/manifest.json",
                  text("{\"format\": \"throng-results\", \"format_version\": 1,"
                       " \"searches\": [%s\"a\"}, %s\"b\"}]}",
                       search, search));
    write_scratch("folder/runs.csv", "search,run,evaluations,invalid_evaluations\n"
                                     "1,0,100,0\n2,0,50,0\n1,1,10,0\n1,2,100,0\n");
    write_scratch("folder/trace.csv", "search,run,evaluations,best_value\n"
                                      "1,0,1,9\n1,0,100,-4\n2,0,1,7\n1,1,1,2\n1,2,1,6\n");
    replace_gnuplot("cat"); /* the picture is then the script */
    const char *script = drawn("folder");
    assert_contains(script, "END\n1 4 6 7.5\n");
    assert_contains(script, "\n100 -1 2 4\nEND");
    assert_contains(script, "\n50 7 7 7\nEND");
}
END_TEST

START_TEST(the_legend_tells_searches_apart)
{
    const char *search = "solve sphere --dim 2 --evals 200 --algorithm pso";
    throng_output(text("%s --set topology=ring --threads 1 --out first", search));
    throng_output(text("%s --set topology=global --out second", search));
    throng_output(text("%s --set topology=global --out third", search));
    throng_output("solve branin --evals 200 --algorithm pso --out fourth");
    const char *picture = drawn("first second third fourth");
    assert_contains(picture, ">pso topology=ring<");
    assert_contains(picture, ">pso topology=global (second)<");
    assert_contains(picture, ">pso topology=global (third)<");
    assert_contains(picture, ">sphere, 2-D<");
    assert_contains(picture, ">branin, 2-D<");
}
END_TEST

static const char *const awkward_searches[] = {
    "sphere --start 0,0 --evals 1",
    "sphere --dim 1 --evals 1e5 --set restart=0",
    "schwefel-2.26 --dim 2 --lower -400 --evals 500 --runs 4",
    "sphere --dim 2 --maximize --evals 500 --runs 2",
    "sphere --lower 1,1 --upper 1 --evals 100",
    "sphere --dim 2 --target 1 --runs 6",
};

START_TEST(zeros_negatives_and_flat_lines_draw_without_warnings)
{
    throng_output(text("solve %s --algorithm pso --out folder", awkward_searches[_i]));
    assert_contains(drawn("folder"), "stroke='rgb(  0, 114, 178)'");
}
END_TEST

static const char *const odd_names[][2] = {
    {"`touch ran`", "`touch ran`"},
    {"'';system('touch ran');'", "'';system('touch ran');'"},
    {"\".system(\"touch ran\").\"", "\".system(\"touch ran\").\""},
    {"a_b^{2} @x %s \\n #1\\", "a_b^{2} @x %s \\n #1\\"},
    {"x\n!touch ran\n", "x !touch ran "},
    {"<&\xC3\xA9\xFF", "&lt;&amp;\xC3\xA9\xEF\xBF\xBD"},
};

START_TEST(names_appear_as_typed_and_run_nothing)
{
    setenv("NAME", odd_names[_i][0], 1);
    write_objective(text("%s.c", odd_names[_i][0]), "x[0]");
    const char *search = "solve \"$NAME.c\" --lower 0,0 --upper 1 --evals 99 --algorithm pso";
    throng_output(text("%s --out \"$NAME\"", search));
    throng_output(text("%s --out twin", search));
    throng_output("plot \"$NAME\" twin --output \"|$NAME.svg\"");
    const char *picture = read_whole(scratch_path(text("|%s.svg", odd_names[_i][0])));
    assert_contains(picture, text(">%s.c, 2-D<", odd_names[_i][1]));
    assert_contains(picture, text(">pso (%s)<", odd_names[_i][1]));
    ck_assert(!scratch_exists("ran"));
}
END_TEST

#define MANIFEST "{\"format\": \"throng-results\", \"format_version\": "
#define TRACE "search,run,evaluations,best_value\n"
#define RUNS "search,run,evaluations,invalid_evaluations\n"

static const char *const damage[][3] = {
    {"manifest.json", MANIFEST "2}", "format version 2"},
    {"manifest.json", MANIFEST "1}", "no searches"},
    {"manifest.json", MANIFEST "1, \"searches\": [{}]}", "search 1"},
    {"manifest.json", MANIFEST, "manifest.json, line 1"},
    {"manifest.json", "[]", "not the manifest"},
    {"runs.csv", RUNS "2,0,5,0\n", "'2' is not a search"},
    {"runs.csv", RUNS "1,0,-5,0\n", "'-5' is not a count"},
    {"runs.csv", "search,run\n1,0\n", "no column named 'evaluations'"},
    {"trace.csv", TRACE "1,9,5,1\n", "'9' is not in runs.csv"},
    {"trace.csv", TRACE "1,0,5,1\n1,0,4,0\n", "'4' is out of order"},
    {"trace.csv", TRACE "1,0,5,", "row 2, column 4"},
};

START_TEST(a_newer_or_damaged_folder_is_refused)
{
    copy_version1();
    write_scratch(text("folder/%s", damage[_i][0]), damage[_i][1]);
    assert_refused("plot folder", damage[_i][2]);
}
END_TEST

START_TEST(a_failure_of_gnuplot_spares_the_old_picture)
{
    copy_version1();
    const char *picture = write_scratch("picture.png", "old");
    replace_gnuplot("echo half; exit 1");
    ck_assert_int_eq(throng("plot folder --output picture.png").status, 1);

    setenv("PATH", scratch_path("nowhere"), 1);
    const outcome ended = throng("plot folder --output picture.png");
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "install gnuplot");
    ck_assert_str_eq(read_whole(picture), "old");
}
END_TEST

void add_tests(void)
{
    add_test(the_ending_chooses_the_format, 1);
    add_test(curves_are_the_quartiles_of_each_search, 1);
    add_test(the_legend_tells_searches_apart, 1);
    add_test(zeros_negatives_and_flat_lines_draw_without_warnings, COUNT_OF(awkward_searches));
    add_test(names_appear_as_typed_and_run_nothing, COUNT_OF(odd_names));
    add_test(a_newer_or_damaged_folder_is_refused, COUNT_OF(damage));
    add_test(a_failure_of_gnuplot_spares_the_old_picture, 1);
}
