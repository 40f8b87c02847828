/* Built-in parts use nothing that a plugin cannot, and released programs go on working. */
#include <glob.h>
#include <stdlib.h>

#include "harness.h"
#include "outside.h"
#include "shell.h"
#include "solving.h"

static glob_t folders;

static bool is_plugin(const char *folder)
{
    return *shell_output(text("grep -l '^THRONG_PLUGIN' %s*.c || true", folder));
}

static int count_of(throng_category category)
{
    int count = 0;
    while (throng_context_entry(own_context(), category, count))
        count++;
    return count;
}

/* A plugin's part hides its built-in namesake, and is listed last. */
START_TEST(a_built_in_folder_builds_outside_the_tree_and_loads)
{
    const char *folder = folders.gl_pathv[_i];
    if (strcmp(folder, "problems/include/") == 0)
        return;
    const char *plugin = build_outside(folder, "copy");
    if (!is_plugin(folder))
        return;
    const throng_category category = *folder == 'a' ? THRONG_ALGORITHMS : THRONG_PROBLEMS;
    const int count = count_of(category);
    const throng_entry *last = throng_context_entry(own_context(), category, count - 1);
    assert_ok(throng_context_load_plugin(own_context(), plugin));
    ck_assert_int_eq(count_of(category), count);
    ck_assert_ptr_ne(throng_context_entry(own_context(), category, count - 1), last);
}
END_TEST

/* A comment makes the kernel another text than the one that was compiled into the library. Other
 * flags add its sums in another order, so the search is compared before rounding can lead it off.
 */
START_TEST(a_copy_of_the_default_method_is_compiled_and_searches_alike)
{
    const char *options = "evals=300 population=8 backend=cpu";
    const double built_in = solved(solver_with(bowl_problem(4), "auto", options))->best_value;
    build_outside("algorithms/de", "first");
    shell_output(
        text("echo '/* mine */' >> '%s'", scratch_path("outside/algorithms/auto/auto_kernel.h")));
    assert_ok(throng_context_load_plugin(own_context(), build_outside("algorithms/auto", "mine")));
    ck_assert_double_eq_tol(
        solved(solver_with(bowl_problem(4), "auto", options))->best_value / built_in, 1, 1e-8);
    ck_assert_double_lt(
        solved(solver_with(bowl_problem(4), "auto", "evals=100 backend=cpu"))->best_value, 1e-10);
}
END_TEST

#define RELEASE "d70fa3c"

/* Against today's headers, and against the release's own as its binaries were. */
START_TEST(the_examples_of_the_last_release_build_and_run)
{
    static const char *const programs[][3] = {
        {"minimize", "", "f(1.0000, 3.0000) = 0.0000"},
        {"batch_callback", "", "depot at (4.000, 3.000)"},
        {"ask_tell", "", "minimum at (1.000, 1.000)"},
        {"fit", "", "sensor 1: top 99 +- 1.4"},
        {"cluster", "", "3 clusters, or 2 of the same size"},
        {"deliveries", "", "ils: 81 for 0 2 4 3 1 5"},
        {"decay_fit", "examples/decay_objective.c cpu", "amplitude 2.500, damping 0.700"},
        {"keyboard", "examples/keyboard_objective.c cpu < text", "effort 0, against 20"}};
    const char *folder = scratch_path("");
    const char *headers = _i ? scratch_path("lib/include") : build_path("include");
    write_scratch("text", "Ert ion ert\n");
    shell_output(text("git archive " RELEASE " examples lib/include | tar -x -C '%s'", folder));
    for (int i = 0; i < COUNT_OF(programs); i++)
        assert_contains(shell_output(text(
                            "cd '%s' && cc -I'%s' examples/%s.c -L'%s' -lthrong -lm -o program && "
                            "LD_LIBRARY_PATH='%s' ./program %s",
                            folder, headers, programs[i][0], build_path("lib"), build_path("lib"),
                            programs[i][1])),
                        programs[i][2]);
    shell_output(text("cd '%sexamples/de_plugin' && cc -I'%s' -shared -fPIC de.c -o ../../de.so",
                      folder, headers));
    assert_ok(throng_context_load_plugin(own_context(), scratch_path("de.so")));
    ck_assert_double_lt(solved(solver_with(bowl_problem(5), "example-de", ""))->best_value, 1e-12);
}
END_TEST

void add_tests(void)
{
    glob("algorithms/*/", 0, NULL, &folders);
    glob("problems/*/", GLOB_APPEND, NULL, &folders);
    add_test(a_built_in_folder_builds_outside_the_tree_and_loads, (int)folders.gl_pathc);
    add_test(a_copy_of_the_default_method_is_compiled_and_searches_alike, 1);
    /* NOLINTNEXTLINE(cert-env33-c): an archive of the source has no history */
    const bool has_history = system("git cat-file -e " RELEASE " 2> /dev/null") == 0;
    add_data_test(add_unsanitized_test, has_history ? "." : "",
                  the_examples_of_the_last_release_build_and_run, 2);
}
