/* The type of clusterings: its options, limits and objectives. */
#include <string.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>
#include <throng/support/memory.h>
#include <throng/support/options.h>
#include <throng/support/placement.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

#include "cluster_table.h"
#include "model.h"

#define TASK_FILES(X)                                                                              \
    X(tree)                                                                                        \
    X(tree_tasks)                                                                                  \
    X(neighbours)                                                                                  \
    X(neighbour_tasks) X(basins) X(basin_tasks) X(span_tasks) X(components) X(component_tasks)
#define EMBED(name) THRONG_EMBED(clusters_##name##_text, "problems/clusters/" #name ".h");
#define LIST(name) {#name ".h", clusters_##name##_text},
TASK_FILES(EMBED)
static const throng_source task_files[] = {TASK_FILES(LIST){0}};

THRONG_EMBED(clusters_kernel_text, "problems/clusters/clusters_kernel.h");

enum { MAX_POINTS = 1 << 24, MAX_COORDINATES = 4096 };
/* Dunn measures all pairs of points once, and DBCV for every candidate. */
enum { MAX_DUNN_POINTS = 200000, MAX_DBCV_POINTS = 10000, MAX_DBCV_VALUES = 1000000 };

enum {
    FITNESS,
    CLUSTERS,
    MIN_CLUSTERS,
    MAX_CLUSTERS,
    NOISE,
    STANDARDIZE,
    METRIC,
    MEMBERSHIP,
    OWN_COUNT
};
enum { BACKEND = OWN_COUNT, SEED, THREADS, DEVICE, OPTION_COUNT }; /* these are as for a solver */

static const throng_option own_options[OPTION_COUNT] = {
    [FITNESS] = {"fitness", THRONG_OPTION_CHOICE, "auto", 0, 0,
                 "auto|density|mixture|sse|dunn|dbcv",
                 "what makes a clustering good; auto chooses between density and a mixture"},
    [CLUSTERS] = {"clusters", THRONG_OPTION_INTEGER, NULL, 1, MAX_GENES, NULL,
                  "exactly this many clusters; by default the search decides"},
    [MIN_CLUSTERS] = {"min_clusters", THRONG_OPTION_INTEGER, NULL, 1, MAX_GENES, NULL,
                      "at least this many"},
    [MAX_CLUSTERS] = {"max_clusters", THRONG_OPTION_INTEGER, NULL, 1, MAX_GENES, NULL,
                      "at most this many"},
    [NOISE] = {"noise", THRONG_OPTION_CHOICE, "off", 0, 0, "off|on",
               "give the label 0 to points that are far sparser than their cluster"},
    [STANDARDIZE] =
        {"standardize", THRONG_OPTION_CHOICE, "auto", 0, 0, "auto|off|on",
         "give every column the same variance; auto does if their units seem to differ"},
    [METRIC] = {"metric", THRONG_OPTION_CHOICE, "auto", 0, 0, "auto|euclidean|great-circle",
                "the last is for a latitude and a longitude, which auto knows by their names"},
    [MEMBERSHIP] = {"membership", THRONG_OPTION_CHOICE, "off", 0, 0, "off|on",
                    "labelled rows also say how strongly each belongs, from 0 to 1"},
    [SEED] = {"seed"},
    [BACKEND] = {"backend"},
    [THREADS] = {"threads"},
    [DEVICE] = {"device"},
};

/* A problem's details. */
typedef struct clustering {
    throng_setting options[OPTION_COUNT];
    point_model model;
    throng_spelling seconds; /* that the model took */
    point_table given;       /* without a table unless it was loaded */
    throng_labelling_callback callback;
    void *user;
} clustering;

/* ---- Options ---- */

static const throng_option *option_at(int index)
{
    return index < OWN_COUNT ? &own_options[index] : throng_common_option(own_options[index].name);
}

static throng_status take_if_known(void *set, const char *name, const char *value)
{
    const int at = throng_find_option(own_options, OPTION_COUNT, name);
    return at < 0 ? THRONG_OK
                  : throng_parse_option(option_at(at), value, &((clustering *)set)->options[at]);
}

static throng_status take_option(void *set, const char *name, const char *value)
{
    if (throng_find_option(own_options, OPTION_COUNT, name) >= 0)
        return take_if_known(set, name, value);
    throng_set_error(THRONG_ERROR_INPUT, "a clustering has no option '%s'; known:", name);
    for (int i = 0; i < OPTION_COUNT; i++)
        throng_set_error(THRONG_ERROR_INPUT, "%s%s %s", throng_last_error(), i ? "," : "",
                         own_options[i].name);
    return THRONG_ERROR_INPUT;
}

