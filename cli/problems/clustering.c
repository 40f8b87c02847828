#include "clustering.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/clock.h>

#include "../base/text.h"

static const struct {
    flag_id flag;
    const char *option;
} problem_options[] = {
    {FLAG_FITNESS, "fitness"},
    {FLAG_CLUSTERS, "clusters"},
    {FLAG_MIN_CLUSTERS, "min_clusters"},
    {FLAG_MAX_CLUSTERS, "max_clusters"},
    {FLAG_NOISE, "noise"},
    {FLAG_STANDARDIZE, "standardize"},
    {FLAG_BACKEND, "backend"},
    {FLAG_THREADS, "threads"},
    {FLAG_DEVICE, "device"},
};

/* The caller frees the list whatever the outcome. */
static exit_status list_options(const arguments *args, char **list)
{
    *list = format_text("%s", "");
    for (int i = 0; i < COUNT_OF(problem_options); i++) {
        const flag_id id = problem_options[i].flag;
        const char *value = given(args, id);
        if (!value)
            continue;
        if (strpbrk(value, " \t\r\n,"))
            return refuse("--%s takes one word or number, not '%s'", flags[id].name, value);
        char *longer =
            format_text("%s %s=%s", *list, problem_options[i].option, *value ? value : "on");
        free(*list);
        *list = longer;
    }
    return DONE;
}

static exit_status create(throng_context *context, const arguments *args, const char *options,
                          problem_input *problem, clustering *rows)
{
    TRY(from_library(throng_table_read(problem->name, THRONG_FILE_LIMIT, &rows->points)));
    throng_table *points = rows->points;
    TRY(from_library(throng_table_choose(points, given(args, FLAG_COLUMNS))));
    problem->dim = points->dim;
    double *values = NULL;
    exit_status status = from_library(throng_table_points(points, &values));
    const double began = throng_seconds();
    if (status == DONE)
        status = from_library(throng_problem_create_clustering(
            context, values, points->rows, points->dim, options, &problem->handle));
    rows->seconds = throng_seconds() - began;
    free(values);
    return status;
}

exit_status read_clustering_input(throng_context *context, const arguments *args,
                                  problem_input *problem, clustering *rows)
{
    *problem = (problem_input){.name = args->operands.items[0], .maximize = true};
    *rows = (clustering){0};
    char *options = NULL;
    exit_status status = list_options(args, &options);
    if (status == DONE)
        status = create(context, args, options, problem, rows);
    free(options);
    return status;
}

exit_status label_rows(const problem_input *problem, const double *solution, clustering *rows)
{
    const int count = rows->points->rows;
    rows->labels = allocate((size_t)count, sizeof *rows->labels);
    TRY(from_library(throng_problem_labels(problem->handle, solution, rows->labels, &rows->count)));
    rows->sizes = allocate((size_t)rows->count + 1, sizeof *rows->sizes);
    for (int row = 0; row < count; row++)
        rows->sizes[rows->labels[row]]++;
    return DONE;
}

void free_clustering(clustering *rows)
{
    throng_table_free(rows->points);
    free(rows->labels);
    free(rows->sizes);
}
