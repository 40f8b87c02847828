/* Many fits at once, and the limits on a search. */
#include <pthread.h>
#include <unistd.h>

#include "fitting.h"

enum { GROUPS = 40, MOST_ROWS = 48 * GROUPS, N = 4 };

#define SINE "y = a*exp(-d*x)*sin(w*x + phase)"
#define RANGES "a=0:10 d=0:2 w=0:10 phase=-4:4"

typedef struct sines {
    double x[MOST_ROWS], y[MOST_ROWS];
    int groups[MOST_ROWS], rows;
    double true_rss[GROUPS];
} sines;

/* Groups of different sizes, with their rows shuffled together. */
static sines *draw_sines(uint64_t state)
{
    sines *drawn = lasting(1, sizeof *drawn);
    for (int g = 0; g < GROUPS; g++) {
        const double a = draw_uniform(&state, 1, 5);
        const double d = draw_uniform(&state, 0.05, 0.5);
        const double w = draw_uniform(&state, 1, 8);
        const double phase = draw_uniform(&state, -3, 3);
        for (int left = (int)draw_uniform(&state, 20, 48); left > 0; left--) {
            const int last = drawn->rows++;
            const int row = (int)draw_uniform(&state, 0, drawn->rows);
            const double x = draw_uniform(&state, 0, 8);
            const double noise = 0.1 * draw_normal(&state);
            drawn->x[last] = drawn->x[row], drawn->y[last] = drawn->y[row];
            drawn->groups[last] = drawn->groups[row];
            drawn->x[row] = x;
            drawn->y[row] = a * exp(-d * x) * sin(w * x + phase) + noise;
            drawn->groups[row] = g;
            drawn->true_rss[g] += noise * noise;
        }
    }
    return drawn;
}

static throng_fit *sine_fit(const sines *data, const char *options)
{
    throng_fit *fit = new_fit(SINE, RANGES, options);
    set_xy(fit, data->x, data->y, data->rows);
    assert_ok(throng_fit_set_groups(fit, data->groups, data->rows));
    return fit;
}

static double rss_at(const sines *data, int group, const double *p)
{
    double rss = 0;
    for (int row = 0; row < data->rows; row++) {
        const double x = data->x[row];
        const double miss = data->y[row] - p[0] * exp(-p[1] * x) * sin(p[2] * x + p[3]);
        rss += data->groups[row] == group ? miss * miss : 0;
    }
    return rss;
}

static void assert_same_bits(const throng_fit_group *a, const throng_fit_group *b)
{
    ck_assert_mem_eq(a->parameters, b->parameters, N * sizeof(double));
    ck_assert_mem_eq(a->standard_errors, b->standard_errors, N * sizeof(double));
    ck_assert_double_eq(a->rss, b->rss);
    ck_assert_int_eq(a->evaluations, b->evaluations);
}

START_TEST(every_group_beats_its_true_parameters)
{
    const sines *data = draw_sines((uint64_t)_i);
    throng_fit *fit = sine_fit(data, text("seed=%d", _i));
    fitted(fit);
    ck_assert_int_eq(throng_fit_result(fit)->stop, THRONG_STOP_STAGNATION);
    for (int g = 0; g < GROUPS; g++) {
        const throng_fit_group *result = throng_fit_group_result(fit, g);
        ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
        ck_assert_double_le(result->rss, data->true_rss[g]);
        assert_near(result->rss, rss_at(data, g, result->parameters), 1e-11);
        ck_assert(result->confirmations > 0 && result->confirmations <= result->starts);
    }
}
END_TEST

START_TEST(a_group_gives_the_same_bits_alone_and_at_any_thread_count)
{
    const sines *data = draw_sines(7);
    throng_fit *all = sine_fit(data, "threads=7");
    fitted(all);
    for (int g = 1; g < GROUPS; g += 13) {
        sines *own = lasting(1, sizeof *own);
        for (int row = 0; row < data->rows; row++) {
            own->x[own->rows] = data->x[row], own->y[own->rows] = data->y[row];
            own->rows += data->groups[row] == g;
        }
        assert_same_bits(fitted(sine_fit(own, "threads=1")), throng_fit_group_result(all, g));
    }
}
END_TEST

