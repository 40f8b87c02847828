/* The k-d tree's lists beside those of a scan through all distances. */
#include "../../algorithms/mmas/candidates.c" /* NOLINT(bugprone-suspicious-include) */

#include "cities.h"

enum { N = 400, WIDTH = 10 };

static const mmas_edge *lists_of(throng_cities cities)
{
    mmas_edge *edges = lasting((size_t)N * WIDTH, sizeof *edges);
    mmas_list_candidates(&(mmas_graph){.cities = cities, .nodes = N}, WIDTH, edges);
    return edges;
}

static throng_cities as_matrix(throng_cities cities)
{
    double *matrix = lasting((size_t)N * N, sizeof *matrix);
    for (int i = 0; i < N * N; i++)
        matrix[i] = throng_distance(cities, i / N, i % N);
    return (throng_cities){matrix, N, THRONG_MATRIX};
}

/* Half of the cities lie far off. */
static throng_cities two_clusters(int columns, uint64_t seed)
{
    double *rows = random_numbers(N * columns, 1 << 20, seed);
    for (int city = 0; city < N; city += 2)
        rows[city * columns] += 1e7;
    return (throng_cities){rows, columns, THRONG_EUCLIDEAN};
}

START_TEST(the_tree_finds_what_a_scan_does)
{
    const throng_cities cities = two_clusters(2 + _i % 2, (uint64_t)_i);
    const mmas_edge *found = lists_of(cities);
    const mmas_edge *scanned = lists_of(as_matrix(cities));
    for (int i = 0; i < N * WIDTH; i++)
        ck_assert_int_eq(found[i].to, scanned[i].to);
}
END_TEST

START_TEST(lists_begin_with_the_nearest_and_lead_out_of_a_cluster)
{
    const throng_cities cities = two_clusters(2, 1);
    const mmas_edge *edges = lists_of(cities);
    int crossings = 0;
    for (int city = 0; city < N; city++, edges += WIDTH) {
        int nearer = 0;
        for (int other = 0; other < N; other++)
            nearer += other != city && throng_distance(cities, city, other) < edges[4].length;
        ck_assert_int_eq(nearer, 4);
        crossings += (edges[WIDTH - 1].to - city) % 2 != 0;
    }
    ck_assert_int_gt(crossings, 1);
}
END_TEST

/* In the plane and in space, by coordinates and by their matrix. */
START_TEST(every_city_of_a_clump_has_ways_to_three_others)
{
    enum { CLUMPS = 10 };
    const int columns = 2 + _i % 2;
    const double *sites = random_numbers(CLUMPS * columns, 1000, (uint64_t)_i);
    double *rows = random_numbers(N * columns, 1 << 20, 9);
    for (int i = 0; i < N * columns; i++)
        rows[i] = sites[i % (CLUMPS * columns)] + rows[i] * 1e-7;
    const throng_cities cities = {rows, columns, THRONG_EUCLIDEAN};
    const mmas_edge *edges = lists_of(_i / 2 ? as_matrix(cities) : cities);
    for (int city = 0; city < N; city++, edges += WIDTH) {
        unsigned reached = 1U << city % CLUMPS;
        for (int k = 0; k < WIDTH; k++) {
            reached |= 1U << edges[k].to % CLUMPS;
            ck_assert(edges[k].to != city && (k == 0 || edges[k].length > edges[k - 1].length));
        }
        ck_assert_int_ge(__builtin_popcount(reached), 4);
    }
}
END_TEST

void add_tests(void)
{
    add_test(the_tree_finds_what_a_scan_does, 4);
    add_test(lists_begin_with_the_nearest_and_lead_out_of_a_cluster, 1);
    add_test(every_city_of_a_clump_has_ways_to_three_others, 4);
}
