/* L-BFGS as a local step, and minima hopping: what they find, and the promises that they keep. */
#include <math.h>

#include "slopes.h"

static const char *const searches[][2] = {{"hopping", "population=3"},
                                          {"de", "local=lbfgs population=5"},
                                          {"pso", "local=lbfgs population=3"},
                                          {"cmaes", "local=lbfgs"},
                                          {"aco", "local=lbfgs"},
                                          {"tabu", "local=lbfgs"},
                                          {"pattern", "local=lbfgs"}};
enum { BOTH_KINDS = 2 };

static throng_solver *search_on(throng_problem *problem, int index, const char *options)
{
    return solver_here(problem, searches[index][0], text("%s %s", searches[index][1], options));
}

START_TEST(each_form_leads_down_the_valley)
{
    enum { DIM = 40 };
    const throng_result *result = solved(search_on(
        valley_problem(DIM, (slope_form)(_i % FORM_COUNT)), _i / FORM_COUNT,
        _i < FORM_COUNT ? "evals=3e5 target=1e-18" : "evals=3e5 target=1e-18 local_evals=800"));
    ck_assert_int_eq(result->stop, THRONG_STOP_TARGET);
    ck_assert_double_lt(valley(result->best_point, DIM, NULL, NULL), 2e-18);
}
END_TEST

/* From the classic start, where steepest descent takes thousands. */
START_TEST(one_descent_is_as_quick_as_it_should_be)
{
    throng_solver *solver = solver_here(valley_problem(2, BY_CALLBACK), _i ? "pattern" : NULL,
                                        _i ? "population=1 evals=70 local=lbfgs local_evals=69"
                                           : "population=1 evals=70");
    assert_ok(throng_solver_set_start(solver, (double[]){-1.2, 1}));
    ck_assert_double_lt(solved(solver)->best_value, 1e-10);
}
END_TEST

typedef struct witness {
    const double *lower, *upper;
    int64_t calls, strays;
    double sign, best;
} witness;

/* A bowl around (7, -7, 1, ..) with coupled variables, and a hole that is NaN. */
static double watched_bowl(const double *x, int dim, double *gradient, void *user)
{
    witness *seen = user;
    const double coupling = x[2] - x[3] / 2 - 0.5;
    double sum = 50 * coupling * coupling;
    for (int d = 0; d < dim; d++) {
        const double off = x[d] - (d == 0 ? 7 : d == 1 ? -7 : 1);
        sum += off * off;
        gradient[d] = seen->sign * (2 * off + (d == 2 ? 100 : d == 3 ? -50 : 0) * coupling);
        seen->strays += !(x[d] >= seen->lower[d] && x[d] <= seen->upper[d]);
    }
    sum = x[3] < -3 ? NAN : sum;
    seen->calls++;
    seen->best = fmin(seen->best, sum);
    return seen->sign * sum;
}

START_TEST(bounds_budgets_and_the_best_point_hold)
{
    static const double lower[] = {-5, -5, -5, -5, 3};
    static const double upper[] = {5, 5, 5, 5, 3};
    static const int budgets[] = {1, 7, 3001};
    for (int i = 0; i < COUNT_OF(budgets); i++) {
        witness seen = {lower, upper, 0, 0, _i % 2 ? -1 : 1, INFINITY};
        throng_problem *problem = sloped_problem(5, watched_bowl, &seen);
        assert_ok(throng_problem_set_bounds(problem, lower, upper));
        assert_ok(throng_problem_set_maximize(problem, _i % 2));
        throng_solver *solver = search_on(problem, _i / 2, text("evals=%d", budgets[i]));
        assert_ok(throng_solver_set_start(solver, (double[]){0, 0, 0, 0, 3}));
        const throng_result *result = solved(solver);
        ck_assert_int_eq(seen.calls, budgets[i]);
        ck_assert_int_eq(result->evaluations, budgets[i]);
        ck_assert_int_eq(seen.strays, 0);
        ck_assert_double_eq(result->best_value, seen.sign * seen.best);
        if (budgets[i] > 1000)
            ck_assert_double_eq_tol(seen.best, 4 + 4 + 4, 1e-12);
    }
}
END_TEST

/* With kind 0 it is flat, with 1 its gradient is left out, with 2 that is huge, and with 3 wrong.
 */
static double unhelpful(const double *x, int dim, double *gradient, void *user)
{
    const int kind = *(const int *)user;
    for (int d = 0; d < dim; d++) {
        ck_assert(fabs(x[d]) <= 5);
        if (kind != 1)
            gradient[d] = kind == 0 ? 0 : kind == 2 ? 1e308 * x[d] : -x[d];
    }
    return kind == 0 ? 1 : x[0] * x[0];
}

START_TEST(an_unhelpful_gradient_does_no_harm)
{
    int kind = _i / BOTH_KINDS;
    const throng_result *result =
        solved(search_on(sloped_problem(8, unhelpful, &kind), _i % BOTH_KINDS, "evals=3000"));
    ck_assert_int_eq(result->evaluations, 3000);
    ck_assert_int_eq(result->invalid_evaluations, 0);
}
END_TEST

