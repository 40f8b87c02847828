#include "table_parts.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/text.h"

#define DIGITS "0123456789"
#define NO_BREAK_SPACE "\xC2\xA0"
#define EN_DASH "\xE2\x80\x93"
#define EM_DASH "\xE2\x80\x94"
#define MINUS_SIGN "\xE2\x88\x92"

enum { SAMPLE_BYTES = 1 << 16, MAX_NUMBER_LENGTH = 400, MAX_QUOTED_LENGTH = 40 };
enum { MAX_LISTED_NAMES = 30 };

/* ---- Cells ---- */

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

static bool parse_cell(const char *cell, char decimal_mark, double *value)
{
    const char *rest = after_prefix(cell, MINUS_SIGN);
    if (strlen(cell) > MAX_NUMBER_LENGTH || strchr(cell, other_mark(decimal_mark)))
        return false;
    char plain[MAX_NUMBER_LENGTH + 1] = "-";
    stpcpy(plain + (rest != cell), rest);
    char *comma = strchr(plain, ',');
    if (comma && isdigit((unsigned char)comma[1]))
        *comma = '.';
    return parse_number(plain, value);
}

bool is_number(const char *cell)
{
    double value = 0;
    return parse_cell(cell, '.', &value) || parse_cell(cell, ',', &value);
}

bool is_blank_cell(const char *cell)
{
    return !*cell || strcmp(cell, "-") == 0 || strcmp(cell, EN_DASH) == 0 ||
           strcmp(cell, EM_DASH) == 0;
}

/* Such as 1,234 or 12.500, whose mark could as well group thousands. */
static bool may_be_grouped(const char *cell)
{
    cell = after_prefix(cell + strspn(cell, "+-"), MINUS_SIGN);
    const size_t leading = strspn(cell, DIGITS);
    return leading >= 1 && leading <= 3 && *cell != '0' && strlen(cell) == leading + 4 &&
           strchr(".,", cell[leading]) && strspn(cell + leading + 1, DIGITS) == 3;
}

static bool marks_missing_value(const char *cell)
{
    static const char *const missing[] = {"NA", "N/A", "#N/A", "null", "None", "-", "?"};
    for (int i = 0; i < COUNT_OF(missing); i++)
        if (strcasecmp(cell, missing[i]) == 0)
            return true;
    return fnmatch("#[A-Z]*[?!]", cell, 0) == 0; /* a spreadsheet's #DIV/0! or #NAME? */
}

/* A mistyped or missing number must be reported, not skipped as a column's name. */
static bool resembles_value(const char *cell)
{
    if (marks_missing_value(cell))
        return true;
    cell = after_prefix(cell, MINUS_SIGN);
    return isdigit((unsigned char)cell[strspn(cell, "+-.,<>($' ")]);
}

bool looks_like_data(const char *cell)
{
    return is_number(cell) || resembles_value(cell);
}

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
    cell_test *matches;
    const void *subject;
} data_test;

