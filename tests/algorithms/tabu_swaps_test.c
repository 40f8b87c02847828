/* Tabu search on a user's own cost of a permutation, in every form. The cost is an assignment's, so
 * that brute force knows the answer. */
#include <math.h>
#include <stdatomic.h>

#include "asking.h"
#include "harness.h"
#include "instances.h"
#include "solving.h"
#include "taillard.h"

enum { N = 8 };
static const instance *given;
static atomic_int calls, delta_calls, strays;
static int pinned_place = -1; /* of item 2 */

static void witness(const int *p, int n)
{
    unsigned taken = 0;
    for (int item = 0; item < n; item++)
        taken |= 1U << p[item];
    strays += n != N || taken != (1U << N) - 1 || (pinned_place >= 0 && p[2] != pinned_place);
}

static double cost(const int *p, int n, void *user)
{
    calls++;
    witness(p, n);
    return user && p[0] < N / 2 ? NAN : (double)taillard_cost(N, given->a, given->b, p);
}

static double delta(const int *p, int n, int i, int j, void *user)
{
    (void)user;
    delta_calls++;
    int swapped[N];
    memcpy(swapped, p, sizeof swapped);
    swapped[i] = p[j];
    swapped[j] = p[i];
    witness(swapped, n);
    strays += i >= j;
    return (double)(taillard_cost(N, given->a, given->b, swapped) -
                    taillard_cost(N, given->a, given->b, p));
}

static double cost_of_doubles(const double *x, int n)
{
    int p[N];
    for (int item = 0; item < N; item++)
        p[item] = (int)x[item];
    return cost(p, n, NULL);
}

static const char cost_source[] =
    "#include <throng/objective.h>\n"
    "double objective(const int *p, int n, const throng_data *data) {\n"
    "    double sum = 0;\n"
    "    THRONG_TEAM_SUM (sum, k, n * n)\n"
    "        sum += data->a.values[k] * data->b.values[p[k / n] * n + p[k % n]];\n"
    "    return sum;\n"
    "}\n";
static const char delta_source[] =
    "double swap_delta(const int *p, int n, int i, int j, const throng_data *data) {\n"
    "    int q[8];\n"
    "    for (int k = 0; k < n; k++) q[k] = p[k == i ? j : k == j ? i : k];\n"
    "    return objective(q, n, data) - objective(p, n, data);\n"
    "}\n";

typedef enum form {
    CALLBACK,
    CALLBACK_WITH_DELTA,
    SOURCE,
    SOURCE_WITH_DELTA,
    DOUBLES,
    FORM_COUNT
} form;

static throng_problem *empty_problem(int n)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_permutation(own_context(), n, &problem));
    return kept_problem(problem);
}

static throng_problem *problem_in(form of)
{
    given = random_instance(N, 0, 20, 4);
    throng_problem *problem = empty_problem(N);
    if (of == DOUBLES) {
        assert_ok(throng_problem_set_function(problem, cost_of_doubles, 0));
    } else if (of < SOURCE) {
        assert_ok(throng_problem_set_permutation_callback(
            problem, cost, of == CALLBACK ? NULL : delta, NULL, THRONG_THREAD_SAFE));
    } else {
        double a[N * N], b[N * N];
        for (int i = 0; i < N * N; i++) {
            a[i] = (double)given->a[i];
            b[i] = (double)given->b[i];
        }
        assert_ok(throng_problem_add_data(problem, "a", a, N, N));
        assert_ok(throng_problem_add_data(problem, "b", b, N, N));
        assert_ok(throng_problem_set_source(
            problem, "mine.c", text("%s%s", cost_source, of == SOURCE ? "" : delta_source)));
    }
    return problem;
}

static throng_solver *tabu_on(throng_problem *problem, const char *options)
{
    return solver_with(problem, NULL, text("backend=%s population=4 %s", test_backend(), options));
}

START_TEST(every_form_reaches_the_brute_force_optimum)
{
    const int sign = _i % 2 ? -1 : 1;
    throng_problem *problem = problem_in((form)(_i / 2));
    assert_ok(throng_problem_set_maximize(problem, sign < 0));
    assert_ok(throng_problem_pin(problem, 2, pinned_place = 6));
    const throng_result *result =
        solved(tabu_on(problem, sign < 0 ? "neighbours=9 evals=3e4" : ""));
    const int64_t optimum = brute_force(given, (int[N]){-1, -1, 6, -1, -1, -1, -1, -1}, sign);
    ck_assert_int_eq(cost_of_result(given, result), optimum);
    ck_assert_double_eq(result->best_value, (double)optimum);
    ck_assert_int_eq(strays, 0);
}
END_TEST

START_TEST(a_budget_counts_every_call)
{
    static const int budgets[] = {1, 3, 4, 5, 9, 117, 1003};
    throng_problem *problem = problem_in(_i ? CALLBACK_WITH_DELTA : CALLBACK);
    for (int i = 0; i < COUNT_OF(budgets); i++) {
        calls = delta_calls = 0;
        ck_assert_int_eq(solved(tabu_on(problem, text("evals=%d", budgets[i])))->evaluations,
                         budgets[i]);
        ck_assert_int_eq(calls + delta_calls, budgets[i]);
    }
    /* A GPU cannot call the host's delta. */
    ck_assert(_i && strcmp(test_backend(), "cpu") == 0 ? delta_calls > 20 * calls
                                                       : delta_calls == 0);
}
END_TEST

static void assert_same_search(const throng_result *result, const throng_result *expected)
{
    ck_assert_mem_eq(result->best_point, expected->best_point, N * sizeof(double));
    ck_assert_int_eq(result->best_evaluation, expected->best_evaluation);
    ck_assert_int_eq(result->restarts, expected->restarts);
}

