#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "../../problems/classic/transform.h"
#include "classic_reference.h"
#include "harness.h"

typedef enum variant { PLAIN, SHIFTED, ROTATED, VARIANT_COUNT } variant;
enum { CASE_COUNT = CLASSIC_COUNT * VARIANT_COUNT, MAX_DIM = 67 };

static const char *const suffixes[] = {"", ":shifted", ":rotated"};
static const char *const precisions[] = {"f64", "f32"};
static const double epsilons[] = {DBL_EPSILON, FLT_EPSILON};

/* ---- A problem, and what it should be ---- */

typedef struct subject {
    const classic_reference *reference;
    variant variant;
    const char *name;
    int dim;
    throng_problem *problem;
    double lower[MAX_DIM], upper[MAX_DIM];
    double plain_minimizer[MAX_DIM], minimizer[MAX_DIM];
    double columns[MAX_DIM * MAX_DIM]; /* of the rotation */
} subject;

static throng_status create_named(const char *name, int dim, throng_problem **problem)
{
    throng_context *context = NULL;
    assert_ok(throng_context_create(&context));
    const throng_status status = throng_problem_create_named(context, name, dim, problem);
    throng_context_free(context);
    return status;
}

/* `dim` applies to the scalable functions. The subject lasts until the next call. */
static const subject *subject_of(int case_index, int dim)
{
    static subject s;
    throng_problem_free(s.problem);
    const classic_reference *reference = &classic_references[case_index / VARIANT_COUNT];
    s.reference = reference;
    s.variant = (variant)(case_index % VARIANT_COUNT);
    s.name = text("%s%s", reference->name, suffixes[s.variant]);
    s.dim = reference->fixed_dim ? reference->fixed_dim : dim;
    assert_ok(create_named(s.name, s.dim, &s.problem));
    for (int d = 0; d < s.dim; d++) {
        s.lower[d] = reference->lower[d > 0];
        s.upper[d] = reference->upper[d > 0];
        s.plain_minimizer[d] = s.minimizer[d] = reference->minimizer[reference->fixed_dim ? d : 0];
    }
    if (s.variant != PLAIN)
        classic_shift(reference->name, s.dim, s.lower, s.upper, s.minimizer);
    classic_rotation(reference->name, s.dim, s.columns);
    return &s;
}

static bool is(const subject *s, const char *name)
{
    return strcmp(s->reference->name, name) == 0;
}

/* Bounces a coordinate between the walls, and returns the documented penalty. */
static long double bounce(long double *z, double limit)
{
    const long double outside = fmaxl(fabsl(*z) - limit, 0);
    while (fabsl(*z) > limit)
        *z = copysignl(2 * limit, *z) - *z;
    return outside * outside / (2 * limit);
}

/* The value at x, with coordinate `nudged` of the moved point displaced by `nudge`. */
static double expected_value(const subject *s, const double *x, int nudged, double nudge)
{
    long double z[MAX_DIM];
    long double penalty = 0;
    for (int i = 0; i < s->dim; i++) {
        z[i] = s->plain_minimizer[i] + (i == nudged ? (long double)nudge : 0);
        if (s->variant != ROTATED)
            z[i] += (long double)x[i] - s->minimizer[i];
        else
            for (int j = 0; j < s->dim; j++)
                z[i] += s->columns[j * s->dim + i] * ((long double)x[j] - s->minimizer[j]);
        if (s->variant != PLAIN && (is(s, "schwefel-2.26") || is(s, "kowalik")))
            penalty += bounce(&z[i], s->upper[i]);
    }
    return (double)(s->reference->formula(z, s->dim) + penalty);
}

/* What rounding may do to the value: a few units in its own last place, and the effect of a few in
 * each coordinate's. The references' minimizers, on which moved points rest, are coarser. */
