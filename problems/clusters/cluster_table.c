#include "cluster_table.h"

#include <throng/support/error.h>
#include <throng/support/text.h>

enum { MAX_LABEL = 1 << 24 };

/* Two columns that are named so, and hold degrees. */
static globe_columns find_globe(const point_table *own)
{
    const throng_table *source = own->table;
    for (int first = 0; source->dim == 2 && first < 2; first++) {
        bool is_so =
            throng_table_has_word(source, source->axes[first], "latitude|lat") &&
            throng_table_has_word(source, source->axes[1 - first], "longitude|lon|lng|long");
        for (int row = 0; is_so && row < own->rows.count; row++)
            is_so = !(fabs(row_of(own->rows, row)[first]) > 90 ||
                      fabs(row_of(own->rows, row)[1 - first]) > 360);
        if (is_so)
            return (globe_columns){first, 1 - first};
    }
    return (globe_columns){-1, -1};
}

static throng_status read_axes(point_table *own)
{
    double *values = NULL;
    const throng_status status = throng_table_points_or_nan(own->table, &values);
    own->rows = (row_set){values, own->table->rows, own->table->dim};
    if (status == THRONG_OK)
        own->globe = find_globe(own);
    return status;
}

throng_status read_points(const char *path, const char *columns, point_table *own)
{
    TRY(throng_table_read(path, THRONG_FILE_LIMIT, &own->table));
    TRY(throng_table_choose_measures(own->table, columns));
    return read_axes(own);
}

throng_status read_labelled_points(const char *path, const char *columns, point_table *own)
{
    TRY(throng_table_read_own(path, THRONG_FILE_LIMIT, &own->table));
    throng_table *source = own->table;
    const int last = source->columns - 1;
    TRY(throng_table_choose_measures(source, columns));
    source->dim -= source->dim > 1 && source->axes[source->dim - 1] == last;
    TRY(throng_table_numbers(source, &last, 1, &own->labels));
    for (int row = 0; row < source->rows; row++)
        if (own->labels[row] != floor(own->labels[row]) || own->labels[row] < 0 ||
            own->labels[row] > MAX_LABEL)
            return throng_table_refuse(source, row, last,
                                       "is not a label; 'throng cluster --output' adds those");
    return read_axes(own);
}

throng_status read_points_like(const char *path, const point_table *known, point_table *own)
{
    const throng_table *old = known->table;
    TRY(throng_table_read(path, THRONG_FILE_LIMIT, &own->table));
    throng_table *source = own->table;
    TRY(throng_table_choose_measures(source, NULL));
    const bool has_names = source->has_header && old->has_header &&
                           !throng_has_prefix(throng_table_cell(old, -1, *old->axes), "column ");
    if (has_names ? source->columns < old->dim : source->dim != old->dim)
        return fail_input("%s has %d coordinates, but %s has %d", path, source->dim, old->path,
                          old->dim);
    source->dim = old->dim;
    for (int d = 0; has_names && d < old->dim; d++)
        TRY(throng_table_locate(source, throng_table_cell(old, -1, old->axes[d]),
                                &source->axes[d]));
    return read_axes(own);
}

void free_point_table(point_table *own)
{
    throng_table_free(own->table);
    free((double *)own->rows.values);
    free(own->labels);
}

/* ---- Labelled rows ---- */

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

void write_labelled_rows(const throng_table *source, const char *path, const int *labels,
                         const double *strengths, FILE *out)
{
    const char separator = separator_for(source, path);
    for (int row = source->has_header ? -1 : 0; row < source->rows; row++) {
        for (int column = 0; column < source->columns; column++)
            throng_write_cell(out, throng_table_cell(source, row, column), separator);
        if (strengths && row < 0) {
            throng_write_cell(out, "membership", separator);
        } else if (strengths) {
            const int thousandths = (int)lround(1000 * strengths[row]);
            fprintf(out, "%d%c%03d%c", thousandths / 1000, source->decimal_mark, thousandths % 1000,
                    separator);
        }
        if (row < 0)
            write_heading(source, out);
        else
            fprintf(out, "%d\n", labels[row]);
    }
}
