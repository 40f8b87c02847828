/* Giving up a call that never returns. The objective keeps its own account of what it has returned.
 */
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"
#include "relay.h"
#include "solving.h"

enum { DIM = 3 };

static struct {
    pthread_mutex_t lock;
    int calls_left, returned;
    double best, stuck_point[DIM];
    pthread_t stuck_thread;
    sem_t is_stuck;
} account = {.lock = PTHREAD_MUTEX_INITIALIZER, .best = INFINITY};

static _Noreturn void get_stuck(void)
{
    account.stuck_thread = pthread_self();
    sem_post(&account.is_stuck);
    for (;;)
        pause();
}

/* Once one call is stuck, all later ones are, so the account is final. */
static double objective(const double *x, int dim)
{
    const double value = bowl_at_ones(x, dim);
    usleep(20);
    pthread_mutex_lock(&account.lock);
    if (account.calls_left-- == 0) {
        memcpy(account.stuck_point, x, sizeof account.stuck_point);
        get_stuck();
    }
    account.returned++;
    account.best = fmin(account.best, value);
    pthread_mutex_unlock(&account.lock);
    return value;
}

static void *run(void *solver)
{
    throng_solver_run(solver);
    return NULL;
}

static void keep_stuck_call(const throng_call *call, void *kept)
{
    if (call->thread == (uintptr_t)account.stuck_thread)
        *(throng_call *)kept = *call;
}

/* Not by solver_with, since it must never be freed. */
static throng_solver *lasting_solver(throng_problem *problem, const char *method,
                                     const char *options)
{
    throng_solver *solver = NULL;
    assert_ok(throng_solver_create(problem, method, &solver));
    for (char *rest = (char *)text("%s", options); rest;) {
        char *value = strsep(&rest, " ");
        const char *name = strsep(&value, "=");
        assert_ok(throng_solver_set(solver, name, value));
    }
    return solver;
}

static throng_call run_until_stuck(throng_solver *solver)
{
    sem_init(&account.is_stuck, 0, 0);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, run, solver), 0);
    pthread_detach(thread);
    sem_wait(&account.is_stuck);
    throng_call call = {0};
    throng_visit_calls(keep_stuck_call, &call);
    ck_assert(call.thread);
    return call;
}

static const struct {
    const char *method, *options;
    int calls;
} searches[] = {{"pso", "threads=1", 0},
                {"pso", "threads=1", 17},
                {"auto", "threads=1", 333},
                {"cmaes", "threads=3 population=64", 333},
                {"de", "threads=3 runs=7", 777},
                {"de", "threads=1 local=pattern population=10", 6},
                {"de", "threads=3 local=pattern population=10", 333},
                {"pso", "threads=1 precision=f32", 333},
                {"pso", "threads=1 schedule=split", 17},
                {"de", "threads=3 schedule=split runs=3", 333}};

START_TEST(an_abandoned_search_has_every_evaluation_that_returned)
{
    throng_problem *problem = box_problem(DIM);
    assert_ok(throng_problem_set_function(problem, objective, THRONG_THREAD_SAFE));
    throng_solver *solver = lasting_solver(problem, searches[_i].method, searches[_i].options);
    account.calls_left = searches[_i].calls;
    throng_call call = run_until_stuck(solver);
    ck_assert_int_eq(call.is_first, searches[_i].calls == 0);
    ck_assert(!call.is_late);
    throng_solver_request_stop(solver);
    throng_visit_calls(keep_stuck_call, &call);
    ck_assert(call.is_late);

    const throng_abandoned *abandoned = NULL;
    assert_status(throng_abandon_call(call.id - 1, "stuck", &abandoned), THRONG_ERROR_ORDER,
                  "not under way");
    assert_ok(throng_abandon_call(call.id, "stuck", &abandoned));
    ck_assert_ptr_eq(abandoned->solver, solver);
    ck_assert_int_eq(abandoned->dim, DIM);
    ck_assert_mem_eq(abandoned->point, account.stuck_point, sizeof account.stuck_point);
    assert_status(throng_solver_run(solver), THRONG_ERROR_CALLBACK, "stuck");
    const throng_result *result = throng_solver_result(solver);
    ck_assert_int_eq(result->stop, THRONG_STOP_FAILED);
    ck_assert_int_eq(result->evaluations, account.returned);
    ck_assert_int_eq(result->invalid_evaluations, 0);
    if (account.returned == 0) {
        ck_assert_ptr_null(result->best_point);
        return;
    }
    ck_assert_double_eq(result->best_value, account.best);
    ck_assert_double_eq(bowl_at_ones(result->best_point, DIM), account.best);
}
END_TEST

/* ---- A device that is lost at its third launch, and then cannot be read ---- */

static const throng_backend *cpu;
static int launches;
static bool hangs;

static throng_status advance_device(void *session, int generations)
{
    if (++launches < 3)
        return cpu->advance(session, generations);
    if (hangs)
        get_stuck();
    return THRONG_ERROR_DEVICE;
}

static throng_status read_device(void *session, double *best_points, throng_trace_slot *traces)
{
    return launches < 3 ? cpu->read(session, best_points, traces) : THRONG_ERROR_DEVICE;
}

static throng_status add_device(const throng_host *host, throng_context *context)
{
    assert_ok(host->find_backend(context, "cpu", &cpu));
    static throng_backend device;
    device = *cpu;
    device.name = "fragile";
    device.advance = advance_device;
    device.read = read_device;
    return host->add_backend(context, &device);
}

START_TEST(a_lost_device_leaves_the_result_last_read)
{
    hangs = _i;
    assert_ok(load_as_plugin(add_device));
    throng_problem *problem =
        source_problem(1, "double objective(const double *x, int n) { return x[0] * x[0]; }");
    throng_solver *solver = hangs ? lasting_solver(problem, "pso", "backend=fragile")
                                  : solver_with(problem, "pso", "backend=fragile");
    const throng_abandoned *abandoned = NULL;
    if (hangs) {
        assert_ok(throng_abandon_call(run_until_stuck(solver).id, "stuck", &abandoned));
        ck_assert_ptr_null(abandoned->point);
    } else {
        assert_status(throng_solver_run(solver), THRONG_ERROR_DEVICE, "cpu back end");
    }
    const throng_result *result = throng_solver_result(solver);
    ck_assert_ptr_nonnull(result);
    ck_assert_int_eq(result->stop, THRONG_STOP_FAILED);
    ck_assert_int_gt(result->evaluations, 0);
    ck_assert_double_eq(result->best_value, result->best_point[0] * result->best_point[0]);
}
END_TEST

void add_tests(void)
{
    add_test(an_abandoned_search_has_every_evaluation_that_returned, COUNT_OF(searches));
    add_test(a_lost_device_leaves_the_result_last_read, 2);
}
