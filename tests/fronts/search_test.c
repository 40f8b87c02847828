/* Searches for fronts: each form of objective, hostile ones, and what works as with one objective.
 */
#include <stdlib.h>
#include <sys/stat.h>

#include "reference.h"

/* NOLINTBEGIN(readability-non-const-parameter): the callback's type fixes `constraints` */

static const char *const methods[] = {"emoa", "nsga2", "nsga3"};

/* The front is the segment from (0, 0) to (2, 0), and its values end at (0, 4) and (4, 0). */
static void two_bowls(const double *x, int dim, double *values, double *constraints, void *user)
{
    (void)dim, (void)constraints, (void)user;
    values[0] = x[0] * x[0] + x[1] * x[1];
    values[1] = (x[0] - 2) * (x[0] - 2) + x[1] * x[1];
}

#define TWO_BOWLS "f[0] = x[0] * x[0] + x[1] * x[1]; f[1] = (x[0] - 2) * (x[0] - 2) + x[1] * x[1];"

static const char *on_backend(const char *options)
{
    return text("backend=%s %s", test_backend(), options);
}

/* ---- Forms ---- */

static int batch_of_bowls(const double *points, int64_t count, int dim, double *numbers, void *user)
{
    for (int64_t row = 0; row < count; row++, points += dim, numbers += 3) {
        two_bowls(points, dim, numbers, NULL, user);
        numbers[2] = points[0] - 1;
    }
    return 0;
}

static void limited_bowls(const double *x, int dim, double *values, double *constraints, void *user)
{
    two_bowls(x, dim, values, NULL, user);
    *constraints = x[0] - 1;
}

static const throng_result *told(throng_solver *solver)
{
    while (!throng_solver_done(solver)) {
        const double *points = NULL;
        int64_t count = 0;
        double numbers[3 * 100];
        assert_ok(throng_solver_ask(solver, &points, &count));
        batch_of_bowls(points, count, 2, numbers, NULL);
        assert_ok(throng_solver_tell(solver, numbers));
    }
    return throng_solver_result(solver);
}

enum { FORMS = 6 };

static throng_problem *limited_in_form(int form)
{
    throng_problem *problem = front_callback(2, 2, limited_bowls, NULL);
    assert_ok(throng_problem_set_constraints(problem, form != 3, 0));
    if (form == 1)
        assert_ok(throng_problem_set_batch_callback(problem, batch_of_bowls, NULL, 0));
    if (form == 2)
        assert_ok(throng_problem_set_source(
            problem, "mine.c",
            "void objectives(const double *x, int n, double *f, double *g) {" TWO_BOWLS
            "*g = x[0] - 1; }"));
    if (form == 3) {
        assert_ok(throng_problem_set_formulas(
            problem, (const char *[]){"x1*x1 + x2*x2", "(x1-2)*(x1-2) + x2*x2"}, 2));
        assert_ok(throng_problem_add_constraint(problem, "x1 - 1 <= 0"));
    }
    if (form == 4)
        assert_ok(throng_problem_set_command(
            problem, (const char *[]){"awk",
                                      "{ printf \"%.17g %.17g %.17g\", $1*$1 + $2*$2, "
                                      "($1-2)*($1-2) + $2*$2, $1 - 1 }",
                                      NULL}));
    return problem;
}

START_TEST(every_form_of_objective_gives_the_same_front)
{
    const char *options = "population=10 evals=90";
    throng_solver *plain = solver_with(limited_in_form(0), NULL, options);
    throng_problem *problem = limited_in_form(_i);
    throng_solver *solver =
        solver_with(problem, NULL, _i == 2 || _i == 3 ? on_backend(options) : options);
    const throng_result *result = _i == 5 ? told(solver) : solved(solver);
    assert_same_front(result, solved(plain), 2);
    ck_assert_int_eq(result->constraint_count, 1);
    assert_true_front(solver, problem, result);
}
END_TEST

