/* The fitnesses of a clustering, against direct computation. */
#include <math.h>

#include "clusters_reference.h"
#include "harness.h"
#include "solving.h"

static const struct {
    int count, dim, groups;
    double gap;
} sets[] = {
    {9, 2, 2, 9},    {31, 1, 2, 8},    {32, 2, 3, 7},  {33, 3, 2, 6},    {65, 2, 4, 5},
    {200, 2, 4, 4},  {400, 2, 9, 4.5}, {400, 1, 3, 6}, {500, 5, 6, 6},   {450, 17, 3, 6},
    {390, 50, 4, 7}, {600, 2, 30, 40}, {700, 2, 1, 0}, {1300, 2, 25, 4}, {1025, 3, 12, 4},
};

static cloud set_at(int index)
{
    return blobs(sets[index].count, sets[index].dim, sets[index].groups, sets[index].gap,
                 (uint64_t)index);
}

START_TEST(the_search_reaches_the_exact_optimum)
{
    const cloud set = set_at(_i);
    const double best = best_density_fitness(set);
    ck_assert_double_eq_tol(clustered(set, "fitness=density").fitness, best, 1e-4 * (1 + best));
    ck_assert_int_eq(best > 0, sets[_i].groups > 1);
}
END_TEST

/* Any scale and any peaks, as the method might propose them. */
static const double *random_row(throng_problem *problem, double share, uint64_t *state)
{
    const int dim = throng_problem_dim(problem);
    double *row = lasting((size_t)dim, sizeof *row);
    row[0] = floor(next_uniform(state) * (throng_problem_upper(problem)[0] + 1));
    for (int d = 1; d < dim; d++)
        row[d] = d == 1 || next_uniform(state) < share;
    return row;
}

static void compare(cloud set, const char *options, double (*direct)(cloud, labelling))
{
    throng_problem *problem = clustering_of(set, options);
    throng_solver *solver =
        solver_with(problem, NULL, text("backend=%s evals=400", test_backend()));
    uint64_t state = 1;
    for (int trial = 0; trial < 5; trial++) {
        const double *row = random_row(problem, trial * trial / 16.0, &state);
        const double value = value_at(solver, row);
        if (strstr(options, "min_clusters") && isnan(value))
            continue;
        ck_assert_double_eq_tol(value, direct(set, labelled_by(problem, set.count, row)), 1e-8);
    }
    const throng_result *best = solved(solver);
    ck_assert_double_eq_tol(best->best_value,
                            direct(set, labelled_by(problem, set.count, best->best_point)), 1e-8);
}

static const int compared[] = {0, 1, 5, 8, 10, 11};

START_TEST(dunn_is_as_computed_directly)
{
    compare(set_at(compared[_i]), "fitness=dunn", direct_dunn);
}
END_TEST

START_TEST(dunn_spans_several_batches)
{
    const cloud set = blobs(8300, 2, 5, 9, 1);
    const labelling found = clustered(set, "fitness=dunn");
    ck_assert_int_gt(found.clusters, 1);
    ck_assert_double_eq_tol(found.fitness, direct_dunn(set, found), 1e-10);
}
END_TEST

START_TEST(dbcv_is_as_computed_directly)
{
    compare(set_at(compared[_i]), "fitness=dbcv", direct_dbcv);
}
END_TEST

START_TEST(clusters_of_one_or_two_points_have_a_value)
{
    compare(set_at(2), "fitness=dbcv min_clusters=14", direct_dbcv);
    compare(set_at(2), "fitness=dunn min_clusters=14", direct_dunn);
    ck_assert_double_eq(clustered(set_at(0), "fitness=dbcv clusters=9").fitness, 0);
    ck_assert_double_eq(clustered(set_at(0), "fitness=dunn clusters=9").fitness, 0);
}
END_TEST

static const char *const fitnesses[] = {"density", "dunn", "dbcv"};

START_TEST(every_fitness_compiles_for_the_gpu)
{
    throng_problem *problem = clustering_of(set_at(6), text("fitness=%s", fitnesses[_i]));
    assert_ok(throng_solver_check(solver_with(problem, NULL, "backend=cuda")));
}
END_TEST

void add_tests(void)
{
    add_backend_test(the_search_reaches_the_exact_optimum, COUNT_OF(sets));
    add_backend_test(dunn_is_as_computed_directly, COUNT_OF(compared));
    add_backend_test(dunn_spans_several_batches, 1);
    add_backend_test(dbcv_is_as_computed_directly, COUNT_OF(compared));
    add_backend_test(clusters_of_one_or_two_points_have_a_value, 1);
    add_cuda_build_test(every_fitness_compiles_for_the_gpu, COUNT_OF(fitnesses));
}
