/* What the text of one cell stands for. */
#ifndef THRONG_CELL_H
#define THRONG_CELL_H

#include <stdbool.h>

#define NO_BREAK_SPACE "\xC2\xA0"

enum { MAX_QUOTED_LENGTH = 40 }; /* of a cell in a message */

const char *after_prefix(const char *text, const char *prefix);

bool parse_cell(const char *cell, char decimal_mark, double *value);
/* Why that failed, such as "is not a number". */
const char *fault_of_number(const char *cell);

/* Empty, or just a dash. */
bool is_blank_cell(const char *cell);
bool is_number(const char *cell); /* with either decimal mark */
/* Such as NA. */
bool marks_missing_value(const char *cell);
/* A mistyped or missing number must be reported, not skipped as a column's name. */
bool resembles_value(const char *cell);
/* Such as 1,234 or 12.500, whose mark could as well group thousands. */
bool may_be_grouped(const char *cell);

#endif
