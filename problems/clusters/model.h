/* A point set, prepared for the search. */
#ifndef CLUSTERS_MODEL_H
#define CLUSTERS_MODEL_H

#include <throng/peaks.h>

#include "basins.h"
#include "clusters_kernel.h"
#include "distinct.h"

enum { MAX_GENES = 16384, MAX_DUNN_GENES = 256 };

typedef enum fitness_kind { FITNESS_DENSITY, FITNESS_DUNN, FITNESS_DBCV } fitness_kind;

typedef struct cluster_settings {
    fitness_kind fitness;
    int least, most; /* clusters */
    bool noise, standardize;
} cluster_settings;

typedef struct scale_model {
    int32_t *regions; /* of each point */
    int32_t *densest; /* these two as in a landscape, and only for marking noise */
    uint64_t *levels;
} scale_model;

typedef struct point_model {
    cluster_settings settings;
    throng_peaks peaks;
    int point_count, row_count;
    int32_t *point_of_row;
    scale_model scales[THRONG_MAX_SCALES];

    /* The data of clusters_kernel.h. */
    double scale_table[THRONG_MAX_SCALES][SCALE_COLUMNS];
    double *joins, *measures;
    int measure_rows, measure_columns;
} point_model;

/* Fills a model that holds its settings and nothing else. */
throng_status build_model(throng_queue *queue, const double *rows, int count, int dim,
                          point_model *model);
void release_model(point_model *model);

void allow_clusters(point_model *model, int most);

throng_status label_points(const point_model *model, const double *row, int *labels, int *clusters);

#endif
