#include "grid.h"

#include <stdlib.h>
#include <string.h>

#include <csv.h>

#include <throng/support/error.h>
#include <throng/support/spans.h>

#include "../memory.h"

enum { PART_BYTES = 1 << 18, SPAN_ROWS = 1 << 13 };

/* Whole lines of the text, which a thread splits into its own stretch of the grid's arrays. */
typedef struct text_part {
    grid cells; /* whose rows begin with this part's */
    const char *bytes;
    uint32_t begin, end;
    uint32_t lines, separators; /* no fewer than it has */
    uint32_t first_cell;
    int next_number; /* of a row, counting from this part's first */
    bool is_last, ends_a_row;
} text_part;

/* ---- One part ---- */

typedef struct builder {
    grid cells;
    grid_row row; /* the one being filled */
    uint32_t text_size;
    int last_terminator;
} builder;

static void add_cell(void *bytes, size_t length, void *user)
{
    builder *built = user;
    if (length == 0 && built->cells.separator == ' ')
        return;
    char *text = built->cells.text + built->text_size;
    built->cells.cell_offsets[built->row.first_cell + built->row.written++] = built->text_size;
    built->text_size += length + 1;
    text[length] = '\0';
    if (length > 0) {
        built->row.width = built->row.written;
        memcpy(text, bytes, length);
    }
}

static void end_row(int terminator, void *user)
{
    builder *built = user;
    grid_row *row = &built->row;
    const bool rest_of_crlf =
        terminator == '\n' && built->last_terminator == '\r' && row->written == 0;
    if (row->width > 0)
        built->cells.rows[built->cells.row_count++] = *row;
    *row = (grid_row){.number = row->number + !rest_of_crlf,
                      .first_cell = row->first_cell + row->written};
    built->last_terminator = terminator;
}

/* False without memory, which is libcsv's only error outside strict mode. */
static bool split_part(text_part *part)
{
    builder built = {
        part->cells, {.number = 1, .first_cell = part->first_cell}, .text_size = part->begin};
    built.cells.row_count = 0;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)built.cells.separator);
    csv_set_blk_size(&parser, 1 << 16);
    const char *bytes = part->bytes + part->begin;
    const size_t size = part->end - part->begin - !part->is_last;
    bool is_whole = csv_parse(&parser, bytes, size, add_cell, end_row, &built) == size;
    if (is_whole && part->is_last) {
        csv_fini(&parser, add_cell, end_row, &built);
    } else if (is_whole) { /* its last line feed ends a row, unless it is within quotes */
        const builder before = built;
        is_whole = csv_parse(&parser, bytes + size, 1, add_cell, end_row, &built) == 1;
        part->ends_a_row = built.row.number != before.row.number ||
                           built.last_terminator != before.last_terminator;
    }
    csv_free(&parser);
    part->cells.row_count = built.cells.row_count;
    part->next_number = built.row.number;
    return is_whole;
}

static int split_parts(void *parts, int first, int end)
{
    while (first < end && split_part((text_part *)parts + first))
        first++;
    return first;
}

/* Each byte needs the one after it. A count that fits a byte lets a vector take the most. */
static void count_block(text_part *part, const char *bytes, unsigned char size)
{
    const char separator = part->cells.separator;
    const char repeat = separator == ' ' ? ' ' : '\0';
    unsigned char lines = 0;
    unsigned char separators = 0;
#pragma omp simd reduction(+ : lines, separators)
    for (int i = 0; i < size; i++) {
        lines += (bytes[i] == '\n') | ((bytes[i] == '\r') & (bytes[i + 1] != '\n'));
        separators += (bytes[i] == separator) & (bytes[i + 1] != repeat);
    }
    part->lines += lines;
    part->separators += separators;
}

static int count_parts(void *parts, int first, int end)
{
    enum { BLOCK = 240 };
    for (text_part *part = (text_part *)parts + first; part < (text_part *)parts + end; part++) {
        text_part own = *part; /* away from the cache lines of other threads */
        for (uint32_t at = own.begin; at < own.end; at += BLOCK)
            count_block(&own, own.bytes + at, own.end - at < BLOCK ? own.end - at : BLOCK);
        *part = own;
    }
    return end;
}