/* Its loops are shared, and on a GPU so is each point. */
START_TEST(a_long_source_with_data_gives_its_values)
{
    enum { ROWS = 5000 };
    throng_problem *problem = front_source(
        3, 2,
        "#include <throng/objective.h>\n"
        "void objectives(const throng_real *x, int n, const throng_data *data, throng_real *f,\n"
        "                throng_real *g) {\n"
        "    double y[n], sum = 0;\n"
        "    for (int d = 0; d < n; d++) y[d] = x[d];\n"
        "    f[1] = 0;\n"
        "    for (int i = 0; i < data->t.rows; i++) sum += cos(y[0] * data->t.values[i]);\n"
        "    for (int i = 0; i < data->t.rows; i++) f[1] += sin(y[1] * data->t.values[i]);\n"
        "    f[0] = sum; g[0] = y[2]; }");
    const double *times = draw_cloud(0, ROWS, 1, &(uint64_t){1});
    assert_ok(throng_problem_add_data(problem, "t", times, ROWS, 1));
    assert_ok(throng_problem_set_constraints(problem, 1, 0));
    throng_solver *solver = solver_with(problem, NULL, on_backend("evals=200"));
    const throng_result *result = solved(solver);
    double sums[2] = {0};
    for (int i = 0; i < ROWS; i++) {
        sums[0] += cos(result->front_points[0] * times[i]);
        sums[1] += sin(result->front_points[1] * times[i]);
    }
    ck_assert_double_eq_tol(result->front_values[0], sums[0], 1e-8);
    ck_assert_double_eq_tol(result->front_values[1], sums[1], 1e-8);
    assert_contains(throng_solver_source_report(solver), "shared");
    assert_true_front(solver, problem, result);
}
END_TEST

START_TEST(misuse_is_refused)
{
    throng_solver *solver = NULL;
    throng_problem *problem = front_callback(2, 2, two_bowls, NULL);
    assert_status(throng_problem_set_objective_count(problem, 21), THRONG_ERROR_INPUT, "1 to 20");
    assert_status(throng_problem_describe_objective(problem, 2, "x", 0), THRONG_ERROR_INPUT,
                  "0 to 1");
    assert_ok(throng_problem_describe_objective(problem, 0, "cost", 0));
    assert_status(throng_problem_describe_objective(problem, 1, "cost", 0), THRONG_ERROR_INPUT,
                  "two");
    assert_status(
        throng_problem_set_true_front(problem, (double[]){0, 1}, (double[]){1, 1}, NULL, 0),
        THRONG_ERROR_INPUT, "ideal of f2");
    assert_status(throng_problem_set_objective_count(named_problem("zdt1", 0), 3),
                  THRONG_ERROR_INPUT, "has 2");
    assert_status(throng_solver_create(problem, "de", &solver), THRONG_ERROR_INPUT,
                  "one objective");
    assert_status(throng_solver_create(bowl_problem(2), "nsga2", &solver), THRONG_ERROR_INPUT,
                  "several");
    static const char *const refused[][2] = {{"target=1", "ends by evals or time"},
                                             {"stagnation=9", "ends by evals or time"},
                                             {"local=pattern", "no local step"},
                                             {"precision=f32", "f64"},
                                             {"population=1", "at least 2"}};
    for (int i = 0; i < COUNT_OF(refused); i++)
        assert_status(throng_solver_run(solver_with(problem, "auto", refused[i][0])),
                      THRONG_ERROR_INPUT, refused[i][1]);
    assert_status(throng_solver_run(solver_with(bowl_problem(2), NULL, "front_size=5")),
                  THRONG_ERROR_INPUT, "one objective");
    assert_status(throng_solver_run(solver_with(front_callback(2, 1, two_bowls, NULL), NULL, "")),
                  THRONG_ERROR_INPUT, "set_objective_count");
    problem = bowl_problem(2);
    assert_ok(throng_problem_set_objective_count(problem, 2));
    assert_status(throng_solver_run(solver_with(problem, NULL, "")), THRONG_ERROR_INPUT,
                  "gives one value");
    assert_status(throng_solver_run(solver_with(
                      front_source(2, 2, "double objective(const double *x, int n) { return 0; }"),
                      NULL, "")),
                  THRONG_ERROR_COMPILE, "void objectives(");
}
END_TEST

START_TEST(too_many_or_too_few_values_are_no_point)
{
    const char *source =
        "void objectives(const double *x, int n, double *f) { f[0] = f[1] = f[2] = *x; }";
    assert_status(throng_solver_run(solver_with(front_source(1, _i ? 4 : 2, source), NULL,
                                                on_backend("evals=50"))),
                  THRONG_ERROR_NO_VALID_POINT, "more or fewer values");
}
END_TEST

