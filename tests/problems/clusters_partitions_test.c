/* Clusters by centres and by mixtures, the default's choice, and what is said of a result. */
#include <math.h>
#include <stdlib.h>

#include <throng/problems.h>

#include "harness.h"
#include "point_sets.h"
#include "solving.h"

static const throng_cluster_summary *summary_of(cloud set, const char *options,
                                                const char **fitness)
{
    throng_problem *problem = clustering_of(set, options);
    throng_cluster_summary *summary = NULL;
    const throng_result *result = solved(solver_with(problem, NULL, "backend=cpu"));
    assert_ok(throng_problem_summarize_clusters(problem, result->best_point, &summary));
    *fitness = throng_problem_get(problem, "fitness");
    static throng_cluster_summary *latest;
    throng_cluster_summary_free(latest);
    return latest = summary;
}

static double sum_of_squares(cloud set, const int *labels, int clusters)
{
    double total = 0;
    for (int label = 1; label <= clusters; label++)
        for (int d = 0; d < set.dim; d++) {
            double sums[3] = {0};
            for (int i = 0; i < set.count; i++)
                for (int power = 0; labels[i] == label && power < 3; power++)
                    sums[power] += pow(set.points[i * set.dim + d], power);
            total += sums[0] > 0 ? sums[2] - sums[1] * sums[1] / sums[0] : 0;
        }
    return total;
}

/* Two of the points are copies, which count twice. */
START_TEST(the_sum_of_squares_is_the_least_of_all_partitions)
{
    enum { COUNT = 9 };
    const cloud set = blobs(COUNT, 2, 2, 1, 20 + (uint64_t)_i);
    memcpy(set.points, set.points + 2, 2 * sizeof(double));
    double least = INFINITY;
    for (int code = 0; code < pow(3, COUNT); code++) {
        int labels[COUNT];
        for (int i = 0, rest = code; i < COUNT; i++, rest /= 3)
            labels[i] = 1 + rest % 3;
        least = fmin(least, sum_of_squares(set, labels, 3));
    }
    const labelling found = clustered(set, "fitness=sse clusters=3");
    ck_assert_double_eq_tol(-found.fitness, least, 1e-9);
    ck_assert_double_eq_tol(sum_of_squares(set, found.labels, 3), least, 1e-9);
}
END_TEST

/* Lloyd's algorithm alone leaves some that would. */
START_TEST(no_point_gains_by_changing_its_cluster)
{
    const cloud set = blobs(150, 3, 1, 0, 1 + (uint64_t)_i);
    const labelling found = clustered(set, "fitness=sse clusters=12 population=2");
    for (int i = 0; i < set.count; i++) {
        const int own = found.labels[i];
        for (found.labels[i] = 1; found.labels[i] <= 12; found.labels[i]++)
            ck_assert_double_ge(sum_of_squares(set, found.labels, 12), -found.fitness - 1e-9);
        found.labels[i] = own;
    }
}
END_TEST

static const struct {
    int count, dim, groups;
    const char *options;
} separate[] = {
    {30000, 2, 36, "fitness=sse clusters=36"}, {2000, 3, 7, "fitness=sse"},
    {20000, 2, 9, "fitness=mixture"},          {600, 20, 4, "fitness=mixture clusters=4"},
    {500, 1, 3, "fitness=mixture noise=on"},   {900, 70, 3, "fitness=mixture"}};

START_TEST(separate_groups_are_found_by_components)
{
    const cloud set = blobs(separate[_i].count, separate[_i].dim, separate[_i].groups, 14, 3);
    const labelling found = clustered(set, separate[_i].options);
    for (int i = 0; i < set.count; i++)
        set.groups[i] = found.labels[i] > 0 ? set.groups[i] : 0;
    ck_assert(same_partition(found.labels, set.groups, set.count));
}
END_TEST