static double tolerance(const subject *s, const double *x, double value, double epsilon)
{
    const bool coarse = s->variant != PLAIN && s->reference->minimum != 0;
    const double nudge = fmax(4 * epsilon, coarse ? 2e-8 : 0) * (s->upper[0] - s->lower[0]);
    double sum = 32 * epsilon * (1 + fabs(value));
    for (int i = 0; i < s->dim; i++)
        sum += fmax(fabs(expected_value(s, x, i, nudge) - value),
                    fabs(expected_value(s, x, i, -nudge) - value));
    return sum;
}

/* A point of floats, `spread` of the way from the minimizer to a uniform point of the box. */
static void draw_point(const subject *s, double spread, unsigned short seed[3], double *x)
{
    for (int d = 0; d < s->dim; d++) {
        const double anywhere = s->lower[d] + erand48(seed) * (s->upper[d] - s->lower[d]);
        x[d] = (float)(s->minimizer[d] + spread * (anywhere - s->minimizer[d]));
    }
}

/* ---- Evaluation ---- */

/* Of the method whose kernel compiles fastest. */
static throng_solver *solver_of(throng_problem *problem, const char *backend, int precision)
{
    throng_solver *solver = NULL;
    assert_ok(throng_solver_create(problem, "pso", &solver));
    assert_ok(throng_solver_set(solver, "backend", backend));
    assert_ok(throng_solver_set(solver, "precision", precisions[precision]));
    assert_ok(throng_solver_set(solver, "threads", "1"));
    return solver;
}

/* Every way to evaluate: each precision with, on the CPU, each instruction set. */
enum { PATH_COUNT = 6 };

static int precision_of(int path)
{
    return path % 2;
}

/* Returns false if this machine or back end has no such path. */
static bool evaluate_on(int path, throng_problem *problem, const double *points, int count,
                        double *values)
{
    static const char *const simds[] = {"portable", "avx2", "avx512"};
    const bool on_cpu = strcmp(test_backend(), "cpu") == 0;
    const int simd = path / 2;
    if (!on_cpu && simd > 0)
        return false;
    throng_solver *solver = solver_of(problem, test_backend(), precision_of(path));
    if (on_cpu)
        assert_ok(throng_solver_set(solver, "simd", simds[simd]));
    const throng_status status = throng_solver_evaluate(solver, points, count, values);
    throng_solver_free(solver);
    if (status == THRONG_ERROR_UNAVAILABLE && simd > 0)
        return false;
    assert_ok(status);
    return true;
}

/* On every path, the value at x is `expected` to within `units` of relative rounding. */
static void assert_value(const char *name, int dim, const double *x, double expected, double units)
{
    throng_problem *problem = NULL;
    assert_ok(create_named(name, dim, &problem));
    for (int path = 0; path < PATH_COUNT; path++) {
        double value = NAN;
        if (evaluate_on(path, problem, x, 1, &value))
            ck_assert_msg(fabs(value - expected) <=
                              units * epsilons[precision_of(path)] * fabs(expected),
                          "%s, path %d: %.17g, not %.17g", name, path, value, expected);
    }
    throng_problem_free(problem);
}

/* ---- Every function and variant ---- */

START_TEST(has_its_published_box_and_minimum)
{
    const subject *s = subject_of(_i, 30);
    throng_problem *problem = NULL;
    assert_ok(create_named(s->name, 0, &problem));
    ck_assert_int_eq(throng_problem_dim(problem), s->dim);
    ck_assert_mem_eq(throng_problem_lower(problem), s->lower, s->dim * sizeof(double));
    ck_assert_mem_eq(throng_problem_upper(problem), s->upper, s->dim * sizeof(double));
    const double minimum = s->reference->minimum * (s->reference->fixed_dim ? 1 : s->dim);
    ck_assert_double_le(fabs(throng_problem_optimum(problem) - minimum), 1e-9 * fabs(minimum));
    throng_problem_free(problem);
}
END_TEST