/* ---- The result ---- */

typedef struct evaluation_log {
    double values[30000][3];
    int count;
} evaluation_log;

static void three_bowls(const double *x, int dim, double *values, double *constraints, void *user)
{
    evaluation_log *log = user;
    two_bowls(x, dim, values, constraints, NULL);
    values[2] = x[0] * x[0] + (x[1] - 2) * (x[1] - 2) + x[2] * x[2];
    if (log)
        memcpy(log->values[log->count++], values, sizeof *log->values);
}

/* The front is larger than the population, and the search is resumed with a larger budget. */
START_TEST(no_point_that_was_seen_dominates_a_returned_one)
{
    evaluation_log *log = lasting(1, sizeof *log);
    const throng_result *result = NULL;
    for (int evals = 3000; evals <= 6000; evals += 3000) {
        throng_solver *solver = solver_with(front_callback(3, 3, three_bowls, log), methods[_i],
                                            text("population=30 front_size=150 evals=%d", evals));
        assert_ok(throng_solver_set_checkpoint(solver, scratch_path("checkpoint"), 0));
        result = solved(solver);
    }
    ck_assert_int_eq(result->front_size, 150);
    for (size_t i = 0; i < 150; i++)
        for (int seen = 0; seen < log->count; seen++)
            if (dominates(log->values[seen], result->front_values + 3 * i, 3))
                ck_abort_msg("evaluation %d dominates point %zu", seen + 1, i);
}
END_TEST

START_TEST(a_curve_has_its_ends_its_knee_and_a_rising_trace)
{
    const throng_result *result = solved(
        solver_with(front_callback(2, 2, two_bowls, NULL), methods[_i], "evals=8000 trace=on"));
    ck_assert_double_lt(result->front_values[0], 1e-3);
    ck_assert_double_lt(result->front_values[2 * 99 + 1], 1e-3);
    ck_assert_double_eq_tol(result->best_point[0], 1, 0.03);
    ck_assert_double_eq_tol(result->best_value, 1.21 - 1.0 / 6, 0.01);
    const int last = result->trace_length - 1;
    ck_assert_int_ge(last, 5);
    for (int i = 0; i < last; i++)
        ck_assert(result->trace_values[i] < result->trace_values[i + 1] &&
                  result->trace_evaluations[i] < result->trace_evaluations[i + 1]);
    ck_assert(result->trace_values[last] == result->best_value &&
              result->trace_evaluations[last] == 8000);
    ck_assert_double_gt(result->trace_values[last - 1], 0.998 * result->best_value);
}
END_TEST

static void kinked(const double *x, int dim, double *values, double *constraints, void *is_hollow)
{
    (void)dim, (void)constraints;
    values[0] = (x[0] + 5) / 10;
    values[1] = is_hollow ? sqrt(1 - values[0] * values[0])
                          : fmax(1 - 4 * values[0], (1 - values[0]) * 2 / 3);
}

START_TEST(the_knee_is_at_a_kink_or_else_in_the_middle)
{
    const throng_result *result =
        solved(solver_with(front_callback(1, 2, kinked, _i ? &_i : NULL), NULL, "evals=2000"));
    ck_assert_double_eq_tol(result->front_values[(size_t)2 * result->knee], _i ? sqrt(0.5) : 0.1,
                            0.01);
}
END_TEST

static void awkward(const double *x, int dim, double *values, double *constraints, void *kind)
{
    (void)dim, (void)constraints;
    const double d = 0.01 + 0.099 * (x[0] + 5);
    const double along = (x[0] + 5) / 10;
    const double off = (x[1] + 5) / 10;
    values[0] = *(int *)kind == 0 ? pow(d, 1.5) : along;
    values[1] = *(int *)kind == 0                   ? pow(d, -5)
                : *(int *)kind == 1 && along < 0.01 ? 1e9
                                                    : 1 - along + off;
    if (*(int *)kind == 2)
        values[2] = off + 0.1 + along - along - off;
}

