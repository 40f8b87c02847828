#include "rows.h"

#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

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
