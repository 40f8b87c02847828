/* Turns a row of genes into a label for each of the given rows. */
#include <throng/support/error.h>

#include "model.h"

enum { NOISE = -1 };

typedef struct cluster {
    int peak;
    int points;       /* distinct ones, with its noise */
    int seen;         /* of those, densest first */
    float noise_from; /* twice their median radius, once that has been seen */
    int rows;         /* without its noise */
    int label;
} cluster;

static void mark_noise(const point_model *model, const scale_model *scale, cluster *clusters,
                       int *peak_of_point)
{
    for (int i = 0; i < model->point_count; i++) {
        int *peak = &peak_of_point[scale->densest[i]];
        cluster *own = &clusters[*peak];
        const float radius = height_of(scale->levels[i]);
        if (own->seen++ <= own->points / 2)
            own->noise_from = 2 * radius;
        else if (radius > own->noise_from)
            *peak = NOISE;
    }
}

static int larger_first(const void *first, const void *second)
{
    const cluster *a = first;
    const cluster *b = second;
    return a->rows != b->rows ? b->rows - a->rows : a->peak - b->peak;
}

/* Sorts the clusters by size, but leaves each one's label at its peak's place. */
static int number_clusters(cluster *clusters, int peaks)
{
    qsort(clusters, (size_t)peaks, sizeof *clusters, larger_first);
    int count = 0;
    for (; count < peaks && clusters[count].rows > 0; count++)
        clusters[clusters[count].peak].label = count + 1;
    return count;
}

static int write_labels(const point_model *model, int scale, const int *owners, cluster *clusters,
                        int *peak_of_point, int *labels)
{
    const int peaks = model->peaks.scales[scale].peaks;
    for (int peak = 0; peak < peaks; peak++)
        clusters[peak].peak = peak;
    for (int point = 0; point < model->point_count; point++) {
        peak_of_point[point] = owners[model->scales[scale].regions[point]];
        clusters[peak_of_point[point]].points++;
    }
    if (model->settings.noise)
        mark_noise(model, &model->scales[scale], clusters, peak_of_point);
    for (int row = 0; row < model->row_count; row++) {
        labels[row] = peak_of_point[model->point_of_row[row]];
        if (labels[row] != NOISE)
            clusters[labels[row]].rows++;
    }
    const int count = number_clusters(clusters, peaks);
    for (int row = 0; row < model->row_count; row++)
        labels[row] = labels[row] == NOISE ? 0 : clusters[labels[row]].label;
    return count;
}

throng_status label_points(const point_model *model, const double *row, int *labels, int *clusters)
{
    const int genes = model->peaks.genes;
    const int scales = model->peaks.scale_count;
    const throng_data data = {.scratch = calloc(1 + (size_t)genes, sizeof *data.scratch),
                              .scales = {model->scale_table[0], scales, SCALE_COLUMNS},
                              .joins = {model->joins, scales * genes, JOIN_COLUMNS}};
    cluster *found = calloc((size_t)genes, sizeof *found);
    int *peak_of_point = malloc((size_t)model->point_count * sizeof *peak_of_point);
    throng_status status = THRONG_OK;
    if (!data.scratch || !found || !peak_of_point)
        status = fail_memory();
    else if (isnan(density_fitness(row, 1 + genes, &data)))
        status = fail(THRONG_ERROR_INPUT, "that is not a solution of this clustering");
    else
        *clusters = write_labels(model, scale_of(row, &data), owners_in(&data), found,
                                 peak_of_point, labels);
    free(data.scratch);
    free(found);
    free(peak_of_point);
    return status;
}