/* One objective spans ten decades, has a penalty for a failure, or is constant but for rounding. */
START_TEST(the_whole_front_is_returned_whatever_the_scales)
{
    const int objectives = _i == 2 ? 3 : 2;
    const throng_result *result =
        solved(solver_with(front_callback(2, objectives, awkward, &_i), NULL, ""));
    double last = 0;
    for (const double *values = result->front_values;
         values < result->front_values + (size_t)100 * objectives; values += objectives) {
        ck_assert_double_lt(values[0] - last, 0.1);
        ck_assert(_i == 0 || values[1] == 1e9 || values[0] + values[1] < 1.01);
        last = values[0];
    }
    ck_assert_double_gt(last, 0.999);
    ck_assert(_i == 0 || fabs(result->best_point[0]) < 0.5);
}
END_TEST

static void simplex_of_bowls(const double *x, int dim, double *values, double *constraints,
                             void *least)
{
    (void)constraints;
    for (int m = 0; m < dim; m++) {
        values[m] = 0;
        for (int d = 0; d < dim; d++)
            values[m] += (x[d] - (d == m)) * (x[d] - (d == m));
        ((double *)least)[m] = fmin(((double *)least)[m], values[m]);
    }
}

START_TEST(the_best_point_seen_in_each_objective_is_returned)
{
    const int count = 4 + 4 * _i;
    double least[] = {99, 99, 99, 99, 99, 99, 99, 99};
    const throng_result *result = solved(solver_with(
        front_callback(count, count, simplex_of_bowls, least), NULL, "evals=4000 front_size=30"));
    for (int m = 0; m < count; m++)
        ck_assert(memmem(result->front_values, (size_t)30 * count * sizeof *least, &least[m],
                         sizeof *least));
}
END_TEST

static void two_wide_bowls(const double *x, int dim, double *values, double *constraints,
                           void *user)
{
    two_bowls(x, dim, values, constraints, user);
    for (int d = 2; d < dim; d++) {
        values[0] += x[d] * x[d];
        values[1] += x[d] * x[d];
    }
}

START_TEST(a_start_needs_no_bounds)
{
    throng_problem *problem = front_callback(6, 2, two_wide_bowls, NULL);
    assert_ok(throng_problem_set_box(problem, -INFINITY, INFINITY));
    throng_solver *solver = solver_with(problem, methods[_i], "");
    assert_ok(throng_solver_set_start(solver, (double[]){3, 20, 1, 0, -1, 1}));
    const throng_result *result = solved(solver);
    ck_assert(result->front_values[0] < 0.01 && result->front_values[199] < 0.01);
}
END_TEST

/* Powers of two, so that scaling is exact. */
static void in_other_units(const double *x, int dim, double *values, double *constraints,
                           void *user)
{
    three_bowls(x, dim, values, constraints, user);
    values[0] *= 0x1p30;
    values[1] *= -0x1p-40;
}

START_TEST(units_and_directions_change_no_front)
{
    throng_problem *problem = front_callback(3, 3, in_other_units, NULL);
    assert_ok(throng_problem_describe_objective(problem, 1, NULL, 1));
    throng_solver *solver = solver_with(problem, methods[_i], "evals=3000");
    const throng_result *plain =
        solved(solver_with(front_callback(3, 3, three_bowls, NULL), methods[_i], "evals=3000"));
    assert_same_front(solved(solver), plain, 3);
    ck_assert_double_eq(solved(solver)->best_value, plain->best_value);
    assert_true_front(solver, problem, solved(solver));
}
END_TEST

static int look_on(const throng_result *summary, void *looks)
{
    *(int *)looks += summary->front_size > 0;
    return 0;
}

START_TEST(each_run_goes_as_it_would_alone_and_the_summary_merges_them)
{
    throng_problem *problem = named_problem("dtlz7", 5);
    throng_solver *batch =
        solver_with(problem, methods[_i], on_backend("evals=2500 runs=3 trace=on"));
    int looks = 0;
    assert_ok(throng_solver_set_progress(batch, look_on, &looks, _i == 1 ? 0 : 1e9));
    const throng_result *summary = solved(batch);
    ck_assert_int_gt(looks, _i == 1 ? 20 : 0);
    assert_true_front(batch, problem, summary);
    assert_same_front(
        throng_solver_run_result(batch, 2),
        solved(solver_with(problem, methods[_i], on_backend("evals=2500 first_run=2 threads=1"))),
        5);
    for (int run = 0; run < 3; run++)
        ck_assert_double_lt(throng_solver_run_result(batch, run)->best_value, summary->best_value);
}
END_TEST

