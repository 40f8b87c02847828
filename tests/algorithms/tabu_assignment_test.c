/* Tabu search on quadratic assignment, against brute force and Taillard's formulas. */
#include <math.h>
#include <stdlib.h>

#include <throng/kernel/philox.h>

#include "harness.h"
#include "instances.h"
#include "solving.h"
#include "taillard.h"

static throng_solver *tabu_on(throng_problem *problem, const char *options)
{
    return solver_with(problem, NULL, text("backend=%s %s", test_backend(), options));
}

static int identity[LARGEST_INSTANCE];

static void start_at_identity(throng_solver *solver)
{
    double start[LARGEST_INSTANCE];
    for (int i = 0; i < LARGEST_INSTANCE; i++)
        start[i] = identity[i] = i;
    assert_ok(throng_solver_set_start(solver, start));
}

START_TEST(the_references_deltas_match_brute_force)
{
    enum { N = 9 };
    const instance *given = random_instance(N, 0, 1000, (uint64_t)_i);
    taillard search = taillard_begin(N, given->a, given->b, (int[N]){3, 1, 4, 0, 5, 8, 2, 6, 7});
    for (int move = 0, r = 0, s = 0; move < 40 && taillard_choose(&search, &r, &s); move++) {
        taillard_move(&search, r, s, move % 7, move % 5);
        for (int i = 0; i < N * N; i++) {
            int p[N];
            memcpy(p, search.p, sizeof p);
            p[i / N] = search.p[i % N];
            p[i % N] = search.p[i / N];
            if (i / N < i % N)
                ck_assert_int_eq(search.cost + search.deltas[i],
                                 taillard_cost(N, given->a, given->b, p));
        }
    }
    ck_assert_int_eq(search.t, 40);
    taillard_end(&search);
}
END_TEST

/* The first stint's draws. Of a pair, the item that the other is at most halfway ahead of comes
 * first. */
static void draw_tenures(int n, int move, int r, int s, int tenures[2])
{
    const throng_words random =
        throng_philox(0, 0x80000000U | (uint32_t)((1 << 17) + move), 1, 0, 0);
    for (int i = 0; i < 2; i++) {
        const double u = (random.word[2 * (s - r) <= n ? i : 1 - i] >> 16) / 65536.0;
        tenures[i] = 1 + (int)(n * u * u * u);
    }
}

static const struct {
    int n, symmetries;
    int64_t range;
    const char *precision;
} walks[] = {{13, 0, 90, "f32"},
             {16, SYMMETRIC_FLOWS, 100, "f32"},
             {21, SYMMETRIC_DISTANCES, 100, "f32"},
             {12, SYMMETRIC_FLOWS | SYMMETRIC_DISTANCES, 120, "f32"},
             {30, 0, 2000000, "f64"},
             {57, SYMMETRIC_FLOWS, 100000, "f64"},
             {150, 0, 100000, "f64"}};

/* One wrong delta among the best would part the two walks for good. */
START_TEST(a_walk_makes_the_references_moves)
{
    const int n = walks[_i].n;
    const instance *given = random_instance(n, walks[_i].symmetries, walks[_i].range, (uint64_t)_i);
    throng_problem *problem = assignment_of(given, 1);
    for (int moves = 1; moves < 500; moves += 1 + moves / 2) {
        throng_solver *solver =
            tabu_on(problem, text("population=1 patience=100 tenure=1 evals=%d", moves + 2));
        start_at_identity(solver);
        taillard search = taillard_begin(n, given->a, given->b, identity);
        for (int move = 0, r = 0, s = 0, tenures[2];
             move < moves && taillard_choose(&search, &r, &s); move++) {
            draw_tenures(n, move, r, s, tenures);
            taillard_move(&search, r, s, tenures[0], tenures[1]);
        }
        const throng_result *result = solved(solver);
        ck_assert_int_eq(cost_of_result(given, result), search.best_cost);
        ck_assert_double_eq(result->best_value, (double)search.best_cost);
        ck_assert_int_eq(result->evaluations, moves + 2);
        ck_assert_str_eq(throng_solver_get(solver, "precision"), walks[_i].precision);
        taillard_end(&search);
    }
}
END_TEST

