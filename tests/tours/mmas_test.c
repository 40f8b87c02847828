#include <math.h>

#include "cities.h"
#include "solving.h"

static throng_solver *mmas_on(const map *cities, const char *options)
{
    return solver_with(cities->problem, "mmas", text("backend=%s %s", test_backend(), options));
}

static const char *const variants[] = {"construction=full", "construction=focused",
                                       "construction=full local_search=none",
                                       "construction=focused local_search=none"};

START_TEST(small_tours_reach_the_optimum)
{
    const int n = 1 + _i / (2 * ENDS_COUNT);
    const bool is_directed = _i / ENDS_COUNT % 2;
    const map cities =
        with_ends((is_directed ? directed_map : plane_map)(n, 100, (uint64_t)_i), _i % ENDS_COUNT);
    const double optimum = shortest_tour(&cities);
    for (int variant = 0; variant < (n > 6 ? 2 : 3); variant++) {
        const throng_result *result = solved(mmas_on(
            &cities, text("%s evals=2e4 restart=20 target=%g", variants[variant], optimum)));
        ck_assert_double_eq(length_of(&cities, result->best_point), result->best_value);
        ck_assert_double_eq(result->best_value, optimum);
    }
}
END_TEST

/* With few places to be, many cities coincide and most moves tie. */
START_TEST(every_ant_builds_a_tour)
{
    static const int sides[] = {1, 3, 1000};
    const int side = sides[_i / (2 * ENDS_COUNT)];
    const map cities =
        with_ends((_i / ENDS_COUNT % 2 ? directed_map : plane_map)(41, side, 7), _i % ENDS_COUNT);
    for (int variant = 0; variant < COUNT_OF(variants); variant++) {
        throng_solver *solver =
            mmas_on(&cities, text("%s population=16 evals=200 restart=3", variants[variant]));
        const double *points = NULL;
        int64_t count = 0;
        int64_t total = 0;
        double lengths[16];
        for (; !throng_solver_done(solver); total += count) {
            assert_ok(throng_solver_ask(solver, &points, &count));
            for (int64_t row = 0; row < count; row++)
                lengths[row] = length_of(&cities, points + row * cities.n);
            assert_ok(throng_solver_tell(solver, lengths));
        }
        ck_assert_int_eq(total, 200);
    }
}
END_TEST

START_TEST(restart_0_means_never_as_in_other_methods)
{
    const map cities = plane_map(8, 100, 1);
    const char *long_run = "population=2 evals=2000";
    ck_assert_int_gt(solved(mmas_on(&cities, long_run))->restarts, 0);
    ck_assert_int_eq(solved(mmas_on(&cities, text("%s restart=0", long_run)))->restarts, 0);
}
END_TEST

static const double *first_tours(const map *cities, const char *options, int ants)
{
    const double *points = NULL;
    int64_t count = 0;
    assert_ok(throng_solver_ask(
        mmas_on(cities, text("construction=full population=%d %s", ants, options)), &points,
        &count));
    ck_assert_int_eq(count, ants);
    return points;
}

/* Three cities have two tours. From a random start, the first choice decides which it is. */
START_TEST(choices_follow_the_distances)
{
    enum { ANTS = 20000 };
    static double legs[] = {0, 10, 20, 50, 0, 30, 40, 10, 0};
    map cities = {3, legs, -1, -1, false, NULL};
    assert_ok(throng_problem_create_tour(own_context(), 3, legs, 3, "matrix", &cities.problem));
    kept_problem(cities.problem);
    const double beta = _i;
    double expected = 0;
    for (int start = 0; start < 3; start++) {
        const double onward = legs[3 * start + (start + 1) % 3];
        const double back = legs[3 * start + (start + 2) % 3];
        const double little = fmax(onward, back) / 100;
        expected += 1 / (1 + pow((onward + little) / (back + little), beta)) / 3;
    }
    const double *tours = first_tours(&cities, text("local_search=none beta=%g", beta), ANTS);
    int onward = 0;
    for (int ant = 0; ant < ANTS; ant++)
        onward += tours[3 * ant + 1] == 1;
    ck_assert_double_eq_tol((double)onward / ANTS, expected, 4 * 0.5 / sqrt(ANTS));
}
END_TEST

START_TEST(the_local_search_only_shortens)
{
    enum { N = 60, ANTS = 40 };
    const bool is_directed = _i >= ENDS_COUNT;
    const map cities = with_ends((is_directed ? directed_map : plane_map)(N, 1000, 2), _i % 3);
    const double *built = first_tours(&cities, "local_search=none", ANTS);
    const double *deep = first_tours(&cities, "local_search=3-opt", ANTS);
    const double *shallow = is_directed ? built : first_tours(&cities, "local_search=2-opt", ANTS);
    double totals[2] = {0};
    for (int ant = 0; ant < ANTS; ant++) {
        ck_assert_double_lt(length_of(&cities, deep + ant * N),
                            length_of(&cities, built + ant * N));
        ck_assert_double_le(length_of(&cities, shallow + ant * N),
                            length_of(&cities, built + ant * N));
        totals[0] += length_of(&cities, shallow + ant * N);
        totals[1] += length_of(&cities, deep + ant * N);
    }
    ck_assert_double_lt(totals[1], totals[0]);
}
END_TEST

