/* bench: what it runs, what it saves, and how it survives. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <throng/suites.h>

#include "command.h"

#define SMALL "bench bbob --problems 1,f8 --dim 2,3 --instances 1-2,9 --evals-per-dim 700 "
#define SHARED_INSTANCES "../shared/data/qaplib"

static json_t *runs_of(const char *arguments)
{
    return json_object_get(throng_json(arguments), "runs");
}

START_TEST(solve_repeats_each_search_from_the_manifest)
{
    const json_t *runs = runs_of(
        text(SMALL "--algorithm pso,aco:q=0.2:label=Ants --runs 2 --seed 5 --backend %s --out runs",
             test_backend()));
    ck_assert_uint_eq(json_array_size(runs), 2 * 2 * 2 * 3 * 2);
    const json_t *manifest = parse_json(read_whole(scratch_path("runs/manifest.json")));
    ck_assert(json_is_true(json_object_get(manifest, "complete")));
    ck_assert(!scratch_exists("runs/journal.jsonl") && !scratch_exists("runs/manifest.json.part"));
    for (size_t i = 2; i < 24; i += 7) {
        const json_t *search = json_array_get(json_object_get(manifest, "searches"), i);
        const char *again = text("solve %s --dim %g --algorithm %s", text_at(search, "problem"),
                                 number_at(search, "dim"), text_at(search, "algorithm"));
        const char *option = NULL;
        json_t *value = NULL;
        json_object_foreach (json_object_get(search, "options"), option, value)
            again = text("%s --set %s=%s", again, option, json_string_value(value));
        const json_t *repeated = json_array_get(runs_of(again), 1);
        const json_t *run = json_array_get(runs, 2 * i + 1);
        ck_assert_str_eq(text_at(run, "problem"), text_at(search, "problem"));
        ck_assert_str_eq(text_at(run, "algorithm"), i / 3 % 2 ? "Ants" : "pso");
        ck_assert_double_le(number_at(run, "evaluations"), 700 * number_at(run, "dim"));
        static const char *const keys[] = {"run", "best_value", "error", "evaluations"};
        for (int k = 0; k < COUNT_OF(keys); k++)
            ck_assert_double_eq(number_at(run, keys[k]), number_at(repeated, keys[k]));
    }
}
END_TEST

START_TEST(a_run_depends_on_neither_threads_nor_company)
{
    const char *suite =
        text("bench bbob --problems 8 --dim 3 --evals 900 --backend %s", test_backend());
    const json_t *runs = runs_of(text("%s --algorithm aco,pso --threads 5", suite));
    ck_assert(json_equal(runs, runs_of(text("%s --algorithm aco,pso --threads 1", suite))));
    const json_t *few =
        runs_of(text("%s --algorithm pso --instances 7,8 --set schedule=split", suite));
    ck_assert(json_equal(json_array_get(few, 1), json_array_get(runs, 15 + 7)));
}
END_TEST

START_TEST(the_classic_suite_has_every_classic_function_once)
{
    const json_t *runs = runs_of("bench classic --runs 1 --evals 50 --dim 4,5");
    ck_assert_uint_eq(json_array_size(runs), 23 + 13);
    size_t index = 0;
    size_t listed = 0;
    const json_t *family = NULL;
    json_array_foreach (throng_json("list problems"), index, family)
        if (json_array_size(json_object_get(family, "variants")) == 2)
            ck_assert_str_eq(text_at(json_array_get(runs, listed++), "problem"),
                             text_at(family, "name"));
    ck_assert_uint_eq(listed, 23);
    ck_assert_uint_eq(json_array_size(throng_json("list suites")), 9);
}
END_TEST

START_TEST(a_c_caller_lists_a_suite_as_the_command_does)
{
    const throng_suite *suite = throng_suite_at(_i);
    const char *method = strstr(suite->help, "objectives") ? "nsga2" : "pattern";
    const json_t *result =
        throng_json(text("bench %s --runs 1 --evals 1 --algorithm %s", suite->name, method));
    const json_t *rows = json_object_get(result, "summary");
    throng_context *context = NULL;
    assert_ok(throng_context_create(&context));
    size_t count = 0;
    for (; suite->problems[count]; count++) {
        const json_t *row = json_array_get(rows, count);
        ck_assert_str_eq(text_at(row, "problem"), suite->problems[count]);
        ck_assert_double_eq(number_at(row, "dim"),
                            throng_suite_dim(context, suite->problems[count], NULL));
        ck_assert_double_eq(number_at(row, "runs"), fmax(suite->instances, 1));
    }
    ck_assert_uint_eq(count, json_array_size(rows));
    ck_assert_int_eq(throng_suite_dim(context, "absent", NULL), 0);
    throng_context_free(context);

    double targets[THRONG_MAX_TARGETS];
    ck_assert_int_eq(throng_suite_targets(0, 1e-8, targets), 51);
    ck_assert_double_eq(targets[10], 1);
    ck_assert_int_eq(throng_suite_targets(0, 0, targets), THRONG_MAX_TARGETS);
    ck_assert_int_eq(throng_suite_targets(1, 0, targets), 22);
}
END_TEST

START_TEST(a_plugins_method_takes_part)
{
    const json_t *runs =
        runs_of(text(SMALL "--plugin '%s' --algorithm example-de,pso --target none",
                     build_path("examples/de.so")));
    ck_assert_str_eq(text_at(json_array_get(runs, 0), "algorithm"), "example-de");
    ck_assert_double_eq(number_at(json_array_get(runs, 0), "evaluations"), 1400);
}
END_TEST

/* ---- Continuing ---- */