START_TEST(small_instances_reach_the_brute_force_optimum)
{
    const int n = 1 + _i % 8;
    const int sign = _i % 3 ? 1 : -1;
    const double scale = _i % 5 == 0 ? 0.1 : 1;
    const instance *given = random_instance(n, _i % 4, _i % 2 ? 9 : 10000000, (uint64_t)_i);
    throng_problem *problem = assignment_of(given, scale);
    int pins[8] = {-1, -1, -1, -1, -1, -1, -1, -1};
    for (int k = 0; k < _i / 8 && k < n; k++) /* from the last item down */
        assert_ok(throng_problem_pin(problem, n - 1 - k, pins[n - 1 - k] = (k + 1) % n));
    assert_ok(throng_problem_set_maximize(problem, sign < 0));
    const throng_result *result = solved(tabu_on(problem, "population=8 evals=20000"));
    const int64_t optimum = brute_force(given, pins, sign);
    ck_assert_int_eq(cost_of_result(given, result), optimum);
    ck_assert_double_le(fabs(result->best_value - scale * (double)optimum), scale == 1 ? 0 : 1);
    for (int item = 0; item < n; item++)
        ck_assert(pins[item] < 0 || result->best_point[item] == pins[item]);
}
END_TEST

/* Every entry is at the limit of f32's exactness, or past it, with signs that make sums large. */
START_TEST(f32_is_taken_only_where_it_is_exact)
{
    static instance extreme = {.n = 8};
    int narrow = 0;
    for (int64_t size = 100; size < 4000; size += size / 4) {
        const instance *given = random_instance(8, _i, 3, (uint64_t)size);
        for (int i = 0; i < 64; i++) {
            extreme.a[i] = size + given->a[i];
            extreme.b[i] = size + given->b[i];
        }
        throng_solver *solver = solver_with(assignment_of(&extreme, 1), NULL, "evals=20000");
        ck_assert_int_eq(cost_of_result(&extreme, solved(solver)), brute_force(&extreme, NULL, 1));
        narrow += strcmp(throng_solver_get(solver, "precision"), "f32") == 0;
    }
    ck_assert(narrow > 2 && narrow < 10);
}
END_TEST

START_TEST(budgets_are_exact_and_a_start_is_never_lost)
{
    static const int budgets[] = {1, 5, 16, 17, 33, 1003, 20011};
    const instance *given = random_instance(20, 0, 50, 1);
    throng_problem *problem = assignment_of(given, 1);
    const throng_result *good = solved(tabu_on(problem, "population=16 evals=1e5"));
    for (int i = 0; i < COUNT_OF(budgets); i++) {
        throng_solver *solver =
            tabu_on(problem, text("population=16 runs=2 trace=on evals=%d", budgets[i]));
        assert_ok(throng_solver_set_start(solver, good->best_point));
        const throng_result *result = solved(solver);
        ck_assert_int_eq(result->evaluations, 2 * budgets[i]);
        ck_assert_int_eq(result->stop, THRONG_STOP_EVALUATIONS);
        ck_assert_double_le(result->best_value, good->best_value);
    }
}
END_TEST

START_TEST(a_seed_repeats_at_any_thread_count_and_alone)
{
    throng_problem *problem = assignment_of(random_instance(40, 0, 50, 2), 0.1);
    const char *options = "evals=1e5 restart=1";
    throng_solver *batch = solver_with(problem, NULL, text("%s threads=7 runs=3", options));
    assert_ok(throng_solver_run(batch));
    for (int threads = 1; threads <= 2; threads++) {
        const throng_result *alone =
            solved(solver_with(problem, NULL, text("%s first_run=2 threads=%d", options, threads)));
        ck_assert_mem_eq(alone->best_point, throng_solver_run_result(batch, 2)->best_point,
                         40 * sizeof(double));
        ck_assert_int_eq(alone->best_evaluation,
                         throng_solver_run_result(batch, 2)->best_evaluation);
    }
}
END_TEST

