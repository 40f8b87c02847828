/* The promises that take several searches to show. judge.c holds every search to the others: the
 * bounds, the budget, the best point, invalid values, the start, prompt stops and the back end. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "trial.h"

/* Methods that use the sizes of values, not just their order. A new one adds its name here. */
static const char *const not_rank_based[] = {NULL};

static bool is_rank_based(const char *method)
{
    for (const char *const *name = not_rank_based; *name; name++)
        if (strcmp(*name, method) == 0)
            return false;
    return true;
}

/* So what is witnessed of callbacks holds for sources too. */
START_TEST(every_form_of_objective_takes_the_same_path)
{
    EACH_TRIAL (t, _i) {
        t.shape = TERRACES;
        t.lower = -100;
        t.upper = 300;
        t.evals = 1003;
        t.runs = 2;
        trial reference = t;
        reference.setup = (setup){.form = CALLBACK, .f32 = t.setup.f32, .schedule = "split"};
        reference.padded = t.setup.form == PLAIN_SOURCE;
        const outcome own = run_trial(&t);
        const outcome expected = run_trial(&reference);
        expect(&t, same_path(&own, &expected) && own.best_value == expected.best_value);
    }
}
END_TEST

/* The budget ends within a round of the third generation. */
START_TEST(any_method_takes_a_local_step_alike_in_every_form)
{
    EACH_TRIAL (t, _i) {
        if (!on_the_cpu() && !t.setup.for_long_runs)
            continue;
        t.shape = TERRACES;
        t.lower = -100;
        t.upper = 300;
        t.population = 150;
        t.local_evals = 6;
        t.evals = 2 * 150 * 7 + 500;
        trial reference = t;
        reference.setup = (setup){.form = ASK_TELL, .f32 = t.setup.f32, .schedule = "auto"};
        reference.padded = t.setup.form == PLAIN_SOURCE;
        const outcome own = run_trial(&t);
        const outcome expected = run_trial(&reference);
        expect(&t, same_path(&own, &expected) && own.best_value == expected.best_value);
    }
}
END_TEST

START_TEST(scoring_the_result_again_gives_its_value)
{
    EACH_TRIAL (t, _i) {
        if (t.setup.form == ASK_TELL)
            continue;
        trial_search search;
        open_search(&search, &t);
        drive_search(&search);
        const double found = judge_search(&search).best_value;
        const double *point = throng_solver_result(search.solver)->best_point;
        double values[2];
        for (int i = 0; i < 2; i++)
            assert_ok(throng_solver_evaluate(search.solver, point, 1, &values[i]));
        expect(&t, values[0] == values[1]);
        const bool one_path = on_the_cpu() || !is_source(t.setup);
        expect(&t, one_path ? values[0] == found : equal_to_rounding(&search, values[0], found));
        expect(&t, throng_solver_result(search.solver)->evaluations == t.evals);
        close_search(&search);
    }
}
END_TEST

START_TEST(seed_0_repeats_at_any_thread_count)
{
    static const landscape_shape shapes[] = {SPHERE, TERRACES};
    EACH_TRIAL (t, _i) {
        if (on_the_cpu()) { /* enough work to wake the threads */
            t.population = 2000;
            t.evals = 11003;
        }
        for (int i = 0; i < COUNT_OF(shapes); i++) {
            t.shape = shapes[i];
            t.threads = 1;
            const outcome first = run_trial(&t);
            for (t.threads = 2; t.threads <= 7; t.threads += 5) {
                const outcome again = run_trial(&t);
                expect(&t, same_path(&first, &again) && first.best_value == again.best_value);
            }
        }
    }
}
END_TEST