START_TEST(a_source_searches_as_the_cpus_callback_does)
{
    const char *options = "evals=40000 patience=1 restart=1 neighbours=11";
    const throng_result *expected =
        solved(solver_with(problem_in((form)_i), NULL, text("population=4 threads=3 %s", options)));
    ck_assert_int_gt(expected->restarts, 0);
    throng_problem *problem = problem_in((form)(SOURCE + _i));
    assert_same_search(solved(tabu_on(problem, options)), expected);
    if (strcmp(test_backend(), "cuda") == 0)
        assert_same_search(
            solved(tabu_on(problem, text("%s schedule=streaming precision=f32", options))),
            expected);
}
END_TEST

START_TEST(ask_and_tell_hands_out_permutations)
{
    const throng_result *expected = solved(tabu_on(problem_in(CALLBACK), "evals=5000"));
    throng_solver *solver = tabu_on(assignment_of(given, 1), "evals=5000");
    double points[4 * 28][N], values[4 * 28];
    while (answer_round(solver, cost_of_doubles, N, COUNT_OF(values), *points, values))
        continue;
    assert_same_search(throng_solver_result(solver), expected);
    ck_assert_int_eq(strays, 0);
}
END_TEST

static double wishful_delta(const int *p, int n, int i, int j, void *user)
{
    (void)p, (void)n, (void)user;
    return (i + j) % 3 ? -1e6 : NAN;
}

START_TEST(a_wrong_delta_cannot_falsify_the_result)
{
    throng_problem *problem = problem_in(CALLBACK);
    assert_ok(throng_problem_set_permutation_callback(problem, cost, wishful_delta, NULL, 0));
    const throng_result *result = solved(tabu_on(problem, "evals=5000"));
    ck_assert_double_eq(result->best_value, (double)cost_of_result(given, result));
}
END_TEST

START_TEST(invalid_permutations_rank_last)
{
    throng_problem *problem = problem_in(CALLBACK);
    assert_ok(throng_problem_set_permutation_callback(problem, cost, _i ? delta : NULL, &calls, 0));
    const throng_result *result = solved(tabu_on(problem, "evals=20000"));
    ck_assert_double_ge(result->best_point[0], N / 2.0);
    ck_assert_int_gt(result->invalid_evaluations, 0);
}
END_TEST

static double rarely_valid(const int *p, int n, void *user)
{
    (void)n, (void)user;
    return p[0] == 7 && p[1] == 3 ? (double)p[2] : INFINITY;
}

static double rarely_valid_delta(const int *p, int n, int i, int j, void *user)
{
    ck_assert(rarely_valid(p, n, user) < INFINITY);
    return i < 2 ? INFINITY : i == 2 ? (double)(p[j] - p[2]) : 0;
}

START_TEST(no_delta_is_spent_on_an_invalid_permutation)
{
    throng_problem *problem = empty_problem(24);
    assert_ok(throng_problem_set_permutation_callback(problem, rarely_valid, rarely_valid_delta,
                                                      NULL, 0));
    ck_assert_double_eq(solved(tabu_on(problem, "evals=200000 target=0"))->best_value, 0);
}
END_TEST

/* The distance from the reversed order, in the plain form and at a size that shares its rows. */
START_TEST(a_plain_source_sorts_a_hundred_items)
{
    throng_problem *problem = empty_problem(100);
    assert_ok(throng_problem_set_source(
        problem, "mine.c",
        text("#define OFF(item, place) ((place + item - n + 1.0) * (place + item - n + 1))\n"
             "double objective(const int *p, int n) { double s = 0; for (int i = 0; i < n; i++) s "
             "+= OFF(i, p[i]); return s; }\n%s",
             _i ? "double swap_delta(const int *p, int n, int i, int j) { return OFF(i, p[j]) + "
                  "OFF(j, p[i]) - OFF(i, p[i]) - OFF(j, p[j]); }"
                : "")));
    const throng_result *result = solved(tabu_on(problem, "target=0"));
    ck_assert_double_eq(result->best_value, 0);
    ck_assert_double_eq(result->best_point[0], 99);
}
END_TEST

START_TEST(a_source_of_reals_is_told_what_a_permutation_needs)
{
    throng_problem *problem = empty_problem(3);
    assert_ok(throng_problem_set_source(
        problem, "mine.c", "double objective(const double *x, int n) { return x[0]; }"));
    assert_status(throng_solver_check(tabu_on(problem, "")), THRONG_ERROR_COMPILE, "const int *p");
}
END_TEST

START_TEST(sources_compile_for_the_gpu)
{
    assert_ok(
        throng_solver_check(solver_with(problem_in((form)(SOURCE + _i)), NULL, "backend=cuda")));
}
END_TEST

void add_tests(void)
{
    add_backend_test(every_form_reaches_the_brute_force_optimum, 2 * FORM_COUNT);
    add_backend_test(a_budget_counts_every_call, 2);
    add_backend_test(a_source_searches_as_the_cpus_callback_does, 2);
    add_backend_test(ask_and_tell_hands_out_permutations, 1);
    add_test(a_wrong_delta_cannot_falsify_the_result, 1);
    add_test(invalid_permutations_rank_last, 2);
    add_test(no_delta_is_spent_on_an_invalid_permutation, 1);
    add_backend_test(a_plain_source_sorts_a_hundred_items, 2);
    add_test(a_source_of_reals_is_told_what_a_permutation_needs, 1);
    add_cuda_build_test(sources_compile_for_the_gpu, 2);
}
