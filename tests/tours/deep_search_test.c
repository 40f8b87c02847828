/* The host's part of mmas: its pieces beside plain arithmetic, and the whole on known optima. */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../algorithms/mmas/circuit.c"
#include "../../algorithms/mmas/crossover.c"
/* NOLINTEND(bugprone-suspicious-include) */

#include "cities.h"
#include "solving.h"

static circuit circuit_of(const map *cities, const int *order)
{
    const circuit tour = circuit_in(lasting(1, circuit_bytes(cities->n)), cities->n);
    for (int i = 0; i < cities->n; i++) {
        tour.order[i] = order[i];
        tour.position[order[i]] = i;
        tour.legs[i] = cities->legs[order[i] * cities->n + order[(i + 1) % cities->n]];
    }
    return tour;
}

/* Fails unless its arrays agree with each other and with the map. */
static double checked_length(const map *cities, const circuit *tour)
{
    double *point = lasting((size_t)cities->n, sizeof *point);
    for (int i = 0; i < cities->n; i++)
        point[i] = tour->order[i];
    const double length = length_of(cities, point);
    ck_assert_mem_eq(tour->legs, circuit_of(cities, tour->order).legs, circuit_bytes(cities->n));
    return length;
}

static void reverse(int *order, int first, int last)
{
    for (; first < last; first++, last--) {
        const int held = order[first];
        order[first] = order[last];
        order[last] = held;
    }
}

enum { N = 60 };

static int *in_order(void)
{
    int *order = lasting(N, sizeof *order);
    for (int i = 0; i < N; i++)
        order[i] = i;
    return order;
}

START_TEST(a_child_has_only_its_parents_edges_and_is_no_longer_than_either)
{
    const map cities = plane_map(N, 1000, (uint64_t)_i);
    for (int changes = 1; changes < 40; changes++) {
        int *order = in_order();
        const circuit mother = circuit_of(&cities, order);
        circuit child = circuit_of(&cities, order);
        const double *ends = random_numbers(2 * changes, N, 100 * (uint64_t)_i + (uint64_t)changes);
        for (int i = 0; i < changes; i++)
            reverse(order, (int)ends[2 * i], (int)ends[2 * i + 1]);
        const circuit father = circuit_of(&cities, order);
        const double gain = cross(&child, &father);
        const double length = checked_length(&cities, &child);
        ck_assert_double_eq(length, checked_length(&cities, &mother) - gain);
        ck_assert(gain >= 0 && length <= checked_length(&cities, &father));
        for (int city = 0; city < N; city++) {
            const int next = neighbour(&child, city, AHEAD);
            ck_assert(has_edge(&mother, city, next) || has_edge(&father, city, next));
        }
    }
}
END_TEST

START_TEST(a_child_is_the_best_of_all_choices_among_separate_changes)
{
    enum { CHANGES = 6, SPAN = N / CHANGES };
    const map cities = plane_map(N, 1000, (uint64_t)_i);
    double least = INFINITY;
    circuit father = {0};
    for (int chosen = 0; chosen < 1 << CHANGES; chosen++) {
        int *order = in_order();
        for (int i = 0; i < CHANGES; i++)
            if (chosen >> i & 1)
                reverse(order, i * SPAN + 1, i * SPAN + 2 + i);
        father = circuit_of(&cities, order);
        least = fmin(least, checked_length(&cities, &father));
    }
    circuit child = circuit_of(&cities, in_order());
    cross(&child, &father);
    ck_assert_double_eq(checked_length(&cities, &child), least);
}
END_TEST

static double solved_length(const map *cities, const char *options)
{
    const throng_result *result = solved(
        solver_with(cities->problem, "mmas", text("backend=%s %s", test_backend(), options)));
    ck_assert_double_eq_tol(length_of(cities, result->best_point), result->best_value, 1e-6);
    return result->best_value;
}