/* ---- Hostile objectives and settings ---- */

static void hostile(const double *x, int dim, double *values, double *constraints, void *kind)
{
    three_bowls(x, dim, values, constraints, NULL);
    switch (*(const int *)kind) {
    case 0:
        values[1] = 7;
        break;
    case 1:
        values[0] = values[1] = values[2] = -1;
        break;
    case 2:
        values[2] = x[0] < 0.5 ? NAN : values[2];
        values[1] = x[1] < 0.5 ? -INFINITY : x[1] > 1.5 ? INFINITY : values[1];
        break;
    case 3:
        values[0] = 1e290 * (values[0] - 20);
        values[1] *= 1e-300;
        break;
    default:
        values[0] = floor(values[0]);
        values[1] = values[2] = floor(values[1]);
    }
}

START_TEST(constant_infinite_and_coarse_objectives_give_a_sound_front)
{
    int kind = _i;
    throng_problem *problem = front_callback(3, 3, hostile, &kind);
    for (int i = 0; i < 2 * COUNT_OF(methods); i++) {
        throng_solver *solver = solver_with(
            problem, methods[i / 2],
            text("evals=900 front_size=20 trace=on population=%d", i % 2 ? 31 : 2 + i / 4));
        const throng_result *result = solved(solver);
        assert_true_front(solver, problem, result);
        ck_assert(result->best_value > 0 && result->best_value <= 1.1 * 1.1 * 1.1 + 1e-12);
        for (int value = 0; value < 3 * result->front_size; value++)
            ck_assert(isfinite(result->front_values[value]));
        ck_assert(kind != 1 || result->front_size == 1);
    }
}
END_TEST

START_TEST(fixed_integer_and_logarithmic_variables_keep_their_kinds)
{
    throng_problem *problem = front_callback(3, 3, three_bowls, NULL);
    assert_ok(
        throng_problem_set_bounds(problem, (double[]){-9, 1e-6, 0.5}, (double[]){9, 1e3, 0.5}));
    assert_ok(throng_problem_set_variable(problem, 0, NULL, THRONG_INTEGER));
    assert_ok(throng_problem_set_variable(problem, 1, NULL, THRONG_LOG_SCALE));
    throng_solver *solver = solver_with(problem, methods[_i], "evals=2000");
    assert_status(throng_solver_set_start(solver, (double[]){10, 1, 0.5}), THRONG_ERROR_INPUT, "");
    const throng_result *result = solved(solver);
    assert_true_front(solver, problem, result);
    for (const double *x = result->front_points; x < result->front_points + 300; x += 3)
        ck_assert((x[0] == 0 || x[0] == 1 || x[0] == 2) && x[1] >= 1e-6 && x[1] < 2.2 &&
                  x[2] == 0.5);
}
END_TEST

START_TEST(few_feasible_points_are_found_and_none_is_an_error)
{
    throng_problem *problem = front_callback(2, 2, two_bowls, NULL);
    assert_ok(throng_problem_add_constraint(problem, "(x1 - 1)^2 + (x2 - 3)^2 <= 1e-5"));
    throng_solver *solver = solver_with(problem, methods[_i], "evals=6000");
    assert_true_front(solver, problem, solved(solver));

    problem = front_callback(2, 2, two_bowls, NULL);
    assert_ok(throng_problem_add_constraint(problem, "x1 >= 6"));
    solver = solver_with(problem, methods[_i], "evals=3000 trace=on");
    assert_status(throng_solver_run(solver), THRONG_ERROR_INFEASIBLE, "least violation was 1");
    const throng_result *result = throng_solver_result(solver);
    ck_assert(result->front_size == 0 && !result->feasible && result->best_value == 0);
}
END_TEST

static void on_a_circle(const double *x, int dim, double *values, double *constraints, void *user)
{
    (void)dim, (void)user;
    values[0] = x[0];
    values[1] = x[1];
    if (user)
        *constraints = x[0] * x[0] + x[1] * x[1] - 1;
}

