/* What earlier builds wrote must open for ever, on any machine. Never regenerate the version
 * folders: where a test here fails, the format or a method's state needs a migration.
 *
 * A new method adds a folder NAME to the latest versionN_checkpoints. In there, run a tiny search
 * with `--evals 300 --backend cpu --out NAME`, keep checkpoint, command.json and trace.csv, and set
 * the command's directory to ".". Choose a problem whose data need no libm, since they are hashed.
 */
#include <glob.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>

#include "command.h"
#include "outside.h"
#include "shell.h"
#include "solving.h"

#define CHECKPOINTS "tests/cli/version*_checkpoints"

static void copy_stored(const char *name, const char *destination)
{
    shell_output(text("cp -R 'tests/cli/%s/.' '%s'", name, scratch_path(destination)));
}

static const char *drawn(const char *arguments)
{
    throng_output(text("plot %s --output picture.svg", arguments));
    return read_whole(scratch_path("picture.svg"));
}

/* ---- Result folders ---- */

START_TEST(a_search_opens)
{
    copy_stored("version1", "folder");
    const char *picture = drawn("folder");
    assert_contains(picture, ">step, 2-D<");
    assert_contains(picture, ">error<");
    assert_contains(picture, ">0<");
    assert_contains(picture, "median and quartiles of 3 runs");
    ck_assert_str_eq(throng_output("eval step --solution folder/solution.csv"), "0\n");
}
END_TEST

START_TEST(a_clustering_opens)
{
    copy_stored("version1_clusters", "folder");
    assert_contains(drawn("folder"), ": 2 clusters<");
}
END_TEST

START_TEST(a_fit_opens)
{
    copy_stored("version1_fit", "folder");
    assert_contains(drawn("folder"), "well a<");
    assert_contains(drawn("folder --groups b"), "well b<");
}
END_TEST

START_TEST(a_suite_opens)
{
    copy_stored("version1_suite", "runs");
    const json_t *row = json_array_get(json_object_get(throng_json("summary runs"), "summary"), 0);
    assert_contains(read_whole(scratch_path("runs/summary.csv")),
                    text(",%g,%g,1,", number_at(row, "ert"), number_at(row, "targets_reached")));
    assert_contains(throng_output("plot runs --against seconds"), "runs/targets");
    throng_output("export runs");
    assert_contains(in_scratch("cat runs/coco/*/*.info"), "DIM = 2");
}
END_TEST

/* ---- Journals ---- */

START_TEST(an_unfinished_suite_goes_on)
{
    copy_stored("version1_unfinished_suite", "runs");
    const outcome ended = throng("resume runs --json");
    ck_assert_msg(ended.status == 0, "%s", ended.err);
    assert_contains(ended.err, "2 of 5 runs are done");
    const json_t *runs = json_object_get(parse_json(ended.out), "runs");
    ck_assert_uint_eq(json_array_size(runs), 5);
    ck_assert_double_eq(number_at(json_array_get(runs, 0), "best_value"), 80.671665090306163);
    assert_contains(throng_output("summary runs"), "pso");
}
END_TEST

START_TEST(a_suite_goes_on_with_an_option_that_is_now_refused)
{
    copy_stored("version1_idle_option", "runs");
    const outcome ended = throng("resume runs --json");
    ck_assert_msg(ended.status == 0, "%s", ended.err);
    ck_assert_uint_eq(json_array_size(json_object_get(parse_json(ended.out), "runs")), 3);
    assert_refused("bench bbob --algorithm pso:topology=ring:informants=5 --out other",
                   "no effect");
}
END_TEST

/* It was killed after 3 of its 12 evaluations, all in the first generation. */
START_TEST(a_program_is_not_asked_what_its_journal_holds)
{
    copy_stored("version1_program", "");
    setenv("CALLS", scratch_path("calls"), 1);
    ck_assert_double_eq(number_at(throng_json("resume folder"), "evaluations"), 12);
    ck_assert_str_eq(in_scratch("wc -l < calls"), "9\n");
    assert_contains(read_whole(scratch_path("folder/trace.csv")), "\n1,0,1,2609,");
}
END_TEST

/* ---- Checkpoints ---- */

static glob_t checkpoints;

/* With its siblings, among which are its input files. Returns its folder. */
static const char *copy_checkpoint(int index)
{
    char *path = dirname(checkpoints.gl_pathv[index]);
    const char *folder = text("%s", basename(path));
    copy_stored(basename(dirname(path)), "");
    return folder;
}

static const char *trace_of(const char *folder)
{
    return in_scratch(text("cut -d, -f1-4 '%s/trace.csv'", folder));
}

static double last_value(const char *trace)
{
    return strtod(strrchr(trace, ',') + 1, NULL);
}

/* The stored command, from its beginning and into the folder "afresh". */
static void search_afresh(const char *folder)
{
    const json_t *stored = parse_json(read_whole(scratch_path(text("%s/command.json", folder))));
    const json_t *words = json_object_get(stored, "arguments");
    const char *command = "";
    for (size_t i = 0; i + 1 < json_array_size(words); i++)
        command = text("%s %s", command, json_string_value(json_array_get(words, i)));
    throng_output(text("%s afresh", command));
}

