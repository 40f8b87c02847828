/* Finds a table in a text: its separator, its header, its columns and its decimal mark. */
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "table_parts.h"

enum { SAMPLE_BYTES = 1 << 16 };

/* ---- Rows ---- */

int count_cells(const grid *cells, int row, bool (*matches)(const char *cell))
{
    int count = 0;
    for (int column = 0; column < cells->rows[row].width; column++)
        count += matches(grid_cell(cells, row, column));
    return count;
}

/* What marks a row as data: numbers or, in a table of words, those that its user knows. */
typedef struct data_test {
    throng_cell_test *matches;
    const void *subject;
} data_test;

static bool matches_number(const char *cell, const void *subject)
{
    (void)subject;
    return is_number(cell);
}

static bool matches_value(const char *cell, const void *subject)
{
    (void)subject;
    return resembles_value(cell);
}

static const data_test numbers = {matches_number, NULL};

/* Spaces also split prose, whose odd number does not count. */
static int count_data(const grid *cells, int row, data_test test)
{
    int count = 0;
    for (int column = 0; column < cells->rows[row].width; column++)
        count += test.matches(grid_cell(cells, row, column), test.subject);
    return cells->separator == ' ' && 2 * count < cells->rows[row].width ? 0 : count;
}

int first_filled_column(const grid *cells, int row)
{
    int column = 0;
    while (!*grid_cell(cells, row, column))
        column++;
    return column;
}

int filled_width(const grid *cells, int row)
{
    return cells->rows[row].width - first_filled_column(cells, row);
}

bool is_comment(const grid *cells, int row)
{
    const char *first = grid_cell(cells, row, 0);
    return (*first == '#' && !resembles_value(first)) ||
           (*first == 's' && throng_has_prefix(first, "sep="));
}

static bool holds_data(const grid *cells, int row)
{
    if (is_number(grid_cell(cells, row, first_filled_column(cells, row))))
        return true;
    const int width = filled_width(cells, row);
    const int last = cells->row_count - 1; /* if that has a # too, they may be labels */
    return (!is_comment(cells, row) || is_comment(cells, last)) &&
           width >= filled_width(cells, last) &&
           (count_data(cells, row, numbers) > 0 ||
            count_cells(cells, row, resembles_value) == width);
}

static bool lacks_a_value(const grid *cells, int row, int data_row)
{
    bool lacking = false;
    for (int column = 0; column < cells->rows[data_row].width; column++) {
        const char *cell = grid_cell(cells, row, column);
        lacking |=
            (!*cell || marks_missing_value(cell)) && is_number(grid_cell(cells, data_row, column));
    }
    return lacking && cells->rows[row].written >= cells->rows[data_row].width;
}

/* Rows such as "a,NA,NA" hold no number, but below a full header they are data all the same. */
static int with_incomplete_rows(const grid *cells, int first_data_row)
{
    int header = first_data_row - 1;
    while (header > 0 && lacks_a_value(cells, header, first_data_row))
        header--;
    const bool is_full = header >= 0 && cells->separator != ' ' && !is_comment(cells, header) &&
                         filled_width(cells, header) > 1 &&
                         cells->rows[header].width >= cells->rows[first_data_row].width;
    return is_full ? header + 1 : first_data_row;
}

/* ---- Layout ---- */

/* As in "20 Feb 2024,28", whose spaces uncover more numbers than its comma does. */
static bool splits_a_date(const grid *cells, int row)
{
    for (int column = 1; cells->separator == ' ' && column < cells->rows[row].width; column++)
        if (is_month(grid_cell(cells, row, column)) &&
            resembles_value(grid_cell(cells, row, column + 1)))
            return true;
    return false;
}

static int count_uncovered_data(const grid *sample, data_test test)
{
    int count = 0;
    int split_rows = 0;
    int whole_rows = 0;
    for (int row = 0; row < sample->row_count; row++) {
        const int all = count_data(sample, row, test);
        const int found = all > 1 && splits_a_date(sample, row) ? 1 : all;
        count += found;
        split_rows += found > 0 && sample->rows[row].width > 1;
        whole_rows += found > 0 && sample->rows[row].width == 1;
    }
    /* A title such as "Run 3" does not make one column into two. */
    return sample->separator == ' ' && split_rows <= whole_rows ? 0 : count;
}

