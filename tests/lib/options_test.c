/* Options: their spellings, ranges, defaults and descriptions. */

#include "foreign_locale.h"
#include "harness.h"
#include "solving.h"

static const char *const accepted[][3] = {
    {"evals", "1e6", "1000000"},
    {"evals", " 12 ", "12"},
    {"EVALS", "2.5e1", "25"},
    {"seed", "9223372036854775807", "9223372036854775807"},
    {"seed", "9007199254740993", "9007199254740993"}, /* not a double */
    {"time", "1.5", "1.5"},
    {"target", "-0.30000000000000004", "-0.30000000000000004"},
    {"precision", "F32", "f32"},
    {"SIMD", "portable", "portable"},
    {"schedule", "SPLIT", "split"},
    {"backend", "cpu", "cpu"},
    {"topology", "ring", "ring"},
};

START_TEST(values_read_back_in_any_locale)
{
    if (_i == 1)
        enter_foreign_locale();
    throng_solver *solver = solver_with(bowl_problem(2), "pso", "");
    for (int i = 0; i < COUNT_OF(accepted); i++) {
        assert_ok(throng_solver_set(solver, accepted[i][0], accepted[i][1]));
        ck_assert_str_eq(throng_solver_get(solver, accepted[i][0]), accepted[i][2]);
    }
    assert_ok(throng_solver_set_number(solver, "time", 0.1 + 0.2));
    ck_assert_str_eq(throng_solver_get(solver, "time"), "0.30000000000000004");
    assert_status(throng_solver_set(solver, "time", "1,5"), THRONG_ERROR_INPUT, "'1,5'");
    assert_status(throng_problem_set_box(box_problem(1), 2.5, 1.5), THRONG_ERROR_INPUT,
                  "2.5 is above the upper bound 1.5");
}
END_TEST

START_TEST(names_ignore_case_in_any_locale)
{
    enter_foreign_locale();
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_named(own_context(), "RASTRIGIN", 2, &problem));
    ck_assert_str_eq(solved(solver_with(problem, "PSO", "backend=CPU evals=1"))->backend, "cpu");
    throng_problem_free(problem);
}
END_TEST

static const char *const refused[][3] = {
    {"evals", "", "whole number"},
    {"evals", "1.5", "whole number"},
    {"evals", "12x", "'12x'"},
    {"evals", "1e19", "from 1 to 1000000000000000000"},
    {"evals", "nan", "whole number"},
    {"evals", "inf", "whole number"},
    {"seed", "-1", "from 0 to 9223372036854775807"},
    {"seed", "9223372036854775808", "whole number"},
    {"time", "inf", "finite"},
    {"time", "1e10", "must be from"},
    {"target", "nan", "finite"},
    {"target", "1e999", "finite"},
    {"precision", "f", "one of f64|f32"},
    {"precision", "f64|f32", "one of"},
    {"precision", "", "one of"},
    {"backend", "a-name-that-is-longer-than-any-that-could-ever-have-been-registered", "at most"},
    {"inertia", "1.01", "from 0 to 1"},
};

START_TEST(a_bad_value_is_refused_and_changes_nothing)
{
    throng_solver *solver = solver_with(bowl_problem(2), "pso", "evals=7 time=7 target=7");
    for (int i = 0; i < COUNT_OF(refused); i++) {
        const char *before = text("%s", throng_solver_get(solver, refused[i][0]));
        assert_status(throng_solver_set(solver, refused[i][0], refused[i][1]), THRONG_ERROR_INPUT,
                      refused[i][2]);
        assert_contains(throng_last_error(), refused[i][0]);
        ck_assert_str_eq(throng_solver_get(solver, refused[i][0]), before);
    }
}
END_TEST

START_TEST(an_unknown_option_lists_the_known_ones)
{
    throng_solver *solver = solver_with(bowl_problem(2), "pso", "");
    assert_status(throng_solver_set(solver, "eval", "1"), THRONG_ERROR_INPUT, "no option 'eval'");
    assert_contains(throng_last_error(), "topology, ");
    assert_contains(throng_last_error(), ", evals, ");
    ck_assert_ptr_null(throng_solver_get(solver, "eval"));
}
END_TEST

START_TEST(derived_defaults_appear_once_the_search_has_begun)
{
    throng_solver *solver = solver_with(bowl_problem(2), "pso", "");
    ck_assert_ptr_null(throng_solver_get(solver, "population"));
    ck_assert_ptr_null(throng_solver_get(solver, "evals"));
    assert_ok(throng_solver_step(solver));
    ck_assert_str_eq(throng_solver_get(solver, "population"), "40");
    ck_assert_str_eq(throng_solver_get(solver, "evals"), "20000");
    ck_assert_ptr_null(throng_solver_get(solver, "target"));
}
END_TEST

static const char *budget_of(int dim, const char *options)
{
    throng_solver *solver = solver_with(bowl_problem(dim), NULL, options);
    assert_ok(throng_solver_step(solver));
    return throng_solver_get(solver, "evals");
}

START_TEST(the_default_budget_is_as_described)
{
    ck_assert_str_eq(budget_of(30, ""), "300000");
    ck_assert_str_eq(budget_of(500, ""), "1000000");
    ck_assert_str_eq(budget_of(1, "population=5000"), "500000");
    ck_assert_ptr_null(budget_of(1, "time=100"));
}
END_TEST

START_TEST(every_common_option_has_its_default_and_is_documented)
{
    throng_solver *solver = solver_with(bowl_problem(2), NULL, "");
    const char *manual = read_whole("docs/c-api.md");
    const throng_option *option = NULL;
    int count = 0;
    for (; (option = throng_solver_option(count)); count++) {
        ck_assert_pstr_eq(throng_solver_get(solver, option->name), option->default_value);
        assert_contains(manual, text("| `%s` |", option->name));
    }
    ck_assert_int_gt(count, 0);
    ck_assert_ptr_null(throng_solver_option(-1));
}
END_TEST

void add_tests(void)
{
    add_test(values_read_back_in_any_locale, 2);
    add_test(names_ignore_case_in_any_locale, 1);
    add_test(a_bad_value_is_refused_and_changes_nothing, 1);
    add_test(an_unknown_option_lists_the_known_ones, 1);
    add_test(derived_defaults_appear_once_the_search_has_begun, 1);
    add_test(the_default_budget_is_as_described, 1);
    add_test(every_common_option_has_its_default_and_is_documented, 1);
}
