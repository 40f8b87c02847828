/* Matrices that lack roads. */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "cities.h"
#include "solving.h"

static const double stand_ins[] = {INFINITY, NAN, 999999, 0x1p63, 1e30, DBL_MAX};

/* About so many roads leave each city. With a `ring`, one of them leads that many cities on. */
static map road_map(int n, int roads, int ring, uint64_t seed)
{
    const double *draws = random_numbers(n * n, n, seed);
    double *legs = random_numbers(n * n, 90, seed + 1);
    double *given = lasting((size_t)n * (size_t)n, sizeof *given);
    for (int i = 0; i < n * n; i++) {
        const bool is_road = draws[i] < roads || (i / n + ring) % n == i % n;
        legs[i] = is_road ? 10 + legs[i] : INFINITY;
        given[i] = is_road ? legs[i] : stand_ins[(seed + (uint64_t)i % 2) % COUNT_OF(stand_ins)];
    }
    return map_of(n, legs, given, n, "matrix");
}

static throng_solver *solver_on(const map *cities, const char *options)
{
    return solver_with(cities->problem, NULL, text("backend=%s %s", test_backend(), options));
}

static void assert_optimum_or_infeasible(int way, uint64_t seed)
{
    const map cities = with_ends(road_map(9, 4, 0, seed), way);
    const double optimum = shortest_tour(&cities);
    throng_solver *solver = solver_on(&cities, "evals=5000 restart=10");
    if (optimum < INFINITY)
        assert_ok(throng_solver_run(solver));
    else
        assert_status(throng_solver_run(solver), THRONG_ERROR_INFEASIBLE, "roads that are absent");
    const throng_result *result = throng_solver_result(solver);
    ck_assert(result->best_value == optimum && result->feasible == (optimum < INFINITY));
    ck_assert(length_of(&cities, result->best_point) == optimum);
    ck_assert(value_at(solver, result->best_point) == optimum);
}

START_TEST(a_tour_is_optimal_or_there_is_none)
{
    for (int way = 0; way < ENDS_COUNT; way++)
        assert_optimum_or_infeasible(way, (uint64_t)_i * ENDS_COUNT + (uint64_t)way);
}
END_TEST

START_TEST(a_lone_ring_is_found)
{
    const map cities = road_map(40, 0, 7, 3);
    double ring = 0;
    for (int city = 0; city < cities.n; city++)
        ring += cities.legs[city * cities.n + (city + 7) % cities.n];
    ck_assert_double_eq(solved(solver_on(&cities, "evals=500"))->best_value, ring);
}
END_TEST

/* The ring is the only sure way round, and the other roads lead the ants astray. */
START_TEST(a_tour_is_found_among_few_roads)
{
    map cities = road_map(200, 1, 7, (uint64_t)_i);
    const int ends[][2] = {{5, 5}, {5, THRONG_ANY_CITY}, {THRONG_ANY_CITY, 5}, {12, 5}};
    cities.first = ends[_i][0];
    cities.last = _i ? ends[_i][1] : THRONG_ANY_CITY;
    cities.is_open = _i > 0;
    assert_ok(throng_problem_set_ends(cities.problem, ends[_i][0], ends[_i][1]));
    const throng_result *result = solved(solver_on(&cities, "evals=200 population=32"));
    ck_assert_double_eq(result->best_value, length_of(&cities, result->best_point));
}
END_TEST

/* A planted tour, and three roads to near cities from each. */
START_TEST(patching_leaves_a_local_minimum)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_load_with(own_context(), "tests/fixtures/one_way_streets.csv",
                                       (const char *[]){"metric=matrix", NULL}, &problem));
    kept_problem(problem);
    int found = 0;
    for (int seed = 0; seed < 6; seed++)
        found += throng_solver_run(solver_with(problem, NULL, text("seed=%d", seed))) == THRONG_OK;
    ck_assert_int_ge(found, 3);
}
END_TEST

START_TEST(a_road_that_is_merely_long_stays_one)
{
    static double legs[][9] = {{0, 1, 9e5, 9e5, 0, 1, 9e5, 9e5, 0},
                               {0, 1e99, 2e100, 2e100, 0, 1e99, 2e100, 2e100, 0},
                               {0, 5e6, 5e6, 5e6, 0, 5e6, 5e6, 5e6, 0}};
    const map cities = map_of(3, legs[_i], legs[_i], 3, "matrix");
    ck_assert_double_eq_tol(solved(solver_on(&cities, ""))->best_value / shortest_tour(&cities), 1,
                            1e-15);
}
END_TEST

static const char *const one_way_rings[] = {
    "0,1,,\n,0,2,\n,,0,3\n4,,,0\n", "NA,1,NA,NA\nNA,NA,2,NA\nNA,NA,NA,3\n4,NA,NA,NA\n",
    "0 1 - inf\n- 0 2 Inf\nnan - 0 3\n4 - - 0\n",
    ",A,B,C,D\nA,,1,,\nB,,,2,#N/A\nC,,,,3\nD,4,1e308,9223372036854775807,\n"};

