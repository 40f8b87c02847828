/* A table whose rows are points, in some of its columns. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "table_parts.h"

/* Not a measure that only has the word in its name, such as "pipe ID (mm)". */
static bool is_identifier(const throng_table *source, int column)
{
    if (!throng_table_has_word(source, column, "id"))
        return false;
    for (int row = 0; row < source->rows; row++) {
        const char *cell = throng_table_cell(source, row, column);
        if (strpbrk(cell, ".,") && is_number(cell))
            return false;
    }
    return true;
}

/* An unnamed column is the row numbers that R and pandas write. A numbered class is one that an
 * earlier search added. */
static bool is_about_rows(const throng_table *source, int column)
{
    const char *name = throng_table_cell(source, -1, column);
    const char *number = throng_after_name(name, "cluster_");
    if (!*name)
        return source->has_header && column == 0;
    if (throng_is_among(name, "id|label|class|cluster") ||
        (number && isdigit((unsigned char)*number)))
        return true;
    return !reads_as_version1() && (throng_is_among(name, "index|idx|row|#|no.|Unnamed: 0") ||
                                    is_identifier(source, column));
}

static bool is_spacer(const throng_table *source, int column)
{
    for (int row = source->has_header ? -1 : 0; row < source->rows; row++)
        if (*throng_table_cell(source, row, column))
            return false;
    return true;
}

static throng_status choose_all(throng_table *source)
{
    for (int column = 0; column < source->columns; column++)
        if (!is_about_rows(source, column) && !is_spacer(source, column))
            source->axes[source->dim++] = column;
    if (source->dim == 0)
        return fail_input("%s has only columns that name or class its rows; choose with --columns",
                          source->path);
    return THRONG_OK;
}

/* Names such as 2019 pass for data, until the user asks for them. */
static bool first_row_has_names(const throng_table *source, const throng_list *names)
{
    bool all_are_positions = true;
    for (int i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        int column = 0;
        while (column < source->columns &&
               !throng_same_name(throng_table_cell(source, 0, column), name))
            column++;
        if (column == source->columns)
            return false;
        all_are_positions &= throng_parse_position(name, source->columns) >= 0;
    }
    return !all_are_positions;
}

static throng_status choose_listed(throng_table *source, const throng_list *names)
{
    if (names->count == 0)
        return fail_input("--columns takes names between commas");
    if (!source->has_header && source->rows > 1 && first_row_has_names(source, names)) {
        source->has_header = true;
        source->first_row++;
        source->rows--;
    }
    for (int i = 0; i < names->count; i++) {
        int column = 0;
        TRY(throng_table_locate(source, names->items[i], &column));
        for (int d = 0; d < source->dim; d++)
            if (source->axes[d] == column)
                return fail_input("--columns names '%s' twice", names->items[i]);
        source->axes[source->dim++] = column;
    }
    return THRONG_OK;
}

throng_status throng_table_choose(throng_table *source, const char *names)
{
    if (!source->axes && !(source->axes = calloc((size_t)source->columns, sizeof *source->axes)))
        return fail_memory();
    source->dim = 0;
    source->axes_are_named = names != NULL;
    if (!names)
        return choose_all(source);
    throng_list listed;
    throng_status status = throng_split_names(names, &listed);
    if (status == THRONG_OK)
        status = choose_listed(source, &listed);
    free(listed.items);
    return status;
}

/* A few mistyped numbers do not make a column text, so that they are refused. */
static bool is_mostly_numbers(const throng_table *source, int column)
{
    const int step = source->rows / 1000 + 1;
    int lead = 0; /* of numbers over words and empty cells */
    for (int row = 0; row < source->rows; row += step) {
        double value = 0;
        const int picked = (int)fmin(row + fmod(row * M_SQRT2, 1) * step, source->rows - 1);
        const bool is_read =
            throng_table_number_or_nan(source, picked, column, &value) == THRONG_OK;
        lead += is_read && !isnan(value) ? 1 : -1;
    }
    return lead >= 0;
}

throng_status throng_table_choose_measures(throng_table *source, const char *columns)
{
    TRY(throng_table_choose(source, columns));
    int kept = 0;
    for (int d = 0; d < source->dim; d++)
        if (columns ||
            !(!is_mostly_numbers(source, source->axes[d]) ||
              throng_same_name(throng_table_cell(source, -1, source->axes[d]), "membership")))
            source->axes[kept++] = source->axes[d];
    source->dim = kept > 0 ? kept : source->dim; /* whose first word is then refused */
    return THRONG_OK;
}

throng_status throng_table_points(const throng_table *source, double **values)
{
    const throng_status status = throng_table_numbers(source, source->axes, source->dim, values);
    if (status == THRONG_ERROR_INPUT && !source->axes_are_named && source->dim > 1)
        return fail_input("%s; if that column is no coordinate, name those that are with --columns",
                          throng_last_error());
    return status;
}

throng_status throng_table_point(const throng_table *source, int width, double **values, int *count)
{
    const int column = throng_table_find(source, "value");
    *values = NULL;
    if (column < 0 && source->rows > 1 && source->columns > 1 && source->columns != width)
        return fail_input(
            "%s has %d rows of %d columns, but a solution is one row, one column, or a "
            "column named 'value'",
            source->path, source->rows, source->columns);
    TRY(throng_table_numbers(source, column < 0 ? NULL : &column, 1, values));
    *count = source->rows * (column < 0 ? source->columns : 1);
    return column < 0 ? THRONG_OK : throng_table_check_order(source);
}
