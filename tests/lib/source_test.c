/* Objectives in C source on the CPU: files, includes, data arrays and compile errors. */
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "harness.h"
#include "shell.h"
#include "solving.h"

#define PLAIN "double objective(const double *x, int n)"
#define LONG_FORM                                                                                  \
    "#include <throng/objective.h>\n"                                                              \
    "throng_real objective(const throng_real *x, int n, const throng_data *data)"

static const double at[] = {2, 3};

static throng_solver *file_solver(const char *path)
{
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_load_source(problem, path));
    return solver_with(problem, NULL, "");
}

static throng_status check_source(const char *source)
{
    return throng_solver_check(solver_with(source_problem(2, source), NULL, ""));
}

START_TEST(the_name_i_is_the_sources_own_unless_it_asks_for_complex_numbers)
{
    static const char *const sources[] = {
        LONG_FORM
        "{ const throng_real I = x[0], complex = x[1]; return I * I + complex * complex; }",
        "#include <complex.h>\n" LONG_FORM
        "{ double complex z = x[0] + I * x[1]; return creal(z * conj(z)); }"};
    ck_assert_double_eq(value_at(solver_with(source_problem(2, sources[_i]), NULL, ""), at), 13);
}
END_TEST

START_TEST(includes_are_found_from_the_including_file)
{
    mkdir(scratch_path("parts"), 0700);
    write_scratch("parts/once.h", "#pragma once\n#include \"outer.h\"\nenum { TEN = 10 };");
    write_scratch("parts/outer.h", "#ifndef OUTER\n#define OUTER\n#include \"once.h\"\n"
                                   "enum { HUNDRED = 100 };\n#endif // no line end");
    const char *path = write_scratch("main.c", "\xEF\xBB\xBF#include \"parts/outer.h\"\r\n"
                                               "  #  include \"parts/once.h\" /* again, and\n"
                                               "#include \"main.c\" is only a comment */\n"
                                               "#include \"math.h\"\n"
                                               "#if 0\n#include \"missing.h\"\n#endif\n" PLAIN
                                               "{ return HUNDRED * x[0] + TEN * fabs(x[1]) + n; }");
    ck_assert_double_eq(value_at(file_solver(path), at), 232);
}
END_TEST

START_TEST(an_edited_header_takes_effect)
{
    const char *path = write_scratch("main.c", "#include \"k.h\"\n" PLAIN "{ return K; }");
    for (int k = 1; k <= 2; k++) {
        write_scratch("k.h", text("#define K %d\n", k));
        ck_assert_double_eq(value_at(file_solver(path), at), k);
    }
}
END_TEST

/* The mistake is on line 6 of each. */
static const char *const before_the_mistake[] = {
    "\n\n\n\n\n",
    "\n#include \"long.h\"\n#include \"long.h\" /* a\ncomment */\n\n",
    "#ifdef ABSENT\n#include \"long.h\"\n#endif\n\n\n",
    "#ifdef ABSENT\n#include \"long.h\"\n#else /* a\ncomment */\n\n",
    "#if 0\n#include \"long.h\"\n#elif 1 && \\\r\n1\n\n",
};

START_TEST(an_error_names_the_users_file_and_line)
{
    write_scratch("long.h", "#pragma once\n\n\n\n\n\n\n\n\n\n");
    const char *path = write_scratch("it's \"mine\".c",
                                     text("%sint wrong = undeclared;\n", before_the_mistake[_i]));
    assert_status(throng_solver_run(file_solver(path)), THRONG_ERROR_COMPILE, text("%s:6:", path));
    assert_contains(throng_last_error(), "undeclared");
}
END_TEST

START_TEST(an_error_in_a_header_names_the_header)
{
    const char *header = write_scratch("bad.h", "#pragma once\n\nint wrong = undeclared;\n");
    const char *path = write_scratch("main.c", "#include \"bad.h\"\n" PLAIN "{ return 0; }");
    assert_status(throng_solver_check(file_solver(path)), THRONG_ERROR_COMPILE,
                  text("%s:3:", header));
}
END_TEST

static const char *const mistakes[][2] = {
    {"", "double objective(const double *x, int n)"},
    {"double objective(const float *x, int n) { return x[0]; }", "throng needs"},
    {PLAIN "\n{ return sqrt(x[0]); }", "mine.c:2:"},
    {PLAIN "\n{ if (n) return x[0];\n}", "mine.c:3:"},
    {"double elsewhere(void);\n" PLAIN "{ return elsewhere(); }", "elsewhere"},
    {"#include \"missing.h\"", "mine.c:1:"},
    {"#include <stdlib.h>\n" PLAIN "{ return abs(x[0]); }", "mine.c:2:"},
    {"double objective(double *x, int n) { return x[0]++; }", "throng needs"},
    {PLAIN "\n{ return x[0];", "closing_brace"},
    {LONG_FORM "\n{ return data->absent.rows; }", "mine.c:3:"},
};

