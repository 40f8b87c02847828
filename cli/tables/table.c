#include "table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/text.h"

enum { MAX_LISTED_NAMES = 30 };

void make_first_row_the_header(table *source)
{
    source->has_header = true;
    source->first_row++;
    source->rows--;
}

void free_table(table *source)
{
    free_grid(&source->cells);
}

static int grid_column(const table *source, int row, int column)
{
    return source->first_column + column - (row < 0 && source->lacks_corner);
}

const char *table_cell(const table *source, int row, int column)
{
    return grid_cell(&source->cells, source->first_row + row, grid_column(source, row, column));
}

word_list cells_in_line(const table *source, int column)
{
    word_list words = {.count = column < 0 ? source->columns : source->rows};
    words.items = allocate((size_t)words.count, sizeof *words.items);
    for (int i = 0; i < words.count; i++)
        words.items[i] = column < 0 ? table_cell(source, 0, i) : table_cell(source, i, column);
    return words;
}

int written_columns(const table *source, int row)
{
    return source->cells.rows[source->first_row + row].written - source->first_column;
}

const char *column_name(const table *source, int column)
{
    return source->has_header ? table_cell(source, -1, column) : "";
}

int find_column(const table *source, const char *name)
{
    for (int column = 0; column < source->columns; column++)
        if (strcasecmp(column_name(source, column), name) == 0)
            return column;
    return -1;
}

static exit_status refuse_name(const table *source, const char *name)
{
    if (!source->has_header)
        return refuse("%s has no header, so its columns are 1 to %d, not '%s'", source->path,
                      source->columns, name);
    char *known = format_text("%s", column_name(source, 0));
    for (int column = 1; column < source->columns && column <= MAX_LISTED_NAMES; column++) {
        char *longer = format_text("%s, %s", known,
                                   column < MAX_LISTED_NAMES ? column_name(source, column) : "..");
        free(known);
        known = longer;
    }
    complain("%s has no column '%s'; it has: %s", source->path, name, known);
    free(known);
    return BAD_INPUT;
}

/* How many columns have the name. */
static int match_name(const table *source, const char *name,
                      int (*compare)(const char *, const char *), int *found)
{
    int matches = 0;
    for (int column = 0; *name && column < source->columns; column++)
        if (compare(column_name(source, column), name) == 0) {
            *found = column;
            matches++;
        }
    return matches;
}

exit_status locate_column(const table *source, const char *name, int *column)
{
    int matches = match_name(source, name, strcmp, column);
    if (matches == 0)
        matches = match_name(source, name, strcasecmp, column);
    if (matches > 1)
        return refuse("%s has %d columns named '%s'; give the number of one", source->path, matches,
                      name);
    if (matches == 1)
        return DONE;
    *column = parse_position(name, source->columns);
    return *column < 0 ? refuse_name(source, name) : DONE;
}

int row_number(const table *source, int row)
{
    return source->cells.rows[source->first_row + row].number;
}

exit_status refuse_cell(const table *source, int row, int column, const char *predicate)
{
    const char *name = row < 0 || column < 0 ? "" : column_name(source, column);
    const char *cell = table_cell(source, row, column);
    return refuse("%s, row %d, column %d%s%.*s%s: '%.*s%s' %s", source->path,
                  row_number(source, row), grid_column(source, row, column) + 1, *name ? " (" : "",
                  MAX_QUOTED_LENGTH, name, *name ? ")" : "", MAX_QUOTED_LENGTH, cell,
                  strlen(cell) > MAX_QUOTED_LENGTH ? "..." : "", predicate);
}

exit_status table_number(const table *source, int row, int column, double *value)
{
    const char *cell = table_cell(source, row, column);
    if (!parse_cell(cell, source->decimal_mark, value))
        return refuse_cell(source, row, column, fault_of_number(cell));
    return isfinite(*value) ? DONE : refuse_cell(source, row, column, "is not a finite number");
}

exit_status table_number_or_nan(const table *source, int row, int column, double *value)
{
    const char *cell = table_cell(source, row, column);
    const bool is_parsed = parse_cell(cell, source->decimal_mark, value);
    if (is_parsed ? !isinf(*value) : is_blank_cell(cell) || marks_missing_value(cell)) {
        *value = is_parsed ? *value : NAN;
        return DONE;
    }
    return table_number(source, row, column, value);
}

exit_status numbers_in_columns(const table *source, const int *columns, int count, double **values)
{
    *values = NULL;
    /* Grown by the row: one wide header over many short rows must fail before it fills memory. */
    const size_t width = (size_t)count;
    size_t room = 0;
    for (size_t row = 0; row < (size_t)source->rows; row++) {
        if (row == room) {
            room = 2 * room + 1;
            *values = allocated(reallocarray(*values, room * width, sizeof **values));
        }
        for (int i = 0; i < count; i++)
            TRY(table_number(source, (int)row, columns ? columns[i] : i,
                             &(*values)[row * width + i]));
    }
    return DONE;
}

exit_status table_numbers(const table *source, double **values)
{
    *values = NULL;
    if (source->has_header && !*column_name(source, 0))
        return refuse_cell(source, 0, 0,
                           "is in a column without a name, as row numbers are; name or remove it");
    return numbers_in_columns(source, NULL, source->columns, values);
}

/* A file that was sorted or cut in a spreadsheet would otherwise give another point. */
exit_status check_variable_order(const table *source)
{
    const int column = find_column(source, "variable");
    for (int row = 0; column >= 0 && row < source->rows; row++) {
        double variable = 0;
        TRY(table_number(source, row, column, &variable));
        if (variable != row + 1)
            return refuse_cell(source, row, column, "is out of order: variables count from 1");
    }
    return DONE;
}