/* As a formula, or as the objective's own. */
START_TEST(a_front_lies_along_an_equality)
{
    throng_problem *problem = front_callback(2, 2, on_a_circle, _i ? &_i : NULL);
    assert_ok(_i ? throng_problem_set_constraints(problem, 0, 1)
                 : throng_problem_add_constraint(problem, "x1^2 + x2^2 = 1"));
    throng_solver *solver = solver_with(problem, NULL, "");
    const throng_result *result = solved(solver);
    assert_true_front(solver, problem, result);
    ck_assert_int_eq(result->front_size, 100);
    ck_assert(result->front_values[0] < -0.999 && result->front_values[199] < -0.999);
    ck_assert_double_gt(result->best_value, 0.21 + M_PI / 4 - 0.01);
}
END_TEST

/* The first objective falls gently to -2 along the curve where two constraints meet, and rises
 * steeply beside it. */
static void along_a_ridge(const double *x, int dim, double *values, double *constraints, void *user)
{
    (void)dim, (void)user;
    values[0] = 30 * (x[0] - x[1]) + 30 * (x[1] * x[1] - x[2]) - x[0];
    values[1] = x[0];
    constraints[0] = x[1] - x[0];
    constraints[1] = x[2] - x[1] * x[1];
    constraints[2] = x[0] - 2;
}

START_TEST(an_end_follows_a_valley_between_constraints)
{
    int reached = 0;
    for (int seed = 0; seed < 5; seed++) {
        throng_problem *problem = front_callback(3, 2, along_a_ridge, NULL);
        assert_ok(throng_problem_set_constraints(problem, 3, 0));
        const double least =
            solved(solver_with(problem, NULL, text("seed=%d", seed)))->front_values[0];
        reached += least < -1.98;
    }
    ck_assert_int_ge(reached, 4);
}
END_TEST

/* MW1 of Ma and Wang (2019). Its violation has many local minima, and only the least is 0. */
static void behind_ridges(const double *x, int dim, double *values, double *constraints, void *user)
{
    (void)user;
    double distance = 1;
    for (int d = 1; d < dim; d++)
        distance += 1 - exp(-10 * pow(pow(x[d], dim - 2) - 0.5 - d / (2.0 * dim), 2));
    values[0] = x[0];
    values[1] = distance - 0.85 * x[0];
    const double along = M_SQRT2 * (values[1] - values[0]);
    *constraints = values[0] + values[1] - 1 - 0.5 * pow(sin(2 * M_PI * along), 8);
}

START_TEST(corrections_do_not_trap_a_search_short_of_feasible_points)
{
    throng_problem *problem = front_callback(15, 2, behind_ridges, NULL);
    assert_ok(throng_problem_set_box(problem, 0, 1));
    assert_ok(throng_problem_set_constraints(problem, 1, 0));
    const throng_result *result = solved(solver_with(problem, NULL, text("seed=%d", _i)));
    ck_assert_int_eq(result->front_size, 100);
    const double *middle = result->front_values + 100;
    ck_assert_double_eq_tol(middle[1], 1 - 0.85 * middle[0], 0.01);
}
END_TEST

/* No point dominates another. `user` gets each objective's least value. */
static void on_a_plane(const double *x, int dim, double *values, double *constraints, void *user)
{
    (void)constraints;
    double *least = user;
    values[dim] = 0;
    for (int d = 0; d < dim; d++)
        values[dim] -= values[d] = x[d];
    for (int m = 0; m <= dim; m++)
        least[m] = fmin(least[m], values[m]);
}

START_TEST(a_huge_front_of_many_objectives_keeps_its_ends)
{
    double least[5] = {0};
    throng_problem *problem = front_callback(4, 5, on_a_plane, least);
    throng_solver *solver =
        solver_with(problem, "nsga3", "population=50000 evals=50000 front_size=20");
    const throng_result *result = solved(solver);
    ck_assert_int_eq(result->front_size, 20);
    int ends = 0;
    for (int i = 0; i < 20 * 5; i++)
        ends += result->front_values[i] == least[i % 5];
    ck_assert_int_eq(ends, 5);
    assert_true_front(solver, problem, result);
}
END_TEST

START_TEST(starts_are_in_the_front)
{
    throng_solver *solver =
        solver_with(front_callback(2, 2, two_bowls, NULL), methods[_i], "evals=7 population=2");
    const double starts[] = {0, 0, 0.5, 0, 1, 0, 1.5, 0, 2, 0};
    assert_ok(throng_solver_set_starts(solver, starts, 5));
    const throng_result *result = solved(solver);
    for (size_t i = 0; i < 5; i++)
        ck_assert(memmem(result->front_points, (size_t)result->front_size * 2 * sizeof *starts,
                         starts + 2 * i, 2 * sizeof *starts));
}
END_TEST