START_TEST(each_group_has_its_own_state)
{
    const double x[] = {1, 2, 3, 1, 1, 2, 3, -1, 2, 3, 1, 2, NAN, 3, 1, 2};
    const double y[] = {2, 4, 9, 2, 2, 0, 9, 2, 4, 9, 2, NAN, 4, 9, 2, 4};
    const int groups[] = {0, 0, 0, 1, 2, 2, 2, 3, 3, 3, 5, 5, 5, 5, 6, 6};
    const throng_fit_state states[] = {THRONG_FIT_CONVERGED,      THRONG_FIT_TOO_FEW_POINTS,
                                       THRONG_FIT_INVALID_DATA,   THRONG_FIT_NO_VALID_POINT,
                                       THRONG_FIT_TOO_FEW_POINTS, THRONG_FIT_CONVERGED,
                                       THRONG_FIT_CONVERGED};
    throng_fit *fit = new_fit("log(y) = a + b*log(x)", "a=-9:9 b=-9:9", "");
    set_xy(fit, x, y, COUNT_OF(x));
    assert_ok(throng_fit_set_groups(fit, groups, COUNT_OF(groups)));
    fitted(fit);
    for (int g = 0; g < COUNT_OF(states); g++) {
        const throng_fit_group *result = throng_fit_group_result(fit, g);
        ck_assert_int_eq(result->state, states[g]);
        ck_assert_int_eq(result->parameters != NULL, states[g] == THRONG_FIT_CONVERGED);
        ck_assert_int_eq(result->fault == NULL, states[g] == THRONG_FIT_CONVERGED);
    }
    ck_assert_int_eq(throng_fit_group_result(fit, 2)->faulty_row, 5);
    assert_contains(throng_fit_group_result(fit, 2)->fault, "log(y) is -inf");
    ck_assert_int_eq(throng_fit_group_result(fit, 3)->faulty_row, 7);
    ck_assert_int_eq(throng_fit_result(fit)->incomplete_rows, 1);
    ck_assert_int_eq(throng_fit_group_result(fit, 5)->measurements, 2);
    ck_assert(isnan(throng_fit_group_result(fit, 6)->standard_errors[0]));
    ck_assert_ptr_null(throng_fit_group_result(fit, COUNT_OF(states)));

    double values[4];
    assert_ok(throng_fit_predict(fit, (const double[]){8, 8, NAN, 3}, (const int[]){6, 1, 6, 5}, 4,
                                 values));
    assert_near(values[0], log(16), 1e-12);
    ck_assert(isnan(values[1]) && isnan(values[2]));
    assert_near(values[3], log(9), 1e-12);
}
END_TEST

static const int budgets[] = {1, 2, 5, 57, 1003, 30000};

START_TEST(a_budget_is_never_passed_and_all_but_the_polishs_share_is_spent)
{
    const sines *data = draw_sines(1);
    throng_fit *fit = sine_fit(data, text("evals=%d", budgets[_i]));
    fitted(fit);
    ck_assert_int_eq(throng_fit_result(fit)->stop, THRONG_STOP_EVALUATIONS);
    for (int g = 0; g < GROUPS; g++) {
        const throng_fit_group *result = throng_fit_group_result(fit, g);
        ck_assert_int_le(result->evaluations, budgets[_i]);
        ck_assert_int_ge(result->evaluations, budgets[_i] - budgets[_i] / 8);
        ck_assert_int_eq(result->standard_errors != NULL, budgets[_i] > 1);
        assert_near(result->rss, rss_at(data, g, result->parameters), 1e-11);
    }
}
END_TEST

START_TEST(a_start_is_evaluated_first)
{
    const sines *data = draw_sines(1);
    const double start[N] = {1, 0.25, 3, 0};
    throng_fit *fit = sine_fit(data, "evals=1");
    assert_status(throng_fit_set_start(fit, (const double[]){1, 3, 3, 0}), THRONG_ERROR_INPUT,
                  "d: the start 3 is outside");
    assert_ok(throng_fit_set_start(fit, start));
    const throng_fit_group *result = fitted(fit);
    ck_assert_mem_eq(result->parameters, start, sizeof start);
}
END_TEST

START_TEST(a_target_ends_the_search)
{
    throng_fit *fit = sine_fit(draw_sines(1), "target=2 time=1000");
    fitted(fit);
    ck_assert_int_eq(throng_fit_result(fit)->stop, THRONG_STOP_TARGET);
}
END_TEST

static void *stop_soon(void *fit)
{
    usleep(20000);
    throng_fit_request_stop(fit);
    return NULL;
}

static pthread_t stopper;
static bool has_stopper;

static int stop_by_thread(int searched, int count, void *fit)
{
    (void)searched, (void)count;
    has_stopper = has_stopper || pthread_create(&stopper, NULL, stop_soon, fit) == 0;
    return 0;
}

