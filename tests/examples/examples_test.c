/* The example programs give the right answers. */
#include <stdlib.h>

#include "harness.h"
#include "shell.h"
#include "solving.h"

static const char *example_output(const char *name, const char *arguments)
{
    return shell_output(text("'%s/%s' %s", build_path("examples"), name, arguments));
}

START_TEST(minimize_finds_booths_minimum)
{
    ck_assert_str_eq(example_output("minimize", ""), "f(1.0000, 3.0000) = 0.0000\n");
}
END_TEST

START_TEST(batch_callback_finds_the_smallest_enclosing_circle)
{
    ck_assert_str_eq(example_output("batch_callback", ""),
                     "depot at (4.000, 3.000), no town beyond 5.000\n");
}
END_TEST

START_TEST(ask_tell_reports_and_reaches_its_target)
{
    const char *output = example_output("ask_tell", "");
    assert_contains(output, ", target\n");
    assert_contains(output, "minimum at (1.000, 1.000)\n");
}
END_TEST

/* The figures are those of scipy's curve_fit. */
START_TEST(fit_finds_each_sensors_curve)
{
    ck_assert_str_eq(example_output("fit", ""), "sensor 0: top 200 +- 1.0, rate 0.50 +- 0.008\n"
                                                "sensor 1: top 99 +- 1.4, rate 0.21 +- 0.006\n");
}
END_TEST

/* By trying all 120 orders in all 32 scenarios. */
START_TEST(deliveries_finds_both_tours)
{
    const char *output = example_output("deliveries", "");
    assert_contains(output, "mmas: 82 for 0 ");
    assert_contains(output, "ils: 81 for 0 2 4 3 1 5\n");
}
END_TEST

START_TEST(gas_oil_finds_the_rates_behind_its_yields)
{
    throng_problem *problem = box_problem(3);
    assert_ok(throng_problem_set_box(problem, 0, 20));
    assert_ok(throng_problem_load_source(problem, "examples/gas_oil.c"));
    const char *options = text("target=1e-7 backend=%s", test_backend());
    const throng_result *result = solved(solver_with(problem, "de", options));
    ck_assert_double_eq_tol(result->best_point[0], 11.85, 0.05);
    ck_assert_double_eq_tol(result->best_point[1], 8.34, 0.05);
}
END_TEST

START_TEST(decay_fit_recovers_the_wave)
{
    const char *arguments = text("examples/decay_objective.c %s", test_backend());
    ck_assert_str_eq(
        example_output("decay_fit", arguments),
        text("amplitude 2.500, damping 0.700, frequency 4.000 (%s)\n", test_backend()));
}
END_TEST

/* On QWERTY "ert" costs 3 to reach t and 4 for the finger's hop, and "ion" 3 to reach n and 3 for
 * turning back. */
START_TEST(keyboard_finds_an_effortless_layout)
{
    const char *path = write_scratch("text", "Ert ion ert\n");
    const char *output = example_output(
        "keyboard", text("examples/keyboard_objective.c %s < '%s'", test_backend(), path));
    assert_contains(output, " /\neffort 0, against 20 for QWERTY\n");
}
END_TEST

/* A cone takes the least paper at a height of sqrt(2) radii: 90.2 for a volume of 100. */
START_TEST(front_finds_both_ends_of_the_cones)
{
    const char *output = example_output("front", "");
    assert_contains(output, "smallest: 90 cm2 hold 100 ml");
    assert_contains(output, "largest: 444 cm2 hold 1047 ml");
}
END_TEST

START_TEST(cluster_finds_a_ring_and_two_blobs)
{
    ck_assert_str_eq(example_output("cluster", ""), "3 clusters, or 2 of the same size\n");
}
END_TEST

START_TEST(device_callback_finds_its_minimum)
{
    ck_assert_str_eq(example_output("device_callback", ""), "minimum at (1.000, 2.000, 3.000)\n");
}
END_TEST

