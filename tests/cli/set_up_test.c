/* Signals, stop requests and the time limit, before a search has begun. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "solving.h"

/* Where its arguments hold `word`, the compiler leaves a temporary file and waits for ever, in a
 * child that holds the pipe `busy` open. */
static void use_endless_compiler(const char *word)
{
    in_scratch("mkdir tmp && mkfifo busy");
    const char *compiler =
        write_scratch("endless-cc", text("#!/bin/sh\ncase \"$*\" in *%s*)\nmktemp\n"
                                         "sleep 1000 > '%s' &\nwait ;; esac\nexec cc \"$@\"\n",
                                         word, scratch_path("busy")));
    chmod(compiler, 0700);
    setenv("THRONG_CC", compiler, 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    setenv("TMPDIR", scratch_path("tmp"), 1);
    write_objective("my.c", "x[0]");
}

/* Returns once the other end is open. */
static int open_pipe(const char *name, int mode)
{
    const int pipe = open(scratch_path(name), mode | O_CLOEXEC);
    ck_assert_int_ge(pipe, 0);
    return pipe;
}

/* The test's own time limit ends a wait that is in vain. */
static void assert_nothing_is_left(int busy)
{
    ck_assert_int_eq(read(busy, &(char){0}, 1), 0);
    while (rmdir(scratch_path("tmp")) != 0) {
        ck_assert_int_eq(errno, ENOTEMPTY);
        usleep(10000);
    }
}

#define SOLVE "solve my.c --dim 1 --lower 0 --upper 1"

static const struct {
    const char *word, *arguments;
    int signal;
    const char *message;
} interruptions[] = {
    {"-shared", SOLVE " --out folder", SIGINT, "stopped before my.c was compiled"},
    {"-shared", SOLVE " --check", SIGTERM, "interrupted"},
    {"-shared", "eval my.c --at 1", SIGINT, "interrupted"},
    {"-dI", SOLVE, SIGINT, "interrupted"},
    {"-shared", "fit a.csv --model line.c --param a=0:9", SIGINT, "stopped before"},
};

START_TEST(a_signal_ends_the_compiler_too)
{
    use_endless_compiler(interruptions[_i].word);
    write_scratch("line.c",
                  "double model(const double *x, const double *p) { return p[0] * x[0]; }");
    write_scratch("a.csv", "x,y\n1,2\n2,5\n");
    const pid_t process = start_throng(interruptions[_i].arguments);
    const int busy = open_pipe("busy", O_RDONLY);
    kill(process, interruptions[_i].signal);
    const outcome ended = wait_for_throng(process);
    ck_assert_int_eq(ended.status, 128 + interruptions[_i].signal);
    assert_contains(ended.err, interruptions[_i].message);
    ck_assert(!scratch_exists("folder"));
    assert_nothing_is_left(busy);
}
END_TEST

START_TEST(the_time_limit_ends_the_compiler)
{
    use_endless_compiler(_i ? "-dI" : "-shared");
    const pid_t process = start_throng(SOLVE " --time 0.1");
    const int busy = open_pipe("busy", O_RDONLY);
    const outcome ended = wait_for_throng(process);
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "compiling my.c took more than 5 s");
    assert_nothing_is_left(busy);
}
END_TEST

START_TEST(a_signal_ends_the_reading_of_data)
{
    write_table_probe();
    in_scratch("mkfifo rows");
    const pid_t process = start_throng("solve probe.c --dim 1 --lower 0 --upper 1 --data t=rows");
    open_pipe("rows", O_WRONLY);
    kill(process, SIGINT);
    const outcome ended = wait_for_throng(process);
    ck_assert_int_eq(ended.status, 128 + SIGINT);
    assert_contains(ended.err, "interrupted");
}
END_TEST

typedef struct stopper {
    throng_solver *solver;
    const char *pipe;
    int busy;
} stopper;

static void *stop_once_busy(void *user)
{
    stopper *own = user;
    own->busy = open(own->pipe, O_RDONLY | O_CLOEXEC);
    throng_solver_request_stop(own->solver);
    return NULL;
}

START_TEST(a_request_from_another_thread_ends_the_compiler)
{
    use_endless_compiler("-shared");
    throng_problem *problem = box_problem(1);
    assert_ok(throng_problem_load_project(problem,
                                          (const char *[]){scratch_path("my.c"), "-D", "A", NULL}));
    stopper own = {solver_with(problem, NULL, ""), scratch_path("busy"), -1};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, stop_once_busy, &own), 0);
    assert_status(_i ? throng_solver_evaluate(own.solver, &(double){0}, 1, &(double){0})
                     : throng_solver_run(own.solver),
                  THRONG_ERROR_STOPPED, "my.c was compiled");
    pthread_join(thread, NULL);
    assert_nothing_is_left(own.busy);
}
END_TEST

/* It would inline 2^30 calls. */
START_TEST(the_time_limit_ends_nvrtc)
{
    const char *calls = "#include <math.h>\nstatic double f0(double a) { return sin(a); }\n";
    for (int i = 1; i <= 30; i++)
        calls = text("%sstatic inline __attribute__((always_inline)) double f%d(double a) "
                     "{ return f%d(f%d(a)); }\n",
                     calls, i, i - 1, i - 1);
    write_scratch("my.c",
                  text("%sdouble objective(const double *x, int n) { return f30(x[0]); }", calls));
    const outcome ended = throng(SOLVE " --backend cuda --check --time 1");
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "compiling my.c took more than 5 s");
}
END_TEST

/* The compiler takes longer than the time limit, and than the 5 s that an objective would get. */
START_TEST(compiling_is_outside_a_fits_time_limit)
{
    const char *compiler = write_scratch(
        "slow-cc", "#!/bin/sh\ncase \"$*\" in *-shared*) sleep 5.2 ;; esac\nexec cc \"$@\"\n");
    chmod(compiler, 0700);
    setenv("THRONG_CC", compiler, 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    write_scratch("line.c",
                  "double model(const double *x, const double *p) { return p[0] * x[0]; }");
    write_scratch("a.csv", "x,y\n1,2\n2,5\n");
    const outcome ended = wait_for_throng(
        start_throng("fit a.csv --model line.c --param a=0:9 --backend cpu --time 0.5"));
    ck_assert_int_eq(ended.status, 0);
    assert_contains(ended.out, "0.2, of 2 measurements"); /* the least sum, at a = 12/5 */
}
END_TEST

void add_tests(void)
{
    add_test(compiling_is_outside_a_fits_time_limit, 1);
    add_cuda_build_test(the_time_limit_ends_nvrtc, 1);
    add_test(a_signal_ends_the_compiler_too, COUNT_OF(interruptions));
    add_test(the_time_limit_ends_the_compiler, 2);
    add_test(a_signal_ends_the_reading_of_data, 1);
    add_test(a_request_from_another_thread_ends_the_compiler, 2);
}