static int stop_at_once(int searched, int count, void *user)
{
    (void)user;
    return searched <= count;
}

START_TEST(an_endless_search_can_be_stopped_and_keeps_its_best)
{
    const sines *data = draw_sines(1);
    throng_fit *fit = sine_fit(data, _i == 0 ? "time=0.5" : "evals=1e18");
    if (_i > 0)
        assert_ok(throng_fit_set_progress(fit, _i == 1 ? stop_at_once : stop_by_thread, fit));
    const throng_fit_group *result = fitted(fit);
    if (has_stopper)
        pthread_join(stopper, NULL);
    ck_assert_int_eq(throng_fit_result(fit)->stop, _i ? THRONG_STOP_REQUESTED : THRONG_STOP_TIME);
    assert_near(result->rss, rss_at(data, 0, result->parameters), 1e-11);
    ck_assert_ptr_nonnull(result->standard_errors);
}
END_TEST

static int stop_after(int searched, int total, void *launches)
{
    (void)searched, (void)total;
    return --*(int *)launches < 0;
}

/* Stopped between launches, or within one, whose descents are then cut short. */
START_TEST(a_resumed_fit_gives_the_same_bits_as_an_unbroken_one)
{
    const sines *data = draw_sines(3);
    throng_fit *unbroken = sine_fit(data, "evals=2e4");
    fitted(unbroken);
    throng_fit *broken = sine_fit(data, "evals=2e4 threads=1");
    assert_ok(throng_fit_set_checkpoint(broken, scratch_path("saved"), 0));
    int launches = 0;
    for (int part = 0; part < (_i ? 1 : 3); part++) {
        launches = 1;
        throng_fit_set_progress(broken, _i ? stop_by_thread : stop_after,
                                _i ? (void *)broken : &launches);
        fitted(broken);
        if (has_stopper)
            pthread_join(stopper, NULL);
        ck_assert_int_eq(throng_fit_result(broken)->stop, THRONG_STOP_REQUESTED);
    }
    throng_fit *resumed = sine_fit(data, "evals=2e4 threads=3");
    assert_ok(throng_fit_set_checkpoint(resumed, scratch_path("saved"), 0));
    throng_fit_request_stop(resumed);
    ck_assert_int_gt(fitted(resumed)->evaluations, 1000); /* all from the file */
    fitted(resumed);
    for (int g = 0; g < GROUPS; g++)
        assert_same_bits(throng_fit_group_result(resumed, g), throng_fit_group_result(unbroken, g));
}
END_TEST

START_TEST(a_checkpoint_of_another_fit_is_refused_by_name)
{
    static const char *const changes[][4] = {
        {SINE " + 0", RANGES, "", "the model has changed"},
        {SINE, "a=0:11 d=0:2 w=0:10 phase=-4:4", "", "'parameter 1: a=0:10', not"},
        {SINE, RANGES, "seed=1", "without 'seed: 1'"},
        {SINE, RANGES, "evals=1e3", "without 'evals: 1000'"},
        {SINE, RANGES, "", "the data, or a weight, has changed"}};
    sines *data = draw_sines(3);
    throng_fit *first = sine_fit(data, "");
    const char *path = scratch_path("saved");
    assert_ok(throng_fit_set_checkpoint(first, scratch_path("absent/saved"), 0));
    assert_status(throng_fit_run(first), THRONG_ERROR_FILE, "cannot write");
    assert_ok(throng_fit_set_checkpoint(first, path, 0));
    throng_fit_set_progress(first, stop_after, &(int){0});
    fitted(first);
    for (int i = 0; i < COUNT_OF(changes); i++) {
        throng_fit *other = new_fit(changes[i][0], changes[i][1], changes[i][2]);
        data->y[7] += i == COUNT_OF(changes) - 1;
        set_xy(other, data->x, data->y, data->rows);
        assert_ok(throng_fit_set_groups(other, data->groups, data->rows));
        assert_ok(throng_fit_set_checkpoint(other, path, 0));
        assert_status(throng_fit_run(other), THRONG_ERROR_INPUT, changes[i][3]);
    }
    ck_assert_int_eq(truncate(path, 1024), 0);
    assert_status(throng_fit_run(first), THRONG_ERROR_INPUT, "damaged");
}
END_TEST

