/* solve and eval. */
#include <stdlib.h>

#include "command.h"

static json_t *on_backend(const char *arguments)
{
    return throng_json(text("%s --backend %s", arguments, test_backend()));
}

static double coordinate(const json_t *result, size_t index)
{
    const json_t *value = json_array_get(json_object_get(result, "best_solution"), index);
    ck_assert(json_is_real(value));
    return json_real_value(value);
}

START_TEST(a_users_file_is_minimised)
{
    write_objective("my.c", "pow(x[0] - 1, 2) + pow(x[n - 1] + 2, 2) + 3");
    const json_t *result = on_backend("solve my.c --dim 2 --lower -5 --upper=5 --evals 1e4");
    ck_assert_double_eq_tol(number_at(result, "best_value"), 3, 1e-9);
    ck_assert_double_eq_tol(coordinate(result, 0), 1, 1e-4);
    ck_assert_double_eq_tol(coordinate(result, 1), -2, 1e-4);
    ck_assert_double_eq(number_at(result, "evaluations"), 10000);
    ck_assert_str_eq(text_at(result, "stop_reason"), "evaluations");
    ck_assert_str_eq(text_at(result, "backend"), test_backend());
    ck_assert_ptr_null(json_object_get(result, "error"));
    ck_assert_ptr_null(json_object_get(result, "runs"));
}
END_TEST

START_TEST(the_promised_keys_are_present)
{
    const json_t *result = on_backend("solve branin --evals 100 --seed 9223372036854775807");
    static const char *const keys[] = {
        "best_value",  "best_solution",       "error",        "run",      "stop_reason",
        "evaluations", "invalid_evaluations", "generations",  "restarts", "problem",
        "dim",         "algorithm",           "seed",         "backend",  "device",
        "schedule",    "precision",           "memory_bytes", "seconds",  "setup_seconds",
        "note"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        ck_assert_msg(json_object_get(result, keys[i]), "'%s' is missing", keys[i]);
    ck_assert(json_integer_value(json_object_get(result, "seed")) == INT64_MAX);
    ck_assert_double_eq_tol(number_at(result, "best_value") - number_at(result, "error"), 0.397887,
                            1e-6);
}
END_TEST

START_TEST(the_printed_point_gives_the_printed_value)
{
    const char *arguments = "solve rastrigin:shifted --dim 5 --evals 500";
    const char *report = throng_output(arguments);
    char point[256];
    char value[32];
    ck_assert_int_eq(sscanf(report, "best point %255s best value %31s", point, value), 2);
    ck_assert_str_eq(throng_output(text("eval rastrigin:shifted --at %s", point)),
                     text("%s\n", value));
    const json_t *result = throng_json(arguments);
    ck_assert_double_eq(number_at(result, "best_value"), strtod(value, NULL));
    ck_assert_double_eq(coordinate(result, 0), strtod(point, NULL));
}
END_TEST

START_TEST(lists_give_the_dimension_and_single_values_fill_it)
{
    write_objective("my.c", "x[0] + x[1] + x[2]");
    const json_t *result = throng_json("solve my.c --lower -1 --upper 1,-1,4 --maximize");
    ck_assert_double_eq(number_at(result, "dim"), 3);
    ck_assert_double_eq_tol(number_at(result, "best_value"), 4, 1e-6);
    ck_assert_str_eq(throng_output("eval sphere --at -1,2"), "5\n");
    ck_assert_str_eq(throng_output("eval sphere --at=-3"), "9\n");
    ck_assert_str_eq(throng_output("eval --dim 1e1 --at -3 -- sphere"), "90\n");
}
END_TEST

START_TEST(one_bound_may_narrow_a_built_in_problem)
{
    const json_t *result = throng_json("solve sphere --dim 2 --lower 2");
    ck_assert_double_eq_tol(number_at(result, "best_value"), 8, 1e-6);
    ck_assert_ptr_null(json_object_get(result, "error"));
}
END_TEST

START_TEST(the_start_is_evaluated_first)
{
    ck_assert_double_eq(number_at(on_backend("solve sphere --start -1,2 --evals 1"), "best_value"),
                        5);
}
END_TEST

static const char *const limits[][2] = {{"--target 1", "target"},
                                        {"--time 1e-3", "time"},
                                        {"--stagnation 500 --evals 1e12", "stagnation"}};

START_TEST(each_limit_is_named_as_the_reason)
{
    const json_t *result = on_backend(text("solve step --dim 2 %s", limits[_i][0]));
    ck_assert_str_eq(text_at(result, "stop_reason"), limits[_i][1]);
}
END_TEST

START_TEST(runs_are_listed_and_the_best_replays_alone)
{
    const char *search = "solve rastrigin --dim 4 --evals 300 --precision f32";
    const json_t *batch = on_backend(text("%s --runs 5", search));
    const json_t *runs = json_object_get(batch, "runs");
    ck_assert_uint_eq(json_array_size(runs), 5);
    ck_assert_double_eq(number_at(batch, "evaluations"), 1500);
    ck_assert_str_eq(text_at(batch, "precision"), "f32");
    for (size_t i = 0; i < 5; i++) {
        ck_assert_double_eq(number_at(json_array_get(runs, i), "run"), i);
        ck_assert_double_ge(number_at(json_array_get(runs, i), "best_value"),
                            number_at(batch, "best_value"));
    }
    const json_t *alone = on_backend(text("%s --first-run %g", search, number_at(batch, "run")));
    ck_assert(json_equal(json_object_get(alone, "best_solution"),
                         json_object_get(batch, "best_solution")));
}
END_TEST

START_TEST(no_valid_point_is_a_failure_with_a_document)
{
    write_objective("my.c", "NAN");
    const outcome ended = throng(
        text("solve my.c --lower 0,0 --upper 1 --evals 50 --json --backend %s", test_backend()));
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "no valid point");
    const json_t *result = parse_json(ended.out);
    ck_assert(json_is_null(json_object_get(result, "best_value")));
    ck_assert(json_is_null(json_object_get(result, "best_solution")));
    ck_assert_double_eq(number_at(result, "invalid_evaluations"), 50);
    ck_assert(json_is_null(json_object_get(on_backend("eval my.c --at 0"), "value")));
}
END_TEST

