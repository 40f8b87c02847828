#include "clustering.h"

#include <math.h>
#include <string.h>

#include "../base/solver.h"
#include "../base/text.h"
#include "../folders/result_format.h"
#include "../folders/result_reader.h"

/* A folder says how its rows were measured. Flags overrule it. */
static exit_status add_earlier_result(const arguments *args, const char **more)
{
    static const flag_id of_searches[] = {FLAG_FITNESS,      FLAG_CLUSTERS, FLAG_MIN_CLUSTERS,
                                          FLAG_MAX_CLUSTERS, FLAG_NOISE,    FLAG_POPULATION,
                                          FLAG_SET};
    const char *path = given(args, FLAG_LIKE);
    for (int i = 0; i < COUNT_OF(of_searches); i++)
        if (given(args, of_searches[i]))
            return refuse("--%s has no effect with --like", flags[of_searches[i]].name);
    if (!exists_in(path, MANIFEST_FILE))
        return refuse(
            "--like takes the folder that --out saved, which records how its rows were measured");
    json_t *manifest = NULL;
    TRY(read_document(path_in(path, MANIFEST_FILE), &manifest));
    const json_t *options =
        json_object_get(json_array_get(json_object_get(manifest, "searches"), 0), "clustering");
    if (!options)
        return refuse("%s is not the result of a clustering", path);
    *more++ = format_text("like=%s", path_in(path, POINTS_FILE));
    if (!given(args, FLAG_STANDARDIZE) && !given(args, FLAG_KEEP_UNITS) &&
        text_at(options, "standardize"))
        *more++ = format_text("standardize=%s", text_at(options, "standardize"));
    if (!given(args, FLAG_METRIC))
        *more = format_text("metric=%s",
                            text_at(options, "metric") ? text_at(options, "metric") : "euclidean");
    return DONE;
}

exit_status read_clustering_input(throng_context *context, const arguments *args,
                                  problem_input *problem, clustering *rows)
{
    static const flag_id options[] = {
        FLAG_COLUMNS, FLAG_FITNESS,     FLAG_CLUSTERS, FLAG_MIN_CLUSTERS, FLAG_MAX_CLUSTERS,
        FLAG_NOISE,   FLAG_STANDARDIZE, FLAG_METRIC,   FLAG_MEMBERSHIP,   FLAG_SEED,
        FLAG_BACKEND, FLAG_THREADS,     FLAG_DEVICE,   END_OF_FLAGS};
    *problem = (problem_input){context, .name = args->operands.items[0], .maximize = true};
    *rows = (clustering){.like = given(args, FLAG_LIKE)};
    for (const flag_id *id = options + 1; *id; id++)
        if (given(args, *id) && strpbrk(given(args, *id), THRONG_SPACES ","))
            return refuse("--%s takes one word or number, not '%s'", flags[*id].name,
                          given(args, *id));
    if (given(args, FLAG_KEEP_UNITS) && given(args, FLAG_STANDARDIZE))
        return refuse("give --standardize or --keep-units, not both");
    const char *more[6] = {"family=clusters",
                           given(args, FLAG_KEEP_UNITS) ? "standardize=off" : NULL};
    if (rows->like)
        TRY(add_earlier_result(args, more + 1 + (more[1] != NULL)));
    TRY(load_with_flags(context, args, options, more, problem));
    rows->points = throng_problem_table(problem->handle);
    problem->dim = rows->points->dim;
    rows->names = allocate((size_t)problem->dim, sizeof *rows->names);
    for (int d = 0; d < problem->dim; d++)
        rows->names[d] = keep(allocated(throng_table_title(rows->points, rows->points->axes[d])));
    throng_parse_number(throng_problem_get(problem->handle, "seconds"), &rows->seconds);
    return DONE;
}

static void release_summary(void *summary)
{
    throng_cluster_summary_free(summary);
}

exit_status label_rows(const problem_input *problem, const double *solution, clustering *rows)
{
    TRY(from_library(throng_problem_summarize_clusters(problem->handle, solution, &rows->found)));
    keep_with(release_summary, rows->found);
    return DONE;
}

void write_labelled_points(FILE *stream, const void *subject)
{
    const clustering *rows = subject;
    const throng_table *points = rows->points;
    for (int d = 0; d < points->dim; d++) {
        const char *name = rows->names[d];
        const bool is_word = throng_classify_cell(name) == THRONG_CELL_WORD;
        throng_write_cell(stream, is_word ? name : format_text("column %s", name), ',');
    }
    fputs("label\n", stream);
    for (int row = 0; row < points->rows; row++) {
        for (int d = 0; d < points->dim; d++) {
            double value = 0;
            from_library(throng_table_number_or_nan(points, row, points->axes[d], &value));
            fprintf(stream, "%s,", isnan(value) ? "" : throng_spell(value).text);
        }
        fprintf(stream, "%d\n", rows->found->labels[row]);
    }
}
