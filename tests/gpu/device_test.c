/* The card itself: its memory, its faults, and callbacks that work on it. */
#include <pthread.h>
#include <stdlib.h>

#include "harness.h"
#include "solving.h"

START_TEST(what_the_card_cannot_do_is_refused)
{
    throng_problem *problem = named_problem("sphere", 1000000);
    throng_solver *solver = solver_with(problem, "pso", "backend=cuda population=1e8");
    assert_status(throng_solver_run(solver), THRONG_ERROR_MEMORY, "MiB of GPU memory");
    assert_ok(throng_solver_set(solver, "device", "99"));
    assert_status(throng_solver_run(solver), THRONG_ERROR_UNAVAILABLE, "no GPU 99");
}
END_TEST

START_TEST(a_large_swarm_takes_little_beyond_its_state)
{
    enum { DIM = 128, POPULATION = 1 << 19 };
    throng_problem *problem = named_problem("sphere", DIM);
    throng_solver *solver = solver_with(
        problem, "pso", text("backend=cuda precision=f32 population=%d evals=9", POPULATION));
    assert_ok(throng_solver_run(solver));
    ck_assert_double_le((double)throng_solver_result(solver)->memory_bytes,
                        1.1 * 3 * POPULATION * DIM * sizeof(float));
}
END_TEST

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is the library's */
static int idle_callback(const double *points, int64_t count, int dim, double *values, void *stream,
                         void *user)
{
    (void)points, (void)count, (void)dim, (void)values, (void)stream;
    return *(const int *)user;
}

START_TEST(a_device_callback_that_fails_or_idles_is_reported)
{
    for (int returned = 0; returned <= 7; returned += 7) {
        throng_problem *problem = box_problem(3);
        assert_ok(throng_problem_set_device_callback(problem, idle_callback, &returned));
        throng_solver *solver = solver_with(problem, "pso", "evals=100");
        assert_status(throng_solver_run(solver),
                      returned ? THRONG_ERROR_CALLBACK : THRONG_ERROR_NO_VALID_POINT,
                      returned ? "returned 7" : "no valid point");
    }
}
END_TEST

START_TEST(a_callback_cannot_be_fused)
{
    throng_problem *problem = box_problem(3);
    assert_ok(throng_problem_set_device_callback(problem, idle_callback, NULL));
    throng_solver *solver = solver_with(problem, "pso", "schedule=resident");
    assert_status(throng_solver_check(solver), THRONG_ERROR_INPUT, "C source");
}
END_TEST

START_TEST(after_a_fault_solvers_fail_with_its_message)
{
    throng_problem *problem = source_problem(
        2, "#include <assert.h>\n"
           "double objective(const double *x, int n) { assert(x[0] > 9); return 0; }");
    for (int attempt = 0; attempt < 2; attempt++) {
        throng_solver *solver = solver_with(problem, "pso", "backend=cuda evals=1");
        assert_status(throng_solver_run(solver), THRONG_ERROR_DEVICE, "assert");
    }
}
END_TEST

static void *run_solver(void *solver)
{
    return throng_solver_run(solver) == THRONG_OK ? solver : NULL;
}

/* Each fills the card with blocks that wait for one another. */
START_TEST(solvers_on_several_threads_share_the_card)
{
    enum { THREADS = 3 };
    throng_problem *problem = named_problem("rastrigin", 32);
    throng_solver *solvers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        solvers[i] = solver_with(problem, "pso", "backend=cuda population=8192 evals=2e5");
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_solver, solvers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        void *finished = NULL;
        pthread_join(threads[i], &finished);
        ck_assert_ptr_nonnull(finished);
        ck_assert_double_eq(throng_solver_result(solvers[i])->best_value,
                            throng_solver_result(solvers[0])->best_value);
    }
}
END_TEST

void add_tests(void)
{
    add_gpu_test(what_the_card_cannot_do_is_refused, 1);
    add_gpu_test(a_large_swarm_takes_little_beyond_its_state, 1);
    add_gpu_test(a_device_callback_that_fails_or_idles_is_reported, 1);
    add_cuda_build_test(a_callback_cannot_be_fused, 1);
    if (!getenv("WRAPPER")) /* compute-sanitizer would rightly report the fault */
        add_gpu_test(after_a_fault_solvers_fail_with_its_message, 1);
    add_gpu_test(solvers_on_several_threads_share_the_card, 1);
}
