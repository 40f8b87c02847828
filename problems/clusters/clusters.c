/* The family of point sets: its options, limits and objectives. */
#include "model.h"

#define TASK_FILES(X)                                                                              \
    X(tree) X(tree_tasks) X(neighbours) X(neighbour_tasks) X(basins) X(basin_tasks) X(span_tasks)
#define EMBED(name) THRONG_EMBED(clusters_##name##_text, "problems/clusters/" #name ".h");
#define LIST(name) {#name ".h", clusters_##name##_text},
TASK_FILES(EMBED)
static const throng_source task_files[] = {TASK_FILES(LIST){0}};

THRONG_EMBED(clusters_kernel_text, "problems/clusters/clusters_kernel.h");

/* Dunn measures all pairs of points once, and DBCV for every candidate. */
enum { MAX_DUNN_POINTS = 200000, MAX_DBCV_POINTS = 10000, MAX_DBCV_VALUES = 1000000 };

enum { FITNESS, CLUSTERS, MIN_CLUSTERS, MAX_CLUSTERS, NOISE, STANDARDIZE, OPTION_COUNT };

static const throng_option options[OPTION_COUNT] = {
    [FITNESS] = {"fitness", THRONG_OPTION_CHOICE, "density", 0, 0, "density|dunn|dbcv",
                 "what makes a clustering good; dunn takes up to 200,000 points, and dbcv 10,000"},
    [CLUSTERS] = {"clusters", THRONG_OPTION_INTEGER, NULL, 1, MAX_GENES, NULL,
                  "exactly this many clusters; by default the search decides"},
    [MIN_CLUSTERS] = {"min_clusters", THRONG_OPTION_INTEGER, NULL, 1, MAX_GENES, NULL,
                      "at least this many"},
    [MAX_CLUSTERS] = {"max_clusters", THRONG_OPTION_INTEGER, NULL, 1, MAX_GENES, NULL,
                      "at most this many"},
    [NOISE] = {"noise", THRONG_OPTION_CHOICE, "off", 0, 0, "off|on",
               "give the label 0 to points that are far sparser than their cluster"},
    [STANDARDIZE] = {"standardize", THRONG_OPTION_CHOICE, "off", 0, 0, "off|on",
                     "give every column the same variance, for columns in different units"},
};

static cluster_settings settings_of(const double *values)
{
    const int least = (int)(values[CLUSTERS] ? values[CLUSTERS] : values[MIN_CLUSTERS]);
    const int most = (int)(values[CLUSTERS] ? values[CLUSTERS] : values[MAX_CLUSTERS]);
    return (cluster_settings){.fitness = (fitness_kind)values[FITNESS],
                              .least = least ? least : 1,
                              .most = most ? most : MAX_GENES,
                              .noise = values[NOISE] != 0,
                              .standardize = values[STANDARDIZE] != 0};
}

/* A tree stops saving comparisons as the dimension grows. */
static double effort_of(fitness_kind fitness, double count, double dim)
{
    const double compared = fmin(count, 16 * exp2(dim)) + (fitness == FITNESS_DUNN ? count : 0);
    return count * (2e-6 + compared * dim * 1e-10);
}

static throng_status check(const throng_host *host, const double *values, int count, int dim,
                           double *effort)
{
    const cluster_settings settings = settings_of(values);
    if (values[CLUSTERS] && (values[MIN_CLUSTERS] || values[MAX_CLUSTERS]))
        return host->fail(THRONG_ERROR_INPUT,
                          "give the number of clusters or its bounds, not both");
    if (settings.least > settings.most)
        return host->fail(THRONG_ERROR_INPUT, "min_clusters %d is above max_clusters %d",
                          settings.least, settings.most);
    if (settings.fitness == FITNESS_DUNN &&
        (count > MAX_DUNN_POINTS || settings.least > MAX_DUNN_GENES))
        return host->fail(THRONG_ERROR_INPUT, "dunn takes at most %d points and %d clusters",
                          MAX_DUNN_POINTS, MAX_DUNN_GENES);
    if (settings.fitness == FITNESS_DBCV &&
        (count > MAX_DBCV_POINTS || (double)count * dim > MAX_DBCV_VALUES))
        return host->fail(THRONG_ERROR_INPUT,
                          "dbcv takes at most %d points, with %d coordinates in all",
                          MAX_DBCV_POINTS, MAX_DBCV_VALUES);
    *effort = effort_of(settings.fitness, count, dim);
    return THRONG_OK;
}

static throng_status prepare(throng_workshop *shop, const double *values, const double *points,
                             int count, int dim, throng_point_model **model)
{
    if (!(*model = shop_allocate_on_host(shop, 1, sizeof **model)))
        return shop->status;
    (*model)->settings = settings_of(values);
    return build_model(shop, points, count, dim, *model);
}

static const throng_peaks *peaks_of(const throng_point_model *model)
{
    return &model->peaks;
}

static throng_status define(const throng_host *host, const throng_point_model *model,
                            throng_problem *problem)
{
    static const char *const entries[] = {[FITNESS_DENSITY] = "density_fitness",
                                          [FITNESS_DUNN] = "dunn_index",
                                          [FITNESS_DBCV] = "dbcv_index"};
    const int scales = model->peaks.scale_count;
    const int genes = model->peaks.genes;
    int scratch = 1 + genes;
    if (model->settings.fitness == FITNESS_DBCV)
        scratch += genes + (DBCV_ROWS + model->measure_rows - scales) * model->measure_columns;

    throng_status status = THRONG_OK;
    if ((status =
             host->add_data(problem, "scales", model->scale_table[0], scales, SCALE_COLUMNS)) ||
        (status = host->add_data(problem, "joins", model->joins, scales * genes, JOIN_COLUMNS)) ||
        (status = host->add_data(problem, "measures", model->measures, model->measure_rows,
                                 model->measure_columns)) ||
        (status = host->set_scratch(problem, scratch)))
        return status;
    return host->set_source(problem, &(throng_source){"clusters_kernel.h", clusters_kernel_text},
                            entries[model->settings.fitness]);
}

static void forget_fitness(throng_point_model *model)
{
    allow_clusters(model, model->settings.most);
}

static const throng_clusterer clusterer = {
    .options = options,
    .option_count = OPTION_COUNT,
    .task_files = task_files,
    .check = check,
    .prepare = prepare,
    .free = free_model,
    .peaks = peaks_of,
    .define = define,
    .forget_fitness = forget_fitness,
    .label = label_points,
};

static const throng_family clusters = {
    .size = sizeof clusters,
    .name = "clusters",
    .help = "the clusters of a point set, of any shape, and their number",
    .kind = "points",
    .default_dim = 2,
    .min_dim = 1,
    .max_dim = 4096,
    .details = &clusterer,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &clusters);
}