/* Few ties and many; one warp and several; boards in shared memory and beyond it. */
static const struct {
    int n, symmetries, pinned;
    int64_t range;
    const char *options;
} jobs[] = {{7, 0, 0, 1, "population=3 runs=2 evals=9000 restart=2"},
            {32, 3, 0, 1, "population=150 evals=3e5"},
            {45, 0, 6, 40, "population=20 evals=100003 patience=1"},
            {100, SYMMETRIC_FLOWS, 0, 100000, "population=9 evals=30000 patience=2"},
            {200, 0, 1, 100000, "population=4 evals=6000 patience=1"}};

START_TEST(the_gpu_returns_the_cpus_permutation)
{
    static const char *const schedules[] = {"streaming", "split", "resident"};
    const int n = jobs[_i].n;
    throng_problem *problem =
        assignment_of(random_instance(n, jobs[_i].symmetries, jobs[_i].range, 3), 1);
    for (int k = 0; k < jobs[_i].pinned; k++)
        assert_ok(throng_problem_pin(problem, 5 * k + 1, 3 * k));
    const throng_result *expected =
        solved(solver_with(problem, NULL, text("backend=cpu %s", jobs[_i].options)));
    for (int s = 0; s < (n < 100 ? 3 : 1); s++) {
        const throng_result *result =
            solved(tabu_on(problem, text("schedule=%s %s", schedules[s], jobs[_i].options)));
        ck_assert_mem_eq(result->best_point, expected->best_point, (size_t)n * sizeof(double));
        ck_assert_double_eq(result->best_value, expected->best_value);
        ck_assert_int_eq(result->best_evaluation, expected->best_evaluation);
        ck_assert_int_eq(result->generations, expected->generations);
        ck_assert_int_eq(result->restarts, expected->restarts);
    }
}
END_TEST

START_TEST(it_compiles_for_the_gpu)
{
    throng_problem *problem = assignment_of(random_instance(_i ? 200 : 30, _i, 100, 3), 1);
    assert_ok(throng_solver_check(
        solver_with(problem, NULL, _i ? "backend=cuda" : "backend=cuda schedule=resident")));
}
END_TEST

/* Flows between neighbours in a ring, and distances along a line: the optimum is 2 (n - 1). */
START_TEST(a_thousand_items_improve_within_a_time_limit)
{
    enum { N = 1000 };
    static double flows[N * N], distances[N * N];
    for (int i = 0; i < N * N; i++) {
        flows[i] = (i / N + 1) % N == i % N;
        distances[i] = abs(i / N - i % N);
    }
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_assignment(own_context(), N, flows, distances, &problem));
    const throng_result *result =
        solved(tabu_on(kept_problem(problem), "population=1 target=1e5 evals=5000"));
    ck_assert_int_eq(result->stop, THRONG_STOP_TARGET); /* a random one costs about 333,000 */
    ck_assert_double_ge(result->best_value, 2 * (N - 1));
    ck_assert_int_eq(solved(tabu_on(problem, "population=1 time=0.05"))->stop, THRONG_STOP_TIME);
}
END_TEST

