/* What a clustering makes of ordinary and of awkward points, and of its options. */
#include <float.h>
#include <math.h>

#include "harness.h"
#include "point_sets.h"
#include "solving.h"

static void assert_same_labels(labelling a, labelling b, int count)
{
    ck_assert_mem_eq(a.labels, b.labels, (size_t)count * sizeof *a.labels);
    ck_assert_double_eq(a.fitness, b.fitness);
}

static void assert_groups_found(cloud set, const char *options)
{
    ck_assert(same_partition(clustered(set, options).labels, set.groups, set.count));
}

START_TEST(nested_rings_are_told_apart_and_numbered_by_size)
{
    const cloud set = empty_cloud(900, 2);
    uint64_t state = 1;
    for (int i = 0; i < set.count; i++) {
        const double angle = 2 * M_PI * next_uniform(&state);
        set.groups[i] = i % 3 ? 1 : 2;
        const double radius = (i % 3 ? 2 : 1) + 0.08 * next_normal(&state);
        set.points[2 * i] = radius * cos(angle);
        set.points[2 * i + 1] = radius * sin(angle);
    }
    ck_assert_mem_eq(clustered(set, "").labels, set.groups, 900 * sizeof(int));
}
END_TEST

static const int separate[][3] = {{6, 2, 2},    {20, 2, 2},   {60, 3, 4},     {3000, 1, 3},
                                  {900, 10, 5}, {600, 50, 3}, {8000, 2, 400}, {54, 2, 9},
                                  {72, 2, 9},   {24, 2, 6}};

START_TEST(separate_groups_are_found)
{
    assert_groups_found(blobs(separate[_i][0], separate[_i][1], separate[_i][2], 30, 3), "");
}
END_TEST

static const int structureless[][2] = {{100, 2},  {1000, 1},  {1000, 2}, {5000, 2},
                                       {1000, 3}, {1000, 10}, {1000, 50}};

START_TEST(structureless_data_is_one_cluster)
{
    const cloud set = blobs(structureless[_i][0], structureless[_i][1], 1, 0, 5);
    ck_assert_int_eq(clustered(set, "").clusters, 1);
    uint64_t state = 5;
    for (int i = 0; i < set.count * set.dim; i++)
        set.points[i] = next_uniform(&state);
    const labelling found = clustered(set, "");
    ck_assert_int_eq(found.clusters, 1);
    ck_assert_double_eq(found.fitness, 0);
}
END_TEST

START_TEST(a_uniform_square_or_line_is_seldom_split)
{
    const cloud set = _i ? empty_cloud(300, _i) : empty_cloud(1000, 2);
    uint64_t state = 1;
    int split = 0;
    for (int trial = 0; trial < (_i ? 120 : 60); trial++) {
        for (int i = 0; i < set.dim * set.count; i++)
            set.points[i] = next_uniform(&state);
        split += clustered(set, "threads=1").clusters > 1;
    }
    ck_assert_int_le(split, _i ? 6 : 3);
}
END_TEST

START_TEST(a_lattice_or_a_line_is_one_cluster)
{
    const cloud set = empty_cloud(4900, 2);
    uint64_t state = 1;
    for (int i = 0; i < set.count; i++) {
        const double along[] = {i % 70, i, next_uniform(&state), pow(1.001, i)};
        set.points[2 * i] = along[_i];
        set.points[2 * i + 1] = _i ? 0.3 * along[_i] : floor(i / 70.0);
    }
    ck_assert_int_eq(clustered(set, "").clusters, 1);
}
END_TEST

static const char *const fitnesses[] = {"fitness=density", "fitness=dunn", "fitness=dbcv"};

START_TEST(one_point_or_copies_of_it_are_one_cluster)
{
    for (int count = 1; count <= 100; count *= 10) {
        const cloud set = empty_cloud(count, 3);
        set.points[0] = -0.0;
        const labelling found = clustered(set, text("noise=on standardize=on %s", fitnesses[_i]));
        ck_assert_int_eq(found.clusters, 1);
        ck_assert_int_eq(found.labels[count - 1], 1);
        ck_assert_double_eq(found.fitness, 0);
    }
    for (int count = 2; count <= 5; count++)
        ck_assert(isfinite(clustered(blobs(count, 2, 1, 0, 1), fitnesses[_i]).fitness));
}
END_TEST

START_TEST(a_few_repeated_values_are_each_a_cluster)
{
    const cloud set = empty_cloud(60, 1);
    for (int i = 0; i < set.count; i++)
        set.points[i] = set.groups[i] = 1 + i % (2 + _i);
    assert_groups_found(set, "");
}
END_TEST