#define LONGER                                                                                     \
    "bench bbob --problems 10,15 --evals 3e4 --instances 1-40 --algorithm pso --threads 2 "        \
    "--backend cpu"

static void wait_for_journal_lines(pid_t process, int wanted)
{
    for (int lines = 0; lines < wanted; usleep(1000)) {
        siginfo_t about = {0};
        waitid(P_PID, (id_t)process, &about, WEXITED | WNOHANG | WNOWAIT);
        ck_assert_msg(about.si_pid == 0, "it ended early: %s", read_whole(scratch_path(".err")));
        lines = 0;
        const char *journal = "runs/journal.jsonl";
        for (const char *at = scratch_exists(journal) ? read_whole(scratch_path(journal)) : ""; *at;
             at++)
            lines += *at == '\n';
    }
}

static const int signals[] = {SIGINT, SIGKILL};

START_TEST(an_interrupted_suite_continues_to_the_same_results)
{
    const pid_t process = start_throng(LONGER " --out runs");
    wait_for_journal_lines(process, 4);
    kill(process, signals[_i]);
    if (signals[_i] == SIGINT) {
        ck_assert_int_eq(wait_for_throng(process).status, 130);
        assert_contains(throng("summary runs").err, "unfinished");
    } else {
        waitpid(process, NULL, 0);
        assert_refused("plot runs", "was cut off");
    }
    assert_refused(LONGER " --seed 1 --out runs", "other settings (algorithms");

    /* A damaged line and a torn one cost only their own runs. */
    in_scratch(
        "sed -i '3s/trace/damage/' runs/journal.jsonl; printf '{\"sea' >> runs/journal.jsonl");
    const outcome continued = throng(LONGER " --out runs");
    ck_assert_int_eq(continued.status, 0);
    assert_contains(continued.err, "continuing the suite");
    throng_output(LONGER " --out unbroken");
    const char *timeless =
        "cd %s && cut -d, -f1-4 trace.csv runs.csv && cat solutions.csv summary.csv";
    ck_assert(strcmp(in_scratch(text(timeless, "runs")), in_scratch(text(timeless, "unbroken"))) ==
              0);
}
END_TEST

START_TEST(a_suite_in_progress_shows_a_bar_and_keeps_others_out)
{
    setenv("TERM", "xterm", 1);
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const char *endless =
        text("bench bbob --problems 24 --evals 1e12 --target none --backend %s --out runs",
             test_backend());
    const pid_t process = start_throng(text("%s 2>%s", endless, ptsname(terminal)));
    char shown[256] = "";
    while (!strstr(shown, "0 of 15 runs") || !strstr(shown, " left"))
        ck_assert_int_gt(read(terminal, memset(shown, 0, sizeof shown), sizeof shown - 1), 0);
    const outcome second = throng(endless);
    kill(process, SIGTERM);
    ck_assert_int_eq(wait_for_throng(process).status, 143);
    assert_contains(second.err, "another throng");
    ck_assert(!scratch_exists("runs")); /* it had nothing to keep */
}
END_TEST