START_TEST(mistakes_that_would_give_wrong_values_do_not_compile)
{
    assert_status(check_source(mistakes[_i][0]), THRONG_ERROR_COMPILE, mistakes[_i][1]);
}
END_TEST

START_TEST(a_variable_that_may_be_unset_gets_a_warning_every_time)
{
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    for (int cached = 0; cached < 2; cached++) {
        throng_solver *solver = solver_with(
            source_problem(2, PLAIN "{ double s;\nwhile (n--) s += x[n];\nreturn s; }"), NULL, "");
        assert_ok(throng_solver_check(solver));
        assert_contains(throng_solver_warnings(solver), "uninitialized");
    }
    throng_solver *sound = file_solver("examples/rastrigin.c");
    assert_ok(throng_solver_check(sound));
    ck_assert_ptr_null(throng_solver_warnings(sound));
}
END_TEST

START_TEST(a_source_chooses_its_own_library_features)
{
    const char *source = "#define _GNU_SOURCE\n#include <math.h>\n" PLAIN "{ return exp10(*x); }";
    ck_assert_double_eq_tol(value_at(solver_with(source_problem(2, source), NULL, ""), at), 100,
                            1e-12);
}
END_TEST

START_TEST(data_for_a_plain_objective_is_refused)
{
    throng_problem *problem = source_problem(2, PLAIN "{ return 0; }");
    assert_ok(_i ? throng_problem_add_data(problem, "a", at, 1, 1)
                 : throng_problem_set_scratch(problem, 1));
    assert_status(throng_solver_check(solver_with(problem, NULL, "")), THRONG_ERROR_COMPILE,
                  "only the long form");
}
END_TEST

START_TEST(a_source_may_use_any_ordinary_name)
{
    const char *source = "#define count 1\n#define x 2\n#define values 4\n#define I 8\n"
                         "#define name 16\n#define score 32\n"
                         "static double rows = 64, dim, data;\n"
                         "double objective(const double *p, int n)\n"
                         "{ return count + x + values + I + name + score + rows + dim + data; }\n"
                         "int main(void) { return 0; } // \\";
    ck_assert_double_eq(value_at(solver_with(source_problem(2, source), NULL, ""), at), 127);
}
END_TEST

START_TEST(unreadable_files_are_refused_by_name)
{
    throng_problem *problem = box_problem(2);
    assert_status(throng_problem_load_source(problem, "no/such.c"), THRONG_ERROR_INPUT,
                  "'no/such.c': No such file");
    assert_status(throng_problem_load_source(problem, "tests"), THRONG_ERROR_INPUT,
                  "'tests': Is a directory");
    const char *path = scratch_path("odd.c");
    shell_output(text("printf 'd\\0o\\0' > '%s'", path));
    assert_status(throng_problem_load_source(problem, path), THRONG_ERROR_INPUT, "UTF-8");
    shell_output(text("truncate -s 17M '%s'", path));
    assert_status(throng_problem_load_source(problem, path), THRONG_ERROR_INPUT, "16 MiB");
}
END_TEST

START_TEST(data_and_scratch_reach_the_source)
{
    throng_problem *problem = source_problem(
        2, LONG_FORM
        "{\n"
        "    THRONG_TEAM_FOR (r, data->matrix.rows) {\n"
        "        const throng_real *row = data->matrix.values + r * data->matrix.columns;\n"
        "        data->scratch[r] = row[0] * x[0] + row[1] * x[1];\n"
        "    }\n"
        "    throng_real product = 1, largest = 0;\n"
        "    THRONG_TEAM_PRODUCT (product, r, 3) product *= data->scratch[r];\n"
        "    THRONG_TEAM_MAX (largest, r, 3) largest = fmax(largest, data->scratch[r]);\n"
        "    return product + largest + data->gamma.values[0] * sizeof(throng_real);\n"
        "}\n");
    double matrix[] = {1, 0, 0, 1, 1, 1};
    assert_ok(throng_problem_add_data(problem, "matrix", matrix, 3, 2));
    assert_ok(throng_problem_add_data(problem, "gamma", (double[]){100}, 1, 1));
    assert_ok(throng_problem_set_scratch(problem, 3));
    matrix[0] = -1; /* it was copied */
    ck_assert_double_eq(value_at(solver_with(problem, NULL, ""), at), 835);
    ck_assert_double_eq(value_at(solver_with(problem, NULL, "precision=f32"), at), 435);
}
END_TEST

