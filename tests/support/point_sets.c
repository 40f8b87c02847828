#include "point_sets.h"

#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "solving.h"

double next_uniform(uint64_t *state)
{
    uint64_t word = *state += 0x9E3779B97F4A7C15;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return ((double)((word ^ word >> 31) >> 12) + 0.5) * 0x1p-52;
}

double next_normal(uint64_t *state)
{
    const double radius = sqrt(-2 * log(next_uniform(state)));
    return radius * cos(2 * M_PI * next_uniform(state));
}

cloud empty_cloud(int count, int dim)
{
    return (cloud){count, dim, lasting((size_t)count * (size_t)dim, sizeof(double)),
                   lasting((size_t)count, sizeof(int))};
}

cloud blobs(int count, int dim, int groups, double gap, uint64_t seed)
{
    const cloud set = empty_cloud(count, dim);
    const int side = dim == 1 ? groups : (int)ceil(sqrt(groups));
    for (int i = 0; i < count; i++) {
        const int cell[2] = {i % groups % side, i % groups / side};
        set.groups[i] = i % groups + 1;
        for (int d = 0; d < dim; d++)
            set.points[i * dim + d] = next_normal(&seed) + (d < 2 ? gap * cell[d] : 0);
    }
    return set;
}

labelling clustered(cloud set, const char *options)
{
    labelling found = {.labels = lasting((size_t)set.count, sizeof(int))};
    assert_ok(throng_cluster(set.points, set.count, set.dim,
                             text("backend=%s %s", test_backend(), options), found.labels,
                             &found.clusters, &found.fitness));
    return found;
}

throng_problem *clustering_of(cloud set, const char *options)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_clustering(own_context(), set.points, set.count, set.dim,
                                               text("backend=%s %s", test_backend(), options),
                                               &problem));
    return kept_problem(problem);
}

labelling labelled_by(throng_problem *problem, int count, const double *solution)
{
    labelling found = {.labels = lasting((size_t)count, sizeof(int)), .fitness = NAN};
    assert_ok(throng_problem_labels(problem, solution, found.labels, &found.clusters));
    return found;
}

bool same_partition(const int *a, const int *b, int count)
{
    int *b_of_a = lasting((size_t)count + 1, sizeof(int));
    int *a_of_b = lasting((size_t)count + 1, sizeof(int));
    for (int i = 0; i < count; i++) {
        if (!b_of_a[a[i]] && !a_of_b[b[i]]) {
            b_of_a[a[i]] = b[i] + 1;
            a_of_b[b[i]] = a[i] + 1;
        }
        if (b_of_a[a[i]] != b[i] + 1)
            return false;
    }
    return true;
}
