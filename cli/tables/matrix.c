#include "matrix.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "table.h"

enum { MAX_SIZE = 4096 };

/* ---- Labels ---- */

static exit_status take_labels(const table *source, bool of_rows, label_list *labels)
{
    const char *line = of_rows ? "row" : "column";
    for (int i = 0; i < labels->count; i++)
        set_label(labels, i, of_rows ? table_cell(source, i, -1) : table_cell(source, -1, i));
    for (int i = 0; i < labels->count; i++) {
        const int row = of_rows ? i : -1;
        const int column = of_rows ? -1 : i;
        if (!*labels->texts[i])
            return refuse_cell(source, row, column, "is empty, but a label is needed");
        if (find_exact_label(labels, labels->texts[i]) != i)
            return refuse("%s: two %ss have the label '%s'", source->path, line, labels->texts[i]);
    }
    return DONE;
}

static exit_status match_columns(const table *source, const label_list *rows,
                                 const label_list *columns, int *column_of)
{
    for (int row = 0; row < rows->count; row++)
        column_of[row] = -1;
    for (int column = 0; column < columns->count; column++) {
        int row = find_exact_label(rows, columns->texts[column]);
        if (row < 0)
            row = find_label(rows, columns->texts[column]);
        if (row < 0 || column_of[row] >= 0)
            return refuse_cell(source, -1, column,
                               "labels a column but no row; both need the same labels");
        column_of[row] = column;
    }
    return DONE;
}

/* column_of[i] is the table's column for the label of row i. */
static exit_status read_labels(const table *source, label_list *labels, int *column_of)
{
    *labels = numbered_labels(source->rows);
    for (int i = 0; i < source->rows; i++)
        column_of[i] = i;
    if (source->has_header || source->has_row_labels)
        TRY(take_labels(source, source->has_row_labels, labels));
    if (!source->has_header || !source->has_row_labels)
        return DONE;
    label_list columns = numbered_labels(source->columns);
    exit_status status = take_labels(source, false, &columns);
    if (status == DONE)
        status = match_columns(source, labels, &columns, column_of);
    free_labels(&columns);
    return status;
}

/* ---- Entries ---- */

/* An empty row or column would vanish without its label, and an empty cell between spaces. */
static exit_status check_may_be_empty(const table *source, int row, int column)
{
    if (*table_cell(source, row, column))
        return DONE;
    if (!source->has_header || !source->has_row_labels)
        return refuse_cell(source, row, column,
                           "is empty, which takes labels on both rows and columns; write 0");
    if (source->cells.separator == ' ')
        return refuse_cell(source, row, column,
                           "is missing; between spaces, write 0 or a dash for an empty cell");
    return DONE;
}

/* Empty cells become NaN. */
static exit_status read_entries(const table *source, const int *column_of, matrix *square)
{
    const int n = square->size;
    for (int row = 0; row < n; row++)
        for (int i = 0; i < n; i++) {
            const char *cell = table_cell(source, row, column_of[i]);
            double *value = &square->values[row * n + i];
            *value = NAN;
            if (is_blank_cell(cell) || (row == i && strcasecmp(cell, "x") == 0))
                TRY(check_may_be_empty(source, row, column_of[i]));
            else
                TRY(table_number(source, row, column_of[i], value));
        }
    return DONE;
}

static bool is_triangular(const matrix *square)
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
static exit_status check_row_lengths(const table *source)
{
    for (int row = 0; row < source->rows; row++)
        if (written_columns(source, row) < source->columns)
            return refuse_cell(source, row, written_columns(source, row),
                               "is missing: the row is shorter than the header");
    return DONE;
}

static exit_status fill_empty_cells(const table *source, const int *column_of, matrix_role role,
                                    matrix *square)
{
    const int n = square->size;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double *value = &square->values[i * n + j];
            const double mirrored = square->values[j * n + i];
            if (!isnan(*value))
                continue;
            if (role == FLOWS || i == j)
                *value = 0;
            else if (square->triangular && !isnan(mirrored))
                *value = mirrored;
            else
                return refuse_cell(source, i, column_of[j],
                                   "gives no distance; fill both sides of the diagonal, or all of "
                                   "one side and none of the other");
        }
    return DONE;
}

static exit_status take_cells(const table *source, int *column_of, matrix_role role, matrix *square)
{
    TRY(read_labels(source, &square->labels, column_of));
    square->size = source->rows;
    square->values = allocate((size_t)source->rows * (size_t)source->rows, sizeof *square->values);
    TRY(read_entries(source, column_of, square));
    square->triangular = is_triangular(square);
    if (!square->triangular)
        TRY(check_row_lengths(source));
    return fill_empty_cells(source, column_of, role, square);
}

static exit_status take_matrix(const table *source, matrix_role role, matrix *square)
{
    if (source->rows > MAX_SIZE)
        return refuse("%s has %d rows, and the limit is 4,096", source->path, source->rows);
    int *column_of = allocate((size_t)source->rows, sizeof *column_of);
    const exit_status status = take_cells(source, column_of, role, square);
    free(column_of);
    return status;
}

exit_status parse_matrix(const char *path, const file_content *content, matrix_role role,
                         matrix *result)
{
    *result = (matrix){0};
    table source;
    exit_status status = parse_square_table(path, content, &source);
    if (status == DONE)
        status = take_matrix(&source, role, result);
    free_table(&source);
    return status;
}

void free_matrix(matrix *square)
{
    free(square->values);
    free_labels(&square->labels);
}

bool is_symmetric(const matrix *square)
{
    const int n = square->size;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (square->values[i * n + j] != square->values[j * n + i])
                return false;
    return true;
}
