/* Formulas, variables, constraints and starts from the command line. */
#include <math.h>

#include "command.h"

#define BOX " --lower -5 --upper 5"

static double coordinate(const json_t *result, size_t d)
{
    return json_number_value(json_array_get(json_object_get(result, "best_solution"), d));
}

START_TEST(a_formula_under_a_constraint_ends_on_it)
{
    const json_t *result =
        throng_json(text("solve --expr '(x1-1)^2 + 100*(x2-x1^2)^2' --constraint 'x1+x2 <= 1'" BOX
                         " --backend %s --out folder",
                         test_backend()));
    ck_assert(json_is_true(json_object_get(result, "feasible")));
    ck_assert_double_eq_tol(coordinate(result, 0), 0.618796, 1e-6);
    ck_assert_double_le(coordinate(result, 0) + coordinate(result, 1), 1);
    assert_contains(read_whole(scratch_path("folder/manifest.json")), "\"x1+x2 <= 1\"");
}
END_TEST

START_TEST(named_variables_have_their_kinds)
{
    const char *problem =
        "--expr '(teeth-7.3)^2 + log10(Rate/2e-7)^2 + gap' --variable teeth=1:90:integer "
        "--variable 'Rate = 1e-9 : 1e3 : LOG' --variable gap=0.5";
    const json_t *result = throng_json(text("solve %s --out folder", problem));
    ck_assert_double_eq(coordinate(result, 0), 7);
    ck_assert_double_eq_tol(coordinate(result, 1), 2e-7, 1e-12);
    assert_contains(read_whole(scratch_path("folder/solution.csv")),
                    "variable,value,name\n1,7,teeth\n");
    ck_assert_double_eq(
        number_at(throng_json(text("eval %s --solution folder/solution.csv", problem)), "value"),
        number_at(result, "best_value"));
    assert_contains(throng_output(text("solve %s", problem)),
                    "variables    teeth = 7\n             Rate  = ");
}
END_TEST

START_TEST(any_objective_takes_integers_and_formulas)
{
    write_objective("my.c", "x[0] * x[0] + x[1] * x[1] + x[2] * x[2]");
    const json_t *result =
        throng_json(text("solve %s --dim 3" BOX " --integer 1,x3 --constraint 'x1 > 1' "
                         "--constraint '0.5 <= x2 <= x3'",
                         _i ? "my.c" : "sphere"));
    ck_assert_double_eq_tol(number_at(result, "best_value"), 5.25, 1e-9);
}
END_TEST

START_TEST(a_c_file_gives_its_own_constraints)
{
    write_scratch("can.c", read_whole("examples/can.c"));
    const char *problem = "can.c --inequalities 1 --equalities 1";
    const json_t *result = throng_json(text("solve %s --lower 1,1 --upper 20", problem));
    ck_assert_double_eq_tol(coordinate(result, 1), 7, 1e-6);
    ck_assert_double_eq_tol(coordinate(result, 0), sqrt(330 / M_PI / 7), 1e-4);
    assert_contains(throng_output(text("eval %s --at 1,10", problem)), "\nconstraint 1   3\n");
    assert_refused("solve can.c --dim 2" BOX, "the number of its constraints");
}
END_TEST

START_TEST(the_report_gives_each_constraint)
{
    const char *solve = "solve --expr 'x1^2 + x2^2' --constraint 'x1 >= 1' --constraint 'x2 <= 9' "
                        "--constraint '1e-8 * (x1 + x2) = 1.5e-8' --start 3,3 --upper 8,inf";
    const json_t *result = throng_json(solve);
    ck_assert_double_eq_tol(number_at(result, "best_value"), 1.25, 1e-8);
    ck_assert_double_eq_tol(
        json_number_value(json_array_get(json_object_get(result, "constraints"), 1)), -8.5, 1e-8);
    for (size_t i = 0; i < 3; i++)
        ck_assert(json_is_true(json_array_get(json_object_get(result, "active"), i)) == (i != 1));
    ck_assert_double_eq_tol(
        json_number_value(json_array_get(json_object_get(result, "tolerances"), 2)), 1.5e-18,
        1e-20);
    assert_contains(throng_output(solve), "2            -8.5  slack\n");
}
END_TEST

START_TEST(an_infeasible_end_is_a_failure_with_a_result)
{
    const outcome ended =
        throng("solve --expr x1 --constraint 'x1 >= 7'" BOX " --json --out folder");
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "no feasible point");
    const json_t *result = parse_json(ended.out);
    ck_assert(json_is_false(json_object_get(result, "feasible")));
    ck_assert_double_eq_tol(number_at(result, "violation"), 2, 1e-9);
    ck_assert_double_eq_tol(number_at(result, "best_value"), 5, 1e-9);
    assert_contains(read_whole(scratch_path("folder/runs.csv")), ",violation\n1,0,,");
    assert_contains(throng("plot folder").err, "feasible");
}
END_TEST