/* The ants alone are given far too little. */
START_TEST(it_shortens_every_kind_of_tour)
{
    const bool is_directed = _i % 2;
    const map cities = with_ends((is_directed ? directed_map : plane_map)(300, 1000, 5),
                                 (_i / 2 + ENDS_COUNT - 1) % ENDS_COUNT);
    const bool on_gpu = strcmp(test_backend(), "cuda") == 0;
    const char *job = "population=4 evals=100";
    ck_assert_double_lt(solved_length(&cities, text("%s deep_search=%d", job, on_gpu ? 900 : 90)),
                        solved_length(&cities, text("%s deep_search=0", job)));
}
END_TEST

/* Clumps on a grid, whose shortest tour has a leg for each. In the plane and in space, by
 * coordinates and by their matrix. */
START_TEST(clumps_of_stops_cost_no_more_than_their_sites)
{
    enum { SIDE = 6, SITES = SIDE * SIDE, STOPS = 25 * SITES };
    const int columns = 2 + _i % 2;
    double *rows = random_numbers(STOPS * columns, 1000, (uint64_t)_i);
    for (int i = 0; i < STOPS * columns; i++) {
        const int site = i / columns % SITES;
        const int place[] = {site % SIDE, site / SIDE, 0};
        rows[i] = place[i % columns] + 1e-8 * rows[i];
    }
    double *legs = lasting((size_t)STOPS * STOPS, sizeof *legs);
    for (int i = 0; i < STOPS * STOPS; i++)
        for (int d = 0; d < columns; d++)
            legs[i] = hypot(legs[i], rows[i / STOPS * columns + d] - rows[i % STOPS * columns + d]);
    const map cities = _i / 2 ? map_of(STOPS, legs, legs, STOPS, "matrix")
                              : map_of(STOPS, legs, rows, columns, "euclidean");
    ck_assert_double_lt(solved_length(&cities, text("target=%g", SITES + 0.1)), SITES + 0.1);
}
END_TEST

/* Without a GPU, the CPU stands in for one. */
START_TEST(beside_a_device_a_seed_repeats_at_any_thread_count_and_after_a_checkpoint)
{
    const bool on_gpu = strcmp(test_backend(), "cuda") == 0;
    if (!on_gpu)
        assert_ok(throng_context_load_plugin(own_context(),
                                             build_path("tests/fixtures/device_plugin.so")));
    const map cities = plane_map(500, 10000, 2);
    const char *job = text("backend=%s population=4", on_gpu ? "cuda" : "device");
    const char *deep = text("%s deep_search=%d", job, on_gpu ? 200 : 10);
    const throng_result *expected =
        solved(solver_with(cities.problem, "mmas", text("%s evals=400 threads=1", deep)));
    ck_assert_double_eq(length_of(&cities, expected->best_point), expected->best_value);
    ck_assert_double_lt(
        expected->best_value,
        solved(solver_with(cities.problem, "mmas", text("%s evals=400 deep_search=0", job)))
            ->best_value);
    const throng_result *resumed = NULL;
    for (int evals = 200; evals <= 400; evals += 200) {
        throng_solver *solver =
            solver_with(cities.problem, "mmas", text("%s evals=%d threads=3", deep, evals));
        assert_ok(throng_solver_set_checkpoint(solver, scratch_path("saved"), 0));
        resumed = solved(solver);
    }
    ck_assert_mem_eq(resumed->best_point, expected->best_point, (size_t)cities.n * sizeof(double));
    ck_assert_int_eq(resumed->best_evaluation, expected->best_evaluation);
}
END_TEST

void add_tests(void)
{
    add_test(a_child_has_only_its_parents_edges_and_is_no_longer_than_either, 10);
    add_test(a_child_is_the_best_of_all_choices_among_separate_changes, 10);
    add_test(it_shortens_every_kind_of_tour, 2 * ENDS_COUNT);
    add_gpu_test(it_shortens_every_kind_of_tour, 2);
    add_test(clumps_of_stops_cost_no_more_than_their_sites, 4);
    add_gpu_test(clumps_of_stops_cost_no_more_than_their_sites, 1);
    add_backend_test(beside_a_device_a_seed_repeats_at_any_thread_count_and_after_a_checkpoint, 1);
}