START_TEST(a_compile_error_names_the_file_and_line)
{
    write_objective("my.c", "x[0] + undeclared");
    const char *arguments = text("solve my.c --lower 0,0 --upper 1 --backend %s", test_backend());
    const outcome ended = throng(text("%s --out folder", arguments));
    ck_assert_int_eq(ended.status, 2);
    ck_assert_msg(strstr(ended.err, "my.c:4") || strstr(ended.err, "my.c(4)"), "%s", ended.err);
    ck_assert(!scratch_exists("folder"));
    assert_refused(text("%s --check", arguments), "undeclared");
}
END_TEST

START_TEST(check_compiles_without_evaluating)
{
    write_objective("my.c", "(__builtin_trap(), 0)");
    assert_contains(throng_output("solve my.c --lower 0,0 --upper 1 --check"), "my.c compiles");
}
END_TEST

START_TEST(check_compiles_for_cuda_without_a_gpu)
{
    setenv("CUDA_VISIBLE_DEVICES", "-1", 1);
    write_objective("my.c", "x[0]");
    assert_contains(throng_output("solve my.c --lower 0,0 --upper 1 --check --backend cuda"),
                    "my.c compiles");
}
END_TEST

START_TEST(data_and_scratch_reach_the_objective)
{
    write_scratch("my.c",
                  "#include <throng/objective.h>\n"
                  "throng_real objective(const throng_real *x, int n, const throng_data *data)\n"
                  "{\n"
                  "    data->scratch[1] = data->a.values[1] * x[0];\n"
                  "    return data->scratch[1] + data->b.values[0];\n"
                  "}\n");
    write_scratch("a.csv", "1,2\n");
    write_scratch("b=.csv", "40\n");
    const json_t *result =
        on_backend("eval my.c --at 1e6 --scratch 2 --data a=a.csv --data b=b=.csv");
    ck_assert_double_eq(number_at(result, "value"), 2000040);
}
END_TEST

START_TEST(a_name_that_is_not_utf8_leaves_json_valid)
{
    write_objective("caf\xE9 \xC3\xA9.c", "x[0]");
    const json_t *result = throng_json("solve caf*.c --lower 0,0 --upper 1 --evals 5 --out folder");
    ck_assert_str_eq(text_at(result, "problem"), "caf\xEF\xBF\xBD \xC3\xA9.c");
    ck_assert(json_is_object(parse_json(read_whole(scratch_path("folder/manifest.json")))));
}
END_TEST

START_TEST(a_missing_gpu_is_a_failure)
{
    setenv("CUDA_VISIBLE_DEVICES", "-1", 1);
    const outcome ended = throng("solve sphere --backend cuda --json");
    ck_assert_int_eq(ended.status, 1);
    ck_assert_str_eq(ended.out, "");
    assert_contains(ended.err, "throng: ");
}
END_TEST

void add_tests(void)
{
    add_backend_test(a_users_file_is_minimised, 1);
    add_backend_test(the_promised_keys_are_present, 1);
    add_test(the_printed_point_gives_the_printed_value, 1);
    add_test(lists_give_the_dimension_and_single_values_fill_it, 1);
    add_test(one_bound_may_narrow_a_built_in_problem, 1);
    add_backend_test(the_start_is_evaluated_first, 1);
    add_backend_test(each_limit_is_named_as_the_reason, COUNT_OF(limits));
    add_backend_test(runs_are_listed_and_the_best_replays_alone, 1);
    add_backend_test(no_valid_point_is_a_failure_with_a_document, 1);
    add_backend_test(a_compile_error_names_the_file_and_line, 1);
    add_test(check_compiles_without_evaluating, 1);
    add_cuda_build_test(check_compiles_for_cuda_without_a_gpu, 1);
    add_backend_test(data_and_scratch_reach_the_objective, 1);
    add_test(a_name_that_is_not_utf8_leaves_json_valid, 1);
    add_backend_test(a_missing_gpu_is_a_failure, 1);
}