/* Whole numbers make many distances tie, which is where an order could show. */
START_TEST(order_copies_and_constant_columns_change_nothing)
{
    const cloud set = blobs(500, 2, 6, 4, 2);
    for (int i = 0; i < 2 * set.count; i++)
        set.points[i] = round(4 * set.points[i]);
    const char *options = text("noise=on evals=600 %s", fitnesses[_i]);
    const labelling plain = clustered(set, options);

    const cloud other = empty_cloud(1200, 3);
    for (int i = 0; i < other.count; i++) {
        const int row = i * 77 % set.count;
        memcpy(other.points + 3 * i + 1, set.points + 2 * row, 2 * sizeof(double));
        other.points[3 * i] = 1e300;
        other.groups[i] = plain.labels[row];
    }
    const labelling shuffled = clustered(other, options);
    ck_assert(same_partition(shuffled.labels, other.groups, other.count));
    ck_assert_double_eq(shuffled.fitness, plain.fitness);
}
END_TEST

static const double units[] = {1e-315, 1e-200, 1e200, DBL_MAX / 100};

START_TEST(any_unit_will_do)
{
    const cloud set = blobs(300, 2, 3, 20, 4);
    for (int i = 0; i < 2 * set.count; i++)
        set.points[i] *= units[_i];
    assert_groups_found(set, "");
    assert_groups_found(set, "standardize=on");
}
END_TEST

START_TEST(a_far_outlier_is_noise_and_hides_nothing)
{
    const cloud set = blobs(600, 2, 3, 20, 4);
    set.points[0] = _i ? 1e30 : 100;
    ck_assert_int_gt(clustered(set, "").labels[0], 0);
    const labelling found = clustered(set, "noise=on");
    ck_assert_int_eq(found.clusters, 3);
    ck_assert_int_eq(found.labels[0], 0);
    int noise = 0;
    for (int i = 0; i < set.count; i++)
        noise += found.labels[i] == 0;
    ck_assert_int_lt(noise, set.count / 5);
}
END_TEST

START_TEST(standardizing_undoes_a_change_of_unit)
{
    const cloud set = blobs(600, 2, 4, 15, 4);
    for (int i = 0; i < set.count; i++)
        set.points[2 * i + 1] = 1e4 * set.points[2 * i + 1] + 7;
    ck_assert_int_ne(clustered(set, "fitness=density").clusters, 4);
    assert_groups_found(set, "fitness=density standardize=on");
    assert_groups_found(set, "");
}
END_TEST

START_TEST(a_far_group_is_no_other_unit)
{
    const cloud set = blobs(600, 2, 1, 0, 4);
    for (int i = 0; i < set.count; i++)
        set.points[2 * i] += ((double[]){0, 12, 5000})[(set.groups[i] = 1 + i % 3) - 1];
    assert_groups_found(set, "");
}
END_TEST

static const struct {
    const char *options;
    int groups, expected;
} bounds[] = {
    {"clusters=1", 5, 1},     {"clusters=3", 5, 3},     {"clusters=8", 5, 8},
    {"clusters=3", 1, 3},     {"clusters=150", 5, 150}, {"clusters=400", 5, 400},
    {"max_clusters=2", 5, 2}, {"min_clusters=6", 5, 6}, {"min_clusters=2 max_clusters=9", 5, 5}};

START_TEST(the_number_of_clusters_keeps_to_its_bounds)
{
    const cloud set = blobs(400, 2, bounds[_i].groups, 20, 6);
    ck_assert_int_eq(clustered(set, bounds[_i].options).clusters, bounds[_i].expected);
}
END_TEST

START_TEST(too_few_clusters_join_the_nearest_islands)
{
    const cloud set = blobs(400, 1, 4, 50, 6);
    for (int i = 0; i < set.count; i++) {
        set.groups[i] = set.groups[i] <= 2 ? 1 : 2;
        set.points[i] += 1000 * set.groups[i];
    }
    assert_groups_found(set, "clusters=2");
}
END_TEST

static const int sizes[][2] = {{40000, 2}, {3000, 3}, {1500, 40}};

START_TEST(hardware_changes_no_bit)
{
    const cloud set = blobs(sizes[_i][0], sizes[_i][1], 7, 4, 8);
    assert_same_labels(clustered(set, "noise=on backend=cpu threads=1"),
                       clustered(set, "noise=on threads=7"), set.count);
}
END_TEST

static const char *const refusals[][2] = {
    {"fitness=silhouette", "auto|density|mixture|sse|dunn|dbcv"},
    {"clusters=0", "from 1 to 16384"},
    {"clusters=51", "as many distinct points, and there are 50"},
    {"clusters=2 max_clusters=3", "not both"},
    {"min_clusters=4 max_clusters=3", "above max_clusters"},
    {"fitness=dunn clusters=300", "256 clusters"},
    {"eps=0.5", "no option 'eps'"},
    {"noise", "NAME=VALUE"},
    {"precision=f32", "f64"},
    {"local=pattern", "local step"},
    {"backend=abacus", "unknown back end"},
};