START_TEST(bad_data_arrays_are_refused)
{
    static const char *const names[] = {"", "2a", "a-b", "a, b", "_a", "int", "scratch"};
    throng_problem *problem = box_problem(2);
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_status(throng_problem_add_data(problem, names[i], at, 1, 1), THRONG_ERROR_INPUT,
                      "cannot name");
    assert_status(throng_problem_add_data(problem, "a", at, 0, 1), THRONG_ERROR_INPUT, "0 x 1");
    assert_status(throng_problem_add_data(problem, "a", at, INT_MAX, INT_MAX), THRONG_ERROR_INPUT,
                  "must hold");
    for (int i = 0; i < 16; i++)
        assert_ok(throng_problem_add_data(problem, text("a%d", i), at, 1, 1));
    assert_status(throng_problem_add_data(problem, "a0", at, 1, 1), THRONG_ERROR_INPUT, "already");
    assert_status(throng_problem_add_data(problem, "b", at, 1, 1), THRONG_ERROR_INPUT,
                  "at most 16");
}
END_TEST

START_TEST(live_sources_do_not_share_code)
{
    throng_solver *solvers[3];
    for (int i = 0; i < 3; i++) {
        solvers[i] = solver_with(source_problem(2, text(PLAIN "{ return %d; }", i)), NULL, "");
        assert_ok(throng_solver_check(solvers[i])); /* loads and unloads */
        assert_ok(throng_solver_step(solvers[i]));
    }
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq(solved(solvers[i])->best_value, i);
}
END_TEST

START_TEST(only_sources_need_a_compiler)
{
    setenv("THRONG_CC", scratch_path("absent-cc"), 1);
    assert_status(check_source(PLAIN "{ return 0; }"), THRONG_ERROR_UNAVAILABLE, "absent-cc");
    throng_problem *built_in = NULL;
    assert_ok(throng_problem_create_named(own_context(), "rastrigin", 2, &built_in));
    ck_assert_int_eq(solved(solver_with(built_in, NULL, "evals=100"))->evaluations, 100);
    throng_problem_free(built_in);
}
END_TEST

START_TEST(a_compiler_that_fails_silently_is_named)
{
    setenv("THRONG_CC", "false", 1);
    assert_status(check_source(PLAIN "{ return 0; }"), THRONG_ERROR_COMPILE, "compiler 'false'");
}
END_TEST

START_TEST(compiling_cleans_up_and_survives_ignored_children)
{
    const char *temporary = scratch_path("a folder");
    setenv("TMPDIR", temporary, 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    assert_status(check_source(PLAIN "{ return 0; }"), THRONG_ERROR_UNAVAILABLE, temporary);
    mkdir(temporary, 0700);
    signal(SIGCHLD, SIG_IGN);
    assert_ok(check_source(PLAIN "{ return 0; }"));
    assert_status(check_source("wrong"), THRONG_ERROR_COMPILE, "mine.c:1:");
    signal(SIGCHLD, SIG_DFL);
    ck_assert_str_eq(shell_output(text("ls -A '%s'", temporary)), "");
}
END_TEST

void add_tests(void)
{
    add_test(the_name_i_is_the_sources_own_unless_it_asks_for_complex_numbers, 2);
    add_test(includes_are_found_from_the_including_file, 1);
    add_test(an_edited_header_takes_effect, 1);
    add_test(an_error_names_the_users_file_and_line, COUNT_OF(before_the_mistake));
    add_test(an_error_in_a_header_names_the_header, 1);
    add_test(mistakes_that_would_give_wrong_values_do_not_compile, COUNT_OF(mistakes));
    add_test(a_variable_that_may_be_unset_gets_a_warning_every_time, 1);
    add_test(a_source_chooses_its_own_library_features, 1);
    add_test(data_for_a_plain_objective_is_refused, 2);
    add_test(a_source_may_use_any_ordinary_name, 1);
    add_test(unreadable_files_are_refused_by_name, 1);
    add_test(data_and_scratch_reach_the_source, 1);
    add_test(bad_data_arrays_are_refused, 1);
    add_test(live_sources_do_not_share_code, 1);
    add_test(only_sources_need_a_compiler, 1);
    add_test(a_compiler_that_fails_silently_is_named, 1);
    add_test(compiling_cleans_up_and_survives_ignored_children, 1);
}
