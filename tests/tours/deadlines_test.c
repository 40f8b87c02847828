/* Sampled costs beside exact expectations, and the search on them. */
#include <math.h>

#include "cities.h"
#include "solving.h"

typedef struct customers {
    map cities;
    double *probabilities, *deadlines, *penalties, *rates;
    int depot;
    throng_problem *problem;
} customers;

enum { FIXED, PROPORTIONAL, BOTH, NEITHER };

static customers customers_of(int n, int model, int scenarios, uint64_t seed)
{
    customers own = {
        .cities =
            with_ends((seed % 2 ? directed_map : plane_map)(n, 50, seed), (int)(seed / 2 % 2)),
        .probabilities = random_numbers(n, 11, seed + 100),
        .deadlines = random_numbers(n, 10 * n, seed + 200),
        .penalties = model == FIXED || model == BOTH ? random_numbers(n, 60, seed + 300) : NULL,
        .rates = model == PROPORTIONAL || model == BOTH ? random_numbers(n, 5, seed + 400) : NULL};
    for (int city = 0; city < n; city++)
        own.probabilities[city] /= 10;
    own.depot = own.cities.first < 0 ? 0 : own.cities.first;
    own.deadlines[own.depot] = NAN; /* which is not read */
    assert_ok(throng_problem_create_deadlines(own.cities.problem, own.probabilities, own.deadlines,
                                              own.penalties, own.rates, scenarios, &own.problem));
    kept_problem(own.problem);
    return own;
}

static double *from_the_depot(const customers *own)
{
    double *order = identity(own->cities.n);
    order[own->depot] = 0;
    order[0] = own->depot;
    return order;
}

typedef struct moments {
    double mean, deviation;
} moments;

static moments over_all_scenarios(const customers *own, const double *order)
{
    const int n = own->cities.n;
    double sum = 0;
    double squares = 0;
    for (int present = 0; present < 1 << n; present += 2) {
        double chance = 1;
        double time = 0;
        double cost = 0;
        int at = own->depot;
        for (int i = 1; i < n; i++) {
            const int city = (int)order[i];
            chance *= present >> i & 1 ? own->probabilities[city] : 1 - own->probabilities[city];
            if (!(present >> i & 1))
                continue;
            time += own->cities.legs[at * n + city];
            at = city;
            if (time > own->deadlines[city] && own->penalties)
                cost += own->penalties[city];
            if (time > own->deadlines[city] && own->rates)
                cost += own->rates[city] * (time - own->deadlines[city]);
        }
        cost += time + (at == own->depot ? 0 : own->cities.legs[at * n + own->depot]);
        sum += chance * cost;
        squares += chance * cost * cost;
    }
    return (moments){sum, sqrt(fmax(0, squares - sum * sum))};
}

static throng_solver *solver_of(const customers *own, const char *options)
{
    return solver_with(own->problem, NULL, text("backend=%s %s", test_backend(), options));
}

START_TEST(samples_agree_with_all_scenarios)
{
    enum { SHARED = 8192, FRESH = 131072 };
    const customers own = customers_of(16 - _i, _i % 4, SHARED, (uint64_t)_i + (uint64_t)_i / 4);
    const double *order = from_the_depot(&own);
    const moments exact = over_all_scenarios(&own, order);
    throng_solver *solver = solver_of(&own, "");
    ck_assert_double_eq_tol(value_at(solver, order), exact.mean,
                            4 * exact.deviation / sqrt(SHARED) + 1e-9);
    const throng_score *fresh = NULL;
    assert_ok(throng_solver_score(solver, order, &fresh));
    const double error = exact.deviation / sqrt(FRESH);
    ck_assert_double_eq_tol(fresh->value, exact.mean, 4 * error + 1e-9);
    ck_assert_double_eq_tol(fresh->standard_error, error, 0.03 * error + 1e-7);
}
END_TEST

/* A leg is driven when both its ends are present and all between them absent. */
START_TEST(without_penalties_a_long_tour_follows_jaillets_formula)
{
    enum { N = 100 };
    customers own = customers_of(N, NEITHER, 0, 1);
    own.probabilities[0] = 1;
    double expected = 0;
    for (int from = 0; from < N; from++) {
        double chance = own.probabilities[from];
        for (int to = from + 1; to <= N && to % N != from; to++) {
            expected += chance * own.probabilities[to % N] * own.cities.legs[from * N + to % N];
            chance *= 1 - own.probabilities[to % N];
        }
    }
    const throng_score *fresh = NULL;
    assert_ok(throng_solver_score(solver_of(&own, ""), identity(N), &fresh));
    ck_assert_double_eq_tol(fresh->value, expected, 4 * fresh->standard_error);
}
END_TEST

/* NOLINTNEXTLINE(misc-no-recursion) */
static double least_over_orders(throng_solver *solver, double *order, int from, int n)
{
    double least = from >= n - 1 ? value_at(solver, order) : INFINITY;
    for (int i = from; i < n && from < n - 1; i++)
        for (int undo = 0; undo < 2; undo++) {
            const double moved = order[i];
            order[i] = order[from];
            order[from] = moved;
            least = undo ? least : fmin(least, least_over_orders(solver, order, from + 1, n));
        }
    return least;
}