/* ---- Spaces small enough to list ---- */

enum { ITEMS = 7 };

static void two_assignments(const double *p, int n, double *values, double *constraints, void *user)
{
    (void)constraints, (void)user;
    values[0] = values[1] = 0;
    for (int i = 0; i < n; i++) {
        values[0] += (i * 5 + (int)p[i] * (int)p[i] * (i + 2)) % 13;
        values[1] += (i * i + (int)p[i] * (i + 7)) % 17;
    }
}

/* With item 2 pinned to place 4. */
START_TEST(the_whole_front_of_a_permutation_is_found)
{
    double *all = lasting(2 * 720, sizeof *all);
    int count = 0;
    for (int code = 0; code < 823543; code++) {
        double p[ITEMS];
        unsigned taken = 0;
        for (int i = 0, rest = code; i < ITEMS; i++, rest /= ITEMS)
            taken |= 1U << (int)(p[i] = rest % ITEMS);
        if (taken == (1U << ITEMS) - 1 && p[2] == 4)
            two_assignments(p, ITEMS, all + (size_t)2 * count++, NULL, NULL);
    }
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_permutation(own_context(), ITEMS, &problem));
    assert_ok(throng_problem_set_objective_count(kept_problem(problem), 2));
    assert_ok(throng_problem_pin(problem, 2, 4));
    assert_ok(_i ? throng_problem_set_objectives_callback(problem, two_assignments, NULL, 0)
                 : throng_problem_set_source(problem, "mine.c",
                                             "void objectives(const int *p, int n, double *f) {\n"
                                             "f[0] = f[1] = 0; for (int i = 0; i < n; i++) {\n"
                                             "f[0] += (i * 5 + p[i] * p[i] * (i + 2)) % 13;\n"
                                             "f[1] += (i * i + p[i] * (i + 7)) % 17; } }"));
    throng_solver *solver =
        solver_with(problem, methods[_i], _i ? "evals=6000" : on_backend("evals=6000"));
    const throng_result *result = solved(solver);
    assert_true_front(solver, problem, result);
    const int *ranks = ranks_by_brute_force(all, count, 2);
    for (size_t i = 0; i < (size_t)count; i++)
        ck_assert(ranks[i] > 0 ||
                  memmem(result->front_values, (size_t)result->front_size * 2 * sizeof *all,
                         all + 2 * i, 2 * sizeof *all));
    for (int i = 0; i < result->front_size; i++)
        ck_assert_double_eq(result->front_points[i * ITEMS + 2], 4);
}
END_TEST

static void flat_permutation(const double *p, int n, double *values, double *constraints,
                             void *user)
{
    (void)constraints, (void)user;
    unsigned taken = 0;
    for (int i = 0; i < n; i++)
        taken |= 1U << (int)p[i];
    if (taken != (1U << n) - 1)
        ck_abort_msg("the objective got no permutation");
    values[0] = p[0];
    values[1] = -p[0];
}

/* There are fewer distinct values than parents. */
START_TEST(copies_leave_no_room_for_a_parent_that_was_never_evaluated)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_permutation(own_context(), 4, &problem));
    assert_ok(throng_problem_set_objective_count(kept_problem(problem), 2));
    assert_ok(throng_problem_set_objectives_callback(problem, flat_permutation, NULL, 0));
    throng_solver *solver = solver_with(problem, methods[_i], "evals=2000");
    assert_ok(throng_solver_set_starts(solver, (double[]){0, 1, 2, 3, 3, 2, 1, 0}, 2));
    ck_assert_int_eq(solved(solver)->front_size, 4);
}
END_TEST

/* ---- Checkpoints ---- */

