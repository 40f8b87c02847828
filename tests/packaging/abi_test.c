/* What programs and plugins that were built earlier rely on. `make record-abi` records additions.
 */
#include "harness.h"
#include "shell.h"

#define ABI "tests/packaging/abi/"

static const char *symbol_changes(const char *filter)
{
    return shell_output(text(ABI "print-symbols '%s' | %s | " ABI "compare " ABI "symbols.txt",
                             build_path("lib/libthrong.so"), filter));
}

static const char *layout_changes(const char *headers)
{
    return shell_output(text("for record in layouts types; do " ABI "print-$record '%s' | " ABI
                             "compare " ABI "$record.txt; done",
                             headers));
}

START_TEST(the_exported_symbols_are_those_recorded)
{
    ck_assert_str_eq(symbol_changes("cat"), "");
}
END_TEST

START_TEST(the_mpi_library_exports_its_one_function)
{
    ck_assert_str_eq(
        shell_output(text(ABI "print-symbols '%s'", build_path("lib/libthrong-mpi.so"))),
        "throng_mpi_run\n");
}
END_TEST

START_TEST(a_lost_symbol_and_a_new_one_are_noticed)
{
    ck_assert_str_eq(symbol_changes("sed s/^throng_minimize$/throng_minimise/"),
                     "unrecorded: throng_minimise\nbreak: throng_minimize is gone\n");
}
END_TEST

START_TEST(the_types_and_enumerators_are_as_recorded)
{
    ck_assert_str_eq(layout_changes(build_path("include")), "");
}
END_TEST

static const struct {
    const char *edit, *finding;
    bool breaks;
} edits[] = {
    {"s/^} throng_result;/int added; &/", "unrecorded: field throng_result.added", false},
    {"s/^} throng_stop;/, THRONG_ADDED &/", "unrecorded: value THRONG_ADDED", false},
    {"s/^} throng_option;/int added; &/", "break: struct throng_option", true},
    {"s/^    bool defers;/& bool added;/", "break: field throng_method.added", true},
    {"s/^    throng_stop stop;/& int added;/", "break: field throng_result.added", true},
    {"s/int64_t restarts;/int restarts;/", "break: field throng_result.restarts", true},
    {"s/int64_t restarts;/double restarts;/", "break: type throng_result.restarts", true},
    {"s/^typedef double (.throng_function)/typedef float (*throng_function)/",
     "break: type throng_function", true},
    {"s/throng_problem_set_box(/&int added, /", "break: type throng_problem_set_box", true},
    {"/state_bytes/s/(const throng_shape .shape, int array)/(int array, const throng_shape "
     "*shape)/",
     "break: type throng_method.state_bytes", true},
    {"/define THRONG_SHORTEST_METERED/d", "break: macro THRONG_SHORTEST_METERED", true},
    {"s/THRONG_STOP_TIME,/THRONG_ADDED, &/", "break: value THRONG_STOP_TIME", true},
};

START_TEST(only_growth_at_the_end_is_no_break)
{
    const char *headers = scratch_path("include");
    shell_output(text("cp -R '%s' '%s' && cd '%s/throng' && sed -i '%s' throng.h plugin.h",
                      build_path("include"), headers, headers, edits[_i].edit));
    const char *changes = layout_changes(headers);
    assert_contains(changes, edits[_i].finding);
    ck_assert_int_eq(strstr(changes, "break:") != NULL, edits[_i].breaks);
}
END_TEST

void add_tests(void)
{
    add_test(the_exported_symbols_are_those_recorded, 1);
    add_data_test(add_test, build_path("lib/libthrong-mpi.so"),
                  the_mpi_library_exports_its_one_function, 1);
    add_test(a_lost_symbol_and_a_new_one_are_noticed, 1);
    if (sizeof(void *) == 8) { /* as in the record */
        add_test(the_types_and_enumerators_are_as_recorded, 1);
        add_test(only_growth_at_the_end_is_no_break, COUNT_OF(edits));
    }
}
