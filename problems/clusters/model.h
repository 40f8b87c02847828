/* A point set, prepared for the search. */
#ifndef CLUSTERS_MODEL_H
#define CLUSTERS_MODEL_H

#include <throng/peaks.h>

#include "clusters_kernel.h"
#include "merges.h"

enum { MAX_GENES = 16384, MAX_DUNN_GENES = 256 };

typedef enum fitness_kind { FITNESS_DENSITY, FITNESS_DUNN, FITNESS_DBCV } fitness_kind;

typedef struct cluster_settings {
    fitness_kind fitness;
    int least, most; /* clusters */
    bool noise, standardize;
} cluster_settings;

typedef struct point_model {
    cluster_settings settings;
    throng_peaks peaks;
    distinct_points points;             /* in the end without their coordinates */
    landscape lands[THRONG_MAX_SCALES]; /* whose basins have become regions */

    /* The data of clusters_kernel.h. */
    double scale_table[THRONG_MAX_SCALES][SCALE_COLUMNS];
    double *joins, *measures;
    int measure_rows, measure_columns;
} point_model;

/* Fills a model that holds its settings and nothing else. */
throng_status build_model(throng_queue *queue, const double *rows, int count, int dim,
                          point_model *model);
void release_model(point_model *model);

/* Fills two square tables of `stride` columns, one after the other: the least squared distance
 * between the points of any two regions, and the greatest. `regions` is on the host. */
void measure_regions(throng_queue *queue, const point_tree *tree, const int32_t *regions,
                     int region_count, int stride, double *tables);

void allow_clusters(point_model *model, int most);

throng_status label_points(const point_model *model, const double *row, int *labels, int *clusters);
/* Writes a loaded table back, with any header, and with the labels as a last column. */
throng_status write_labelled_rows(const throng_problem *problem, const char *path,
                                  const double *solution, double fitness, FILE *out);

#endif