static void compare_with_formula(const subject *s, int count, unsigned short seed[3])
{
    enum { MAX_COUNT = 60 };
    static const double spreads[] = {1, 0.1, 1e-3};
    static double points[MAX_COUNT * MAX_DIM];
    double expected[MAX_COUNT], allowed[MAX_COUNT][2], values[MAX_COUNT];
    /* The noise is anywhere in [0, 1). */
    const double noise = is(s, "quartic") ? 0.5 : 0;
    for (int k = 0; k < count; k++) {
        double *x = points + k * s->dim;
        draw_point(s, spreads[k % 3], seed, x);
        expected[k] = expected_value(s, x, 0, 0);
        for (int precision = 0; precision < 2; precision++)
            allowed[k][precision] = noise + tolerance(s, x, expected[k], epsilons[precision]);
    }
    for (int path = 0; path < PATH_COUNT; path++) {
        if (!evaluate_on(path, s->problem, points, count, values))
            continue;
        for (int k = 0; k < count; k++) {
            const int precision = precision_of(path);
            const bool overflows = precision == 1 && expected[k] > FLT_MAX;
            ck_assert_msg(overflows
                              ? values[k] == INFINITY
                              : fabs(values[k] - noise - expected[k]) <= allowed[k][precision],
                          "%s, %d-D, path %d, point %d: %.17g, not %.17g", s->name, s->dim, path, k,
                          values[k], expected[k]);
        }
    }
}

START_TEST(agrees_with_its_formula_on_every_path)
{
    /* Below, at and past the widths of vectors and teams. */
    static const int dims[] = {2, 1, 7, 32, 67};
    unsigned short seed[3] = {1, 2, (unsigned short)_i};
    const subject *s = subject_of(_i, dims[0]);
    compare_with_formula(s, 60, seed);
    if (s->reference->fixed_dim)
        return;
    for (size_t k = is(s, "rosenbrock") ? 2 : 1; k < sizeof dims / sizeof *dims; k++)
        compare_with_formula(subject_of(_i, dims[k]), dims[k] < 32 ? 30 : 3, seed);
}
END_TEST

START_TEST(attains_its_optimum)
{
    const subject *s = subject_of(_i, 7);
    const double optimum = throng_problem_optimum(s->problem);
    const bool exact = optimum == rint(optimum);
    assert_value(s->name, s->dim, s->minimizer, optimum, exact ? 0 : is(s, "kowalik") ? 64 : 4);
}
END_TEST

/* Rounding alone may take a value a little below an optimum that is not 0. */
static void assert_not_below_optimum(const subject *s, double value, int precision)
{
    const double optimum = throng_problem_optimum(s->problem);
    ck_assert_msg(isfinite(value) && value >= optimum - 64 * epsilons[precision] * fabs(optimum),
                  "%s, %s: %.17g is below %.17g", s->name, precisions[precision], value, optimum);
}

START_TEST(no_sample_is_below_its_optimum)
{
    enum { COUNT = 4000, DIM = 7 };
    static double points[COUNT * DIM], values[COUNT];
    const subject *s = subject_of(_i, DIM);
    unsigned short seed[3] = {3, 4, (unsigned short)_i};
    for (int k = 0; k < COUNT; k++) {
        double *x = points + k * s->dim;
        draw_point(s, k % 2 ? 1 : exp2(-k % 26), seed, x);
        for (int d = 0; d < s->dim && k < 1 << s->dim; d++) /* the corners */
            x[d] = k >> d & 1 ? s->upper[d] : s->lower[d];
    }
    for (int path = 0; path < PATH_COUNT; path++) {
        if (!evaluate_on(path, s->problem, points, COUNT, values))
            continue;
        double least = INFINITY;
        for (int k = 0; k < COUNT; k++)
            least = fmin(least, isfinite(values[k]) ? values[k] : -INFINITY);
        assert_not_below_optimum(s, least, precision_of(path));
    }
}
END_TEST

START_TEST(a_search_comes_close_to_its_optimum_and_no_lower)
{
    const subject *s = subject_of(_i, 2);
    throng_solver *solver = solver_of(s->problem, test_backend(), 0);
    assert_ok(throng_solver_set(solver, "runs", "16"));
    assert_ok(throng_solver_set(solver, "evals", "1e4"));
    assert_ok(throng_solver_run(solver));
    const double best = throng_solver_result(solver)->best_value;
    assert_not_below_optimum(s, best, 0);
    ck_assert_double_lt(best, throng_problem_optimum(s->problem) + 0.01);
    throng_solver_free(solver);
}
END_TEST

