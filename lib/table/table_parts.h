/* What the parts of the reader of tables lend each other. Where a grid is given, rows and columns
 * are its own. */
#ifndef THRONG_TABLE_PARTS_H
#define THRONG_TABLE_PARTS_H

#include <throng/support/error.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

#include "cell.h"
#include "grid.h"

bool is_comment(const grid *cells, int row);
int count_cells(const grid *cells, int row, bool (*matches)(const char *cell));
int first_filled_column(const grid *cells, int row);
int filled_width(const grid *cells, int row);

bool reads_as_version1(void);

bool is_month(const char *cell); /* its name */

/* In this order. The second returns whether there were any, and the rest need the first row. */
void drop_footer(grid *cells);
bool drop_keys_and_values(grid *cells);
throng_status drop_comments(throng_table *source);
void drop_units(throng_table *source);
void uncomment_header(const throng_table *source);
throng_status drop_summaries(throng_table *source);

/* A new table, split at the separator that uncovers the most numbers. */
throng_status split_numbers(const throng_file *file, throng_table **table);
char choose_decimal_mark(const throng_table *source);
throng_status refuse_numberless(const throng_table *source);

/* Column -1 is the row labels, where it has them. */
throng_status parse_square_table(const throng_file *file, throng_table **table);

/* An index, or -1. */
int find_exact_label(const throng_labels *list, const char *text);

#endif