static throng_status read_options(clustering *set, const char *list, const throng_input *given,
                                  throng_option_taker *take)
{
    const throng_spelling threads = throng_spell(throng_default_threads());
    for (int i = 0; i < OPTION_COUNT; i++) {
        const char *name = own_options[i].name;
        const char *value = given ? throng_input_option(given, name) : NULL;
        TRY(take_if_known(set, name,
                          value          ? value
                          : i == THREADS ? threads.text
                                         : option_at(i)->default_value));
    }
    TRY(throng_each_option(list, take, set));

    const throng_setting *own = set->options;
    if (own[CLUSTERS].present && (own[MIN_CLUSTERS].present || own[MAX_CLUSTERS].present))
        return fail_input("give the number of clusters or its bounds, not both");
    const throng_setting *least = &own[own[CLUSTERS].present ? CLUSTERS : MIN_CLUSTERS];
    const throng_setting *most = &own[own[CLUSTERS].present ? CLUSTERS : MAX_CLUSTERS];
    set->model.settings = (cluster_settings){.fitness = (fitness_kind)own[FITNESS].integer,
                                             .least = least->present ? (int)least->integer : 1,
                                             .most = most->present ? (int)most->integer : MAX_GENES,
                                             .noise = own[NOISE].integer,
                                             .standardize = (standardizing)own[STANDARDIZE].integer,
                                             .seed = (uint64_t)own[SEED].integer};
    return THRONG_OK;
}

/* ---- The type ---- */

static const char *get_option(const throng_problem *problem, const char *name)
{
    clustering *set = throng_problem_details(problem);
    if (throng_same_name(name, "seconds"))
        return set->seconds.text;
    const int at = throng_find_option(own_options, OPTION_COUNT, name);
    return at >= 0 && set->options[at].present ? set->options[at].text : NULL;
}

static void describe(const throng_problem *problem, throng_shape *shape)
{
    shape->details = &((const clustering *)throng_problem_details(problem))->model.peaks;
}

static void free_clustering(void *details)
{
    release_model(&((clustering *)details)->model);
    free_point_table(&((clustering *)details)->given);
    free(details);
}

static throng_status write_solution(const throng_problem *problem, const char *path,
                                    const double *solution, double fitness, FILE *out)
{
    (void)fitness;
    const clustering *set = throng_problem_details(problem);
    if (!set->given.table)
        return fail(THRONG_ERROR_ORDER, "only a clustering that was loaded has rows to write");
    throng_cluster_summary *summary = NULL;
    const throng_status status = summarize(&set->model, set->given.rows, solution, &summary);
    if (status == THRONG_OK)
        write_labelled_rows(set->given.table, path, summary->labels,
                            set->options[MEMBERSHIP].integer ? summary->strengths : NULL, out);
    throng_cluster_summary_free(summary);
    return status;
}

static const throng_problem_type clustering_type = {.size = sizeof clustering_type,
                                                    .name = "points",
                                                    .noun = "a clustering",
                                                    .plural = "clusterings",
                                                    .owns_objective = true,
                                                    .owns_variables = true,
                                                    .needs_f64 = true,
                                                    .needs_own_method = true,
                                                    .has_no_islands = true,
                                                    .options = own_options,
                                                    .option_count = OWN_COUNT,
                                                    .get = get_option,
                                                    .describe = describe,
                                                    .free_details = free_clustering,
                                                    .write_solution_file = write_solution};

/* ---- Creating ---- */

typedef struct point_input {
    point_table points;        /* which the clustering takes over, or copies without a table */
    const point_table *known;  /* whose labels they are to get, or NULL */
    const throng_input *given; /* if they are from a file */
    clustering *set;
} point_input;

static throng_status choose_metric(clustering *set)
{
    enum { BY_NAMES, EUCLIDEAN, GREAT_CIRCLE };
    const row_set rows = set->given.rows;
    const int64_t metric = set->options[METRIC].integer;
    globe_columns *globe = &set->model.settings.globe;
    *globe = metric == EUCLIDEAN ? (globe_columns){-1, -1} : set->given.globe;
    if (metric == GREAT_CIRCLE && globe->latitude < 0) {
        if (rows.dim != 2)
            return fail_input("great-circle needs a latitude and a longitude, not %d coordinates",
                              rows.dim);
        *globe = (globe_columns){0, 1};
        for (int row = 0; row < rows.count; row++)
            if (fabs(*row_of(rows, row)) > 90)
                return fail_input("point %d: the latitude %g is beyond a pole", row + 1,
                                  *row_of(rows, row));
    }
    return take_if_known(set, "metric", globe->latitude < 0 ? "euclidean" : "great-circle");
}

