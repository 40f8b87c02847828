/* Several objectives, in solve, eval, resume, plot and bench. */
#include <math.h>
#include <stdlib.h>

#include "command.h"
#include "shell.h"

/* Schaffer's problem, whose front has x from 0 to 2. The second form maximises one objective. */
#define SCHAFFER "--expr 'x1^2' --expr '(x1-2)^2' --lower -5 --upper 5"
#define MIXED "--expr 'x^2' --expr '-(x-2)^2' --variable x=-5:5 --objectives cost,life:max"
#define BRACKET                                                                                    \
    "--objectives mass,frequency:max --inequalities 2 --variable width=20:80 --variable "          \
    "height=20:120 --variable wall=1:8"

static double item(const json_t *object, const char *key, size_t index)
{
    const json_t *number = json_array_get(json_object_get(object, key), index);
    ck_assert_msg(json_is_number(number), "no %s[%zu]", key, index);
    return json_number_value(number);
}

static const json_t *member(const json_t *result, size_t row)
{
    return json_array_get(json_object_get(result, "front"), row);
}

static size_t front_size(const json_t *result)
{
    return json_array_size(json_object_get(result, "front"));
}

static void assert_same_front(const json_t *one, const json_t *other)
{
    ck_assert_uint_gt(front_size(one), 0);
    ck_assert(json_equal(json_object_get(one, "front"), json_object_get(other, "front")));
}

/* By strips, of two objectives that the scales take from 0 to 1. */
static double area_under(const json_t *result, double first_scale, double second_scale)
{
    double area = 0;
    double above = 1.1;
    for (size_t row = 0; row < front_size(result); row++) {
        const double x = item(member(result, row), "values", 0) / first_scale;
        const double y = item(member(result, row), "values", 1) / second_scale;
        if (x < 1.1 && y < above) {
            area += (1.1 - x) * (above - y);
            above = y;
        }
    }
    return area;
}

static double number_from(const char *command)
{
    return strtod(in_scratch(command), NULL);
}

/* ---- Stating the problem ---- */

START_TEST(formulas_have_names_directions_and_a_scale)
{
    const json_t *result =
        throng_json("solve " MIXED " --evals 1500 --front-size 21 --ideal 0,0 --nadir 4,-4");
    ck_assert_uint_eq(front_size(result), 21);
    for (size_t row = 0; row < 21; row++) {
        const double x = item(member(result, row), "solution", 0);
        ck_assert_double_eq_tol(x, 1, 1.05);
        ck_assert_double_eq_tol(item(member(result, row), "values", 0), x * x, 1e-12);
        ck_assert_double_eq_tol(item(member(result, row), "values", 1), -pow(x - 2, 2), 1e-12);
    }
    ck_assert_double_eq_tol(item(json_object_get(result, "knee"), "solution", 0), 1, 0.1);
    ck_assert_double_eq_tol(number_at(result, "hypervolume"), area_under(result, 4, -4), 1e-12);
    ck_assert_double_eq_tol(number_at(result, "hypervolume"), 1.21 - 1.0 / 6, 0.03);
    ck_assert(json_equal(json_object_get(result, "objectives"),
                         parse_json("[{\"name\": \"cost\", \"maximize\": false},"
                                    " {\"name\": \"life\", \"maximize\": true}]")));

    const json_t *turned =
        throng_json("solve --expr 'x^2' --expr '-(x-2)^2' --variable x=-5:5 --maximize "
                    "--objectives cost:min,life --evals 1500 --front-size 21");
    assert_same_front(result, turned);
}
END_TEST

START_TEST(the_report_shows_the_ends_and_the_knee)
{
    throng_output("solve " MIXED " --integer x --evals 300 > report.txt");
    assert_contains(in_scratch("tr -s ' ' < report.txt"),
                    " least cost most life knee\n"
                    "objectives cost 0 4 1\n"
                    " life -4 0 -1\n"
                    "variables x 0 2 1\n"
                    "front 3 points\n"
                    "hypervolume 0.7725, on this front's own scale");
}
END_TEST

