/* The library as a linker and a compiler meet it. */
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"
#include "shell.h"
#include "solving.h"

/* The names, one a line, that `nm options` lists and that pass `filter`. */
static const char *symbols(const char *options, const char *library, const char *filter)
{
    const char *list = scratch_path("symbols");
    shell_output(text("nm -P %s '%s' | awk 'NF > 1 { sub(/@.*/, \"\", $1); print $1 }' | sort -u "
                      "> '%s' && test -s '%s'",
                      options, build_path(library), list, list));
    return shell_output(text("%s '%s' || true", filter, list));
}

START_TEST(the_libraries_export_the_public_functions_and_nothing_else)
{
    const char *declared = shell_output(
        "find lib/include problems/include -name '*.h' ! -name mpi.h -exec cat {} + | tr '\\n' ' ' "
        "| "
        "grep -o 'THRONG_API [^;(#]*(' | grep -o 'throng_[a-z_0-9]*($' | tr -d '(' | sort");
    const char *not_sanitizers = "grep -v '^__odr_asan'";
    ck_assert_str_eq(symbols("-D --defined-only", "lib/libthrong.so", not_sanitizers), declared);
    ck_assert_str_eq(symbols("-g --defined-only", "lib/libthrong.a", not_sanitizers), declared);
}
END_TEST

START_TEST(the_library_cannot_print_exit_or_change_the_process)
{
    ck_assert_str_eq(
        symbols("-D --undefined-only", "lib/libthrong.so",
                "grep -xE 'stdout|stderr|(__)?printf(_chk)?|puts|perror|_?exit|abort|"
                "__assert_fail|signal|sigaction|setlocale|setenv|chdir|s?rand|strtok'"),
        "");
}
END_TEST

START_TEST(the_shared_library_has_a_soname_and_needs_no_cuda)
{
    const char *dynamic = shell_output(
        text("readelf -d '%s' | grep -E 'SONAME|NEEDED'", build_path("lib/libthrong.so")));
    assert_contains(dynamic, "[libthrong.so.0]");
    ck_assert(!strstr(dynamic, "libcuda") && !strstr(dynamic, "libnvrtc"));
    ck_assert_str_eq(throng_version(), THRONG_VERSION);
}
END_TEST

START_TEST(a_static_link_keeps_the_built_in_methods)
{
    const char *program = build_path("examples/minimize_static");
    ck_assert(!strstr(shell_output(text("readelf -d '%s'", program)), "libthrong"));
    assert_contains(shell_output(text("'%s'", program)), "f(1.0000, 3.0000)");
}
END_TEST

START_TEST(a_forked_child_can_search_after_its_parent_used_threads)
{
    const char *options = "population=4000 evals=4e4 threads=2";
    const double value =
        solved(solver_with(named_problem("rastrigin", 64), NULL, options))->best_value;
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(solved(solver_with(named_problem("rastrigin", 64), NULL, options))->best_value !=
              value);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
}
END_TEST

static const char *const languages[] = {"cc -std=c11 -x c", "c++ -std=c++17 -x c++",
                                        "c++ -std=c++17 -Ofast -x c++"};

static const char *extra_flags(const char *header)
{
    if (strcmp(header, "method.h") == 0) /* it declares the phases that a method defines */
        return "-fopenmp-simd -Wno-unused-function";
    if (strcmp(header, "mpi.h") == 0) /* MPI's own headers are not ours to judge */
        return "$(${MPICC:-mpicc} -show | tr ' ' '\\n' | sed -n 's/^-I/-isystem/p')";
    const bool is_for_kernels = strstr("objective.h ode.h team.h tours.h queue.h", header) != NULL;
    return is_for_kernels ? "-fopenmp-simd" : "-Wconversion";
}

