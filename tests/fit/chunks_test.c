/* Groups of many rows, whose passes are made in chunks. */
#include <stdlib.h>
#include <unistd.h>

#include "fitting.h"
#include "lapack.h"

enum { MOST_TERMS = 15 };

typedef struct table {
    double *x, *y, *z;
    int *groups, rows;
} table;

static int chunk_rows(void)
{
    return strcmp(test_backend(), "cpu") == 0 ? 2048 : 256;
}

static table new_table(int most_rows)
{
    const size_t rows = (size_t)most_rows;
    return (table){lasting(rows, sizeof(double)), lasting(rows, sizeof(double)),
                   lasting(rows, sizeof(double)), lasting(rows, sizeof(int)), 0};
}

/* The same rows for the same count. Every fifth z is missing. */
static void add_group(table *data, int group, int rows)
{
    uint64_t state = (uint64_t)rows;
    for (int i = 0; i < rows; i++) {
        const int row = data->rows++;
        const double x = data->x[row] = draw_uniform(&state, 0, 3);
        data->y[row] = 0.5 + 2 * exp(-1.5 * x) + 0.05 * draw_normal(&state);
        data->z[row] = i % 5 == 4 ? NAN : 1.5 * x + 0.05 * draw_normal(&state);
        data->groups[row] = group;
    }
}

static throng_fit *fit_of(const table *data, const char *model, const char *ranges,
                          const char *source, const char *options)
{
    throng_fit *fit = new_fit(model, ranges, options);
    set_xy(fit, data->x, data->y, data->rows);
    assert_ok(throng_fit_set_column(fit, "z", data->z, data->rows));
    assert_ok(throng_fit_set_groups(fit, data->groups, data->rows));
    assert_ok(source ? throng_fit_set_source(fit, "mine.c", source) : THRONG_OK);
    return fit;
}

static void assert_same_bits(const throng_fit_group *a, const throng_fit_group *b, int n)
{
    ck_assert_mem_eq(a->parameters, b->parameters, (size_t)n * sizeof(double));
    ck_assert_mem_eq(a->standard_errors, b->standard_errors, (size_t)n * sizeof(double));
    ck_assert_double_eq(a->rss, b->rss);
    ck_assert_int_eq(a->evaluations, b->evaluations);
    ck_assert_int_eq(a->invalid_evaluations, b->invalid_evaluations);
}

/* ---- Against the normal equations of a cosine series, summed in long double ---- */

static throng_fit *series_fit(const table *data, int n, const char *options)
{
    const char *model = "y = c0";
    const char *ranges = "c0=-9:9";
    for (int j = 1; j < n; j++) {
        model = text("%s + c%d*cos(%d*x)", model, j, j);
        ranges = text("%s c%d=-9:9", ranges, j);
    }
    return fit_of(data, model, ranges, NULL, options);
}

static void assert_solves_series(const table *data, int n, const throng_fit_group *result)
{
    long double products[MOST_TERMS * MOST_TERMS] = {0};
    long double moments[MOST_TERMS] = {0};
    long double rss = 0;
    for (int row = 0; row < data->rows; row++) {
        long double terms[MOST_TERMS];
        long double miss = data->y[row];
        for (int j = 0; j < n; j++) {
            terms[j] = cos(j * data->x[row]);
            miss -= result->parameters[j] * terms[j];
            moments[j] += terms[j] * data->y[row];
        }
        for (int i = 0; i < n * n; i++)
            products[i] += terms[i / n] * terms[i % n];
        rss += miss * miss;
    }
    double normal[MOST_TERMS * MOST_TERMS];
    for (int i = 0; i < n * n; i++)
        normal[i] = (double)products[i];
    const double *inverse = lapack_inverse(n, normal);

    ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
    assert_near(result->rss, (double)rss, 1e-13);
    for (int i = 0; i < n; i++) {
        long double expected = 0;
        for (int j = 0; j < n; j++)
            expected += inverse[i * n + j] * moments[j];
        ck_assert_double_eq_tol(result->parameters[i], (double)expected, 1e-8);
        assert_near(result->standard_errors[i],
                    sqrt(inverse[i * n + i] * (double)rss / (data->rows - n)), 1e-11);
    }
}

