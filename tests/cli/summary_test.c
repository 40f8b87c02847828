/* The figures, charts and export of a suite, from folders that are small enough to work by hand. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "command.h"
#include "shell.h"

/* A run that has an error of 50 from its first evaluation, and `error` from evaluation `at`. */
typedef struct made_run {
    double error;
    int at;
} made_run;

/* The optimum is 100, the targets are 10, 1 and 0.01, and a run that fails makes 1,000 evaluations
 * in as many milliseconds. */
static void write_folder(const char *name, const char *label, const made_run *runs, int count)
{
    ck_assert_int_eq(mkdir(scratch_path(name), S_IRWXU), 0);
    write_scratch(
        text("%s/manifest.json", name),
        text("{\"format\": \"throng-results\", \"format_version\": 1,"
             " \"suite\": {\"targets\": [10, 1, 0.01]}, \"searches\": [{\"problem\":"
             " \"bbob:f3:i4\", \"group\": \"bbob:f3\", \"dim\": 2, \"maximize\": false,"
             " \"optimum\": 100, \"options\": {}, \"algorithm\": \"a\", \"label\": \"%s\"}]}",
             label));
    const char *table = "search,run,evaluations,invalid_evaluations,seconds\n";
    const char *trace = "search,run,evaluations,best_value,seconds\n";
    for (int i = 0; i < count; i++) {
        const int end = runs[i].error <= 0.01 ? runs[i].at + 5 : 1000;
        table = text("%s1,%d,%d,0,%g\n", table, i, end, end / 1000.0);
        trace = text("%s1,%d,1,150,0.001\n1,%d,%d,%.17g,%g\n", trace, i, i, runs[i].at,
                     100 + runs[i].error, runs[i].at / 1000.0);
    }
    write_scratch(text("%s/runs.csv", name), table);
    write_scratch(text("%s/trace.csv", name), trace);
}

static void write_rivals(void)
{
    write_folder("good", "it's `good`_1", (made_run[]){{0, 100}, {0, 300}, {0.5, 200}, {0, 500}},
                 4);
    write_folder("poor", "poor", (made_run[]){{2, 10}, {4, 20}, {8, 30}, {16, 40}, {32, 50}}, 5);
}

/* Past any note on unequal numbers of runs. */
static const char *printed(const char *arguments)
{
    const outcome ended = throng(arguments);
    ck_assert_msg(ended.status == 0, "%s", ended.err);
    return ended.out;
}

static const json_t *row_of(const json_t *document, const char *key, size_t index)
{
    return json_array_get(json_object_get(document, key), index);
}

START_TEST(the_summary_has_the_figures_that_the_runs_come_to)
{
    write_rivals();
    const json_t *document = parse_json(printed("summary poor good --json"));
    const json_t *poor = row_of(document, "summary", 0);
    const json_t *good = row_of(document, "summary", 1);
    ck_assert(number_at(poor, "lower_quartile") == 4 && number_at(poor, "median_error") == 8 &&
              number_at(poor, "upper_quartile") == 16);
    ck_assert(json_is_null(json_object_get(poor, "ert")));
    ck_assert_double_eq(json_number_value(row_of(poor, "ert_by_target", 0)), (60 + 2000) / 3.0);
    ck_assert_double_eq(number_at(poor, "targets_reached"), 3 / 15.0);
    ck_assert_double_eq(number_at(good, "success_rate"), 0.75);
    ck_assert_double_eq(number_at(good, "ert"), (100 + 300 + 1000 + 500) / 3.0);
    ck_assert(number_at(good, "rank") == 1 && number_at(poor, "rank") == 2);
    ck_assert(json_is_null(json_object_get(good, "p_value")));
    ck_assert_double_eq_tol(number_at(poor, "p_value"), 2 / 126.0, 1e-15); /* of 9 choose 4 */
    ck_assert_double_eq(number_at(row_of(document, "overall", 0), "near_best"), 0);
    ck_assert_double_eq(number_at(row_of(document, "overall", 1), "targets_reached"), 11 / 12.0);
    assert_contains(
        printed("summary poor good"),
        "it's `good`_1         0         0     0.125     75%       633    1        -\n");
}
END_TEST

static double p_between(const made_run *runs, int first_count, int count)
{
    write_folder("a", "a", runs, first_count);
    write_folder("b", "b", runs + first_count, count - first_count);
    const json_t *document = parse_json(printed("summary a b --json"));
    return json_number_value(json_object_get(row_of(document, "summary", 0), "p_value")) +
           json_number_value(json_object_get(row_of(document, "summary", 1), "p_value"));
}

