#include "point_set.h"

#include <math.h>
#include <omp.h>

#include "../compile/toolchain.h"
#include "../context.h"
#include "../cpu/backend.h"
#include "../error.h"
#include "../memory.h"
#include "../plugin.h"
#include "../text.h"
#include "problem.h"

enum { MAX_POINTS = 1 << 24, MAX_COORDINATES = 4096 };

/* In seconds on one core: a few cores get through this much while a GPU starts. */
static const double effort_that_repays_a_gpu = 2;

/* ---- Options ---- */

typedef struct option_reader {
    point_set *set;
    bool solver_follows;
} option_reader;

static int find_hardware_option(const char *name)
{
    const int index = find_option(common_options, COMMON_OPTION_COUNT, name);
    return index == OPTION_BACKEND || index == OPTION_THREADS || index == OPTION_DEVICE ? index
                                                                                        : -1;
}

static int find_own_option(const point_set *set, const char *name)
{
    return find_option(set->family->options, set->family->option_count, name);
}

bool is_clustering_option(const throng_problem *problem, const char *name)
{
    return problem->points && find_own_option(problem->points, name) >= 0;
}

static throng_status take_option(void *subject, const char *name, const char *value)
{
    const option_reader *reader = subject;
    point_set *set = reader->set;
    const int own = find_own_option(set, name);
    const int common = find_hardware_option(name);
    if (own >= 0)
        return parse_option(&set->family->options[own], value, &set->own[own]);
    if (common >= 0)
        return parse_option(&common_options[common], value, &set->common[common]);
    if (reader->solver_follows)
        return THRONG_OK;
    set_error(THRONG_ERROR_INPUT, "a clustering has no option '%s'; known:", name);
    for (int i = 0; i < set->family->option_count; i++)
        set_error(THRONG_ERROR_INPUT, "%s %s,", throng_last_error(), set->family->options[i].name);
    return fail(THRONG_ERROR_INPUT, "%s backend, threads, device", throng_last_error());
}

static throng_status read_options(point_set *set, const char *options, bool solver_follows)
{
    for (int i = 0; i < COMMON_OPTION_COUNT; i++)
        parse_option(&common_options[i], common_options[i].default_value, &set->common[i]);
    set->common[OPTION_THREADS] = integer_option(omp_get_max_threads());
    const throng_option *own = set->family->options;
    for (int i = 0; i < set->family->option_count; i++)
        parse_option(&own[i], own[i].default_value, &set->own[i]);
    return for_each_option(options, take_option, &(option_reader){set, solver_follows});
}

const char *throng_problem_get(const throng_problem *problem, const char *option)
{
    const point_set *set = problem && option ? problem->points : NULL;
    if (!set)
        return NULL;
    const int own = find_own_option(set, option);
    const int common = find_hardware_option(option);
    const option_value *value = own >= 0      ? &set->own[own]
                                : common >= 0 ? &set->common[common]
                                              : NULL;
    return value && value->present ? value->text : NULL;
}

/* ---- Preparing ---- */

static throng_status check_size(int count, int dim)
{
    if (count < 1 || count > MAX_POINTS)
        return fail(THRONG_ERROR_INPUT, "a clustering takes 1 to %d points, not %d", MAX_POINTS,
                    count);
    if (dim < 1 || dim > MAX_COORDINATES)
        return fail(THRONG_ERROR_INPUT, "a point must have 1 to %d coordinates, not %d",
                    MAX_COORDINATES, dim);
    const double bytes = (double)count * (400 + 26.0 * dim);
    if (check_free_memory(bytes) != THRONG_OK)
        return fail(THRONG_ERROR_MEMORY,
                    "clustering these points needs %.3g GB of memory, which is more than is free",
                    bytes / 1e9);
    return THRONG_OK;
}

static throng_status check_finite(const double *points, int count, int dim)
{
    for (size_t i = 0; i < (size_t)count * (size_t)dim; i++)
        if (!isfinite(points[i]))
            return fail(THRONG_ERROR_INPUT, "point %zu, coordinate %zu: %g is not a finite number",
                        i / (size_t)dim + 1, i % (size_t)dim + 1, points[i]);
    return THRONG_OK;
}

/* A plugin's back end has no workshop of its own. */
static throng_status open_workshop(throng_context *context, const char *name, point_set *set,
                                   throng_workshop *shop)
{
    const throng_backend *backend = NULL;
    TRY(find_backend(context, name, &backend));
    if (!backend->workshop)
        backend = &cpu_backend;
    *shop = (throng_workshop){.host = &host_table,
                              .toolchain = &toolchain,
                              .task_files = set->family->task_files,
                              .threads = (int)set->common[OPTION_THREADS].integer,
                              .device = (int)set->common[OPTION_DEVICE].integer,
                              .tools = backend->workshop};
    TRY(parse_option(&common_options[OPTION_BACKEND], backend->name, &set->common[OPTION_BACKEND]));
    return shop->tools->open(shop);
}

