/* throng-mpi, under mpirun on one machine. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "launcher.h"
#include "shell.h"

static pid_t start_on(int ranks, const char *arguments)
{
    allow_mpirun();
    return start_program(text("mpirun -n %d '%s'", ranks, build_path("bin/throng-mpi")), arguments);
}

static outcome on_ranks(int ranks, const char *arguments)
{
    return wait_for_throng(start_on(ranks, arguments));
}

static json_t *json_on(int ranks, const char *arguments)
{
    const outcome ended = on_ranks(ranks, text("%s --json", arguments));
    ck_assert_msg(ended.status == 0, "%s: status %d: %.2000s", arguments, ended.status, ended.err);
    return parse_json(ended.out);
}

static void assert_same_at(const json_t *one, const json_t *other, const char *key)
{
    ck_assert_msg(json_equal(json_object_get(one, key), json_object_get(other, key)),
                  "'%s' differs", key);
}

static void assert_same_search(const json_t *one, const json_t *other)
{
    assert_same_at(one, other, "best_solution");
    assert_same_at(one, other, "best_value");
    assert_same_at(one, other, "evaluations");
}

/* Apart from the columns of seconds. */
static void assert_same_tables(const char *one, const char *other)
{
    write_scratch("untimed.awk",
                  "BEGIN { FS = OFS = \",\" }\n"
                  "NR == 1 { for (i = 1; i <= NF; i++) if ($i ~ /seconds/) timed[i] = 1 }\n"
                  "{ for (i in timed) $i = \"\"; print }\n");
    in_scratch(text("for table in runs trace solutions summary; do"
                    " awk -f untimed.awk %s/$table.csv > one.txt && test -s one.txt &&"
                    " awk -f untimed.awk %s/$table.csv | cmp - one.txt || exit 1; done",
                    one, other));
}

static void wait_until(pid_t process, const char *condition)
{
    while (!*in_scratch(text("if %s; then echo yes; fi", condition))) {
        siginfo_t about = {0};
        ck_assert_int_eq(waitid(P_PID, (id_t)process, &about, WEXITED | WNOHANG | WNOWAIT), 0);
        ck_assert_msg(about.si_pid == 0, "it has ended: %s", read_whole(scratch_path(".err")));
        usleep(10000);
    }
}

/* ---- The same results ---- */

START_TEST(runs_on_ranks_find_the_same_fronts)
{
    const char *search = "solve beam --objectives price,sag --evals 500 --runs 3 --front-size 9";
    const json_t *alone = throng_json(text("%s --out alone", search));
    const json_t *divided = json_on(2, text("%s --out divided --output front.csv", search));
    ck_assert_uint_eq(json_array_size(json_object_get(divided, "front")), 9);
    assert_same_at(alone, divided, "front");
    assert_same_at(alone, divided, "hypervolume");
    in_scratch("cmp alone/fronts.csv divided/fronts.csv && cmp alone/front.csv front.csv");
}
END_TEST

START_TEST(a_suite_has_the_same_results_on_any_number_of_ranks)
{
    const bool on_cpu = strcmp(test_backend(), "cpu") == 0;
    const char *suite = text(
        "bench bbob --dim 3 --instances 1-2 --runs 2 --evals 600 --backend %s %s", test_backend(),
        on_cpu ? "--algorithm auto,pso" : "--algorithm pso --problems 1,15,21");
    throng_json(text("%s --out alone", suite));
    for (int ranks = 1; ranks <= 4; ranks *= 2) {
        const json_t *result =
            json_on(ranks, text("%s --out on-%d --threads %d", suite, ranks, ranks == 2 ? 3 : 1));
        ck_assert_double_eq(number_at(result, "ranks"), ranks);
        assert_same_tables("alone", text("on-%d", ranks));
    }
    assert_contains(on_ranks(2, text("%s --out alone", suite)).err, "has all the runs");
}
END_TEST

