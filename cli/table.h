/* The one reader of tables. It chooses the separator, the header row and the decimal mark by the
 * rules in docs/formats.md. Cells stay text until asked for, so unused columns may hold anything.
 * Rows and columns count from 0 here; messages count them as a spreadsheet would. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "grid.h"
#include "status.h"

typedef struct table {
    int rows, columns; /* at least one each, without titles, header and empty rows */

    /* The reader's own. */
    const char *path;
    grid cells;
    int first_row, first_column;
    bool has_header;
    char decimal_mark;
} table;

/* The table keeps `path`. Call free_table whatever the outcome. */
exit_status read_table(const char *path, table *result);
void free_table(table *source);

/* The column with this name in either case, or -1. */
int find_column(const table *source, const char *name);

/* A finite number, or a refusal that names the cell. */
exit_status table_number(const table *source, int row, int column, double *value);
/* Every cell, row after row. The caller frees `*values` whatever the outcome. */
exit_status table_numbers(const table *source, double **values);

/* Prints "FILE, row R, column C: 'CELL' PREDICATE". */
exit_status refuse_cell(const table *source, int row, int column, const char *predicate);

#endif