START_TEST(a_finished_folder_is_never_written_again)
{
    const json_t *first = throng_json(SMALL "--out runs");
    const char *listing = "ls -l --full-time runs && cat runs/*";
    const char *before = in_scratch(listing);
    const outcome again = throng(SMALL "--out runs --json");
    assert_contains(again.err, "already");
    ck_assert(
        json_equal(json_object_get(parse_json(again.out), "runs"), json_object_get(first, "runs")));
    ck_assert(json_equal(json_object_get(throng_json("summary runs"), "summary"),
                         json_object_get(first, "summary")));
    assert_refused(SMALL "--out runs --runs 2", "other settings (runs)");
    ck_assert_int_eq(throng(SMALL "--out runs --seed 0e0 --backend CPU").status, 0);
    assert_refused(text(SMALL "--out runs --plugin '%s'", build_path("examples/de.so")), "plugin");
    assert_refused("solve sphere --out runs", "not empty");
    ck_assert(strcmp(in_scratch(listing), before) == 0);

    write_scratch("runs/journal.jsonl", "");
    assert_refused(SMALL "--out runs --runs 2", "throng bench bbob --problems 1,f8");

    throng_output("solve sphere --evals 5 --out solved");
    assert_refused(SMALL "--out solved", "not a suite");
    assert_refused(SMALL "--out .", "not empty");
}
END_TEST

START_TEST(a_full_disk_keeps_the_runs_so_far)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, limit.rlim_max});
    const outcome ended = throng(SMALL "--runs 3 --out runs");
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "cannot write to runs/journal.jsonl");
    const outcome continued = throng(SMALL "--runs 3 --out runs --json");
    assert_contains(continued.err, "continuing");
    ck_assert(
        json_equal(json_object_get(parse_json(continued.out), "runs"), runs_of(SMALL "--runs 3")));
}
END_TEST

/* ---- Folders of instances ---- */

#define ODD_NAME "=a_b 'c' \"d\", `e`"

/* The best of the six layouts costs 24. */
static const char three_items[] = "3\n0 5 2 5 0 3 2 3 0\n0 1 2 1 0 1 2 1 0\n";

static void write_suite(const char *best_known)
{
    mkdir(scratch_path("suite"), S_IRWXU);
    write_scratch("suite/first.dat", three_items);
    write_scratch("suite/first.sln", "3 24 1 2 3");
    write_scratch("suite/" ODD_NAME ".QAP", three_items);
    write_scratch("suite/best-known.csv", best_known);
}

static const char *const tables[] = {
    "name,size,value,proven\nfirst,3,24,yes\n\"=a_b 'c' \"\"d\"\", "
    "`e`\",3,20,no\nabsent,9,1,no\nfirst,3,,no\n",
    "Records\r\n\r\nValue;Name\r\n24,0;FIRST.dat\r\n\r\n20;\"=a_b 'c' \"\"d\"\", `e`\"\r\n",
};

START_TEST(a_folder_is_a_suite_and_its_copy_repeats_it)
{
    write_suite(tables[_i]);
    const char *options = text("--runs 2 --evals 300 --population 2 --backend %s", test_backend());
    const json_t *runs = runs_of(text("bench suite %s --out runs", options));
    ck_assert_uint_eq(json_array_size(runs), 4);
    ck_assert_str_eq(text_at(json_array_get(runs, 0), "problem"), ODD_NAME);
    ck_assert_double_eq(number_at(json_array_get(runs, 0), "error"), 4);
    ck_assert_str_eq(text_at(json_array_get(runs, 2), "stop_reason"), "target");
    ck_assert_double_eq(number_at(json_array_get(runs, 2), "error"), 0);
    assert_contains(read_whole(scratch_path("runs/summary.csv")),
                    "\"'=a_b 'c' \"\"d\"\", `e`\",\"tabu\",3,2,0.2,");
    assert_contains(read_whole(scratch_path("runs/solutions.csv")), "\n2,1,2,2\n");
    ck_assert(json_equal(runs, runs_of(text("bench runs/instances %s", options))));
    write_scratch("runs/instances/best-known.csv", "name,value\nfirst,30\n");
    throng(text("bench runs/instances %s --out lax", options));
    assert_refused("summary runs lax", "different best known values for first");
    if (strcmp(test_backend(), "cpu") != 0) /* the GPU's tests do without gnuplot */
        return;
    throng_output("plot runs --output picture.svg");
    assert_contains(read_whole(scratch_path("picture.svg")), ">" ODD_NAME ", 3 items<");
}
END_TEST

