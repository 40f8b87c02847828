#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/memory.h>

#include "../memory.h"
#include "table_parts.h"

enum { MAX_LISTED_NAMES = 30 };

void throng_table_free(throng_table *source)
{
    if (!source)
        return;
    if (source->cells)
        free_grid(source->cells);
    free(source->cells);
    free(source->axes);
    free(source->path);
    free(source);
}

static int grid_column(const throng_table *source, int row, int column)
{
    return source->first_column + column - (row < 0 && source->lacks_corner);
}

const char *throng_table_cell(const throng_table *source, int row, int column)
{
    if (row < 0 && !source->has_header)
        return "";
    return grid_cell(source->cells, source->first_row + row, grid_column(source, row, column));
}

char *throng_table_title(const throng_table *source, int column)
{
    const char *name = throng_table_cell(source, -1, column);
    return *name ? strdup(name) : throng_format("%d", column + 1);
}

int throng_table_find(const throng_table *source, const char *names)
{
    for (; names; names = strchr(names, '|') ? strchr(names, '|') + 1 : NULL)
        for (int column = 0; column < source->columns; column++) {
            const char *name = throng_table_cell(source, -1, column);
            if (strlen(name) == strcspn(names, "|") && throng_after_name(names, name))
                return column;
        }
    return -1;
}