START_TEST(the_constrained_suite_counts_only_feasible_points)
{
    const json_t *first =
        throng_json("bench constrained --problems g06,g08 --evals 40 --runs 9 --out runs");
    const json_t *again = throng_json("summary runs");
    int infeasible = 0;
    for (size_t i = 0; i < 18; i++) {
        const json_t *run = json_array_get(json_object_get(first, "runs"), i);
        const bool is_feasible = json_is_true(json_object_get(run, "feasible"));
        ck_assert(is_feasible == json_is_number(json_object_get(run, "error")));
        ck_assert(is_feasible == (number_at(run, "violation") == 0));
        ck_assert_double_eq(
            number_at(json_array_get(json_object_get(again, "runs"), i), "violation"),
            number_at(run, "violation"));
        infeasible += !is_feasible;
    }
    ck_assert(infeasible > 0 && infeasible < 18);
}
END_TEST

START_TEST(starts_come_from_a_table_as_people_save_it)
{
    static const char *const tables[] = {"3,4\n1,0.5\n",
                                         "a,b\r\n3,4\r\n\r\n1,0.5\r\n",
                                         "My guesses\n\nnote;B;A\nold;4;3\nnew;0,5;1\n",
                                         "first second\n3 4\n1 0.5\n",
                                         "id,x2,x1\n1,4,3\n2,0.5,1\n",
                                         "b (m),a [kg]\n4,3\n0.5,1\n",
                                         "x1,x0\n4,3\n0.5,1\n"};
    write_scratch("starts.csv", tables[_i]);
    const json_t *result = throng_json(
        "solve --expr '10*a + b' --variable a=0:9 --variable b=0:9 --starts starts.csv --evals 2");
    ck_assert_double_eq(number_at(result, "best_value"), 10.5);
}
END_TEST

START_TEST(a_solution_goes_by_its_names)
{
    static const char *const tables[] = {"b,a\n2,1\n", "variable,value,name\n1,2,b\n2,1,a\n",
                                         "first,second\n1,2\n"};
    write_scratch("point.csv", tables[_i]);
    ck_assert_str_eq(
        throng_output(
            "eval --expr '10*a + b' --variable a=0:9 --variable b=0:9 --solution point.csv"),
        "12\n");
}
END_TEST

START_TEST(refuses_with_the_cause)
{
    write_scratch("wide.csv", "1,2,3\n");
    write_scratch("half.csv", "x1,y\n1,2\n");
    static const char *const cases[][2] = {
        {"solve sphere --expr x1", "only one of"},
        {"solve --expr 'a+1'" BOX, "--variable NAME=LOW:HIGH"},
        {"solve --expr 'x1+x3' --lower 0,0 --upper 1", "column 4: 'x3' is not a variable"},
        {"solve --expr x1", "needs bounds"},
        {"solve --expr a --variable a=1..5", "NAME=LOW:HIGH[:integer][:log]"},
        {"solve --expr a --variable a=1:5" BOX, "--variable gives the bounds"},
        {"solve --expr a --variable a=1:5 --start 1,2",
         "--variable gives 1 variables, but --start gives 2"},
        {"solve sphere --dim 2 --integer 3", "from 1 to 2"},
        {"solve sphere --dim 2 --log all", "variable 1: a log scale needs"},
        {"solve sphere --equalities 1", "--constraint adds a formula"},
        {"solve sphere --dim 2 --starts wide.csv", "3 columns for 2 variables"},
        {"solve sphere --dim 2 --starts half.csv", "nothing named 'x2'"},
        {"solve sphere --dim 3 --upper 2 --starts wide.csv", "variable 3: the start 3 is outside"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}
END_TEST

void add_tests(void)
{
    add_backend_test(a_formula_under_a_constraint_ends_on_it, 1);
    add_test(named_variables_have_their_kinds, 1);
    add_test(any_objective_takes_integers_and_formulas, 2);
    add_test(a_c_file_gives_its_own_constraints, 1);
    add_test(the_report_gives_each_constraint, 1);
    add_test(an_infeasible_end_is_a_failure_with_a_result, 1);
    add_test(the_constrained_suite_counts_only_feasible_points, 1);
    add_test(starts_come_from_a_table_as_people_save_it, 7);
    add_test(a_solution_goes_by_its_names, 3);
    add_test(refuses_with_the_cause, 1);
}