START_TEST(a_source_gives_constraints_last_and_can_go_further)
{
    shell_output(text("cp examples/bracket.c '%s'", scratch_path("")));
    throng_output("solve bracket.c " BRACKET " --evals 500 --out folder");
    const json_t *result = throng_json("resume folder --evals 1000");
    ck_assert_double_eq(number_at(result, "evaluations"), 1000);
    for (size_t row = 0; row < front_size(result); row++) {
        const json_t *own = member(result, row);
        const double wall = item(own, "solution", 2);
        const double area =
            2 * wall * (item(own, "solution", 0) + item(own, "solution", 1) - 2 * wall);
        ck_assert_double_eq_tol(item(own, "values", 0), 6.28e-3 * area, 1e-9);
        ck_assert_double_le(item(own, "solution", 1), 40 * wall * (1 + 1e-12));
    }
    const json_t *knee = throng_json(
        "eval bracket.c --objectives 2 --inequalities 2 --variable width=20:80 --variable "
        "height=20:120 --variable wall=1:8 --solution folder/solution.csv");
    ck_assert(json_is_true(json_object_get(knee, "feasible")));
    ck_assert_double_eq_tol(item(knee, "values", 1),
                            item(json_object_get(result, "knee"), "values", 1), 1e-9);
}
END_TEST

/* Every order of four has the same sum of these, and the first takes 11 values. */
START_TEST(permutations_have_fronts_with_places_from_1)
{
    write_scratch("order.c", "void objectives(const int *p, int n, double *f)\n"
                             "{ f[0] = p[1] + 2 * p[2] + 3 * p[3]; f[1] = 20 - f[0]; }\n");
    const json_t *result = throng_json(
        "solve order.c --permutation --dim 4 --objectives 2 --evals 600 --output front.csv");
    ck_assert_uint_eq(front_size(result), 11);
    ck_assert_double_eq(item(member(result, 0), "solution", 0), 4);
    ck_assert_str_eq(in_scratch("sed -n '2p;$p' front.csv"), "4,3,2,1,4,16\n1,2,3,4,14,6\n");
    const char *again = "solve order.c --permutation --dim 4 --objectives 2 --starts front.csv";
    ck_assert_uint_eq(front_size(throng_json(text("%s --evals 11", again))), 11);
}
END_TEST

START_TEST(a_program_prints_its_values_and_then_its_constraints)
{
    write_scratch("model.awk", "{ print $1, 1 - $1, $1 - 0.5 }\n");
    const char *problem = "--command 'awk -f model.awk' --objectives a,b --inequalities 1";
    ck_assert_str_eq(
        throng_output(text("eval %s --at 0.25", problem)),
        "a              0.25\nb              0.75\nconstraint 1   -0.25\nviolation      0\n");
    const json_t *result =
        throng_json(text("solve %s --variable x=0:1 --population 6 --evals 18", problem));
    ck_assert_uint_gt(front_size(result), 1);
    ck_assert_double_le(item(member(result, front_size(result) - 1), "values", 0), 0.5);
}
END_TEST