/* Far apart, a mixture's likelihood is that of each group's own Gaussian, here a slanted one. */
START_TEST(a_mixtures_fitness_is_its_likelihood_less_its_parameters)
{
    const cloud set = blobs(4000, 2, 2, 12, 5);
    double sums[2][5] = {{0}};
    for (int i = 0; i < set.count; i++) {
        const double x = set.points[2 * i];
        const double y = set.points[2 * i + 1] += (i % 2 ? 1 : -2) * x;
        const double terms[] = {x, y, x * x, x * y, y * y};
        for (int k = 0; k < 5; k++)
            sums[i % 2][k] += terms[k] / 2000;
    }
    double expected = -0.5 * 11 * log(set.count);
    for (int g = 0; g < 2; g++) {
        const double *m = sums[g];
        const double determinant =
            (m[2] - m[0] * m[0]) * (m[4] - m[1] * m[1]) - pow(m[3] - m[0] * m[1], 2);
        expected += 2000 * (-M_LN2 - log(2 * M_PI) - 0.5 * log(determinant) - 1);
    }
    ck_assert_double_eq_tol(clustered(set, "fitness=mixture").fitness, expected, 0.05);
}
END_TEST

START_TEST(threads_change_no_bit_of_a_partition)
{
    const cloud set = blobs(20000, 3, 6, 3, 8);
    const char *options = _i ? "fitness=mixture clusters=6" : "fitness=sse clusters=9";
    const labelling one = clustered(set, text("%s threads=1", options));
    const labelling many = clustered(set, text("%s threads=5", options));
    ck_assert_double_eq(one.fitness, many.fitness);
    ck_assert_mem_eq(one.labels, many.labels, (size_t)set.count * sizeof(int));
}
END_TEST

static cloud rings(int count, int ring_count, uint64_t seed)
{
    const cloud set = empty_cloud(count, 2);
    for (int i = 0; i < count; i++) {
        const double angle = 2 * M_PI * next_uniform(&seed);
        const double radius = (set.groups[i] = 1 + i % ring_count) + 0.04 * next_normal(&seed);
        set.points[2 * i] = radius * cos(angle);
        set.points[2 * i + 1] = radius * sin(angle);
    }
    return set;
}

START_TEST(the_default_chooses_by_the_evidence)
{
    const cloud set =
        _i == 0 ? blobs(1500, 40, 5, 8, 2) : rings(1500 * _i, _i < 3 ? _i : 1, (uint64_t)_i);
    const char *fitness = NULL;
    const throng_cluster_summary *found = summary_of(set, "", &fitness);
    ck_assert_str_eq(fitness, _i == 0 ? "mixture" : "density");
    ck_assert(same_partition(found->labels, set.groups, set.count));
}
END_TEST

START_TEST(a_line_stays_whole_at_a_gap_that_no_link_crosses)
{
    uint64_t state = 3;
    const cloud set = empty_cloud(20000, 1);
    for (int i = 1; i < set.count; i++)
        set.points[i] =
            set.points[i - 1] - log(next_uniform(&state)) + (i == 9000 ? _i ? 300 : 11 : 0);
    ck_assert_int_eq(clustered(set, "").clusters, 1 + _i);
}
END_TEST

/* About one draw in ten has a gap that no link crosses. */
START_TEST(a_normal_sample_on_a_line_is_not_split_at_its_gaps)
{
    int split = 0;
    for (uint64_t seed = 0; seed < 40; seed++)
        split += clustered(blobs(1000, 1, 1, 0, seed << 20), "threads=1").clusters > 1;
    ck_assert_int_le(split, 1);
}
END_TEST

static const struct {
    int count, arms;
    double noise;
} spirals[] = {{1500, 2, 0.05}, {3000, 2, 0.3}, {20000, 2, 0.1}, {4500, 3, 0}};

/* Their widest chance gaps are about as wide as the way from one arm to the next, or they are bands
 * with many a dip. */
START_TEST(the_arms_of_a_spiral_stay_whole_and_apart)
{
    uint64_t state = 1;
    const cloud set = empty_cloud(spirals[_i].count, 2);
    for (int i = 0; i < set.count; i++) {
        const double radius = 5 + 14 * next_uniform(&state);
        set.groups[i] = 1 + i % spirals[_i].arms;
        const double angle = radius + 2 * M_PI * set.groups[i] / spirals[_i].arms;
        set.points[2 * i] = radius * cos(angle) + spirals[_i].noise * next_normal(&state);
        set.points[2 * i + 1] = radius * sin(angle) + spirals[_i].noise * next_normal(&state);
    }
    ck_assert(same_partition(clustered(set, "").labels, set.groups, set.count));
}
END_TEST

