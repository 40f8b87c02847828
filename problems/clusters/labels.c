/* Turns a row of genes into a label for each of the given rows. */
#include <throng/support/error.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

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

static void mark_noise(const point_model *model, const landscape *land, cluster *clusters,
                       int *peak_of_point)
{
    for (int i = 0; i < model->points.count; i++) {
        int *peak = &peak_of_point[land->densest[i]];
        cluster *own = &clusters[*peak];
        const float radius = height_of(land->levels[i]);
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
    for (int point = 0; point < model->points.count; point++) {
        peak_of_point[point] = owners[model->lands[scale].basins[point]];
        clusters[peak_of_point[point]].points++;
    }
    if (model->settings.noise)
        mark_noise(model, &model->lands[scale], clusters, peak_of_point);
    for (int row = 0; row < model->points.row_count; row++) {
        labels[row] = peak_of_point[model->points.of_row[row]];
        if (labels[row] != NOISE)
            clusters[labels[row]].rows++;
    }
    const int count = number_clusters(clusters, peaks);
    for (int row = 0; row < model->points.row_count; row++)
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
    int *peak_of_point = malloc((size_t)model->points.count * sizeof *peak_of_point);
    throng_status status = THRONG_OK;
    if (!data.scratch || !found || !peak_of_point)
        status = fail_memory();
    else if (isnan(density_fitness(row, 1 + genes, &data)))
        status = fail_input("that is not a solution of this clustering");
    else
        *clusters = write_labels(model, scale_of(row, &data), owners_in(&data), found,
                                 peak_of_point, labels);
    free(data.scratch);
    free(found);
    free(peak_of_point);
    return status;
}

/* ---- Labelled rows ---- */

/* One that no column of the table has as its name. */
static void write_heading(const throng_table *source, FILE *out)
{
    char heading[32];
    snprintf(heading, sizeof heading, throng_table_find(source, "label") < 0 ? "label" : "cluster");
    for (int number = 2; throng_table_find(source, heading) >= 0; number++)
        snprintf(heading, sizeof heading, "cluster_%d", number);
    fprintf(out, "%s\n", heading);
}

static char separator_for(const throng_table *source, const char *path)
{
    if (throng_has_ending(path, ".tsv|.tab") ||
        (source->separator == '\t' && source->columns > 1 && !throng_has_ending(path, ".csv")))
        return '\t';
    return source->separator == ';' || source->decimal_mark == ',' ? ';' : ',';
}

throng_status write_labelled_rows(const throng_problem *problem, const char *path,
                                  const double *solution, double fitness, FILE *out)
{
    (void)fitness;
    const throng_table *source = throng_problem_table(problem);
    if (!source)
        return fail(THRONG_ERROR_ORDER, "only a clustering that was loaded has rows to write");
    const char separator = separator_for(source, path);
    int *labels = calloc((size_t)source->rows, sizeof *labels);
    const throng_status status =
        labels ? throng_problem_labels(problem, solution, labels, NULL) : fail_memory();
    for (int row = source->has_header ? -1 : 0; status == THRONG_OK && row < source->rows; row++) {
        for (int column = 0; column < source->columns; column++)
            throng_write_cell(out, throng_table_cell(source, row, column), separator);
        if (row < 0)
            write_heading(source, out);
        else
            fprintf(out, "%d\n", labels[row]);
    }
    free(labels);
    return status;
}