START_TEST(the_trail_teaches_the_ants)
{
    const map cities = plane_map(60, 1000, 5);
    const double guided =
        solved(mmas_on(&cities, "local_search=none population=32 evals=2e4"))->best_value;
    const double blind =
        solved(mmas_on(&cities, "local_search=none population=32 evals=2e4 alpha=0"))->best_value;
    const double polished = solved(mmas_on(&cities, "population=32 evals=3000"))->best_value;
    ck_assert_double_lt(guided, 1.04 * polished);
    ck_assert_double_gt(blind, 1.1 * polished);
}
END_TEST

/* Its optimum is a leg per point. Distances between all pairs would take 800 MB. */
START_TEST(a_large_grid_takes_little_memory_and_comes_near_its_optimum)
{
    enum { SIDE = 100, N = SIDE * SIDE };
    double *xy = lasting(2 * (size_t)N, sizeof *xy);
    for (int i = 0; i < N; i++) {
        xy[2 * i] = i * 7919 % N % SIDE;
        xy[2 * i + 1] = floor((double)(i * 7919 % N) / SIDE);
    }
    map cities = {0};
    assert_ok(throng_problem_create_tour(own_context(), N, xy, 2, "euclidean", &cities.problem));
    kept_problem(cities.problem);
    const throng_result *result = solved(mmas_on(&cities, "population=16 evals=200"));
    ck_assert_double_ge(result->best_value, N);
    ck_assert_double_lt(result->best_value, 1.05 * N);
    ck_assert_int_lt(result->memory_bytes, 4000L * N);
}
END_TEST

START_TEST(repeated_addresses_cost_nothing)
{
    enum { PLACES = 60, COPIES = 15 };
    const double *places = random_numbers(2 * PLACES, 80, 1);
    double *rows = lasting((size_t)2 * PLACES * COPIES, sizeof *rows);
    for (int i = 0; i < 2 * PLACES * COPIES; i++)
        rows[i] = places[i % (2 * PLACES)];
    double lengths[2];
    for (int repeats = 0; repeats < 2; repeats++) {
        map cities = {.n = repeats ? PLACES * COPIES : PLACES};
        assert_ok(throng_problem_create_tour(own_context(), cities.n, rows, 2,
                                             _i ? "great-circle" : "euclidean", &cities.problem));
        assert_ok(throng_problem_set_ends(kept_problem(cities.problem), 0, cities.n - 1));
        throng_solver *solver = mmas_on(&cities, "evals=3000 population=32");
        assert_ok(throng_solver_set_start(solver, identity(cities.n)));
        lengths[repeats] = value_at(solver, solved(solver)->best_point);
    }
    ck_assert_double_eq_tol(lengths[1], lengths[0], 1e-9 * lengths[0]);
}
END_TEST

START_TEST(budgets_are_exact_and_a_start_is_never_lost)
{
    const map cities = plane_map(200, 1000, 1);
    const throng_result *good = solved(mmas_on(&cities, "population=16 evals=1001"));
    ck_assert_int_eq(good->evaluations, 1001);
    throng_solver *again = mmas_on(&cities, "population=16 evals=1 seed=9");
    assert_ok(throng_solver_set_start(again, good->best_point));
    ck_assert_double_eq(solved(again)->best_value, good->best_value);
    throng_solver *mended = mmas_on(&cities, "population=16 evals=40");
    assert_ok(throng_solver_set_start(mended, identity(200)));
    ck_assert_double_lt(solved(mended)->best_value, 1.1 * good->best_value);
}
END_TEST

static void assert_same_search(const throng_result *result, const throng_result *expected, int n)
{
    ck_assert_mem_eq(result->best_point, expected->best_point, (size_t)n * sizeof(double));
    ck_assert_double_eq(result->best_value, expected->best_value);
    ck_assert_int_eq(result->best_evaluation, expected->best_evaluation);
    ck_assert_int_eq(result->restarts, expected->restarts);
}

START_TEST(a_seed_repeats_at_any_thread_count_and_after_a_checkpoint)
{
    const map cities = with_ends(plane_map(300, 1000, 4), 3 * _i);
    const char *job = "population=32 deep_search=4";
    const throng_result *expected =
        solved(mmas_on(&cities, text("%s evals=1500 threads=1 simd=portable", job)));
    assert_same_search(solved(mmas_on(&cities, text("%s evals=1500 threads=3", job))), expected,
                       300);
    const throng_result *resumed = NULL;
    for (int evals = 500; evals <= 1500; evals += 500) {
        throng_solver *solver = mmas_on(&cities, text("%s evals=%d", job, evals));
        assert_ok(throng_solver_set_checkpoint(solver, scratch_path("saved"), 0));
        resumed = solved(solver);
    }
    assert_same_search(resumed, expected, 300);
}
END_TEST