static throng_status check_size(int count, int dim)
{
    if (count < 1 || count > MAX_POINTS)
        return fail_input("a clustering takes 1 to %d points, not %d", MAX_POINTS, count);
    if (dim < 1 || dim > MAX_COORDINATES)
        return fail_input("a point must have 1 to %d coordinates, not %d", MAX_COORDINATES, dim);
    const double bytes = (double)count * (400 + 34.0 * dim);
    if (throng_check_memory(bytes) != THRONG_OK)
        return fail(THRONG_ERROR_MEMORY,
                    "clustering these points needs %.3g GB of memory, which is more than is free",
                    bytes / 1e9);
    return THRONG_OK;
}

static throng_status check_input(const point_input *input)
{
    const cluster_settings *settings = &input->set->model.settings;
    const double *values = input->points.rows.values;
    const int count = input->points.rows.count;
    const int dim = input->points.rows.dim;
    TRY(check_size(count, dim));
    const int most = settings->fitness == FITNESS_SSE ? MAX_CENTRES : MAX_GAUSSIANS;
    if ((settings->fitness == FITNESS_SSE || settings->fitness == FITNESS_MIXTURE) &&
        settings->least > most)
        return fail_input("%s takes at most %d clusters", input->set->options[FITNESS].text, most);
    if (input->known && input->set->options[MEMBERSHIP].integer)
        return fail_input("rows that are labelled like others have no strength of membership");
    if (settings->least > settings->most)
        return fail_input("min_clusters %d is above max_clusters %d", settings->least,
                          settings->most);
    if (settings->fitness == FITNESS_DUNN &&
        (count > MAX_DUNN_POINTS || settings->least > MAX_DUNN_GENES))
        return fail_input("dunn takes at most %d points and %d clusters", MAX_DUNN_POINTS,
                          MAX_DUNN_GENES);
    if (settings->fitness == FITNESS_DBCV &&
        (count > MAX_DBCV_POINTS || (double)count * dim > MAX_DBCV_VALUES))
        return fail_input("dbcv takes at most %d points, with %d coordinates in all",
                          MAX_DBCV_POINTS, MAX_DBCV_VALUES);
    for (size_t i = 0; i < (size_t)count * (size_t)dim; i++)
        if (isinf(values[i]))
            return fail_input("point %zu, coordinate %zu: %g is not a finite number",
                              i / (size_t)dim + 1, i % (size_t)dim + 1, values[i]);
    return THRONG_OK;
}

/* A tree stops saving comparisons as the dimension grows. The CPU is taken to have a few cores. */
static throng_forecast forecast_of(const point_input *input)
{
    const double cores = 3;
    const double count = input->points.rows.count;
    const int dim = input->points.rows.dim;
    const cluster_settings *settings = &input->set->model.settings;
    if (input->known ||
        ((settings->fitness == FITNESS_SSE || settings->fitness == FITNESS_MIXTURE) &&
         !settings->noise))
        return (throng_forecast){count * dim * fmax(settings->least, 10) * 2e-9 / cores, 0};
    const double compared =
        fmin(count, 16 * exp2(dim)) + (settings->fitness == FITNESS_DUNN ? count : 0);
    return (throng_forecast){count * (2e-6 + compared * dim * 1e-10) / cores, 0};
}

/* The back ends agree, so a card that is full may as well be passed over. */
static throng_status prepare_on(void *subject, const throng_backend *backend)
{
    const point_input *input = subject;
    clustering *set = input->set;
    throng_queue queue = {.task_files = task_files,
                          .threads = (int)set->options[THREADS].integer,
                          .device = (int)set->options[DEVICE].integer};
    const throng_status opened = throng_queue_open(&queue, backend);
    if (opened != THRONG_OK)
        return throng_same_name(set->options[BACKEND].text, "auto") &&
                       !throng_same_name(backend->name, "cpu")
                   ? THRONG_ERROR_UNAVAILABLE
                   : opened;
    take_if_known(set, "backend", queue.backend);
    set->model.partitions.place = (queue_place){*backend, task_files, queue.threads, queue.device};
    const throng_status status = input->known
                                     ? build_model_like(&queue, set->given.rows, input->known->rows,
                                                        input->known->labels, &set->model)
                                     : build_model(&queue, set->given.rows, &set->model);
    throng_queue_close(&queue);
    return status;
}