static const char *const refusals[][2] = {
    {"solve " SCHAFFER " --objectives 3", "--objectives gives 3, but --expr gives 2"},
    {"solve zdt1 --objectives 3", "has 2 objectives, not 3"},
    {"solve zdt1 --objectives 2.5", "whole number"},
    {"solve zdt1 --objectives a,b:most", "not 'b:most'"},
    {"solve zdt1 --objectives a,", "NAME:max"},
    {"solve zdt1 --objectives 1,2", "not '1'"},
    {"solve zdt1 --objectives a,a", "two objectives are named 'a'"},
    {"solve zdt1 --target 1", "--target is for one objective"},
    {"solve zdt1 --stagnation 100", "--stagnation is for one objective"},
    {"solve zdt1 --modes", "--modes is for one objective"},
    {"solve zdt1 --atoms", "--atoms is for one objective"},
    {"eval zdt1 --at 0,0 --gradient", "--gradient is for one objective"},
    {"solve zdt1 --algorithm pso", "pso searches one objective"},
    {"solve zdt1 --ideal 0,0 --nadir 2,2", "true front"},
    {"solve zdt1 --output missing/front.csv", "cannot write"},
    {"solve zdt1 --output front.csv --check", "--check does not search"},
    {"solve " SCHAFFER " --ideal 0,0", "go together"},
    {"solve " MIXED " --ideal 0,0 --nadir 4,4", "the ideal of life"},
    {"solve sphere --front-size 5", "--front-size is for several objectives"},
    {"solve sphere --nadir 5", "--nadir is for several objectives"},
    {"solve sphere --output front.csv", "--out DIR"},
    {"bench zdt --target 0.1", "--target is for one objective"},
    {"bench sphere,zdt1", "cannot share a suite"},
    {"plot . --kind front --terminal", "a front is none"}};

START_TEST(what_has_no_meaning_is_refused)
{
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(refusals[i][0], refusals[i][1]);
}
END_TEST

/* ---- The result ---- */

START_TEST(without_a_feasible_point_the_front_is_empty)
{
    write_scratch("front.csv", "earlier\n");
    const char *search = "solve zdt1 --dim 2 --constraint 'x1 >= 3' --evals 300";
    const outcome ended = throng(text("%s --json --output front.csv --out folder", search));
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "no feasible point");
    const json_t *result = parse_json(ended.out);
    ck_assert(json_equal(json_object_get(result, "front"), parse_json("[]")));
    ck_assert(json_is_null(json_object_get(result, "knee")));
    ck_assert_double_eq_tol(item(result, "least_violating", 0), 1, 0.05);
    ck_assert_str_eq(in_scratch("cat front.csv"), "earlier\n");
    ck_assert(!scratch_exists("folder/front.csv"));
    assert_contains(throng(search).out, "empty: no point was feasible");
    assert_refused("plot folder", "nothing to draw");
}
END_TEST

START_TEST(the_tables_have_the_fronts_of_the_json)
{
    const json_t *result = throng_json("solve zdt1 --dim 2 --objectives '=1+1,b' --evals 1000 "
                                       "--runs 2 --front-size 7 --out folder");
    ck_assert_str_eq(in_scratch("head -1 folder/front.csv"), "\"x1\",\"x2\",\"'=1+1\",\"b\"\n");
    ck_assert_double_eq(number_from("sed -n 4p folder/front.csv | cut -d, -f4"),
                        item(member(result, 2), "values", 1));
    const json_t *second = json_array_get(json_object_get(result, "runs"), 1);
    ck_assert_double_eq(number_from("grep -c ^1,1, folder/fronts.csv"), 7);
    ck_assert_double_eq(number_from("tail -1 folder/fronts.csv | cut -d, -f3"),
                        item(member(second, 6), "values", 0));
    const double area = area_under(second, 1, 1);
    ck_assert_double_eq_tol(number_from("tail -1 folder/trace.csv | cut -d, -f4"), area, 1e-12);
    ck_assert_double_eq_tol(number_at(second, "hypervolume_ratio"), area / (0.21 + 2.0 / 3), 1e-5);
    ck_assert_double_lt(number_at(second, "igd_plus"), 0.1);
}
END_TEST

/* One objective has the name of the other variable. */
START_TEST(a_front_comes_back_as_starts)
{
    const char *problem = "solve zdt1 --dim 2 --objectives x2,x1 --front-size 20 --population 20";
    const json_t *first = throng_json(text("%s --evals 600 --output front.csv", problem));
    assert_same_front(first, throng_json(text("%s --evals 20 --starts front.csv", problem)));
    assert_refused(text("%s --starts front.csv --output front.csv", problem), "replace the input");
}
END_TEST

