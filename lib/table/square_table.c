/* Square tables. Their labels may be numbers and their rows mostly empty, so they are found from
 * the top row, which is full whether it holds labels or data. */

#include "table_parts.h"

static bool is_filled(const char *cell)
{
    return *cell;
}

static bool is_word(const char *cell)
{
    return !is_blank_cell(cell) && !is_number(cell) && !marks_missing_value(cell);
}

static bool is_title(const grid *cells, int row, int fullest)
{
    const char *first = grid_cell(cells, row, first_filled_column(cells, row));
    if (is_number(first))
        return false;
    const int filled = count_cells(cells, row, is_filled);
    if (cells->separator != ' ') /* a full row that starts with # has it as its corner */
        return 2 * filled <= fullest || (is_comment(cells, row) && first[1]);
    const int surplus = cells->rows[row + 1].width - filled;
    return is_comment(cells, row) || surplus < 0 || surplus > 1 ||
           count_cells(cells, row + 1, is_word) == cells->rows[row + 1].width;
}

static int find_top_row(const grid *cells)
{
    int fullest = 0;
    for (int row = 0; row < cells->row_count; row++)
        if (!is_comment(cells, row) && count_cells(cells, row, is_filled) > fullest)
            fullest = count_cells(cells, row, is_filled);
    int top = 0;
    while (top + 1 < cells->row_count && is_title(cells, top, fullest))
        top++;
    return top;
}

/* Words along a side are labels. Numbers are too, if the corner between the sides is no number. */
static void find_labels(throng_table *source, int top)
{
    const grid *cells = source->cells;
    const int below = cells->row_count - top - 1;
    int left = first_filled_column(cells, top);
    for (int row = top + 1; row < cells->row_count; row++)
        if (first_filled_column(cells, row) < left)
            left = first_filled_column(cells, row);
    const char *corner = grid_cell(cells, top, left);
    const int width = cells->rows[top].width - left;
    int side_words = 0;
    int longer_rows = 0;
    for (int row = top + 1; row < cells->row_count; row++) {
        side_words += is_word(grid_cell(cells, row, left));
        longer_rows += cells->rows[row].written - left > width;
    }
    const bool worded_top = 2 * (count_cells(cells, top, is_word) - is_word(corner)) >= width;
    const bool worded_side = 2 * side_words > below;

    source->lacks_corner = *corner && width == below && longer_rows == below &&
                           (worded_side || cells->separator == ' ');
    if (source->lacks_corner || is_blank_cell(corner) || (worded_top && worded_side)) {
        source->has_header = source->has_row_labels = true;
    } else if (is_word(corner)) {
        source->has_header = !worded_side;
        source->has_row_labels = !worded_top;
    }
    source->first_row = top + source->has_header;
    source->first_column = left + source->has_row_labels;
    source->rows = cells->row_count - source->first_row;
    source->columns = width + source->lacks_corner - source->has_row_labels;
    if (!source->has_header && cells->rows[top].written - source->first_column >= source->rows &&
        source->columns < source->rows) /* the top row ends in empty cells */
        source->columns = source->rows;
}

static throng_status check_square(const throng_table *source)
{
    const grid *cells = source->cells;
    const grid_row *top = &cells->rows[source->first_row - source->has_header];
    for (int row = source->first_row; row < cells->row_count; row++)
        if (cells->rows[row].width > source->first_column + source->columns)
            return fail_input("%s is not square: row %d has %d columns, but row %d has %d",
                              source->path, cells->rows[row].number, cells->rows[row].width,
                              top->number, top->width);
    if (source->rows != source->columns)
        return fail_input("%s is not square: it has %d rows and %d columns%s, from row %d on",
                          source->path, source->rows, source->columns,
                          source->has_header || source->has_row_labels ? " besides its labels" : "",
                          top->number);
    return THRONG_OK;
}

/* A corner that is empty, a dash or an x may be just the first cell of such a diagonal. */
static bool could_lack_labels(const throng_table *source)
{
    if (!source->has_header || !source->has_row_labels || source->lacks_corner)
        return false;
    for (int i = 0; i < source->rows; i++)
        if (!throng_same_name(throng_table_cell(source, i, i), throng_table_cell(source, -1, -1)) ||
            is_word(throng_table_cell(source, -1, i)))
            return false;
    return true;
}

throng_status parse_square_table(const throng_file *file, throng_table **table)
{
    TRY(split_numbers(file, table));
    throng_table *result = *table;
    if (result->cells->row_count > 0)
        find_labels(result, find_top_row(result->cells));
    if (result->rows == 0 || result->columns == 0)
        return refuse_numberless(result);
    TRY(check_square(result));
    if (could_lack_labels(result))
        return fail_input(
            "%s: the first row and column could be labels or data, as the diagonal is "
            "empty; put a word in the corner if they are labels, else 0 on the diagonal",
            file->path);
    result->decimal_mark = choose_decimal_mark(result);
    return THRONG_OK;
}
