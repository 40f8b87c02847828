/* Points in tables, whose headings may name the variables. */
#ifndef CLI_NAMED_POINTS_H
#define CLI_NAMED_POINTS_H

#include <throng/support/table.h>

#include "problem.h"

/* The cells of a column or, with -1, the header. */
throng_list copy_headings(const throng_table *source, int column);
void free_headings(throng_list *headings);

/* These need the variables' names. The first reorders the point of --solution. */
exit_status order_point_by_names(const char *path, problem_input *problem);
exit_status read_starts(const char *path, problem_input *problem);

#endif
