/* Faults that users of other optimisers met, over every method. `_i` is the method. Each test loops
 * over the set-ups itself, since a process costs a GPU context. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "foreign_locale.h"
#include "twists.h"

/* On a GPU, each set-up has kernels to compile. */
enum { SHARES_OF_SETUPS = 4 };

START_TEST(survives_each_twist)
{
    for (int at = _i % SHARES_OF_SETUPS; at < setup_count(); at += SHARES_OF_SETUPS) {
        for (int twist = 0; twist < twist_count(); twist++) {
            trial t = usual_trial(_i / SHARES_OF_SETUPS, setup_at(at));
            apply_twist(twist, &t);
            run_trial(&t);
        }
    }
}
END_TEST

static int draw_below(uint64_t *state, int count)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (int)((*state >> 33) % (uint64_t)count);
}

START_TEST(survives_random_pairs_of_twists)
{
    uint64_t random = 0;
    for (int pair = 0; pair < (on_the_cpu() ? 600 : 120); pair++) {
        trial t = usual_trial(_i, setup_at(draw_below(&random, setup_count())));
        t.seed = pair;
        t.name = text("seed %d ", pair);
        apply_twist(draw_below(&random, twist_count()), &t);
        apply_twist(draw_below(&random, twist_count()), &t);
        run_trial(&t);
    }
}
END_TEST

START_TEST(counts_invalid_values_and_ranks_them_last)
{
    EACH_TRIAL (t, _i) {
        for (t.shape = NAN_ON_THE_LEFT; t.shape <= PIT_ON_THE_LEFT; t.shape++) {
            const outcome half = run_trial(&t);
            expect(&t, half.status == THRONG_OK && half.x[0] >= 0 && half.invalid > 0);
        }
        for (t.shape = ALWAYS_NAN; t.shape <= ALWAYS_OVERFLOWING; t.shape++) {
            const outcome none = run_trial(&t);
            expect(&t, none.status == THRONG_ERROR_NO_VALID_POINT && none.invalid == t.evals);
        }
    }
}
END_TEST

START_TEST(stays_finite_long_after_converging)
{
    EACH_TRIAL (t, _i) {
        t.evals = 200000;
        if (t.setup.for_long_runs)
            expect(&t, run_trial(&t).invalid == 0);
    }
}
END_TEST

START_TEST(does_not_stop_early_on_shifted_or_scaled_values)
{
    static const double scales_and_offsets[][2] = {{1, 100}, {1e-9, 0}, {1, -1e4}};
    EACH_TRIAL (t, _i) {
        if (!t.setup.for_long_runs || t.setup.f32)
            continue;
        t.shape = ROSENBROCK;
        t.fixed = t.dim - 2;
        t.evals = 0; /* the default stop rules */
        const outcome plain = run_trial(&t);
        for (int i = 0; i < COUNT_OF(scales_and_offsets); i++) {
            t.scale = scales_and_offsets[i][0];
            t.offset = scales_and_offsets[i][1];
            const outcome changed = run_trial(&t);
            /* Rounding sends a search another way, and so moves an end that depends on the way. */
            const bool was_confirmed =
                plain.evaluations < 10000L * t.dim && !ends_by_itself(t.method);
            if (was_confirmed)
                expect(&t, changed.evaluations > plain.evaluations / 2);
            else
                expect(&t, ends_by_itself(t.method)
                               ? changed.evaluations > plain.evaluations / 4 * 3
                               : changed.evaluations == plain.evaluations);
            expect(&t, hypot(changed.x[0] - plain.x[0], changed.x[1] - plain.x[1]) < 0.01);
        }
    }
}
END_TEST

START_TEST(works_at_the_smallest_sizes)
{
    EACH_TRIAL (t, _i) {
        if (t.setup.form == PLAIN_SOURCE || !(on_the_cpu() || t.setup.for_long_runs))
            continue;
        t.dim = 1;
        expect(&t, run_trial(&t).best_value < 0.1);
        t.population = smallest_population(&t);
        expect(&t, run_trial(&t).status == THRONG_OK);
    }
}
END_TEST

START_TEST(works_or_refuses_in_50000_dimensions)
{
    EACH_TRIAL (t, _i) {
        if (!t.setup.for_long_runs)
            continue;
        t.dim = 50000;
        t.evals = 110;
        t.setup.schedule = "auto";
        trial_search search;
        open_search(&search, &t);
        const throng_status status = drive_search(&search);
        if (status == THRONG_ERROR_INPUT || status == THRONG_ERROR_MEMORY)
            expect(&t, search.seen.calls == 0 && strstr(search.failure, "dimension"));
        else
            judge_search(&search);
        close_search(&search);
    }
}
END_TEST

/* The second size is a multiple of 2^32, and both are past any machine's memory. */
START_TEST(refuses_sizes_past_memory)
{
    static const int dims_and_populations[][2] = {{50000, 100000000}, {1 << 16, 1 << 26}};
    EACH_TRIAL (t, _i) {
        for (int i = 0; i < COUNT_OF(dims_and_populations); i++) {
            t.dim = dims_and_populations[i][0];
            t.population = dims_and_populations[i][1];
            t.evals = 0;
            t.setup.schedule = "auto";
            if (!on_the_cpu() && t.setup.form != CALLBACK && !t.setup.for_long_runs)
                continue;
            trial_search search;
            open_search(&search, &t);
            const throng_status status = drive_search(&search);
            expect(&t, status == THRONG_ERROR_MEMORY || status == THRONG_ERROR_INPUT);
            expect(&t, search.seen.calls == 0 && !throng_solver_result(search.solver));
            close_search(&search);
        }
    }
}
END_TEST