/* People's stored results depend on these. If this fails, mend the code, not the test. */
START_TEST(its_value_at_a_fixed_point_never_changes)
{
    static const double pinned[CLASSIC_COUNT][VARIANT_COUNT] = {
        {7.362060546875, 101528.602951, 101528.602951},             /* sphere */
        {14.29687500006, 1.641968894329e+21, 4.227285058263e+13},   /* schwefel-2.22 */
        {1694.714599609, 293837.3817626, 2584409.014143},           /* schwefel-1.2 */
        {0.703125, 78.51873779297, 116.3985650534},                 /* schwefel-2.21 */
        {187.2761836052, 353038906.9767, 707084096.0065},           /* rosenbrock */
        {14, 108491, 108824},                                       /* step */
        {54.11077260971, 720.2195527003, 590.2518332527},           /* quartic */
        {-9.293591088599, -730.8084141881, -1816.254058934},        /* schwefel-2.26 */
        {507.9856621733, 635.8659005959, 528.7372804217},           /* rastrigin */
        {4.092455806796, 21.25255509081, 21.3243723944},            /* ackley */
        {0.2441050747437, 905.6805301057, 905.6805301083},          /* griewank */
        {4.665499257277, 662886820.486, 2437785890.262},            /* penalized-1 */
        {1.263733897251, 1179160795.53, 3291988337.145},            /* penalized-2 */
        {12.67107117539, 499.9999539808, 499.9998621596},           /* foxholes */
        {0.005697614467938, 44.0038123917, 1.250293665229},         /* kowalik */
        {0.04597090085347, 392.4146251604, 1365.358262465},         /* six-hump-camel */
        {47.86794570193, 151.1129035186, 179.5689594917},           /* branin */
        {957.4923917398, 801.1590098099, 582.8673254155},           /* goldstein-price */
        {-0.7719626905108, -0.07380010882656, -8.646277353443e-05}, /* hartmann-3 */
        {-1.216323407148, -0.0490687075735, -0.07620219918033},     /* hartmann-6 */
        {-0.4715976276553, -0.03265022225416, -0.02736976958527},   /* shekel-5 */
        {-0.4945743316813, -0.02764570867722, -0.02367064772966},   /* shekel-7 */
        {-0.5254997614166, -0.05425469575679, -0.05104005454477},   /* shekel-10 */
    };
    const subject *s = subject_of(_i, 30);
    double x[MAX_DIM];
    for (int d = 0; d < s->dim; d++)
        x[d] = 0.25 + d / 64.0;
    double value = NAN;
    evaluate_on(0, s->problem, x, 1, &value);
    const double expected = pinned[_i / VARIANT_COUNT][s->variant];
    ck_assert_msg(fabs(value - expected) <= 1e-11 * fabs(expected), "%s: %.13g, not %.13g", s->name,
                  value, expected);
}
END_TEST

/* Both entries of every function, at alternating precisions. */
START_TEST(compiles_for_the_gpu)
{
    const int function = _i / 2;
    const subject *s = subject_of(function * VARIANT_COUNT + (_i % 2 ? ROTATED : PLAIN), 30);
    throng_solver *solver = solver_of(s->problem, "cuda", (function + _i) % 2);
    assert_ok(throng_solver_check(solver));
    throng_solver_free(solver);
}
END_TEST

/* ---- Particular functions ---- */

START_TEST(values_keep_their_digits_near_the_optimum)
{
    const double x = 0x1p-40;
    assert_value("rastrigin", 1, &x, (1 + 20 * M_PI * M_PI) * x * x, 8);
    assert_value("ackley", 1, &x, 4 * x + (2 * M_E * M_PI * M_PI - 0.4) * x * x, 8);
}
END_TEST

