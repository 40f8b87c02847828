/* The one reader of tables. It chooses the separator, the header row and the decimal mark by the
 * rules in docs/formats.md. Cells stay text until asked for, so unused columns may hold anything.
 * Rows and columns count from 0 here; messages count them as a spreadsheet would. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "../base/files.h"
#include "../base/flags.h"
#include "cell.h"
#include "grid.h"

typedef struct table {
    int rows, columns; /* at least one each, without titles, header and empty rows */
    const char *path;
    bool has_header, has_row_labels;

    /* The reader's own. */
    grid cells;
    int first_row, first_column;
    bool lacks_corner; /* the header starts above the row labels */
    char decimal_mark;
} table;

/* The table keeps `path`. Call free_table whatever the outcome. */
exit_status read_table(const char *path, table *result);
exit_status read_table_up_to(const char *path, int limit, table *result); /* bytes */
exit_status parse_table(const char *path, const file_content *content, table *result);
/* As many rows as columns, apart from labels above them, beside them or both. */
exit_status parse_square_table(const char *path, const file_content *content, table *result);
/* A table of words, where the cells that `is_data` knows play the part of numbers. */
typedef bool cell_test(const char *cell, const void *subject);
exit_status read_label_table(const char *path, cell_test *is_data, const void *subject,
                             table *result);
/* For a header of numbers. The table must have another row. */
void make_first_row_the_header(table *source);
void free_table(table *source);

/* Row -1 is the header and column -1 the row labels, where the table has them. */
const char *table_cell(const table *source, int row, int column);
/* A column, or the first row if `column` is negative. The caller frees `items`. */
word_list cells_in_line(const table *source, int column);
/* How many cells a row spells out, empty ones too. */
int written_columns(const table *source, int row);

/* "" without a header. */
const char *column_name(const table *source, int column);
/* The column with this name in either case, or -1. */
int find_column(const table *source, const char *name);
/* The one that a user means by a name or a number from 1, or a refusal that lists them. */
exit_status locate_column(const table *source, const char *name, int *column);

/* A finite number, or a refusal that names the cell. */
exit_status table_number(const table *source, int row, int column, double *value);
/* The same, but NaN for a cell that is blank or says so, as NA does. */
exit_status table_number_or_nan(const table *source, int row, int column, double *value);
/* Every cell, row after row. The caller frees `*values` whatever the outcome. */
exit_status table_numbers(const table *source, double **values);
/* The same for `count` chosen columns, or the first ones if those are NULL. */
exit_status numbers_in_columns(const table *source, const int *columns, int count, double **values);

/* Refuses a column named `variable` that does not count up from 1. */
exit_status check_variable_order(const table *source);

/* As a spreadsheet would show it. */
int row_number(const table *source, int row);
/* Prints "FILE, row R, column C: 'CELL' PREDICATE". */
exit_status refuse_cell(const table *source, int row, int column, const char *predicate);

#endif