START_TEST(a_batch_has_the_same_runs_and_goes_further_on_other_ranks)
{
    const char *batch = "solve rastrigin --dim 4 --algorithm pso --runs 7";
    const json_t *dealt = json_on(3, text("%s --evals 500 --out dealt", batch));
    ck_assert_str_eq(text_at(dealt, "spread"), "runs");
    assert_same_at(dealt, throng_json(text("%s --evals 500", batch)), "runs");
    assert_same_at(json_on(2, "resume dealt --evals 900"),
                   throng_json(text("%s --evals 900", batch)), "runs");
    assert_contains(on_ranks(2, "resume dealt --time 9").err,
                    "in 7 blocks: that needs as many ranks");
    assert_refused("resume dealt", "resume it with throng-mpi");
}
END_TEST

START_TEST(islands_repeat_for_a_seed_and_a_number_of_ranks)
{
    const char *search = "solve rastrigin:rotated --dim 6 --algorithm pso --migration 5";
    const json_t *first = json_on(3, text("%s --evals 4000", search));
    ck_assert_str_eq(text_at(first, "spread"), "islands");
    ck_assert_double_eq(number_at(first, "evaluations"), 12000);
    json_on(3, text("%s --evals 1500 --out isles --threads 2", search));
    assert_same_at(first, json_on(3, "resume isles --evals 4000"), "runs");
    const json_t *apart =
        throng_json("solve rastrigin:rotated --dim 6 --algorithm pso --runs 3 --evals 4000");
    ck_assert(!json_equal(json_object_get(first, "runs"), json_object_get(apart, "runs")));
    const outcome other = on_ranks(2, "resume isles");
    ck_assert_int_eq(other.status, 2);
    assert_contains(other.err, "it has 'ranks: 3', not 'ranks: 2'");
}
END_TEST

/* As in stored_test.c, these are never regenerated. */
START_TEST(stored_checkpoints_go_further)
{
    shell_output(text("cp -R tests/cli/version1_ranks/%s '%s'", _i ? "islands" : "runs",
                      scratch_path("stored")));
    const json_t *result = json_on(2, "resume stored --evals 600");
    ck_assert_double_eq(number_at(result, "evaluations"), _i ? 1200 : 1800);
    ck_assert_str_eq(text_at(result, "stop_reason"), "evaluations");
}
END_TEST

/* It notes each call, fails at some points, and kills its rank once a file says so. */
static const char *write_simulator(void)
{
    write_scratch("sim.sh",
                  text("#!/bin/sh\n"
                       "echo \"$PPID\" >> '%1$s/calls'\n"
                       "[ \"$(wc -l < '%1$s/calls')\" -gt 25 ] && rm '%1$s/crash' 2> /dev/null &&"
                       " kill -KILL $PPID\n"
                       "awk '$1 > 1.5 { exit 3 } { print ($1 - 1)^2 + $2^2, $2 - $1 }' \"$1\"\n",
                       scratch_path("")));
    in_scratch("chmod +x sim.sh");
    return "solve --command ./sim.sh --lower -2,-2 --upper 2 --algorithm de --population 12 "
           "--evals 60";
}

START_TEST(a_program_is_farmed_out_and_finds_the_same)
{
    const char *search = write_simulator();
    const json_t *farmed = json_on(3, text("%s --workers 2", search));
    ck_assert_str_eq(in_scratch("wc -l < calls; sort -u calls | wc -l"), "60\n3\n");
    assert_contains(text_at(farmed, "first_failure"), "exited with status 3");
    const json_t *alone = parse_json(throng(text("%s --json", search)).out);
    assert_same_search(farmed, alone);
    assert_same_at(farmed, alone, "invalid_evaluations");
}
END_TEST

/* ---- Failures ---- */

START_TEST(a_killed_rank_ends_the_job_and_no_finished_evaluation_is_repeated)
{
    const char *search =
        text("%s --spread %s", write_simulator(), _i ? "islands --migration 2" : "evaluations");
    write_scratch("crash", "");
    ck_assert_int_ne(on_ranks(2, text("%s --out killed", search)).status, 0);
    const json_t *resumed = json_on(2, "resume killed");
    in_scratch(text("test $(wc -l < calls) -le %d", (_i ? 120 : 60) + 2));
    assert_same_search(resumed, json_on(2, search));
}
END_TEST