/* The one that uncovers the most data. Semicolons go before commas for the sake of 1,5;2,5. */
static throng_status choose_separator(const char *text, const char *candidates, data_test test,
                                      char *best)
{
    *best = '\t';
    int best_count = 0;
    for (const char *candidate = candidates; *candidate; candidate++) {
        grid sample;
        const throng_status status =
            split_into_grid(text, strnlen(text, SAMPLE_BYTES), *candidate, &sample);
        const int count = count_uncovered_data(&sample, test);
        free_grid(&sample);
        TRY(status);
        if (count > best_count) {
            *best = *candidate;
            best_count = count;
        }
    }
    /* A table may hold only dates and times, which have spaces of their own. */
    return best_count == 0 && test.matches == matches_number
               ? choose_separator(text, "\t;,", (data_test){matches_value, NULL}, best)
               : THRONG_OK;
}

static throng_status split_table(const throng_file *file, data_test test, throng_table **table)
{
    throng_table *made = *table = calloc(1, sizeof *made);
    if (!made || !(made->path = strdup(file->path)) || !(made->cells = calloc(1, sizeof(grid))))
        return fail_memory();
    if (file->size >= INT_MAX)
        return fail_input("'%s' is larger than a table's limit of 2 GiB", file->path);
    const char *text = NULL;
    TRY(throng_file_text(file, &text));
    TRY(choose_separator(text, "\t;, ", test, &made->separator));
    return split_into_grid(text, strlen(text), made->separator, made->cells);
}

throng_status split_numbers(const throng_file *file, throng_table **table)
{
    return split_table(file, numbers, table);
}

/* That of the row's first cell to leave no doubt, or NULL. */
static const char *sure_decimal_mark(const throng_table *source, int row)
{
    for (int column = source->first_column; column < source->cells->rows[row].width; column++) {
        const char *cell = grid_cell(source->cells, row, column);
        const char *mark = strpbrk(cell, ".,");
        if (mark && is_number(cell) && !may_be_grouped(cell))
            return mark;
    }
    return NULL;
}

static bool settles_decimal_mark(const void *source, int row)
{
    return sure_decimal_mark(source, row);
}

/* Semicolons go with decimal commas. It takes a cell that leaves no doubt to overrule custom. */
char choose_decimal_mark(const throng_table *source)
{
    const grid *cells = source->cells;
    const int row = find_row(source->first_row, cells->row_count, settles_decimal_mark, source);
    const char *mark = row < cells->row_count ? sure_decimal_mark(source, row) : NULL;
    return *(mark ? mark : cells->separator == ';' ? "," : ".");
}

static bool could_be_decimal_commas(const throng_table *source)
{
    const grid *cells = source->cells;
    for (int row = source->first_row; row < cells->row_count; row++) {
        const char *fraction = grid_cell(cells, row, 1);
        if (cells->rows[row].width > 2 || strchr(grid_cell(cells, row, 0), '.') ||
            fraction[strspn(fraction, "0123456789")])
            return false;
    }
    return cells->separator == ',';
}

/* Whether the line just above it in the file is neither empty nor a comment. */
static bool closely_follows_text(const grid *cells, int row)
{
    return row > 0 && cells->rows[row - 1].number + 1 == cells->rows[row].number &&
           !is_comment(cells, row - 1);
}

/* In a single column nothing tells a title and a header from a header and a mistyped value. */
static bool could_be_first_value(const grid *cells, int row)
{
    return closely_follows_text(cells, row) && filled_width(cells, row + 1) == 1 &&
           !is_comment(cells, row);
}

/* A row with text above every column of numbers may be no title but the header itself, followed by
 * units or a mistyped row. */
static bool has_a_rival_above(const grid *cells, int header)
{
    const int rival = header - 1;
    if (!closely_follows_text(cells, header) || filled_width(cells, rival) < 2)
        return false;
    for (int column = 0; column < cells->rows[header + 1].width; column++)
        if (is_number(grid_cell(cells, header + 1, column)) && !*grid_cell(cells, rival, column))
            return false;
    return true;
}