static bool matches_number(const char *cell, const void *subject)
{
    (void)subject;
    return is_number(cell);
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

static int filled_width(const grid *cells, int row)
{
    return cells->rows[row].width - first_filled_column(cells, row);
}

bool is_comment(const grid *cells, int row)
{
    const char *first = grid_cell(cells, row, 0);
    return (*first == '#' && !resembles_value(first)) || strncmp(first, "sep=", 4) == 0;
}

static bool holds_data(const grid *cells, int row)
{
    if (is_number(grid_cell(cells, row, first_filled_column(cells, row))))
        return true;
    const int width = filled_width(cells, row);
    return !is_comment(cells, row) && width >= filled_width(cells, cells->row_count - 1) &&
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

static int count_uncovered_data(const char *text, char separator, data_test test)
{
    grid sample = split_into_grid(text, strnlen(text, SAMPLE_BYTES), separator);
    int count = 0;
    int split_rows = 0;
    int whole_rows = 0;
    for (int row = 0; row < sample.row_count; row++) {
        const int found = count_data(&sample, row, test);
        count += found;
        split_rows += found > 0 && sample.rows[row].width > 1;
        whole_rows += found > 0 && sample.rows[row].width == 1;
    }
    free_grid(&sample);
    /* A title such as "Run 3" does not make one column into two. */
    return separator == ' ' && split_rows <= whole_rows ? 0 : count;
}

/* The one that uncovers the most data. Semicolons go before commas for the sake of 1,5;2,5. */
static char choose_separator(const char *text, data_test test)
{
    char best = '\t';
    int best_count = 0;
    for (const char *candidate = "\t;, "; *candidate; candidate++) {
        const int count = count_uncovered_data(text, *candidate, test);
        if (count > best_count) {
            best = *candidate;
            best_count = count;
        }
    }
    return best;
}

static exit_status split_table(const file_content *content, data_test test, table *result)
{
    const char *text = NULL;
    TRY(text_of(content, result->path, &text));
    result->cells = split_into_grid(text, strlen(text), choose_separator(text, test));
    return DONE;
}

exit_status split_numbers(const file_content *content, table *result)
{
    return split_table(content, numbers, result);
}

/* Semicolons go with decimal commas. It takes a cell that leaves no doubt to overrule custom. */
char choose_decimal_mark(const table *source)
{
    const grid *cells = &source->cells;
    const char customary = cells->separator == ';' ? ',' : '.';
    for (int row = source->first_row; row < cells->row_count; row++)
        for (int column = source->first_column; column < cells->rows[row].width; column++) {
            const char *cell = grid_cell(cells, row, column);
            const char *mark = strpbrk(cell, ".,");
            if (mark && is_number(cell) && !may_be_grouped(cell))
                return *mark;
        }
    return customary;
}

static bool could_be_decimal_commas(const table *source)
{
    const grid *cells = &source->cells;
    for (int row = source->first_row; row < cells->row_count; row++) {
        const char *fraction = grid_cell(cells, row, 1);
        if (cells->rows[row].width > 2 || strchr(grid_cell(cells, row, 0), '.') ||
            fraction[strspn(fraction, DIGITS)])
            return false;
    }
    return cells->separator == ',';
}

/* In a single column nothing tells a title and a header from a header and a mistyped value. */
static bool could_be_first_value(const grid *cells, int row)
{
    return row > 0 && filled_width(cells, row + 1) == 1 &&
           cells->rows[row - 1].number + 1 == cells->rows[row].number &&
           !is_comment(cells, row - 1) && !is_comment(cells, row);
}

/* Decides whether the row above the data is a header or a title. */
static exit_status find_header(table *source)
{
    const grid *cells = &source->cells;
    const int above = source->first_row - 1;
    if (above < 0)
        return DONE;
    const grid_row *header = &cells->rows[above];
    const grid_row *data = header + 1;
    const bool may_be_prose = cells->separator == ' ' || is_comment(cells, above);
    source->has_header = may_be_prose ? header->width == data->width : header->width >= data->width;

    if (source->has_header && header->width == data->width && could_be_first_value(cells, above))
        return refuse("%s, row %d: '%.*s' could be the column's name or a mistyped number; if it "
                      "is the name, put an empty row above it",
                      source->path, header->number, MAX_QUOTED_LENGTH,
                      grid_cell(cells, above, header->width - 1));
    if (!source->has_header && !may_be_prose && filled_width(cells, above) > 1)
        return refuse("%s: row %d names %d columns, but row %d has %d", source->path,
                      header->number, header->width, data->number, data->width);
    if (!source->has_header && !may_be_prose && could_be_decimal_commas(source))
        return refuse("%s, row %d: '%s,%s' could be two numbers, or one with a decimal comma; "
                      "name both columns, or use decimal points",
                      source->path, data->number, grid_cell(cells, above + 1, 0),
                      grid_cell(cells, above + 1, 1));
    return DONE;
}

static exit_status find_columns(table *source)
{
    const grid *cells = &source->cells;
    const int top = source->first_row - source->has_header;
    const int width = cells->rows[top].width;
    source->first_column = width;
    for (int row = top; row < cells->row_count; row++) {
        if (cells->rows[row].width > width)
            return refuse("%s: row %d has %d columns, but row %d has %d", source->path,
                          cells->rows[row].number, cells->rows[row].width, cells->rows[top].number,
                          width);
        if (first_filled_column(cells, row) < source->first_column)
            source->first_column = first_filled_column(cells, row);
    }
    source->columns = width - source->first_column;
    return DONE;
}

exit_status refuse_numberless(const table *source)
{
    return refuse("'%s' holds no numbers between commas, semicolons, tabs or spaces", source->path);
}

static exit_status take_content(const file_content *content, table *result)
{
    TRY(split_numbers(content, result));
    const grid *cells = &result->cells;
    while (result->first_row < cells->row_count && !holds_data(cells, result->first_row))
        result->first_row++;
    if (result->first_row == cells->row_count)
        return refuse_numberless(result);
    result->first_row = with_incomplete_rows(cells, result->first_row);
    result->rows = cells->row_count - result->first_row;
    result->decimal_mark = choose_decimal_mark(result);
    TRY(find_header(result));
    return find_columns(result);
}

exit_status parse_table(const char *path, const file_content *content, table *result)
{
    *result = (table){.path = path};
    return take_content(content, result);
}

exit_status read_table(const char *path, table *result)
{
    return read_table_up_to(path, MAX_FILE_BYTES, result);
}

exit_status read_table_up_to(const char *path, int limit, table *result)
{
    *result = (table){.path = path};
    file_content content;
    exit_status status = read_file_up_to(path, limit, &content);
    if (status == DONE)
        status = take_content(&content, result);
    free(content.bytes);
    return status;
}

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

/* ---- Tables of words ---- */

static exit_status parse_label_table(const file_content *content, data_test test, table *result)
{
    TRY(split_table(content, test, result));
    const grid *cells = &result->cells;
    int first = 0;
    while (first < cells->row_count && count_data(cells, first, test) == 0)
        first++;
    if (first == cells->row_count)
        return refuse("'%s' holds no numbers, and none of the problem's labels", result->path);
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

exit_status read_label_table(const char *path, cell_test *is_data, const void *subject,
                             table *result)
{
    *result = (table){.path = path};
    file_content content;
    exit_status status = read_file(path, &content);
    if (status == DONE)
        status = parse_label_table(&content, (data_test){is_data, subject}, result);
    free(content.bytes);
    return status;
}

/* ---- Access ---- */

static int grid_column(const table *source, int row, int column)
{
    return source->first_column + column - (row < 0 && source->lacks_corner);
}

const char *table_cell(const table *source, int row, int column)
{
    return grid_cell(&source->cells, source->first_row + row, grid_column(source, row, column));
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

static const char *fault_of(const char *cell)
{
    if (!*cell)
        return "is empty, but a number is needed";
    if (may_be_grouped(cell))
        return "is ambiguous: its mark could be decimal or group thousands; save the file with "
               "commas between cells, decimal points and no grouping";
    if (is_number(cell))
        return "has another decimal mark than the numbers before it";
    cell += strspn(cell, "+-");
    if (!cell[strspn(cell, DIGITS ".,' " NO_BREAK_SPACE)] && strpbrk(cell, DIGITS))
        return "is not a plain number: one decimal mark, and no grouping of thousands";
    return "is not a number";
}

exit_status table_number(const table *source, int row, int column, double *value)
{
    const char *cell = table_cell(source, row, column);
    if (!parse_cell(cell, source->decimal_mark, value))
        return refuse_cell(source, row, column, fault_of(cell));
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
