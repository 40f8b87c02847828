/* What the text of one cell stands for. */
#ifndef CLI_CELL_H
#define CLI_CELL_H

#include <stdbool.h>

enum { MAX_QUOTED_LENGTH = 40 }; /* of a cell in a message */

bool parse_cell(const char *cell, char decimal_mark, double *value);
/* Why that failed, such as "is not a number". */
const char *fault_of_number(const char *cell);

/* Empty, or just a dash. */
bool is_blank_cell(const char *cell);
bool is_number(const char *cell); /* with either decimal mark */
/* Whether a header could be taken for a row of data on its account. */
bool looks_like_data(const char *cell);
/* Such as NA. */
bool marks_missing_value(const char *cell);
/* A mistyped or missing number must be reported, not skipped as a column's name. */
bool resembles_value(const char *cell);
/* Such as 1,234 or 12.500, whose mark could as well group thousands. */
bool may_be_grouped(const char *cell);

#endif