/* The runs stop at different times, so they also must not disturb each other by stopping. */
START_TEST(each_run_of_a_batch_replays_alone)
{
    EACH_TRIAL (t, _i) {
        t.evals = 1003;
        t.target = 12;
        t.seed = 3;
        t.threads = 2;
        t.runs = MAX_RUNS;
        const outcome batch = run_trial(&t);
        t.runs = 1;
        t.is_replay = true;
        for (t.first_run = 0; t.first_run < MAX_RUNS; t.first_run++) {
            const outcome alone = run_trial(&t);
            expect(&t, alone.paths[0] == batch.paths[t.first_run]);
            expect(&t, alone.best_value == batch.run_values[t.first_run]);
        }
    }
}
END_TEST

/* A result folder repeats a search from these. */
START_TEST(the_options_in_force_repeat_the_search)
{
    trial t = usual_trial(_i, setup_at(0));
    t.evals = 0;
    t.dim = 2;
    trial_search first;
    trial_search again;
    open_search(&first, &t);
    open_search(&again, &t);
    assert_ok(drive_search(&first));
    const throng_option *option = NULL;
    for (int i = 0; (option = throng_solver_option(i)); i++)
        if (throng_solver_get(first.solver, option->name))
            assert_ok(throng_solver_set(again.solver, option->name,
                                        throng_solver_get(first.solver, option->name)));
    assert_ok(drive_search(&again));
    expect(&t, first.seen.all_points == again.seen.all_points);
    close_search(&first);
    close_search(&again);
}
END_TEST

START_TEST(negation_and_powers_of_two_change_nothing)
{
    EACH_TRIAL (t, _i) {
        const outcome plain = run_trial(&t);
        t.maximize = true;
        const outcome negated = run_trial(&t);
        expect(&t, same_path(&plain, &negated) && negated.best_value == -plain.best_value);
        t.maximize = false;
        for (int exponent = -40; exponent <= 40 && is_rank_based(t.method); exponent += 80) {
            t.scale = ldexp(1, exponent);
            const outcome scaled = run_trial(&t);
            expect(&t, same_path(&plain, &scaled));
            expect(&t, scaled.best_value == t.scale * plain.best_value);
        }
    }
}
END_TEST

typedef struct pending_stop {
    trial_search *search;
    pthread_barrier_t under_way;
    bool announced;
} pending_stop;

static int announce_once(const throng_result *summary, void *user)
{
    (void)summary;
    pending_stop *pending = user;
    if (!pending->announced)
        pthread_barrier_wait(&pending->under_way);
    pending->announced = true;
    return 0;
}

static void *request_stop(void *user)
{
    pending_stop *pending = user;
    pthread_barrier_wait(&pending->under_way);
    throng_solver_request_stop(pending->search->solver);
    return NULL;
}

START_TEST(another_thread_can_stop_an_endless_search)
{
    EACH_TRIAL (t, _i) {
        t.evals = INT64_C(1) << 50;
        t.fixed = 1;
        trial_search search;
        open_search(&search, &t);
        pending_stop pending = {.search = &search};
        pthread_barrier_init(&pending.under_way, NULL, 2);
        assert_ok(throng_solver_set_progress(search.solver, announce_once, &pending, 0.002));
        pthread_t stopper;
        ck_assert_int_eq(pthread_create(&stopper, NULL, request_stop, &pending), 0);
        assert_ok(drive_search(&search));
        pthread_join(stopper, NULL);
        pthread_barrier_destroy(&pending.under_way);
        search.evaluations_at_request = throng_solver_result(search.solver)->evaluations;
        const throng_stop stop = judge_search(&search).stop;
        expect(&t, stop == THRONG_STOP_REQUESTED || stop == THRONG_STOP_FINISHED);
        close_search(&search);
    }
}
END_TEST

static void *drive(void *search)
{
    drive_search(search);
    return NULL;
}

START_TEST(two_solvers_on_two_threads_keep_apart)
{
    EACH_TRIAL (t, _i) {
        t.evals = 3000;
        trial_search searches[2];
        pthread_t threads[2];
        for (t.seed = 0; t.seed < 2; t.seed++)
            open_search(&searches[t.seed], &t);
        for (int i = 0; i < 2; i++)
            ck_assert_int_eq(pthread_create(&threads[i], NULL, drive, &searches[i]), 0);
        for (int i = 0; i < 2; i++)
            pthread_join(threads[i], NULL);
        for (t.seed = 0; t.seed < 2; t.seed++) {
            const outcome together = judge_search(&searches[t.seed]);
            close_search(&searches[t.seed]);
            const outcome alone = run_trial(&t);
            expect(&t, same_path(&together, &alone));
        }
    }
}
END_TEST

