/* Searches that are killed, stopped, damaged or starved of disk, and `throng resume`. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"

static bool is_running(pid_t process)
{
    siginfo_t about = {0};
    ck_assert_int_eq(waitid(P_PID, (id_t)process, &about, WEXITED | WNOHANG | WNOWAIT), 0);
    return about.si_pid == 0;
}

static int64_t checkpoint_stamp(const char *path)
{
    struct stat about = {0};
    stat(path, &about);
    return about.st_mtim.tv_sec * INT64_C(1000000000) + about.st_mtim.tv_nsec + about.st_size;
}

/* Until it has written so many checkpoints, or has ended. */
static pid_t start_and_watch(const char *arguments, int checkpoints)
{
    const char *path = scratch_path("folder/checkpoint");
    int64_t last = checkpoint_stamp(path);
    const pid_t process = start_throng(arguments);
    while (checkpoints > 0 && is_running(process)) {
        usleep(200);
        const int64_t now = checkpoint_stamp(path);
        checkpoints -= now != last;
        last = now;
    }
    return process;
}

static const char *outcome_in(const char *folder)
{
    return in_scratch(text("cd %s && cut -d, -f1-6 runs.csv && cut -d, -f1-4 trace.csv && cat "
                           "solution.csv points.csv 2>/dev/null | cksum",
                           folder));
}

static void write_inputs(void)
{
    in_scratch("awk 'BEGIN { srand(1); print 30; for (i = 0; i < 1800; i++) print int(99 * rand()) "
               "}' > qap.dat");
    in_scratch("awk 'BEGIN { srand(1); for (i = 0; i < 900; i++) print i % 7 + rand() \",\" rand() "
               "}' > points.csv");
    write_scratch("order.c",
                  "double objective(const int *p, int n) { double sum = 0;\n"
                  "for (int i = 1; i < n; i++) sum += (p[i] * p[i - 1] + i) % 17; return sum; }");
}

/* Between them: islands, a ranking by Thrust, the libraries' algebra, a local step, a batch of
 * runs, and every kind of problem. */
static const char *const searches[] = {
    "solve bbob:f24:i1 --population 320 --evals 1e5",
    "solve rastrigin:shifted --algorithm de --population 2500 --dim 8 --evals 2e5 --runs 2",
    "solve rosenbrock --algorithm cmaes --dim 130 --evals 3001",
    "solve ackley:shifted --algorithm aco-ps --evals 500001 --precision f32",
    "solve pressure-vessel --runs 3 --evals 3e4",
    "solve griewank:shifted --algorithm pso --population 2000 --evals 300001",
    "solve sphere:shifted --algorithm cfo --dim 8 --evals 5e4",
    "solve qap.dat --evals 1e5",
    "solve order.c --permutation --dim 20 --evals 3e5",
    "cluster points.csv --evals 5e4"};

/* Five seeded moments for each, with a checkpoint after every burst: many fall within a write. */
START_TEST(killed_searches_resume_to_the_unbroken_result)
{
    write_inputs();
    const char *search = text("%s --backend %s", searches[_i], test_backend());
    throng_output(text("%s --out unbroken --checkpoint none", search));
    unsigned seed = (unsigned)_i;
    for (int kills = 0; kills < 5;) {
        in_scratch("rm -rf folder");
        const char *command = text("%s --out folder --checkpoint 1e-9", search);
        for (int status = SIGKILL; kills < 5 && WIFSIGNALED(status); command = "resume folder") {
            const pid_t process = start_and_watch(command, 2);
            usleep((unsigned)rand_r(&seed) % 1500);
            kill(process, SIGKILL);
            ck_assert_int_eq(waitpid(process, &status, 0), process);
            ck_assert_msg(WIFSIGNALED(status) || status == 0, "%s",
                          read_whole(scratch_path(".err")));
            kills += WIFSIGNALED(status);
        }
        throng_output("resume folder");
        ck_assert(strcmp(outcome_in("folder"), outcome_in("unbroken")) == 0);
    }
}
END_TEST

START_TEST(a_signal_writes_a_checkpoint)
{
    const int number = _i ? SIGTERM : SIGINT;
    const pid_t process =
        start_and_watch("solve sphere --dim 3 --time 1000 --out folder --json", 1);
    assert_contains(in_scratch(text("! '%s' resume folder", build_path("bin/throng"))),
                    "another throng is at work");
    kill(process, number);
    waitpid(process, NULL, 0);
    const char *before = in_scratch("cut -d, -f4 folder/runs.csv | tail -1");
    assert_refused("resume folder --evals 1e9", "more time");
    assert_refused("resume folder --time 5", "can only grow");
    ck_assert_int_gt(strtol(before, NULL, 10), 0);
    in_scratch("grep -q 'state layout' folder/checkpoint"); /* it has the runs */
}
END_TEST

START_TEST(goes_further_from_anywhere_and_remembers_it)
{
    write_objective("my.c", "pow(x[0] - 1, 2) + 100 * pow(x[1] - x[0] * x[0], 2)");
    const json_t *first =
        throng_json("solve my.c --lower -5,-5 --upper 5 --set evals=50 --out folder");
    in_scratch(text("mkdir deep && cd deep && '%s' resume ../folder --evals 5000",
                    build_path("bin/throng")));
    const json_t *later = throng_json("resume folder");
    ck_assert_double_eq(number_at(later, "evaluations"), 5000);
    ck_assert(number_at(first, "best_value") > 1e-4 && number_at(later, "best_value") < 1e-12);
    assert_refused("resume folder --evals 4999", "the checkpoint's is 5000");
    throng_output("plot folder --output folder.svg");
}
END_TEST

