/* Takes out of a grid what instruments and spreadsheets write around a table, and within it: keys
 * and values, units, comments, summaries and end markers. The rules are in docs/formats.md. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "table_parts.h"

static const char *first_cell(const grid *cells, int row)
{
    return grid_cell(cells, row, first_filled_column(cells, row));
}

static void drop_rows(grid *cells, int first, int count)
{
    cells->row_count -= count;
    memmove(cells->rows + first, cells->rows + first + count,
            (size_t)(cells->row_count - first) * sizeof *cells->rows);
}

static bool has_values(const grid *cells, int row)
{
    return count_cells(cells, row, resembles_value) > 0;
}

static bool begins_with_value(const void *cells, int row)
{
    const char *first = first_cell(cells, row);
    return resembles_value(first) || is_number(first);
}

/* ---- The end ---- */

static bool is_end_marker(const char *cell)
{
    const char *word = cell + strspn(cell, "<>[]*=-_$#@%~`/ ");
    const char *rest = throng_after_name(word, "end");
    return word > cell || (unsigned char)*cell < ' ' || throng_same_name(word, "EOF") ||
           (rest && !islower((unsigned char)*rest));
}

/* A row of words may be a label whose values are missing, unless something sets it apart. */
static bool is_footer(const grid *cells, int row)
{
    const char *first = first_cell(cells, row);
    if (cells->separator == ' ' ? begins_with_value(cells, row)
                                : has_values(cells, row) || count_cells(cells, row, is_number) > 0)
        return false;
    if (is_end_marker(first))
        return true;
    const bool is_one_text = cells->separator == ' ' || filled_width(cells, row) == 1;
    return is_one_text && filled_width(cells, row - 1) > 1 &&
           (strchr(first, ':') || cells->rows[row].number > cells->rows[row - 1].number + 1);
}

void drop_footer(grid *cells)
{
    while (cells->row_count > 1 && is_footer(cells, cells->row_count - 1))
        cells->row_count--;
}

/* ---- The beginning ---- */

static bool is_key(const char *cell)
{
    return throng_has_ending(cell, ":|=");
}

bool drop_keys_and_values(grid *cells)
{
    const int body = find_row(0, cells->row_count, begins_with_value, cells);
    if (body == cells->row_count)
        return false;
    int end = body; /* of the rows that could pass for data */
    while (end > 0 && !has_values(cells, end - 1))
        end--;
    if (end == 0 || (end == body && !is_key(first_cell(cells, end - 1))))
        return false;
    drop_rows(cells, 0, end);
    return true;
}

static bool is_unit(const char *cell)
{
    static const char units[] = "s|sec|min|h|hr|d|days|m|g|l|mol|V|A|W|J|N|Pa|bar|Hz|eV|K|C|ohm|%|"
                                "ppm|rpm|deg|rad|dB|counts|cps|a.u.|AU|\302\260|\302\260C";
    char first[16] = "";
    const size_t length = strcspn(cell, "/^*");
    if (length < sizeof first)
        memcpy(first, cell, length);
    const char *rest = strchr("pnumckMG", *first) && *first   ? first + 1
                       : throng_has_prefix(first, "\316\274") ? first + 2
                                                              : after_prefix(first, "\302\265");
    return (strchr("[(", *cell) && throng_has_ending(cell, "]|)")) || strcmp(first, "1") == 0 ||
           throng_is_among(first, units) || throng_is_among(rest, units);
}

static bool is_unit_or_blank(const char *cell)
{
    return is_blank_cell(cell) || is_unit(cell);
}

void drop_units(throng_table *source)
{
    grid *cells = source->cells;
    const int row = source->first_row - 1;
    if (row < 1 || cells->rows[row - 1].number + 1 != cells->rows[row].number ||
        cells->rows[row - 1].width != cells->rows[row + 1].width ||
        filled_width(cells, row - 1) < 2 || is_comment(cells, row - 1) ||
        count_cells(cells, row, is_unit_or_blank) < cells->rows[row].width)
        return;
    drop_rows(cells, row, 1);
    source->first_row--;
}

/* A lone # above a column of its own is that column's name. */
void uncomment_header(const throng_table *source)
{
    const grid *cells = source->cells;
    const int above = source->first_row - 1;
    if (above < 0 || *grid_cell(cells, above, 0) != '#' || has_values(cells, above))
        return;
    grid_row *header = &cells->rows[above];
    const char *first = grid_cell(cells, above, 0);
    const size_t marks = strspn(first, "# ");
    const int surplus = header->width - header[1].width;
    if (surplus == 0 && header->width > 1 && throng_is_name(first + marks, "_")) {
        cells->cell_offsets[header->first_cell] += (uint32_t)marks;
    } else if (surplus == 1 && header->width > 2 && !first[marks]) {
        header->first_cell++;
        header->width--;
        header->written--;
    }
}