/* So that the options say what `auto` has chosen. */
static void note_choices(clustering *set)
{
    const cluster_settings *settings = &set->model.settings;
    if (set->options[FITNESS].integer == FITNESS_AUTO && !set->model.known_labels)
        take_if_known(set, "fitness", settings->fitness == FITNESS_MIXTURE ? "mixture" : "density");
    take_if_known(set, "standardize", settings->standardize == STANDARDIZE_ON ? "on" : "off");
}

static throng_status define(throng_problem *problem, const point_model *model)
{
    static const char *const entries[] = {[FITNESS_DENSITY] = "density_fitness",
                                          [FITNESS_DUNN] = "dunn_index",
                                          [FITNESS_DBCV] = "dbcv_index"};
    const int scales = model->peaks.scale_count;
    const int genes = model->peaks.genes;
    int scratch = 1 + genes;
    if (model->settings.fitness == FITNESS_DBCV)
        scratch += genes + (DBCV_ROWS + model->measure_rows - scales) * model->measure_columns;

    const bool is_bred = model->peaks.breeder;
    TRY(throng_problem_set_box(problem, is_bred ? -ROW_BOUND : 0, is_bred ? ROW_BOUND : 1));
    TRY(throng_problem_replace_range(problem, 0, is_bred ? NO_SCALE : 0, scales - 1));
    TRY(throng_problem_set_maximize(problem, 1));
    TRY(throng_problem_add_data(problem, "scales", model->scale_table[0], scales, SCALE_COLUMNS));
    TRY(throng_problem_add_data(problem, "joins", model->joins, scales * genes, JOIN_COLUMNS));
    TRY(throng_problem_add_data(problem, "measures", model->measures, model->measure_rows,
                                model->measure_columns));
    TRY(throng_problem_set_scratch(problem, scratch));
    return throng_problem_set_entry(problem,
                                    &(throng_source){"clusters_kernel.h", clusters_kernel_text},
                                    is_bred ? "refined_fitness" : entries[model->settings.fitness]);
}

/* With room for peaks even beside a breeder, since a callback may take its place. */
static int row_length(const point_model *model)
{
    int length = model->peaks.genes;
    while (model->peaks.breeder && 1 + length < partition_row_length(&model->partitions))
        length *= 2;
    return 1 + length;
}

static throng_status copy_rows(row_set rows, row_set *copy)
{
    const size_t bytes = (size_t)rows.count * (size_t)rows.dim * sizeof(double);
    double *values = malloc(bytes);
    if (!values)
        return fail_memory();
    *copy = (row_set){memcpy(values, rows.values, bytes), rows.count, rows.dim};
    return THRONG_OK;
}

static throng_status create(throng_context *context, point_input input, const char *list,
                            throng_option_taker *take, throng_problem **problem)
{
    clustering *set = input.set = calloc(1, sizeof *set);
    if (!set) {
        if (input.given)
            free_point_table(&input.points);
        return fail_memory();
    }
    set->given = input.given ? input.points : (point_table){.globe = input.points.globe};
    const double began = throng_seconds();
    throng_status status = THRONG_OK;
    if ((status = read_options(set, list, input.given, take)) || (status = check_input(&input)) ||
        (status = input.given ? THRONG_OK : copy_rows(input.points.rows, &set->given.rows)) ||
        (status = choose_metric(set)) ||
        (status = throng_place(context, set->options[BACKEND].text, forecast_of(&input), prepare_on,
                               &input, NULL)) ||
        (status = throng_problem_create(context, row_length(&set->model), problem))) {
        free_clustering(set);
        return status;
    }
    note_choices(set);
    set->seconds = throng_spell(throng_seconds() - began);
    TRY(throng_problem_keep_if(throng_problem_set_type(*problem, &clustering_type, set), problem));
    return throng_problem_keep_if(define(*problem, &set->model), problem);
}

static throng_status create_of_array(throng_context *context, row_set rows, const char *list,
                                     throng_option_taker *take, throng_problem **problem)
{
    return create(context, (point_input){.points = {.rows = rows, .globe = {-1, -1}}}, list, take,
                  problem);
}

throng_status throng_problem_create_clustering(throng_context *context, const double *points,
                                               int count, int dim, const char *options,
                                               throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !points || !problem)
        return fail_null();
    return create_of_array(context, (row_set){points, count, dim}, options, take_option, problem);
}