static void fail_to_compile(const char *method)
{
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    assert_ok(throng_problem_create(contract_context(), 2, &problem));
    assert_ok(throng_problem_set_box(problem, 0, 1));
    assert_ok(throng_problem_set_source(problem, "broken.c", "\n\nno C at all"));
    assert_ok(throng_solver_create(problem, method, &solver));
    assert_ok(throng_solver_set(solver, "backend", test_backend()));
    assert_status(throng_solver_run(solver), THRONG_ERROR_COMPILE, "broken.c");
    throng_solver_free(solver);
    throng_problem_free(problem);
}

START_TEST(the_library_neither_prints_nor_handles_signals)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGCHLD, SIGPIPE, SIGFPE};
    struct sigaction before[COUNT_OF(signals)];
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], NULL, &before[i]);
    const char *printed = write_scratch("printed", "");
    const int log = open(printed, O_WRONLY);
    const int error_stream = dup(STDERR_FILENO); /* to give back, for the sanitizers' reports */
    ck_assert(dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0);

    EACH_TRIAL (t, _i) {
        t.shape = t.setup.f32 ? ALWAYS_NAN : SPHERE;
        run_trial(&t);
    }
    fail_to_compile(method_at(_i)->name);

    fflush(NULL);
    dup2(error_stream, STDERR_FILENO);
    ck_assert_str_eq(read_whole(printed), "");
    for (int i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction after;
        sigaction(signals[i], NULL, &after);
        ck_assert(after.sa_handler == before[i].sa_handler);
    }
}
END_TEST

START_TEST(cuda_without_a_gpu_is_an_error)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    EACH_TRIAL (t, _i) {
        trial_search search;
        open_search(&search, &t);
        assert_ok(throng_solver_set(search.solver, "backend", "cuda"));
        expect(&t, drive_search(&search) == THRONG_ERROR_UNAVAILABLE);
        expect(&t, search.seen.calls == 0 && !throng_solver_result(search.solver));
        close_search(&search);
    }
}
END_TEST

START_TEST(compiles_for_the_gpu_without_one)
{
    static const setup setups[] = {{LONG_SOURCE, true, "resident", false},
                                   {PLAIN_SOURCE, false, "streaming", false},
                                   {CALLBACK, false, "split", false}};
    for (int i = 0; i < COUNT_OF(setups); i++) {
        const trial t = usual_trial(_i, setups[i]);
        trial_search search;
        open_search(&search, &t);
        assert_ok(throng_solver_set(search.solver, "backend", "cuda"));
        assert_ok(throng_solver_check(search.solver));
        close_search(&search);
    }
}
END_TEST

void add_tests(void)
{
    const int methods = method_count();
    add_backend_test(every_form_of_objective_takes_the_same_path, methods);
    add_long_test(add_backend_test, any_method_takes_a_local_step_alike_in_every_form, methods);
    add_backend_test(scoring_the_result_again_gives_its_value, methods);
    add_backend_test(seed_0_repeats_at_any_thread_count, methods);
    add_backend_test(each_run_of_a_batch_replays_alone, methods);
    add_test(the_options_in_force_repeat_the_search, methods);
    add_backend_test(negation_and_powers_of_two_change_nothing, methods);
    add_backend_test(another_thread_can_stop_an_endless_search, methods);
    add_backend_test(two_solvers_on_two_threads_keep_apart, methods);
    add_backend_test(the_library_neither_prints_nor_handles_signals, methods);
    add_test(cuda_without_a_gpu_is_an_error, methods);
    add_long_test(add_cuda_build_test, compiles_for_the_gpu_without_one, methods);
}