START_TEST(bad_options_are_named)
{
    const cloud set = blobs(50, 2, 2, 9, 1);
    assert_status(throng_cluster(set.points, 50, 2, refusals[_i][0], set.groups, NULL, NULL),
                  THRONG_ERROR_INPUT, refusals[_i][1]);
}
END_TEST

/* Sizes are refused before any point is read. */
START_TEST(bad_points_and_sizes_are_refused)
{
    double points[6] = {0, 1, 2, 3, INFINITY, 5};
    int labels[3];
    const throng_status input = THRONG_ERROR_INPUT;
    assert_status(throng_cluster(points, 3, 2, NULL, labels, NULL, NULL), input,
                  "point 3, coordinate 1");
    assert_status(throng_cluster(points, 0, 2, NULL, labels, NULL, NULL), input, "1 to 16777216");
    assert_status(throng_cluster(points, 1 << 25, 2, NULL, labels, NULL, NULL), input, "points");
    assert_status(throng_cluster(points, 3, 0, NULL, labels, NULL, NULL), input, "coordinates");
    assert_status(throng_cluster(points, 10001, 2, "fitness=dbcv", labels, NULL, NULL), input,
                  "10000");
    assert_status(throng_cluster(points, 200001, 2, "fitness=dunn", labels, NULL, NULL), input,
                  "200000");
    assert_status(throng_cluster(points, 1 << 24, 4096, NULL, labels, NULL, NULL),
                  THRONG_ERROR_MEMORY, "GB");
    assert_status(throng_cluster(NULL, 3, 2, NULL, labels, NULL, NULL), input, "NULL");
}
END_TEST

START_TEST(a_clustering_is_no_other_kind_of_problem)
{
    const cloud set = blobs(50, 2, 2, 9, 1);
    throng_problem *problem = clustering_of(set, "clusters=2");
    throng_solver *solver = NULL;
    const throng_status input = THRONG_ERROR_INPUT;
    ck_assert_str_eq(throng_problem_kind(problem), "points");
    ck_assert_str_eq(throng_problem_get(problem, "Clusters"), "2");
    ck_assert_str_eq(throng_problem_get(problem, "backend"), test_backend());
    ck_assert_ptr_null(throng_problem_get(problem, "max_clusters"));
    assert_status(throng_problem_set_box(problem, 0, 2), input, "no bounds");
    assert_status(throng_problem_set_function(problem, bowl_at_ones, 0), input,
                  "no other objective");
    assert_status(throng_problem_set_scratch(problem, 1), input, "no other objective");
    assert_status(throng_problem_pin(problem, 0, 0), input, "clusterings");
    assert_status(throng_solver_create(problem, "pso", &solver), input, "clusterings");
    assert_status(throng_solver_create(bowl_problem(2), "ga", &solver), input, "real variables");
    assert_status(throng_problem_labels(bowl_problem(2), set.points, set.groups, NULL), input,
                  "not a clustering");
    double *row = lasting((size_t)throng_problem_dim(problem), sizeof *row);
    assert_status(throng_problem_labels(problem, row, set.groups, NULL), input, "not a solution");
    row[1] = row[2] = row[0] = 7;
    assert_status(throng_problem_labels(problem, row, set.groups, NULL), input, "not a solution");
    assert_status(throng_problem_create_named(own_context(), "clusters", 2, &problem), input,
                  "data of a clustering");
}
END_TEST

void add_tests(void)
{
    add_test(nested_rings_are_told_apart_and_numbered_by_size, 1);
    add_test(separate_groups_are_found, COUNT_OF(separate));
    add_test(structureless_data_is_one_cluster, COUNT_OF(structureless));
    add_test(a_uniform_square_or_line_is_seldom_split, 3);
    add_test(a_lattice_or_a_line_is_one_cluster, 4);
    add_backend_test(one_point_or_copies_of_it_are_one_cluster, COUNT_OF(fitnesses));
    add_backend_test(a_few_repeated_values_are_each_a_cluster, 4);
    add_backend_test(order_copies_and_constant_columns_change_nothing, COUNT_OF(fitnesses));
    add_test(any_unit_will_do, COUNT_OF(units));
    add_test(a_far_outlier_is_noise_and_hides_nothing, 2);
    add_test(standardizing_undoes_a_change_of_unit, 1);
    add_test(a_far_group_is_no_other_unit, 1);
    add_test(the_number_of_clusters_keeps_to_its_bounds, COUNT_OF(bounds));
    add_backend_test(too_few_clusters_join_the_nearest_islands, 1);
    add_backend_test(hardware_changes_no_bit, COUNT_OF(sizes));
    add_test(bad_options_are_named, COUNT_OF(refusals));
    add_test(bad_points_and_sizes_are_refused, 1);
    add_test(a_clustering_is_no_other_kind_of_problem, 1);
}