START_TEST(a_rank_that_cannot_run_the_program_ends_the_job)
{
    write_scratch("sim.sh", "#!/bin/sh\n[ -z \"$UNLICENSED\" ] || exit 3\nsleep 0.01\necho 1\n");
    in_scratch("chmod +x sim.sh");
    const char *search =
        "solve --command ./sim.sh --lower 0,0 --upper 1 --algorithm pso --evals 1e4 --json";
    const outcome ended = on_ranks(2, text("%s : -n 1 env UNLICENSED=1 '%s' %s", search,
                                           build_path("bin/throng-mpi"), search));
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "and the others did not: on rank 2, in evaluation");
    ck_assert_str_eq(text_at(parse_json(ended.out), "stop_reason"), "failed");
}
END_TEST

START_TEST(a_stop_before_the_first_value_ends_the_job)
{
    static const char *const ways[] = {"islands", "runs --runs 2", "evaluations"};
    write_scratch("sim.sh", "#!/bin/sh\nsleep 1000\n");
    in_scratch("chmod +x sim.sh");
    const outcome ended = on_ranks(
        2, text("solve --command ./sim.sh --lower 0,0 --upper 1 --time 0.1 --spread %s", ways[_i]));
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "no evaluation had finished");
}
END_TEST

START_TEST(ranks_with_different_subcommands_are_refused)
{
    const outcome ended =
        on_ranks(1, text("solve sphere : -n 1 '%s' list", build_path("bin/throng-mpi")));
    ck_assert_int_eq(ended.status, 2);
    assert_contains(ended.err, "on rank 1: the subcommand is 'list'");
}
END_TEST

/* An island's last checkpoint is from just before its last generation, however the others fare. */
START_TEST(every_island_is_saved_until_its_end)
{
    const char *search = "solve bbob:f24:i1 --dim 5 --seed 1 --evals 30000 --migration 20";
    const json_t *first = json_on(3, text("%s --out isles", search));
    /* The head has the evaluations, after the heading, the back end's name and five numbers. */
    ck_assert_str_eq(
        in_scratch("for part in isles/checkpoint.parts/island-*; do"
                   " od -A n -t d8 -j 128 -N 8 $part | awk '{ print ($1 > 29000) }'; done"),
        "1\n1\n1\n");
    assert_same_at(first, json_on(3, "resume isles"), "runs");
    assert_same_at(first, json_on(3, search), "runs");
}
END_TEST

START_TEST(a_failed_card_ends_a_suite_which_then_goes_on)
{
    const char *suite =
        text("bench bbob --dim 3 --instances 1-3 --evals 20000 --algorithm pso --threads 1 "
             "--backend cards --plugin '%s'",
             build_path("tests/fixtures/cards_plugin.so"));
    write_scratch("card-fails", "");
    const outcome failed = on_ranks(3, text("%s --out broken", suite));
    ck_assert_int_eq(failed.status, 1);
    assert_contains(failed.err, "on rank 1: card 1 has failed");
    assert_contains(failed.err, "runs are missing");
    in_scratch("rm card-fails");
    ck_assert(
        json_is_true(json_object_get(json_on(2, text("%s --out broken", suite)), "complete")));
    throng_json(text("%s --out whole", suite));
    assert_same_tables("whole", "broken");
}
END_TEST

START_TEST(a_file_that_one_rank_lacks_or_has_otherwise_is_named)
{
    write_objective("my.c", "x[0] * x[0]");
    in_scratch(_i ? "mkdir node && sed 's/x\\[0\\];/x[1];/' my.c > node/my.c" : "mkdir node");
    const char *search = "solve my.c --dim 2 --lower -1 --upper 1 --out folder";
    const outcome ended = on_ranks(
        1, text("%s : -n 1 -wdir node '%s' %s", search, build_path("bin/throng-mpi"), search));
    ck_assert_int_eq(ended.status, 2);
    assert_contains(ended.err,
                    _i ? "throng: on rank 1: the problem differs from rank 0's: the objective"
                       : "throng: on rank 1: cannot read");
    ck_assert_msg(!*ended.out && !scratch_exists("folder"), "%s", in_scratch("ls -R"));
}
END_TEST

START_TEST(a_search_that_comes_to_nothing_leaves_no_folder)
{
    static const char *const searches[] = {"my.c --runs 3", "my.c",
                                           "--command false --spread runs --runs 2",
                                           "--command false --spread islands", "--command false"};
    write_objective("my.c", "y");
    const outcome ended =
        on_ranks(2, text("solve %s --dim 2 --lower 0 --upper 1 --out folder", searches[_i]));
    ck_assert_int_eq(ended.status, _i < 2 ? 2 : 1);
    assert_contains(ended.err, _i < 2 ? "my.c:4" : "exited with status 1");
    ck_assert_msg(!scratch_exists("folder"), "%s", in_scratch("ls -R"));
}
END_TEST

