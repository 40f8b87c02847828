/* Partitions by centres or by Gaussians, and their local refinement. */
#ifndef CLUSTERS_COMPONENTS_H
#define CLUSTERS_COMPONENTS_H

#include <throng/kernel/task.h>

enum { MAX_GAUSSIANS = 128, MAX_FULL_DIM = 64, MAX_CENTRES = 1024, MOST_REFINED = 8 };

/* A thread takes a tile of points at once, and keeps a strip of them in its registers. */
enum {
    CLOUD_TILE = 64,
    TILE = THRONG_LANES > 1 ? CLOUD_TILE : 1,
    STRIP = THRONG_LANES > 1 ? 32 : 1
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared */
#ifdef __CUDACC_RTC__
#define EACH_OF(t, count) for (int t = 0; t < (count); t++)
#else
#define EACH_OF(t, count)                                                                          \
    _Pragma("omp simd")                                                                            \
    for (int t = 0; t < (count); t++)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* Gaussians are all of one round shape, or each has its own along the axes, or any shape. */
typedef enum component_form { FORM_CENTRE, FORM_ROUND, FORM_DIAGONAL, FORM_FULL } component_form;

/* A component is these, the mean, and a Gaussian's factors that whiten a point: one for each axis,
 * or a square matrix. Its height is the logarithm of its share of the density at its mean, or for a
 * centre its points' sum of squares. */
enum { COMPONENT_WEIGHT, COMPONENT_HEIGHT, COMPONENT_MEAN };

/* A partition's sums are these, and then as many for each component as it has numbers. The fit is
 * the log-likelihood, or less the sum of squares. The overlap is what the likelihood loses if each
 * point is given to one Gaussian. */
enum { SUM_FIT, SUM_OVERLAP, SUM_TOTALS };

typedef struct partition_head {
    component_form form;
    int count;
} partition_head;

typedef struct component_work {
    const double *cloud;
    int count, dim;
    int room, size; /* components of a partition, and numbers of a component */
    int partition_count, chunk_count, chunk_points;
    const partition_head *heads;
    const double *components;
    double *chunk_sums, *sums;
    int32_t *labels; /* or NULL */
    float *strengths;
} component_work;

#ifndef __CUDACC_RTC__
#include <throng/queue.h>

typedef struct partition {
    partition_head head;
    double fit, overlap;
    double *components;
} partition;

/* Rows, and what all samples of them share. */
typedef struct cloud_source {
    const double *rows;
    int count, dim;
    double *origin, *variances; /* the caller frees the first */
} cloud_source;

cloud_source measure_source(throng_queue *queue, const double *rows, int count, int dim);

/* Points about their mean, in the compute queue. Call release_cloud whatever the outcome. */
typedef struct point_cloud {
    throng_queue *queue;
    component_work work;
    const cloud_source *source;
    const throng_host_search *search; /* whose end cuts refinement short, or NULL */
    bool was_cut_short;
    double *packed; /* room for a pass on the host */
} point_cloud;

/* The numbers of a component, where `form` is the largest that it will have. */
int component_size(component_form form, int dim);

/* Of `count` of the rows, evenly spaced. */
point_cloud make_cloud(throng_queue *queue, const cloud_source *source, int count,
                       component_form form, int room);
void release_cloud(point_cloud *cloud);
void take_point(const point_cloud *cloud, int index, double *point);

static inline double *component_at(const point_cloud *cloud, const partition *own, int index)
{
    return own->components + (size_t)index * (size_t)cloud->work.size;
}

/* Until a pass gains less than `tolerance`: as a share of the sum of squares, or in likelihood for
 * each point. Their fits are then those of their last pass but one. */
void refine(point_cloud *cloud, partition *partitions, int count, int passes, double tolerance);
/* Moves single points between centres while that gains, counting how both centres would move, which
 * Lloyd's algorithm does not (Hartigan, 1975). */
void move_single_points(point_cloud *cloud, partition *own);
/* From centres that have had a pass. */
void make_gaussians(const point_cloud *cloud, partition *own, component_form form);

/* Gives it its very fit. */
void measure_fit(point_cloud *cloud, partition *own);
void label_cloud(point_cloud *cloud, partition *own, int32_t *labels, float *strengths);
#endif

#endif