START_TEST(rastrigin_is_accurate_over_many_periods)
{
    enum { COUNT = 20000 };
    static double points[COUNT], values[COUNT];
    for (int k = 0; k < COUNT; k++)
        points[k] = (float)(k * 10.24 / COUNT - 5.12);
    throng_problem *problem = NULL;
    assert_ok(create_named("rastrigin", 1, &problem));
    for (int path = 0; path < PATH_COUNT; path++) {
        if (!evaluate_on(path, problem, points, COUNT, values))
            continue;
        for (int k = 0; k < COUNT; k++) {
            const long double x = points[k], sine = sinl(M_PIl * x);
            const long double expected = x * x + 20 * sine * sine;
            if (!(fabsl(values[k] - expected) <= 4 * epsilons[precision_of(path)] * expected))
                ck_abort_msg("path %d, x = %.9Lg: %.17g", path, x, values[k]);
        }
    }
    throng_problem_free(problem);
}
END_TEST

START_TEST(points_far_outside_the_box_have_their_values)
{
    assert_value("ackley", 2, (double[]){0x1p23 + 1, -0x1p22 - 1}, 20, 0);
    assert_value("ackley", 2, (double[]){0x1p52 + 1, -0x1p60}, 20, 0);
    assert_value("schwefel-2.26", 1, (double[]){729}, -729 * sin(27), 4);
}
END_TEST

START_TEST(steps_begin_at_the_halves)
{
    assert_value("step", 4, (double[]){0.5, 1.5, 2.5, 0.5 - 0x1p-25}, 1 + 4 + 9, 0);
    assert_value("step", 4, (double[]){-0.5, -1.5, -2.5, -0.5 - 0x1p-24}, 1 + 4 + 1, 0);
}
END_TEST

START_TEST(schwefel_2_22_survives_extreme_partial_products)
{
    enum { DIM = 4096 };
    static double x[DIM];
    for (int d = 0; d < DIM; d++)
        x[d] = d < DIM / 2 ? 8 : 0x1p-3;
    const double sum = DIM * (8 + 0x1p-3) / 2;
    assert_value("schwefel-2.22", DIM, x, sum + 1, 64);
    for (int d = 0; d < DIM; d++)
        x[d] = 1 / x[d];
    assert_value("schwefel-2.22", DIM, x, sum + 1, 64);
    for (int d = 0; d < DIM; d++)
        x[d] = d < DIM - 1 ? 8 : 0;
    assert_value("schwefel-2.22", DIM, x, 8 * (DIM - 1), 0);
}
END_TEST

START_TEST(kowalik_is_finite_at_its_poles)
{
    /* 0 / 0 in the third term, and a model of 0 in all the others. */
    assert_value("kowalik", 4, (double[]){0, 0, -1, 0}, 0.14841318, 8);
    /* The largest numerator over 0. */
    assert_value("kowalik", 4, (double[]){5, 5, -4, 0}, 180e15 * 180e15, 8);
}
END_TEST

START_TEST(every_global_minimum_has_the_same_value)
{
    assert_value("branin", 2, (double[]){-M_PI, 12.275}, 5 / (4 * M_PI), 4);
    assert_value("branin", 2, (double[]){3 * M_PI, 2.475}, 5 / (4 * M_PI), 4);
    assert_value("six-hump-camel", 2, (double[]){-0.0898420131, 0.712656403}, -1.0316284534898774,
                 4);
}
END_TEST

