/* The solver's search of centres or Gaussians. It breeds them on a sample of the points, widens
 * that while the members disagree, and polishes the best on all points. Every child counts as an
 * evaluation, and its row is the generation's best member, measured on all points. */
#ifndef CLUSTERS_PARTITIONS_H
#define CLUSTERS_PARTITIONS_H

#include <throng/support/error.h>

#include "distinct.h"
#include "evolution.h"

#define ROW_BOUND 1e300

/* A GPU's compute queue belongs to one thread, so each generation opens its own. */
typedef struct queue_place {
    throng_backend backend; /* zeroed for the CPU */
    const throng_source *task_files;
    int threads, device;
} queue_place;

throng_status open_queue_at(const queue_place *place, bool is_on_cpu, throng_queue *queue);

typedef struct partition_request {
    int least, most; /* clusters */
} partition_request;

/* Searches leave it as it is. */
typedef struct partition_search {
    throng_breeder breeder; /* first, so that its functions find the rest */
    queue_place place;
    cloud_source source;
    int shift; /* the points' */
    evolution_plan plan;
    int sample_size;
    int patience;  /* generations without a gain */
    double *start; /* a row that has settled the number and its runners-up, or NULL */
} partition_search;

/* Fills one that has its place. Gaussians get the largest form that is affordable, up to `form`.
 * The points must stay. Call release_partitions whatever the outcome. */
void plan_partitions(throng_queue *queue, const distinct_points *points, component_form form,
                     partition_request request, partition_search *own);
/* Has it go on from the best member of an earlier search, with that number of components. */
void start_from(const evolution *earlier, partition_search *own);
void release_partitions(partition_search *own);

int partition_row_length(const partition_search *own);
double digest_of(const partition_search *own);

/* Each point's component, from 0, and how strongly it belongs. */
throng_status label_by_partition(const partition_search *own, const double *row, int32_t *labels,
                                 float *strengths);
void read_runners_up(const double *row, throng_runner_up *runners_up);

static inline throng_status refuse_solution(void)
{
    return fail_input("that is not a solution of this clustering");
}

#endif