/* Its wells deepen towards (2, 2, ..), where it is 0. */
static double wells(const double *x, int dim, double *gradient, void *user)
{
    const double scale = *(const double *)user;
    double sum = 0;
    for (int d = 0; d < dim; d++) {
        const double y = x[d] - 2;
        sum += y * y + 10 * (1 - cos(2 * M_PI * y));
        gradient[d] = scale * (2 * y + 20 * M_PI * sin(2 * M_PI * y));
    }
    return scale * sum;
}

START_TEST(hopping_crosses_barriers_at_any_scale)
{
    double scale = _i == 0 ? 1 : _i == 1 ? 1e-30 : 1e30;
    const throng_result *result =
        solved(solver_here(sloped_problem(3, wells, &scale), NULL,
                           text("evals=1e5 population=1 restart=0 target=%g", 1e-9 * scale)));
    ck_assert_str_eq(result->algorithm, "hopping");
    ck_assert_int_eq(result->stop, THRONG_STOP_TARGET);
}
END_TEST

static void assert_same(const throng_result *result, const throng_result *expected, int dim)
{
    ck_assert_mem_eq(result->best_point, expected->best_point, (size_t)dim * sizeof(double));
    ck_assert_int_eq(result->best_evaluation, expected->best_evaluation);
}

START_TEST(schedules_threads_and_checkpoints_change_nothing)
{
    const int index = _i % BOTH_KINDS;
    throng_problem *problem =
        _i < BOTH_KINDS ? named_problem("lj:20", 0) : valley_problem(60, BY_PLAIN_SOURCE);
    const bool on_cpu = strcmp(test_backend(), "cpu") == 0;
    const throng_result *expected = solved(
        search_on(problem, index,
                  on_cpu ? "evals=4001 runs=2 threads=1" : "evals=4001 runs=2 schedule=resident"));
    assert_same(solved(search_on(problem, index, "evals=4001 runs=2 schedule=split")), expected,
                60);
    const throng_result *resumed = NULL;
    for (int evals = 2000; evals <= 4001; evals += 2001) {
        throng_solver *solver = search_on(
            problem, index,
            text("evals=%d runs=2 %s", evals, on_cpu ? "threads=3" : "schedule=streaming"));
        assert_ok(throng_solver_set_checkpoint(solver, scratch_path("saved"), 0));
        resumed = solved(solver);
    }
    assert_same(resumed, expected, 60);
}
END_TEST

START_TEST(they_compile_for_the_gpu)
{
    assert_ok(throng_solver_check(
        solver_with(_i ? valley_problem(5, BY_PLAIN_SOURCE) : named_problem("lj:38", 0),
                    searches[_i][0], text("%s backend=cuda", searches[_i][1]))));
}
END_TEST

START_TEST(misuse_is_refused)
{
    throng_solver *solver = NULL;
    assert_status(throng_solver_create(bowl_problem(2), "hopping", &solver), THRONG_ERROR_INPUT,
                  "needs an objective with a gradient");
    assert_status(throng_solver_run(search_on(bowl_problem(2), 1, "")), THRONG_ERROR_INPUT,
                  "local=lbfgs needs an objective with a gradient");
    throng_problem *problem = valley_problem(2, BY_CALLBACK);
    assert_status(throng_solver_run(search_on(problem, 0, "precision=f32")), THRONG_ERROR_INPUT,
                  "needs f64");
    assert_status(throng_solver_run(search_on(problem, 0, "local=pattern")), THRONG_ERROR_INPUT,
                  "of its own");
    const double *points = NULL;
    assert_status(throng_solver_ask(search_on(problem, 0, ""), &points, &(int64_t){0}),
                  THRONG_ERROR_INPUT, "ask and tell");
    assert_status(throng_problem_set_gradient(valley_problem(2, BY_PLAIN_SOURCE), valley, NULL),
                  THRONG_ERROR_INPUT, "objective_gradient");
    assert_status(throng_problem_set_atoms(box_problem(4), 1), THRONG_ERROR_INPUT,
                  "three coordinates");
}
END_TEST

START_TEST(auto_does_without_a_gradient_that_it_cannot_use)
{
    throng_problem *problem = valley_problem(2, BY_PLAIN_SOURCE);
    assert_ok(_i ? throng_problem_add_constraint(problem, "x1 <= 0")
                 : throng_problem_set_variable(problem, 0, NULL, THRONG_INTEGER));
    throng_solver *solver = NULL;
    assert_status(throng_solver_create(problem, "hopping", &solver), THRONG_ERROR_INPUT,
                  "a problem without");
    ck_assert_str_eq(solved(solver_here(problem, NULL, "evals=100"))->algorithm, "auto");
}
END_TEST

void add_tests(void)
{
    add_test(each_form_leads_down_the_valley, FORM_COUNT * COUNT_OF(searches));
    add_gpu_test(each_form_leads_down_the_valley, FORM_COUNT * BOTH_KINDS);
    add_test(one_descent_is_as_quick_as_it_should_be, 2);
    add_backend_test(bounds_budgets_and_the_best_point_hold, 2 * BOTH_KINDS);
    add_test(an_unhelpful_gradient_does_no_harm, 4 * BOTH_KINDS);
    add_test(hopping_crosses_barriers_at_any_scale, 3);
    add_backend_test(schedules_threads_and_checkpoints_change_nothing, 2 * BOTH_KINDS);
    add_cuda_build_test(they_compile_for_the_gpu, BOTH_KINDS);
    add_test(misuse_is_refused, 1);
    add_test(auto_does_without_a_gradient_that_it_cannot_use, 2);
}