START_TEST(a_broken_file_loses_no_other_run_and_can_be_mended)
{
    write_suite("name,value\nbroken,24\nfirst,25\n");
    write_scratch("suite/broken.dat", "3\n1 2 x");
    const char *command = "bench suite --runs 2 --evals 300 --out runs --json";
    const outcome ended = throng(command);
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "tabu on broken: ");
    assert_contains(ended.err, ODD_NAME ".QAP is left out");
    assert_contains(ended.err, "found 24, which beats the best known value");
    ck_assert_uint_eq(json_array_size(json_object_get(parse_json(ended.out), "runs")), 2);
    ck_assert_uint_eq(json_array_size(json_object_get(parse_json(ended.out), "failures")), 1);

    write_scratch("suite/broken.dat", three_items);
    write_scratch("suite/first.dat", "3\n0 9 2 9 0 3 2 3 0\n0 1 2 1 0 1 2 1 0\n");
    assert_refused(command, "other settings (problems)");
    write_scratch("suite/first.dat", three_items);
    ck_assert_uint_eq(json_array_size(json_object_get(parse_json(throng(command).out), "runs")), 4);
}
END_TEST

START_TEST(a_method_that_runs_out_of_memory_loses_no_other_run)
{
    const outcome ended = throng("bench bbob --problems 1 --dim 1e5 --instances 1 --evals 9 "
                                 "--algorithm pso:population=1e8,pso --backend cpu --json");
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "1 of 2 runs are missing");
    ck_assert_uint_eq(json_array_size(json_object_get(parse_json(ended.out), "runs")), 1);
}
END_TEST

/* ---- Plugins' own kinds of problem ---- */

/* Of the weights 2, 5 and 9, only the first and the last add up to 11, and none to 13. */
START_TEST(a_plugins_files_are_a_suite_for_its_host_method)
{
    mkdir(scratch_path("suite"), S_IRWXU);
    write_scratch("suite/exact.subset", "11 2 5 9");
    write_scratch("suite/near.subset", "13 2 5 9");
    write_scratch("suite/best-known.csv", "name,value\nexact,0\nnear,1\n");
    const json_t *result =
        throng_json(text("bench suite --plugin '%s' --runs 2 --evals 200 --out runs",
                         build_path("examples/subset.so")));
    const json_t *overall = json_array_get(json_object_get(result, "overall"), 0);
    ck_assert_str_eq(text_at(overall, "algorithm"), "flip");
    ck_assert_double_eq(number_at(overall, "success_rate"), 1);
    assert_contains(read_whole(scratch_path("runs/solutions.csv")),
                    "\n1,0,1,1\n1,0,2,0\n1,0,3,1\n");
    ck_assert(json_equal(json_object_get(throng_json("summary runs"), "summary"),
                         json_object_get(result, "summary")));
    throng_output("plot runs --output picture.svg");
    assert_contains(read_whole(scratch_path("picture.svg")), ">exact, 3-D<");
    assert_refused("export runs", "for the suite bbob");
}
END_TEST

START_TEST(named_problems_are_a_suite)
{
    const char *plugin = text("--plugin '%s'", build_path("examples/subset.so"));
    const json_t *runs =
        runs_of(text("bench subset-sum %s --dim 5,6 --runs 1 --algorithm flip,de", plugin));
    ck_assert_uint_eq(json_array_size(runs), 4);
    ck_assert_double_eq(number_at(json_array_get(runs, 2), "dim"), 6);
    ck_assert_str_eq(text_at(json_array_get(runs, 2), "stop_reason"), "target");
    ck_assert_uint_eq(json_array_size(runs_of("bench branin,sphere --dim 3,4 --runs 1 --evals 9")),
                      3);
    assert_refused(
        text("bench hill:unknown --plugin '%s'", build_path("tests/fixtures/hill_plugin.so")),
        "no known optimum");
}
END_TEST

