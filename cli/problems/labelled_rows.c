#include "labelled_rows.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csv.h>

#include "../base/text.h"

exit_status check_rows_output(const arguments *args)
{
    const char *input = args->operands.items[0];
    const char *path = given(args, FLAG_OUTPUT);
    if (strcmp(path, "-") == 0)
        return refuse("--output takes a file; --json prints the result");
    struct stat from;
    struct stat to;
    const bool exists = stat(path, &to) == 0;
    if (exists && S_ISDIR(to.st_mode))
        return refuse("--output takes a file, and '%s' is a folder", path);
    if (exists && S_ISREG(to.st_mode) && stat(input, &from) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        return refuse("--output would replace the input '%s'; choose another file", input);
    if (!exists && given(args, FLAG_OUT)) /* it may lie in that folder, which is yet to be made */
        return DONE;
    char *copy = format_text("%s", path);
    const exit_status status = access(exists ? path : dirname(copy), W_OK) == 0
                                   ? DONE
                                   : refuse("cannot write to %s: %s", path, strerror(errno));
    free(copy);
    return status;
}

/* Numbers stay as they were typed, and no other text can turn into a formula. */
static void write_cell(FILE *stream, const char *cell, char separator)
{
    const bool special = strchr(cell, separator) || strpbrk(cell, "\"\r\n") || *cell == ' ' ||
                         throng_has_ending(cell, " ");
    const bool risky = *cell && strchr("=+-@\t\r", *cell) &&
                       throng_classify_cell(cell) != THRONG_CELL_NUMBER &&
                       throng_classify_cell(cell) != THRONG_CELL_BLANK;
    if (!special && !risky) {
        fputs(cell, stream);
    } else {
        char *text = format_text("%s%s", risky ? "'" : "", cell);
        csv_fwrite(stream, text, strlen(text));
        free(text);
    }
    fputc(separator, stream);
}

/* A new string, which no column of the table has as its name. */
static char *label_heading(const throng_table *source)
{
    char *heading = format_text("%s", throng_table_find(source, "label") < 0 ? "label" : "cluster");
    for (int number = 2; throng_table_find(source, heading) >= 0; number++) {
        free(heading);
        heading = format_text("cluster_%d", number);
    }
    return heading;
}

typedef struct labelled_table {
    const clustering *rows;
    char separator;
} labelled_table;

static void write_rows(FILE *stream, const void *subject)
{
    const labelled_table *whole = subject;
    const throng_table *source = whole->rows->points;
    char *heading = label_heading(source);
    for (int row = source->has_header ? -1 : 0; row < source->rows; row++) {
        for (int column = 0; column < source->columns; column++)
            write_cell(stream, throng_table_cell(source, row, column), whole->separator);
        if (row < 0)
            fprintf(stream, "%s\n", heading);
        else
            fprintf(stream, "%d\n", whole->rows->labels[row]);
    }
    free(heading);
}

static char separator_for(const throng_table *source, const char *path)
{
    if (throng_has_ending(path, ".tsv") || throng_has_ending(path, ".tab"))
        return '\t';
    if (source->separator == '\t' && source->columns > 1 && !throng_has_ending(path, ".csv"))
        return '\t';
    return source->separator == ';' || source->decimal_mark == ',' ? ';' : ',';
}

exit_status save_labelled_rows(const clustering *rows, const char *path)
{
    const labelled_table whole = {rows, separator_for(rows->points, path)};
    return write_file(path, write_rows, &whole);
}

void write_labelled_points(FILE *stream, const void *subject)
{
    const clustering *rows = subject;
    const throng_table *points = rows->points;
    for (int d = 0; d < points->dim; d++) {
        char *name = allocated(throng_table_title(points, points->axes[d]));
        char *heading = format_text(
            "%s%s", throng_classify_cell(name) != THRONG_CELL_WORD ? "column " : "", name);
        write_cell(stream, heading, ',');
        free(heading);
        free(name);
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