/* They cover teams of every width, more candidates than lanes, and tours in global memory. */
static const struct {
    int n, ends;
    bool is_directed;
    const char *options;
} jobs[] = {
    {300, 0, false, "population=300 colonies=6 evals=2500 schedule=resident"},
    {300, 0, false, "population=300 colonies=6 evals=2500 schedule=streaming runs=2"},
    {150, 5, false, "population=40 colonies=2 evals=600 candidates=20 schedule=split"},
    {70, 3, true, "population=300 colonies=4 evals=3000 restart=2"},
    {50, 1, false, "population=20 evals=900 local_search=none candidates=32"},
    {12, 4, true, "population=8 evals=100"},
    {90, 2, false, "population=260 evals=1500 local_search=2-opt construction=full"},
    {5000, 0, false, "population=8 colonies=1 evals=60"},
};

static map map_of_job(int i)
{
    return with_ends((jobs[i].is_directed ? directed_map : plane_map)(jobs[i].n, 10000, 3),
                     jobs[i].ends);
}

START_TEST(the_gpu_returns_the_cpus_tour)
{
    const map cities = map_of_job(_i);
    const char *options = text("%s deep_search=0", jobs[_i].options); /* which a GPU paces apart */
    throng_solver *on_cpu = mmas_on(&cities, options);
    assert_ok(throng_solver_set(on_cpu, "backend", "cpu"));
    assert_ok(throng_solver_set(on_cpu, "schedule", "auto"));
    const throng_result *result = solved(mmas_on(&cities, options));
    ck_assert_double_eq(length_of(&cities, result->best_point), result->best_value);
    assert_same_search(result, solved(on_cpu), cities.n);
}
END_TEST

START_TEST(it_compiles_for_the_gpu)
{
    const map cities = map_of_job(3);
    assert_ok(throng_solver_check(solver_with(cities.problem, NULL, "backend=cuda")));
}
END_TEST

START_TEST(tabu_searches_a_tour_as_a_permutation)
{
    const map cities = with_ends(directed_map(7, 100, 1), _i);
    const throng_result *result = solved(solver_with(cities.problem, "tabu", "evals=3e5"));
    ck_assert_double_eq(length_of(&cities, result->best_point), shortest_tour(&cities));
}
END_TEST

START_TEST(misuse_is_refused)
{
    const map cities = directed_map(40, 100, 1);
    ck_assert_str_eq(throng_solver_get(solver_with(cities.problem, "auto", ""), "algorithm"),
                     "mmas");
    static const char *const refusals[][2] = {
        {"local_search=2-opt", "the same both ways"},
        {"construction=full colonies=2", "need construction=focused"},
        {"construction=full deep_search=2", "has no effect"},
        {"colonies=9 population=8", "at least 9"},
        {"local=pattern", "for real variables"}};
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_status(throng_solver_run(mmas_on(&cities, refusals[i][0])), THRONG_ERROR_INPUT,
                      refusals[i][1]);
    throng_solver *solver = NULL;
    assert_status(throng_solver_create(cities.problem, "pso", &solver), THRONG_ERROR_INPUT,
                  "does not search tours");
    assert_status(throng_solver_create(bowl_problem(2), "mmas", &solver), THRONG_ERROR_INPUT,
                  "does not search real variables");
    assert_status(throng_solver_set(mmas_on(&cities, ""), "precision", "f32"), THRONG_ERROR_INPUT,
                  "always scored in f64");
}
END_TEST

void add_tests(void)
{
    add_test(small_tours_reach_the_optimum, 13 * 2 * ENDS_COUNT);
    add_test(every_ant_builds_a_tour, 3 * 2 * ENDS_COUNT);
    add_backend_test(restart_0_means_never_as_in_other_methods, 1);
    add_backend_test(choices_follow_the_distances, 3);
    add_test(the_local_search_only_shortens, 2 * ENDS_COUNT);
    add_backend_test(the_trail_teaches_the_ants, 1);
    add_backend_test(a_large_grid_takes_little_memory_and_comes_near_its_optimum, 1);
    add_backend_test(repeated_addresses_cost_nothing, 2);
    add_backend_test(budgets_are_exact_and_a_start_is_never_lost, 1);
    add_test(a_seed_repeats_at_any_thread_count_and_after_a_checkpoint, 2);
    add_gpu_test(the_gpu_returns_the_cpus_tour, COUNT_OF(jobs));
    add_cuda_build_test(it_compiles_for_the_gpu, 1);
    add_test(tabu_searches_a_tour_as_a_permutation, ENDS_COUNT);
    add_test(misuse_is_refused, 1);
}
