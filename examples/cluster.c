/* Clusters a ring and the two blobs within it: in one call, and then by a fitness of one's own. */
#include <math.h>
#include <stdio.h>

#include <throng/throng.h>

enum { COUNT = 600 };

/* Two clusters of the same size are best. */
static double balance(const int *labels, int count, int clusters, void *user)
{
    (void)user;
    int in_first = 0;
    for (int i = 0; i < count; i++) in_first += labels[i] == 1;
    return -fabs(clusters - 2.0) - fabs(0.5 - (double)in_first / count);
}

static throng_status cluster_evenly(const double *points, int *labels, int *clusters)
{
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    throng_status status = THRONG_OK;
    if (!(status = throng_context_create(&context)) &&
        !(status = throng_problem_create_clustering(context, points, COUNT, 2, NULL, &problem)) &&
        !(status =
              throng_problem_set_labelling_callback(problem, balance, NULL, THRONG_THREAD_SAFE)) &&
        !(status = throng_solver_create(problem, "ga", &solver)) &&
        !(status = throng_solver_run(solver)))
        status = throng_problem_labels(problem, throng_solver_result(solver)->best_point, labels,
                                       clusters);
    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return status;
}

int main(void)
{
    double points[2 * COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int on_ring = i < COUNT / 2;
        const double radius = on_ring ? 9 + fmod(0.37 * i, 1) : sqrt(fmod(0.37 * i, 1));
        points[2 * i] = radius * cos(2.4 * i) + (on_ring ? 0 : i % 2 ? 2 : -2);
        points[2 * i + 1] = radius * sin(2.4 * i);
    }

    int labels[COUNT], found, even;
    if (throng_cluster(points, COUNT, 2, NULL, labels, &found, NULL) != THRONG_OK ||
        cluster_evenly(points, labels, &even) != THRONG_OK) {
        fprintf(stderr, "%s\n", throng_last_error());
        return 1;
    }
    printf("%d clusters, or %d of the same size\n", found, even);
    return 0;
}