START_TEST(a_thin_bridge_does_not_make_a_line_of_two_groups)
{
    const cloud set = blobs(1200, 2, 2, 30, 1 + (uint64_t)_i);
    uint64_t state = (uint64_t)_i;
    for (int i = 2; i < 100; i++) {
        set.points[2 * i] = 30 * next_uniform(&state);
        set.points[2 * i + 1] = 0;
    }
    const labelling found = clustered(set, "");
    ck_assert_int_eq(found.clusters, 2);
    ck_assert(same_partition(found.labels + 100, set.groups + 100, set.count - 100));
}
END_TEST

START_TEST(tiny_groups_do_not_let_chance_split_a_large_one)
{
    const cloud set = blobs(10180, 2, 1, 0, 1 + (uint64_t)_i);
    for (int i = 10000; i < set.count; i++) {
        const double angle = 2 * (set.groups[i] = 2 + i % 3);
        set.points[2 * i] = 6 * cos(angle) + 0.3 * set.points[2 * i];
        set.points[2 * i + 1] = 6 * sin(angle) + 0.3 * set.points[2 * i + 1];
    }
    const labelling found = clustered(set, "");
    ck_assert_int_eq(found.clusters, 4);
    ck_assert(same_partition(found.labels + 10000, set.groups + 10000, 180));
}
END_TEST

START_TEST(rounded_points_keep_their_density)
{
    const cloud set = blobs(3000, 1 + _i % 2, 1 + _i / 2, 8, 6);
    for (int i = 0; i < set.count * set.dim; i++)
        set.points[i] = 0.1 * round(set.points[i]);
    const char *fitness = NULL;
    const throng_cluster_summary *found = summary_of(set, "", &fitness);
    ck_assert(found->is_rounded);
    ck_assert_int_eq(found->clusters, 1 + _i / 2);
}
END_TEST

/* A rating or a flag that has nothing to do with the groups, and one value off a grid. */
START_TEST(the_levels_of_a_column_are_no_clusters)
{
    uint64_t state = 2;
    const cloud groups = blobs(_i ? 3000 : 600, 2, 3, 14, 9);
    const cloud set = empty_cloud(groups.count, 3);
    for (int i = 0; i < set.count; i++) {
        for (int d = 0; d < 2; d++)
            set.points[3 * i + d] =
                _i == 2 ? round(groups.points[2 * i + d]) : groups.points[2 * i + d];
        set.points[3 * i + 2] = floor((_i ? 5 : 2) * next_uniform(&state));
    }
    set.points[0] += 0.37;
    ck_assert(same_partition(clustered(set, "").labels, groups.groups, set.count));
}
END_TEST

static const struct {
    int groups;
    double unit, share; /* of the first measurement, and of the rows with the flag */
} flagged[] = {{4, 1000, 0.5}, {4, 1000, 0.05}, {4, 1, 0.5}, {1, 1000, 0.3}, {1, 1, 0.5}};

/* Only in the last is it all that there is to go by, and in no other unit. */
START_TEST(a_flag_does_not_outweigh_measurements)
{
    uint64_t state = 2;
    const cloud groups = blobs(2000, 2, flagged[_i].groups, 12, 9);
    const cloud set = empty_cloud(groups.count, 3);
    const bool decides = _i == COUNT_OF(flagged) - 1;
    for (int i = 0; i < set.count; i++) {
        set.points[3 * i] = groups.points[2 * i] * flagged[_i].unit;
        set.points[3 * i + 1] = groups.points[2 * i + 1];
        set.points[3 * i + 2] = next_uniform(&state) < flagged[_i].share;
        set.groups[i] = decides ? 1 + (int)set.points[3 * i + 2] : groups.groups[i];
    }
    const char *fitness = NULL;
    const throng_cluster_summary *found = summary_of(set, "", &fitness);
    ck_assert(same_partition(found->labels, set.groups, set.count));
    ck_assert_int_eq(found->flag_columns, !decides);
}
END_TEST

