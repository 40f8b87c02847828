/* Text split into cells at a given separator, with no opinion on what they mean. */
#ifndef THRONG_GRID_H
#define THRONG_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <throng/throng.h>

typedef struct grid_row {
    int number;  /* from 1, counting the empty rows that the grid leaves out */
    int width;   /* up to its last cell that is not empty */
    int written; /* its cells, with the empty ones at the end */
    uint32_t first_cell;
} grid_row;

typedef struct throng_grid {
    char separator; /* a run of spaces counts as one */
    int row_count;
    grid_row *rows;
    uint32_t *cell_offsets; /* into `text` */
    char *text;
} grid;

/* The first `size` bytes of a string, below 2 GiB. Call free_grid whatever the outcome. */
throng_status split_into_grid(const char *text, size_t size, char separator, grid *cells);
void free_grid(grid *cells);

/* "" past the row's end. */
static inline const char *grid_cell(const grid *cells, int row, int column)
{
    const grid_row *found = &cells->rows[row];
    return column < found->width ? cells->text + cells->cell_offsets[found->first_cell + column]
                                 : "";
}

/* The first row that matches, or else `end`. Threads share a long search, so later rows may be
 * tested too. */
typedef bool row_test(const void *subject, int row);
int find_row(int first, int end, row_test *matches, const void *subject);

#endif