START_TEST(refuses_bad_bounds_by_variable)
{
    static const double bad[][2] = {{-DBL_MAX, DBL_MAX}, {2, 1}, {NAN, 1}, {0, NAN}, {0, INFINITY}};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        throng_problem *problem = NULL;
        throng_solver *solver = NULL;
        assert_ok(throng_problem_create(contract_context(), 3, &problem));
        throng_status status = throng_problem_set_bounds(problem, (double[]){0, bad[i][0], 0},
                                                         (double[]){1, bad[i][1], 1});
        if (status == THRONG_OK) {
            assert_ok(throng_solver_create(problem, method_at(_i)->name, &solver));
            status = throng_solver_check(solver);
        }
        assert_status(status, THRONG_ERROR_INPUT, "variable 2");
        throng_solver_free(solver);
        throng_problem_free(problem);
    }
}
END_TEST

START_TEST(refuses_a_start_outside_the_box_by_variable)
{
    const trial t = usual_trial(_i, setup_at(0));
    const double outside[] = {nextafter(t.upper, INFINITY), nextafter(t.lower, -INFINITY), NAN};
    trial_search search;
    open_search(&search, &t);
    for (int i = 0; i < COUNT_OF(outside); i++) {
        search.start[6] = outside[i];
        assert_status(throng_solver_set_start(search.solver, search.start), THRONG_ERROR_INPUT,
                      "variable 7");
    }
    close_search(&search);
}
END_TEST

START_TEST(refuses_limits_of_zero_or_less)
{
    static const char *const limits[] = {"evals", "time", "stagnation", "population", "runs"};
    const trial t = usual_trial(_i, setup_at(0));
    trial_search search;
    open_search(&search, &t);
    for (int i = 0; i < COUNT_OF(limits); i++) {
        assert_status(throng_solver_set(search.solver, limits[i], "0"), THRONG_ERROR_INPUT,
                      limits[i]);
        assert_status(throng_solver_set(search.solver, limits[i], "-1"), THRONG_ERROR_INPUT,
                      limits[i]);
    }
    close_search(&search);
}
END_TEST

/* Not the whole resident size, which also grows as code is first read from its files. */
static long allocated_kibibytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    ck_assert_ptr_nonnull(status);
    char line[256] = "";
    while (fgets(line, sizeof line, status) && strncmp(line, "RssAnon:", 8) != 0)
        continue;
    fclose(status);
    return strtol(line + 8, NULL, 10);
}

typedef struct memory_use {
    long first, most;
} memory_use;

static int note_memory(const throng_result *summary, void *user)
{
    memory_use *use = user;
    const long now = allocated_kibibytes();
    use->first = use->first ? use->first : now;
    use->most = now > use->most ? now : use->most;
    return summary->generations >= 1000000;
}

START_TEST(keeps_memory_flat_over_a_million_traced_generations)
{
    trial t = usual_trial(_i, (setup){.form = LONG_SOURCE, .schedule = "auto"});
    t.dim = 1;
    t.population = smallest_population(&t);
    t.evals = INT64_C(1) << 50;
    t.trace = true;
    trial_search search;
    open_search(&search, &t);
    memory_use use = {0};
    assert_ok(throng_solver_set_progress(search.solver, note_memory, &use, 0.001));
    assert_ok(drive_search(&search));
    ck_assert_int_gt(use.first, 0);
    /* Under a byte a generation, beyond the state, some of which auto touches only later. */
    ck_assert_int_lt(use.most - use.first,
                     900 + throng_solver_result(search.solver)->memory_bytes / 1024);
    close_search(&search);
}
END_TEST

START_TEST(runs_alike_under_a_decimal_comma)
{
    trial t = usual_trial(_i, (setup){.form = LONG_SOURCE, .schedule = "auto"});
    t.target = 1.5;
    t.evals = 5000;
    const outcome at_home = run_trial(&t);
    enter_foreign_locale();
    const outcome abroad = run_trial(&t);
    expect(&t, same_path(&at_home, &abroad));
}
END_TEST

void add_tests(void)
{
    const int methods = method_count();
    add_backend_test(survives_each_twist, methods * SHARES_OF_SETUPS);
    add_long_test(add_backend_test, survives_random_pairs_of_twists, methods);
    add_backend_test(counts_invalid_values_and_ranks_them_last, methods);
    add_long_test(add_backend_test, stays_finite_long_after_converging, methods);
    add_long_test(add_backend_test, does_not_stop_early_on_shifted_or_scaled_values, methods);
    add_backend_test(works_at_the_smallest_sizes, methods);
    add_backend_test(works_or_refuses_in_50000_dimensions, methods);
    add_backend_test(refuses_sizes_past_memory, methods);
    add_test(refuses_bad_bounds_by_variable, methods);
    add_test(refuses_a_start_outside_the_box_by_variable, methods);
    add_test(refuses_limits_of_zero_or_less, methods);
    add_long_test(add_test, keeps_memory_flat_over_a_million_traced_generations, methods);
    add_test(runs_alike_under_a_decimal_comma, methods);
}
