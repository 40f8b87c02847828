#include "model.h"

#include <throng/support/error.h>

/* The rows in the space where distances are taken, with the complete ones apart. */
typedef struct placed_rows {
    row_set all, complete;
    int32_t *places; /* of the complete ones among all, or NULL if that is each of them */
    double *spreads;
    const double *given;
} placed_rows;

static int count_complete(row_set rows)
{
    int count = 0;
    for (int row = 0; row < rows.count; row++)
        count += is_complete(rows, row);
    return count;
}

/* A minority of complete rows would not stand for the rest, so then cells are filled. Call
 * release_rows whatever the outcome. */
static placed_rows place_rows(throng_queue *queue, row_set given, const cluster_settings *settings)
{
    const bool is_on_globe = settings->globe.latitude >= 0;
    placed_rows own = {is_on_globe ? leave_globe(queue, given, given, settings->globe) : given,
                       .given = given.values};
    own.complete = own.all;
    own.spreads = throng_queue_allocate_on_host(queue, (size_t)own.all.dim, sizeof *own.spreads);
    if (!throng_queue_works(queue) || count_complete(own.all) == given.count)
        return own;
    if (!is_on_globe && 2 * count_complete(own.all) < given.count) {
        measure_spreads(queue, given, own.spreads);
        own.complete = own.all = fill_empty_cells(queue, given, own.spreads);
    }
    if (!throng_queue_works(queue) || count_complete(own.all) == given.count)
        return own;
    const size_t bytes = (size_t)own.all.dim * sizeof(double);
    own.complete.count = count_complete(own.all);
    char *next = throng_queue_allocate_on_host(queue, (size_t)own.complete.count, bytes);
    own.complete.values = (double *)next;
    own.places = throng_queue_allocate_on_host(queue, (size_t)given.count, sizeof *own.places);
    for (int row = 0, at = 0; next && own.places && row < given.count; row++)
        if (is_complete(own.all, row)) {
            next = mempcpy(next, row_of(own.all, row), bytes);
            own.places[at++] = row;
        }
    return own;
}

static void release_rows(const placed_rows *own)
{
    if (own->complete.values != own->all.values)
        free((double *)own->complete.values);
    if (own->all.values != own->given)
        free((double *)own->all.values);
    free(own->places);
    free(own->spreads);
}

/* NULL unless it standardises. */
static const double *find_divisors(throng_queue *queue, const placed_rows *rows,
                                   const point_model *model)
{
    if (model->settings.standardize != STANDARDIZE_ON)
        return NULL;
    measure_spreads(queue, rows->complete, rows->spreads);
    return rows->spreads;
}

/* By the distinct points, whose order is their own. `spreads` is scratch. */
static void choose_units(throng_queue *queue, double *spreads, point_model *model)
{
    cluster_settings *settings = &model->settings;
    distinct_points *points = &model->points;
    const bool differ =
        settings->fitness == FITNESS_AUTO && settings->globe.latitude < 0 &&
        measure_spreads(queue, (row_set){points->rows, points->count, points->dim}, spreads);
    settings->standardize = differ ? STANDARDIZE_ON : STANDARDIZE_OFF;
    if (differ)
        divide_columns(points, spreads);
}

