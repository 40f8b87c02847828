#include "grid.h"

#include <stdlib.h>
#include <string.h>

#include <csv.h>

#include <throng/support/error.h>

typedef struct builder {
    grid cells;
    grid_row row; /* the one being filled */
    uint32_t cell_count, text_size;
    int last_terminator;
} builder;

static void add_cell(void *bytes, size_t length, void *user)
{
    builder *built = user;
    if (length == 0 && built->cells.separator == ' ')
        return;
    built->cells.cell_offsets[built->cell_count++] = built->text_size;
    built->row.written++;
    if (length > 0) {
        memcpy(built->cells.text + built->text_size, bytes, length);
        built->row.width = built->row.written;
    }
    built->text_size += length + 1;
}

static void end_row(int terminator, void *user)
{
    builder *built = user;
    const grid_row row = built->row;
    const bool rest_of_crlf =
        terminator == '\n' && built->last_terminator == '\r' && built->cell_count == row.first_cell;
    if (row.width > 0)
        built->cells.rows[built->cells.row_count++] = row;
    built->row = (grid_row){.number = row.number + !rest_of_crlf, .first_cell = built->cell_count};
    built->last_terminator = terminator;
}

throng_status split_into_grid(const char *bytes, size_t size, char separator, grid *cells)
{
    size_t most_rows = 1;
    size_t separators = 0;
    for (size_t i = 0; i < size; i++) {
        most_rows += bytes[i] == '\n' || bytes[i] == '\r';
        separators += bytes[i] == separator;
    }
    builder built = {.cells = {.separator = separator,
                               .rows = calloc(most_rows, sizeof(grid_row)),
                               .cell_offsets = calloc(most_rows + separators, sizeof(uint32_t)),
                               .text = calloc(size + 1, 1)},
                     .row.number = 1};
    *cells = built.cells;
    if (!cells->rows || !cells->cell_offsets || !cells->text)
        return fail_memory();

    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 16);
    const bool is_whole = csv_parse(&parser, bytes, size, add_cell, end_row, &built) == size;
    if (is_whole)
        csv_fini(&parser, add_cell, end_row, &built);
    csv_free(&parser);
    *cells = built.cells;
    return is_whole ? THRONG_OK : fail_memory(); /* the only error outside strict mode */
}

void free_grid(grid *cells)
{
    free(cells->rows);
    free(cells->cell_offsets);
    free(cells->text);
}

const char *grid_cell(const grid *cells, int row, int column)
{
    const grid_row *found = &cells->rows[row];
    return column < found->width ? cells->text + cells->cell_offsets[found->first_cell + column]
                                 : "";
}
