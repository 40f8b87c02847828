/* The code cache saves compilations, and no state of it can cost more than time. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "harness.h"
#include "shell.h"
#include "solving.h"

static const char source[] = "double objective(const double *x, int n) { return 3 * x[0]; }";
static const double at[] = {2};

/* An empty cache, and a compiler that logs each compilation and has a version file. Without
 * libclang, a source has one entry: its code. */
static void start_afresh(void)
{
    const char *compiler = write_scratch(
        "logging-cc", text("#!/bin/sh\n[ \"$1\" = -v ] && exec cat '%s'\n"
                           "case \"$*\" in *-shared*) echo >> '%s' ;; esac\nexec cc \"$@\"\n",
                           write_scratch("version", "1"), write_scratch("log", "")));
    chmod(compiler, 0700);
    setenv("THRONG_CC", compiler, 1);
    setenv("THRONG_LIBCLANG", "/nonexistent", 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
}

static int compilations(void)
{
    return (int)strlen(read_whole(scratch_path("log")));
}

/* Returns how many compilations that took. */
static int use_source(const char *options)
{
    const int before = compilations();
    ck_assert_double_eq(value_at(solver_with(source_problem(1, source), NULL, options), at), 6);
    return compilations() - before;
}

/* Among the entries of compiled code alone. */
static const char *in_cache(const char *command)
{
    return shell_output(
        text("cd '%s' && rm -f $(grep -L ELF *) && %s", scratch_path("cache/throng"), command));
}

START_TEST(a_source_is_compiled_once_per_precision_and_compiler)
{
    start_afresh();
    ck_assert_int_eq(use_source(""), 1);
    ck_assert_int_eq(use_source("seed=5 population=9"), 0);
    ck_assert_int_eq(use_source("precision=f32"), 1);
    write_scratch("version", "2");
    ck_assert_int_eq(use_source(""), 1);
    ck_assert_str_eq(in_cache("stat -c %a . *"), "700\n600\n600\n600\n");
}
END_TEST

static const char *const damages[] = {
    "truncate -s 0 *",
    "truncate -s -1 *",
    "truncate -s 2000 *",
    "echo more >> \"$(ls)\"",
    "printf damage | dd of=\"$(ls)\" bs=1 seek=100 conv=notrunc",
};

START_TEST(a_damaged_entry_is_replaced)
{
    start_afresh();
    use_source("");
    in_cache(damages[_i]);
    ck_assert_int_eq(use_source(""), 1);
    ck_assert_int_eq(use_source(""), 0);
}
END_TEST

START_TEST(another_sources_entry_is_not_mistaken_for_it)
{
    start_afresh();
    const char *other = "double objective(const double *x, int n) { return 4 * x[0]; }";
    ck_assert_double_eq(value_at(solver_with(source_problem(1, other), NULL, ""), at), 8);
    in_cache("mv * ../other");
    use_source("");
    in_cache("cp ../other *");
    ck_assert_int_eq(use_source(""), 1);
}
END_TEST

/* Obstacles that hold for root too, unlike permissions. */
static const char *const obstacles[] = {
    "entry=$(ls) && rm $entry && mkdir $entry", "cd .. && rm -r throng && touch throng",
    "cd ../.. && rm -r cache && touch cache", "chmod 777 .", /* others could plant code in it */
};

START_TEST(an_unusable_cache_costs_only_time)
{
    start_afresh();
    use_source("");
    in_cache(obstacles[_i]);
    ck_assert_int_eq(use_source("") + use_source(""), 2);
}
END_TEST

START_TEST(the_cache_falls_back_to_the_home_folder_and_then_to_none)
{
    start_afresh();
    setenv("XDG_CACHE_HOME", "relative", 1);
    setenv("HOME", scratch_path(""), 1);
    ck_assert_int_eq(use_source("") + use_source(""), 1);
    ck_assert_str_eq(shell_output("grep -l ELF ~/.cache/throng/* | wc -l"), "1\n");
    unsetenv("HOME");
    ck_assert_int_eq(use_source(""), 1);
}
END_TEST

typedef struct contender {
    pthread_t thread;
    throng_solver *solver;
    throng_status status;
    double value;
} contender;

static void *contend(void *user)
{
    contender *own = user;
    own->status = throng_solver_evaluate(own->solver, at, 1, &own->value);
    return NULL;
}

START_TEST(contenders_all_succeed_and_leave_one_whole_entry)
{
    start_afresh();
    throng_problem *problem = source_problem(1, source);
    contender contenders[6];
    for (int i = 0; i < COUNT_OF(contenders); i++)
        contenders[i].solver = solver_with(problem, NULL, "");
    for (int i = 0; i < COUNT_OF(contenders); i++)
        ck_assert_int_eq(pthread_create(&contenders[i].thread, NULL, contend, &contenders[i]), 0);
    for (int i = 0; i < COUNT_OF(contenders); i++) {
        pthread_join(contenders[i].thread, NULL);
        ck_assert(contenders[i].status == THRONG_OK && contenders[i].value == 6);
    }
    ck_assert_str_eq(in_cache("ls | wc -l"), "1\n");
    ck_assert_int_eq(use_source(""), 0);
}
END_TEST

void add_tests(void)
{
    add_test(a_source_is_compiled_once_per_precision_and_compiler, 1);
    add_test(a_damaged_entry_is_replaced, COUNT_OF(damages));
    add_test(another_sources_entry_is_not_mistaken_for_it, 1);
    add_test(an_unusable_cache_costs_only_time, COUNT_OF(obstacles));
    add_test(the_cache_falls_back_to_the_home_folder_and_then_to_none, 1);
    add_test(contenders_all_succeed_and_leave_one_whole_entry, 1);
}
