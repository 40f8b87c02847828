/* A point set, prepared for the search. */
#ifndef CLUSTERS_MODEL_H
#define CLUSTERS_MODEL_H

#include <throng/peaks.h>

#include "clusters_kernel.h"
#include "coordinates.h"
#include "merges.h"
#include "weighing.h"

enum { MAX_GENES = 16384, MAX_DUNN_GENES = 256 };

/* As the choices of their options. */
typedef enum fitness_kind {
    FITNESS_AUTO,
    FITNESS_DENSITY,
    FITNESS_MIXTURE,
    FITNESS_SSE,
    FITNESS_DUNN,
    FITNESS_DBCV
} fitness_kind;
typedef enum standardizing { STANDARDIZE_AUTO, STANDARDIZE_OFF, STANDARDIZE_ON } standardizing;

typedef struct cluster_settings {
    fitness_kind fitness;
    int least, most; /* clusters */
    bool noise;
    standardizing standardize;
    globe_columns globe;
    uint64_t seed;
} cluster_settings;

/* A row without any coordinate is no point. */
enum { NO_POINT = -1 };

typedef struct point_model {
    cluster_settings settings; /* with what `auto` has chosen, once it is built */
    bool is_rounded;
    int incomplete_rows;
    int flag_columns;      /* that were left out */
    int32_t *known_labels; /* of the points, where they are an earlier result's; or NULL */
    int known_clusters;
    partition_search partitions; /* in use if the peaks have a breeder */
    throng_peaks peaks;
    distinct_points points;             /* only a breeder keeps their coordinates */
    landscape lands[THRONG_MAX_SCALES]; /* whose basins have become regions; or none */

    /* The data of clusters_kernel.h. */
    double scale_table[THRONG_MAX_SCALES][SCALE_COLUMNS];
    double *joins, *measures;
    int measure_rows, measure_columns;
} point_model;

/* These fill a model that holds its settings, the place of its partitions, and nothing else.
 * The second gives each row the label
 * of the nearest known one. */
throng_status build_model(throng_queue *queue, row_set given, point_model *model);
throng_status build_model_like(throng_queue *queue, row_set given, row_set known,
                               const double *labels, point_model *model);
void release_model(point_model *model);

/* Fills two square tables of `stride` columns, one after the other: the least squared distance
 * between the points of any two regions, and the greatest. `regions` is on the host. */
void measure_regions(throng_queue *queue, const point_tree *tree, const int32_t *regions,
                     int region_count, int stride, double *tables);

void allow_clusters(point_model *model, int most);

/* Of its distinct points, which it reorders. */
density_verdict find_peaks(throng_queue *queue, point_model *model);
/* So that there is something to search. */
void give_one_peak(throng_queue *queue, point_model *model);

/* The density fitness of a row of genes, or NaN. `scratch` has a number more than there are genes,
 * and is left as clusters_kernel.h says. */
double decode_row(const point_model *model, const double *row, double *scratch);

/* `strengths` may be NULL. */
throng_status label_points(const point_model *model, const double *row, int *labels, int *clusters,
                           double *strengths);
throng_status summarize(const point_model *model, row_set rows, const double *solution,
                        throng_cluster_summary **summary);

#endif