START_TEST(each_public_header_compiles_alone_and_cleanly)
{
    char *rest =
        (char *)shell_output(text("cd '%s' && ls *.h support/*.h", build_path("include/throng")));
    assert_contains(rest, "throng.h\n");
    for (const char *header; *(header = strsep(&rest, "\n"));) {
        if (strcmp(header, "mpi.h") == 0 && access(build_path("bin/throng-mpi"), F_OK) != 0)
            continue;
        const char *file =
            write_scratch("use", text("#include <throng/%s>\n#include <math.h>\n", header));
        shell_output(text("%s -Wall -Wextra -pedantic -Werror %s -I'%s' -fsyntax-only '%s'",
                          languages[_i], extra_flags(header), build_path("include"), file));
    }
}
END_TEST

START_TEST(a_plugin_can_be_written_in_either_language)
{
    const char *file = write_scratch(
        "plugin", "#include <throng/plugin.h>\n"
                  "THRONG_PLUGIN(host, context)\n"
                  "{ (void)context; return host->fail(THRONG_ERROR_DEVICE, \"hello\"); }\n");
    const char *plugin = scratch_path("plugin.so");
    ck_assert_str_eq(shell_output(text("%s -Wall -Wextra -Ilib/include -shared -fPIC "
                                       "-fvisibility=hidden '%s' -o '%s'",
                                       languages[_i], file, plugin)),
                     "");
    assert_status(throng_context_load_plugin(own_context(), plugin), THRONG_ERROR_DEVICE, "hello");
}
END_TEST

START_TEST(a_plugin_for_a_later_release_is_refused)
{
    static const char *const additions[] = {"s/^    size_t shape_size;/& void (*added)(void);/",
                                            "s/^} throng_shape;/double added; &/"};
    write_scratch("plugin.c", "#include <throng/plugin.h>\n"
                              "THRONG_PLUGIN(host, context) { return THRONG_OK; }\n");
    shell_output(text("cp -R lib/include '%s' && cd '%s' && sed -i '%s' include/throng/plugin.h && "
                      "cc -Iinclude -shared -fPIC plugin.c -o plugin.so",
                      scratch_path(""), scratch_path(""), additions[_i]));
    assert_status(throng_context_load_plugin(own_context(), scratch_path("plugin.so")),
                  THRONG_ERROR_INPUT, "newer throng");
}
END_TEST

START_TEST(the_cuda_back_end_is_found_through_a_relative_link_and_after_a_chdir)
{
    write_scratch("use.c", "#include <stdio.h>\n#include <unistd.h>\n#include <throng/throng.h>\n"
                           "int main(void) { throng_context *context; char line[99];\n"
                           "return chdir(\"/\") || throng_context_create(&context) ||\n"
                           "puts(throng_context_describe(context, \"cuda\", 999, line, 99) ? "
                           "throng_last_error() : line) < 0; }\n");
    const char *said =
        shell_output(text("cp -R lib/include '%s' && cd '%s' && ln -s '%s' libthrong.so.0 && "
                          "cc -Iinclude use.c libthrong.so.0 -o use && LD_LIBRARY_PATH=. ./use",
                          scratch_path(""), scratch_path(""), build_path("lib/libthrong.so")));
    ck_assert_msg(*said && !strstr(said, "did not load"), "%s", said);
}
END_TEST

void add_tests(void)
{
    add_test(the_libraries_export_the_public_functions_and_nothing_else, 1);
    add_test(the_library_cannot_print_exit_or_change_the_process, 1);
    add_test(the_shared_library_has_a_soname_and_needs_no_cuda, 1);
    add_test(a_static_link_keeps_the_built_in_methods, 1);
    add_test(a_forked_child_can_search_after_its_parent_used_threads, 1);
    add_test(each_public_header_compiles_alone_and_cleanly, COUNT_OF(languages));
    add_test(a_plugin_for_a_later_release_is_refused, 2);
    add_data_test(add_unsanitized_test, build_path("lib/libthrong-cuda.so." THRONG_VERSION),
                  the_cuda_back_end_is_found_through_a_relative_link_and_after_a_chdir, 1);
    add_test(a_plugin_can_be_written_in_either_language, COUNT_OF(languages));
}