bool throng_table_has_word(const throng_table *source, int column, const char *words)
{
    static const char capitals[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    static const char small[] = "abcdefghijklmnopqrstuvwxyz";
    for (const char *at = throng_table_cell(source, -1, column); *at;) {
        size_t length = strspn(at, capitals);
        length += strspn(at + length, small);
        char word[32] = "";
        memcpy(word, at, length < sizeof word ? length : 0);
        if (*word && throng_is_among(word, words))
            return true;
        at += length ? length : 1;
    }
    return false;
}

static throng_status refuse_name(const throng_table *source, const char *name)
{
    if (!source->has_header)
        return fail_input("%s has no header, so its columns are 1 to %d, not '%s'", source->path,
                          source->columns, name);
    throng_set_error(THRONG_ERROR_INPUT, "%s has no column '%s'; it has:", source->path, name);
    for (int column = 0; column < source->columns && column <= MAX_LISTED_NAMES; column++)
        throng_set_error(THRONG_ERROR_INPUT, "%s%s %s", throng_last_error(), column ? "," : "",
                         column < MAX_LISTED_NAMES ? throng_table_cell(source, -1, column) : "..");
    return THRONG_ERROR_INPUT;
}

/* How many columns have the name. */
static int match_name(const throng_table *source, const char *name, bool exactly, int *found)
{
    int matches = 0;
    for (int column = 0; *name && column < source->columns; column++)
        if (exactly ? strcmp(throng_table_cell(source, -1, column), name) == 0
                    : throng_same_name(throng_table_cell(source, -1, column), name)) {
            *found = column;
            matches++;
        }
    return matches;
}

throng_status throng_table_locate(const throng_table *source, const char *name, int *column)
{
    int matches = match_name(source, name, true, column);
    if (matches == 0)
        matches = match_name(source, name, false, column);
    if (matches == 0 && *name == '#')
        matches = match_name(source, name + strspn(name, "# "), true, column);
    if (matches > 1)
        return fail_input("%s has %d columns named '%s'; give the number of one", source->path,
                          matches, name);
    if (matches == 1)
        return THRONG_OK;
    *column = throng_parse_position(name, source->columns);
    return *column < 0 ? refuse_name(source, name) : THRONG_OK;
}

int throng_table_row_number(const throng_table *source, int row)
{
    return source->cells->rows[source->first_row + row].number;
}

throng_status throng_table_refuse(const throng_table *source, int row, int column,
                                  const char *predicate)
{
    const char *name = row < 0 || column < 0 ? "" : throng_table_cell(source, -1, column);
    const char *cell = throng_table_cell(source, row, column);
    return fail_input("%s, row %d, column %d%s%.*s%s: '%.*s%s' %s", source->path,
                      throng_table_row_number(source, row), grid_column(source, row, column) + 1,
                      *name ? " (" : "", MAX_QUOTED_LENGTH, name, *name ? ")" : "",
                      MAX_QUOTED_LENGTH, cell, strlen(cell) > MAX_QUOTED_LENGTH ? "..." : "",
                      predicate);
}

throng_status throng_table_number(const throng_table *source, int row, int column, double *value)
{
    const char *cell = throng_table_cell(source, row, column);
    if (!parse_cell(cell, source->decimal_mark, value))
        return throng_table_refuse(source, row, column, fault_of_number(cell));
    return isfinite(*value) ? THRONG_OK
                            : throng_table_refuse(source, row, column, "is not a finite number");
}

throng_status throng_table_number_or_nan(const throng_table *source, int row, int column,
                                         double *value)
{
    const char *cell = throng_table_cell(source, row, column);
    const bool is_parsed = parse_cell(cell, source->decimal_mark, value);
    if (is_parsed ? !isinf(*value) : is_blank_cell(cell) || marks_missing_value(cell)) {
        *value = is_parsed ? *value : NAN;
        return THRONG_OK;
    }
    return throng_table_number(source, row, column, value);
}

/* ---- Whole columns ---- */

typedef struct number_block {
    const throng_table *source;
    const int *columns; /* NULL for all */
    int count;
    bool may_be_missing;
    double *values;
} number_block;

static inline throng_status read_row(const number_block *block, int row)
{
    const throng_table *source = block->source;
    double *values = block->values + (size_t)row * (size_t)block->count;
    for (int i = 0; i < block->count; i++) {
        const int column = block->columns ? block->columns[i] : i;
        TRY(block->may_be_missing ? throng_table_number_or_nan(source, row, column, &values[i])
                                  : throng_table_number(source, row, column, &values[i]));
    }
    return THRONG_OK;
}

static bool is_unreadable(const void *block, int row)
{
    return read_row(block, row) != THRONG_OK;
}

static throng_status read_block(number_block block, int rows, double **values)
{
    const size_t count = (size_t)rows * (size_t)block.count;
    if (!(block.values = *values = reallocate_to_fill(NULL, (count + 1) * sizeof **values)))
        return fail_memory();
    const int faulty = find_row(0, rows, is_unreadable, &block);
    return faulty < rows ? read_row(&block, faulty) : THRONG_OK; /* for this thread's message */
}

throng_status throng_table_numbers(const throng_table *source, const int *columns, int count,
                                   double **values)
{
    *values = NULL;
    if (!columns && source->has_header && !*throng_table_cell(source, -1, 0))
        return throng_table_refuse(
            source, 0, 0, "is in a column without a name, as row numbers are; name or remove it");
    count = columns ? count : source->columns;
    int last = count - 1;
    for (int i = 0; columns && i < count; i++)
        last = i == 0 || columns[i] > last ? columns[i] : last;
    /* Only up to a short row, which fails: a wide header over many must not fill memory first. */
    int rows = 1;
    while (rows < source->rows &&
           source->cells->rows[source->first_row + rows - 1].width > source->first_column + last)
        rows++;
    return read_block((number_block){source, columns, .count = count}, rows, values);
}

throng_status throng_table_points_or_nan(const throng_table *source, double **values)
{
    *values = NULL;
    TRY(throng_check_memory((double)source->rows * source->dim * sizeof **values));
    return read_block((number_block){source, source->axes, source->dim, .may_be_missing = true},
                      source->rows, values);
}

throng_status throng_table_column(const throng_table *source, int column, double **values,
                                  throng_date_kind *kind)
{
    *kind = THRONG_NO_DATES;
    const throng_status status = read_block(
        (number_block){source, &column, 1, .may_be_missing = true}, source->rows, values);
    if (status != THRONG_ERROR_INPUT)
        return status;
    TRY(throng_table_dates(source, column, *values, kind));
    return *kind ? THRONG_OK : status;
}

/* A file that was sorted or cut in a spreadsheet would otherwise give another point. */
throng_status throng_table_check_order(const throng_table *source)
{
    const int column = throng_table_find(source, "variable");
    for (int row = 0; column >= 0 && row < source->rows; row++) {
        double variable = 0;
        TRY(throng_table_number(source, row, column, &variable));
        if (variable != row + 1)
            return throng_table_refuse(source, row, column,
                                       "is out of order: variables count from 1");
    }
    return THRONG_OK;
}
