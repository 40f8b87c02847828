/* Turns a row of genes into a label for each of the given rows. */
#include <throng/support/error.h>

#include "model.h"

enum { NOISE = -1 };

typedef struct cluster {
    int peak;
    int points;   /* distinct ones, with its noise */
    int seen;     /* of those, densest first */
    float radius; /* their median, once that has been seen */
    int rows;     /* without its noise */
    int label;
} cluster;

/* A point is as strong a member as its neighbourhood is dense beside its cluster's middle one. */
static void judge_by_density(const point_model *model, const landscape *land, cluster *clusters,
                             int *peak_of_point, float *strengths)
{
    for (int i = 0; i < land->count; i++)
        clusters[peak_of_point[i]].points++;
    for (int i = 0; i < land->count; i++) {
        int *peak = &peak_of_point[land->densest[i]];
        cluster *own = &clusters[*peak];
        const float radius = height_of(land->levels[i]);
        if (own->seen++ <= own->points / 2)
            own->radius = radius;
        else if (model->settings.noise && radius > 2 * own->radius)
            *peak = NOISE;
        if (strengths)
            strengths[land->densest[i]] = radius > own->radius ? own->radius / radius : 1;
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

/* A Gaussian may own no row, and nor need a peak among spread copies. If that leaves too few
 * clusters, each such one takes the weakest member of another. */
static void fill_empty_clusters(const point_model *model, const float *strengths,
                                int *peak_of_point, cluster *clusters, int peaks)
{
    const distinct_points *points = &model->points;
    int count = 0;
    for (int peak = 0; peak < peaks; peak++)
        count += clusters[peak].rows > 0;
    int *copies =
        count < model->settings.least ? calloc((size_t)points->count, sizeof *copies) : NULL;
    for (int row = 0; copies && row < points->row_count; row++)
        if (points->of_row[row] != NO_POINT)
            copies[points->of_row[row]]++;
    for (int peak = 0; copies && peak < peaks && count < model->settings.least; peak++) {
        int weakest = -1;
        for (int i = 0; clusters[peak].rows == 0 && i < points->count; i++)
            if (copies[i] > 0 && peak_of_point[i] != NOISE &&
                clusters[peak_of_point[i]].rows > copies[i] &&
                (weakest < 0 ||
                 (strengths ? strengths[i] < strengths[weakest] : copies[i] < copies[weakest])))
                weakest = i;
        if (weakest < 0)
            continue;
        clusters[peak_of_point[weakest]].rows -= clusters[peak].rows = copies[weakest];
        peak_of_point[weakest] = peak;
        count++;
    }
    free(copies);
}

static int peak_of_row(const point_model *model, const int *peak_of_point, int row)
{
    const int point = model->points.of_row[row];
    return point == NO_POINT ? NOISE : peak_of_point[point];
}

static int write_labels(const point_model *model, int *peak_of_point, cluster *clusters, int peaks,
                        const float *strengths, int *labels)
{
    for (int peak = 0; peak < peaks; peak++)
        clusters[peak].peak = peak;
    for (int row = 0; row < model->points.row_count; row++)
        if (peak_of_row(model, peak_of_point, row) != NOISE)
            clusters[peak_of_row(model, peak_of_point, row)].rows++;
    fill_empty_clusters(model, strengths, peak_of_point, clusters, peaks);
    const int count = number_clusters(clusters, peaks);
    for (int row = 0; row < model->points.row_count; row++) {
        const int peak = peak_of_row(model, peak_of_point, row);
        labels[row] = peak == NOISE ? 0 : clusters[peak].label;
    }
    return count;
}

static void write_strengths(const point_model *model, const float *of_points, const int *labels,
                            double *strengths)
{
    for (int row = 0; row < model->points.row_count; row++)
        strengths[row] = labels[row] == 0 ? 0
                         : of_points      ? of_points[model->points.of_row[row]]
                                          : NAN;
}

static void copy_labels(const point_model *model, int *labels, double *strengths)
{
    for (int row = 0; row < model->points.row_count; row++) {
        const int point = model->points.of_row[row];
        labels[row] = point == NO_POINT ? 0 : model->known_labels[point];
    }
    if (strengths)
        write_strengths(model, NULL, labels, strengths);
}

static throng_status find_owners(const point_model *model, const double *row, int *peak_of_point)
{
    double *scratch = calloc(1 + (size_t)model->peaks.genes, sizeof *scratch);
    if (!scratch)
        return fail_memory();
    const bool is_solution = !isnan(decode_row(model, row, scratch));
    const int *owners = owners_in(&(throng_data){.scratch = scratch});
    for (int i = 0; is_solution && i < model->points.count; i++)
        peak_of_point[i] = owners[model->lands[(int)(*row + 0.5)].basins[i]];
    free(scratch);
    return is_solution ? THRONG_OK : refuse_solution();
}

throng_status label_points(const point_model *model, const double *row, int *labels, int *clusters,
                           double *strengths)
{
    if (model->known_labels) {
        copy_labels(model, labels, strengths);
        *clusters = model->known_clusters;
        return THRONG_OK;
    }
    const bool is_bred = model->peaks.breeder;
    const size_t points = (size_t)model->points.count;
    const int peaks = is_bred ? model->partitions.plan.most : model->peaks.genes;
    cluster *found = calloc((size_t)peaks, sizeof *found);
    int *peak_of_point = calloc(points, sizeof *peak_of_point);
    float *of_points = is_bred || strengths ? malloc(points * sizeof *of_points) : NULL;
    const throng_status status =
        !found || !peak_of_point || ((is_bred || strengths) && !of_points) ? fail_memory()
        : is_bred ? label_by_partition(&model->partitions, row, peak_of_point, of_points)
                  : find_owners(model, row, peak_of_point);
    if (status == THRONG_OK) {
        const int scale = is_bred ? model->peaks.scale_count - 1 : (int)(*row + 0.5);
        if (model->settings.noise || (strengths && !is_bred))
            judge_by_density(model, &model->lands[scale], found, peak_of_point,
                             is_bred ? NULL : of_points);
        *clusters =
            write_labels(model, peak_of_point, found, peaks, is_bred ? of_points : NULL, labels);
        if (strengths)
            write_strengths(model, of_points, labels, strengths);
    }
    free(found);
    free(peak_of_point);
    free(of_points);
    return status;
}
