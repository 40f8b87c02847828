/* What there is to say of a solution's clusters. */
#include <throng/support/error.h>

#include "model.h"

/* About the centre, for a longitude the short way round. */
static double offset_of(const point_model *model, int d, double value, double centre)
{
    return d == model->settings.globe.longitude ? remainder(value - centre, 360) : value - centre;
}

/* By Welford's rule, over the values that the rows have. */
static void measure_clusters(const point_model *model, row_set rows, throng_cluster_summary *own,
                             double *centres, double *spreads, double *counts)
{
    const size_t dim = (size_t)rows.dim;
    for (int row = 0; row < rows.count; row++)
        for (size_t d = 0; own->labels[row] > 0 && d < dim; d++) {
            const size_t at = (size_t)(own->labels[row] - 1) * dim + d;
            const double value = row_of(rows, row)[d];
            if (isnan(value))
                continue;
            const double step =
                counts[at]++ > 0 ? offset_of(model, (int)d, value, centres[at]) : value;
            centres[at] += step / counts[at];
            spreads[at] += counts[at] > 1 ? step * step * (1 - 1 / counts[at]) : 0;
        }
    for (size_t at = 0; at < (size_t)own->clusters * dim; at++) {
        centres[at] = counts[at] > 0 ? offset_of(model, (int)(at % dim), centres[at], 0) : NAN;
        spreads[at] = sqrt(spreads[at] / counts[at]);
    }
}

/* Flips the gene that costs the least, among those that are `from`. Returns the fitness then. */
static double take_best_flip(const point_model *model, double *row, double from, double *scratch)
{
    enum { MOST_TRIED = 256 };
    const int peaks = (int)fmin(model->peaks.scales[(int)(*row + 0.5)].peaks, MOST_TRIED);
    double best = NAN;
    double *chosen = NULL;
    for (double *gene = row + 1; gene <= row + peaks; gene++) {
        if (*gene != from)
            continue;
        *gene = 1 - from;
        const double fitness = decode_row(model, row, scratch);
        *gene = from;
        chosen = fitness > best || (isnan(best) && !isnan(fitness)) ? gene : chosen;
        best = fmax(best, fitness);
    }
    if (chosen)
        *chosen = 1 - from;
    return best;
}

static int better_first(const void *first, const void *second)
{
    const throng_runner_up *a = first;
    const throng_runner_up *b = second;
    return !a->clusters != !b->clusters          ? !a->clusters - !b->clusters
           : a->score != b->score && a->clusters ? (a->score < b->score) - (a->score > b->score)
                                                 : a->clusters - b->clusters;
}

/* Under density they are a few peaks more or fewer than the solution has. */
static throng_status find_runners_up(const point_model *model, const double *solution,
                                     throng_cluster_summary *own)
{
    const size_t width = 1 + (size_t)model->peaks.genes;
    double *row = calloc(2 * width, sizeof *row);
    if (!row)
        return fail_memory();
    throng_runner_up found[2 * THRONG_RUNNERS_UP];
    const double fitness = decode_row(model, solution, row + width);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < width; i++)
            row[i] = i > 0 ? solution[i] >= 0.5 : *solution;
        for (int step = 1; step <= THRONG_RUNNERS_UP; step++) {
            const double score = take_best_flip(model, row, side, row + width) - fitness;
            found[2 * (step - 1) + side] =
                (throng_runner_up){isnan(score) ? 0 : own->clusters + (side ? -step : step), score};
        }
    }
    qsort(found, sizeof found / sizeof *found, sizeof *found, better_first);
    memcpy(own->runners_up, found, sizeof own->runners_up);
    free(row);
    return THRONG_OK;
}

throng_status summarize(const point_model *model, row_set rows, const double *solution,
                        throng_cluster_summary **summary)
{
    const size_t count = (size_t)rows.count;
    throng_cluster_summary *own = *summary = calloc(1, sizeof *own);
    int *labels = own ? calloc(count, sizeof *labels) : NULL;
    double *strengths = own ? calloc(count, sizeof *strengths) : NULL;
    if (own)
        *own = (throng_cluster_summary){
            .rows = rows.count, .dim = rows.dim, .labels = labels, .strengths = strengths};
    if (!labels || !strengths)
        return fail_memory();
    TRY(label_points(model, solution, labels, &own->clusters, strengths));
    const size_t cells = (size_t)own->clusters * (size_t)rows.dim;
    int *sizes = calloc((size_t)own->clusters + 1, sizeof *sizes);
    double *centres = calloc(3 * cells + 1, sizeof *centres);
    own->sizes = sizes;
    own->centres = centres;
    if (!sizes || !centres)
        return fail_memory();
    own->spreads = centres + cells;
    for (size_t row = 0; row < count; row++) {
        own->unlabelled += model->points.of_row[row] == NO_POINT;
        *(labels[row] > 0 ? &sizes[labels[row] - 1] : &own->noise) += 1;
    }
    own->noise -= own->unlabelled;
    own->incomplete = model->incomplete_rows;
    own->flag_columns = model->flag_columns;
    own->is_rounded = model->is_rounded;
    measure_clusters(model, rows, own, centres, centres + cells, centres + 2 * cells);
    if (model->peaks.breeder)
        read_runners_up(solution, own->runners_up);
    return !model->known_labels && model->settings.fitness == FITNESS_DENSITY
               ? find_runners_up(model, solution, own)
               : THRONG_OK;
}

void throng_cluster_summary_free(throng_cluster_summary *summary)
{
    if (!summary)
        return;
    free((int *)summary->labels);
    free((double *)summary->strengths);
    free((int *)summary->sizes);
    free((double *)summary->centres);
    free(summary);
}