START_TEST(a_mistake_is_told_once)
{
    static const char *const mistakes[] = {"solve nothing",
                                           "bench bbob --algorithm pso:local_evals=9", "plot"};
    const outcome ended = on_ranks(3, mistakes[_i]);
    ck_assert_int_eq(ended.status, 2);
    const char *first = strstr(ended.err, "throng: ");
    ck_assert_msg(first && !strstr(first + 1, "throng: "), "%s", ended.err);
}
END_TEST

START_TEST(a_signal_to_one_rank_ends_all_with_results)
{
    static const char *const ways[] = {"islands", "runs --runs 5", "evaluations"};
    const pid_t launcher = start_on(
        2, text("solve sphere --algorithm pso --evals 1e18 --json --out folder --spread %s",
                ways[_i]));
    wait_until(launcher, "test -e folder/checkpoint");
    in_scratch(
        "for process in /proc/[0-9]*; do [ $process/cwd -ef . ] &&"
        " grep -qsx throng-mpi $process/comm && rank=${process##*/}; done; kill -TERM $rank");
    const outcome ended = wait_for_throng(launcher);
    ck_assert_str_eq(text_at(parse_json(ended.out), "stop_reason"), "requested");
    ck_assert_int_eq(ended.status, 143);
    ck_assert(scratch_exists("folder/manifest.json"));
    assert_contains(ended.err, "'throng-mpi resume folder' continues");
}
END_TEST

START_TEST(other_work_is_done_once)
{
    write_scratch("a.csv", "x,y\n1,2\n2,4\n3,6.1\n");
    const outcome ended = on_ranks(2, "fit a.csv --model 'y = a*x' --param a=0:9 --json");
    ck_assert_int_eq(ended.status, 0);
    assert_same_at(parse_json(ended.out), throng_json("fit a.csv --model 'y = a*x' --param a=0:9"),
                   "rss");
    assert_contains(ended.err, "rank 0 does it alone");
}
END_TEST

START_TEST(the_plain_command_has_no_ranks)
{
    assert_refused("solve sphere --spread islands", "throng-mpi");
    assert_refused("solve sphere --migration 5", "throng-mpi");
}
END_TEST

void add_tests(void)
{
    add_mpi_test(add_backend_test, a_suite_has_the_same_results_on_any_number_of_ranks, 1);
    add_mpi_test(add_test, a_batch_has_the_same_runs_and_goes_further_on_other_ranks, 1);
    add_mpi_test(add_test, runs_on_ranks_find_the_same_fronts, 1);
    add_mpi_test(add_test, islands_repeat_for_a_seed_and_a_number_of_ranks, 1);
    add_mpi_test(add_test, stored_checkpoints_go_further, 2);
    add_mpi_test(add_test, a_program_is_farmed_out_and_finds_the_same, 1);
    add_mpi_test(add_test, a_killed_rank_ends_the_job_and_no_finished_evaluation_is_repeated, 2);
    add_mpi_test(add_test, a_rank_that_cannot_run_the_program_ends_the_job, 1);
    add_mpi_test(add_test, a_stop_before_the_first_value_ends_the_job, 3);
    add_mpi_test(add_test, ranks_with_different_subcommands_are_refused, 1);
    add_mpi_test(add_test, every_island_is_saved_until_its_end, 1);
    add_mpi_test(add_test, a_failed_card_ends_a_suite_which_then_goes_on, 1);
    add_mpi_test(add_test, a_file_that_one_rank_lacks_or_has_otherwise_is_named, 2);
    add_mpi_test(add_test, a_search_that_comes_to_nothing_leaves_no_folder, 5);
    add_mpi_test(add_test, a_mistake_is_told_once, 3);
    add_mpi_test(add_test, a_signal_to_one_rank_ends_all_with_results, 3);
    add_mpi_test(add_test, other_work_is_done_once, 1);
    add_test(the_plain_command_has_no_ranks, 1);
}