/* A row with empty cells is taken for the nearest complete one. */
static void add_incomplete_rows(throng_queue *queue, const placed_rows *rows, point_model *model)
{
    distinct_points *points = &model->points;
    const size_t bytes = (size_t)rows->all.dim * sizeof(double);
    const int count = rows->all.count - rows->complete.count;
    int32_t *of_row = throng_queue_allocate_on_host(queue, (size_t)rows->all.count, sizeof *of_row);
    int32_t *nearest = throng_queue_allocate_on_host(queue, (size_t)count, sizeof *nearest);
    char *values = throng_queue_allocate_on_host(queue, (size_t)count, bytes);
    for (int row = 0, at = 0; throng_queue_works(queue) && row < rows->all.count; row++)
        if (!is_complete(rows->all, row))
            memcpy(values + bytes * at++, row_of(rows->all, row), bytes);
    find_nearest(queue, rows->complete, (row_set){(double *)values, count, rows->all.dim},
                 find_divisors(queue, rows, model), nearest);
    for (int row = 0, whole = 0; throng_queue_works(queue) && row < rows->all.count; row++) {
        const int taken = is_complete(rows->all, row) ? whole++ : nearest[row - whole];
        of_row[row] = taken < 0 ? NO_POINT : points->of_row[taken];
    }
    free(points->of_row);
    points->of_row = of_row;
    points->row_count = rows->all.count;
    free(nearest);
    free(values);
}

/* Returns whether the default finds groups of its own accord, as many as are asked for. */
static bool find_clusters(throng_queue *queue, point_model *model)
{
    cluster_settings *settings = &model->settings;
    distinct_points *points = &model->points;
    const partition_request request = {settings->least, (int)fmin(settings->most, points->count)};
    const fitness_kind asked = settings->fitness;
    const bool is_by_components = asked == FITNESS_MIXTURE || asked == FITNESS_SSE;
    model->is_rounded =
        (asked == FITNESS_AUTO || asked == FITNESS_MIXTURE) && spread_copies(queue, points);
    /* Exact levels may be groups, as density will see. But a Gaussian would shrink
     * onto each of them whether or not they are. */
    const bool spreads_levels = asked == FITNESS_AUTO && !model->is_rounded;
    if (spreads_levels) {
        model->is_rounded = spread_levels(queue, points, false);
        spread_heaps(queue, points);
    }
    density_verdict verdict = {0};
    if (is_by_components && !settings->noise)
        give_one_peak(queue, model);
    else if (throng_queue_works(queue))
        verdict = find_peaks(queue, model);
    if (spreads_levels)
        spread_levels(queue, points, true);
    if (is_by_components && !model->is_rounded)
        restore_copies(queue, points);
    /* In few dimensions, an evenly spaced sample of that order has far less noise than any other.
     */
    if (is_by_components && !settings->noise && points->dim <= 8 && throng_queue_works(queue)) {
        const point_tree tree = order_by_tree(queue, points);
        release_tree(queue, &tree);
    }
    if (!throng_queue_works(queue))
        return false;
    cluster_choice choice = BY_DENSITY;
    if (is_by_components)
        plan_partitions(queue, points, asked == FITNESS_SSE ? FORM_CENTRE : FORM_FULL,
                        (partition_request){settings->least, settings->most}, &model->partitions);
    if (asked == FITNESS_AUTO) {
        choice = weigh_mixture(queue, points, request, settings->seed, verdict, &model->partitions);
        settings->fitness = choice == BY_MIXTURE ? FITNESS_MIXTURE : FITNESS_DENSITY;
        if (choice == AS_ONE)
            allow_clusters(model, model->peaks.least);
    }
    if (throng_queue_works(queue) && (is_by_components || settings->fitness == FITNESS_MIXTURE)) {
        model->peaks.breeder = &model->partitions.breeder;
        *model->measures = digest_of(&model->partitions);
    }
    return (choice == BY_MIXTURE && request.least == 1) ||
           (choice != AS_ONE && verdict.clusters > 1 && verdict.clusters >= request.least);
}

static void find_points(throng_queue *queue, row_set rows, double *spreads, point_model *model)
{
    if (throng_queue_works(queue))
        model->points = find_distinct(queue, rows.values, rows.count, rows.dim,
                                      model->settings.standardize == STANDARDIZE_ON);
    if (throng_queue_works(queue) && model->settings.standardize == STANDARDIZE_AUTO)
        choose_units(queue, spreads, model);
}

/* A flag's levels have no spread, so any scale would let them split every group. They count only
 * where the measurements have no groups, and seem to be in the flags' unit. The model has its
 * points. Returns whether it now has its clusters too. */