START_TEST(a_checkpoint_goes_further)
{
    const char *folder = copy_checkpoint(_i);
    const char *stored = trace_of(folder);
    const json_t *result = throng_json(text("resume %s --evals 600", folder));
    const size_t runs = json_array_size(json_object_get(result, "runs"));
    ck_assert_double_eq(number_at(result, "evaluations"), 600.0 * (runs ? (double)runs : 1));
    ck_assert_str_eq(text_at(result, "stop_reason"), "evaluations");

    /* A build that retraces the stored search must also end where that does. This shows a state
     * whose sizes are the same, but whose meaning has changed. */
    search_afresh(folder);
    if (strcmp(trace_of("afresh"), stored) == 0) {
        throng_output("resume afresh --evals 600");
        const double expected = last_value(trace_of("afresh"));
        ck_assert_msg(fabs(last_value(trace_of(folder)) - expected) <= 1e-4 * fabs(expected),
                      "%s ends at %s, not at %g", folder, trace_of(folder), expected);
    }
}
END_TEST

/* The stored command gains a plugin, whose method hides the one that wrote the checkpoint. */
START_TEST(a_checkpoint_outlasts_a_new_option_and_state_array)
{
    const char *folder = copy_checkpoint(_i);
    const char *method = shell_output(
        text("grep -l 'name = \"%.*s\"' algorithms/*/*.c | xargs dirname | tr -d '\\n'",
             (int)strcspn(folder, "-"), folder));
    setenv("GROWN", build_outside(method, "original"), 1);
    in_scratch(text("cp -R %s grown && sed -i '0,/\"--algorithm\"/s||\"--plugin\", \"%s\", &|' "
                    "grown/command.json",
                    folder, build_path("tests/fixtures/grown_plugin.so")));
    throng_output(text("resume %s --evals 600", folder));
    throng_output("resume grown --evals 600");
    ck_assert_str_eq(trace_of("grown"), trace_of(folder));
    in_scratch("grep -q 'state added: 1000 bytes' grown/checkpoint");
    in_scratch("grep -q 'added: 0.5' grown/checkpoint");
}
END_TEST

/* Each value is what release 0.1.0 itself came to. It took 999999 as a length, and store_lat and
 * store_lon as coordinates in the plane. */
START_TEST(a_tour_goes_on_as_it_was_read)
{
    static const struct {
        const char *folder, *input;
        double value;
    } cases[] = {{"mmas-roads", "roads.csv", 1531},
                 {"ils-roads", "roads.csv", 8691419.1021117},
                 {"mmas-stores", "stores.csv", 89.49998262785337}};
    copy_stored("version1_checkpoints", "");
    throng_output(text("resume %s --evals 400", cases[_i].folder));
    const json_t *result = throng_json(text("resume %s --evals 600", cases[_i].folder));
    ck_assert_double_eq_tol(number_at(result, "best_value") / cases[_i].value, 1, 1e-12);
    assert_contains(text_at(result, "note"), "earlier release");
    in_scratch(text("sed -i '2s/$/1/' %s", cases[_i].input));
    assert_refused(text("resume %s", cases[_i].folder), "the objective has changed");
}
END_TEST

START_TEST(every_method_has_a_checkpoint)
{
    const throng_entry *method = NULL;
    for (int i = 0; (method = throng_context_entry(own_context(), THRONG_ALGORITHMS, i)); i++)
        assert_contains(shell_output(text("cat " CHECKPOINTS "/%s/command.json", method->name)),
                        text("\"--algorithm\",\n    \"%s\"", method->name));
}
END_TEST

START_TEST(the_library_takes_up_a_checkpoint)
{
    copy_stored("version1_checkpoints/pso", "pso");
    throng_solver *solver =
        solver_with(named_problem("rosenbrock", 3), "pso", "population=8 backend=cpu trace=on");
    assert_ok(throng_solver_set_checkpoint(solver, scratch_path("pso/checkpoint"), 0));
    ck_assert_str_eq(throng_solver_get(solver, "evals"), "300");
    assert_ok(throng_solver_step(solver));
    ck_assert_int_gt(throng_solver_result(solver)->evaluations, 300 - 8);
    const throng_result *result = solved(solver);
    ck_assert_int_eq(result->evaluations, 300);
    ck_assert_double_eq_tol(result->best_value, last_value(trace_of("pso")), 1e-9);
}
END_TEST

void add_tests(void)
{
    glob(CHECKPOINTS "/*/checkpoint", 0, NULL, &checkpoints);
    add_test(a_search_opens, 1);
    add_test(a_clustering_opens, 1);
    add_test(a_fit_opens, 1);
    add_test(a_suite_opens, 1);
    add_test(an_unfinished_suite_goes_on, 1);
    add_test(a_suite_goes_on_with_an_option_that_is_now_refused, 1);
    add_test(a_program_is_not_asked_what_its_journal_holds, 1);
    add_test(a_checkpoint_goes_further, (int)checkpoints.gl_pathc);
    add_test(a_checkpoint_outlasts_a_new_option_and_state_array, (int)checkpoints.gl_pathc);
    add_test(a_tour_goes_on_as_it_was_read, 3);
    add_test(every_method_has_a_checkpoint, 1);
    add_test(the_library_takes_up_a_checkpoint, 1);
}