START_TEST(a_resumed_search_of_formulas_ends_as_an_unbroken_one)
{
    throng_output("solve " MIXED " --algorithm nsga2 --evals 300 --out folder --output front.csv");
    assert_same_front(throng_json("resume folder --evals 600"),
                      throng_json("solve " MIXED " --algorithm nsga2 --evals 600"));
    in_scratch("cmp front.csv folder/front.csv");
    assert_contains(in_scratch("tr -d ' \n' < folder/manifest.json"),
                    "\"expr\":[\"x^2\",\"-(x-2)^2\"]");
}
END_TEST

/* ---- Plots ---- */

static const char *drawn(const char *arguments)
{
    throng_output(text("plot %s --output picture.svg", arguments));
    return read_whole(scratch_path("picture.svg"));
}

START_TEST(fronts_are_overlaid_and_names_stay_text)
{
    const char *search = "solve zdt1 --dim 2 --objectives '`touch owned`,a_b%s:max' --evals 200";
    const json_t *result = throng_json(text("%s --runs 2 --out first", search));
    throng_output(text("%s --algorithm nsga2 --out second", search));
    assert_contains(drawn("first"), ">run 1<");
    const char *picture = drawn("first second");
    assert_contains(picture, ">`touch owned`<");
    assert_contains(picture, ">a_b%s (max)<");
    assert_contains(picture, ">nsga2<");
    ck_assert(!scratch_exists("owned"));
    ck_assert_double_eq(number_from("wc -l < picture.svg.csv") + 1,
                        number_from("cat */fronts.csv | wc -l"));
    ck_assert_double_eq(number_from("grep -A1 '^.knee0' picture.svg.gp | tail -1 | cut -d' ' -f2"),
                        item(json_object_get(result, "knee"), "values", 1));
    assert_contains(throng("plot first second --kind convergence --output c.svg").err,
                    "different scales");
    assert_contains(read_whole(scratch_path("c.svg")), ">hypervolume<");

    in_scratch("sed -i '2s/^1,0/1,7/' second/fronts.csv");
    assert_refused("plot second --kind front", "is not in runs.csv");
}
END_TEST

START_TEST(the_view_suits_the_number_of_objectives)
{
    throng_output("solve dtlz2 --evals 200 --front-size 1 --out three");
    throng_output("solve dtlz2:m4 --evals 200 --front-size 10 --out four");
    drawn("three");
    ck_assert_str_eq(in_scratch("grep -o '^s\\?plot' picture.svg.gp"), "splot\nplot\nplot\nplot\n");
    assert_contains(drawn("four"), ">f4<");
    ck_assert_double_eq(number_from("grep -c '^3 [01]\\.' picture.svg.gp"), 10 + 1);
    shell_output(text("cp -R tests/cli/version1 '%s'", scratch_path("one")));
    assert_refused("plot one --kind front", "no front to draw");
    assert_contains(drawn("four three one"), ">dtlz2, 12 variables<");
}
END_TEST

/* ---- Suites ---- */

#define SUITE                                                                                      \
    "bench zdt --problems zdt1,zdt2 --dim 4 --algorithm emoa,nsga2,nsga3 --runs 3 --evals 600"