START_TEST(device_callback_says_so_without_a_gpu)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    assert_contains(example_output("device_callback", "; [ $? = 1 ]"), "GPU");
}
END_TEST

START_TEST(the_plain_objective_is_rastrigin)
{
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_load_source(problem, "examples/rastrigin.c"));
    throng_solver *solver = solver_with(problem, NULL, text("backend=%s", test_backend()));
    ck_assert_double_eq_tol(value_at(solver, (double[]){0.5, 2}), 24.25, 1e-12);
    ck_assert_double_lt(solved(solver)->best_value, 1e-9);
}
END_TEST

/* The script has the example's names. */
static const char *python_output(const char *script)
{
    return shell_output(
        text("LD_LIBRARY_PATH='%s' PYTHONPATH=examples python3 -B '%s'", build_path("lib"),
             write_scratch("script.py", text("from from_python import *\n%s", script))));
}

START_TEST(python_finds_a_minimum_and_gets_the_librarys_message)
{
    const char *output = python_output("main()");
    assert_contains(output, "f(1.0000, 3.0000) = 0.0000\nrefused: ");
    assert_contains(output, "variable 2");
}
END_TEST

START_TEST(python_stops_at_an_objectives_exception_and_raises_it)
{
    ck_assert_str_eq(python_output("calls = []\n"
                                   "def broken(x):\n"
                                   "    calls.append(x)\n"
                                   "    return 1 / (30 - len(calls))\n"
                                   "try:\n"
                                   "    minimize(broken, [(0, 1)], evals=1e15)\n"
                                   "except ZeroDivisionError:\n"
                                   "    print(len(calls))\n"),
                     "30\n");
}
END_TEST

START_TEST(the_plugin_builds_with_its_own_makefile)
{
    char *headers = realpath(build_path("include"), NULL);
    write_scratch("throng.pc", text("Name: throng\nDescription: uninstalled\nVersion: %s\n"
                                    "Cflags: -I%s\n",
                                    THRONG_VERSION, headers));
    free(headers);
    const char *folder = scratch_path("");
    const char *log = shell_output(
        text("cp examples/de_plugin/Makefile examples/de_plugin/*.[ch] '%s' && cd '%s' && "
             "env -u MAKEFLAGS -u CFLAGS PKG_CONFIG_PATH=. make",
             folder, folder));
    ck_assert_msg(!strstr(log, "warning"), "%.2000s", log);

    assert_ok(throng_context_load_plugin(own_context(), scratch_path("de.so")));
    ck_assert_double_lt(solved(solver_with(bowl_problem(5), "example-de", ""))->best_value, 1e-12);
}
END_TEST

void add_tests(void)
{
    add_test(minimize_finds_booths_minimum, 1);
    add_test(deliveries_finds_both_tours, 1);
    add_test(batch_callback_finds_the_smallest_enclosing_circle, 1);
    add_test(ask_tell_reports_and_reaches_its_target, 1);
    add_test(fit_finds_each_sensors_curve, 1);
    add_backend_test(gas_oil_finds_the_rates_behind_its_yields, 1);
    add_backend_test(decay_fit_recovers_the_wave, 1);
    add_backend_test(keyboard_finds_an_effortless_layout, 1);
    add_test(front_finds_both_ends_of_the_cones, 1);
    add_test(cluster_finds_a_ring_and_two_blobs, 1);
    add_gpu_test(device_callback_finds_its_minimum, 1);
    add_cuda_build_test(device_callback_says_so_without_a_gpu, 1);
    add_backend_test(the_plain_objective_is_rastrigin, 1);
    const char *python = program_path("python3");
    add_data_test(add_unsanitized_test, python,
                  python_finds_a_minimum_and_gets_the_librarys_message, 1);
    add_data_test(add_unsanitized_test, python,
                  python_stops_at_an_objectives_exception_and_raises_it, 1);
    add_test(the_plugin_builds_with_its_own_makefile, 1);
}
