/* What table_reader.c lends to square_table.c. Rows and columns are those of the grid. */
#ifndef CLI_TABLE_PARTS_H
#define CLI_TABLE_PARTS_H

#include "table.h"

bool is_comment(const grid *cells, int row);
int count_cells(const grid *cells, int row, bool (*matches)(const char *cell));
int first_filled_column(const grid *cells, int row);

/* At the separator that uncovers the most numbers. */
exit_status split_numbers(const file_content *content, table *result);
char choose_decimal_mark(const table *source);
exit_status refuse_numberless(const table *source);

#endif
