/* Writes a table's rows back, with their labels as a last column. */
#ifndef CLI_LABELLED_ROWS_H
#define CLI_LABELLED_ROWS_H

#include "clustering.h"

/* Refuses, before the work, an --output that would replace the input or cannot be written. */
exit_status check_rows_output(const arguments *args);
/* Every column, with a header if the input has one. */
exit_status save_labelled_rows(const clustering *rows, const char *path);

/* Of a clustering: only the coordinates, always with a header, commas and decimal points. */
file_writer write_labelled_points;

#endif