START_TEST(a_resumed_search_is_the_unbroken_one)
{
    throng_problem *problem = named_problem(_i == 1 ? "osy" : "dtlz2", 0);
    const char *options = on_backend("evals=3000 runs=2 trace=on");
    throng_solver *first = solver_with(problem, methods[_i], options);
    assert_ok(throng_solver_set_checkpoint(first, scratch_path("checkpoint"), 0));
    for (int generation = 0; generation < 23; generation++)
        assert_ok(throng_solver_step(first));
    throng_solver_request_stop(first);
    ck_assert_int_eq(solved(first)->stop, THRONG_STOP_REQUESTED);

    throng_solver *other = solver_with(problem, methods[_i], text("%s front_size=9", options));
    assert_ok(throng_solver_set_checkpoint(other, scratch_path("checkpoint"), 0));
    assert_status(throng_solver_run(other), THRONG_ERROR_INPUT, "front_size");
    throng_solver *second = solver_with(problem, methods[_i], options);
    assert_ok(throng_solver_set_checkpoint(second, scratch_path("checkpoint"), 0));
    const throng_result *resumed = solved(second);
    const throng_result *whole = solved(solver_with(problem, methods[_i], options));
    assert_same_front(resumed, whole, throng_problem_dim(problem));
    ck_assert_int_eq(resumed->trace_length, whole->trace_length);
    ck_assert_mem_eq(resumed->trace_values, whole->trace_values,
                     (size_t)whole->trace_length * sizeof(double));
}
END_TEST

static void wide_line(const double *x, int dim, double *values, double *constraints, void *user)
{
    (void)dim, (void)constraints, (void)user;
    values[0] = x[0];
    values[1] = -x[0];
}

/* Every point is on the front, and each takes 160 kB. */
START_TEST(an_archive_is_thinned_to_its_limit)
{
    throng_solver *solver =
        solver_with(front_callback(20000, 2, wide_line, NULL), "nsga2",
                    "evals=1500 population=10 front_size=5 crossover=0 mutations=20000");
    assert_ok(throng_solver_set_checkpoint(solver, scratch_path("checkpoint"), 0));
    const throng_result *result = solved(solver);
    ck_assert_int_eq(result->front_size, 5);
    for (size_t i = 0; i < 5; i++)
        ck_assert_double_eq_tol(result->front_points[i * 20000], -5 + 2.5 * (double)i, 0.7);
    struct stat file;
    stat(scratch_path("checkpoint"), &file);
    ck_assert_int_lt(file.st_size, 110 << 20);
}
END_TEST

/* NOLINTEND(readability-non-const-parameter) */

void add_tests(void)
{
    add_backend_test(every_form_of_objective_gives_the_same_front, FORMS);
    add_backend_test(a_long_source_with_data_gives_its_values, 1);
    add_test(misuse_is_refused, 1);
    add_backend_test(too_many_or_too_few_values_are_no_point, 2);
    add_test(no_point_that_was_seen_dominates_a_returned_one, COUNT_OF(methods));
    add_test(a_curve_has_its_ends_its_knee_and_a_rising_trace, COUNT_OF(methods));
    add_test(the_knee_is_at_a_kink_or_else_in_the_middle, 2);
    add_test(the_whole_front_is_returned_whatever_the_scales, 3);
    add_test(the_best_point_seen_in_each_objective_is_returned, 2);
    add_test(a_start_needs_no_bounds, COUNT_OF(methods));
    add_test(units_and_directions_change_no_front, COUNT_OF(methods));
    add_backend_test(each_run_goes_as_it_would_alone_and_the_summary_merges_them,
                     COUNT_OF(methods));
    add_test(constant_infinite_and_coarse_objectives_give_a_sound_front, 5);
    add_test(fixed_integer_and_logarithmic_variables_keep_their_kinds, COUNT_OF(methods));
    add_test(few_feasible_points_are_found_and_none_is_an_error, COUNT_OF(methods));
    add_test(a_front_lies_along_an_equality, 2);
    add_test(an_end_follows_a_valley_between_constraints, 1);
    add_test(corrections_do_not_trap_a_search_short_of_feasible_points, 2);
    add_test(a_huge_front_of_many_objectives_keeps_its_ends, 1);
    add_test(starts_are_in_the_front, COUNT_OF(methods));
    add_backend_test(the_whole_front_of_a_permutation_is_found, COUNT_OF(methods));
    add_test(copies_leave_no_room_for_a_parent_that_was_never_evaluated, COUNT_OF(methods));
    add_backend_test(a_resumed_search_is_the_unbroken_one, COUNT_OF(methods));
    add_long_test(add_test, an_archive_is_thinned_to_its_limit, 1);
}
