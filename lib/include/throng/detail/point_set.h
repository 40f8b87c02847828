/* What the library, the family that clusters point sets, and the methods that search them agree on.
 * This is no part of the plugin interface.
 *
 * The family finds the peaks of the points' density at a few scales. A candidate is a row: the
 * number of a scale, and then a gene for each of its peaks, the most promising first. A gene of 0.5
 * or more grows a cluster from its peak.
 */
#ifndef THRONG_DETAIL_POINT_SET_H
#define THRONG_DETAIL_POINT_SET_H

#include <throng/detail/workshop.h>

enum { THRONG_MAX_SCALES = 3 };

typedef struct throng_peaks {
    int genes; /* of every row; a scale with fewer peaks ignores the rest */
    int scale_count;
    struct {
        int peaks;
        int promising; /* how many of the first could each be a cluster */
    } scales[THRONG_MAX_SCALES];
    int least, most; /* clusters of a valid row; every scale has the least */
} throng_peaks;

typedef struct throng_point_model throng_point_model;

/* The `details` of a family of the kind "points". */
typedef struct throng_clusterer {
    const throng_option *options;
    int option_count;
    const throng_source *task_files;

    /* Refuses what `prepare` should not be given. An absent option is 0, and a choice its position.
     * `effort` is about the seconds that preparing would take on one core. */
    throng_status (*check)(const throng_host *host, const double *options, int count, int dim,
                           double *effort);
    /* May leave a model behind on failure. */
    throng_status (*prepare)(throng_workshop *shop, const double *options, const double *points,
                             int count, int dim, throng_point_model **model);
    void (*free)(throng_point_model *model);

    const throng_peaks *(*peaks)(const throng_point_model *model);
    /* Gives a problem of such rows its objective. */
    throng_status (*define)(const throng_host *host, const throng_point_model *model,
                            throng_problem *problem);
    /* For when another objective replaces that one. */
    void (*forget_fitness)(throng_point_model *model);
    throng_status (*label)(const throng_host *host, const throng_point_model *model,
                           const double *row, int *labels, int *clusters);
} throng_clusterer;

#endif