START_TEST(the_quartics_noise_is_uniform_and_the_same_on_every_path)
{
    enum { QUARTIC = 6, COUNT = 4000, DIM = 35, BINS = 10 };
    static double points[COUNT * DIM], first[COUNT], values[COUNT];
    const subject *s = subject_of(QUARTIC * VARIANT_COUNT + _i, DIM);
    /* So near the minimum that the value is the noise, and differing in one coordinate only. */
    for (int k = 0; k < COUNT; k++) {
        const int steps = 1 + k / DIM;
        memcpy(points + k * DIM, s->minimizer, DIM * sizeof(double));
        points[k * DIM + k % DIM] = (float)(s->minimizer[k % DIM] + steps * 0x1p-22);
    }
    evaluate_on(0, s->problem, points, COUNT, first);
    int counts[BINS] = {0};
    double correlation = 0;
    for (int k = 0; k < COUNT; k++) {
        ck_assert(first[k] >= 0 && first[k] < 1);
        counts[(int)(first[k] * BINS)]++;
        correlation += 12 * (first[k] - 0.5) * (first[(k + DIM) % COUNT] - 0.5) / COUNT;
    }
    for (int bin = 0; bin < BINS; bin++)
        ck_assert_int_lt(abs(counts[bin] - COUNT / BINS), 80);
    ck_assert_double_lt(fabs(correlation), 0.06);

    for (int path = 0; path < PATH_COUNT; path++)
        if (evaluate_on(path, s->problem, points, COUNT, values))
            for (int k = 0; k < COUNT; k++)
                ck_assert_double_eq_tol(values[k], first[k], 1e-12);
    assert_value("quartic", 2, (double[]){-0.0, 0.0}, 0, 0);
}
END_TEST

/* ---- Limits ---- */

START_TEST(bad_requests_are_refused)
{
    static const struct {
        const char *name;
        int dim;
        const char *message;
    } requests[] = {
        {"sphere:twisted", 0, "no variant 'twisted'"},
        {"sphere:shifted:rotated", 0, "use shifted or rotated"},
        {"sphere:rotated", 1025, "at most 1024 dimensions, not 1025"},
        {"sphere:rotated", 1000000, "at most 1024 dimensions"},
        {"rosenbrock", 1, "rosenbrock takes 2 to"},
        {"branin:shifted", 3, "branin has 2 dimensions"},
    };
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        throng_problem *problem = NULL;
        assert_status(create_named(requests[i].name, requests[i].dim, &problem), THRONG_ERROR_INPUT,
                      requests[i].message);
        ck_assert_ptr_null(problem);
    }
}
END_TEST

START_TEST(the_largest_dimensions_work)
{
    enum { DIM = 1000000, ROTATED_DIM = CLASSIC_MAX_ROTATED_DIM };
    static double x[DIM], lower[DIM], upper[DIM];
    x[0] = 1; /* a quadratic algorithm would time out */
    assert_value("schwefel-1.2", DIM, x, DIM, 0);

    for (int d = 0; d < DIM; d++) {
        lower[d] = -100;
        upper[d] = 100;
    }
    classic_shift("sphere", DIM, lower, upper, x);
    assert_value("sphere:shifted", DIM, x, 0, 0);

    classic_shift("sphere", ROTATED_DIM, lower, upper, x);
    const double distance = x[ROTATED_DIM - 1];
    x[ROTATED_DIM - 1] = 0;
    assert_value("sphere:rotated", ROTATED_DIM, x, distance * distance, 64);
}
END_TEST

void add_tests(void)
{
    add_test(has_its_published_box_and_minimum, CASE_COUNT);
    add_backend_test(agrees_with_its_formula_on_every_path, CASE_COUNT);
    add_backend_test(attains_its_optimum, CASE_COUNT);
    add_backend_test(no_sample_is_below_its_optimum, CASE_COUNT);
    add_backend_test(a_search_comes_close_to_its_optimum_and_no_lower, CASE_COUNT);
    add_backend_test(its_value_at_a_fixed_point_never_changes, CASE_COUNT);
    add_long_test(add_cuda_build_test, compiles_for_the_gpu, 2 * CLASSIC_COUNT);

    add_backend_test(values_keep_their_digits_near_the_optimum, 1);
    add_backend_test(rastrigin_is_accurate_over_many_periods, 1);
    add_backend_test(points_far_outside_the_box_have_their_values, 1);
    add_backend_test(steps_begin_at_the_halves, 1);
    add_backend_test(schwefel_2_22_survives_extreme_partial_products, 1);
    add_backend_test(kowalik_is_finite_at_its_poles, 1);
    add_backend_test(every_global_minimum_has_the_same_value, 1);
    add_backend_test(the_quartics_noise_is_uniform_and_the_same_on_every_path, VARIANT_COUNT);

    add_test(bad_requests_are_refused, 1);
    add_backend_test(the_largest_dimensions_work, 1);
}
