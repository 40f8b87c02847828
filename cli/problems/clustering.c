#include "clustering.h"

#include <string.h>

#include "../base/text.h"

exit_status read_clustering_input(throng_context *context, const arguments *args,
                                  problem_input *problem, clustering *rows)
{
    static const flag_id options[] = {FLAG_COLUMNS,      FLAG_FITNESS,      FLAG_CLUSTERS,
                                      FLAG_MIN_CLUSTERS, FLAG_MAX_CLUSTERS, FLAG_NOISE,
                                      FLAG_STANDARDIZE,  FLAG_BACKEND,      FLAG_THREADS,
                                      FLAG_DEVICE,       END_OF_FLAGS};
    *problem = (problem_input){context, .name = args->operands.items[0], .maximize = true};
    *rows = (clustering){0};
    for (const flag_id *id = options + 1; *id; id++)
        if (given(args, *id) && strpbrk(given(args, *id), THRONG_SPACES ","))
            return refuse("--%s takes one word or number, not '%s'", flags[*id].name,
                          given(args, *id));
    TRY(load_with_flags(context, args, options, "family=clusters", problem));
    rows->points = throng_problem_table(problem->handle);
    problem->dim = rows->points->dim;
    rows->names = allocate((size_t)problem->dim, sizeof *rows->names);
    for (int d = 0; d < problem->dim; d++)
        rows->names[d] = keep(allocated(throng_table_title(rows->points, rows->points->axes[d])));
    throng_parse_number(throng_problem_get(problem->handle, "seconds"), &rows->seconds);
    return DONE;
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
            from_library(throng_table_number(points, row, points->axes[d], &value));
            fprintf(stream, "%s,", throng_spell(value).text);
        }
        fprintf(stream, "%d\n", rows->labels[row]);
    }
}