static throng_status choose_workshop(throng_context *context, point_set *set, double effort,
                                     throng_workshop *shop)
{
    const char *named = set->common[OPTION_BACKEND].text;
    if (!same_name(named, "auto"))
        return open_workshop(context, named, set, shop);
    if (effort >= effort_that_repays_a_gpu &&
        open_workshop(context, "cuda", set, shop) == THRONG_OK)
        return THRONG_OK;
    return open_workshop(context, "cpu", set, shop);
}

static throng_status prepare(throng_context *context, point_set *set, const double *points, int dim)
{
    double options[THRONG_MAX_OPTIONS];
    for (int i = 0; i < THRONG_MAX_OPTIONS; i++)
        options[i] = set->own[i].number;
    double effort = 0;
    TRY(check_size(set->count, dim));
    TRY(set->family->check(&host_table, options, set->count, dim, &effort));
    TRY(check_finite(points, set->count, dim));

    throng_workshop shop;
    TRY(choose_workshop(context, set, effort, &shop));
    const throng_status status =
        set->family->prepare(&shop, options, points, set->count, dim, &set->model);
    shop.tools->close(&shop);
    return status;
}

static throng_status define_problem(throng_context *context, const point_set *set,
                                    throng_problem **problem)
{
    const throng_peaks *peaks = set->family->peaks(set->model);
    TRY(throng_problem_create(context, 1 + peaks->genes, problem));
    TRY(throng_problem_set_box(*problem, 0, 1));
    (*problem)->upper[0] = peaks->scale_count - 1;
    (*problem)->maximize = true;
    return set->family->define(&host_table, set->model, *problem);
}

throng_status create_clustering(throng_context *context, const double *points, int count, int dim,
                                const char *options, bool solver_follows, throng_problem **problem)
{
    const throng_family *family = NULL;
    TRY(find_family_of_kind(context, "points", &family));
    point_set *set = calloc(1, sizeof *set);
    if (!set)
        return fail_memory();
    set->family = family->details;
    set->count = count;
    throng_status status = THRONG_OK;
    if ((status = read_options(set, options, solver_follows)) ||
        (status = prepare(context, set, points, dim)) ||
        (status = define_problem(context, set, problem))) {
        throng_problem_free(*problem);
        *problem = NULL;
        free_point_set(set);
        return status;
    }
    (*problem)->kind = KIND_POINTS;
    (*problem)->points = set;
    return THRONG_OK;
}

throng_status throng_problem_create_clustering(throng_context *context, const double *points,
                                               int count, int dim, const char *options,
                                               throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !points || !problem)
        return fail_null();
    return create_clustering(context, points, count, dim, options, false, problem);
}

void free_point_set(point_set *set)
{
    if (set)
        set->family->free(set->model);
    free(set);
}

/* ---- Labels ---- */

static throng_status check_is_clustering(const throng_problem *problem)
{
    return problem->points ? THRONG_OK
                           : fail(THRONG_ERROR_INPUT, "the problem is not a clustering");
}

throng_status throng_problem_labels(const throng_problem *problem, const double *solution,
                                    int *labels, int *clusters)
{
    if (!problem || !solution || !labels)
        return fail_null();
    TRY(check_is_clustering(problem));
    const point_set *set = problem->points;
    return set->family->label(&host_table, set->model, solution, labels,
                              clusters ? clusters : &(int){0});
}

static double score_labelling(const double *row, int dim, void *subject)
{
    (void)dim;
    const point_set *set = subject;
    int *labels = malloc((size_t)set->count * sizeof *labels);
    int clusters = 0;
    double fitness = NAN;
    if (labels && set->family->label(&host_table, set->model, row, labels, &clusters) == THRONG_OK)
        fitness = set->callback(labels, set->count, clusters, set->user);
    free(labels);
    return fitness;
}

throng_status throng_problem_set_labelling_callback(throng_problem *problem,
                                                    throng_labelling_callback fitness, void *user,
                                                    unsigned flags)
{
    if (!problem || !fitness)
        return fail_null();
    TRY(check_is_clustering(problem));
    point_set *set = problem->points;
    const throng_objective objective = {
        .form = THRONG_FORM_CALLBACK, .callback = score_labelling, .user = set};
    TRY(replace_objective(problem, objective, flags));
    set->callback = fitness;
    set->user = user;
    set->family->forget_fitness(set->model);
    return THRONG_OK;
}