/* Twice Mann and Whitney's U, less its mean, where `members` has the bits of one sample. */
static int lead_of(const made_run *runs, int count, unsigned members)
{
    int lead = 0;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < count; k++)
            if (members >> i & 1 && !(members >> k & 1))
                lead += (runs[i].error < runs[k].error) - (runs[i].error > runs[k].error);
    return abs(lead);
}

START_TEST(small_samples_with_ties_have_the_p_of_all_their_permutations)
{
    enum { COUNT = 12 };
    const int first_count = 2 + _i;
    unsigned short seed[3] = {1, 2, (unsigned short)_i};
    made_run runs[COUNT];
    for (int i = 0; i < COUNT; i++)
        runs[i] = (made_run){1 + floor(5 * erand48(seed)) + (i < first_count), 9};
    const int observed = lead_of(runs, COUNT, (1U << first_count) - 1);
    double all = 0;
    double as_far_out = 0;
    for (unsigned members = 0; members < 1 << COUNT; members++)
        if (__builtin_popcount(members) == first_count) {
            all++;
            as_far_out += lead_of(runs, COUNT, members) >= observed;
        }
    ck_assert_double_eq_tol(p_between(runs, first_count, COUNT), as_far_out / all, 1e-12);
}
END_TEST

START_TEST(large_samples_have_the_p_of_scipys_mannwhitneyu)
{
    made_run runs[70];
    for (int i = 0; i < COUNT_OF(runs); i++)
        runs[i] = (made_run){1 + i * i % 11 + 2 * (i < 30), 9};
    ck_assert_double_eq_tol(p_between(runs, 30, COUNT_OF(runs)), 0.0046873515930087204, 1e-12);
}
END_TEST

START_TEST(half_of_the_runs_succeeding_is_no_median_success)
{
    write_folder("half", "half", (made_run[]){{0, 2}, {0.02, 2}}, 2);
    write_folder("all", "all", (made_run[]){{0, 900}, {0, 900}}, 2);
    ck_assert_double_eq(number_at(row_of(throng_json("summary half all"), "summary", 1), "rank"),
                        1);
}
END_TEST

START_TEST(folders_are_pooled_only_where_they_are_alike)
{
    const char *suite = "bench bbob --dim 2 --algorithm pso --evals 99";
    throng_output(text("%s --problems 1,2 --instances 1-2 --out first", suite));
    throng_output(text("%s --problems 1,2 --instances 3 --out second", suite));
    const json_t *overall = row_of(throng_json("summary first second"), "overall", 0);
    ck_assert(number_at(overall, "runs") == 6 && strcmp(text_at(overall, "algorithm"), "pso") == 0);
    assert_refused("summary first ./first", "the very same runs");

    throng_output("bench bbob --dim 2 --algorithm aco --evals 999 --problems 1 --out easy");
    const outcome ended = throng("summary first easy --json");
    ck_assert_double_eq(number_at(row_of(parse_json(ended.out), "overall", 0), "problems"), 1);
    assert_contains(ended.err, "left out of the overall figures");
    assert_contains(ended.err, "differ in their budgets");
    throng_output("bench bbob --dim 2 --algorithm aco --evals 9 --problems 3 --out apart");
    ck_assert_int_eq(throng("plot easy apart").status, 0);
}
END_TEST

START_TEST(a_method_keeps_its_colour_in_any_company)
{
    throng_output(text("bench bbob --problems 1 --dim 2 --evals 9 --algorithm %s --out runs",
                       _i ? "pattern,aco-ps" : "aco-ps"));
    throng_output("plot runs --output p.svg");
    assert_contains(read_whole(scratch_path("p.svg.gp")),
                    "'#D55E00' dashtype 1 linewidth 1.6\nset label \"aco-ps\"");
}
END_TEST