static throng_status load(throng_input *input, throng_problem **problem)
{
    const char *like = throng_input_option(input, "like");
    const char *columns = throng_input_option(input, "columns");
    point_table known = {0};
    point_input own = {.known = like ? &known : NULL, .given = input};
    throng_status status = like ? read_labelled_points(like, columns, &known)
                                : read_points(input->path, columns, &own.points);
    if (status == THRONG_OK && like)
        status = read_points_like(input->path, &known, &own.points);
    own.points.globe = like ? known.globe : own.points.globe;
    if (status == THRONG_OK)
        status = create(input->context, own, NULL, take_option, problem);
    else
        free_point_table(&own.points);
    free_point_table(&known);
    return status;
}

const throng_table *throng_problem_table(const throng_problem *problem)
{
    const clustering *set = throng_problem_details(problem);
    return throng_problem_has_type(problem, &clustering_type) ? set->given.table : NULL;
}

THRONG_PLUGIN(host, context)
{
    static const throng_family clusters = {
        .size = sizeof clusters,
        .name = "clusters",
        .help = "the clusters of a point set, of any shape, and their number",
        .kind = "points",
        .default_dim = 2,
        .min_dim = 1,
        .max_dim = MAX_COORDINATES,
        .type = &clustering_type,
        .load_options = "columns|fitness|clusters|min_clusters|max_clusters|noise|standardize|"
                        "metric|membership|like|seed|backend|threads|device",
        .load = load,
    };
    return host->add_family(context, &clusters);
}

/* ---- Labels ---- */

static throng_status find_clustering(const throng_problem *problem, clustering **set)
{
    *set = throng_problem_details(problem);
    return throng_problem_has_type(problem, &clustering_type)
               ? THRONG_OK
               : fail_input("the problem is not a clustering");
}

throng_status throng_problem_labels(const throng_problem *problem, const double *solution,
                                    int *labels, int *clusters)
{
    clustering *set = NULL;
    TRY(problem && solution && labels ? find_clustering(problem, &set) : fail_null());
    return label_points(&set->model, solution, labels, clusters ? clusters : &(int){0}, NULL);
}

throng_status throng_problem_summarize_clusters(const throng_problem *problem,
                                                const double *solution,
                                                throng_cluster_summary **summary)
{
    clustering *set = NULL;
    if (summary)
        *summary = NULL;
    TRY(problem && solution && summary ? find_clustering(problem, &set) : fail_null());
    const throng_status status = summarize(&set->model, set->given.rows, solution, summary);
    if (status != THRONG_OK) {
        throng_cluster_summary_free(*summary);
        *summary = NULL;
    }
    return status;
}

static double score_labelling(const double *row, int dim, void *subject)
{
    (void)dim;
    const clustering *set = subject;
    int *labels = malloc((size_t)set->model.points.row_count * sizeof *labels);
    int clusters = 0;
    double fitness = NAN;
    if (labels && label_points(&set->model, row, labels, &clusters, NULL) == THRONG_OK)
        fitness = set->callback(labels, set->model.points.row_count, clusters, set->user);
    free(labels);
    return fitness;
}

throng_status throng_problem_set_labelling_callback(throng_problem *problem,
                                                    throng_labelling_callback fitness, void *user,
                                                    unsigned flags)
{
    clustering *set = NULL;
    TRY(problem && fitness ? find_clustering(problem, &set) : fail_null());
    if (set->model.lands[0].count == 0)
        return fail_input("a fitness of your own chooses among the peaks of density, which this "
                          "clustering lacks");
    TRY(throng_problem_replace_callback(problem, score_labelling, set, flags));
    set->model.peaks.breeder = NULL;
    set->callback = fitness;
    set->user = user;
    allow_clusters(&set->model, set->model.settings.most); /* the limit was the fitness's */
    return THRONG_OK;
}

/* ---- One call ---- */

static throng_status set_unless_own(void *solver, const char *name, const char *value)
{
    return throng_find_option(own_options, OWN_COUNT, name) >= 0
               ? THRONG_OK
               : throng_solver_set(solver, name, value);
}

throng_status throng_cluster(const double *points, int count, int dim, const char *options,
                             int *labels, int *clusters, double *fitness)
{
    if (!points || !labels)
        return fail_null();
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    throng_status status = THRONG_OK;
    if (!(status = throng_context_create(&context)) &&
        !(status = create_of_array(context, (row_set){points, count, dim}, options, take_if_known,
                                   &problem)) &&
        !(status = throng_solver_create(problem, NULL, &solver)) &&
        !(status = throng_each_option(options, set_unless_own, solver)) &&
        !(status = throng_solver_run(solver)))
        status = (result = throng_solver_result(solver))
                     ? throng_problem_labels(problem, result->best_point, labels, clusters)
                     : THRONG_ERROR_MEMORY;
    if (status == THRONG_OK && result && fitness)
        *fitness = result->best_value;
    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return status;
}