START_TEST(a_maximum_is_approached_from_below)
{
    mkdir(scratch_path("suite"), S_IRWXU);
    write_scratch("suite/low.hill", "8");
    write_scratch("suite/best-known.csv", "name,value\nlow,8\n");
    const json_t *result =
        throng_json(text("bench %s --plugin '%s' --algorithm pso --runs 1 --target 1e-3 --out runs",
                         _i ? "suite" : "hill", build_path("tests/fixtures/hill_plugin.so")));
    const json_t *run = json_array_get(json_object_get(result, "runs"), 0);
    ck_assert_str_eq(text_at(run, "stop_reason"), "target");
    ck_assert_double_eq(number_at(run, "error"), 8 - number_at(run, "best_value"));
    ck_assert_double_le(number_at(run, "error"), _i ? 8e-3 : 1e-3);
    const json_t *row = json_array_get(json_object_get(throng_json("summary runs"), "summary"), 0);
    ck_assert_double_eq(number_at(row, "success_rate"), 1);
    ck_assert_double_gt(number_at(row, "ert"), 10);
    ck_assert_double_le(number_at(row, "ert"), number_at(run, "evaluations"));
}
END_TEST

START_TEST(small_public_instances_reach_their_best_known_values)
{
    char *folder = realpath(SHARED_INSTANCES, NULL);
    const json_t *overall =
        json_object_get(throng_json(text("bench '%s' --problems '???12*'", folder)), "overall");
    free(folder);
    ck_assert_double_ge(number_at(json_array_get(overall, 0), "problems"), 5);
    ck_assert_double_eq(number_at(json_array_get(overall, 0), "success_rate"), 1);
}
END_TEST

static const char *const refusals[][2] = {
    {"cec", "neither a folder nor a suite"},
    {"sphere,cec", "unknown problem 'cec'"},
    {"sphere,sphere", "sphere twice"},
    {".", "needs a best-known.csv"},
    {"bbob --algorithm pso,swarm", "unknown algorithm 'swarm'"},
    {"bbob --algorithm pso,pso", "'pso' twice"},
    {"bbob --algorithm pso,", "NAME:OPTION=VALUE"},
    {"bbob --algorithm pso:ring", "OPTION=VALUE, not 'ring'"},
    {"bbob --algorithm pso:topology=ring,q=1", "pso has no option 'q'"},
    {"bbob --algorithm pso:runs=3", "see --runs"},
    {"bbob --algorithm aco,pso:population=1", "at least 2"},
    {"bbob --algorithm ga", "does not search real"},
    {"bbob --dim 1", "2 to 1000000"},
    {"bbob --dim 2,1025 --problems 1,10", "at most 1024"},
    {"bbob --instances 5-1", "not '5-1'"},
    {"bbob --instances 1-1e5", "at most 100000 runs"},
    {"bbob --problems 25", "'25' is none of the problems"},
    {"bbob --evals 5 --evals-per-dim 5", "one budget"},
    {"bbob --evals-per-dim 0", "at least 1"},
    {"bbob --target -1", "0 or more"},
    {"bbob --backend abacus", "unknown back end"},
    {"classic --instances 1", "no instances"},
    {"suite --dim 3", "sizes of their own"},
    {"suite --algorithm pso", "does not search permutations"},
};

START_TEST(bad_usage_is_refused_before_any_run)
{
    write_suite(tables[0]);
    assert_refused(text("bench %s --out runs", refusals[_i][0]), refusals[_i][1]);
    ck_assert(!scratch_exists("runs"));
}
END_TEST

void add_tests(void)
{
    add_backend_test(solve_repeats_each_search_from_the_manifest, 1);
    add_backend_test(a_run_depends_on_neither_threads_nor_company, 1);
    add_test(the_classic_suite_has_every_classic_function_once, 1);
    add_test(a_c_caller_lists_a_suite_as_the_command_does, 7);
    add_test(a_plugins_method_takes_part, 1);
    add_test(an_interrupted_suite_continues_to_the_same_results, COUNT_OF(signals));
    add_backend_test(a_suite_in_progress_shows_a_bar_and_keeps_others_out, 1);
    add_test(a_finished_folder_is_never_written_again, 1);
    add_test(a_full_disk_keeps_the_runs_so_far, 1);
    add_backend_test(a_folder_is_a_suite_and_its_copy_repeats_it, COUNT_OF(tables));
    add_test(a_broken_file_loses_no_other_run_and_can_be_mended, 1);
    add_test(a_method_that_runs_out_of_memory_loses_no_other_run, 1);
    add_test(a_plugins_files_are_a_suite_for_its_host_method, 1);
    add_test(named_problems_are_a_suite, 1);
    add_test(a_maximum_is_approached_from_below, 2);
    add_data_test(add_test, SHARED_INSTANCES, small_public_instances_reach_their_best_known_values,
                  1);
    add_test(bad_usage_is_refused_before_any_run, COUNT_OF(refusals));
}