START_TEST(the_chart_of_targets_counts_each_at_its_first_hit)
{
    write_rivals();
    ck_assert_str_eq(printed("plot good poor"), "good/convergence.png\ngood/targets.png\n");
    const char *data = read_whole(scratch_path("good/targets.png.csv"));
    assert_contains(
        data,
        "panel,label,evaluations,targets_reached\n\"1 problem, 2-D\",\"it's `good`_1\",1,0\n");
    assert_contains(data, "\"poor\",1000,0.2\n");
    const char *row = strstr(data, ",0.25\n");
    while (*--row != ',')
        continue;
    ck_assert_double_eq_tol(strtod(row + 1, NULL), 101, 1);

    printed("plot good poor --kind targets --against seconds --output picture.svg");
    assert_contains(read_whole(scratch_path("picture.svg.csv")), "\"poor\",1,0.2\n");
    assert_contains(read_whole(scratch_path("picture.svg")), ">it's `good`_1<");
    const char *characters = printed("plot good poor --terminal");
    assert_contains(characters, "bbob:f3, 2-D: error");
    assert_contains(characters, "*  it's `good`_1\n");
}
END_TEST

START_TEST(without_gnuplot_the_scripts_are_kept_and_draw_later)
{
    write_rivals();
    const char *path = text("%s", getenv("PATH"));
    setenv("PATH", scratch_path("nowhere"), 1);
    const outcome ended = throng("plot good poor");
    setenv("PATH", path, 1);
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "install gnuplot");
    ck_assert(scratch_exists("good/convergence.png.csv") && !scratch_exists("good/targets.png"));
    shell_output(text("cd '%s' && gnuplot targets.png.gp", scratch_path("good")));
    ck_assert_mem_eq(read_whole(scratch_path("good/targets.png")), "\x89PNG", 4);
}
END_TEST

START_TEST(a_large_suite_takes_a_page_per_dimension)
{
    throng_output("bench bbob --dim 2-4 --instances 1 --evals 50 --out runs");
    ck_assert_str_eq(throng_output("plot runs --output p.svg"), "p-1.svg\np-2.svg\np-3.svg\n");
    assert_contains(read_whole(scratch_path("p-2.svg")), ">bbob:f24, 3-D<");
    throng_output("plot runs --dim 4 --problems f2-f3 --output p.svg");
    const char *picture = read_whole(scratch_path("p.svg"));
    ck_assert(strstr(picture, ">bbob:f3, 4-D<") && !strstr(picture, "3-D") &&
              !strstr(picture, "f1,"));
    assert_refused("plot runs --dim 5", "no such problem");
    assert_refused("plot runs --kind bars", "convergence, front, or targets");
}
END_TEST

START_TEST(the_export_has_cocos_files)
{
    write_rivals();
    ck_assert_str_eq(printed("export good poor"), "good/coco/it_s__good__1\ngood/coco/poor\n");
    const char *folder = "good/coco/it_s__good__1";
    const char *index = read_whole(scratch_path(text("%s/bbobexp_f3_DIM2.info", folder)));
    assert_contains(index, "funcId = 3, DIM = 2, Precision = 1.000e-08, algId = 'it_s__good__1'");
    assert_contains(
        index, "\ndata_f3/bbobexp_f3_DIM2.dat, 4:105|0.0e+00, 4:305|0.0e+00, 4:1000|5.0e-01, ");
    assert_contains(
        read_whole(scratch_path(text("%s/data_f3/bbobexp_f3_DIM2.dat", folder))),
        "\n200 0 +5.0000000000000000e-01 +1.005000000e+02 +1.005000000e+02\n1000 0 +5.0");
    assert_refused("export good", "not empty");

    throng_output("bench classic --problems branin --evals 9 --out classic");
    assert_refused("export classic", "for the suite bbob");
    assert_refused("summary classic good", "different targets");
    assert_refused(text("summary '%s'", shell_output("printf %s \"$PWD/tests/cli/version1\"")),
                   "not from 'throng bench'");
}
END_TEST

void add_tests(void)
{
    add_test(the_summary_has_the_figures_that_the_runs_come_to, 1);
    add_test(small_samples_with_ties_have_the_p_of_all_their_permutations, 6);
    add_test(large_samples_have_the_p_of_scipys_mannwhitneyu, 1);
    add_test(half_of_the_runs_succeeding_is_no_median_success, 1);
    add_test(folders_are_pooled_only_where_they_are_alike, 1);
    add_test(a_method_keeps_its_colour_in_any_company, 2);
    add_test(the_chart_of_targets_counts_each_at_its_first_hit, 1);
    add_test(without_gnuplot_the_scripts_are_kept_and_draw_later, 1);
    add_test(a_large_suite_takes_a_page_per_dimension, 1);
    add_test(the_export_has_cocos_files, 1);
}