static bool find_clusters_without_flags(throng_queue *queue, const placed_rows *rows,
                                        const point_model *fresh, point_model *model)
{
    row_set without;
    const int flags = leave_out_flags(queue, rows->complete, &without);
    if (flags == 0)
        return false;
    const bool units_differ = model->settings.standardize == STANDARDIZE_ON;
    release_model(model);
    *model = *fresh;
    find_points(queue, without, rows->spreads, model);
    free((double *)without.values);
    model->flag_columns = flags;
    if (throng_queue_works(queue) && model->points.count >= model->settings.least &&
        (find_clusters(queue, model) || units_differ))
        return true;
    release_model(model);
    *model = *fresh;
    find_points(queue, rows->complete, rows->spreads, model);
    return false;
}

throng_status build_model(throng_queue *queue, row_set given, point_model *model)
{
    distinct_points *points = &model->points;
    const placed_rows rows = place_rows(queue, given, &model->settings);
    if (throng_queue_works(queue) && rows.complete.count == 0)
        queue->status = fail_input("no row has all the coordinates; choose fewer with --columns");
    const point_model fresh = *model;
    find_points(queue, rows.complete, rows.spreads, model);
    if (throng_queue_works(queue) && points->count < model->settings.least)
        queue->status = fail_input("%d clusters need as many distinct points, and there are %d",
                                   model->settings.least, points->count);
    const bool is_done = fresh.settings.fitness == FITNESS_AUTO &&
                         fresh.settings.standardize == STANDARDIZE_AUTO &&
                         find_clusters_without_flags(queue, &rows, &fresh, model);
    if (!is_done && throng_queue_works(queue))
        find_clusters(queue, model);
    model->incomplete_rows = given.count - count_complete(given);
    if (throng_queue_works(queue) && rows.places)
        add_incomplete_rows(queue, &rows, model);
    release_rows(&rows);
    if (!model->peaks.breeder) {
        free(points->rows);
        points->rows = NULL;
    }
    return queue->status;
}

throng_status build_model_like(throng_queue *queue, row_set given, row_set known,
                               const double *labels, point_model *model)
{
    const placed_rows old = place_rows(queue, known, &model->settings);
    const bool is_on_globe = model->settings.globe.latitude >= 0;
    const row_set rows =
        is_on_globe ? leave_globe(queue, given, known, model->settings.globe) : given;
    model->settings.fitness = FITNESS_DENSITY;
    model->points = (distinct_points){
        .count = old.complete.count,
        .row_count = rows.count,
        .of_row = throng_queue_allocate_on_host(queue, (size_t)rows.count, sizeof(int32_t))};
    model->known_labels =
        throng_queue_allocate_on_host(queue, (size_t)known.count, sizeof(int32_t));
    if (throng_queue_works(queue) && old.complete.count == 0)
        queue->status = fail_input("no labelled row has all the coordinates");
    model->known_clusters = 1;
    for (int i = 0; throng_queue_works(queue) && i < old.complete.count; i++) {
        model->known_labels[i] = (int32_t)labels[old.places ? old.places[i] : i];
        model->known_clusters = (int)fmax(model->known_clusters, model->known_labels[i]);
    }
    model->incomplete_rows = given.count - count_complete(given);
    find_nearest(queue, old.complete, rows, find_divisors(queue, &old, model),
                 model->points.of_row);
    give_one_peak(queue, model);
    if (is_on_globe)
        free((double *)rows.values);
    release_rows(&old);
    return queue->status;
}

void release_model(point_model *model)
{
    for (int scale = 0; scale < SCALES; scale++)
        free_landscape(&model->lands[scale]);
    free(model->points.rows);
    free(model->points.of_row);
    free(model->known_labels);
    release_partitions(&model->partitions);
    free(model->joins);
    free(model->measures);
}