START_TEST(a_suite_is_scored_as_its_searches_are)
{
    const json_t *suite = throng_json(SUITE " --out runs");
    const json_t *alone = throng_json("solve zdt1 --dim 4 --algorithm nsga2 --runs 3 --evals 600");
    double least = 1, most = 0, sum = 0;
    for (size_t i = 0; i < 3; i++) {
        const json_t *run = json_array_get(json_object_get(alone, "runs"), i);
        const json_t *listed = json_array_get(json_object_get(suite, "runs"), 3 + i);
        const double ratio = area_under(run, 1, 1) / (0.21 + 2.0 / 3);
        ck_assert_double_eq_tol(number_at(listed, "hypervolume_ratio"), ratio, 1e-5);
        ck_assert_double_eq(number_at(listed, "igd_plus"), number_at(run, "igd_plus"));
        least = fmin(least, ratio);
        most = fmax(most, ratio);
        sum += ratio;
    }
    const json_t *rows = json_object_get(suite, "summary");
    const json_t *own = json_array_get(rows, 1);
    ck_assert_double_eq_tol(number_at(own, "median_ratio"), sum - least - most, 1e-5);
    double rank = 1;
    for (size_t i = 0; i < 3; i++)
        rank += number_at(json_array_get(rows, i), "median_ratio") > number_at(own, "median_ratio");
    ck_assert_double_eq(number_at(own, "rank"), rank);

    ck_assert(json_equal(rows, json_object_get(throng_json("summary runs"), "summary")));
    assert_contains(throng_output("summary runs"), "IGD+");
    ck_assert_str_eq(throng_output("plot runs --problems zdt1"),
                     "runs/front.png\nruns/convergence.png\nruns/targets.png\n");
    ck_assert_double_eq_tol(
        number_from("grep nsga2 runs/convergence.png.csv | tail -1 | cut -d, -f6"),
        sum - least - most, 1e-5);
    ck_assert_double_eq(number_from("sed 1d runs/front.png.csv | cut -d, -f3,4 | uniq | wc -l"), 3);
}
END_TEST

START_TEST(suites_have_their_own_dimensions_and_budget)
{
    const json_t *run = json_array_get(
        json_object_get(throng_json("bench zdt --problems zdt4 --algorithm nsga2 --runs 1"),
                        "runs"),
        0);
    ck_assert_double_eq(number_at(run, "evaluations"), 25000);
    ck_assert_double_eq(number_at(run, "dim"), 10);
    const char *brief = "--runs 1 --evals 20 --population 10";
    throng_output(text("bench dtlz %s --out dtlz", brief));
    throng_output(text("bench wfg %s --out wfg", brief));
    ck_assert_str_eq(
        in_scratch("tail -qn+2 dtlz/summary.csv wfg/summary.csv | cut -d, -f3 | xargs"),
        "7 12 12 12 12 12 22 24 24 24 24 24 24 24 24 24\n");
}
END_TEST

/* A folder in the way of the last table leaves the journal with every run. */
START_TEST(a_suite_keeps_its_fronts_in_its_journal)
{
    const char *suite = "bench zdt1,dtlz2 --runs 2 --evals 200";
    throng_output(text("%s --out unbroken", suite));
    in_scratch("mkdir -p runs/summary.csv && touch runs/journal.jsonl");
    ck_assert_int_ne(throng(text("%s --out runs", suite)).status, 0);
    in_scratch("rmdir runs/summary.csv && rm runs/fronts.csv && sed -i '$d' runs/journal.jsonl");
    assert_contains(throng("resume runs").err, "3 of 4 runs are done");
    in_scratch(
        "cmp runs/fronts.csv unbroken/fronts.csv && cmp runs/summary.csv unbroken/summary.csv");
    assert_contains(drawn("runs"), ">f3<");
}
END_TEST

void add_tests(void)
{
    add_test(formulas_have_names_directions_and_a_scale, 1);
    add_test(the_report_shows_the_ends_and_the_knee, 1);
    add_test(a_source_gives_constraints_last_and_can_go_further, 1);
    add_test(permutations_have_fronts_with_places_from_1, 1);
    add_test(a_program_prints_its_values_and_then_its_constraints, 1);
    add_test(what_has_no_meaning_is_refused, 1);
    add_test(without_a_feasible_point_the_front_is_empty, 1);
    add_test(the_tables_have_the_fronts_of_the_json, 1);
    add_test(a_front_comes_back_as_starts, 1);
    add_test(a_resumed_search_of_formulas_ends_as_an_unbroken_one, 1);
    add_test(fronts_are_overlaid_and_names_stay_text, 1);
    add_test(the_view_suits_the_number_of_objectives, 1);
    add_test(a_suite_is_scored_as_its_searches_are, 1);
    add_test(suites_have_their_own_dimensions_and_budget, 1);
    add_test(a_suite_keeps_its_fronts_in_its_journal, 1);
}