START_TEST(the_search_finds_the_best_of_all_orders)
{
    const int n = 1 + _i % 7;
    const customers own = customers_of(n, _i % 3, 64, (uint64_t)_i);
    throng_solver *solver = solver_of(&own, "evals=3000 moves=4");
    const throng_result *result = solved(solver);
    ck_assert_str_eq(result->algorithm, "ils");
    ck_assert_double_eq_tol(result->search_value,
                            least_over_orders(solver, from_the_depot(&own), 1, n), 1e-9);
}
END_TEST

/* The mean of 32 scenarios is far from the truth. */
START_TEST(the_result_comes_from_fresh_scenarios)
{
    const customers own = customers_of(15, PROPORTIONAL, 32, 4);
    throng_solver *solver = solver_of(&own, "evals=4000 population=16 trace=on");
    const throng_result *result = solved(solver);
    const double exact = over_all_scenarios(&own, result->best_point).mean;
    ck_assert_double_eq_tol(result->best_value, exact, 4 * result->standard_error);
    ck_assert_double_gt(fabs(result->search_value - exact), 4 * result->standard_error);
    ck_assert_double_eq(result->trace_values[result->trace_length - 1], result->search_value);
    ck_assert_double_eq(value_at(solver, result->best_point), result->search_value);
}
END_TEST

START_TEST(every_candidate_is_a_tour_from_the_depot)
{
    customers own = customers_of(3 + 9 * _i, BOTH, 32, 2);
    throng_solver *solver =
        solver_of(&own, "evals=900 population=12 walkers=4 moves=1 patience=1 restart=2");
    while (!throng_solver_done(solver)) {
        const double *points = NULL;
        int64_t count = 0;
        double lengths[12];
        assert_ok(throng_solver_ask(solver, &points, &count));
        for (int64_t row = 0; row < count; row++)
            lengths[row] = length_of(&own.cities, points + row * own.cities.n);
        assert_ok(throng_solver_tell(solver, lengths));
    }
}
END_TEST

START_TEST(the_search_beats_the_shortest_tour)
{
    const customers own = customers_of(30, _i, 256, 4);
    const throng_result *shortest = solved(solver_with(own.cities.problem, NULL, "evals=1000"));
    throng_solver *solver = solver_of(&own, "evals=3000 population=16");
    ck_assert_double_lt(solved(solver)->search_value, 0.9 * value_at(solver, shortest->best_point));
}
END_TEST

/* All numbers are whole, so the order of a sum cannot matter. */
START_TEST(a_seed_repeats_everywhere)
{
    const customers own = customers_of(_i ? 70 : 9, BOTH, 128, (uint64_t)_i + 2);
    const char *options = text("evals=3000 moves=4 patience=5 population=%d", _i ? 300 : 20);
    const throng_result *expected = solved(
        solver_with(own.problem, NULL, text("%s backend=cpu threads=1 simd=portable", options)));
    const throng_result *result = solved(solver_of(&own, options));
    ck_assert_mem_eq(result->best_point, expected->best_point,
                     (size_t)own.cities.n * sizeof(double));
    ck_assert_double_eq(result->search_value, expected->search_value);
    ck_assert_double_eq(result->best_value, expected->best_value);
}
END_TEST

START_TEST(it_compiles_for_the_gpu)
{
    assert_ok(throng_solver_check(
        solver_with(customers_of(50, BOTH, 0, 1).problem, NULL, "backend=cuda")));
}
END_TEST

START_TEST(misuse_is_refused)
{
    throng_problem *tour = plane_map(2, 10, 1).problem;
    throng_problem *problem = NULL;
    static const double ones[] = {1, 1};
    static const double twos[] = {2, 2};
    static const double negative[] = {0, -1};
    assert_status(throng_problem_create_deadlines(tour, twos, ones, ones, NULL, 0, &problem),
                  THRONG_ERROR_INPUT, "city 2: the probability");
    assert_status(throng_problem_create_deadlines(tour, ones, negative, ones, NULL, 0, &problem),
                  THRONG_ERROR_INPUT, "the deadline must");
    assert_status(throng_problem_create_deadlines(tour, ones, ones, NULL, negative, 0, &problem),
                  THRONG_ERROR_INPUT, "the penalty must");
    assert_status(throng_problem_create_deadlines(tour, ones, ones, ones, NULL, 1 << 21, &problem),
                  THRONG_ERROR_INPUT, "scenarios");
    assert_ok(throng_problem_set_ends(tour, 0, 1));
    assert_status(throng_problem_create_deadlines(tour, ones, ones, ones, NULL, 0, &problem),
                  THRONG_ERROR_INPUT, "returns to its depot");
    ck_assert_ptr_null(problem);
}
END_TEST

void add_tests(void)
{
    add_test(samples_agree_with_all_scenarios, 16);
    add_gpu_test(samples_agree_with_all_scenarios, 3);
    add_test(without_penalties_a_long_tour_follows_jaillets_formula, 1);
    add_test(the_search_finds_the_best_of_all_orders, 21);
    add_backend_test(the_result_comes_from_fresh_scenarios, 1);
    add_backend_test(every_candidate_is_a_tour_from_the_depot, 3);
    add_backend_test(the_search_beats_the_shortest_tour, 2);
    add_backend_test(a_seed_repeats_everywhere, 2);
    add_cuda_build_test(it_compiles_for_the_gpu, 1);
    add_test(misuse_is_refused, 1);
}