/* ---- The whole ---- */

static int cut_into_parts(const char *text, size_t size, char separator, text_part *parts)
{
    int count = 0;
    for (size_t begin = 0; count == 0 || begin < size; begin = parts[count++].end) {
        const char *feed =
            size - begin > PART_BYTES ? strchr(text + begin + PART_BYTES, '\n') : NULL;
        const size_t end = feed && feed < text + size ? (size_t)(feed + 1 - text) : size;
        parts[count] =
            (text_part){{.separator = separator}, text, begin, end, .is_last = end == size};
    }
    return count;
}

static bool allocate_cells(text_part *parts, int count, grid *cells)
{
    size_t rows = 0;
    size_t offsets = 0;
    for (int i = 0; i < count; i++) {
        parts[i].first_cell = offsets;
        rows += parts[i].lines;
        offsets += parts[i].lines + parts[i].separators;
    }
    /* The text's end can stand for a separator and a line's end. */
    cells->rows = reallocate_to_fill(NULL, (rows + 1) * sizeof *cells->rows);
    cells->cell_offsets = reallocate_to_fill(NULL, (offsets + 2) * sizeof *cells->cell_offsets);
    cells->text = reallocate_to_fill(NULL, (size_t)parts[count - 1].end + 1);
    if (!cells->rows || !cells->cell_offsets || !cells->text)
        return false;
    for (int i = 0; i < count; i++) {
        parts[i].cells = *cells;
        parts[i].cells.rows = i ? parts[i - 1].cells.rows + parts[i - 1].lines : cells->rows;
    }
    return true;
}

/* Closes the gaps that empty rows leave, and numbers the rows throughout. */
static bool join_parts(text_part *part, size_t size, grid *cells)
{
    for (int before = 0;; before += part++->next_number - 1) {
        if (!part->is_last && !part->ends_a_row) { /* so the later parts began amiss */
            part->end = size;
            part->is_last = true;
            if (!split_part(part))
                return false;
        }
        grid_row *rows = cells->rows + cells->row_count;
        const int count = part->cells.row_count;
        if (rows != part->cells.rows)
            memmove(rows, part->cells.rows, (size_t)count * sizeof *rows);
        for (int row = 0; row < count; row++)
            rows[row].number += before;
        cells->row_count += count;
        if (part->is_last)
            return true;
    }
}

throng_status split_into_grid(const char *text, size_t size, char separator, grid *cells)
{
    *cells = (grid){.separator = separator};
    text_part *parts = calloc(size / PART_BYTES + 1, sizeof *parts);
    if (!parts)
        return fail_memory();
    const int count = cut_into_parts(text, size, separator, parts);
    throng_share_spans(0, count, 8, count_parts, parts);
    const bool is_whole = allocate_cells(parts, count, cells) &&
                          throng_share_spans(0, count, 1, split_parts, parts) == count &&
                          join_parts(parts, size, cells);
    free(parts);
    return is_whole ? THRONG_OK : fail_memory();
}

void free_grid(grid *cells)
{
    free(cells->rows);
    free(cells->cell_offsets);
    free(cells->text);
}

/* ---- Searching ---- */

typedef struct row_search {
    row_test *matches;
    const void *subject;
} row_search;

static int search_rows(void *argument, int row, int end)
{
    const row_search search = *(const row_search *)argument;
    while (row < end && !search.matches(search.subject, row))
        row++;
    return row;
}

int find_row(int first, int end, row_test *matches, const void *subject)
{
    /* Many searches end at once, and need no threads. */
    const int near = end - first < SPAN_ROWS ? end : first + SPAN_ROWS;
    row_search search = {matches, subject};
    const int found = search_rows(&search, first, near);
    return found < near ? found : throng_share_spans(near, end, SPAN_ROWS, search_rows, &search);
}