/* At the edges of one chunk, of two, and of the most that one thread takes. On a GPU the last has
 * longer chunks. */
static const struct {
    int chunks, more_rows;
} lengths[] = {{1, -1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {8, 0}, {8, 1}, {9, 33}, {0, 270001}};

START_TEST(every_row_counts_once_at_any_thread_count)
{
    const int n = _i ? MOST_TERMS : 3;
    for (int i = _i ? 2 : 0; i < COUNT_OF(lengths) - _i; i++) {
        const int rows = lengths[i].chunks * chunk_rows() + lengths[i].more_rows;
        table data = new_table(rows);
        add_group(&data, 0, rows);
        const throng_fit_group *first = fitted(series_fit(&data, n, "evals=100 threads=1"));
        assert_solves_series(&data, n, first);
        assert_same_bits(first, fitted(series_fit(&data, n, "evals=100 threads=2")), n);
        assert_same_bits(first, fitted(series_fit(&data, n, "evals=100 threads=7")), n);
    }
}
END_TEST

/* ---- Whole searches of a decay ---- */

#define DECAY_RANGES "a=0:10 k=-300:300 c=-1:1" /* where some sums overflow, at some rows */

static const struct {
    const char *model, *source;
} decays[] = {
    {"y = c + a*exp(-k*x)", NULL},
    {"y = c + a*exp(-k*x); z = k*x; 2*y = 2*c + 2*a*exp(-k*x)", NULL},
    {"y = model(x)", "#include <math.h>\ndouble model(const double *x, const double *p)\n"
                     "{ return p[2] + p[0] * exp(-p[1] * x[0]); }\n"},
};

static throng_fit *decay_fit(const table *data, int form, const char *options)
{
    return fit_of(data, decays[form].model, DECAY_RANGES, decays[form].source, options);
}

static void assert_finds_decay(const throng_fit_group *result)
{
    const double truth[] = {2, 1.5, 0.5};
    ck_assert_int_eq(result->state, THRONG_FIT_CONVERGED);
    for (int j = 0; j < COUNT_OF(truth); j++) {
        ck_assert_double_lt(result->standard_errors[j], 0.05);
        ck_assert_double_eq_tol(result->parameters[j], truth[j], 5 * result->standard_errors[j]);
    }
}

/* Alone its passes are spread. Among many groups, one thread makes those of the shorter ones. */
START_TEST(a_long_group_gives_the_same_bits_alone_and_among_others)
{
    const int short_groups = strcmp(test_backend(), "cpu") == 0 ? 30 : 33000;
    const int rows[] = {3 * chunk_rows() + 5, 11 * chunk_rows() - 70, 9 * chunk_rows()};
    const char *options = "population=16 threads=7 evals=1500";
    table all = new_table(23 * chunk_rows() + 8 * short_groups);
    for (int g = 0; g < COUNT_OF(rows) + short_groups; g++)
        add_group(&all, g, g < COUNT_OF(rows) ? rows[g] : 8);
    throng_fit *together = decay_fit(&all, _i, options);
    fitted(together);
    for (int g = 0; g < COUNT_OF(rows); g++) {
        table own = new_table(rows[g]);
        add_group(&own, 0, rows[g]);
        const throng_fit_group *alone = fitted(decay_fit(&own, _i, options));
        assert_finds_decay(alone);
        ck_assert_int_gt(alone->invalid_evaluations, 0);
        assert_same_bits(alone, throng_fit_group_result(together, g), 3);
    }
}
END_TEST

START_TEST(every_row_of_long_and_short_groups_is_predicted)
{
    const int rows[] = {40, 9 * chunk_rows() + 1, chunk_rows() + 1, 6 * chunk_rows()};
    table data = new_table(17 * chunk_rows());
    for (int g = 0; g < COUNT_OF(rows); g++)
        add_group(&data, g, rows[g]);
    throng_fit *fit = decay_fit(&data, 0, "evals=300");
    fitted(fit);
    assert_ok(throng_fit_predict(fit, data.x, data.groups, data.rows, data.z));
    double worst = 0;
    for (int row = 0; row < data.rows; row++) {
        const double *p = throng_fit_group_result(fit, data.groups[row])->parameters;
        const double miss = fabs(data.z[row] - p[2] - p[0] * exp(-p[1] * data.x[row]));
        worst = miss <= worst || isnan(worst) ? worst : miss;
    }
    ck_assert_double_lt(worst, 1e-14);
}
END_TEST

START_TEST(a_time_limit_ends_a_spread_search_with_its_best_assessed)
{
    table data = new_table(20 * chunk_rows());
    add_group(&data, 0, 20 * chunk_rows());
    throng_fit *fit = series_fit(&data, 3, "time=0.2 population=1e6");
    const throng_fit_group *result = fitted(fit);
    ck_assert_int_eq(throng_fit_result(fit)->stop, THRONG_STOP_TIME);
    ck_assert_int_lt(result->starts, 1000000); /* within its first round */
    ck_assert_ptr_nonnull(result->standard_errors);
    ck_assert_double_lt(result->rss, 0.1 * data.rows);
}
END_TEST

/* The forecast goes by the machine's cores, and never by the option `threads`. */
static const struct {
    int rows_per_core, terms;
    const char *options;
    bool wants_a_gpu;
} placements[] = {{6250, 3, "threads=16", false},
                  {6250, 3, "threads=1", false},
                  {10000, MOST_TERMS, "threads=1", true},
                  {10000, MOST_TERMS, "threads=1024", true},
                  {10000, MOST_TERMS, "threads=1 evals=100", false},
                  {10000, MOST_TERMS, "threads=1 time=1", false},
                  {6250, 3, "threads=16 evals=1e7", true},
                  {4, 3, "threads=1 evals=1e9", false}};

/* With no such device, the note shows whether one was sought. */
START_TEST(auto_seeks_a_gpu_for_one_fit_that_would_take_the_cpu_seconds)
{
    const int rows = placements[_i].rows_per_core * (int)sysconf(_SC_NPROCESSORS_ONLN);
    table data = new_table(rows);
    add_group(&data, 0, rows);
    throng_fit *fit = series_fit(&data, placements[_i].terms,
                                 text("backend=auto device=63 %s", placements[_i].options));
    throng_fit_request_stop(fit);
    assert_status(throng_fit_run(fit), THRONG_ERROR_NO_VALID_POINT, "stopped before");
    ck_assert_int_eq(throng_fit_result(fit)->note != NULL, placements[_i].wants_a_gpu);
}
END_TEST

/* The CPU's exp is wrapped, for speed where it underflows. */
START_TEST(a_models_exp_is_right_at_every_extreme)
{
    const double powers[] = {-1e300, -746.1, -746, -745, -720, -708, -1, 0, 700, 710};
    table data = new_table(8);
    add_group(&data, 0, 8);
    throng_fit *fit = fit_of(&data, "y = a*exp(x)", "a=1:1", NULL, "");
    fitted(fit);
    double values[COUNT_OF(powers)];
    assert_ok(throng_fit_predict(fit, powers, NULL, COUNT_OF(powers), values));
    for (int i = 0; i < COUNT_OF(powers); i++)
        ck_assert(values[i] == exp(powers[i]) ||
                  fabs(values[i] - exp(powers[i])) <= 1e-15 * exp(powers[i]) + 5e-324);

    fit = fit_of(&data, "y = a*exp(sqrt(x)); z = a*exp(-sqrt(x))", "a=1:1", NULL, "");
    fitted(fit);
    assert_ok(throng_fit_predict(fit, (const double[]){-1}, NULL, 1, values));
    ck_assert(isnan(values[0]) && isnan(values[1])); /* of either sign */
}
END_TEST

void add_tests(void)
{
    add_backend_test(every_row_counts_once_at_any_thread_count, 2);
    add_backend_test(a_long_group_gives_the_same_bits_alone_and_among_others, COUNT_OF(decays));
    add_backend_test(every_row_of_long_and_short_groups_is_predicted, 1);
    add_backend_test(a_time_limit_ends_a_spread_search_with_its_best_assessed, 1);
    add_test(auto_seeks_a_gpu_for_one_fit_that_would_take_the_cpu_seconds, COUNT_OF(placements));
    add_test(a_models_exp_is_right_at_every_extreme, 1);
}