/* At x = 2, 1, 0, -1, with the last y missing. */
static const struct {
    const char *model;
    int row; /* from 0 */
} undefined_rows[] = {
    {"y = a*log(x)", 2},
    {"y = a/(x - 2)", 0},
    {"y = log(x - 1e3*a)", 2}, /* other rows are valid only near 0 */
    {"y = log(x) + exp(1e7*a*x)", 2},
    {"y = sqrt(a - 1)/x", 2}, /* or at a bound */
    {"y = u + w; u = a/w; w = v*v; v = x - 1", 1},
    {"y = sqrt(a - 0.9)/x", 2},                  /* other rows fail at most parameters */
    {"y = a*sqrt(x); x*x = a*sqrt(x)", 3},       /* not for the response that it lacks */
    {"y = x*sqrt(-1 - a)", -1},                  /* the range is at fault */
    {"y = sqrt((a - 0.6)*(x - 0.5) - 0.1)", -1}, /* each row has some valid parameters */
};

START_TEST(a_row_where_the_model_is_never_finite_is_named)
{
    throng_fit *fit = new_fit(undefined_rows[_i].model, "a=0:1", "");
    set_xy(fit, (const double[]){2, 1, 0, -1}, (const double[]){3, 2, 1, NAN}, 4);
    const int row = undefined_rows[_i].row;
    assert_status(throng_fit_run(fit), THRONG_ERROR_NO_VALID_POINT,
                  row < 0 ? "at some row" : text("row %d: no valid point", row + 1));
    ck_assert_int_eq(throng_fit_group_result(fit, 0)->faulty_row, row);
}
END_TEST

START_TEST(a_pole_at_a_fixed_parameter_is_named_however_many_rows_share_it)
{
    double x[100];
    for (int row = 0; row < COUNT_OF(x); row++)
        x[row] = row < 99 ? 1.7 : 2;
    throng_fit *fit = new_fit("y = a/(x - c)", _i ? "a=0:5 c=1.7:1.7:log" : "a=0:5 c=1.7:1.7", "");
    set_xy(fit, x, x, COUNT_OF(x));
    assert_status(throng_fit_run(fit), THRONG_ERROR_NO_VALID_POINT, "row 1: no valid point");
}
END_TEST

START_TEST(a_stop_before_the_run_ends_only_that_run)
{
    throng_fit *fit = sine_fit(draw_sines(1), "evals=100");
    throng_fit_request_stop(fit);
    assert_status(throng_fit_run(fit), THRONG_ERROR_NO_VALID_POINT, "stopped before");
    ck_assert_int_eq(throng_fit_group_result(fit, 0)->state, THRONG_FIT_NOT_STARTED);
    ck_assert_ptr_nonnull(fitted(fit)->parameters);
}
END_TEST

START_TEST(the_back_ends_agree)
{
    const sines *data = draw_sines(3);
    throng_fit *gpu = sine_fit(data, "");
    throng_fit *cpu = sine_fit(data, "backend=cpu");
    fitted(gpu), fitted(cpu);
    ck_assert_str_eq(throng_fit_result(gpu)->backend, "cuda");
    for (int g = 0; g < GROUPS; g++) {
        const throng_fit_group *expected = throng_fit_group_result(cpu, g);
        assert_near(throng_fit_group_result(gpu, g)->rss, expected->rss, 1e-10);
        assert_near(throng_fit_group_result(gpu, g)->standard_errors[2],
                    expected->standard_errors[2], 1e-5);
    }
}
END_TEST

void add_tests(void)
{
    add_test(a_row_where_the_model_is_never_finite_is_named, COUNT_OF(undefined_rows));
    add_test(a_pole_at_a_fixed_parameter_is_named_however_many_rows_share_it, 2);
    add_backend_test(every_group_beats_its_true_parameters, 3);
    add_backend_test(a_group_gives_the_same_bits_alone_and_at_any_thread_count, 1);
    add_gpu_test(a_resumed_fit_gives_the_same_bits_as_an_unbroken_one, 1);
    add_test(a_resumed_fit_gives_the_same_bits_as_an_unbroken_one, 2);
    add_test(a_checkpoint_of_another_fit_is_refused_by_name, 1);
    add_backend_test(each_group_has_its_own_state, 1);
    add_backend_test(a_budget_is_never_passed_and_all_but_the_polishs_share_is_spent,
                     COUNT_OF(budgets));
    add_backend_test(a_start_is_evaluated_first, 1);
    add_backend_test(a_target_ends_the_search, 1);
    add_backend_test(an_endless_search_can_be_stopped_and_keeps_its_best, 3);
    add_backend_test(a_stop_before_the_run_ends_only_that_run, 1);
    add_gpu_test(the_back_ends_agree, 1);
}