START_TEST(levels_far_apart_are_groups)
{
    const cloud set = blobs(1000, 3, 1, 0, 9);
    for (int i = 0; i < set.count; i++)
        set.points[3 * i] = 10 * (set.groups[i] = 1 + i % 5);
    ck_assert(same_partition(clustered(set, _i ? "clusters=5" : "").labels, set.groups, set.count));
}
END_TEST

START_TEST(a_category_in_three_flags_does_not_split_groups)
{
    const cloud groups = blobs(900, 2, 3, 12, 9);
    const cloud set = empty_cloud(groups.count, 5);
    for (int i = 0; i < set.count; i++)
        for (int d = 0; d < 5; d++)
            set.points[5 * i + d] = d < 2 ? 100 * groups.points[2 * i + d] : i / 7 % 3 == d - 2;
    ck_assert(same_partition(clustered(set, "").labels, groups.groups, set.count));
}
END_TEST

/* Far from a cloud, or amid it. */
START_TEST(a_heap_of_copies_is_a_group_where_it_is_alone)
{
    const cloud set = blobs(2000, 2, 1, 0, 9);
    double mean[2] = {0};
    for (int i = 0; i < 2 * set.count; i++)
        mean[i % 2] += set.points[i] / set.count;
    for (int i = 0; i < 2 * 40; i++) {
        set.points[i] = mean[i % 2] + (_i ? 0.5 : 20);
        set.groups[i / 2] = _i ? set.groups[set.count - 1] : set.groups[set.count - 1] + 1;
    }
    ck_assert(same_partition(clustered(set, "").labels, set.groups, set.count));
}
END_TEST

START_TEST(the_sum_of_squares_chooses_at_most_64_of_few_points)
{
    const cloud set = empty_cloud(200, 1);
    for (int i = 0; i < set.count; i++)
        set.points[i] = i;
    ck_assert_int_le(clustered(set, "fitness=sse").clusters, 64);
}
END_TEST

START_TEST(a_gaussian_without_rows_does_not_lessen_the_number)
{
    const cloud set = blobs(600, 2, 3, 4, 9);
    for (int i = 0; _i && i < 2 * set.count; i++)
        set.points[i] = round(set.points[i] / 2);
    set.points[0] = _i ? 0 : 1e9;
    ck_assert_int_eq(
        clustered(set, _i == 2 ? "clusters=15" : "fitness=mixture clusters=15").clusters, 15);
}
END_TEST

START_TEST(a_table_with_few_complete_rows_is_clustered_by_all)
{
    uint64_t state = 2;
    const cloud set = blobs(400, 30, 4, 0, 9);
    for (int i = 0; i < set.count * set.dim; i++)
        set.points[i] += next_uniform(&state) < 0.15
                             ? NAN
                             : 5 * (i % set.dim % 4 + 1 == set.groups[i / set.dim]);
    ck_assert(same_partition(clustered(set, "").labels, set.groups, set.count));
}
END_TEST

START_TEST(one_wild_value_does_not_hide_the_units)
{
    const cloud set = blobs(600, 2, 4, 15, 4);
    for (int i = 0; i < set.count; i++)
        set.points[2 * i + 1] *= 1000;
    set.points[0] = 999999;
    const labelling found = clustered(set, "");
    ck_assert(same_partition(found.labels + 1, set.groups + 1, set.count - 1));
}
END_TEST

START_TEST(order_and_a_repeated_table_change_nothing)
{
    const cloud set = blobs(500, 2, 4, 6, 2);
    for (int i = 0; _i && i < 2 * set.count; i++)
        set.points[i] = round(set.points[i]);
    const labelling plain = clustered(set, "");
    const cloud other = empty_cloud(3 * set.count, 2);
    for (int i = 0; i < other.count; i++) {
        memcpy(other.points + 2 * i, set.points + 2 * (i * 77 % set.count), 2 * sizeof(double));
        other.groups[i] = plain.labels[i * 77 % set.count];
    }
    ck_assert(same_partition(clustered(other, "").labels, other.groups, other.count));
}
END_TEST