START_TEST(misuse_is_refused)
{
    throng_problem *problem = NULL;
    throng_context *context = own_context();
    assert_status(
        throng_problem_create_assignment(context, 1, &(double){NAN}, &(double){1}, &problem),
        THRONG_ERROR_INPUT, "flows must be finite");
    assert_status(
        throng_problem_create_assignment(context, 1, &(double){1e200}, &(double){1e200}, &problem),
        THRONG_ERROR_INPUT, "below 1e290");
    assert_status(throng_problem_create_assignment(context, 1, NULL, NULL, &problem),
                  THRONG_ERROR_INPUT, "");
    assert_status(throng_problem_create_permutation(context, 4097, &problem), THRONG_ERROR_INPUT,
                  "4096");
    assert_status(throng_problem_create_named(context, "qap", 0, &problem), THRONG_ERROR_INPUT,
                  "give a file");
    assert_status(throng_problem_load(context, "README.md", &problem), THRONG_ERROR_INPUT,
                  "by its ending");
    ck_assert_ptr_null(problem);

    problem = assignment_of(random_instance(3, 0, 5, 0), 0.5);
    assert_status(throng_problem_set_box(problem, 0, 1), THRONG_ERROR_INPUT, "no bounds");
    assert_status(throng_problem_set_function(problem, bowl_at_ones, 0), THRONG_ERROR_INPUT,
                  "no other objective");
    assert_status(throng_problem_pin(problem, 0, 3), THRONG_ERROR_INPUT, "from 0 to 2");
    assert_status(throng_problem_pin(box_problem(2), 0, 0), THRONG_ERROR_INPUT, "real variables");
    assert_ok(throng_problem_pin(problem, 0, 1));
    assert_status(throng_problem_pin(problem, 0, 2), THRONG_ERROR_INPUT, "already pinned");
    assert_status(throng_problem_pin(problem, 2, 1), THRONG_ERROR_INPUT, "items 1 and 3");

    throng_solver *solver = NULL;
    assert_status(throng_solver_create(problem, "pso", &solver), THRONG_ERROR_INPUT,
                  "does not search permutations");
    solver = solver_with(problem, NULL, "");
    assert_status(throng_solver_set_start(solver, (double[]){1, 0, 0}), THRONG_ERROR_INPUT,
                  "same place");
    assert_status(throng_solver_set_start(solver, (double[]){0, 1, 2}), THRONG_ERROR_INPUT,
                  "pinned");
    assert_status(throng_solver_evaluate(solver, (double[]){0, 1, 2.5}, 1, &(double){0}),
                  THRONG_ERROR_INPUT, "item 3");
    assert_status(throng_solver_check(solver_with(problem, NULL, "precision=f32")),
                  THRONG_ERROR_INPUT, "would round");
    assert_status(throng_solver_check(solver_with(problem, NULL, "local=pattern")),
                  THRONG_ERROR_INPUT, "real variables");
    assert_status(throng_solver_step(solver_with(problem, NULL, "population=1e8 runs=1000")),
                  THRONG_ERROR_MEMORY, "");
}
END_TEST

/* A chain of flows, with one link in seven forbidden by a distance of 1e6, or else of 1e30. */
START_TEST(a_forbidding_entry_does_not_blur_the_others)
{
    enum { N = 15 };
    const instance *given = random_instance(N, 0, 50, (uint64_t)_i);
    double flows[N * N], distances[N * N];
    for (int i = 0; i < N * N; i++) {
        flows[i] = i / N + 1 == i % N ? 1 + fabs((double)given->a[i]) : 0;
        distances[i] = fabs((double)given->b[i]);
    }
    double values[2];
    for (int huge = 0; huge < 2; huge++) {
        for (int i = 0; i < N * N; i += 7)
            distances[i] = huge ? 1e30 : 1e6;
        throng_problem *problem = NULL;
        assert_ok(throng_problem_create_assignment(own_context(), N, flows, distances, &problem));
        values[huge] = solved(tabu_on(problem, "evals=4e5"))->best_value;
        throng_problem_free(problem);
    }
    ck_assert_double_lt(values[0], 1e6);
    ck_assert_double_eq(values[1], values[0]);
}
END_TEST

void add_tests(void)
{
    add_test(the_references_deltas_match_brute_force, 3);
    add_backend_test(a_walk_makes_the_references_moves, COUNT_OF(walks));
    add_test(small_instances_reach_the_brute_force_optimum, 32);
    add_gpu_test(small_instances_reach_the_brute_force_optimum, 6);
    add_test(f32_is_taken_only_where_it_is_exact, 2);
    add_backend_test(budgets_are_exact_and_a_start_is_never_lost, 1);
    add_test(a_seed_repeats_at_any_thread_count_and_alone, 1);
    add_gpu_test(the_gpu_returns_the_cpus_permutation, COUNT_OF(jobs));
    add_cuda_build_test(it_compiles_for_the_gpu, 2);
    add_backend_test(a_thousand_items_improve_within_a_time_limit, 1);
    add_test(a_forbidding_entry_does_not_blur_the_others, 3);
    add_test(misuse_is_refused, 1);
}
