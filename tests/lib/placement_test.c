/* Which back end a job goes to. A stand-in named "cuda" shows that without a GPU. */
#include <stdlib.h>

#include "harness.h"
#include "relay.h"
#include "solving.h"

static const char source[] = "double objective(const double *x, int n) { return x[0]; }";

static const throng_backend *cpu;
static throng_status stand_in_status;

static throng_status open_stand_in(const throng_job *job, throng_run *runs,
                                   throng_placement *placement, void **session)
{
    if (stand_in_status != THRONG_OK)
        return job->host->fail(stand_in_status, "the stand-in declines");
    return cpu->open(job, runs, placement, session);
}

static throng_status add_stand_in(const throng_host *host, throng_context *context)
{
    assert_ok(host->find_backend(context, "cpu", &cpu));
    static throng_backend stand_in;
    stand_in = *cpu;
    stand_in.name = "cuda";
    stand_in.open = open_stand_in;
    return host->add_backend(context, &stand_in);
}

static const throng_result *after_one_step(throng_problem *problem, const char *options)
{
    throng_solver *solver = solver_with(problem, NULL, options);
    assert_ok(throng_solver_step(solver));
    return throng_solver_result(solver);
}

#define LARGE "population=4096 evals=1e9"

static const char *const decisions[][2] = {
    {"", "cpu"},
    {LARGE, "cuda"},
    {LARGE " threads=1", "cuda"},
    {LARGE " threads=16", "cuda"},
    {"population=40 runs=1000 evals=1e6", "cuda"},
    {"population=4096 time=60", "cuda"},
    {"population=4096 evals=1e4", "cpu"}, /* too short */
    {LARGE " time=0.1", "cpu"},
    {"population=20 evals=1e9", "cpu"}, /* too narrow */
    {LARGE " simd=portable", "cpu"},
    {LARGE " backend=cpu", "cpu"},
    {"backend=cuda", "cuda"},
};

START_TEST(auto_decides_from_sizes_and_limits)
{
    assert_ok(load_as_plugin(add_stand_in));
    for (int i = 0; i < COUNT_OF(decisions); i++) {
        const throng_result *result = after_one_step(source_problem(32, source), decisions[i][0]);
        ck_assert_msg(strcmp(result->backend, decisions[i][1]) == 0 && !result->note, "'%s': %s",
                      decisions[i][0], result->backend);
    }
    ck_assert_str_eq(after_one_step(bowl_problem(32), LARGE)->backend, "cpu");
}
END_TEST

/* On any machine of up to a few hundred cores. */
START_TEST(auto_weighs_the_work_of_a_heavy_objective)
{
    assert_ok(load_as_plugin(add_stand_in));
    const char *form = "#include <math.h>\ndouble objective(const double *x, int n) { double s = 0;"
                       "for (int i = 0; i < 200000; i++) %s; return s; }";
    const char *sum = text(form, "s += exp(-x[0] * x[0] * i)");
    const char *chain = text(form, "s = sin(s + x[0])");
    ck_assert_str_eq(after_one_step(source_problem(2, sum), "evals=1e7")->backend, "cuda");
    ck_assert_str_eq(after_one_step(source_problem(2, sum), "evals=100")->backend, "cpu");
    ck_assert_str_eq(after_one_step(source_problem(2, sum), "evals=1e7 time=0.2")->backend, "cpu");
    ck_assert_str_eq(after_one_step(source_problem(2, chain), "population=2 evals=1e7")->backend,
                     "cpu");
}
END_TEST

START_TEST(auto_says_why_it_passed_over_the_gpu)
{
    assert_ok(load_as_plugin(add_stand_in));
    stand_in_status = _i ? THRONG_ERROR_COMPILE : THRONG_ERROR_UNAVAILABLE;
    const throng_result *result = after_one_step(source_problem(32, source), LARGE);
    ck_assert_str_eq(result->backend, "cpu");
    ck_assert_str_eq(result->note, "the GPU was passed over: the stand-in declines");
}
END_TEST

START_TEST(a_passing_lack_of_memory_does_not_move_a_job)
{
    assert_ok(load_as_plugin(add_stand_in));
    stand_in_status = THRONG_ERROR_MEMORY;
    assert_status(throng_solver_step(solver_with(source_problem(32, source), NULL, LARGE)),
                  THRONG_ERROR_MEMORY, "declines");
}
END_TEST

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is the library's */
static int never_called(const double *points, int64_t count, int dim, double *values, void *stream,
                        void *user)
{
    (void)points, (void)count, (void)dim, (void)values, (void)stream, (void)user;
    abort();
}

START_TEST(what_needs_a_gpu_never_falls_back)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    throng_problem *on_device = box_problem(2);
    assert_ok(throng_problem_set_device_callback(on_device, never_called, NULL));
    throng_problem *const problems[] = {on_device, source_problem(2, source),
                                        source_problem(2, source)};
    const char *const options[] = {"", "schedule=resident", "schedule=streaming"};
    for (int i = 0; i < COUNT_OF(options); i++) {
        throng_solver *solver = solver_with(problems[i], NULL, options[i]);
        assert_status(throng_solver_run(solver), THRONG_ERROR_UNAVAILABLE, "");
        assert_ok(throng_solver_set(solver, "backend", "cpu"));
        assert_status(throng_solver_run(solver), THRONG_ERROR_INPUT, "the cuda back end");
    }

    double point[2] = {0};
    char line[80];
    throng_solver *solver = solver_with(problems[1], NULL, "backend=cuda");
    assert_status(throng_solver_evaluate(solver, point, 1, point), THRONG_ERROR_UNAVAILABLE, "");
    assert_status(throng_context_describe(own_context(), "cuda", 0, line, sizeof line),
                  THRONG_ERROR_UNAVAILABLE, "");
}
END_TEST

void add_tests(void)
{
    add_test(auto_decides_from_sizes_and_limits, 1);
    add_test(auto_weighs_the_work_of_a_heavy_objective, 1);
    add_test(auto_says_why_it_passed_over_the_gpu, 2);
    add_test(a_passing_lack_of_memory_does_not_move_a_job, 1);
    add_test(what_needs_a_gpu_never_falls_back, 1);
}