START_TEST(a_table_may_spell_absence_in_many_ways)
{
    const char *path = scratch_path("roads.csv");
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(one_way_rings[_i], file) >= 0 && fclose(file) == 0);
    map cities = {0};
    assert_ok(throng_problem_load_with(own_context(), path, (const char *[]){"metric=matrix", NULL},
                                       &cities.problem));
    kept_problem(cities.problem);
    throng_solver *solver = solver_on(&cities, "");
    ck_assert_double_eq(solved(solver)->best_value, 10);
    ck_assert(value_at(solver, (double[]){3, 2, 1, 0}) == INFINITY);
}
END_TEST

/* ---- With deadlines ---- */

static throng_solver *delivery_solver(const map *cities, const double *probabilities,
                                      const char *options)
{
    const double *zeros = lasting((size_t)cities->n, sizeof(double));
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_deadlines(cities->problem, probabilities, zeros, NULL, NULL, 32,
                                              &problem));
    return solver_with(kept_problem(problem), NULL, text("backend=%s %s", test_backend(), options));
}

static const double *all_present(int n)
{
    double *ones = lasting((size_t)n, sizeof *ones);
    for (int i = 0; i < n; i++)
        ones[i] = 1;
    return ones;
}

START_TEST(certain_customers_get_the_shortest_tour_or_none)
{
    const map cities = with_ends(road_map(8, 4, 0, (uint64_t)_i), _i % 2);
    const double optimum = shortest_tour(&cities);
    throng_solver *solver = delivery_solver(&cities, all_present(8), "evals=3000 moves=4");
    if (optimum < INFINITY)
        assert_ok(throng_solver_run(solver));
    else
        assert_status(throng_solver_run(solver), THRONG_ERROR_INFEASIBLE, "roads that are absent");
    const throng_result *result = throng_solver_result(solver);
    ck_assert(result->best_value == optimum && length_of(&cities, result->best_point) == optimum);
}
END_TEST

/* The ring is 1, 2, 4, 8 and 16 long. A road of 50 leads from city 0 to 2, and one of 3 from 2
 * to 4.
 */
START_TEST(a_skipped_customer_may_mean_a_detour)
{
    static const double X = INFINITY;
    double legs[] = {0, 1, 50, X, X, X, 0, 2, X, X, X, X, 0, 4, 3, X, X, X, 0, 8, 16, X, X, X, 0};
    static const struct {
        double presence[5], cost;
    } days[] = {{{1, 1, 1, 1, 1}, 31}, {{1, 0, 1, 1, 1}, 78}, {{1, 1, 0, 1, 1}, 31},
                {{1, 1, 0, 0, 1}, 22}, {{1, 0, 0, 0, 1}, 22}, {{1, 1, 0, 0, 0}, 22}};
    const map cities = map_of(5, legs, legs, 5, "matrix");
    throng_solver *solver = delivery_solver(&cities, days[_i].presence, "");
    ck_assert_double_eq(value_at(solver, identity(5)), days[_i].cost);
    const throng_score *score = NULL;
    assert_ok(throng_solver_score(solver, (double[]){0, 1, 2, 4, 3}, &score));
    ck_assert(score->value == INFINITY && score->violation == 2);
}
END_TEST

START_TEST(deliveries_keep_to_few_roads)
{
    const map cities = road_map(100, 2, 7, (uint64_t)_i);
    const throng_result *result =
        solved(delivery_solver(&cities, all_present(100), "evals=64 population=8"));
    ck_assert_double_eq(result->best_value, length_of(&cities, result->best_point));
}
END_TEST

START_TEST(it_compiles_for_the_gpu)
{
    const map cities = road_map(40, 3, 1, 0);
    assert_ok(throng_solver_check(_i ? delivery_solver(&cities, all_present(40), "backend=cuda")
                                     : solver_on(&cities, "backend=cuda")));
}
END_TEST

void add_tests(void)
{
    add_test(a_tour_is_optimal_or_there_is_none, 12);
    add_gpu_test(a_tour_is_optimal_or_there_is_none, 1);
    add_backend_test(a_lone_ring_is_found, 1);
    add_test(a_tour_is_found_among_few_roads, 4);
    add_test(patching_leaves_a_local_minimum, 1);
    add_test(a_road_that_is_merely_long_stays_one, 3);
    add_test(a_table_may_spell_absence_in_many_ways, COUNT_OF(one_way_rings));
    add_test(certain_customers_get_the_shortest_tour_or_none, 12);
    add_gpu_test(certain_customers_get_the_shortest_tour_or_none, 2);
    add_test(a_skipped_customer_may_mean_a_detour, 6);
    add_backend_test(deliveries_keep_to_few_roads, 2);
    add_cuda_build_test(it_compiles_for_the_gpu, 2);
}