START_TEST(an_incomplete_row_goes_with_the_nearest_by_what_it_has)
{
    enum { DIM = 3, WHOLE = 700 };
    const cloud set = blobs(900, DIM, 8, 3, 7);
    for (int i = WHOLE; i < set.count; i++)
        set.points[i * DIM + i % DIM] = NAN;
    const labelling found = clustered(set, "fitness=sse clusters=12");
    for (int i = WHOLE; i < set.count; i++) {
        double least = INFINITY;
        int expected = 0;
        for (int j = 0; j < WHOLE; j++) {
            double square = 0;
            for (int d = 0; d < DIM; d++)
                square +=
                    d == i % DIM ? 0 : pow(set.points[i * DIM + d] - set.points[j * DIM + d], 2);
            expected = square < least ? found.labels[j] : expected;
            least = fmin(least, square);
        }
        ck_assert_int_eq(found.labels[i], expected);
    }
}
END_TEST

START_TEST(a_summary_describes_the_labels)
{
    const cloud set = blobs(900, 2, 3, 5, 4);
    const char *fitness = NULL;
    const throng_cluster_summary *found = summary_of(
        set, text("fitness=%s", ((const char *[]){"density", "mixture", "sse"})[_i]), &fitness);
    double total = 0;
    for (int c = 0; c < found->clusters; c++)
        total += found->sizes[c] * pow(hypot(found->spreads[2 * c], found->spreads[2 * c + 1]), 2);
    ck_assert_int_eq(found->clusters, 3);
    ck_assert_double_eq_tol(total, sum_of_squares(set, found->labels, 3), 1e-8);
    double strengths[2][2] = {{0}}; /* near a centre and far from it: their sum and count */
    for (int i = 0; i < set.count; i++) {
        const double *centre = found->centres + 2 * (found->labels[i] - 1);
        const bool is_far =
            hypot(set.points[2 * i] - centre[0], set.points[2 * i + 1] - centre[1]) > 2;
        ck_assert(found->strengths[i] >= 0 && found->strengths[i] <= 1);
        strengths[is_far][0] += found->strengths[i];
        strengths[is_far][1]++;
    }
    ck_assert_double_gt(strengths[0][0] / strengths[0][1],
                        strengths[1][0] / strengths[1][1] + 0.01);
    ck_assert(found->runners_up[0].clusters > 0 && found->runners_up[0].clusters != 3);
    ck_assert(found->runners_up[0].score < 0 &&
              found->runners_up[1].score <= found->runners_up[0].score);
}
END_TEST

void add_tests(void)
{
    add_backend_test(the_sum_of_squares_is_the_least_of_all_partitions, 5);
    add_backend_test(no_point_gains_by_changing_its_cluster, 2);
    add_backend_test(separate_groups_are_found_by_components, COUNT_OF(separate));
    add_backend_test(a_mixtures_fitness_is_its_likelihood_less_its_parameters, 1);
    add_test(threads_change_no_bit_of_a_partition, 2);
    add_backend_test(the_default_chooses_by_the_evidence, 5);
    add_test(a_line_stays_whole_at_a_gap_that_no_link_crosses, 2);
    add_backend_test(the_arms_of_a_spiral_stay_whole_and_apart, COUNT_OF(spirals));
    add_test(a_normal_sample_on_a_line_is_not_split_at_its_gaps, 1);
    add_test(a_thin_bridge_does_not_make_a_line_of_two_groups, 3);
    add_test(tiny_groups_do_not_let_chance_split_a_large_one, 4);
    add_test(rounded_points_keep_their_density, 6);
    add_test(the_levels_of_a_column_are_no_clusters, 3);
    add_test(a_flag_does_not_outweigh_measurements, COUNT_OF(flagged));
    add_test(levels_far_apart_are_groups, 2);
    add_test(a_category_in_three_flags_does_not_split_groups, 1);
    add_test(a_heap_of_copies_is_a_group_where_it_is_alone, 2);
    add_test(the_sum_of_squares_chooses_at_most_64_of_few_points, 1);
    add_test(a_gaussian_without_rows_does_not_lessen_the_number, 3);
    add_test(a_table_with_few_complete_rows_is_clustered_by_all, 1);
    add_test(one_wild_value_does_not_hide_the_units, 1);
    add_test(order_and_a_repeated_table_change_nothing, 2);
    add_backend_test(an_incomplete_row_goes_with_the_nearest_by_what_it_has, 1);
    add_test(a_summary_describes_the_labels, 3);
}
