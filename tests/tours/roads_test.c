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

START_TEST(deadlines_need_every_road)
{
    const double ones[] = {1, 1, 1, 1, 1};
    throng_problem *problem = NULL;
    assert_status(throng_problem_create_deadlines(road_map(5, 0, 1, 0).problem, ones, ones, ones,
                                                  NULL, 0, &problem),
                  THRONG_ERROR_INPUT, "where a road is absent");
}
END_TEST

START_TEST(it_compiles_for_the_gpu)
{
    assert_ok(
        throng_solver_check(solver_with(road_map(40, 3, 1, 0).problem, NULL, "backend=cuda")));
}
END_TEST

void add_tests(void)
{
    add_test(a_tour_is_optimal_or_there_is_none, 12);
    add_gpu_test(a_tour_is_optimal_or_there_is_none, 1);
    add_backend_test(a_lone_ring_is_found, 1);
    add_test(a_road_that_is_merely_long_stays_one, 3);
    add_test(a_table_may_spell_absence_in_many_ways, COUNT_OF(one_way_rings));
    add_test(deadlines_need_every_road, 1);
    add_cuda_build_test(it_compiles_for_the_gpu, 1);
}
