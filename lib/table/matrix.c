/* A square table of numbers, with its labels. The rules are in docs/formats.md. */
#include <math.h>
#include <stdlib.h>

#include "table_parts.h"

enum { MAX_SIZE = 4096 };

/* ---- Labels ---- */

static throng_status take_labels(const throng_table *source, bool of_rows, throng_labels *labels)
{
    const char *line = of_rows ? "row" : "column";
    for (int i = 0; i < labels->count; i++)
        TRY(throng_labels_set(labels, i,
                              throng_table_cell(source, of_rows ? i : -1, of_rows ? -1 : i)));
    for (int i = 0; i < labels->count; i++) {
        const int row = of_rows ? i : -1;
        const int column = of_rows ? -1 : i;
        if (!*labels->texts[i])
            return throng_table_refuse(source, row, column, "is empty, but a label is needed");
        if (find_exact_label(labels, labels->texts[i]) != i)
            return fail_input("%s: two %ss have the label '%s'", source->path, line,
                              labels->texts[i]);
    }
    return THRONG_OK;
}

static throng_status match_columns(const throng_table *source, const throng_labels *rows,
                                   const throng_labels *columns, int *column_of)
{
    for (int row = 0; row < rows->count; row++)
        column_of[row] = -1;
    for (int column = 0; column < columns->count; column++) {
        int row = find_exact_label(rows, columns->texts[column]);
        if (row < 0)
            row = throng_labels_find(rows, columns->texts[column]);
        if (row < 0 || column_of[row] >= 0)
            return throng_table_refuse(source, -1, column,
                                       "labels a column but no row; both need the same labels");
        column_of[row] = column;
    }
    return THRONG_OK;
}

/* column_of[i] is the table's column for the label of row i. */
static throng_status read_labels(const throng_table *source, throng_labels *labels, int *column_of)
{
    TRY(throng_labels_create(source->rows, labels));
    for (int i = 0; i < source->rows; i++)
        column_of[i] = i;
    if (source->has_header || source->has_row_labels)
        TRY(take_labels(source, source->has_row_labels, labels));
    if (!source->has_header || !source->has_row_labels)
        return THRONG_OK;
    throng_labels columns;
    throng_status status = throng_labels_create(source->columns, &columns);
    if (status == THRONG_OK)
        status = take_labels(source, false, &columns);
    if (status == THRONG_OK)
        status = match_columns(source, labels, &columns, column_of);
    throng_labels_free(&columns);
    return status;
}

/* ---- Entries ---- */

/* An empty row or column would vanish without its label, and an empty cell between spaces. */
static throng_status check_may_be_empty(const throng_table *source, int row, int column,
                                        throng_empty_cell empty)
{
    if (*throng_table_cell(source, row, column))
        return THRONG_OK;
    const bool has_both = source->has_header && source->has_row_labels;
    if (!has_both && (empty != THRONG_EMPTY_IS_INFINITE || source->separator == ' '))
        return throng_table_refuse(
            source, row, column,
            empty == THRONG_EMPTY_IS_INFINITE
                ? "is missing; between spaces, write a dash for an empty cell"
                : "is empty, which takes labels on both rows and columns; write 0");
    if (source->separator == ' ')
        return throng_table_refuse(
            source, row, column, "is missing; between spaces, write 0 or a dash for an empty cell");
    return THRONG_OK;
}

/* `value` arrives as NaN, and stays so unless the cell is a number. */
static bool is_absent(const throng_table *source, const char *cell, double *value)
{
    double number = 0;
    if (!parse_cell(cell, source->decimal_mark, &number))
        return marks_missing_value(cell);
    *value = number;
    return !isfinite(number);
}

/* Empty cells become NaN. */
static throng_status read_entries(const throng_table *source, const int *column_of,
                                  throng_empty_cell empty, throng_matrix *square)
{
    const int n = square->size;
    for (int row = 0; row < n; row++)
        for (int i = 0; i < n; i++) {
            const char *cell = throng_table_cell(source, row, column_of[i]);
            double *value = &square->values[row * n + i];
            *value = NAN;
            if (is_blank_cell(cell) || (row == i && throng_same_name(cell, "x")))
                TRY(check_may_be_empty(source, row, column_of[i], empty));
            else if (empty != THRONG_EMPTY_IS_INFINITE || !is_absent(source, cell, value))
                TRY(throng_table_number(source, row, column_of[i], value));
        }
    return THRONG_OK;
}

static bool is_triangular(const throng_matrix *square)
{
    const int n = square->size;
    bool above = false;
    bool below = false;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) {
            above |= !isnan(square->values[i * n + j]);
            below |= !isnan(square->values[j * n + i]);
        }
    return above != below;
}

/* Outside a triangle, a row that stops short may have lost a cell anywhere. */
static throng_status check_row_lengths(const throng_table *source)
{
    for (int row = 0; row < source->rows; row++) {
        const int written =
            source->cells->rows[source->first_row + row].written - source->first_column;
        if (written < source->columns)
            return throng_table_refuse(source, row, written,
                                       "is missing: the row is shorter than the header");
    }
    return THRONG_OK;
}

static throng_status fill_empty_cells(const throng_table *source, const int *column_of,
                                      throng_empty_cell empty, throng_matrix *square)
{
    const int n = square->size;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double *value = &square->values[i * n + j];
            const double mirrored = square->values[j * n + i];
            if (!isnan(*value))
                continue;
            if (empty == THRONG_EMPTY_IS_ZERO || i == j)
                *value = 0;
            else if (square->is_triangular && !isnan(mirrored))
                *value = mirrored;
            else if (empty == THRONG_EMPTY_IS_INFINITE)
                *value = INFINITY;
            else
                return throng_table_refuse(
                    source, i, column_of[j],
                    "gives no distance; fill both sides of the diagonal, or all of "
                    "one side and none of the other");
        }
    return THRONG_OK;
}

static throng_status take_cells(const throng_table *source, int *column_of, throng_empty_cell empty,
                                throng_matrix *square)
{
    TRY(read_labels(source, &square->labels, column_of));
    square->size = source->rows;
    square->values = calloc((size_t)source->rows * (size_t)source->rows, sizeof *square->values);
    if (!square->values)
        return fail_memory();
    TRY(read_entries(source, column_of, empty, square));
    square->is_triangular = is_triangular(square);
    if (!square->is_triangular)
        TRY(check_row_lengths(source));
    return fill_empty_cells(source, column_of, empty, square);
}

throng_status throng_matrix_parse(const throng_file *file, throng_empty_cell empty,
                                  throng_matrix *square)
{
    *square = (throng_matrix){0};
    throng_table *source = NULL;
    int column_of[MAX_SIZE] = {0};
    throng_status status = parse_square_table(file, &source);
    if (status == THRONG_OK)
        status = source->rows > MAX_SIZE ? fail_input("%s has %d rows, and the limit is 4,096",
                                                      source->path, source->rows)
                                         : take_cells(source, column_of, empty, square);
    throng_table_free(source);
    return status;
}

void throng_matrix_free(throng_matrix *square)
{
    free(square->values);
    throng_labels_free(&square->labels);
}