/* Decides whether the row above the data is a header or a title. */
static throng_status find_header(throng_table *source, bool follows_keys)
{
    const grid *cells = source->cells;
    const int above = source->first_row - 1;
    if (above < 0)
        return THRONG_OK;
    const grid_row *header = &cells->rows[above];
    const grid_row *data = header + 1;
    const bool may_be_prose = cells->separator == ' ' || is_comment(cells, above);
    source->has_header = may_be_prose ? header->width == data->width : header->width >= data->width;

    if (source->has_header && header->width == data->width && could_be_first_value(cells, above))
        return fail_input(
            "%s, row %d: '%.*s' could be the column's name or a mistyped number; if it "
            "is the name, put an empty row above it",
            source->path, header->number, MAX_QUOTED_LENGTH,
            grid_cell(cells, above, header->width - 1));
    if (source->has_header && !may_be_prose && !follows_keys && has_a_rival_above(cells, above))
        return fail_input("%s: rows %d and %d could each name the columns. If the second holds "
                          "units, put each in brackets; if it holds mistyped numbers, mend them; "
                          "if the first is a title, put an empty row after it",
                          source->path, header->number - 1, header->number);
    if (!source->has_header && !may_be_prose && filled_width(cells, above) > 1)
        return fail_input("%s: row %d names %d columns, but row %d has %d", source->path,
                          header->number, header->width, data->number, data->width);
    if (!source->has_header && !may_be_prose && could_be_decimal_commas(source))
        return fail_input("%s, row %d: '%s,%s' could be two numbers, or one with a decimal comma; "
                          "name both columns, or use decimal points",
                          source->path, data->number, grid_cell(cells, above + 1, 0),
                          grid_cell(cells, above + 1, 1));
    return THRONG_OK;
}

static throng_status find_columns(throng_table *source)
{
    const grid *cells = source->cells;
    const int top = source->first_row - source->has_header;
    const int width = cells->rows[top].width;
    source->first_column = width;
    for (int row = top; row < cells->row_count; row++) {
        if (cells->rows[row].width > width)
            return fail_input("%s: row %d has %d columns, but row %d has %d", source->path,
                              cells->rows[row].number, cells->rows[row].width,
                              cells->rows[top].number, width);
        if (source->first_column > 0 && first_filled_column(cells, row) < source->first_column)
            source->first_column = first_filled_column(cells, row);
    }
    source->columns = width - source->first_column;
    return THRONG_OK;
}

throng_status refuse_numberless(const throng_table *source)
{
    return fail_input("'%s' holds no numbers between commas, semicolons, tabs or spaces",
                      source->path);
}

static atomic_bool is_version1;

void throng_table_read_as_version1(void)
{
    atomic_store(&is_version1, true);
}

bool reads_as_version1(void)
{
    return atomic_load(&is_version1);
}

static throng_status parse_table(const throng_file *file, bool is_own, throng_table **table)
{
    is_own |= reads_as_version1();
    TRY(split_numbers(file, table));
    throng_table *result = *table;
    grid *cells = result->cells;
    if (!is_own)
        drop_footer(cells);
    const bool had_keys = !is_own && drop_keys_and_values(cells);
    while (result->first_row < cells->row_count && !holds_data(cells, result->first_row))
        result->first_row++;
    if (result->first_row == cells->row_count)
        return refuse_numberless(result);
    if (!is_own) {
        TRY(drop_comments(result));
        drop_units(result);
        uncomment_header(result);
    }
    result->first_row = with_incomplete_rows(cells, result->first_row);
    result->decimal_mark = choose_decimal_mark(result);
    TRY(is_own ? THRONG_OK : drop_summaries(result));
    result->rows = cells->row_count - result->first_row;
    TRY(find_header(result, had_keys));
    return find_columns(result);
}

throng_status throng_table_parse(const throng_file *file, throng_table **table)
{
    return parse_table(file, false, table);
}

static throng_status read_table(const char *path, size_t limit, bool is_own, throng_table **table)
{
    *table = NULL;
    throng_file file;
    TRY(throng_file_read(path, limit, &file));
    const throng_status status = parse_table(&file, is_own, table);
    free(file.bytes);
    return status;
}

throng_status throng_table_read(const char *path, size_t limit, throng_table **table)
{
    return read_table(path, limit, false, table);
}

throng_status throng_table_read_own(const char *path, size_t limit, throng_table **table)
{
    return read_table(path, limit, true, table);
}

/* ---- Tables of words ---- */

throng_status throng_table_parse_words(const throng_file *file, throng_cell_test *is_data,
                                       const void *subject, throng_table **table)
{
    const data_test test = {is_data, subject};
    TRY(split_table(file, test, table));
    throng_table *result = *table;
    const grid *cells = result->cells;
    int first = 0;
    while (first < cells->row_count && count_data(cells, first, test) == 0)
        first++;
    if (first == cells->row_count)
        return fail_input("'%s' holds no numbers, and none of the problem's labels", result->path);
    result->first_row = first;
    result->rows = cells->row_count - first;
    result->decimal_mark = '.';
    if (first > 0) {
        const int surplus = cells->rows[first - 1].width - cells->rows[first].width;
        const bool may_be_prose = cells->separator == ' ' || is_comment(cells, first - 1);
        result->has_header = may_be_prose ? surplus == 0 : surplus >= 0;
    }
    return find_columns(result);
}