/* ---- Among the data ---- */

static bool is_marked(const void *cells, int row)
{
    return is_comment(cells, row);
}

/* Labels such as #1 and #2 are told from comments by being most of the rows. */
throng_status drop_comments(throng_table *source)
{
    grid *cells = source->cells;
    if (find_row(source->first_row, cells->row_count, is_marked, cells) == cells->row_count)
        return THRONG_OK;
    int marked = 0;
    int numbered = 0;
    for (int row = source->first_row; row < cells->row_count; row++) {
        marked += is_comment(cells, row);
        numbered += resembles_value(grid_cell(cells, row, 0));
    }
    if (numbered == 0 && 2 * marked > cells->row_count - source->first_row)
        return THRONG_OK;
    int kept = source->first_row;
    for (int row = kept; row < cells->row_count; row++) {
        const char *first = grid_cell(cells, row, 0);
        if (!is_comment(cells, row))
            cells->rows[kept++] = cells->rows[row];
        else if (numbered == 0 && isdigit((unsigned char)first[1]))
            return fail_input("%s, row %d: '%.*s' could be a label or a comment; put a space after "
                              "the # of a comment, or take it off a label",
                              source->path, cells->rows[row].number, MAX_QUOTED_LENGTH, first);
    }
    cells->row_count = kept;
    return THRONG_OK;
}

#define SUMS "total|totals|sum|subtotal|grand total"
#define MEANS "mean|average|avg"
#define STATISTICS "median|sd|std|stdev|std dev|sem|cv|variance|min|max|minimum|maximum|count|n"

static bool is_labelled(const grid *cells, int row, const char *labels)
{
    for (int column = 0; column < cells->rows[row].width; column++) {
        const char *cell = grid_cell(cells, row, column);
        size_t length = 0;
        while (cell[length] > ':' || cell[length] == ' ')
            length++;
        if (length == 0 || (cell[length] && cell[length] != ':'))
            continue;
        char label[16] = "";
        if (length < sizeof label && throng_is_among(memcpy(label, cell, length), labels))
            return true;
    }
    return false;
}

static bool claims_to_summarise(const void *cells, int row)
{
    return is_labelled(cells, row, SUMS "|" MEANS);
}

/* Whether one of its numbers is the sum, or the mean, of the rows from `first` to `end`. */
static bool summarises(const throng_table *source, grid_row summary, int first, int end,
                       bool is_mean)
{
    const grid own = {
        .rows = &summary, .cell_offsets = source->cells->cell_offsets, .text = source->cells->text};
    for (int column = 0; end - first > 1 && column < summary.width; column++) {
        double stated = 0;
        double sum = 0;
        int count = 0;
        if (!parse_cell(grid_cell(&own, 0, column), source->decimal_mark, &stated))
            continue;
        for (int row = first; row < end; row++) {
            double value = 0;
            if (parse_cell(grid_cell(source->cells, row, column), source->decimal_mark, &value))
                sum += value, count++;
        }
        if (count > 1 && fabs(sum / (is_mean ? count : 1) - stated) < 0.005 * fabs(stated))
            return true;
    }
    return false;
}

/* A label alone could be a firm's or a measure's, so the arithmetic must bear it out: for the rows
 * since the last summary, or in the last rows for all. Other statistics go with such a row. */
throng_status drop_summaries(throng_table *source)
{
    enum { LAST_ROWS = 8 };
    grid *cells = source->cells;
    int since = source->first_row;
    int kept = find_row(since, cells->row_count, claims_to_summarise, cells);
    int doubtful = 0;
    bool follows_summary = false;
    for (int row = kept; row < cells->row_count; row++) {
        const grid_row own = cells->rows[row];
        const bool claims = claims_to_summarise(cells, row);
        follows_summary = follows_summary && (claims || is_labelled(cells, row, STATISTICS));
        if (claims && !follows_summary) {
            const bool is_mean = is_labelled(cells, row, MEANS);
            const bool is_late = row >= cells->row_count - LAST_ROWS;
            follows_summary =
                summarises(source, own, since, kept, is_mean) ||
                (is_late && summarises(source, own, source->first_row, kept, is_mean));
            since = kept + !follows_summary;
            doubtful += !follows_summary;
        }
        source->summary_rows += follows_summary;
        if (!follows_summary)
            cells->rows[kept++] = own;
    }
    cells->row_count = kept;
    const int last = kept - 1;
    if (doubtful == 1 && last > source->first_row && claims_to_summarise(cells, last))
        return fail_input(
            "%s, row %d: its label could be of data, or of a summary that does not fit the rows "
            "above it; remove it, or label it otherwise",
            source->path, cells->rows[last].number);
    return THRONG_OK;
}