START_TEST(a_time_limit_counts_from_the_first_beginning)
{
    const json_t *first = throng_json("solve sphere --time 0.05 --out folder");
    const json_t *same = throng_json("resume folder");
    ck_assert_double_eq(number_at(same, "evaluations"), number_at(first, "evaluations"));
    ck_assert_str_eq(text_at(same, "stop_reason"), "time");
    const double longer = number_at(same, "seconds") + 0.1;
    const json_t *later = throng_json(text("resume folder --time %g", longer));
    ck_assert_double_gt(number_at(later, "evaluations"), number_at(first, "evaluations"));
}
END_TEST

/* As after a generation that was cut short, the checkpoint is older than the results. */
START_TEST(results_outlast_a_resumption_that_ends_before_it_has_caught_up)
{
    throng_output("solve rastrigin --evals 100 --time 1e-9 --out folder");
    in_scratch("cp folder/checkpoint early");
    throng_output("resume folder --evals 1e4 --time 1000");
    in_scratch("cp early folder/checkpoint");
    const char *before = outcome_in("folder");
    assert_contains(throng("resume folder").err, "keeps its results");
    ck_assert_str_eq(outcome_in("folder"), before);
}
END_TEST

START_TEST(damage_and_changes_are_named_and_cost_nothing)
{
    static const char *const cases[][2] = {
        {"printf x | dd of=folder/checkpoint bs=1 seek=3000 conv=notrunc", "is damaged"},
        {"truncate -s -8 folder/checkpoint", "damaged or cut short"},
        {": > folder/checkpoint", "damaged or cut short"},
        {"printf 3 | dd of=folder/checkpoint bs=1 seek=18 conv=notrunc", "use a newer throng"},
        {"cp my.c folder/checkpoint", "not a checkpoint"},
        {"rm folder/checkpoint", "its checkpoint is gone"},
        {"echo '{' > folder/command.json", "command.json, line"},
        {"rm folder/command.json", "nothing to resume"},
        {"sed -i s/41/42/ my.c", "the objective has changed"},
        {"echo 2 > starts.csv", "a start has changed"},
        {"sed -i 's/\"77\"/\"78\"/' folder/command.json", "it has 'seed: 77', not 'seed: 78'"}};
    write_objective("my.c", "x[0] + 41");
    write_scratch("starts.csv", "1\n");
    throng_output("solve my.c --dim 1 --lower 0 --upper 5 --starts starts.csv --seed 77 --evals "
                  "500 --out folder");
    in_scratch(cases[_i][0]);
    const char *before = in_scratch("cksum folder/*");
    assert_refused("resume folder --evals 1000", cases[_i][1]);
    ck_assert_str_eq(in_scratch("cksum folder/*"), before);
}
END_TEST

/* A limit on a file's size stands in for a full disk. */
START_TEST(a_full_disk_spares_the_last_checkpoint)
{
    const char *search = "solve rastrigin --algorithm pso --population 500";
    throng_output(text("%s --evals 5000 --out folder", search));
    const char *before = in_scratch("cksum folder/checkpoint*");
    assert_contains(in_scratch(text("ulimit -f 50; '%s' resume folder --evals 1e4; [ $? = 1 ]",
                                    build_path("bin/throng"))),
                    "File too large; the one before it is still there");
    ck_assert_str_eq(in_scratch("cksum folder/checkpoint*"), before);
    ck_assert_double_eq(number_at(throng_json("resume folder --evals 1e4"), "best_value"),
                        number_at(throng_json(text("%s --evals 1e4", search)), "best_value"));
}
END_TEST

START_TEST(a_suite_resumes_too)
{
    const char *suite = "bench bbob --dim 5 --instances 1-2 --algorithm pso --threads 1";
    throng_output(text("%s --out unbroken", suite));
    const pid_t process = start_throng(text("%s --out folder", suite));
    in_scratch("until [ -e folder/command.json ]; do sleep 0.01; done");
    kill(process, SIGKILL);
    waitpid(process, NULL, 0);
    assert_refused("resume folder --evals 9", "as it began");
    ck_assert_int_eq(throng("resume folder").status, 0);
    in_scratch("cmp folder/solutions.csv unbroken/solutions.csv");
}
END_TEST

void add_tests(void)
{
    add_backend_test(killed_searches_resume_to_the_unbroken_result, COUNT_OF(searches));
    add_test(a_signal_writes_a_checkpoint, 2);
    add_test(goes_further_from_anywhere_and_remembers_it, 1);
    add_test(a_time_limit_counts_from_the_first_beginning, 1);
    add_test(results_outlast_a_resumption_that_ends_before_it_has_caught_up, 1);
    add_test(damage_and_changes_are_named_and_cost_nothing, 11);
    add_test(a_full_disk_spares_the_last_checkpoint, 1);
    add_test(a_suite_resumes_too, 1);
}
